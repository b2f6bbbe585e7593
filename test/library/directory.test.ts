import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { format, lint } from "../../src/index.js";
import { CASES, type Files, folder } from "../support/files.js";
import { create, plan } from "../support/plan.js";

const PLAN = JSON.stringify(plan([create("a_b.c", {})]));
const LOG = readFileSync(join(CASES, "terraform-for-each-documents/plan-log.jsonl"), "utf8");
const BINARY = `PK\x03\x04${"\0".repeat(26)}tfplan`;
const BAD_NAME = 'resource "helm_release" "a" {\n  name = "Bad"\n}\n';

const beside = (files: Files) => lint({ plans: ["."], cwd: folder({ "a/staging.json": PLAN, ...files }) });

test.each([
  ["b/anything.out", PLAN],
  ["b/plan.log", LOG],
  ["b/.plans/plan.json", PLAN],
  ["b/.terragrunt-cache/x/y/plan.json", PLAN],
])("%s is read", async (name, content) => {
  const shown = name.replace(".terragrunt-cache/x/y/", "");
  expect((await beside({ [name]: content })).plans.map((each) => each.name)).toEqual(["a/staging.json", shown]);
});

test.each([
  ["b/prod.json", PLAN.slice(0, 80), "is cut off"],
  ["b/tfplan", "", "is empty"],
  ["b/out.txt", `10:22:33.123 STDOUT terraform: ${PLAN}`, "Terragrunt"],
  ["b/out.txt", `2026-01-02T03:04:05.1234567Z ${PLAN}`, "a time before each line"],
  ["a/billing.tfplan", BINARY, "is a binary plan"],
  ["b/saved", BINARY, "is a binary plan"],
  ["b/plan.json", { format_version: "1.0" }, "no plan file"],
])("a damaged %s is a failure, and the other plans are still checked (%#)", async (name, content, cause) => {
  const { failures, plans, verdict, unread } = await beside({ [name]: content });

  expect(failures).toEqual([{ message: expect.stringContaining(cause) }]);
  expect([verdict, plans.length, unread]).toEqual(["fail", 1, [name]]);
});

test.each([
  ["b/prod.json", ""],
  ["b/plan.txt", "Terraform will perform the following actions:"],
  ["a/plan.log", "╷\n│ Error: Invalid for_each argument"],
  ["b/main.tf", ""],
])("%s may stand for a plan, so it is listed and there is no all-clear", async (name, content) => {
  const report = await beside({ [name]: content });

  expect([report.verdict, report.unchecked.length]).toEqual(["pass", 1]);
  expect([...format(report, "markdown")][0]).toMatch(/^### ⚠️ .*: not fully checked \(1 input not read\)/);
});

test.each([
  ["backup-plan.json", { Rules: [] }],
  ["b/plan.json", { title: "A floor plan" }],
  ["policy.json", '{"name":"a","configuration":{"a":${x}}}'],
  ["state.json", { version: 4, terraform_version: "1.5.7", lineage: "x" }],
  ["a/staging.tfplan", BINARY],
  ["a/tfplan", BINARY],
  ["a/plan.txt", "Terraform will perform the following actions:"],
  ["a/.terragrunt-cache/x/y/staging.json", PLAN],
  ["node_modules/x/plan.json", PLAN],
])("%s is no concern", async (name, content) => {
  const { plans, unread } = await beside({ [name]: content });

  expect([plans.length, unread]).toEqual([1, []]);
});

test("a folder that links lead to counts once, under its own name", async () => {
  const cwd = folder({ "prod/plan.json": PLAN, "prod/main.tf": "" });
  symlinkSync("prod", join(cwd, "current"));
  symlinkSync("..", join(cwd, "prod/up"));

  for (const plans of [["."], ["current", "prod"], ["*/plan.json"]]) {
    const report = await lint({ plans, cwd });
    expect([report.plans.map(({ name }) => name), report.unread]).toEqual([["prod/plan.json"], []]);
  }
});

test("each log joins the plan of its name", async () => {
  const { plans } = await beside({ "a/prod.json": PLAN, "a/prod.log": LOG });

  expect(plans.map(({ name, status }) => `${name} ${status}`)).toEqual([
    "a/prod.json errored",
    "a/staging.json complete",
  ]);
});

test("sources that do not parse do not keep other folders from being checked", async () => {
  const report = await lint({
    plans: ["."],
    cwd: folder({ "good/main.tf": BAD_NAME, "broken/main.tf": "resource {{" }),
  });

  expect(report.findings.map(({ plan: name }) => name)).toEqual(["good"]);
  expect(report.failures).toEqual([{ message: expect.stringContaining("broken/main.tf") }]);
});
