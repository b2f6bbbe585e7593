import type { Change, PlanReport } from "../schema.js";
import { groupsOf } from "../tally.js";
import { clip } from "../text.js";
import { blockOf } from "./destroyed.js";
import { changeLines, diffLines } from "./diff.js";
import { code, fence, htmlCode, row } from "./escape.js";
import {
  atMost,
  BARE,
  counted,
  type Frame,
  fold,
  indented,
  number,
  type Section,
  section,
  table,
  within,
} from "./layout.js";
import { routes } from "./routes.js";
import { hasManyPlans, type View } from "./view.js";

/** In the order shown, so that what is left out of a long report is what is least likely to hurt. */
const ACTIONS: Record<Change["action"], { icon: string; planned: string; drifted?: string }> = {
  delete: { icon: "🗑️", planned: "destroy", drifted: "deleted" },
  replace: { icon: "🔄", planned: "replace" },
  forget: { icon: "👋", planned: "forget" },
  other: { icon: "❔", planned: "change" },
  update: { icon: "✏️", planned: "update" },
  create: { icon: "➕", planned: "create" },
  "no-op": { icon: "➡️", planned: "" },
  read: { icon: "📖", planned: "read" },
};
const ORDER = Object.keys(ACTIONS);

/** Up to this many resources need no fold around their folds, and up to this many differences start open. */
const FEW_RESOURCES = 10;
const FEW_DIFFERENCES = 20;

/** The routes, resources, outputs and drift of one plan. */
export function changes(plan: PlanReport, view: View): Section[] {
  const many = hasManyPlans(view);
  const titled = (title: string, startsOpen = false): Frame =>
    fold(`<b>${title}</b>${many ? ` in ${htmlCode(plan.name, view.width)}` : ""}`, startsOpen);
  const isShort = !many && plan.changes.length <= FEW_RESOURCES;
  const isSmall = isShort && plan.changes.flatMap((change) => change.diff).length <= FEW_DIFFERENCES;
  const isOpen = (change: Change): boolean =>
    isSmall || (isShort && change.action === "update" && change.diff.length <= FEW_DIFFERENCES / 2);
  const frame = isShort
    ? { ...BARE, open: "#### Changes\n\n" }
    : indented(titled(counted(plan.changes.length, "resource change")));
  const sorted = plan.changes.toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action));
  return [
    overview(isShort || many ? [] : sorted, view),
    section("resource diff", frame, sorted, (change) => resource(change, planned(change), isOpen(change), view)),
    routes(plan, titled),
    section(
      "output",
      titled(counted(plan.outputs.length, "output change"), isSmall && plan.outputs.length <= FEW_RESOURCES),
      plan.outputs,
      (output) => fence("diff", diffLines(output, view.width)),
    ),
    section(
      "drifted resource",
      indented(titled(`${counted(plan.drift.length, "resource")} changed outside Terraform`)),
      plan.drift,
      (change) => resource(change, ACTIONS[change.action].drifted ?? "changed", false, view),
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

function planned({ action, imported, movedFrom }: Change): string {
  const verbs = [imported && "import", movedFrom && "move", ACTIONS[action].planned].filter(Boolean);
  return `${ACTIONS[action].icon} ${verbs.join(" and ")}`;
}

function resource(change: Change, label: string, isOpen: boolean, { width, lines }: View): string {
  const { address, movedFrom, deposed, reason } = change;
  const remarks = [movedFrom && `moved from ${movedFrom}`, deposed && `deposed object ${deposed}`, reason];
  const body = [...remarks.filter(Boolean).map((remark) => clip(`# ${remark}`, width)), ...changeLines(change, width)];
  const frame = fold(`${label} ${htmlCode(address, width)}`, isOpen && body.length > 0);
  return within(frame, body.length > 0 ? fence("diff", atMost(body, lines * 3, "# ")) : "No attributes to show.\n\n");
}
