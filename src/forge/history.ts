import { missingCharts } from "../report/coverage.js";
import type { History } from "../report/markdown/index.js";
import type { Report, ReportedFinding } from "../report/schema.js";
import { shortfallOf } from "../report/status.js";
import { causesInPlans, causesOf, groupsOf } from "../report/tally.js";
import { clip } from "../report/text.js";
import { digest, pack, type Snapshot } from "./marker.js";

type Remembered = Snapshot["causes"][number];

/** A comment holds two snapshots, and they take their room from the report. */
const SNAPSHOT_BYTES = 5000;
const MOST_CAUSES = 200;
/** A cause is known again by any one of these few instances. */
const INSTANCES_KEPT = 4;

/** Compares a report with the snapshot of an earlier commit, and takes the snapshot of this one. */
export function compare(report: Report, commit: string, earlier?: Snapshot): { history?: History; latest: Snapshot } {
  const single = report.plans.length === 1;
  const onlyPlan = single && earlier?.single ? report.plans[0] : undefined;
  const before = (earlier?.causes ?? []).map((cause) => (onlyPlan ? { ...cause, plan: short(onlyPlan.name) } : cause));
  const causes = causesOf(report.findings).flatMap((shown) => {
    const inPlans = causesInPlans(shown);
    const shared = inPlans.length > 1 ? short(shown[0].plan + shown[0].group) : undefined;
    return inPlans.map((findings) => ({ findings, memory: { ...remember(findings), shared } }));
  });

  const now = new Set(causes.flatMap(({ memory }) => instancesOf(memory)));
  const then = new Set(before.flatMap(instancesOf));
  const fate = fateIn(report);
  const gone = before.filter((cause) => !instancesOf(cause).some((instance) => now.has(instance)));
  const added = causes.filter(({ memory }) => !instancesOf(memory).some((instance) => then.has(instance)));

  const kept = [...causes.map(({ memory }) => memory), ...gone.filter((cause) => fate(cause) === "undecided")];
  return {
    latest: snapshotOf(commit, single, kept),
    history: earlier && {
      since: earlier.commit,
      added: new Set(earlier.truncated ? [] : added.flatMap(({ findings }) => findings)),
      fixed: fixedEntries(
        gone.filter((cause) => fate(cause) === "fixed"),
        report,
      ),
    },
  };
}

/** A mistake that was shown once for several plans is also fixed once. */
function fixedEntries(fixed: Remembered[], { plans }: Report): History["fixed"] {
  const names = new Map(plans.map(({ name }) => [short(name), name]));
  return groupsOf(fixed.entries(), ([index, { shared }]) => shared ?? String(index)).map((group) => {
    const [[, { rule, title }]] = group;
    return { rule, title, plans: group.flatMap(([, { plan }]) => names.get(plan) ?? []) };
  });
}

export function short(text = ""): string {
  return digest(text, 8);
}

function remember(findings: [ReportedFinding, ...ReportedFinding[]]): Remembered {
  const [{ rule, title, plan, address }] = findings;
  return {
    rule: clip(rule, 60),
    title: clip(title, 160),
    plan: short(plan),
    address: short(address),
    instances: findings.map((finding) => short(finding.fingerprint)).sort(),
  };
}

function instancesOf({ plan, instances }: Remembered): string[] {
  return instances.map((instance) => plan + instance);
}

/** A finding that is gone is fixed only if this run could have found it again. */
export function fateIn(
  report: Report,
): (cause: Pick<Remembered, "rule" | "plan" | "address">) => "fixed" | "suppressed" | "undecided" {
  const keysOf = (entries: { rule: string; plan: string; address?: string }[]): Set<string> =>
    new Set(entries.map(({ rule, plan, address }) => rule + short(plan) + short(address)));
  const crashes = (report.failures ?? []).map(({ rule = "", plan = "" }) => ({ rule, plan }));
  const suppressed = keysOf(report.suppressed);
  const unchecked = keysOf([...report.unchecked, ...crashes]);
  // A release that was not rendered is unchecked under one rule, and hides its objects from all.
  const lacksCharts = new Set(report.plans.filter((plan) => missingCharts([plan]).length > 0).map(({ name }) => name));
  const hidden = new Set(
    report.unchecked
      .filter(({ plan }) => lacksCharts.has(plan))
      .map(({ plan, address }) => short(plan) + short(address)),
  );
  const whole = new Set(report.plans.filter((plan) => !shortfallOf(plan)).map((plan) => short(plan.name)));
  return ({ rule, plan, address }) => {
    if (suppressed.has(rule + plan + address)) return "suppressed";
    const isUnchecked = unchecked.has(rule + plan + address) || unchecked.has(rule + plan + short());
    return isUnchecked || hidden.has(plan + address) || !whole.has(plan) ? "undecided" : "fixed";
  };
}

function snapshotOf(commit: string, single: boolean, all: Remembered[]): Snapshot {
  const causes = all
    .slice(0, MOST_CAUSES)
    .map((cause) => ({ ...cause, instances: cause.instances.slice(0, INSTANCES_KEPT) }));
  while (pack(causes).length > SNAPSHOT_BYTES) causes.length = Math.floor(causes.length * 0.9);
  return { commit, single, truncated: causes.length < all.length, causes };
}
