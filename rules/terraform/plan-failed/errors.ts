// Turns the errors in a plan's log into findings, one for each cause.
import { firstLines } from "../../../src/base/words.js";
import { keyArgumentOf, nameIn, subjectsOf } from "../../../src/graph/repetition.js";
import type { Finding, Model } from "../../../src/model/rule.js";
import type { Diagnostic } from "../../../src/plan/plan.js";
import { positionOf } from "../../../src/source/syntax.js";
import { pointerTo } from "./code.js";
import { explain } from "./explain.js";
import type { Explanation, Failure } from "./explanation.js";
import { missingMember } from "./members.js";
import { recipeFor } from "./recipes.js";
import { refusedMoves } from "./refused-moves.js";
import { type Site, siteOf } from "./site.js";

/** An error, with its code and its cause where those were found. */
interface Examined {
  readonly diagnostic: Diagnostic;
  readonly site?: Site;
  readonly explanation?: Explanation;
}

/** Helm's parser quotes the value that it fails on, which may be a secret that a log alone cannot recognise. */
function withoutValues(text: string): string {
  return text.replace(/(with (?:literal )?value |---> error [^\n]*?(?:\{\}|yaml:)).*/s, "$1…");
}

function addressOf({ graph, plan }: Model, { diagnostic, site }: Examined): string {
  const { detail } = diagnostic;
  const named = /^Resource (\S+) has lifecycle\.prevent_destroy/.exec(detail)?.[1];
  const checked = plan.failedChecks.find(({ messages }) => messages.includes(detail))?.address;
  const subject = (site?.declaration ?? subjectsOf(graph, diagnostic)[0])?.address ?? nameIn(diagnostic);
  return diagnostic.address ?? named ?? checked ?? subject ?? "";
}

/** Terraform's own error, with a recipe if there is one. */
function asReported(address: string, diagnostic: Diagnostic): Finding {
  const { summary, detail } = diagnostic;
  const lines = withoutValues(`${summary}\n${detail}`).split("\n").filter(Boolean);
  return {
    title: `The plan fails${address && ` on ${address}`}${summary.length < 60 && !summary.includes('"') ? `: ${summary}` : ""}`,
    at: { address, logged: diagnostic },
    why: "Terraform reported this error, so the plan cannot be applied.",
    evidence: firstLines(lines, 12),
    fix: recipeFor(diagnostic) ?? { text: "Correct the error, and plan again." },
    key: summary.replace(/[(:"].*/s, "").trim(),
    fallback: true,
    isMalformed: summary === "Unsupported argument" || summary === "Unsupported block type",
  };
}

/** Such code can only be changed at its source. */
function downloadedNote({ module }: Site): string {
  const call = module.calls.find((each) => !each.module.downloaded);
  if (!module.downloaded || !call) return "";
  return `This code is downloaded for ${call.address}, so do not edit this copy. Look for a version of the module that fits, or fix it at its source. `;
}

function explained(failure: Failure, address: string, explanation: Explanation): Finding {
  const { diagnostic, site } = failure;
  const { cause, why, fix, related } = explanation;
  // For an error about a whole block, Terraform underlines its opening brace.
  const underlined = site.attribute ? site.range : (site.blocks.at(-1)?.header ?? site.range);
  const reported = asReported(address, diagnostic);
  return {
    ...reported,
    title: `The plan fails${address && ` on ${address}`}: ${cause}`,
    at: explanation.at ?? pointerTo(failure, address, explanation.range ?? underlined),
    why,
    evidence: explanation.evidence ?? reported.evidence,
    related,
    fix: { ...fix, text: downloadedNote(site) + fix.text },
  };
}

/** Whether an error only says that a block lacks what the fix of another error gives it. */
function isConsequence({ diagnostic, site }: Examined, all: readonly Examined[]): boolean {
  const name = missingMember(diagnostic);
  const block = site?.blocks.at(-1)?.range;
  if (!name || !block) return false;
  return all.some(({ explanation }) => explanation?.supplies?.name === name && explanation.supplies.block === block);
}

function findingsOf(model: Model, error: Examined): Finding[] {
  const { diagnostic, site, explanation } = error;
  const address = addressOf(model, error);
  if (site && explanation) return [explained({ model, diagnostic, site }, address, explanation)];
  const moves = refusedMoves(model, diagnostic);
  if (moves.length > 0)
    return moves.map((move) => ({ ...asReported(move.address || address, diagnostic), fix: move.fix }));
  return keyArgumentOf(diagnostic) ? [] : [asReported(address, diagnostic)];
}

function examine(model: Model, diagnostic: Diagnostic): Examined {
  const site = siteOf(model.graph, diagnostic);
  return { diagnostic, site, explanation: site && explain({ model, diagnostic, site }) };
}

/** One mistake can give several errors, and a log repeats an error for each instance. */
function identityOf({ title, at: { written, logged } }: Finding): string {
  const line = written ? positionOf(written.range.file, written.range.start).line : logged?.line;
  return `${title} ${line}`;
}

/** Terraform reports errors in no fixed order. */
function byPlace(a: Diagnostic, b: Diagnostic): number {
  return (
    (a.file ?? "").localeCompare(b.file ?? "", "en") ||
    (a.line ?? 0) - (b.line ?? 0) ||
    (a.column ?? 0) - (b.column ?? 0)
  );
}

export function* fromErrors(model: Model, errors: readonly Diagnostic[]): Iterable<Finding> {
  const all = errors.toSorted(byPlace).map((diagnostic) => examine(model, diagnostic));
  const causes = all.filter((error) => !isConsequence(error, all));
  const seen = new Set<string>();
  const counts = new Map<string, number>();
  for (const finding of causes.flatMap((error) => findingsOf(model, error))) {
    if (seen.has(identityOf(finding))) continue;
    seen.add(identityOf(finding));
    // Errors of one kind in one block are numbered from the second on, so that each has its own fingerprint.
    const kind = `${finding.at.address} ${finding.key}`;
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    yield count > 1 ? { ...finding, key: `${finding.key} ${count}` } : finding;
  }
}
