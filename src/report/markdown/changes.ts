import type { Change, Difference, PlanReport } from "../schema.js";
import { groupsOf } from "../tally.js";
import { blockOf, hasRowForEach } from "./destroyed.js";
import { diffLines } from "./diff.js";
import { code, fence, htmlCode, row } from "./escape.js";
import { BARE, counted, type Frame, fold, indented, number, type Section, section, table } from "./layout.js";
import { type Alike, diffOf, drifted, entry, groupAlike, inOrder, planned } from "./resources.js";
import { routes } from "./routes.js";
import { hasManyPlans, type View } from "./view.js";

/** Up to this many resources need no fold around their folds, and up to this many differences start open. */
const FEW_RESOURCES = 10;
const FEW_DIFFERENCES = 20;
/** Finding the changes that are alike takes every diff, so in a report with more, each change has its own entry. */
const MOST_COMPARED = 1_000;

/** The routes, resources, outputs and drift of each plan. */
export function changes(view: View): Section[] {
  const { plans } = view.report;
  const isCompared = plans.reduce((sum, plan) => sum + plan.changes.length, 0) <= MOST_COMPARED;
  const isInTable = hasRowForEach(view);
  // The table of destroyed resources already says all about one that is only created again.
  const hasMoreToSay = ({ successor }: Change): boolean => !isInTable || !successor || successor.diff.length > 0;
  return plans.flatMap((plan) => changesOf(plan, inOrder(plan.changes).filter(hasMoreToSay), isCompared, view));
}

function changesOf(plan: PlanReport, sorted: Change[], isCompared: boolean, view: View): Section[] {
  const many = hasManyPlans(view);
  const titled = (title: string, startsOpen = false): Frame =>
    fold(`<b>${title}</b>${many ? ` in ${htmlCode(plan.name, view.width)}` : ""}`, startsOpen);
  const groups = isCompared ? groupAlike(sorted) : sorted.map((change): Alike => [change]);
  const isShort = !many && sorted.length <= FEW_RESOURCES;
  const isSmall = isShort && groups.flatMap(([first]) => diffOf(first)).length <= FEW_DIFFERENCES;
  const isOpen = (change: Change): boolean =>
    isSmall || (isShort && change.action === "update" && change.diff.length <= FEW_DIFFERENCES / 2);
  const frame = isShort
    ? { ...BARE, open: "#### Changes\n\n" }
    : indented(titled(counted(plan.changes.length, "resource change")));
  return [
    overview(isShort || many ? [] : sorted, view),
    section("resource diff", frame, groups, (group) => entry(group, planned(group[0]), isOpen(group[0]), view)),
    routes(plan, titled),
    outputs(
      plan.outputs,
      titled(counted(plan.outputs.length, "output change"), isSmall && plan.outputs.length <= FEW_RESOURCES),
      view,
    ),
    section(
      "drifted resource",
      indented(titled(`${counted(plan.drift.length, "resource")} changed outside Terraform`)),
      plan.drift,
      (change) => entry([change], drifted(change), false, view),
    ),
  ];
}

/** A long plan is often a few blocks with many instances, and then a few rows say all that it does. */
function overview(all: Change[], view: View): Section {
  const groups = groupsOf(all, (change) => `${planned(change)} ${blockOf(change)}`);
  const rows = groups.length <= FEW_RESOURCES ? groups : [];
  return section("change count", table(["Change", "Block", "Instances"]), rows, (group) =>
    row([planned(group[0]), code(blockOf(group[0]), view.width), number(group.length)]),
  );
}

/** The outputs share one code block. A shortened report has to be able to end after any of them. */
function outputs(all: Difference[], frame: Frame, { width, lines }: View): Section {
  const isWhole = lines === Number.POSITIVE_INFINITY && all.length > 0;
  const blocks = isWhole ? [all] : all.map((output) => [output]);
  return section("output", frame, blocks, (block) =>
    fence(
      "diff",
      block.flatMap((output) => diffLines(output, width)),
    ),
  );
}
