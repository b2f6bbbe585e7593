// What plan-failed says about the real errors in fixtures/vectors/plan-errors.jsonl.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Report } from "../../../src/report/schema.js";
import { cli } from "../../support/cli.js";
import { type Files, folder, ROOT } from "../../support/files.js";
import { lint } from "../../support/lint.js";

interface Vector {
  name: string;
  files: Record<string, string>;
  log: object[];
}

const vectors: Vector[] = readFileSync(join(ROOT, "fixtures/vectors/plan-errors.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** Each made-up secret in the vectors holds one of these. */
const SECRETS = /Zq8|plainword|hunter/;
const UNEXPLAINED = "Terraform reported this error, so the plan cannot be applied.";

function filesOf(name: string): Record<string, string> {
  const { files, log = [] } = vectors.find((each) => each.name === name) ?? {};
  return { ...files, "plan-log.jsonl": log.map((line) => JSON.stringify(line)).join("\n") };
}

async function findingsOf(name: string, changed: Files = {}): Promise<Report["findings"]> {
  const report = await lint(folder({ ...filesOf(name), ...changed }), { rule: "plan-failed", charts: false });
  return report.findings;
}

function described({ title, why, location, fix }: Report["findings"][number]): string {
  const lines = [`${location?.file}:${location?.line} ${title}`];
  if (why !== UNEXPLAINED) lines.push(`  why: ${why}`);
  lines.push(`  ${fix.automatic ? "--fix" : "fix"}: ${fix.text}`);
  if (fix.hcl) lines.push(fix.hcl.replace(/^/gm, "    "));
  return lines.join("\n");
}

test("each error gets its cause and its fix, with no secret and a fingerprint of its own", async () => {
  const sections: string[] = [];
  for (const { name } of vectors) {
    const findings = await findingsOf(name);

    expect(JSON.stringify(findings), name).not.toMatch(SECRETS);
    expect(new Set(findings.map(({ fingerprint }) => fingerprint)).size, name).toBe(findings.length);
    sections.push(`# ${name}\n${findings.map(described).join("\n")}\n`);
  }
  await expect(sections.join("\n")).toMatchFileSnapshot("plan-errors.txt");
});

test.each([
  ["a name that is near no other", "yaml-names", "kubernetes_config_map_v1.far"],
  ["a namespace where the kind has none", "service-and-roles", "kubernetes_cluster_role_v1.c"],
  ["Terraform's own offer of id for mix", "other-providers", "random_integer.i"],
  ["a variable that is near no other", "references", "output.h"],
  ["a block for a list of texts", "as-block", "kubernetes_deployment_v1.args"],
  ["a text for for_each", "for-each", "terraform_data.one"],
  ["another version of a type", "type-name", "kubernetes_deployment_v2.b"],
])("%s keeps Terraform's error alone", async (_, name, address) => {
  const findings = (await findingsOf(name)).filter((finding) => finding.address === address);

  expect(new Set(findings.map(({ why }) => why))).toEqual(new Set([UNEXPLAINED]));
  expect(findings.filter(({ fix }) => fix.hcl || fix.automatic)).toEqual([]);
});

test("code that changed after the plan is not explained or edited", async () => {
  const moved = `\n${filesOf("helm3-set-object")["main.tf"]}`;

  expect(await findingsOf("helm3-set-object", { "main.tf": moved })).toMatchObject([
    { why: UNEXPLAINED, fix: { automatic: false } },
  ]);
});

test("code in a downloaded module is to be fixed at its source", async () => {
  const files = filesOf("helm3-in-module");
  const copy = ".terraform/modules/a";
  const [finding] = await findingsOf("helm3-in-module", {
    "main.tf": 'module "a" {\n  source = "team/app/helm"\n}\n',
    [`${copy}/main.tf`]: files["app/main.tf"] ?? "",
    ".terraform/modules/modules.json": { Modules: [{ Key: "a", Dir: copy }] },
    "plan-log.jsonl": files["plan-log.jsonl"]?.replaceAll("app/main.tf", `${copy}/main.tf`) ?? "",
  });

  expect(finding?.fix).toMatchObject({ text: expect.stringContaining("downloaded for module.a"), automatic: false });
  expect(finding?.related).toMatchObject([{ file: "main.tf", label: "your call of the module" }]);
});

test("other rules do not judge a block that Terraform refuses", async () => {
  const { findings } = await lint(folder(filesOf("ingress-old")), { charts: false });

  expect(findings.map(({ rule }) => rule)).toEqual(["plan-failed"]);
});

test.each([
  [
    "as-argument",
    '          env {\n            name  = "DB_PASSWORD"\n            value = "Zq8-made-up-71"\n          }\n',
  ],
  ["crlf", '  data = {\r\n    a = "é👍"\r\n    b = "x"\r\n  }\r\n'],
])("--fix keeps the values and the layout of %s, and its dry run shows no secret", async (name, code) => {
  const cwd = folder(filesOf(name));

  const { stdout } = await cli(cwd, ["plan-log.jsonl", "--fix-dry-run"]);
  await cli(cwd, ["plan-log.jsonl", "--fix"]);

  expect(stdout).toContain("+++ b/main.tf");
  expect(stdout).not.toMatch(SECRETS);
  expect(readFileSync(join(cwd, "main.tf"), "utf8")).toContain(code);
});

test("the dry run hides the secrets on the lines around an edit", async () => {
  const { stdout } = await cli(folder(filesOf("secret-unquoted-key")), ["plan-log.jsonl", "--fix-dry-run"]);

  expect(stdout).toContain('-    app.conf = "(sensitive)"');
  expect(stdout).not.toMatch(SECRETS);
});
