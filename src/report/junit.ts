import { type Cause, explanation } from "./cause.js";
import { failureGap, type Gap, gapsOf } from "./gaps.js";
import type { Report, SuppressedEntry } from "./schema.js";
import { causesOf, groupsOf } from "./tally.js";
import { inert, inertLine, linesOf } from "./text.js";

/** How each of our JUnit reports starts. */
export const JUNIT_OPENING = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="tfplan-lint"';

/** The suite of what belongs to no plan. */
const WHOLE_RUN = "tfplan-lint";

interface TestCase {
  suite: string;
  rule: string;
  name: string;
  /** The element that holds the text. With `system-out`, the test passes. */
  outcome: "failure" | "error" | "skipped" | "system-out";
  text: string;
  file?: string;
}

/** JUnit XML with one suite for each plan. A plan gets a passing test only if it was checked in full and is clean. */
export function junit(report: Report): Iterable<string> {
  const cases = [...causesOf(report.findings).map(ofCause), ...gapsOf(report).map(ofGap)];
  const isRed = cases.some(({ outcome }) => outcome === "failure" || outcome === "error");
  if (report.verdict === "fail" && !isRed) {
    const text = "Its settings do not allow a result with these gaps. See the skipped tests.";
    cases.push({ suite: WHOLE_RUN, rule: WHOLE_RUN, name: "The run failed", outcome: "failure", text });
  }
  const notClean = new Set(cases.filter(({ outcome }) => outcome !== "system-out").map(({ suite }) => suite));
  // A cause that several plans share is listed under the first, and the others are not clean either.
  for (const { plan, severity } of report.findings) if (severity !== "note") notClean.add(plan);
  for (const { name } of report.plans) {
    if (notClean.has(name) || notClean.has(WHOLE_RUN)) continue;
    cases.push({ suite: name, rule: WHOLE_RUN, name: "No problems found", outcome: "system-out", text: "" });
  }
  return document([...cases, ...report.suppressed.map(ofSuppressed)]);
}

/** Stands where the report would, for a run that could not check. */
export function failureJunit(message: string): Iterable<string> {
  return document([ofGap(failureGap(message))]);
}

function ofCause(cause: Cause): TestCase {
  const [{ plan, rule, severity, title, address, location }] = cause;
  const file = location?.repositoryFile ?? location?.file;
  const isShared = cause.some((each) => each.plan !== plan);
  const place = location ? `${file}:${location.line}\n` : "";
  return {
    suite: plan,
    rule,
    name: address ? `${address}: ${title}` : title,
    outcome: severity === "note" ? "system-out" : "failure",
    text: `${severity}: ${title}\n${place}${explanation(cause, isShared)}`,
    file,
  };
}

function ofGap({ isFailure, rule, plan = WHOLE_RUN, title, detail }: Gap): TestCase {
  return { suite: plan, rule, name: title, outcome: isFailure ? "error" : "skipped", text: `${title}\n${detail}` };
}

function ofSuppressed({ plan, rule, title, address, reason }: SuppressedEntry): TestCase {
  const name = `Suppressed: ${address ? `${address}: ` : ""}${title}`;
  return { suite: plan, rule, name, outcome: "skipped", text: `Suppressed: ${reason}` };
}

function* document(cases: TestCase[]): Iterable<string> {
  yield `${JUNIT_OPENING}${attributes(counts(cases))}>\n`;
  for (const suite of groupsOf(cases, (each) => each.suite)) {
    yield `  <testsuite${attributes({ name: suite[0].suite, ...counts(suite) })}>\n`;
    // Readers merge the tests that have one name.
    for (const namesakes of groupsOf(suite, ({ rule, name }) => `${rule} ${name}`)) {
      for (const [index, each] of namesakes.entries()) yield element(each, index > 0 ? ` (${index + 1})` : "");
    }
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
}

function counts(cases: TestCase[]): Record<string, number> {
  const count = (wanted: TestCase["outcome"]): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return { tests: cases.length, failures: count("failure"), errors: count("error"), skipped: count("skipped") };
}

function element({ suite, rule, name, outcome, text, file }: TestCase, suffix: string): string {
  const lines = linesOf(text);
  const message = outcome === "system-out" ? "" : attributes({ message: lines[0] });
  // GitLab and Jenkins attach the file that "[[ATTACHMENT|path]]" names.
  const content = escaped(lines.map(inertLine).join("\n")).replaceAll("[[ATTACHMENT|", "[[ ATTACHMENT|");
  const opening = `<testcase${attributes({ classname: `${suite}: ${rule}`, name: name + suffix, file })}>`;
  return `    ${opening}\n      <${outcome}${message}>${content}</${outcome}>\n    </testcase>\n`;
}

function attributes(values: Record<string, string | number | undefined>): string {
  const present = Object.entries(values).filter(([, value]) => value !== undefined);
  return present.map(([name, value]) => ` ${name}="${escaped(inert(String(value)))}"`).join("");
}

/** For text with no control characters. XML has no way to write half a surrogate pair, U+FFFE or U+FFFF either. */
function escaped(text: string): string {
  return text.replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd").replace(/[&<>"]/g, (each) => `&#${each.charCodeAt(0)};`);
}
