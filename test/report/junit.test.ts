import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { junit } from "../../src/report/junit.js";
import type { Report } from "../../src/report/schema.js";
import { cli } from "../support/cli.js";
import { folder } from "../support/files.js";
import { FUZZING } from "../support/fuzzing.js";
import { finding, plan, report, reportOf, suppression } from "../support/report.js";

const xml = (of: Report): string => [...junit(of)].join("");
const unchecked = [{ ...finding(), reason: "Unknown." }];

test.each<{ name: string; parts: Partial<Report>; outcomes: string[] }>([
  { name: "a clean plan", parts: {}, outcomes: ["system-out"] },
  { name: "an error", parts: { findings: [finding()] }, outcomes: ["failure"] },
  { name: "a warning", parts: { findings: [finding({ severity: "warning" })] }, outcomes: ["failure"] },
  { name: "a suppression", parts: { suppressed: [suppression()] }, outcomes: ["system-out", "skipped"] },
  { name: "an undecided check", parts: { unchecked }, outcomes: ["skipped"] },
  { name: "--fail-on-unchecked", parts: { unchecked, verdict: "fail" }, outcomes: ["skipped", "failure"] },
  { name: "a crash", parts: { failures: [{ message: "It crashed." }] }, outcomes: ["error"] },
  { name: "a failed plan", parts: { plans: [plan({ status: "errored" })] }, outcomes: ["error"] },
  { name: "sources alone", parts: { plans: [plan({ input: "sources" })] }, outcomes: ["skipped"] },
])("$name gives $outcomes", ({ parts, outcomes }) => {
  expect([...xml(report(parts)).matchAll(/<testcase.*\n *<([\w-]+)/g)].map(([, outcome]) => outcome)).toEqual(outcomes);
});

test("no plan passes that shares a cause with another", () => {
  const plans = [plan({ name: "dev" }), plan({ name: "prod" })];
  const text = xml(report({ plans, findings: plans.map(({ name }) => finding({ plan: name })) }));
  expect(text).toContain("helm_release.web in dev and prod");
  expect(text).not.toContain("No problems found");
});

/** XML 1.0's characters without its delimiters, or a reference to one of those. */
const TEXT = String.raw`(?:(?![<>&"])[\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|&#(?:34|38|60|62);)*`;
const element = (name: string, content: string): string => `\\s*<${name}(?: [a-z]+="${TEXT}")*>${content}</${name}>`;
const OUTCOME = ["failure", "error", "skipped", "system-out"].map((name) => element(name, TEXT)).join("|");
const SUITE = element("testsuite", `(?:${element("testcase", `(?:${OUTCOME})\\s*`)})+\\s*`);
const DOCUMENT = new RegExp(`^<\\?xml [^>]*\\?>${element("testsuites", `(?:${SUITE})+\\s*`)}\n$`, "u");

test("any text gives well-formed XML, with a name of its own for each test", () => {
  const special = fc.constantFrom(
    "]]>",
    "&",
    "<",
    '"',
    "\0",
    "\x1b",
    "\r",
    "\n",
    "\ud800",
    "\uffff",
    "[[ATTACHMENT|a]]",
  );
  const property = fc.property(fc.array(fc.oneof(special, fc.string({ unit: "binary", maxLength: 3 }))), (pieces) => {
    const text = xml(reportOf(`a${pieces.join("")}`));
    expect(DOCUMENT.test(text), text).toBe(true);
    expect(text).not.toMatch(/>[^<]*\[\[ATTACHMENT\|/);
    const names = text.match(/<testcase classname="[^"]*" name="[^"]*"/g) ?? [];
    expect(new Set(names).size).toBe(names.length);
  });
  fc.assert(property, FUZZING);
});

test("a run that could not check replaces an old report, and no other file", async () => {
  const cwd = folder({ "old.xml": xml(report()), "plan.json": "{" });
  const args = ["plan.json", "--format=junit", "--output=junit=old.xml", "--output=junit=plan.json"];
  const { code, stdout } = await cli(cwd, args);
  expect([code, stdout]).toEqual([2, expect.stringContaining('tests="1" failures="0" errors="1"')]);
  expect(["old.xml", "plan.json"].map((name) => readFileSync(join(cwd, name), "utf8"))).toEqual([stdout, "{"]);
});
