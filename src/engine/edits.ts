import { evaluate } from "../graph/evaluate.js";
import { movesIn } from "../graph/moves.js";
import { iteratorOf } from "../graph/references.js";
import type { Place } from "../graph/trace.js";
import { escapeCommas, hasBareComma } from "../helm/escape.js";
import { hclString } from "../plan/format.js";
import { cached } from "../plan/memo.js";
import { eachLeaf } from "../plan/value.js";
import type { Edit, Pointer } from "../rule/index.js";
import { type Block, childrenOf, type Expression, type Range, textOf, unchain } from "../source/syntax.js";
import type { Subject } from "./analyse.js";

/** New text for a range of a source file. */
export interface TextEdit {
  readonly range: Range;
  readonly text: string;
  /** The old and the new text may spell out a secret. */
  readonly sensitive?: boolean;
}

function lineEndOf({ file }: Range): string {
  return file.text.includes("\r\n") ? "\r\n" : "\n";
}

function insertion({ file }: Range, offset: number, text: string): TextEdit {
  return { range: { file, start: offset, end: offset }, text };
}

function isQuoted({ kind, range }: Expression): boolean {
  return kind === "literal" && range !== undefined && textOf(range).startsWith('"');
}

const singleModules = new WeakMap<Place["module"], boolean>();

/** Whether an expression gives one value only: it is in no loop, and its module is used once. */
export function isEvaluatedOnce({ graph }: Subject, { module, exact }: Place): boolean {
  const isSingle = (): boolean =>
    graph.configuration.modules.filter(({ directory }) => directory === module.directory).length === 1 &&
    graph.moduleInstances(module, "planned").length === 1;
  return exact?.scope.bindings.size === 0 && cached(singleModules, module, isSingle);
}

function contains(outer: Range | undefined, { file, start, end }: Range): boolean {
  return outer?.file.path === file.path && outer.start <= start && end <= outer.end;
}

/** The reads of a loop's variable within the loop around a range. A filter reads it only to choose. */
function readsOf(name: string, range: Range, block: Block): Expression[] {
  const inExpression = (expression: Expression): Expression[] => {
    const { root } = unchain(expression);
    if (root.kind === "name" && root.name === name) return [expression];
    if (expression.kind !== "for") return childrenOf(expression).flatMap(inExpression);
    const isOther = [expression.keyName, expression.valueName].includes(name) && !contains(expression.range, range);
    const parts = isOther ? [expression.collection] : childrenOf(expression);
    return parts.filter((part) => part !== expression.condition).flatMap(inExpression);
  };
  if (block.type === "dynamic" && iteratorOf(block) === name && !contains(block.range, range)) return [];
  return [
    ...[...block.body.attributes.values()].flatMap((each) =>
      each.name === "iterator" ? [] : inExpression(each.expression),
    ),
    ...block.body.blocks.flatMap((inner) => readsOf(name, range, inner)),
  ];
}

/** Whether a place reads an element of a loop that something else in the loop reads too, or that is an instance's key. */
function sharesElement({ exact, range, module }: Place): boolean {
  const { root, keys } = exact ? unchain(exact.expression) : { root: undefined, keys: [] };
  const element = root?.kind === "name" ? exact?.scope.bindings.get(root.name)?.element : undefined;
  if (root?.kind !== "name" || !element) return false;
  // In a set, the key and the value are one thing.
  const isSet = typeof element.key === "string" && Array.isArray(evaluate(element.collection, element.scope));
  const stepOf = (key: Expression | undefined): unknown => (key?.kind === "literal" ? key.value : undefined);
  if (root.name === "each" && (isSet || stepOf(keys[0]) === "key")) return true;
  const overlaps = (read: Expression): boolean =>
    isSet ||
    unchain(read).keys.every(
      (key, i) => [key, keys[i]].map(stepOf).includes(undefined) || stepOf(key) === stepOf(keys[i]),
    );
  const block = [...module.declarations.values()].find((each) => contains(each.block.range, range))?.block;
  return block === undefined || readsOf(root.name, range, block).filter(overlaps).length > 1;
}

/** Whether anything but the finding's own argument reads the value that is written at a place. */
function hasOtherUses({ graph }: Subject, { address, path = [] }: Pointer, place: Place): boolean {
  if (place.shared || place.through.some((each) => graph.dependencies.useCount(each) !== 1)) return true;
  const places = graph.trace(address, path);
  return places
    .slice(
      0,
      places.findIndex(({ range }) => contains(place.range, range)),
    )
    .some(sharesElement);
}

/** The separator of the one `join` in an expression, if that is where all its commas come from. */
function commaSeparator({ expression, scope }: NonNullable<Place["exact"]>): Expression | undefined {
  const parts = expression.kind === "template" ? childrenOf(expression) : [expression];
  const [join, ...others] = parts.filter((part) => part.kind === "call" && part.name === "join");
  const [separator, ...lists] = join ? childrenOf(join) : [];
  let elsewhere = others.length > 0;
  for (const part of [...parts.filter((each) => each !== join), ...lists]) {
    eachLeaf(evaluate(part, scope), (leaf) => {
      elsewhere ||= typeof leaf === "string" && hasBareComma(leaf);
    });
  }
  return separator && isQuoted(separator) && !elsewhere ? separator : undefined;
}

function escapeEdit(subject: Subject, place: Place, from: string | undefined): TextEdit | undefined {
  const { exact, range } = place;
  if (!exact || (from !== undefined && evaluate(exact.expression, exact.scope) !== from)) return undefined;
  const target = isQuoted(exact.expression) ? exact.expression : commaSeparator(exact);
  if (target?.range && target.kind === "literal") {
    const text = String(target.value);
    return hasBareComma(text) ? { range: target.range, text: hclString(escapeCommas(text)) } : undefined;
  }
  const wraps =
    from !== undefined && !from.includes("\\") && !textOf(range).startsWith("<<") && isEvaluatedOnce(subject, place);
  return wraps ? { range, text: `replace(${textOf(range)}, ",", "\\\\,")` } : undefined;
}

function typeEdit(subject: Subject, { address, path = [] }: Pointer): TextEdit | undefined {
  const [place] = subject.graph.trace(address, path);
  const typed = subject.graph.trace(address, [...path.slice(0, -1), "type"])[0]?.exact;
  if (!place?.exact || typed || !(place.exact.expression.kind === "literal" || isEvaluatedOnce(subject, place)))
    return undefined;
  const { range } = place;
  const { text } = range.file;
  const before = text.slice(text.lastIndexOf("\n", range.start) + 1, range.start);
  const after = /^[ \t]*(,?)[ \t]*(?:(?:#|\/\/).*)?(?=\r?\n)/.exec(text.slice(range.end));
  const [, indent, gap = ""] = /^([ \t]*)value([ \t]*)=[ \t]*$/.exec(before) ?? [];
  if (indent !== undefined && after) {
    return insertion(
      range,
      range.end + after[0].length,
      `${lineEndOf(range)}${indent}type${gap}${gap && " "}= "string"${after[1]}`,
    );
  }
  return /[{,][ \t]*value[ \t]*=[ \t]*$/.test(before) ? insertion(range, range.end, ', type = "string"') : undefined;
}

/** Adds a block to the root module, at the end of the file that leads to the resource. */
function appendEdit(
  { graph }: Subject,
  address: string,
  { hcl, unlessMovedFrom }: Edit & { kind: "append" },
): TextEdit | undefined {
  let declaration = graph.declaration(address);
  while (declaration?.module.call) declaration = declaration.module.call;
  const header = declaration?.block.header;
  if (!header || movesIn(graph.configuration.root).some(({ from }) => from === unlessMovedFrom)) return undefined;
  const { text } = header.file;
  return insertion(
    header,
    text.length,
    `${text.endsWith("\n") ? "" : "\n"}\n${hcl}\n`.replaceAll("\n", lineEndOf(header)),
  );
}

/** The change to the sources that makes an edit, where that is certain to change nothing else. */
export function resolveEdit(subject: Subject, at: Pointer, place: Place | undefined, edit: Edit): TextEdit | undefined {
  const { graph, plan } = subject;
  if (!place || plan.input === "log") return undefined;
  let resolved: TextEdit | undefined;
  if (edit.kind === "append") resolved = appendEdit(subject, at.address, edit);
  else if (edit.kind === "string-type")
    resolved = graph.declaration(at.address)?.module.downloaded ? undefined : typeEdit(subject, at);
  else if (place.module.downloaded || hasOtherUses(subject, at, place)) return undefined;
  else if (edit.kind === "escape-commas") {
    const escaped = escapeEdit(subject, place, edit.from);
    resolved = escaped && { ...escaped, sensitive: at.sensitive };
  } else if (place.exact?.expression.kind === "literal" && place.exact.expression.value === edit.from)
    resolved = { range: place.range, text: hclString(edit.to) };
  const path = resolved?.range.file.path ?? "";
  return /(?<!override)\.(tf|tofu|tfvars)$/.test(path) && !graph.configuration.staleFiles.has(path)
    ? resolved
    : undefined;
}

/** The lines that an edit touches, as they are after it. */
export function editedLine({ range: { file, start, end }, text }: TextEdit): string {
  const lineEnd = file.text.indexOf("\n", end);
  const before = file.text.slice(file.text.lastIndexOf("\n", start) + 1, start);
  return (before.replace(/ +=/, " =") + text + file.text.slice(end, lineEnd < 0 ? undefined : lineEnd)).trim();
}
