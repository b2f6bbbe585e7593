import { type Body, childrenOf, type Expression, splitTraversal } from "../source/syntax.js";

/** A reference from an expression to something else in its module. */
export interface Reference {
  /** `var.x`, `local.x`, `module.x`, `data.type.name` or `type.name`. */
  readonly target: string;
  /** The first name after the target: an attribute, or a module's output. */
  readonly attribute?: string;
  readonly expression: Expression;
}

const BUILT_IN = new Set(["each", "count", "self", "path", "terraform", "tofu"]);

/** Splits a traversal into what it names and the keys that follow, unless its root is a bound name. */
export function splitReference(
  expression: Expression,
  bound: { has(name: string): boolean },
): { target: string; keys: Expression[] } | undefined {
  const { root, keys } = splitTraversal(expression);
  if (root.kind !== "name" || bound.has(root.name)) return undefined;
  const length = root.name === "data" || root.name === "ephemeral" ? 2 : 1;
  let target = root.name;
  for (let index = 0; index < length; index++) {
    const key = keys[index];
    if (key?.kind !== "literal") return undefined;
    target += `.${key.value ?? ""}`;
  }
  return { target, keys: keys.slice(length) };
}

export function referencesIn(expression: Expression, bound: ReadonlySet<string> = BUILT_IN): Reference[] {
  const split = expression.kind === "get" ? splitReference(expression, bound) : undefined;
  if (split) {
    const [first] = split.keys;
    const attribute = first?.kind === "literal" && typeof first.value === "string" ? first.value : undefined;
    return [{ target: split.target, attribute, expression }, ...split.keys.flatMap((key) => referencesIn(key, bound))];
  }
  if (expression.kind !== "for") return childrenOf(expression).flatMap((child) => referencesIn(child, bound));
  const inner = new Set([...bound, expression.valueName, expression.keyName ?? ""]);
  return childrenOf(expression).flatMap((child) =>
    referencesIn(child, child === expression.collection ? bound : inner),
  );
}

export function iteratorOf(dynamic: { labels: readonly string[]; body: Body }): string {
  const iterator = dynamic.body.attributes.get("iterator")?.expression;
  return iterator?.kind === "name" ? iterator.name : (dynamic.labels[0] ?? "");
}

const NOT_REFERENCES = new Set(["provider", "providers", "ignore_changes"]);

export function referencesInBody(body: Body, bound: ReadonlySet<string> = BUILT_IN): Reference[] {
  const isMeta = (name: string): boolean => bound === BUILT_IN && NOT_REFERENCES.has(name);
  return [
    ...[...body.attributes.values()].flatMap(({ name, expression }) =>
      isMeta(name) ? [] : referencesIn(expression, bound),
    ),
    ...body.blocks.flatMap((block) => {
      if (block.type === "lifecycle") return referencesInBody(block.body, bound);
      return referencesInBody(block.body, new Set([...bound, block.type === "dynamic" ? iteratorOf(block) : ""]));
    }),
  ];
}

/** Whether an expression uses only these names, besides those of its own loops. */
export function usesOnly(expression: Expression, names: ReadonlySet<string>): boolean {
  if (expression.kind === "name") return names.has(expression.name);
  if (expression.kind !== "for") return childrenOf(expression).every((child) => usesOnly(child, names));
  const inner = new Set([...names, expression.valueName, expression.keyName ?? ""]);
  return childrenOf(expression).every((child) => usesOnly(child, child === expression.collection ? names : inner));
}
