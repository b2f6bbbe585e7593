// Finds, in the parsed sources, the code that one of Terraform's errors is about.
import type { Declaration, Module } from "../../../src/graph/configuration.js";
import type { Graph } from "../../../src/graph/graph.js";
import type { Diagnostic } from "../../../src/plan/plan.js";
import type { ParsedFile } from "../../../src/source/hcl.js";
import {
  type Attribute,
  type Block,
  type Body,
  childrenOf,
  type Expression,
  type Range,
} from "../../../src/source/syntax.js";

export interface Site {
  /** What Terraform underlines. */
  readonly range: Range;
  readonly parsed: ParsedFile;
  readonly module: Module;
  readonly declaration: Declaration | undefined;
  /** The blocks around it, outermost first. */
  readonly blocks: readonly [Block, ...Block[]];
  readonly attribute: Attribute | undefined;
  /** The expressions around it, outermost first. */
  readonly expressions: readonly Expression[];
}

export function holds(outer: Range | undefined, inner: Range): boolean {
  return outer?.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;
}

/** Terraform counts a letter with its accents, or a whole emoji, as one column. */
function offsetOf(lines: readonly string[], line: number, column: number): number {
  let offset = 0;
  for (const earlier of lines.slice(0, line - 1)) offset += earlier.length + 1;
  const text = lines[line - 1] ?? "";
  return offset + ([...new Intl.Segmenter().segment(text)][column - 1]?.index ?? text.length);
}

/** The error's range in a file, if the file still has there the code that the log quotes. */
function rangeIn({ file }: ParsedFile, { line, column, end, code }: Diagnostic): Range | undefined {
  if (!line || !column || !end?.column || code === undefined) return undefined;
  const lines = file.text.split("\n");
  const quoted = new Set(code.split("\n").map((each) => each.trim()));
  const isUnchanged =
    end.line <= lines.length && lines.slice(line - 1, end.line).every((each) => quoted.has(each.trim()));
  return isUnchanged
    ? { file, start: offsetOf(lines, line, column), end: offsetOf(lines, end.line, end.column) }
    : undefined;
}

function blocksAround(body: Body | undefined, range: Range): Block[] {
  const block = body?.blocks.find((each) => holds(each.range, range));
  return block ? [block, ...blocksAround(block.body, range)] : [];
}

/** Some expressions, such as those in a splat or a directive, lie outside the range of their parent. */
function expressionsAround(expression: Expression, range: Range): Expression[] {
  const own = holds(expression.range, range) ? [expression] : [];
  for (const child of childrenOf(expression)) {
    const inner = expressionsAround(child, range);
    if (inner.length > 0) return [...own, ...inner];
  }
  return own;
}

function siteIn(module: Module, parsed: ParsedFile, diagnostic: Diagnostic): Site | undefined {
  const range = rangeIn(parsed, diagnostic);
  const [top, ...inner] = range ? blocksAround(parsed.body, range) : [];
  if (!range || !top) return undefined;
  const attribute = [...(inner.at(-1) ?? top).body.attributes.values()].find((each) => holds(each.range, range));
  const declaration = [...module.declarations.values()].find(({ block }) => holds(block.range, range));
  const expressions = attribute ? expressionsAround(attribute.expression, range) : [];
  return { range, parsed, module, declaration, blocks: [top, ...inner], attribute, expressions };
}

/** Nothing is found without the sources, in JSON syntax, or where a file has changed since the plan. */
export function siteOf(graph: Graph, diagnostic: Diagnostic): Site | undefined {
  const logged = diagnostic.file?.replaceAll("\\", "/");
  if (!logged || logged.endsWith(".json")) return undefined;
  const ending = `/${logged.replace(/^(\.\.\/)+/, "")}`;
  const own = graph.declaration(diagnostic.address ?? "")?.module;
  const modules = own ? [own] : graph.configuration.modules;
  const sites: Site[] = [];
  // A log names the files of the root module without a folder.
  for (const module of modules.filter(({ call }) => logged.includes("/") === (call !== undefined))) {
    const parsed = module.source?.files.find(({ file }) => file.path.replaceAll("\\", "/").endsWith(ending));
    const site = parsed && siteIn(module, parsed, diagnostic);
    if (site) sites.push(site);
  }
  // One folder may be called twice, but two files that fit leave it open which is meant.
  return new Set(sites.map(({ range }) => range.file.path)).size === 1 ? sites[0] : undefined;
}

/** The type of the resource that a site is in, or an empty text. */
export function resourceTypeAt({ blocks: [top] }: Site): string {
  return top.type === "resource" ? (top.labels[0] ?? "") : "";
}

/** A block's name in its parent. That of a dynamic block is its label. */
export function blockName({ type, labels }: Block): string {
  return type === "dynamic" ? (labels[0] ?? "") : type;
}

/** The names of nested blocks, without the `content` of dynamic ones. */
export function pathOf(blocks: readonly Block[]): string[] {
  return blocks.filter((_, index) => index > 0 && blocks[index - 1]?.type !== "dynamic").map(blockName);
}

export function hasMember({ attributes, blocks }: Body, name: string): boolean {
  return attributes.has(name) || blocks.some((block) => blockName(block) === name);
}

/** If a site is in the call of a module, that module's variables by their names. */
export function variablesOfCall({ module, blocks: [top] }: Site): Map<string, Declaration> {
  const called = top.type === "module" ? module.children.get(`module.${top.labels[0]}`) : undefined;
  const variables = [...(called?.declarations.values() ?? [])].filter(({ kind }) => kind === "variable");
  return new Map(variables.map((variable) => [variable.name.slice("var.".length), variable]));
}
