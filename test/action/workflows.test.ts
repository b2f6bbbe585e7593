import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { DOCUMENTED, isInstalled, ROOT, read } from "./act.js";

const action = parse(read(ROOT, "action.yml"));
const own = readdirSync(join(ROOT, ".github/workflows")).map((file) => [file, read(ROOT, ".github/workflows", file)]);

test.skipIf(!isInstalled("actionlint")).each([...own, ...Object.entries(DOCUMENTED)])(
  "%s passes actionlint",
  (_, workflow) => {
    // Only for a local action does actionlint check the inputs and outputs against action.yml.
    const input = workflow.replaceAll("OWNER/tfplan-lint@v0", "./");
    const { status, stdout, stderr } = spawnSync("actionlint", ["-stdin-filename", "action.yml", "-"], {
      cwd: ROOT,
      input,
      encoding: "utf8",
    });
    expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: "" });
  },
);

test.each(["Inputs", "Outputs"])("the table of %s matches action.yml", (heading) => {
  const table = read(ROOT, "docs/ci.md").split(`\n## ${heading}\n`)[1]!.split("\n## ")[0]!;
  const names = table.match(/^\| `[^|]+/gm)!.flatMap((cell) => cell.match(/[a-z-]+/g));
  expect(names.sort()).toEqual(Object.keys(action[heading.toLowerCase()]).sort());
});

test("no expression is pasted into a script, and only the last step has the token", () => {
  const steps: any[] = action.runs.steps;
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
  expect(steps.filter((step) => /token/i.test(JSON.stringify(step)))).toEqual([steps.at(-1)]);
});

test("no documented workflow saves a plan as JSON", () => {
  expect(Object.keys(DOCUMENTED)).toHaveLength(5);
  expect(Object.values(DOCUMENTED).filter((workflow) => workflow.includes("show -json"))).toEqual([]);
});
