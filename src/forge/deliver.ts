import { appendFile, stat } from "node:fs/promises";
import { annotations, workflowCommand } from "../report/annotations.js";
import { missingEvidence } from "../report/coverage.js";
import type { MarkdownContext } from "../report/markdown/index.js";
import { hasChanges, shortfallOf } from "../report/status.js";
import { inert } from "../report/text.js";
import { type ReportOrFailure, render } from "./body.js";
import { keepComment, type Posted } from "./comment.js";
import { onPullRequest, platformOf, type Setting, warn } from "./connect.js";

/** Above this, GitHub drops a step's whole summary. */
const SUMMARY_BYTES = 1_048_576;

export interface Delivery extends Setting {
  context: MarkdownContext;
  comment?: { key: string; on: "always" | "changes" | "findings" };
  summaryFile?: string;
  annotate: boolean;
}

const OUTCOMES: Record<Posted["outcome"], string> = {
  created: "Posted the comment",
  updated: "Updated the comment",
  unchanged: "The comment is already up to date",
  superseded: "Did not change the comment, because a newer run wrote it",
  skipped: "Posted no comment, because there is nothing to report",
};

/** Takes a result to the comment, the job summary and the annotations. Trouble with one is logged, and stops no other. */
export async function deliver(result: ReportOrFailure, delivery: Delivery): Promise<Posted | undefined> {
  const { comment, summaryFile, log } = delivery;
  const warning = (title: string) => (error: unknown) => warn(delivery, title, error);

  const posted = comment && (await post(result, comment, delivery).catch(warning("The comment was not posted")));
  if (posted) log(`${OUTCOMES[posted.outcome]}${posted.url ? `: ${inert(posted.url)}` : "."}\n`);
  if (summaryFile) {
    await summarise(result, summaryFile, posted?.context ?? delivery.context).catch(
      warning("The job summary was not written"),
    );
  }
  if (delivery.annotate) {
    const commands =
      "failure" in result
        ? [workflowCommand("error", result.failure, { title: "tfplan-lint could not check the plan" })]
        : annotations(result);
    for (const command of commands) log(command);
  }
  return posted;
}

async function post(
  result: ReportOrFailure,
  { key, on }: Required<Delivery>["comment"],
  delivery: Delivery,
): Promise<Posted> {
  const { commentBytes: bytes } = await platformOf(delivery.run);
  return onPullRequest(delivery, (forge, pull, commit) => {
    const subject = { result, key, bytes, order: delivery.run.order, context: { ...delivery.context, commit } };
    return keepComment(forge, pull, subject, isWorthComment(result, on));
  });
}

function isWorthComment(result: ReportOrFailure, on: Required<Delivery>["comment"]["on"]): boolean {
  if ("failure" in result) return !result.isPending;
  if (on === "always") return true;
  const { verdict, findings, suppressed, plans } = result;
  if (verdict === "fail" || findings.length > 0 || suppressed.length > 0 || plans.some(shortfallOf)) return true;
  if (missingEvidence(result).length > 0) return true;
  return on === "changes" && plans.some(hasChanges);
}

async function summarise(result: ReportOrFailure, file: string, context: MarkdownContext): Promise<void> {
  const used = (await stat(file).catch(() => undefined))?.size ?? 0;
  const gap = used > 0 ? "\n\n" : "";
  const room = SUMMARY_BYTES - used - gap.length;
  const text = render(result, room, context);
  if (Buffer.byteLength(text) > room) throw new Error("This step's summary is already full.");
  await appendFile(file, gap + text);
}
