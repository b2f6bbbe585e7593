import type { PlanReport, ReportedFinding } from "../schema.js";
import { hasChanges, shortfallOf } from "../status.js";
import { countCauses, groupsOf } from "../tally.js";
import { code, row } from "./escape.js";
import { counted, list, type Section, section, table } from "./layout.js";
import { actionCounts, icon, SHORTFALLS } from "./verdict.js";
import { hasManyPlans, type View } from "./view.js";

const ORDER = ["❌", "⚠️", "✅"];

/** A row for each plan, failures first. Plans with nothing to show shrink to a count. */
export function planTable(view: View): Section[] {
  if (!hasManyPlans(view)) return [];
  const { plans, findings } = view.report;
  const byPlan = new Map(groupsOf(findings, (finding) => finding.plan).map((group) => [group[0].plan, group]));
  const rows = plans
    .filter((plan) => byPlan.has(plan.name) || hasChanges(plan) || shortfallOf(plan))
    .map((plan) => {
      const own = byPlan.get(plan.name) ?? [];
      return { plan, own, mark: icon(own, [plan]) };
    })
    .sort((a, b) => ORDER.indexOf(a.mark) - ORDER.indexOf(b.mark));
  const quiet = plans.length - rows.length;
  const frame = table(["", "Plan", "Findings", "Changes"]);
  return [
    section("plan", frame, rows, ({ plan, own, mark }) =>
      row([mark, code(plan.name, view.width), outcome(plan, own), actionCounts(plan.summary, [plan])]),
    ),
    section("plan", list(), quiet > 0 ? [quiet] : [], (count) => `${counted(count, "plan")} with no changes.\n`),
  ];
}

function outcome(plan: PlanReport, findings: ReportedFinding[]): string {
  const shortfall = shortfallOf(plan);
  const counts = Object.entries(countCauses(findings))
    .filter(([, count]) => count > 0)
    .map(([severity, count]) => counted(count, severity));
  return [...(shortfall ? [SHORTFALLS[shortfall].one] : []), ...counts].join(", ") || "none";
}
