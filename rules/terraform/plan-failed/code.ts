// Writes corrected code from the reader's own: once to show, without its secrets, and once for --fix.
import type { Fix, Pointer } from "../../../src/model/rule.js";
import { type Attribute, type ObjectEntry, type Range, textOf } from "../../../src/source/syntax.js";
import type { Failure } from "./explanation.js";
import { type Hidden, hiddenAt, type Splice } from "./hidden.js";
import { holds } from "./site.js";

/** Gives a piece of the source, with some changes, as if its first line had no indent. */
export type Copy = (range: Range, changes?: readonly Splice[]) => string;

export interface Correction {
  /** The advice, which ends in a colon. */
  readonly text: string;
  readonly range: Range;
  /** The code that takes the place of the range. */
  write(copy: Copy): string;
  /** No other reading of the code is likely, so `--fix` may make the change. */
  readonly isCertain?: boolean;
}

export function indented(code: string, indent = "  "): string {
  return code.replace(/^(?=.)/gm, indent);
}

/** The range of a member's value, with the parentheses or quotes that the range of its expression leaves out. */
export function valueRange(member: Attribute | ObjectEntry): Range | undefined {
  const { range } = member;
  if (!range) return undefined;
  const from = "key" in member ? (member.key.range?.end ?? range.start) : range.start;
  const sign = /[=:]\s*/.exec(range.file.text.slice(from, range.end));
  return sign ? { ...range, start: from + sign.index + sign[0].length } : undefined;
}

/** The whole lines that a range touches. */
function linesAround({ file, start, end }: Range): Range {
  const lineEnd = file.text.indexOf("\n", end);
  return { file, start: file.text.lastIndexOf("\n", start) + 1, end: lineEnd < 0 ? file.text.length : lineEnd };
}

function indentAt(range: Range): string {
  return /^[ \t]*/.exec(textOf(linesAround(range)))?.[0] ?? "";
}

/** A block must start its line, though an argument can follow the brace of its parent. */
export function startsLine(range: Range): boolean {
  return linesAround(range).start + indentAt(range).length === range.start;
}

function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

function copyWith(hidden: readonly Hidden[]): Copy {
  return (range, changes = []) => {
    const splices = [...hidden, ...changes].filter((splice) => holds(range, splice.range));
    const indent = `\n${indentAt(range)}`;
    const own = (start: number, end: number): string =>
      range.file.text.slice(start, end).replaceAll("\r", "").replaceAll(indent, "\n");
    let [text, position] = ["", range.start];
    for (const splice of splices.sort((a, b) => a.range.start - b.range.start)) {
      if (splice.range.start < position) continue;
      text += own(position, splice.range.start) + splice.text;
      position = splice.range.end;
    }
    return text + own(position, range.end);
  };
}

/** The lines of a range as they are after the correction. Inside a hidden text, only the new part is shown. */
function shownCode({ range, write }: Correction, hidden: readonly Hidden[]): string {
  const copy = copyWith(hidden);
  const lines = linesAround(range);
  const isCut = hidden.some(
    (each) =>
      !holds(range, each.range) &&
      (overlaps(range, each.range) || (overlaps(lines, each.range) && !holds(lines, each.range))),
  );
  const code = isCut
    ? write(copy)
    : copy({ ...lines, end: range.start }) + write(copy) + copy({ ...lines, start: range.end });
  return code.replace(/[ \t]+$/gm, "").trim();
}

export function corrected({ model, site }: Failure, correction: Correction): Fix {
  const { range, write, isCertain } = correction;
  const hidden = hiddenAt(model, site);
  const lines = linesAround(range);
  const hcl = shownCode(correction, hidden);
  const isShortened = hidden.some(
    ({ reason, text }) => reason !== "comment" && hcl.includes(text.split("\n")[0] ?? ""),
  );
  const text = isShortened
    ? correction.text.replace(/:$/, ". Keep your own values where they are hidden here:")
    : correction.text;
  // New indents would change a heredoc, and comments would be lost. Other callers of a module may need it as it is.
  const isSafe =
    !site.module.isShared && hidden.every((each) => each.reason === "secret" || !overlaps(each.range, range));
  if (!isCertain || !isSafe) return { text, hcl };
  const code = indented(write(copyWith([])), indentAt(range)).trimStart();
  const sensitive = hidden.some((each) => each.reason === "secret" && overlaps(each.range, lines));
  const nearby = hidden.flatMap((each) => (each.reason === "comment" ? [] : [each.range]));
  return { text, hcl, edit: { kind: "correct", range, text: code, sensitive, hidden: nearby } };
}

/** Points at code. A line in a heredoc gets no excerpt, as nothing tells what in it is secret. */
export function pointerTo({ model, site, diagnostic }: Failure, address: string, range: Range): Pointer {
  const line = linesAround({ ...range, end: range.start });
  const onLine = hiddenAt(model, site).filter((each) => overlaps(each.range, line));
  if (onLine.some((each) => each.range.start < line.start)) return { address, logged: diagnostic };
  return {
    address,
    written: { range, module: site.module },
    sensitive: onLine.some(({ reason }) => reason === "secret"),
  };
}

/** An argument with its value, or a nested block, which has no name here and is all in `code`. */
export interface Line {
  readonly name?: string;
  readonly code: string;
}

function isShort(line: Line | undefined): line is Required<Line> {
  return line?.name !== undefined && !line.code.includes("\n");
}

/** The width that `terraform fmt` gives the names of neighbouring one-line arguments. */
function nameWidth(lines: readonly Line[], index: number): number {
  let width = 0;
  for (const step of [-1, 1]) {
    for (let at = index; isShort(lines[at]); at += step) width = Math.max(width, lines[at]?.name?.length ?? 0);
  }
  return width;
}

/** The braces of a block or an object, with one member on each line. */
export function braced(lines: readonly Line[]): string {
  const members = lines.map(({ name, code }, index) =>
    name === undefined ? code : `${name.padEnd(nameWidth(lines, index))} = ${code}`,
  );
  return lines.length === 0 ? "{}" : `{\n${indented(members.join("\n"))}\n}`;
}

/** An object on one line, if each of its values is. */
export function inline(lines: readonly Line[]): string {
  if (lines.length === 0 || !lines.every(isShort)) return braced(lines);
  return `{ ${lines.map(({ name, code }) => `${name} = ${code}`).join(", ")} }`;
}
