// The words and the order of a release's review, which the comment and the terminal share.
import { listed, plural } from "../base/words.js";
import type { Highlight, ObjectField, PlanReport, ReleaseObject, ReportedRelease } from "./schema.js";
import { groupsOf } from "./tally.js";
import { clip } from "./text.js";

/** In the order shown. */
export const TOPICS: Record<Highlight["topic"], { title: string; noun: string }> = {
  host: { title: "Hosts", noun: "hosts" },
  storage: { title: "Storage", noun: "storage" },
  selector: { title: "Selectors", noun: "selectors" },
  replicas: { title: "Replicas", noun: "replicas" },
  port: { title: "Ports", noun: "ports" },
  image: { title: "Images", noun: "images" },
  rbac: { title: "RBAC", noun: "RBAC" },
  privilege: { title: "Privileges", noun: "privileges" },
  resources: { title: "Resources", noun: "resources" },
  config: { title: "Settings", noun: "settings" },
};
export const TOPIC_ORDER = Object.keys(TOPICS) as Highlight["topic"][];

export function releasesIn(plans: readonly PlanReport[]): ReportedRelease[] {
  return plans.flatMap(({ releases = [] }) => releases);
}

export function deletedObjects(plans: readonly PlanReport[]): ReleaseObject[] {
  const changing = releasesIn(plans).filter(({ action }) => action !== "install");
  return changing.flatMap(({ objects }) => objects.filter(({ action }) => action === "delete"));
}

/** What Helm does to running releases, as a clause for a headline. It holds no text from a plan. */
export function helmClause(plans: readonly PlanReport[]): string | undefined {
  const deleted = deletedObjects(plans);
  const running = releasesIn(plans).filter(({ action }) => action === "upgrade" || action === "reinstall");
  const topics = new Set(
    running.flatMap(({ objects }) => objects.flatMap(({ highlights }) => highlights.map(({ topic }) => topic))),
  );
  // Nearly every upgrade changes these, so they are named only if nothing graver changes.
  for (const routine of ["config", "resources"] as const) if (topics.size > 1) topics.delete(routine);
  const nouns = TOPIC_ORDER.filter((topic) => topics.has(topic)).map((topic) => TOPICS[topic].noun);
  const restarts = running.flatMap(({ objects }) => objects.filter(({ restart }) => restart)).length;
  const verb = deleted.every(({ uncertain }) => uncertain) ? "may delete" : "deletes";
  const clauses = [
    ...(deleted.length > 0 ? [`${verb} ${plural(deleted.length, "object")}`] : []),
    ...(restarts > 0 ? [`restarts ${plural(restarts, "workload")}`] : []),
    ...(nouns.length > 0 ? [`changes ${listed(nouns, 6)}`] : []),
  ];
  return clauses.length > 0 ? `Helm ${listed(clauses)}` : undefined;
}

export function objectName({ namespace, name }: Pick<ReleaseObject, "namespace" | "name">): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** Such as `2 deleted` and `5 changed`, with no zeros. */
export function objectCounts({ objects, unchanged }: ReportedRelease): string[] {
  const having = (wanted: ReleaseObject["action"]): ReleaseObject[] =>
    objects.filter(({ action }) => action === wanted);
  const changed = having("update").filter(({ fields, folded }) => fields.length > 0 || folded.schemas > 0).length;
  const counts: [number, string][] = [
    [having("delete").length, "deleted"],
    [having("recreate").length, "deleted and created again"],
    [having("create").length, "created"],
    [changed, "changed"],
    [having("update").length - changed, "changed only in version labels or checksums"],
    [having("keep").length, "left behind"],
    [having("skip").length, "not applied"],
    [unchanged, "unchanged"],
  ];
  return counts.filter(([count]) => count > 0).map(([count, what]) => `${count} ${what}`);
}

/** Such as `3 version labels and 1 checksum`. */
export function foldedCounts({ objects }: ReportedRelease): string | undefined {
  const nouns = [
    ["versionLabels", "version label"],
    ["checksums", "checksum"],
    ["schemas", "CRD schema"],
  ] as const;
  const counts = nouns.flatMap(([key, noun]) => {
    const count = objects.reduce((sum, { folded }) => sum + folded[key], 0);
    return count > 0 ? plural(count, noun) : [];
  });
  return listed(counts) || undefined;
}

export function gapSentence({ action, gap }: ReportedRelease): string | undefined {
  if (!gap) return undefined;
  const effect =
    action === "upgrade" || action === "reinstall" ? "Its objects were not compared" : "Its objects are not known";
  const side = gap.side === "before" ? "the installed release" : "the new release";
  return `${effect}, because ${side} was not rendered: ${gap.reason}. ${gap.remedy ?? ""}`.trim();
}

function rankOf(fields: readonly ObjectField[]): number {
  const ranks = fields.map(({ topic }) => (topic === "other" ? TOPIC_ORDER.length : TOPIC_ORDER.indexOf(topic)));
  return ranks.reduce((best, rank) => Math.min(best, rank), TOPIC_ORDER.length);
}

/** The objects that have fields to show: changed ones first, by their gravest topic. Those that change alike are one group. */
export function objectsWithFields({ objects }: ReportedRelease): [ReleaseObject, ...ReleaseObject[]][] {
  const isNew = ({ action, replaces }: ReleaseObject): number => Number(action === "create" && !replaces);
  const sorted = objects
    .filter(({ fields }) => fields.length > 0)
    .sort((a, b) => isNew(a) - isNew(b) || rankOf(a.fields) - rankOf(b.fields));
  return groupsOf(sorted, ({ action, replaces, fields }) => JSON.stringify([action, replaces, fields]));
}

const MARKS = { added: "+", removed: "-", same: " ", gap: " " };

function linesOfField({ name, before, after, lines, reordered }: ObjectField, indent: string): string[] {
  if (reordered) return [`! ${indent}${name}: the items are in another order`];
  if (lines) {
    const body = lines.map(({ change, text }) => `${MARKS[change]} ${indent}  ${change === "gap" ? "…" : text}`);
    return [`  ${indent}${name}: |`, ...body];
  }
  const side = (mark: string, yaml: string | undefined): string[] => {
    if (yaml === undefined) return [];
    if (!yaml.includes("\n")) return [`${mark} ${indent}${name}: ${yaml}`];
    return [`${mark} ${indent}${name}:`, ...yaml.split("\n").map((line) => `${mark} ${indent}  ${line}`)];
  };
  return [...side("-", before), ...side("+", after)];
}

/** An object's fields as a diff. Every line starts with a mark of ours, so no value can pass for a change. */
function fieldLines({ fields }: ReleaseObject, width: number): string[] {
  const groups = groupsOf(fields, ({ parent }) => parent).sort((a, b) => rankOf(a) - rankOf(b));
  const lines = groups.flatMap((group) => {
    const [{ parent }] = group;
    return [...(parent ? [`  ${parent}:`] : []), ...group.flatMap((field) => linesOfField(field, parent ? "  " : ""))];
  });
  return lines.map((line) => clip(line, width));
}

/** The diff that some objects share. They were grouped by what is shown, so what is hidden need not be alike. */
export function sharedLines([first, ...others]: [ReleaseObject, ...ReleaseObject[]], width: number): string[] {
  const lines = fieldLines(first, width);
  const mayDiffer = others.length > 0 && JSON.stringify(first.fields).includes("(sensitive)");
  return mayDiffer ? ["# values that are hidden may differ between these objects", ...lines] : lines;
}
