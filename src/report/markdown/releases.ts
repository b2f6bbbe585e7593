import { type LeadRow, ReleaseLead } from "../release-lead.js";
import { foldedCounts, gapSentence, objectCounts, objectName, objectsWithFields, sharedLines } from "../releases.js";
import type { PlanReport, ReleaseObject, ReportedRelease } from "../schema.js";
import { code, fence, htmlCode, prose } from "./escape.js";
import { atMost, BARE, counted, dotted, fold, indented, list, type Section, section, within } from "./layout.js";
import { hasManyPlans, type View } from "./view.js";

const VERBS: Record<ReportedRelease["action"], string> = {
  uninstall: "Uninstall",
  reinstall: "Reinstall",
  upgrade: "Upgrade",
  install: "Install",
};
const ORDER = Object.keys(VERBS);
/** The fields of the only changed release start open up to this many lines. */
const FEW_LINES = 40;
/** Past this many, the releases with nothing to show share one fold. */
const FEW_RELEASES = 3;

/** Objects with nothing more to say share a line, if their kinds and names fit in this many characters. */
const ONE_LINE = 120;

interface Entry {
  readonly release: ReportedRelease;
  readonly plan: PlanReport;
  /** For an uninstall: the install of the same release at a new address, where nothing else differs. */
  readonly again?: ReportedRelease;
}

/** An install that only repeats an uninstalled release has no entry of its own. */
function entriesOf(plan: PlanReport): Entry[] {
  const all = plan.releases ?? [];
  const installs = new Map(all.filter(({ action }) => action === "install").map((each) => [each.address, each]));
  const successors = new Map(
    plan.changes.filter((each) => each.successor).map((each) => [each.address, each.successor]),
  );
  const entries = all.map((release): Entry => {
    const successor = release.action === "uninstall" && !release.gap ? successors.get(release.address) : undefined;
    const install = successor && installs.get(successor.address);
    const isSame =
      install && install.chart.after?.version === release.chart.before?.version && successor.diff.length === 0;
    return { release, plan, again: isSame ? install : undefined };
  });
  const repeats = new Set(entries.map(({ again }) => again));
  return entries.filter(({ release }) => !repeats.has(release));
}

/** What each Helm release does to the cluster: a lead that is never folded, then its objects field by field. */
export function releases(view: View): Section[] {
  const all = view.report.plans
    .flatMap(entriesOf)
    .sort((a, b) => ORDER.indexOf(a.release.action) - ORDER.indexOf(b.release.action));
  const installs = all.filter(({ release }) => release.action === "install");
  const running = all.filter(({ release }) => release.action !== "install");
  const lacking = running.filter(({ release }) => release.gap);
  const listed = lacking.length > FEW_RELEASES ? lacking : [];
  const removed = running.filter(({ release }) => release.action === "uninstall" && !release.gap);
  const together = removed.length > 1 ? removed : [];
  const inLists = new Set([...listed, ...together]);
  const reviewed = running.filter((entry) => !inLists.has(entry));
  const manyInstalls = indented(fold(`<b>${counted(installs.length, "new release")}</b>`));
  return [
    uninstalls(together, view),
    ...reviewed.flatMap((entry) => review(entry, reviewed.length === 1, view)),
    section(
      "uncompared release",
      list(fold(`❔ <b>${counted(listed.length, "release")}</b> whose objects were not compared`)),
      listed,
      (entry) => `- ${placeOf(entry, view)}: ${prose(gapSentence(entry.release) ?? "", view.width * 2)}\n`,
    ),
    section("new release", installs.length > FEW_RELEASES ? manyInstalls : BARE, installs, (entry) =>
      install(entry, view),
    ),
  ];
}

function planName({ name }: PlanReport, view: View): string | undefined {
  return hasManyPlans(view) ? `in ${code(name, view.width)}` : undefined;
}

function leadOf({ width, lines }: View): ReleaseLead {
  return new ReleaseLead({
    value: (text) => code(text, width),
    sentence: (text) => prose(text, width),
    mostNames: lines,
  });
}

function transition(before: string | undefined, after: string | undefined, { width }: View): string {
  return [...new Set([before, after])].flatMap((text) => (text ? code(text, width) : [])).join(" → ");
}

function placeOf({ release, plan }: Entry, view: View): string {
  return dotted([code(release.address, view.width), planName(plan, view)]);
}

function chartOf({ release, again }: Entry, view: View): string {
  const { before, after } = release.chart;
  const app = transition(before?.appVersion, after?.appVersion, view);
  return dotted([
    `chart ${transition(before?.name, after?.name, view)} ${transition(before?.version, after?.version, view)}`.trim(),
    app && `app ${app}`,
    again && "to be installed again with the same values",
  ]);
}

function chartLine(entry: Entry, view: View): string {
  return dotted([placeOf(entry, view), chartOf(entry, view)]);
}

/** One list item. What does not fit on its line goes into a list below it. */
function bullet(indent: string, head: string, lines: string[]): string {
  if (lines.length <= 1) return `${indent}- ${[head, ...lines].join(": ")}\n`;
  return `${indent}- ${head}\n${lines.map((line) => `${indent}  - ${line}\n`).join("")}`;
}

function leadRow({ title, isGrave, entries }: LeadRow, view: View, indent = ""): string {
  const heading = `${isGrave ? "🗑️ " : ""}**${title}**`;
  const items = entries.flatMap(({ objects, lines }) =>
    lines.length > 0 || objects.join("").length <= ONE_LINE
      ? [{ head: atMost(objects, view.lines).join(" · "), lines }]
      : objects.map((head) => ({ head, lines })),
  );
  const [only] = items;
  if (only && items.length === 1) return bullet(indent, `${heading} · ${only.head}`, only.lines);
  const shown = items.slice(0, view.lines / 2).map(({ head, lines }) => bullet(`${indent}  `, head, lines));
  const rest = items.length - shown.length;
  if (rest > 0) shown.push(`${indent}  - … and ${rest} more in the full report\n`);
  return `${indent}- ${heading}\n${shown.join("")}`;
}

function notesOf({ release, again }: Entry, view: View): string[] {
  return [...release.notes, ...(again?.notes ?? [])].map((text) => prose(text, view.width * 2));
}

function notes(entry: Entry, view: View): string {
  return notesOf(entry, view)
    .map((text) => `${text}\n\n`)
    .join("");
}

/** Several uninstalls, which have no fields to show. A chart that all of them share is named once. */
function uninstalls(entries: Entry[], view: View): Section {
  const [chart, ...otherCharts] = new Set(entries.map((entry) => chartOf(entry, view)));
  const isShared = otherCharts.length === 0;
  const open = `#### Uninstall of ${counted(entries.length, "release")}\n\n${isShared ? `Each: ${chart}\n\n` : ""}`;
  return section("release summary row", list({ ...BARE, open }), entries, (entry) => {
    const { release } = entry;
    const name = code(`${release.namespace}/${release.name}`, view.width);
    const about = isShared ? placeOf(entry, view) : chartLine(entry, view);
    const rows = leadOf(view).rows(release);
    return [
      `- ${name} · ${about}\n`,
      ...rows.map((each) => leadRow(each, view, "  ")),
      ...notesOf(entry, view).map((text) => `  - ${text}\n`),
    ].join("");
  });
}

function review(entry: Entry, isAlone: boolean, view: View): Section[] {
  const { release } = entry;
  const gap = gapSentence(release);
  const counts = gap ? `❔ ${prose(gap, view.width * 2)}` : `Objects: ${dotted(objectCounts(release)) || "none"}`;
  const title = `${VERBS[release.action]} of release ${code(`${release.namespace}/${release.name}`, view.width)}`;
  const heading = { open: `#### ${title}\n\n${chartLine(entry, view)}\\\n${counts}\n\n`, close: notes(entry, view) };
  const rows = leadOf(view).rows(release);
  return [
    rows.length > 0
      ? section("release summary row", list(heading), rows, (each) => leadRow(each, view))
      : section("release summary row", heading, [""], String),
    fields(release, isAlone, view),
    notCompared(release, view),
  ];
}

function objectTitle([first, ...others]: [ReleaseObject, ...ReleaseObject[]], view: View): string {
  const names = leadOf(view).names([first, ...others], view.lines);
  const origin = first.replaces ? `, compared with ${code(first.replaces, view.width)}` : "";
  const isNew = first.action === "create" && !first.replaces;
  return `${isNew ? "New " : ""}${atMost(names, view.lines).join(" · ")}${origin}`;
}

function fields(release: ReportedRelease, isAlone: boolean, view: View): Section {
  const groups = objectsWithFields(release);
  const objects = groups.reduce((sum, group) => sum + group.length, 0);
  const isShort = (): boolean => groups.flatMap((group) => sharedLines(group, view.width)).length <= FEW_LINES;
  const folded = foldedCounts(release);
  const summary = `<b>${counted(objects, "object")}</b> field by field${folded ? `, without ${folded}` : ""}`;
  return section("object diff", fold(summary, isAlone && isShort()), groups, (group) => {
    const lines = atMost(sharedLines(group, view.width), view.lines * 3, "# ");
    return `${objectTitle(group, view)}\n\n${fence("diff", lines)}`;
  });
}

function notCompared({ notCompared: entries }: ReportedRelease, view: View): Section {
  const count = entries.reduce((sum, { paths }) => sum + paths.length, 0);
  const summary = `<b>${counted(count, "field")}</b> not compared, because the value is random or comes from the cluster`;
  return section("uncompared object", list(fold(summary)), entries, (entry) => {
    const paths = entry.paths.map((path) => code(path, view.width));
    return `- ${prose(entry.kind, view.width)} ${code(objectName(entry), view.width)}: ${atMost(paths, view.lines).join(", ")}\n`;
  });
}

function install(entry: Entry, view: View): string {
  const { release } = entry;
  const name = htmlCode(`${release.namespace}/${release.name}`, view.width);
  const rows = leadOf(view)
    .rows(release)
    .map((each) => leadRow(each, view));
  const objects = rows.length > 0 ? within(list(), rows.join("")) : "";
  const summary = `<b>Install</b> of release ${name}: ${counted(release.objects.length, "object")}`;
  return within(fold(summary), `${chartLine(entry, view)}\n\n${objects}${notes(entry, view)}`);
}
