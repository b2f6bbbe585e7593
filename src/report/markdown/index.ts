import type { Report } from "../schema.js";
import { clip, linesOf } from "../text.js";
import { changes } from "./changes.js";
import { destroyed } from "./destroyed.js";
import { fence } from "./escape.js";
import { findings } from "./findings.js";
import { fit, leftOut } from "./fit.js";
import { footer, shortened } from "./footer.js";
import { failureAlert, gaps, shortfallAlert } from "./gaps.js";
import { type Section, write } from "./layout.js";
import { planTable } from "./plans.js";
import { releases } from "./releases.js";
import { headline, tallies } from "./verdict.js";
import type { Detail, MarkdownContext, View } from "./view.js";

export type { History, MarkdownContext } from "./view.js";

const EVERYTHING: Detail = { width: Number.POSITIVE_INFINITY, lines: Number.POSITIVE_INFINITY };
/** Keeps every item small, so that no single one can take the room of all the others. */
const BRIEF: Detail = { width: 300, lines: 20 };

/** The complete report as GitHub Flavored Markdown, piece by piece. */
export function* markdown(report: Report, context: MarkdownContext = {}): Iterable<string> {
  const view = { ...context, ...EVERYTHING, report };
  yield headline(report) + tallies(view);
  for (const part of sectionsOf(view)) yield* write(part);
  yield footer(context, report);
}

/** The report in at most `bytes` of UTF-8. The verdict, the counts and the footer are always there. */
export function fittedMarkdown(report: Report, bytes: number, context: MarkdownContext = {}): string {
  const complete = joinWithin(markdown(report, context), bytes);
  if (complete !== undefined) return complete;

  const view = { ...context, ...BRIEF, report };
  const sections = sectionsOf(view);
  const top = headline(report) + tallies(view);
  const bottom = (shown: Map<Section, number>): string =>
    shortened(leftOut(sections, shown), context) + footer(context, report);
  const shown = fit(sections, bytes - Buffer.byteLength(top + bottom(new Map())));
  return [top, ...sections.flatMap((part) => [...write(part, shown.get(part) ?? 0)]), bottom(shown)].join("");
}

/** Stands where the report would, for a run that could not check. */
export function failureMarkdown(message: string, context: MarkdownContext = {}): string {
  const cause = fence("text", linesOf(clip(message, 4000)));
  return `### ❌ tfplan-lint could not check the plan\n\n${cause}${footer(context)}`;
}

function sectionsOf(view: View): Section[] {
  return [
    failureAlert(view),
    ...planTable(view),
    shortfallAlert(view),
    destroyed(view),
    ...findings(view),
    ...releases(view),
    ...changes(view),
    ...gaps(view),
  ];
}

function joinWithin(pieces: Iterable<string>, bytes: number): string | undefined {
  let text = "";
  let left = bytes;
  for (const piece of pieces) {
    left -= Buffer.byteLength(piece);
    if (left < 0) return undefined;
    text += piece;
  }
  return text;
}
