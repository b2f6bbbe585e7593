import { shownPath } from "../base/paths.js";
import { listed } from "../base/words.js";
import { diffOutputs } from "../diff/resource.js";
import { isWorse, type Rule, type Severity } from "../model/rule.js";
import { type Plan, type Resource, statusOf } from "../plan/plan.js";
import { toolOf } from "../plan/tool.js";
import type { Secrets } from "../redact/secrets.js";
import type { PlanReport, Summary } from "../report/schema.js";
import { addSummaries } from "../report/tally.js";
import { describeProblem } from "../source/problem.js";
import { isGenerated } from "../source/terragrunt.js";
import type { Subject } from "./analyse.js";
import { reportedChanges, reportedDrift } from "./changes.js";
import { coverageOf } from "./coverage.js";
import { reportedReleases } from "./releases.js";
import { reportedRoutes } from "./routes.js";

/** An import or a move counts beside the action, and is not "unchanged". */
function countManaged(summary: Summary, { action, importing, previousAddress }: Resource): void {
  if (importing) summary.import++;
  if (previousAddress) summary.move++;
  if (action === "other" || action === "read") return;
  if (action !== "no-op") summary[action]++;
  else if (!importing && !previousAddress) summary.unchanged++;
}

function summaryOf({ changes, drift }: Plan): Summary {
  const summary = { ...addSummaries([]), drift: drift.length };
  for (const change of changes) {
    if (change.action === "read") summary.read++;
    if (change.mode === "managed") countManaged(summary, change);
  }
  return summary;
}

/** A pull request can change the configuration too, so the report says which rules it silences. */
function settingNotices({ config }: Subject, rules: readonly Rule[]): string[] {
  const having = (test: (setting: Severity | "off", rule: Rule) => boolean): string =>
    listed(
      rules.filter((rule) => test(config.severityOf(rule) ?? rule.severity, rule)).map(({ id }) => id),
      Infinity,
    );
  const off = having((setting) => setting === "off");
  const lowered = having((setting, { severity }) => setting !== "off" && isWorse(severity, setting));
  const unloaded = listed(config.unloadedRules, Infinity);
  return [
    off && `The configuration turns off ${off}.`,
    lowered && `The configuration lowers the severity of ${lowered}.`,
    unloaded && `The configuration has settings for ${unloaded}, which this run did not load. Pass --rules.`,
  ].filter(Boolean);
}

function noticesOf({ plan, graph, root, unit, cwd, wantsSources }: Subject): string[] {
  const shown = (path: string): string => shownPath(cwd, path);
  const { missing, staleFiles, files } = graph.configuration;
  const names = (paths: Iterable<string>): string => listed([...paths].map(shown));
  const problems = [...files].flatMap(({ file, problem }) =>
    problem ? `${shown(file.path)} ${describeProblem(problem)}, so it was left out.` : [],
  );
  const replaced = [...files].flatMap(({ file }) => (file.isSnapshot && !isGenerated(file.text) ? file.path : []));
  const modules = missing.flatMap(({ call }) => call?.address ?? []);
  return [
    plan.input === "log" && "Only the log of a plan was read. It has errors and actions, but no values.",
    wantsSources &&
      missing.some(({ call }) => !call) &&
      `The plan's sources are not in ${shown(root) === "." ? "this folder" : shown(root)}, so findings have no lines. Pass --source.`,
    wantsSources &&
      unit?.isCacheGuessed &&
      `Several folders in Terragrunt's cache fit this plan. ${shown(unit.cache ?? root)} was read, and may hold other sources. Delete the cache, and plan again.`,
    modules.length > 0 && `The sources of ${listed(modules)} were not found. Run terraform init there.`,
    ...problems,
    replaced.length > 0 &&
      `The binary plan's own copy of ${names(replaced)} was checked, as the one on disk is missing or differs. Lines refer to that copy, and --fix skips it.`,
    staleFiles.size > 0 &&
      `${names(staleFiles)} changed after the plan was made, so some findings may have no line. Plan again.`,
  ].filter((notice) => typeof notice === "string");
}

/** Call this after the findings are located, which is when stale sources come to light. */
export function planReport(subject: Subject, rules: readonly Rule[], secrets: Secrets): PlanReport {
  const { plan } = subject;
  return {
    name: plan.name,
    input: plan.input,
    status: statusOf(plan),
    terraformVersion: plan.terraformVersion,
    tool: toolOf(plan),
    notices: [...noticesOf(subject), ...settingNotices(subject, rules)].map((notice) => secrets.prose(notice)),
    summary: summaryOf(plan),
    coverage: coverageOf(subject, secrets),
    changes: reportedChanges(subject, secrets),
    outputs: diffOutputs(plan.outputs, secrets),
    drift: reportedDrift(plan, secrets),
    routes: reportedRoutes(subject, secrets),
    releases: reportedReleases(
      subject,
      secrets,
      (release) => release.resource.action !== "create" || subject.renders.get(release)?.state === "rendered",
    ),
  };
}
