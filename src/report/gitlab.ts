import { createHash } from "node:crypto";
import { posix } from "node:path";
import { type Cause, reachInWords, variantsInWords } from "./cause.js";
import { type Gap, gapsOf } from "./gaps.js";
import type { Report } from "./schema.js";
import { causesOf, type Severity } from "./tally.js";
import { inertJson } from "./text.js";

const SEVERITIES: Record<Severity, string> = { error: "critical", warning: "major", note: "info" };

interface Issue {
  /** What makes it the same issue in another run. */
  identity: (string | undefined)[];
  check: string;
  description: string;
  severity: string;
  path: string;
  line: number;
}

/** GitLab's Code Quality report: one entry for each cause, and for each thing that was not checked. */
export function* codeQuality(report: Report): Iterable<string> {
  const withPlan = report.plans.length > 1;
  const issues = [...causesOf(report.findings).map((cause) => ofCause(cause, withPlan)), ...gapsOf(report).map(ofGap)];
  const seen = new Map<string, number>();
  yield "[";
  for (const [index, { identity, check, description, severity, path, line }] of issues.entries()) {
    // GitLab shows only one of the entries that share a fingerprint.
    const key = JSON.stringify(identity);
    const repeat = seen.get(key) ?? 0;
    seen.set(key, repeat + 1);
    const fingerprint = createHash("sha256").update(`${key}${repeat}`).digest("hex").slice(0, 32);
    const location = { path: posix.normalize(path), lines: { begin: line } };
    const entry = { description, check_name: check, fingerprint, severity, location };
    yield `${index > 0 ? "," : ""}\n${inertJson(JSON.stringify(entry))}`;
  }
  yield "\n]\n";
}

function ofCause(cause: Cause, withPlan: boolean): Issue {
  const [{ rule, severity, title, plan, address, fix, location, related }] = cause;
  const subject = [address, reachInWords(cause, withPlan)];
  const about = subject.filter(Boolean).join(" ");
  // For a line in a downloaded module, the user's call of that module is among the related places.
  const place = [location, ...related].find((each) => each?.repositoryFile);
  return {
    identity: [plan, cause.map(({ fingerprint }) => fingerprint).sort()[0]],
    check: rule,
    description: [`${title}${about && ` (${about})`}. Fix: ${fix.text}`, ...variantsInWords(cause)].join(" "),
    severity: SEVERITIES[severity],
    path: place?.repositoryFile ?? plan,
    line: place?.line ?? 1,
  };
}

/** GitLab calls every entry fixed that a report lacks, so an empty report has to mean a clean plan. */
function ofGap({ isFailure, rule, plan, title, detail }: Gap): Issue {
  return {
    identity: [plan, rule, title],
    check: rule,
    description: `${title}. ${detail}`.trim(),
    severity: isFailure ? "blocker" : "info",
    path: plan ?? ".",
    line: 1,
  };
}
