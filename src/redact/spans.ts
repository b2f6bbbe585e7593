import { SENSITIVE } from "../value/format.js";

/** A part of a text. The end is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Puts a mark in place of each span. One mark covers spans that overlap. */
export function withoutSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  let result = "";
  let kept = 0;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= kept) result += text.slice(kept, start) + SENSITIVE;
    kept = Math.max(kept, end);
  }
  return result + text.slice(kept);
}
