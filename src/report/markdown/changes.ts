import type { Change, Difference, PlanReport } from "../schema.js";
import { clip } from "../text.js";
import { fence, htmlCode } from "./escape.js";
import { atMost, BARE, counted, type Frame, fold, indented, type Section, section, within } from "./layout.js";
import { routes } from "./routes.js";
import { hasManyPlans, type View } from "./view.js";

/** In the order shown, so that what is left out of a long report is what is least likely to hurt. */
const ACTIONS: Record<Change["action"], { icon: string; planned: string; drifted?: string }> = {
  delete: { icon: "🗑️", planned: "destroy", drifted: "deleted" },
  replace: { icon: "♻️", planned: "replace" },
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
  const titled = (title: string, isOpen = false): Frame =>
    fold(`<b>${title}</b>${many ? ` in ${htmlCode(plan.name, view.width)}` : ""}`, isOpen);
  const isShort = !many && plan.changes.length <= FEW_RESOURCES;
  const isSmall = isShort && plan.changes.flatMap((change) => change.diff).length <= FEW_DIFFERENCES;
  const frame = isShort
    ? { ...BARE, open: "#### Changes\n\n" }
    : indented(titled(counted(plan.changes.length, "resource change")));
  const sorted = plan.changes.toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action));
  return [
    section("resource diff", frame, sorted, (change) => resource(change, planned(change), isSmall, view)),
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

function planned({ action, imported, movedFrom }: Change): string {
  const verbs = [imported && "import", movedFrom && "move", ACTIONS[action].planned].filter(Boolean);
  return `${ACTIONS[action].icon} ${verbs.join(" and ")}`;
}

function resource(change: Change, label: string, isOpen: boolean, { width, lines }: View): string {
  const { address, movedFrom, deposed, reason, diff } = change;
  const remarks = [movedFrom && `moved from ${movedFrom}`, deposed && `deposed object ${deposed}`, reason];
  const body = [
    ...remarks.filter(Boolean).map((remark) => clip(`# ${remark}`, width)),
    ...diff.flatMap((difference) => diffLines(difference, width)),
  ];
  const frame = fold(`${label} ${htmlCode(address, width)}`, isOpen && body.length > 0);
  return within(frame, body.length > 0 ? fence("diff", atMost(body, lines * 3, "# ")) : "No attributes to show.\n\n");
}

/** Every line starts with a mark of ours, so nothing in a value can look like an addition or a deletion. */
function diffLines({ path, before, after, forcesReplacement }: Difference, width: number): string[] {
  const start = windowStart(before ?? "", after ?? "", width);
  const line = (mark: string, value: string): string =>
    `${mark} ${clip(path, width)} = ${start > 0 ? "…" : ""}${clip(value.slice(start), width)}`;
  const lines = [];
  if (before !== undefined) lines.push(line("-", before));
  if (after !== undefined) lines.push(line("+", after));
  const last = lines.pop() ?? `! ${clip(path, width)}`;
  return [...lines, forcesReplacement ? `${last}  # forces replacement` : last];
}

/** Where to start showing two long values so that their first difference is in sight. */
function windowStart(before: string, after: string, width: number): number {
  if (Math.max(before.length, after.length) <= width) return 0;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = Math.max(0, same - Math.floor(width / 4));
  return /[\udc00-\udfff]/.test(before.charAt(start)) ? start + 1 : start;
}
