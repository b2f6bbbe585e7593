// The entries of a plan's diff. One entry can stand for several resources.
import type { Change, Difference } from "../schema.js";
import { groupsOf } from "../tally.js";
import { clip } from "../text.js";
import { blockOf } from "./destroyed.js";
import { changeLines } from "./diff.js";
import { code, fence, htmlCode } from "./escape.js";
import { atMost, counted, fold, number, within } from "./layout.js";
import type { View } from "./view.js";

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
const CREATED_AGAIN = "🔁 destroy and recreate";

/** Resources that change in the same way. */
export type Alike = [Change, ...Change[]];

/** The changes that get an entry, in order. A resource that creates a destroyed object again is in the entry of that. */
export function inOrder(changes: Change[]): Change[] {
  const successors = new Set(changes.flatMap(({ successor }) => successor?.address ?? []));
  return changes
    .filter(({ action, address }) => action !== "create" || !successors.has(address))
    .sort((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action));
}

export function planned({ action, imported, movedFrom, successor }: Change): string {
  if (successor) return CREATED_AGAIN;
  const verbs = [imported && "import", movedFrom && "move", ACTIONS[action].planned].filter(Boolean);
  return `${ACTIONS[action].icon} ${verbs.join(" and ")}`;
}

export function drifted({ action }: Change): string {
  return ACTIONS[action].drifted ?? "changed";
}

/** Each call works the diff out again. */
export function diffOf(change: Change): Difference[] {
  return (change.successor ?? change).diff;
}

function remarksOn({ deposed, reason, successor, overwritesDrift }: Change): string[] {
  return [
    deposed && `deposed object ${deposed}`,
    !successor && reason,
    overwritesDrift && `overwrites an edit made outside Terraform, in ${overwritesDrift.join(", ")}`,
  ].filter((remark) => typeof remark === "string");
}

/** Reads every diff. Objects that come or go are alike only within a block, and edits also across blocks. */
export function groupAlike(changes: Change[]): Alike[] {
  return groupsOf(changes, (change) => {
    const comesOrGoes = (change.action === "create" || change.action === "delete") && !change.successor;
    return JSON.stringify([planned(change), comesOrGoes && blockOf(change), remarksOn(change), diffOf(change)]);
  });
}

/** Its address, or its old and its new one. */
function addresses({ address, movedFrom, successor }: Change, quote: (text: string) => string): string {
  return [movedFrom, address, successor?.address].flatMap((each) => (each ? quote(each) : [])).join(" → ");
}

function addressList(group: Alike, { width, lines }: View): string {
  const items = group.map((change) => `- ${addresses(change, (text) => code(text, width))}`);
  return `${atMost(items, lines, "- ").join("\n")}\n\n`;
}

/** With no attributes to show, there is nothing to fold. */
function plainEntry(group: Alike, label: string, view: View): string {
  const [first] = group;
  if (group.length === 1) return `${label} ${addresses(first, (text) => code(text, view.width))}\n\n`;
  return `${label} ${counted(group.length, "resource")}:\n\n${addressList(group, view)}`;
}

function isPartlyHidden({ path, before = "", after = "" }: Difference): boolean {
  return [path, before, after].some((text) => text.includes("(sensitive)") || text.endsWith("…"));
}

export function entry(group: Alike, label: string, isOpen: boolean, view: View): string {
  const [first] = group;
  const { width, lines } = view;
  const differences = diffOf(first);
  const body = [
    ...remarksOn(first).map((remark) => clip(`# ${remark}`, width)),
    ...changeLines(first.successor ? "replace" : first.action, differences, width),
  ];
  if (body.length === 0) return plainEntry(group, label, view);
  if (group.length > 1 && differences.some(isPartlyHidden))
    body.unshift("# values that are hidden or cut short may differ between these resources");
  const diff = fence("diff", atMost(body, lines * 3, "# "));
  if (group.length === 1)
    return within(fold(`${label} ${addresses(first, (text) => htmlCode(text, width))}`, isOpen), diff);
  const summary = `${label} ${htmlCode(first.address, width)} and <b>${number(group.length - 1)} more</b>`;
  return within(fold(summary, isOpen), diff + addressList(group, view));
}
