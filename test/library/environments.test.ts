import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { format, lint, type Report } from "../../src/index.js";
import type { ReportedFinding } from "../../src/report/schema.js";
import { causesOf } from "../../src/report/tally.js";
import { folder } from "../support/files.js";
import { create, plan, release } from "../support/plan.js";
import { finding, plan as planReport, report as reportWith } from "../support/report.js";

const source = (name: string) => `variable "env" {}\nresource "helm_release" "a" {\n  name = "${name}"\n}\n`;
const planOf = (name: string, module = "") => plan([create(`${module}helm_release.a`, release({ name }))]);
const text = (report: Report, as: "terminal" | "markdown" | "sarif") => [...format(report, as)].join("");

test("a mistake in a shared module is shown once with its plans, and a plan with no changes is counted", async () => {
  const cwd = folder({
    "m/main.tf": source("Bad"),
    "dev/main.tf": 'module "x" {\n  source = "../m"\n}\n',
    "dev/plan.json": planOf("Bad", "module.x."),
    "prod/main.tf": 'module "y" {\n  source = "../m"\n}\n',
    "prod/plan.json": planOf("Bad", "module.y."),
    "quiet/plan.json": plan([]),
  });

  const report = await lint({ plans: ["."], cwd, charts: false });

  expect(report.findings.map((finding) => finding.plan)).toEqual(["dev/plan.json", "prod/plan.json"]);
  expect(text(report, "terminal")).toMatch(
    /in dev\/plan.json and\s+prod\/plan.json.*1 plan with no changes.*^1 error,/ms,
  );
  expect(text(report, "markdown").match(/^#### ❌/gm)).toHaveLength(1);
  expect(JSON.parse(text(report, "sarif")).runs[0].results).toHaveLength(1);
});

test("code that is right for only one environment of a root module is not offered", async () => {
  const cwd = folder({
    "main.tf": source("${var.env}_App"),
    "dev.json": planOf("dev_App"),
    "prod.json": planOf("prod_App"),
  });

  const report = await lint({ plans: ["."], cwd, charts: false });

  expect(report.findings.map(({ fix }) => fix.hcl)).toEqual([undefined, undefined]);
  expect(text(report, "terminal")).toMatch(/^1 error,/m);
});

test("links to one file are one mistake, and a copy of it is another", async () => {
  const plans = { "a/plan.json": planOf("Bad"), "b/plan.json": planOf("Bad"), "c/plan.json": planOf("Bad") };
  const cwd = folder({ ...plans, "a/main.tf": source("Bad"), "c/main.tf": source("Bad") });
  symlinkSync("../a/main.tf", join(cwd, "b/main.tf"));

  expect(text(await lint({ plans: ["."], cwd, charts: false }), "terminal")).toMatch(/^2 errors,/m);
});

test.each([
  { name: "whose keys hold the environment's name", found: ["dev dev/api", "prod prod/api"], shown: ["dev prod"] },
  { name: "of which one plan has two", found: ["dev a", "dev b", "prod b"], shown: ["dev", "dev prod"] },
  { name: "with no key in common", found: ["dev a", "dev b", "prod c"], shown: ["dev", "dev", "prod"] },
])("findings on one line $name", ({ found, shown }) => {
  const findings = found.map((title) => finding({ title, plan: title.split(" ")[0], keyDigest: title.split(" ")[1] }));

  expect(causesOf(findings).map((cause) => cause.map((each) => each.plan).join(" "))).toEqual(shown);
});

const FORMATS = ["terminal", "markdown", "sarif", "junit", "gitlab"] as const;

test.each<[string, Partial<ReportedFinding>, string, number]>([
  ["another reason", { why: "The name is too long.", title: "Refused" }, "Refused", 2],
  ["another name in the reason", { why: 'The namespace "prod" is missing.' }, "prod", 1],
  ["another fix", { fix: { text: "Use port 8080.", automatic: false } }, "Use port 8080", 1],
  ["other evidence", { evidence: ["host is required"] }, "host is required", 1],
  ["another subject", { keyDigest: "b", title: "Replicas are ignored" }, "Replicas are ignored", 1],
])("a second plan with %s on the same line loses nothing", (_name, parts, words, entries) => {
  const why = 'The namespace "dev" is missing.';
  const findings = [finding({ plan: "dev", why }), finding({ plan: "prod", why, ...parts })];
  const both = reportWith({ findings, plans: [planReport({ name: "dev" }), planReport({ name: "prod" })] });

  expect(causesOf(findings)).toHaveLength(entries);
  for (const as of FORMATS) expect([...format(both, as)].join("").replace(/\s+/g, " "), as).toContain(words);
});
