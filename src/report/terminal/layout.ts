import Table from "cli-table3";
import colours from "picocolors";
import { inert, inertLine } from "../text.js";

export interface Screen {
  readonly width: number;
  readonly colour: boolean;
}

export type Palette = ReturnType<typeof colours.createColors>;

export function paletteOf({ colour }: Screen): Palette {
  return colours.createColors(colour);
}

/** Breaks a text into safe lines of at most some width. A longer word is broken too, after a dot or a slash if it has one. */
export function wrap(text: string, width: number): string[] {
  const lines = [""];
  const most = Math.max(width, 20);
  const words = new RegExp(` *(?:[^ ]{1,${most}}(?![^ ])|[^ ]{1,${most - 1}}[./]|[^ ]{${most}})`, "gu");
  for (const word of inert(text).match(words) ?? []) {
    const last = lines.at(-1) ?? "";
    if (last === "" || last.length + word.length <= width) lines[lines.length - 1] = last + word;
    else lines.push(word.trimStart());
  }
  return lines.map(inertLine);
}

/** A paragraph after a lead, such as `  why: `, with its later lines indented to match. */
export function paragraph(
  lead: string,
  text: string,
  { width }: Screen,
  paint: (lead: string) => string = String,
): string {
  return wrap(text, width - lead.length)
    .map((line, index) => `${index === 0 ? paint(lead) : " ".repeat(lead.length)}${line}\n`)
    .join("");
}

/** A table that fits the screen, by wrapping its widest columns. */
export function table(head: string[], rows: (string | number)[][], screen: Screen): string {
  const cells = [head, ...rows].map((row) => row.map((cell) => inert(String(cell))));
  const widths = head.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, Math.min(row[column]?.length ?? 0, screen.width)), 1),
  );
  while (widths.reduce((sum, width) => sum + width + 3, 1) > screen.width && Math.max(...widths) > 8) {
    const widest = widths.indexOf(Math.max(...widths));
    widths[widest] = (widths[widest] ?? 0) - 1;
  }
  const [top, ...body] = cells.map((row) => row.map((cell, column) => fold(cell, widths[column] ?? 1)));
  const colAligns = head.map((_, column) => (rows.some((row) => typeof row[column] === "number") ? "right" : "left"));
  const made = new Table({
    head: top,
    colAligns,
    style: { head: screen.colour ? ["bold"] : [], border: [], compact: true },
  });
  for (const row of body) made.push(row);
  return `${made.toString()}\n`;
}

function fold(cell: string, width: number): string {
  return cell.length <= width
    ? cell
    : (cell.match(new RegExp(`.{1,${width}}(?:(?= )|(?<=[./])|$)|.{${width}}`, "gu")) ?? [])
        .map((line) => line.trim())
        .join("\n");
}
