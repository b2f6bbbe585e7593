import { listed, plural } from "../../base/words.js";
import { type LeadRow, ReleaseLead } from "../release-lead.js";
import { foldedCounts, gapSentence, objectCounts, objectsWithFields, releasesIn, sharedLines } from "../releases.js";
import type { Report, ReportedRelease } from "../schema.js";
import { groupsOf } from "../tally.js";
import { inertLine } from "../text.js";
import { paletteOf, paragraph, type Screen } from "./layout.js";

const MOST_RELEASES = 30;
/** The width of the longest title of a row, and a space. */
const TITLES = 12;

function leadOf(mostNames: number): ReleaseLead {
  return new ReleaseLead({ value: String, sentence: String, mostNames });
}

function transition(before: string | undefined, after: string | undefined): string {
  return [...new Set([before, after])].filter(Boolean).join(" → ");
}

function* heading(release: ReportedRelease, screen: Screen): Iterable<string> {
  const { action, namespace, name, address, chart } = release;
  const { before, after } = chart;
  const app = transition(before?.appVersion, after?.appVersion);
  const version = `${transition(before?.name, after?.name)} ${transition(before?.version, after?.version)}`.trim();
  yield paragraph(`${action} `, `${namespace}/${name} (${address})`, screen, paletteOf(screen).bold);
  yield paragraph("  chart: ", `${version}${app && `, app ${app}`}`, screen);
  yield paragraph("  objects: ", gapSentence(release) ?? (objectCounts(release).join(", ") || "none"), screen);
}

function* leadRow({ title, isGrave, entries }: LeadRow, screen: Screen): Iterable<string> {
  const { red, bold } = paletteOf(screen);
  const margin = " ".repeat(TITLES + 2);
  let lead = `  ${title.padEnd(TITLES)}`;
  for (const { objects, lines } of entries) {
    for (const text of objects) {
      yield paragraph(lead, text, screen, isGrave ? red : bold);
      lead = margin;
    }
    for (const line of lines) yield paragraph(`${margin}  `, line, screen);
  }
}

function* fields(release: ReportedRelease, screen: Screen): Iterable<string> {
  const { red, green, bold } = paletteOf(screen);
  const paints: Record<string, (text: string) => string> = { "-": red, "+": green };
  for (const group of objectsWithFields(release)) {
    const [first] = group;
    const origin = first.replaces ? `, compared with ${first.replaces}` : "";
    const names = leadOf(Infinity).names(group, Infinity).join("; ");
    yield `\n${paragraph(first.action === "create" ? "new " : "changed ", names + origin, screen, bold)}`;
    for (const line of sharedLines(group, Infinity)) yield `${(paints[line.charAt(0)] ?? String)(inertLine(line))}\n`;
  }
}

/** The whole review of one release. */
export function* releaseReview(release: ReportedRelease, screen: Screen): Iterable<string> {
  yield* heading(release, screen);
  const rows = leadOf(Infinity).rows(release);
  if (rows.length > 0) yield "\n";
  for (const each of rows) yield* leadRow(each, screen);
  yield* fields(release, screen);
  const folded = foldedCounts(release);
  const remarks = [
    ...(folded ? [`Not shown: changes to ${folded}.`] : []),
    ...release.notCompared.map(({ kind, name, paths }) => `Not compared in ${kind} ${name}: ${paths.join(", ")}.`),
    ...release.notes,
  ];
  if (remarks.length > 0) yield "\n";
  for (const remark of remarks) yield paragraph("", remark, screen);
}

function outcomeOf(release: ReportedRelease): string {
  const restarts = release.objects.filter(({ restart }) => restart).length;
  return `${objectCounts(release).join(", ")}${restarts > 0 ? `; restarts ${plural(restarts, "workload")}` : ""}`;
}

/** The lines above already name each release that is destroyed. */
function namesOf(group: ReportedRelease[]): string {
  const addresses = [...new Set(group.map(({ address }) => address))];
  if (addresses.length === 1) return listed(addresses);
  const areDestroyed = group.every(({ action }) => action === "uninstall");
  return `each of ${areDestroyed ? plural(group.length, "destroyed release") : listed(addresses, MOST_RELEASES)}`;
}

/** A line for each running release whose objects change. Releases with the same counts share it. */
export function* releaseSummary({ plans }: Report, screen: Screen): Iterable<string> {
  const changed = releasesIn(plans).filter(({ action, objects }) => action !== "install" && objects.length > 0);
  if (changed.length === 0) return;
  for (const group of groupsOf(changed.slice(0, MOST_RELEASES), outcomeOf))
    yield paragraph("objects ", `of ${namesOf(group)}: ${outcomeOf(group[0])}`, screen);
  if (changed.length > MOST_RELEASES)
    yield `… and those of ${plural(changed.length - MOST_RELEASES, "more release")}\n`;
  yield "Run tfplan-lint diff to see these objects.\n\n";
}
