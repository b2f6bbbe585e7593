import { indexBy } from "../../src/base/memo.js";
import { PathIndex } from "../../src/helm/path-index.js";
import type { Release } from "../../src/helm/release.js";
import type { Assignment, Failure } from "../../src/helm/set-parser.js";
import { type AppliedEntry, sourceOf } from "../../src/helm/values.js";
import { entryPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model } from "../../src/model/rule.js";
import { formatPath } from "../../src/value/format.js";
import { equal, type Path, unknownIn } from "../../src/value/value.js";
import { assignmentText, isSecretEntry } from "../shared/helm.js";

function clash(release: Release, entry: AppliedEntry, failure: Failure, earlier: PathIndex<number>): Finding {
  const { values, major, resource, label } = release;
  const path: Path = failure.path ?? [];
  const above = formatPath(path);
  const source = sourceOf(values, path, earlier);
  const other =
    source && "argument" in source
      ? entryPointer(release, source, "name")
      : { address: resource.address, path: ["values", source?.index ?? 0, ...path], sensitive: source?.sensitive };
  return {
    severity: values.open.length > 0 ? "warning" : "error",
    impact: "apply",
    title: `Apply will fail on "${entry.name}" of ${label}`,
    at: entryPointer(release, entry, "name"),
    related: [{ ...other, label: `sets ${above}` }],
    why: `"${above}" is already ${failure.message}, so the provider ${major === 3 ? "crashes" : "fails"} when it sets a key inside it.`,
    fix: { text: `Remove the other "${above}", or write it there as ${failure.wanted === "map" ? "{}" : "[]"}.` },
    key: entry.name,
  };
}

function* clashes(release: Release): Iterable<Finding> {
  if (!release.values.entries.some(({ failure }) => failure?.kind === "clash")) return;
  const earlier = new PathIndex<number>();
  for (const [position, entry] of release.values.entries.entries()) {
    const { failure, assignments } = entry;
    // A clash further on in the entry comes from a comma in its value.
    if (failure?.kind === "clash" && assignments.length === 0) yield clash(release, entry, failure, earlier);
    for (const { path } of assignments) earlier.add(path, position);
  }
}

/** An entry that sets one path. */
interface Setting extends Assignment {
  readonly entry: AppliedEntry;
  readonly position: number;
}

function settingsOf({ values }: Release): Setting[] {
  const settings: Setting[] = [];
  for (const [position, entry] of values.entries.entries()) {
    const only = entry.assignments.length === 1 ? entry.assignments[0] : undefined;
    if (only && !entry.failure) settings.push({ path: only.path, value: only.value, entry, position });
  }
  return settings;
}

function repeat(model: Model, release: Release, winner: Setting, loser: Setting): Finding {
  const line = ({ path, value, entry }: Setting): string => assignmentText(path, value, isSecretEntry(model, entry));
  return {
    severity: "warning",
    title: `"${formatPath(winner.path)}" is set twice for ${release.label}, and one value will be lost`,
    at: entryPointer(release, loser.entry, "value", "lost"),
    related: [entryPointer(release, winner.entry, "value", "wins")],
    why:
      release.major === 2
        ? "Provider 2 applies entries in the order of their checksums, not as written, so any edit can change which one wins."
        : "The later entry wins.",
    evidence: [`wins  ${line(winner)}`, `lost  ${line(loser)}`],
    fix: { text: "Keep one entry. To override a default, put the default in values." },
    key: winner.entry.name,
  };
}

/** The settings of one argument that have the last word on a path, each with the first that it writes over. */
function* overwrites(settings: Setting[]): Iterable<[winner: Setting, loser: Setting]> {
  if (settings.length < 2) return;
  const index = new PathIndex<Setting>();
  for (const setting of settings) index.add(setting.path, setting);
  for (const winner of settings) {
    const { path, value, position } = winner;
    if (index.lastAtOrAbove(path).some((other) => other.position > position)) continue;
    const loser = index.atOrBelow(path).find((other) => other.position < position && !equal(other.value, value));
    if (loser && !unknownIn([value, loser.value])) yield [winner, loser];
  }
}

function* repeats(model: Model, release: Release): Iterable<Finding> {
  for (const settings of indexBy(settingsOf(release), ({ entry, path }) => `${entry.argument} ${path[0]}`).values())
    for (const [winner, loser] of overwrites(settings)) yield repeat(model, release, winner, loser);
}

function* duplicateKeys(release: Release): Iterable<Finding> {
  for (const { document, index, sensitive } of release.values.items) {
    for (const { path, lines } of document?.duplicates ?? []) {
      yield {
        severity: "warning",
        title: `"${formatPath(path)}" is written twice in values[${index}] of ${release.label}`,
        at: { address: release.resource.address, path: ["values", index, ...path], sensitive },
        why: `The key on line ${lines[1]} of the document replaces all that is under the one on line ${lines[0]}. They are not merged.`,
        fix: { text: "Join the two under one key, or pass the second as another item of values." },
        key: formatPath(path),
      };
    }
  }
}

export const helmSetConflict = defineRule({
  id: "helm-set-conflict",
  summary: "Two settings of one release contradict each other.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const release of model.releases.after.values()) {
      yield* clashes(release);
      yield* repeats(model, release);
      yield* duplicateKeys(release);
    }
  },
});
