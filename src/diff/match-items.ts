// Decides which items of two lists are the same item.
import { diffArrays } from "diff";
import { toJson } from "../value/format.js";
import { at, eachLeaf, isMap, isNumber, isUnknown, type Path, type Value } from "../value/value.js";

/** One item of a list, with its index on each side that has it. */
export interface Item {
  readonly before?: number;
  readonly after?: number;
  /** Where the item holds its name, in a list whose items have one. */
  readonly namedBy?: Path;
}

/** Lists that differ in more items than this are compared by position. That is longer to read, and as true. */
const MOST_EDITS = 1_000;
/** With more pairs of unmatched items than this, none is taken for a renamed one. */
const MOST_PAIRS = 400;

/** The index of each named item, and those of the items whose names are not known. */
interface Names {
  readonly indexes: Map<string, number>;
  readonly unknown: number[];
}

function namesOf(items: readonly Value[], key: Path): Names | undefined {
  const names: Names = { indexes: new Map(), unknown: [] };
  for (const [index, item] of items.entries()) {
    const name = at(item, ...key);
    if (isUnknown(name)) names.unknown.push(index);
    else if (typeof name === "string" || isNumber(name)) names.indexes.set(String(name), index);
  }
  return names.indexes.size + names.unknown.length === items.length ? names : undefined;
}

function leavesOf(value: Value | undefined): Set<string> {
  const leaves = new Set<string>();
  eachLeaf(value, (leaf, path) => leaves.add(`${path.join("/")}=${toJson(leaf)}`));
  return leaves;
}

/** Whether two values share more than half of their leaves. */
export function areAlike(a: Value | undefined, b: Value | undefined): boolean {
  const [ours, theirs] = [leavesOf(a), leavesOf(b)];
  const shared = [...ours].filter((leaf) => theirs.has(leaf)).length;
  return shared * 2 > Math.max(ours.size, theirs.size);
}

function byName(before: readonly Value[], after: readonly Value[], namedBy: Path): Item[] | undefined {
  const [old, next] = [namesOf(before, namedBy), namesOf(after, namedBy)];
  if (!old || !next || old.indexes.size + next.indexes.size === 0) return undefined;
  const gone = new Set([...old.indexes].filter(([name]) => !next.indexes.has(name)).map(([, index]) => index));
  const fresh = [...next.indexes.keys()].filter((name) => !old.indexes.has(name));
  const findsRenamed = gone.size * fresh.length <= MOST_PAIRS;
  const items: Item[] = [];
  const add = (was: number | undefined, index: number): void => {
    if (was !== undefined) gone.delete(was);
    items.push({ before: was, after: index, namedBy });
  };
  // An item whose name is not known may be any other that is left over.
  for (const index of next.unknown) add(old.unknown.shift() ?? [...gone][0], index);
  for (const [name, index] of next.indexes) {
    const renamed = (): number | undefined =>
      findsRenamed ? [...gone].find((each) => areAlike(before[each], after[index])) : undefined;
    add(old.indexes.get(name) ?? renamed() ?? old.unknown.shift(), index);
  }
  items.sort((a, b) => (a.after ?? 0) - (b.after ?? 0));
  return [...[...gone, ...old.unknown].map((index) => ({ before: index, namedBy })), ...items];
}

/** Lines up the items that stay. Those between them are paired in their order. */
function byContent(before: readonly Value[], after: readonly Value[]): Item[] {
  const runs = diffArrays(before.map(toJson), after.map(toJson), { maxEditLength: MOST_EDITS }) ?? [];
  const items: Item[] = [];
  let [old, next] = [0, 0];
  const pairUpTo = (oldEnd: number, nextEnd: number): void => {
    // Unrelated arguments read better as some that go and some that come.
    if (oldEnd - old !== nextEnd - next && !isMap(before[old])) while (old < oldEnd) items.push({ before: old++ });
    while (old < oldEnd || next < nextEnd)
      items.push({ before: old < oldEnd ? old++ : undefined, after: next < nextEnd ? next++ : undefined });
  };
  let [oldEnd, nextEnd] = [0, 0];
  for (const { added, removed, count } of runs) {
    const stays = !added && !removed;
    if (stays) pairUpTo(oldEnd, nextEnd);
    if (!added) oldEnd += count;
    if (!removed) nextEnd += count;
    if (stays) pairUpTo(oldEnd, nextEnd);
  }
  pairUpTo(before.length, after.length);
  return items;
}

/** Matches by the first of `keys` that gives every item of each list a name of its own, and else by content. */
export function matchItems(before: readonly Value[], after: readonly Value[], keys: readonly Path[]): Item[] {
  for (const key of keys) {
    const items = byName(before, after, key);
    if (items) return items;
  }
  return byContent(before, after);
}

/** Whether the items that both lists have are in another order. */
export function isReordered(items: readonly Item[]): boolean {
  let last = 0;
  for (const { before, after } of items) {
    if (before === undefined || after === undefined) continue;
    if (before < last) return true;
    last = before;
  }
  return false;
}
