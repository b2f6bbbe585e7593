export interface SourceFile {
  /** Absolute. */
  readonly path: string;
  readonly text: string;
  /** The text comes from a binary plan, and the file at the path is missing or has another text. */
  readonly isSnapshot?: boolean;
}

/** Offsets into a file's text. The end is exclusive. */
export interface Range {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

export interface ObjectEntry {
  readonly key: Expression;
  readonly value: Expression;
  readonly range?: Range;
}

export interface ForExpression {
  readonly kind: "for";
  readonly keyName?: string;
  readonly valueName: string;
  readonly collection: Expression;
  /** Absent where the result is a tuple. */
  readonly key?: Expression;
  readonly value: Expression;
  readonly condition?: Expression;
  readonly grouped?: boolean;
}

/** Has no range where it was rebuilt from a plan's `configuration`. */
export type Expression = { readonly range?: Range } & (
  | { readonly kind: "literal"; readonly value: string | number | boolean | null }
  | { readonly kind: "template"; readonly parts: readonly Expression[] }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "get"; readonly target: Expression; readonly key: Expression }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Expression[]; readonly spread?: boolean }
  | { readonly kind: "tuple"; readonly items: readonly Expression[] }
  | { readonly kind: "object"; readonly entries: readonly ObjectEntry[] }
  | { readonly kind: "if"; readonly condition: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly kind: "operation"; readonly operator: string; readonly operands: readonly Expression[] }
  | ForExpression
  /** Something of which only the references are known. */
  | { readonly kind: "opaque"; readonly references: readonly Expression[] }
);

export interface Attribute {
  readonly name: string;
  readonly expression: Expression;
  readonly range?: Range;
}

export interface Body {
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: readonly Block[];
}

export interface Block {
  readonly type: string;
  readonly labels: readonly string[];
  readonly body: Body;
  /** The type and labels. */
  readonly header?: Range;
  readonly range?: Range;
}

export interface Comment {
  readonly text: string;
  readonly range: Range;
  /** The block, attribute or entry that it stands above or beside. */
  readonly subject?: Range;
}

export function literal(value: string | number | boolean | null, range?: Range): Expression {
  return { kind: "literal", value, range };
}

export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "template":
      return expression.parts;
    case "get":
      return [expression.target, expression.key];
    case "call":
      return expression.args;
    case "tuple":
      return expression.items;
    case "object":
      return expression.entries.flatMap(({ key, value }) => [key, value]);
    case "if":
      return [expression.condition, expression.yes, expression.no];
    case "operation":
      return expression.operands;
    case "for":
      return [expression.collection, expression.key, expression.value, expression.condition].filter(
        (child) => child !== undefined,
      );
    case "opaque":
      return expression.references;
    default:
      return [];
  }
}

/** Splits `a.b[c]` into `a` and the keys that follow it. */
export function splitTraversal(expression: Expression): { root: Expression; keys: Expression[] } {
  const keys: Expression[] = [];
  let root = expression;
  for (; root.kind === "get"; root = root.target) keys.push(root.key);
  return { root, keys: keys.reverse() };
}

export function textOf({ file, start, end }: Range): string {
  return file.text.slice(start, end);
}

const lineStarts = new WeakMap<SourceFile, number[]>();

/** Both count from 1. */
export function positionOf(file: SourceFile, offset: number): { line: number; column: number } {
  const starts = lineStarts.get(file) ?? [0, ...[...file.text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  lineStarts.set(file, starts);
  // A binary search for the last line that starts at or before the offset.
  let [index, past] = [0, starts.length];
  while (past - index > 1) {
    const middle = Math.floor((index + past) / 2);
    if ((starts[middle] ?? 0) <= offset) index = middle;
    else past = middle;
  }
  return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 };
}
