import { indexBy } from "../base/memo.js";
import type { Report, ReportedFinding, Summary } from "./schema.js";

export type Severity = ReportedFinding["severity"];

export interface Threshold {
  failOn: "error" | "warning" | "never";
  failOnUnchecked?: boolean;
}

const RANK: Record<Severity, number> = { error: 0, warning: 1, note: 2 };

export function worstFirst(a: { severity: Severity }, b: { severity: Severity }): number {
  return RANK[a.severity] - RANK[b.severity];
}

export function verdictOf(report: Pick<Report, "findings" | "unchecked">, threshold: Threshold): Report["verdict"] {
  const { failOn, failOnUnchecked } = threshold;
  if (failOnUnchecked && report.unchecked.length > 0) return "fail";
  return failOn !== "never" && report.findings.some(({ severity }) => RANK[severity] <= RANK[failOn]) ? "fail" : "pass";
}

export function addSummaries(summaries: Summary[]): Summary {
  const total: Summary = {
    create: 0,
    update: 0,
    replace: 0,
    delete: 0,
    import: 0,
    move: 0,
    forget: 0,
    read: 0,
    unchanged: 0,
    drift: 0,
  };
  for (const summary of summaries) {
    for (const key of Object.keys(total) as (keyof Summary)[]) total[key] += summary[key];
  }
  return total;
}

/** Items with one key, in order of first appearance. */
export function groupsOf<T>(items: Iterable<T>, keyOf: (item: T) => string): [T, ...T[]][] {
  return [...indexBy(items, keyOf).values()];
}

type Instances = [ReportedFinding, ...ReportedFinding[]];

/** The instances of each cause within each plan. */
export function causesInPlans(findings: ReportedFinding[]): Instances[] {
  return groupsOf(findings, ({ plan, group }) => `${group} ${plan}`);
}

/** Equal for findings of one rule on one line. Without a line, nothing shows that two plans share their code. */
function placeOf({ rule, severity, impact, plan, location }: ReportedFinding): string {
  if (!location) return JSON.stringify([plan]);
  const { repositoryFile, file, line, excerpt } = location;
  return JSON.stringify([rule, severity, impact, repositoryFile ?? file, line, excerpt?.text]);
}

/** Where a plan has several findings on a line, their keys tell which of another plan's is the same, and then their order. */
function matchByKey<T>(items: readonly T[], findingOf: (item: T) => ReportedFinding): [T, ...T[]][] {
  const counts = new Map<string, number>();
  return groupsOf(items, (item) => {
    const { plan, keyDigest = "" } = findingOf(item);
    const inPlan = JSON.stringify([plan, keyDigest]);
    const ordinal = counts.get(inPlan) ?? 0;
    counts.set(inPlan, ordinal + 1);
    return `${ordinal} ${keyDigest}`;
  });
}

/** Joins items of different plans that stand for one mistake, in order of first appearance. Items of one plan stay apart. */
export function acrossPlans<T>(items: readonly T[], findingOf: (item: T) => ReportedFinding): [T, ...T[]][] {
  const planCount = (some: readonly T[]): number => new Set(some.map((item) => findingOf(item).plan)).size;
  if (planCount(items) <= 1) return items.map((item) => [item]);
  const positions = new Map(items.map((item, index) => [item, index]));
  return (
    groupsOf(items, (item) => placeOf(findingOf(item)))
      // A key often holds a name that differs between environments, so it is used only where there is a choice.
      .flatMap((here) => (planCount(here) === here.length ? [here] : matchByKey(here, findingOf)))
      .sort(([a], [b]) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0))
  );
}

/** What differs between environments in a sentence: quoted names, numbers, and the name of a module's call. */
const PARTICULARS = /"[^"]*"|\d+|module\.[\w-]+/g;

/** One line can be wrong in two ways. An entry has one reason and one piece of code, so its plans must agree on both. */
function adviceOf([{ why, fix }]: Instances): string {
  return JSON.stringify([why.replace(PARTICULARS, ""), fix.hcl]);
}

/** The instances of each cause, over all plans. Reports that people read show, and count, one entry for each. */
export function causesOf(findings: ReportedFinding[]): Instances[] {
  return acrossPlans(causesInPlans(findings), ([first]) => first).flatMap((same) =>
    same.length === 1 ? same : groupsOf(same, adviceOf).map((causes) => causes.flat() as Instances),
  );
}

export function countCauses(findings: ReportedFinding[]): Record<Severity, number> {
  const counts = { error: 0, warning: 0, note: 0 };
  for (const [first] of causesOf(findings)) counts[first.severity]++;
  return counts;
}

export function exitCodeOf({ verdict, failures = [] }: Report): 0 | 1 | 2 {
  if (failures.length > 0) return 2;
  return verdict === "fail" ? 1 : 0;
}
