// Blocks that are written where the provider wants an argument.
import { iteratorOf } from "../../../src/evaluate/references.js";
import { type Block, type Body, childrenOf, type Expression, type Range } from "../../../src/source/syntax.js";
import { braced, type Copy, corrected, indented, inline, type Line, valueRange } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { literalText, type Splice } from "./hidden.js";
import { type HelmMember, helmMember, type Refused } from "./members.js";
import { blockName, resourceTypeAt, type Site } from "./site.js";

/** The Kubernetes provider's arguments that take a map. */
const KUBERNETES_MAPS = new Set(
  `annotations binary_data capacity data default default_request hard labels limits manifest match_labels max min
  node_selector parameters requests selector volume_attributes`.split(/\s+/),
);

function contentOf({ body }: Block): Body | undefined {
  return body.blocks.find(({ type }) => type === "content")?.body;
}

/** Whether a body can be an object: each block in it is a plain one, and the only one of its name. */
function isPlain({ blocks }: Body): boolean {
  const isDistinct = new Set(blocks.map(({ type }) => type)).size === blocks.length;
  return isDistinct && blocks.every(({ labels, body }) => labels.length === 0 && isPlain(body));
}

/** Whether an iterator is used in another way than as `set.key` or `set.value`. */
function usesWhole(expression: Expression, iterator: string): boolean {
  if (expression.kind === "name") return expression.name === iterator;
  if (expression.kind === "get" && expression.target.kind === "name" && literalText(expression.key)) return false;
  return childrenOf(expression).some((child) => usesWhole(child, iterator));
}

/** Whether a loop has a variable of that name, which hides the iterator inside it. */
function hides(expression: Expression, iterator: string): boolean {
  if (expression.kind === "for" && [expression.keyName, expression.valueName].includes(iterator)) return true;
  return childrenOf(expression).some((child) => hides(child, iterator));
}

/** Whether each member of a block is one value, as a map of texts requires. */
function isFlat({ attributes, blocks }: Body): boolean {
  const kinds = [...attributes.values()].map(({ expression }) => expression.kind);
  return (
    blocks.length === 0 && !kinds.includes("object") && !kinds.includes("tuple") && !attributes.has("match_labels")
  );
}

function isConvertible(block: Block): boolean {
  if (block.type !== "dynamic") return block.labels.length === 0 && isPlain(block.body);
  const content = contentOf(block);
  if (!content || content.blocks.length > 0 || !block.body.attributes.has("for_each")) return false;
  const iterator = iteratorOf(block);
  return [...content.attributes.values()].every(
    ({ expression }) => !usesWhole(expression, iterator) && !hides(expression, iterator),
  );
}

function linesOf({ attributes, blocks }: Body, copy: Copy): Line[] {
  const lines: Line[] = [];
  for (const attribute of attributes.values()) {
    const range = valueRange(attribute);
    if (range) lines.push({ name: attribute.name, code: copy(range) });
  }
  return [...lines, ...blocks.map(({ type, body }) => ({ name: type, code: braced(linesOf(body, copy)) }))];
}

/** Turns each `set.key` and `set.value` into `set_key` and `set_value`. */
function iteratorUses(expression: Expression, iterator: string): Splice[] {
  const { range } = expression;
  if (range && expression.kind === "get" && expression.target.kind === "name" && expression.target.name === iterator)
    return [{ range, text: `${iterator}_${literalText(expression.key)}` }];
  return childrenOf(expression).flatMap((child) => iteratorUses(child, iterator));
}

function loopOf(dynamic: Block, copy: Copy): string {
  const [content, forEach] = [contentOf(dynamic), dynamic.body.attributes.get("for_each")];
  const collection = forEach && valueRange(forEach);
  if (!content || !collection) return "[]";
  const iterator = iteratorOf(dynamic);
  const uses = [...content.attributes.values()].flatMap(({ expression }) => iteratorUses(expression, iterator));
  const key = uses.some(({ text }) => text === `${iterator}_key`) ? `${iterator}_key, ` : "";
  const entry = braced(linesOf(content, (range) => copy(range, uses)));
  return `[for ${key}${iterator}_value in ${copy(collection)} : ${entry}]`;
}

function items(codes: readonly string[]): string {
  return `\n${indented(codes.map((code) => `${code},`).join("\n"))}\n`;
}

/** One list of all the blocks, in their order. */
function listOf(blocks: readonly Block[], copy: Copy): string {
  const parts: (string | string[])[] = [];
  for (const block of blocks) {
    const last = parts.at(-1);
    if (block.type === "dynamic") parts.push(loopOf(block, copy));
    else if (Array.isArray(last)) last.push(inline(linesOf(block.body, copy)));
    else parts.push([inline(linesOf(block.body, copy))]);
  }
  const lists = parts.map((part) => (Array.isArray(part) ? `[${items(part)}]` : part));
  return lists.length > 1 ? `concat(${items(lists)})` : lists.join("");
}

/** The range from the first block to the last, and whether it holds nothing else. */
function spanOf(blocks: readonly Block[]): { range: Range; isUnbroken: boolean } | undefined {
  const ranges = blocks.flatMap(({ range }) => range ?? []);
  const [first, last] = [ranges[0], ranges.at(-1)];
  if (!first || !last) return undefined;
  const isUnbroken = ranges.every(
    ({ file, end }, index) => !file.text.slice(end, ranges[index + 1]?.start ?? end).trim(),
  );
  return { range: { ...first, end: last.end }, isUnbroken };
}

/** What the argument takes. For most providers, nothing tells an object from a list of one object. */
type Wanted = "list" | "object" | "object or list";

function wantedBy(site: Site, blocks: readonly Block[], helm: HelmMember | undefined): Wanted | undefined {
  if (helm?.entry) return "list";
  const [first, second] = blocks;
  const isOne = !second && first?.type !== "dynamic";
  if (helm) return isOne ? "object" : undefined;
  if (!resourceTypeAt(site).startsWith("kubernetes_")) return isOne ? "object or list" : "list";
  // The Kubernetes provider's other arguments take a text, a number or a list of those, which no block can become.
  if (!first || !isOne || !KUBERNETES_MAPS.has(first.type)) return undefined;
  if (first.type !== "manifest") return isFlat(first.body) ? "object" : undefined;
  // Any other block in a manifest may stand for a list, as `containers` does.
  return first.body.blocks.every(({ type }) => type === "metadata" || type === "data") ? "object" : "object or list";
}

function wording(
  name: string,
  count: number,
  helm: HelmMember | undefined,
  wanted: Wanted,
): { cause: string; why: string; text: string } {
  const blocks = count > 1 ? `the ${count} ${name} blocks` : "the block";
  if (helm) {
    return {
      cause: `Helm provider 3 has no ${name} block`,
      why: `This is the syntax of Helm provider 2, but version 3 is installed. It takes ${helm.argument} as one ${wanted}, with an equals sign.`,
      text: `To stay on version 2, require version "~> 2.17" and run terraform init -upgrade. For version 3, replace ${blocks} with this:`,
    };
  }
  const doubt = `. If the provider's documentation gives ${name}, or an object in it, as a list, also put that in [ ]`;
  return {
    cause: `${name} is an argument, not a block`,
    why: `The installed provider takes ${name} as an argument, and an argument needs an equals sign.`,
    text: `Replace ${blocks} with this${wanted === "object or list" ? doubt : ""}:`,
  };
}

export function blockForArgument(failure: Failure, refused: Refused): Explanation | undefined {
  const { site, diagnostic } = failure;
  const { name, parent } = refused;
  const helm = helmMember(site, refused);
  if (!helm && !diagnostic.detail.includes("Did you mean to define argument")) return undefined;
  const argument = helm?.argument ?? name;
  const blocks = parent.body.blocks.filter((block) => blockName(block) === name);
  const [first] = blocks;
  const [span, wanted] = [spanOf(blocks), wantedBy(site, blocks, helm)];
  if (!first || !span || !wanted || !blocks.every(isConvertible) || parent.body.attributes.has(argument))
    return undefined;

  const { cause, why, text } = wording(name, blocks.length, helm, wanted);
  const write = (copy: Copy): string =>
    `${argument} = ${wanted === "list" ? listOf(blocks, copy) : braced(linesOf(first.body, copy))}`;
  const isCertain = span.isUnbroken && (helm !== undefined || wanted === "object");
  const fix = corrected(failure, { text, range: span.range, write, isCertain });
  return { cause, why, range: first.header, fix, supplies: { block: parent.range, name: argument } };
}
