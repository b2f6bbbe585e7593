import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { COMMAND, cli, cliReport, run } from "../support/cli.js";
import { CASES, folder } from "../support/files.js";
import { create, plan, release } from "../support/plan.js";

const good = readFileSync(join(CASES, "helm-set-commas-fixed/plan.json"), "utf8");
const log = readFileSync(join(CASES, "terraform-for-each-documents/plan-log.jsonl"), "utf8");

test.each([
  ["a missing file", undefined, "does not exist"],
  ["an empty file", "", "is empty"],
  ["a cut-off file", good.slice(0, -20), "is cut off"],
  ["a cut-off second plan", good + good.slice(0, 99), "is cut off"],
  ["a cut-off gzip file", gzipSync(good).subarray(0, 500), "gzip"],
  ["a binary plan", Buffer.from("PK\x03\x04\x14\0\x08\0tfplan", "latin1"), "is a binary plan that cannot be unpacked"],
  ["a state file", { version: 4, serial: 1, lineage: "x", resources: [] }, "a state file"],
  ["show -json with no plan file", { format_version: "1.0" }, "no plan file"],
  ["other JSON", [1, 2], "not a plan"],
  ["a newer format", plan([], { format_version: "2.0" }), "format version 2.0"],
  ["changes that are no list", plan([], { resource_changes: {} }), "resource_changes"],
  ["a change with no actions", plan([], { resource_changes: [{ address: "a.b", change: {} }] }), "actions"],
  ["the text of a plan", "Terraform will perform the following actions:", "not plan JSON"],
  ["Terraform's error", "\x1b[31m╷\n│ Error: Failed to read the given file", "an error message"],
  ["the wrapper's error", "::error::Terraform exited with code 1.\n", "failed terraform command"],
  ["Terragrunt's log lines", `14:19:25.174 STDOUT [app] tofu: ${good}`, "Terragrunt"],
  ["UTF-16 with no mark", Buffer.from(good, "utf16le"), "byte-order mark"],
  ["a log that stops early", log.split("\n")[0], "stops before"],
])("%s is refused", async (_name, content, cause) => {
  const { code, stdout, stderr } = await cli(folder(content === undefined ? {} : { "plan.json": content }), [
    "plan.json",
  ]);

  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/^plan\.json .*, so nothing was checked\. .+\n$/);
  expect(stderr).toContain(cause);
});

test.each([
  [[], "No plan was given"],
  [["."], "holds no plan and no Terraform sources"],
  [["*.json"], "matches no file"],
  [["-", "--source", "nowhere"], "holds no Terraform sources"],
  [["p.json", "--output", "json=./p.json"], "both an input and an output"],
  [["-", "--format", "xml"], "Allowed choices"],
  [["-", "--output", "report.md"], "<format>=<file>"],
  [["-", "--plan-log", "missing.jsonl"], "terraform plan -json"],
  [["-", "--plan-log", join(CASES, "helm-set-commas/plan.json")], "is not the log"],
])("%j is refused", async (args, cause) => {
  expect(await cli(folder(), args, { stdin: good })).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

test("sources that do not parse are no pass when there is nothing else", async () => {
  expect(await cli(folder({ "main.tf": "resource {{" }), ["."])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("main.tf cannot be parsed"),
  });
});

/** Past a limit, the answer must not need much memory. */
function capped(files: Parameters<typeof folder>[0]) {
  return run(
    process.execPath,
    ["--max-old-space-size=256", COMMAND, "plan.json", "--no-charts", "--format=json"],
    folder(files),
  );
}

test.each([
  ["nesting", `{"planned_values":${"[".repeat(1e6)}`, "256 levels"],
  ["a string", `{"planned_values":"${"a".repeat(65 << 20)}"}`, "64 MiB"],
])("%s past its limit is refused", async (_name, text, cause) => {
  expect(await capped({ "plan.json": text })).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

const bomb = Array.from({ length: 12 }, (_, i) => `a${i}: &a${i} [${Array(9).fill(i ? `*a${i - 1}` : "x")}]`).join(
  "\n",
);

test.each([
  [
    "aliases of a long text",
    { values: [`a: &a ${"x".repeat(100_000)}\nb: [${Array(50_000).fill("*a")}]`] },
    "aliases expand",
  ],
  ["YAML aliases", { values: [bomb] }, "aliases expand"],
  ["YAML nesting", { values: [`a: ${"[".repeat(50_000)}${"]".repeat(50_000)}`] }, "could not be read"],
  ["a list index", { set: [{ name: "a[2000000000]", value: "x" }] }, "index"],
  ["a name's depth", { set: [{ name: `${"a.".repeat(100_000)}a`, value: "x" }] }, "nests deeper"],
])("%s past its limit leaves that one resource unchecked", async (_name, attributes, reason) => {
  const { stdout, code } = await capped({
    "plan.json": plan([
      create("helm_release.huge", release(attributes)),
      create("helm_release.other", release({ name: "Bad" })),
    ]),
  });
  const { unchecked, findings } = JSON.parse(stdout);

  expect(unchecked).toContainEqual(
    expect.objectContaining({ address: "helm_release.huge", reason: expect.stringContaining(reason) }),
  );
  expect([code, findings.map(({ address }: { address: string }) => address)]).toEqual([1, ["helm_release.other"]]);
});

test("an expression nested past the stack is unknown", async () => {
  const root = folder({
    "main.tf": `resource "helm_release" "a" {\n  name = "Bad"\n  values = ${"[".repeat(20_000)}${"]".repeat(20_000)}\n}\n`,
  });

  expect((await cliReport(root, ["."])).findings.map(({ rule }) => rule)).toEqual(["helm-release-name"]);
});
