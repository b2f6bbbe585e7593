import { type Cause, reachInWords, variantsInWords } from "../cause.js";
import type { Location } from "../schema.js";
import type { Severity } from "../tally.js";
import { inert, inertLine, linesOf } from "../text.js";
import { type Palette, paletteOf, paragraph, type Screen, wrap } from "./layout.js";

const COLOURS: Record<Severity, "red" | "yellow" | "cyan"> = { error: "red", warning: "yellow", note: "cyan" };

function place({ file, line, column }: Location): string {
  return inert(`${file}:${line}:${column}`);
}

/** The source line with its range marked, cut to the part around the range if it is too long. */
function excerpt(
  { line, excerpt: source, label }: Location,
  { width }: Screen,
  palette: Palette,
  paint: (text: string) => string,
): string {
  if (!source) return "";
  const gutter = " ".repeat(String(line).length);
  const room = width - gutter.length - 3;
  const text = inert(source.text);
  const start = inert(source.text.slice(0, source.start)).length;
  const cut = text.length > room ? Math.max(0, Math.min(start - 12, text.length - room)) : 0;
  const shown = `${cut > 0 ? "…" : ""}${text.slice(cut > 0 ? cut + 1 : 0)}`;
  const marks = " ".repeat(start - cut) + "^".repeat(Math.max(1, Math.min(source.length, room - start + cut)));
  const labels = label ? wrap(label, room) : [];
  const inline = labels.length === 1 && marks.length + 1 + (labels[0]?.length ?? 0) <= room;
  const bar = palette.blue(`${gutter} |`);
  return [
    bar,
    `${palette.blue(`${line} |`)} ${shown.length > room ? `${shown.slice(0, room - 1)}…` : shown}`,
    ...(inline ? [`${marks} ${labels[0]}`] : [marks, ...labels]).map((each) => `${bar} ${paint(each)}`),
    `${bar}\n`,
  ].join("\n");
}

export function diagnostic(cause: Cause, screen: Screen, withPlan: boolean): string {
  const [{ severity, rule, title, address, attribute, location, related, why, evidence, fix }] = cause;
  const palette = paletteOf(screen);
  const paint = palette[COLOURS[severity]];
  const lead = `${severity}[${inert(rule)}]:`;
  const [first = "", ...rest] = wrap(`${lead} ${title}`, screen.width - 2);
  const heading = [
    palette.bold(paint(lead) + first.slice(lead.length)),
    ...rest.map((line) => `  ${palette.bold(line)}`),
  ].join("\n");
  const field = (name: string, text: string): string => paragraph(`${name.padStart(5)}: `, text, screen, palette.bold);
  const block = (lines: string[]): string => `\n${lines.map((line) => (line ? `       ${line}` : "")).join("\n")}\n\n`;
  const subject = [address, !location && attribute && `at ${attribute}`, reachInWords(cause, withPlan)]
    .filter(Boolean)
    .join(" ");
  const variants = variantsInWords(cause);
  return [
    `${heading}\n`,
    location ? `  ${palette.blue("-->")} ${place(location)}\n${excerpt(location, screen, palette, paint)}` : "",
    subject && field("in", subject),
    field("why", why),
    evidence.length > 0
      ? block(
          evidence.flatMap((line) =>
            wrap(line, screen.width - 9).map((part, index) => (index > 0 ? `  ${part}` : part)),
          ),
        )
      : "",
    ...related.map((each) => field("see", `${place(each)}${each.label ? ` ${each.label}` : ""}`)),
    field("fix", fix.text + (fix.automatic && !fix.hcl ? " --fix does this." : "")),
    // Code to paste is never wrapped.
    fix.hcl ? block(linesOf(fix.hcl).map(inertLine)) : "",
    ...variants.map((text) => field("also", text)),
    fix.hcl && variants.length === 0 ? "" : "\n",
  ].join("");
}
