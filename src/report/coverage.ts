import { listed, plural } from "../base/words.js";
import type { Coverage, PlanReport, Report } from "./schema.js";

/** A count over the plans that have one. A saved report of an earlier release has none. */
function sum(plans: readonly PlanReport[], countOf: (coverage: Coverage) => number): number {
  return plans.reduce((total, { coverage }) => total + (coverage ? countOf(coverage) : 0), 0);
}

function share(part: number, whole: number, noun: string, verb: string): string {
  return whole === 0 ? `no ${noun}s` : `${part} of ${plural(whole, noun)} ${verb}`;
}

function liveClusters(plans: readonly PlanReport[], asked: boolean): { providers: string[] }[] {
  return plans.flatMap(({ coverage }) => coverage?.live?.clusters.filter((each) => each.asked === asked) ?? []);
}

/** Under --live, the sentences that say which clusters were asked. `quote` keeps a provider's name plain text. */
function liveSentences(plans: readonly PlanReport[], quote: (name: string) => string): string {
  const names = (asked: boolean): string =>
    listed([
      ...new Set(liveClusters(plans, asked).map(({ providers }) => providers.map((name) => quote(name)).join(" + "))),
    ]);
  const [asked, unasked] = [names(true), names(false)];
  const total = sum(plans, ({ live }) => live?.objects.total ?? 0);
  const answered = sum(plans, ({ live }) => live?.objects.answered ?? 0);
  const sentences = [
    asked && ` Clusters asked: ${asked} (${share(answered, total, "changed object", "answered")}).`,
    unasked && ` Clusters not asked: ${unasked}.`,
  ];
  return sentences.join("");
}

function cloudSentence(plans: readonly PlanReport[]): string {
  const count = sum(plans, ({ resources }) => resources.cloud ?? 0);
  if (count === 0) return "";
  return ` Checked ${plural(count, "cloud resource")} for known mistakes, but not for permissions, quotas or names that are taken.`;
}

function missingAnswers(plans: readonly PlanReport[]): string[] {
  const unasked = liveClusters(plans, false).length;
  const open = sum(plans, ({ live }) => (live ? live.objects.total - live.objects.answered : 0));
  return [
    ...(unasked > 0 ? [`${plural(unasked, "cluster")} not asked`] : []),
    ...(open > 0 ? [`${plural(open, "object")} with no answer from the cluster`] : []),
  ];
}

/** One line that says what the run could see. It leaves out what the plans have none of. */
export function coverageLine({ plans }: Report, quote: (name: string) => string = String): string | undefined {
  const counted = plans.filter(({ coverage }) => coverage);
  if (counted.length === 0) return undefined;
  const total = (countOf: (coverage: Coverage) => number): number => sum(plans, countOf);
  const releases = total((each) => each.releases.total);
  const objects = total((each) => each.objects.total);
  const general = total((each) => each.resources.generalOnly);
  const parts = [
    releases > 0 &&
      share(
        total((each) => each.releases.rendered),
        releases,
        "release",
        "rendered",
      ),
    objects > 0 &&
      share(
        total((each) => each.objects.checked),
        objects,
        "Kubernetes object",
        "checked",
      ),
    general > 0 &&
      share(
        general,
        total((each) => each.resources.changed),
        "changed resource",
        "with general checks only",
      ),
  ].filter(Boolean);
  const scope = counted.length < plans.length ? ` in ${counted.length} of ${plans.length} plans` : "";
  const covered = parts.length > 0 ? `Covered${scope}: ${parts.join(", ")}.` : "";
  return `${covered}${cloudSentence(plans)}${liveSentences(plans, quote)}`.trim() || undefined;
}

/** What these plans lack that the user could supply. */
export function missingCharts(plans: readonly PlanReport[]): string[] {
  const clauses: string[] = [];
  for (const [evidence, effect] of [
    ["helm", "not rendered without a working helm"],
    ["chart", "not rendered without a chart"],
    ["old-chart", "not compared with the installed version"],
  ] as const) {
    const count = sum(plans, ({ releases }) => releases.missing[evidence]);
    if (count > 0) clauses.push(`${plural(count, "release")} ${effect}`);
  }
  return clauses;
}

/** Why finding nothing is no all-clear, as clauses for a headline. They hold no text from a plan. */
export function missingEvidence({ plans, unread = [], failures = [] }: Report): string[] {
  const crashed = new Set(failures.flatMap(({ rule }) => rule ?? [])).size;
  return [
    ...(crashed > 0 ? [`${plural(crashed, "rule")} crashed`] : []),
    ...(unread.length > 0 ? [`${plural(unread.length, "input")} not read`] : []),
    ...missingCharts(plans),
    ...missingAnswers(plans),
  ];
}
