import { cached } from "../base/memo.js";
import { readPartialYaml } from "../value/holes.js";
import { type Mask, maskAt } from "../value/mask.js";
import { at, isMap, isUnknown, listAt, newMap, type Path, type Value, type ValueMap } from "../value/value.js";
import type { YamlDocument } from "../value/yaml.js";
import { applyEntry, copy, entriesOf, SET_ARGUMENTS, type SetEntry } from "./entries.js";
import { PathIndex } from "./path-index.js";
import type { Major, Parsed } from "./set-parser.js";

/** One item of `values`. Helm reads only its first document. */
export interface ValuesItem {
  readonly index: number;
  readonly text: Value;
  /** Absent if the item is unknown or empty. */
  readonly document: YamlDocument | undefined;
  readonly sensitive: boolean;
}

export interface AppliedEntry extends SetEntry, Parsed {}

/** What the provider hands to Helm. The chart's defaults lie below it. */
export interface EffectiveValues {
  readonly tree: ValueMap;
  /** The same without `set_wo`, which is in no state. */
  readonly stored: ValueMap;
  readonly items: readonly ValuesItem[];
  /** In the order applied. */
  readonly entries: readonly AppliedEntry[];
  /** The arguments that are unknown in a way that could set or replace any key. */
  readonly open: readonly string[];
  /** The provider fails before it has any values, or we could not follow it. */
  readonly failed: boolean;
}

function mergeInto(base: ValueMap, over: ValueMap): void {
  for (const key in over) {
    const value = over[key] as Value;
    const existing = base[key];
    if (isMap(existing) && isMap(value)) mergeInto(existing, value);
    else base[key] = copy(value, true);
  }
}

export function isUnusable({ document }: ValuesItem): boolean {
  return (
    document !== undefined && (document.error !== undefined || !(isMap(document.value) || document.value === null))
  );
}

/** Merges a release's arguments as the provider does. */
export function effectiveValues(attributes: Value, sensitive: Mask, major: Major): EffectiveValues {
  const tree = newMap();
  const open = isUnknown(at(attributes, "values")) ? ["values"] : [];
  const items = listAt(attributes, "values").map((text, index): ValuesItem => {
    const documents = readPartialYaml(text);
    const document = documents?.[0];
    if (!documents) open.push(`values[${index}]`);
    if (isMap(document?.value)) mergeInto(tree, document.value);
    return { index, text, document, sensitive: maskAt(sensitive, "values", index) === true };
  });

  const entries: AppliedEntry[] = [];
  let stored = tree;
  for (const argument of SET_ARGUMENTS) {
    const given = at(attributes, argument);
    if (given === null || given === undefined) continue;
    const found = entriesOf(argument, given, maskAt(sensitive, argument), major);
    if (argument === "set_wo") stored = copy(tree) as ValueMap;
    if (found.open) open.push(argument);
    for (const entry of found.entries) entries.push(Object.assign(entry, applyEntry(entry, major, tree)));
  }
  return {
    tree,
    stored,
    items,
    entries,
    open,
    failed: items.some(isUnusable) || entries.some(({ failure }) => failure),
  };
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

const indexes = new WeakMap<readonly AppliedEntry[], PathIndex<number>>();

/** The positions of the entries, by the paths that they set. */
export function entriesByPath({ entries }: EffectiveValues): PathIndex<number> {
  return cached(indexes, entries, () => {
    const index = new PathIndex<number>();
    for (const [position, { assignments }] of entries.entries())
      for (const { path } of assignments) index.add(path, position);
    return index;
  });
}

/** The entry or item that has the last word on a path. `index` can leave entries out. */
export function sourceOf(
  values: EffectiveValues,
  path: Path,
  index: PathIndex<number> = entriesByPath(values),
): AppliedEntry | ValuesItem | undefined {
  const last = Math.max(index.atOrBelow(path).at(-1) ?? -1, ...index.lastAtOrAbove(path));
  return values.entries[last] ?? values.items.findLast(({ document }) => at(document?.value, ...path) !== undefined);
}
