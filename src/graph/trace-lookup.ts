// Each finding on a long list is traced through that list, so what is worked out about a list is kept and indexed.
import { cached } from "../base/memo.js";
import { evaluate, rounds } from "../evaluate/evaluate.js";
import type { Body, Expression, ForExpression, ObjectEntry } from "../source/syntax.js";
import { at, isMap, isUnknown, type Value } from "../value/value.js";
import { type Expanded, evaluateMember, expandBlocks } from "./blocks.js";
import { agrees } from "./refine.js";
import type { Scope } from "./scope.js";

type Where = Readonly<Record<string, Value>>;

/** A step into a value. `where` picks the item that has these members, as the plan may order a set its own way. */
export type Step = string | number | { readonly where: Where };

/** Makes `work` run once for each piece of syntax in each scope. */
export function oncePerScope<Node extends object, T>(
  work: (node: Node, scope: Scope) => T,
): (node: Node, scope: Scope) => T {
  const results = new WeakMap<object, Map<Node, T>>();
  return (node, scope) => {
    // A module instance has many scope objects with no bindings, and they all mean the same.
    const owner = scope.bindings.size === 0 ? scope.instance : scope;
    const known = cached(results, owner, () => new Map<Node, T>());
    return cached(known, node, () => work(node, scope));
  };
}

export const valueIn = oncePerScope<Expression, Value>(evaluate);

/** Equal for values that match each other. A null or a collection can match many things, and has none. */
function tokenOf(value: Value | undefined): string | undefined {
  if (isUnknown(value)) return "unknown";
  if (value === undefined || value === null || Array.isArray(value) || isMap(value)) return undefined;
  return JSON.stringify(String(value).replaceAll("\r\n", "\n"));
}

/** In a shorter list, an index costs more than a look at each item. */
const FEWEST_INDEXED = 8;

/** Finds the first item of a list that has some members. */
class ItemFinder {
  private readonly indexes = new Map<string, Map<string | undefined, number[]>>();

  constructor(
    private readonly length: number,
    private readonly memberOf: (position: number, name: string) => Value | undefined,
  ) {}

  find(where: Where): number {
    if (this.length >= FEWEST_INDEXED) return this.findByIndex(where);
    for (let position = 0; position < this.length; position++) if (this.matches(position, where)) return position;
    return -1;
  }

  private findByIndex(where: Where): number {
    const names = Object.keys(where).filter((name) => tokenOf(where[name]) !== undefined);
    const index = cached(this.indexes, names.join(), () => this.indexOn(names));
    const key = names.map((name) => tokenOf(where[name])).join();
    const found: number[] = [];
    for (const candidates of [index.get(key), index.get(undefined)]) {
      const position = candidates?.find((each) => this.matches(each, where));
      if (position !== undefined) found.push(position);
    }
    return found.length > 0 ? Math.min(...found) : -1;
  }

  /** Positions by the tokens of those members. An item that lacks a token is under `undefined`. */
  private indexOn(names: string[]): Map<string | undefined, number[]> {
    const index = new Map<string | undefined, number[]>();
    for (let position = 0; position < this.length; position++) {
      const tokens = names.map((name) => tokenOf(this.memberOf(position, name)));
      cached(index, tokens.includes(undefined) ? undefined : tokens.join(), () => []).push(position);
    }
    return index;
  }

  private matches(position: number, where: Where): boolean {
    for (const name in where) {
      const wanted = where[name] as Value;
      const found = this.memberOf(position, name);
      if (found === undefined || isUnknown(found) !== isUnknown(wanted) || !agrees(found, wanted)) return false;
    }
    return true;
  }
}

const finders = new WeakMap<object, ItemFinder>();
const positions = new WeakMap<Value[], Map<Value, number>>();

/** Where an item first stands in a list, or -1. */
export function positionIn(items: Value[], item: Value): number {
  const index = cached(positions, items, () => new Map([...items.entries()].reverse().map(([n, each]) => [each, n])));
  return index.get(item) ?? -1;
}

/** Works out only the members that are asked for, as `set` lists are short and come in thousands. */
function indexInShortList(items: readonly Expression[], scope: Scope, where: Where): number {
  const memberOf = (position: number, name: string): Value | undefined => {
    const item = items[position] as Expression;
    const entry = item.kind === "object" ? entriesByKey(item, scope).get(name) : undefined;
    if (entry) return evaluate(entry.value, scope);
    const value = valueIn(item, scope);
    return isMap(value) ? value[name] : undefined;
  };
  return new ItemFinder(items.length, memberOf).find(where);
}

/** Which item of a list a step picks, or -1. A string picks the member of a set that equals it. */
export function indexOf(list: Expression, scope: Scope, step: Step): number {
  if (typeof step === "object" && list.kind === "tuple" && list.items.length < FEWEST_INDEXED)
    return indexInShortList(list.items, scope, step.where);
  const items = valueIn(list, scope);
  if (!Array.isArray(items)) return -1;
  if (typeof step === "number") return step < items.length ? step : -1;
  if (typeof step === "string") return positionIn(items, step);
  const memberOf = (position: number, name: string): Value | undefined =>
    isMap(items[position]) ? at(items[position], name) : undefined;
  return cached(finders, items, () => new ItemFinder(items.length, memberOf)).find(step.where);
}

const blocksByType = oncePerScope((_body: Body) => new Map<string, Expanded[]>());

/** The nested block of a type that a step picks, with `dynamic` ones expanded. */
export function nestedBlock(body: Body, type: string, scope: Scope, step: Step): Expanded | undefined {
  if (typeof step === "string") return undefined;
  // The first block is what most paths ask for, and it takes no list of them all.
  const first = step === 0 ? body.blocks.find((block) => block.type === type) : undefined;
  if (first && !body.blocks.some((block) => block.type === "dynamic")) return { block: first, scope };
  const blocks = cached(blocksByType(body, scope), type, () => {
    const expanded = expandBlocks(body, type, scope);
    return isUnknown(expanded) ? [] : expanded;
  });
  if (typeof step === "number") return blocks[step];
  const memberOf = (position: number, name: string): Value | undefined => {
    const each = blocks[position];
    return each && evaluateMember(each.block.body, name, each.scope);
  };
  return blocks[cached(finders, blocks, () => new ItemFinder(blocks.length, memberOf)).find(step.where)];
}

type ObjectExpression = Expression & { kind: "object" };

const entriesInScope = oncePerScope(
  ({ entries }: ObjectExpression, scope): ReadonlyMap<Value, ObjectEntry> =>
    new Map(entries.map((entry) => [evaluate(entry.key, scope), entry])),
);
const entriesInAnyScope = new WeakMap<ObjectExpression, ReadonlyMap<Value, ObjectEntry>>();

/** The entries of an object by key. Of two with one key, the later counts. */
export function entriesByKey(object: ObjectExpression, scope: Scope): ReadonlyMap<Value, ObjectEntry> {
  const known = entriesInAnyScope.get(object);
  if (known) return known;
  const entries = entriesInScope(object, scope);
  if (object.entries.every(({ key }) => key.kind === "literal")) entriesInAnyScope.set(object, entries);
  return entries;
}

/** The rounds of a `for` that give an item, by that item's key or position. */
const keptRounds = oncePerScope((loop: ForExpression, scope): ReadonlyMap<Step, Scope> => {
  const kept = new Map<Step, Scope>();
  const collection = valueIn(loop.collection, scope);
  if (!isMap(collection) && !Array.isArray(collection)) return kept;
  for (const round of rounds(loop, scope, collection)) {
    if (loop.condition && evaluate(loop.condition, round) !== true) continue;
    const key = loop.key ? String(evaluate(loop.key, round)) : kept.size;
    if (!kept.has(key)) kept.set(key, round);
  }
  return kept;
});

/** The scope of the round of a `for` that gives the item which a step picks. */
export function roundOf(loop: Expression & ForExpression, scope: Scope, step: Step): Scope | undefined {
  return keptRounds(loop, scope).get(loop.key ? step : indexOf(loop, scope, step));
}
