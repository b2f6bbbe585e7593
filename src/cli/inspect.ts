import { InputError } from "../base/errors.js";
import { nearName } from "../base/nearest.js";
import { plural } from "../base/words.js";
import type { Analysis } from "../engine/analyse.js";
import { reportedRoutes } from "../engine/routes.js";
import { annotatedYaml, shownValues } from "../engine/values.js";
import { load } from "../library/load.js";
import { allRules } from "../library/rules.js";
import { coversAddress } from "../plan/pattern.js";
import { statusOf } from "../plan/plan.js";
import { table } from "../report/terminal/layout.js";
import { inertJson, inertLine, linesOf } from "../report/text.js";
import { toJson } from "../value/format.js";
import { newMap } from "../value/value.js";
import { withYamlCache } from "../value/yaml.js";
import { type EvidenceFlags, lintOptions } from "./evidence.js";
import { print, stdoutScreen } from "./output.js";
import type { Session } from "./session.js";

// The commands that show part of the model, and judge nothing.

export interface InspectOptions extends EvidenceFlags {
  format: string;
}

/** Gives `show` the model, and frees it afterwards. */
export async function withModel(
  session: Session,
  plans: string[],
  flags: EvidenceFlags,
  show: (analysis: Analysis) => Promise<void>,
): Promise<void> {
  await withYamlCache(async () => {
    const analysis = await load(await lintOptions(plans, flags), allRules([]), session.run);
    try {
      await show(analysis);
    } finally {
      analysis.close();
    }
    if (analysis.subjects.some(({ unread }) => unread.some(({ isFailure }) => isFailure))) process.exitCode = 2;
  });
}

export function warnOfGaps(session: Session, { subjects }: Analysis): void {
  for (const { plan, unread } of subjects) {
    for (const { reason } of unread) session.warn(reason);
    if (plan.input !== "plan")
      session.warn(`${plan.name} is not a plan, so this is computed from the sources and their defaults.`);
    else if (statusOf(plan) !== "complete")
      session.warn(`${plan.name} is a failed or targeted plan, so resources may be missing.`);
  }
}

export function values(
  session: Session,
  path: string,
  pattern: string | undefined,
  options: InspectOptions,
): Promise<void> {
  return withModel(session, [path], { ...options, charts: false }, (analysis) =>
    showValues(session, analysis, path, pattern, options),
  );
}

async function showValues(
  session: Session,
  analysis: Analysis,
  path: string,
  pattern: string | undefined,
  options: InspectOptions,
): Promise<void> {
  const { subjects } = analysis;
  const { secrets } = session.run;
  const all = subjects.flatMap((subject) =>
    [...subject.releases.after.values()].map((release) => ({ subject, release, address: release.resource.address })),
  );
  const wanted = all.filter(({ address }) => pattern === undefined || coversAddress(pattern, address));
  if (pattern !== undefined && wanted.length === 0) {
    const meant = nearName(
      pattern,
      all.map(({ address }) => address),
    );
    throw new InputError(`${path} has no release at ${pattern}.${meant ? ` Did you mean ${meant}?` : ""}`);
  }
  warnOfGaps(session, analysis);
  const shown = wanted.map(({ subject, release, address }) => {
    const name = (subjects.length > 1 ? `${subject.plan.name}: ` : "") + secrets.address(address);
    return { subject, release, name, ...shownValues(release, secrets) };
  });
  if (options.format === "json") {
    for (const { name, remarks } of shown) for (const remark of remarks) session.warn(`${name}: ${remark}`);
    await print([inertJson(toJson(newMap(shown.map(({ name, tree }) => [name, tree])))), "\n"]);
    return;
  }
  if (shown.length === 0) session.warn(`${path} has no helm_release.`);
  const lines = shown.flatMap(({ subject, release, name, tree, remarks }) => [
    "---",
    ...[name, ...remarks].map((line) => `# ${line}`),
    ...linesOf(annotatedYaml(subject, release, tree)),
  ]);
  await print(lines.map((line) => `${inertLine(line)}\n`));
}

export function routes(session: Session, plans: string[], options: InspectOptions): Promise<void> {
  return withModel(session, plans, options, (analysis) => showRoutes(session, analysis, options));
}

async function showRoutes(session: Session, analysis: Analysis, options: InspectOptions): Promise<void> {
  warnOfGaps(session, analysis);
  const all = analysis.subjects.flatMap((subject) =>
    reportedRoutes(subject, session.run.secrets).map((route) => ({ plan: subject.plan.name, ...route })),
  );
  const live = all.filter(({ change }) => change !== "removed");
  if (options.format === "json") return print([inertJson(JSON.stringify(live)), "\n"]);

  const rows = live.map(({ state, host, path, namespace, service, port, release }) => [
    state === "broken" ? "BROKEN" : state,
    host,
    path,
    `${namespace}/${service}`,
    port,
    release ?? "",
  ]);
  const count = (state: string): number => live.filter((route) => route.state === state).length;
  // Piped output is for grep, so its rows are never wrapped.
  const screen = process.stdout.isTTY ? stdoutScreen() : { width: Infinity, colour: false };
  const head = ["state", "host", "path", "service", "port", "release"];
  const pages = Array.from({ length: Math.ceil(rows.length / 500) }, (_, page) =>
    table(head, rows.slice(page * 500, page * 500 + 500), screen),
  );
  await print([
    ...pages,
    `${plural(live.length, "route")}: ${count("broken")} broken, ${count("unchecked")} unchecked\n`,
  ]);
}
