import { footer } from "../report/markdown/footer.js";
import { failureMarkdown, fittedMarkdown, type MarkdownContext } from "../report/markdown/index.js";
import type { Report } from "../report/schema.js";
import { compare } from "./history.js";
import { type CommentState, digest, marker } from "./marker.js";

/** A report, or why there is none. With `isPending`, a later step of the same run may still bring one. */
export type ReportOrFailure = Report | { failure: string; isPending?: boolean };

export interface Subject {
  result: ReportOrFailure;
  key: string;
  context: MarkdownContext;
  order?: number;
  /** The most that the comment may hold. Forges count characters, and no character is less than a byte. */
  bytes: number;
}

export interface Draft {
  body: string;
  state: CommentState;
  /** With the history that the earlier comment gave. */
  context: MarkdownContext;
}

export function render(result: ReportOrFailure, bytes: number, context: MarkdownContext): string {
  if (!("failure" in result)) return fittedMarkdown(result, bytes, context);
  if (!result.isPending) return failureMarkdown(result.failure, context);
  return `### ⏳ tfplan-lint has no report for this commit\n\n${result.failure}\n\n${footer(context)}`;
}

/** The comment that follows one with the state `old`. */
export function draft({ result, key, context: links, order, bytes }: Subject, old: CommentState = {}): Draft {
  const { commit } = links;
  let { latest, earlier } = old;
  let context = links;
  if (commit && !("failure" in result)) {
    // A rerun compares with the same commit as the first run did.
    if (latest?.commit !== commit) earlier = latest;
    const comparison = compare(result, commit, earlier);
    latest = comparison.latest;
    context = { ...links, history: comparison.history };
  }
  const lasting = render(result, bytes, { ...context, runUrl: undefined, artifactUrl: undefined });
  const state = { commit, order, digest: digest(lasting, 22), latest, earlier };
  const ending = `\n${marker(key, state)}`;
  return { body: render(result, bytes - ending.length, context) + ending, state, context };
}
