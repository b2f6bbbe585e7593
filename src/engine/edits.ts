import type { Place } from "../graph/trace.js";
import { hasOtherUses } from "../graph/uses.js";
import type { Edit, Pointer } from "../model/rule.js";
import type { Range } from "../source/syntax.js";
import { hclString } from "../value/format.js";
import type { Subject } from "./analyse.js";

/** New text for a range of a source file. */
export interface TextEdit {
  readonly range: Range;
  readonly text: string;
  /** The old and the new text may spell out a secret. */
  readonly sensitive?: boolean;
  /** Literals and heredocs around it that a diff must not show. Code that Terraform refuses has no values to know them by. */
  readonly hidden?: readonly Range[];
}

/** Native syntax only, and no override file, whose blocks are merged into others. */
const EDITABLE_FILE = /(?<!override)\.(tf|tofu|tfvars)$/;
/** Terraform and Terragrunt keep copies there, and write over them. */
const TOOL_FOLDER = /[/\\]\.(terraform|terragrunt-cache)[/\\]/;
/** An argument's indent and its name, with the padding before "=". */
const LINE_START = /^([ \t]*)([\w-]+[ \t]*)=[ \t]*$/;
/** What can follow a value on its own line: a comma and a comment. */
const LINE_REST = /^[ \t]*(,?)[ \t]*(?:(?:#|\/\/).*)?(?=\r?\n)/;
/** A member of an object that follows a brace or another member on one line. */
const INLINE_MEMBER = /[{,][ \t]*[\w-]+[ \t]*=[ \t]*$/;

function lineEndOf({ file: { text }, end }: Range): string {
  return text[text.indexOf("\n", end) - 1] === "\r" ? "\r\n" : "\n";
}

function insertion({ file }: Range, offset: number, text: string): TextEdit {
  return { range: { file, start: offset, end: offset }, text };
}

function lineBefore({ file: { text }, start }: Range): string {
  return text.slice(text.lastIndexOf("\n", start) + 1, start);
}

/** Whether code runs for other inputs too: in a loop, or in a module, whose callers may not all be in this plan. */
function isShared({ module, exact }: Place): boolean {
  return module.isShared || exact?.scope.bindings.size !== 0;
}

/** Where the value of an argument beside the one that a pointer leads to is written. */
function placeBeside({ graph }: Subject, { address, path = [] }: Pointer, name: string): Place | undefined {
  return graph.trace(address, [...path.slice(0, -1), name]).findLast(({ exact }) => exact);
}

/** Whether a value is the same each time that the code at `edited` runs. */
function isConstantFor(edited: Place, { exact, chosen, through, reads }: Place): boolean {
  if (exact?.expression.kind !== "literal" || chosen || reads.length > edited.reads.length) return false;
  return through.every((each) => each.kind === "local" || edited.through.includes(each));
}

function meansTheSameForAll(subject: Subject, at: Pointer, place: Place, dependsOn: readonly string[] = []): boolean {
  if (!isShared(place)) return true;
  return dependsOn.every((name) => {
    const beside = placeBeside(subject, at, name);
    return !beside || isConstantFor(place, beside);
  });
}

function argumentAfter(range: Range, name: string, hcl: string): TextEdit | undefined {
  const before = lineBefore(range);
  const [, indent, paddedName] = LINE_START.exec(before) ?? [];
  const rest = LINE_REST.exec(range.file.text.slice(range.end));
  if (paddedName && rest) {
    const line = `${indent}${`${name} `.padEnd(paddedName.length)}= ${hcl}${rest[1]}`;
    return insertion(range, range.end + rest[0].length, lineEndOf(range) + line);
  }
  return INLINE_MEMBER.test(before) ? insertion(range, range.end, `, ${name} = ${hcl}`) : undefined;
}

function addArgument(subject: Subject, at: Pointer, edit: Edit & { kind: "add-argument" }): TextEdit | undefined {
  const [place] = subject.graph.trace(at.address, at.path ?? []);
  if (!place?.exact || place.module.downloaded || placeBeside(subject, at, edit.name)) return undefined;
  if (!meansTheSameForAll(subject, at, place, edit.dependsOn)) return undefined;
  return argumentAfter(place.range, edit.name, edit.hcl);
}

/** Adds a block to the root module, at the end of the file that leads to the resource. */
function append({ graph }: Subject, { address }: Pointer, hcl: string): TextEdit | undefined {
  const declaration = graph.declaration(address);
  const header = (declaration?.module.calls.at(-1) ?? declaration)?.block.header;
  if (!header) return undefined;
  const { text } = header.file;
  const added = `${text.endsWith("\n") ? "" : "\n"}\n${hcl}\n`;
  return insertion(header, text.length, added.replaceAll("\n", lineEndOf(header)));
}

function changeValue(
  subject: Subject,
  at: Pointer,
  place: Place,
  edit: Edit & { kind: "replace" | "rewrite" },
): TextEdit | undefined {
  const { exact, range, module } = place;
  if (!exact || module.downloaded || hasOtherUses(subject.graph, place)) return undefined;
  if (!meansTheSameForAll(subject, at, place, edit.dependsOn)) return undefined;
  if (edit.kind === "rewrite") {
    const rewritten = edit.rewrite({ ...exact, range, shared: isShared(place) });
    return rewritten && { ...rewritten, sensitive: at.sensitive };
  }
  const { expression } = exact;
  if (expression.kind !== "literal" || expression.value !== edit.from) return undefined;
  return { range, text: hclString(edit.to) };
}

function isEditable({ graph, unit }: Subject, { file: { path, isSnapshot } }: Range, place: Place): boolean {
  if (isSnapshot || TOOL_FOLDER.test(path) || graph.configuration.staleFiles.has(path)) return false;
  // A file that a unit includes also gives its inputs to the modules of other units.
  return EDITABLE_FILE.test(path) || (path === unit?.files[0] && place.exact?.expression.kind === "literal");
}

/** The change to the sources that makes an edit, where that is certain to change nothing else. */
export function resolveEdit(subject: Subject, at: Pointer, place: Place | undefined, edit: Edit): TextEdit | undefined {
  if (!place || (subject.plan.input === "log" && edit.kind !== "correct")) return undefined;
  let resolved: TextEdit | undefined;
  if (edit.kind === "correct") resolved = { ...edit, text: edit.text.replace(/\r?\n/g, lineEndOf(edit.range)) };
  else if (edit.kind === "append") resolved = append(subject, at, edit.hcl);
  else if (edit.kind === "add-argument") resolved = addArgument(subject, at, edit);
  else resolved = changeValue(subject, at, place, edit);
  return resolved && isEditable(subject, resolved.range, place) ? resolved : undefined;
}

/** The lines that an edit touches, as they are after it. */
export function editedLine({ range, text }: TextEdit): string {
  const { file, end } = range;
  const lineEnd = file.text.indexOf("\n", end);
  const after = file.text.slice(end, lineEnd < 0 ? undefined : lineEnd);
  return (lineBefore(range).replace(/ +=/, " =") + text + after).trim();
}
