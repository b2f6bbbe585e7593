import { plural } from "../../base/words.js";
import type { Change, PlanReport, Report } from "../schema.js";
import { hasChanges, shortfallOf } from "../status.js";
import { groupsOf } from "../tally.js";
import { paletteOf, paragraph, type Screen, table } from "./layout.js";

const COLUMNS = ["create", "update", "replace", "delete", "import", "move", "forget"] as const;
const MOST_ROWS = 30;

type Counts = Record<(typeof COLUMNS)[number], number>;

function typeOf({ address }: Change): string {
  return (
    address
      .replace(/\["(?:[^"\\]|\\.)*"\]/gs, "")
      .split(".")
      .at(-2) ?? address
  );
}

function count(changes: Change[]): Counts {
  const having = (column: (typeof COLUMNS)[number]): number =>
    changes.filter(({ action, imported, movedFrom }) =>
      column === "import" ? imported : column === "move" ? movedFrom : action === column,
    ).length;
  return Object.fromEntries(COLUMNS.map((column) => [column, having(column)])) as Counts;
}

function rowsOf(plans: PlanReport[]): [string, Counts][] {
  if (plans.length > 1) return plans.map(({ name, summary }) => [name, summary]);
  return groupsOf(plans[0]?.changes ?? [], typeOf).map((changes) => [typeOf(changes[0]), count(changes)]);
}

/** The first rows that count something, then lines for the rest, the plans with no changes, and the total. */
function shownRows({ plans, summary }: Report, columns: readonly (keyof Counts)[]): [string, Counts][] {
  const rows = rowsOf(plans).filter(([, counts]) => columns.some((column) => counts[column] > 0));
  const quiet = plans.length > 1 ? plans.filter((plan) => !hasChanges(plan) && !shortfallOf(plan)) : [];
  const shown = rows.slice(0, MOST_ROWS);
  if (rows.length > MOST_ROWS) shown.push([`${rows.length - MOST_ROWS} more`, count([])]);
  if (quiet.length > 0) shown.push([`${plural(quiet.length, "plan")} with no changes`, count([])]);
  if (rows.length > 1) shown.push(["total", summary]);
  return shown;
}

function causeOf({ forcedBy, deposed, reason }: Change): string | undefined {
  if (forcedBy?.length) return `forced by ${forcedBy.join(", ")}`;
  return deposed ? "a deposed object" : reason;
}

function* destroyedLines(plans: PlanReport[], screen: Screen): Iterable<string> {
  const lost = plans.flatMap(({ changes, name }) =>
    changes.filter(({ action }) => action === "delete" || action === "replace").map((change) => ({ change, name })),
  );
  for (const { change, name } of lost.slice(0, MOST_ROWS)) {
    const cause = causeOf(change);
    const text = `${change.address}${plans.length > 1 ? ` in ${name}` : ""}${cause ? ` (${cause})` : ""}`;
    yield paragraph(change.action === "delete" ? "destroy " : "replace ", text, screen, paletteOf(screen).red);
  }
  if (lost.length > MOST_ROWS) yield `… and ${lost.length - MOST_ROWS} more to destroy or replace\n`;
}

function headingOf(column: keyof Counts): string {
  return column === "delete" ? "destroy" : column;
}

/** A table of one row says no more than this line. */
function countsLine([name, counts]: [string, Counts], screen: Screen): string {
  const parts = COLUMNS.filter((column) => counts[column] > 0).map(
    (column) => `${counts[column]} to ${headingOf(column)}`,
  );
  return paragraph("", parts.length > 0 ? `${name}: ${parts.join(", ")}` : name, screen);
}

/** A table of the changes, by resource type or by plan, then all that is destroyed. */
export function* changeSummary(report: Report, screen: Screen): Iterable<string> {
  const { plans, summary } = report;
  const columns = COLUMNS.filter((column, index) => index < 4 || summary[column] > 0);
  const rows = shownRows(report, columns);
  const [first] = rows;
  if (!first) return;
  const head = [plans.length > 1 ? "plan" : "type", ...columns.map(headingOf)];
  const cells = rows.map(([name, counts]) => [name, ...columns.map((column) => counts[column] || "")]);
  yield rows.length === 1 ? countsLine(first, screen) : table(head, cells, screen);
  yield* destroyedLines(plans, screen);
  yield "\n";
}
