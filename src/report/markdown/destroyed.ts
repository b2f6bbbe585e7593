import type { Change } from "../schema.js";
import { groupsOf } from "../tally.js";
import { code, prose, row } from "./escape.js";
import { atMost, number, type Section, section, table } from "./layout.js";
import { hasManyPlans, type View } from "./view.js";

/** Past this many rows the findings would be screens away, so the instances of one block share a row. */
const ROWS = 25;
const KEYS_SHOWN = 10;
const INSTANCE_KEY = /\[(?:\d+|"(?:[^"\\]|\\.){0,500}")\]/g;

/** Leaves the diff out, because reading it is what works it out. */
interface Loss extends Omit<Change, "diff"> {
  plan: string;
}

/** Whether the table gives each destroyed resource a row of its own. */
export function hasRowForEach({ report }: View): boolean {
  const losses = report.plans.flatMap(({ changes }) =>
    changes.filter(({ action }) => action === "delete" || action === "replace"),
  );
  return losses.length <= ROWS;
}

/** Everything that is destroyed or replaced, outside any fold. */
export function destroyed(view: View): Section {
  const losses = (["delete", "replace"] as const).flatMap((action) =>
    view.report.plans.flatMap(({ name, changes }) =>
      changes
        .filter((change) => change.action === action)
        .map(
          ({ address, deposed, reason, forcedBy, successor }): Loss => ({
            plan: name,
            action,
            address,
            deposed,
            reason,
            forcedBy,
            successor,
          }),
        ),
    ),
  );
  const isGrouped = !hasRowForEach(view);
  const groups = groupsOf(losses, (loss) =>
    JSON.stringify([
      loss.plan,
      loss.action,
      cause(loss, isGrouped, view),
      isGrouped ? blockOf(loss) : [loss.address, loss.deposed],
    ]),
  );
  const frame = table(["Apply will", "Resource", ...(hasManyPlans(view) ? ["Plan"] : []), "Why"]);
  return section("destroy or replace row", frame, groups, (group) => {
    const [first] = group;
    const action = first.action === "delete" ? "🗑️&nbsp;**destroy**" : "🔄&nbsp;**replace**";
    const plan = hasManyPlans(view) ? [code(first.plan, view.width)] : [];
    return row([action, resources(group, view), ...plan, cause(first, group.length > 1, view)]);
  });
}

export function blockOf({ address }: { address: string }): string {
  return address.replace(INSTANCE_KEY, "[*]");
}

function resources(group: [Loss, ...Loss[]], view: View): string {
  if (group.length === 1) return code(group[0].address, view.width);
  const keys = group.slice(0, KEYS_SHOWN).map(({ address }) => code(address.match(INSTANCE_KEY)?.join("") ?? "", 80));
  const more = group.length > KEYS_SHOWN ? " …" : "";
  return `**${number(group.length)} ×** ${code(blockOf(group[0]), view.width)}<br>${keys.join(" ")}${more}`;
}

function cause({ forcedBy = [], reason, deposed, successor }: Loss, isShared: boolean, view: View): string {
  if (successor) return `no \`moved\` block to ${code(isShared ? blockOf(successor) : successor.address, view.width)}`;
  const attributes = forcedBy.map((path) => code(path, view.width));
  return [
    attributes.length > 0 ? `forced by ${atMost(attributes, view.lines).join(", ")}` : prose(reason ?? "", view.width),
    deposed && `deposed object ${code(deposed, view.width)}`,
  ]
    .filter(Boolean)
    .join(", ");
}
