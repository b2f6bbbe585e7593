// The commands that show the objects of Helm releases, and judge nothing.
import { InputError } from "../base/errors.js";
import { nearName } from "../base/nearest.js";
import type { Analysis, Subject } from "../engine/analyse.js";
import { reportedReleases } from "../engine/releases.js";
import { renderedYaml } from "../engine/rendered-yaml.js";
import type { Release } from "../helm/release.js";
import { coversAddress } from "../plan/pattern.js";
import { releaseReview } from "../report/terminal/releases.js";
import { inertJson, inertLine } from "../report/text.js";
import type { EvidenceFlags } from "./evidence.js";
import { type InspectOptions, warnOfGaps, withModel } from "./inspect.js";
import { print, stdoutScreen } from "./output.js";
import type { Session } from "./session.js";

/** Tells whether a release is wanted. It refuses a pattern that no release has. */
function selector(path: string, pattern: string | undefined, all: readonly Release[]): (release: Release) => boolean {
  if (pattern === undefined) return () => true;
  const addresses = all.map(({ resource }) => resource.address);
  if (!addresses.some((address) => coversAddress(pattern, address))) {
    const meant = nearName(pattern, addresses);
    throw new InputError(`${path} has no release at ${pattern}.${meant ? ` Did you mean ${meant}?` : ""}`);
  }
  return ({ resource }) => coversAddress(pattern, resource.address);
}

function releasesOf({ subjects }: Analysis, side: "before" | "after"): Release[] {
  return subjects.flatMap(({ releases }) => [...releases[side].values()]);
}

function refuseWithoutPlan({ subjects }: Analysis): void {
  const planless = subjects.find(({ plan }) => plan.input !== "plan");
  if (planless)
    throw new InputError(
      `${planless.plan.name} is not a plan, so no chart was rendered. Pass the file that terraform plan -out saves.`,
    );
}

export function diff(
  session: Session,
  path: string,
  pattern: string | undefined,
  options: InspectOptions,
): Promise<void> {
  return withModel(session, [path], options, async (analysis) => {
    refuseWithoutPlan(analysis);
    const isWanted = selector(path, pattern, [...releasesOf(analysis, "before"), ...releasesOf(analysis, "after")]);
    warnOfGaps(session, analysis);
    const all = analysis.subjects.flatMap((subject) =>
      reportedReleases(subject, session.run.secrets, isWanted).map((each) => ({ plan: subject.plan.name, ...each })),
    );
    if (all.some(({ gap }) => gap)) process.exitCode = 2;
    if (options.format === "json") return print([inertJson(JSON.stringify(all)), "\n"]);
    if (all.length === 0) return print(["No Helm release changes.\n"]);
    for (const [index, release] of all.entries()) {
      const address = analysis.subjects.length > 1 ? `${release.address} in ${release.plan}` : release.address;
      await print([index > 0 ? "\n" : "", ...releaseReview({ ...release, address }, stdoutScreen())]);
    }
  });
}

async function printRelease(session: Session, subject: Subject, release: Release, name: string): Promise<void> {
  const render = subject.renders.get(release);
  if (render?.state === "rendered") {
    for (const { template, yaml } of renderedYaml(release, render, session.run.secrets))
      await print([`---\n${inertLine(`# ${name}${template && `: ${template}`}`)}\n`, yaml]);
    return;
  }
  const why = render?.state === "unavailable" ? `${render.reason}. ${render.remedy}` : "its chart fails to render.";
  session.warn(`${name} was not rendered: ${why}`);
  process.exitCode = 2;
}

export function render(
  session: Session,
  path: string,
  pattern: string | undefined,
  options: EvidenceFlags & { before?: boolean },
): Promise<void> {
  const side = options.before ? "before" : "after";
  return withModel(session, [path], options, async (analysis) => {
    refuseWithoutPlan(analysis);
    const all = releasesOf(analysis, side);
    const isWanted = selector(path, pattern, all);
    warnOfGaps(session, analysis);
    if (all.length === 0) session.warn(`${path} has no helm_release ${side} the apply.`);
    for (const subject of analysis.subjects) {
      const prefix = analysis.subjects.length > 1 ? `${subject.plan.name}: ` : "";
      for (const release of [...subject.releases[side].values()].filter(isWanted))
        await printRelease(session, subject, release, prefix + session.run.secrets.address(release.resource.address));
    }
  });
}
