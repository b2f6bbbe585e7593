import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defineRule, format, lint } from "../../src/index.js";
import { cli } from "../support/cli.js";
import { CASES, type Files, folder, write } from "../support/files.js";
import { create, plan, release } from "../support/plan.js";
import { HAS_TERRAFORM, run } from "../support/terraform.js";

const HAS_TERRAGRUNT = HAS_TERRAFORM && spawnSync("terragrunt", ["--version"]).status === 0;

const unit = (inputs = "") => `include "root" {
  path = find_in_parent_folders("root.hcl")
}
terraform {
  source = "\${get_repo_root()}/modules//app"
}
inputs = { ${inputs} }
`;

const everyInput = defineRule({
  id: "test/input",
  summary: "Points at the input of each resource.",
  severity: "warning",
  impact: "later",
  *check(view) {
    for (const { after } of view.resources("terraform_data"))
      yield { kind: "finding", title: "An input", at: after.get("input"), why: "A test.", fix: "None." };
  },
});

test.skipIf(!HAS_TERRAGRUNT)("the plans of the real Terragrunt find their units", { timeout: 240_000 }, async () => {
  const cwd = folder({
    "modules/app/main.tf": `variable "name" {}
variable "region" {}
resource "terraform_data" "fixed" { input = "x" }
resource "terraform_data" "name" { input = var.name }
resource "terraform_data" "region" { input = var.region }
`,
    "live/root.hcl":
      'inputs = { region = "eu" }\ngenerate "g" {\n  path = "g.tf"\n  if_exists = "overwrite"\n  contents = "variable \\"g\\" { default = 1 }"\n}\n',
    "live/dev/app/terragrunt.hcl": unit('name = "dev"'),
    "live/prod/app/terragrunt.hcl": unit('name = "prod"'),
  });
  run(cwd, "git", "init");
  run(
    join(cwd, "live"),
    "terragrunt",
    "run",
    "--all",
    "--json-out-dir",
    "../plans",
    "--out-dir",
    "../saved",
    "--",
    "plan",
  );
  run(join(cwd, "live/dev/app"), "terragrunt", "run", "--", "plan", "-out=tfplan");

  for (const path of ["plans", "saved", "."]) {
    const report = await lint({ plans: [path], cwd, rules: [everyInput] });
    const places = [...format(report, "terminal")].join("").match(/(?<=--> )\S+:\d+(?=:)/g);
    expect([report.plans.map(({ notices }) => notices), report.unread]).toEqual([[[], []], []]);
    expect(report.findings).toHaveLength(6);
    expect(places?.sort()).toEqual([
      "live/dev/app/terragrunt.hcl:7",
      "live/prod/app/terragrunt.hcl:7",
      "live/root.hcl:1",
      "modules/app/main.tf:3",
    ]);
  }
  expect((await lint({ plans: ["live/dev/app/tfplan"], cwd })).plans).toMatchObject([{ name: "live/dev/app/tfplan" }]);
});

const recorded = (name: string) => readFileSync(join(CASES, "helm-comma-extra-keys", name), "utf8");
const CACHE = "live/dev/.terragrunt-cache/a/b/app";
const REPOSITORY: Files = { ".git/HEAD": "", "live/root.hcl": "" };

test("--fix edits the module and not its copy, and a cached plan that was exported counts once", async () => {
  const cwd = folder({
    ...REPOSITORY,
    "modules/app/main.tf": recorded("main.tf"),
    "live/dev/terragrunt.hcl": unit(),
    [`${CACHE}/main.tf`]: recorded("main.tf"),
    [`${CACHE}/plan.json`]: recorded("plan.json"),
    "plans/dev/tfplan.json": recorded("plan.json"),
  });
  expect((await lint({ plans: ["."], cwd, charts: false })).plans).toMatchObject([{ name: "plans/dev/tfplan.json" }]);

  await cli(cwd, [`${CACHE}/plan.json`, "--no-charts", "--fix"]);

  expect(readFileSync(join(cwd, "modules/app/main.tf"), "utf8")).toContain("CN=wiki\\\\,OU");
  expect(readFileSync(join(cwd, CACHE, "main.tf"), "utf8")).toBe(recorded("main.tf"));
});

test("a cached plan is named after its unit, so a baseline fits every checkout, and only the latest counts", async () => {
  const checkout = (hash: string) => {
    const files: Files = { ...REPOSITORY, "modules/app/main.tf": recorded("main.tf") };
    for (const name of ["dev", "prod"]) {
      files[`live/${name}/terragrunt.hcl`] = unit();
      for (const year of [2025, 2026]) {
        const saved = { ...JSON.parse(recorded("plan.json")), timestamp: `${year}-01-02T03:04:05Z` };
        files[`live/${name}/.terragrunt-cache/${hash}/${year}/app/plan.json`] = saved;
      }
    }
    return folder(files);
  };
  const [first, second] = [checkout("one"), checkout("two")];
  await cli(first, ["live", "--no-charts", "--write-baseline=baseline.json"]);
  write(second, { "baseline.json": readFileSync(join(first, "baseline.json")) });

  const report = await lint({ plans: ["."], cwd: join(second, "live"), baseline: "../baseline.json", charts: false });

  expect(report.plans.map(({ name }) => name)).toEqual(["dev/plan.json", "prod/plan.json"]);
  expect([report.findings.length, report.suppressed.length]).toEqual([0, 2]);
});

const setting = (value: string) => ({
  ...plan([create("helm_release.a", release({ name: "a", set: [{ name: "hosts", value }] }))]),
  variables: { hosts: { value } },
});
const MODULE =
  'variable "hosts" {}\nresource "helm_release" "a" {\n  name = "a"\n  set = [{ name = "hosts", value = var.hosts }]\n}\n';

test.each([
  ["live/dev/terragrunt.hcl", unit('hosts = "a,b"'), true],
  ["live/root.hcl", 'inputs = merge(local.other, { hosts = "a,b" })', false],
  ["live/dev/terragrunt.hcl", unit("hosts = dependency.dns.outputs.hosts"), false],
])(
  "an input in %s is pointed at, and fixed only if it is the unit's own literal (%#)",
  async (file, text, automatic) => {
    const files = { "modules/app/main.tf": MODULE, "live/dev/terragrunt.hcl": unit(), [file]: text };
    const cwd = folder({ ...REPOSITORY, ...files, "plans/dev/tfplan.json": setting("a,b") });

    const { findings } = await lint({ plans: ["plans"], cwd, charts: false });

    expect(findings).toMatchObject([{ rule: "helm-set-syntax", location: { file }, fix: { automatic } }]);
  },
);

test("the inputs decide between units whose paths end alike", async () => {
  const cwd = folder({
    ...REPOSITORY,
    "modules/app/main.tf": MODULE,
    "live/dev/app/terragrunt.hcl": unit('hosts = "a,b"'),
    "live/prod/app/terragrunt.hcl": unit('hosts = "c,d"'),
    "plans/app/tfplan.json": setting("c,d"),
  });

  const { findings } = await lint({ plans: ["plans"], cwd, charts: false });

  expect(findings).toMatchObject([{ location: { file: "live/prod/app/terragrunt.hcl" } }]);
});
