import { describe, expect, test } from "vitest";
import * as z from "zod";
import { type AnyRule, type Field, format, lint, type PlanView } from "../../src/index.js";
import { testRule } from "../../src/testing/index.js";
import { chart, deployment, installs } from "../rules/inputs.js";
import { cli, cliReport } from "../support/cli.js";
import { type Files, folder } from "../support/files.js";
import { HAS_HELM } from "../support/lint.js";
import { create, destroy, plan, release, UNKNOWN } from "../support/plan.js";

const SECRET = "MadeUp9Xtoken";
const BUCKET = create("aws_s3_bucket.logs", { bucket: "logs", size: UNKNOWN, tags: { a: "1", b: UNKNOWN }, acl: null });
const BAD_RELEASE = create("helm_release.app", release({ name: "Bad" }));

const rule = (check: any, more = {}): AnyRule => ({
  id: "acme/it",
  summary: "S.",
  severity: "warning",
  impact: "silent",
  check,
  ...more,
});
const finding = (at: Field, more = {}) => ({ kind: "finding", at, title: "T", why: "W.", fix: "F.", ...more });
const bucket = (view: PlanView) => view.resources("aws_s3_bucket")[0]!.after;

function run(rules: AnyRule[], files: Files = {}, options = {}) {
  const cwd = folder({ "plan.json": plan([BUCKET, BAD_RELEASE]), ...files });
  return lint({ plans: ["plan.json"], cwd, charts: false, rules, ...options });
}

/** What a function makes of the plan's view. */
async function seen<T>(look: (view: PlanView) => T, files?: Files, options?: object) {
  let result: T | undefined;
  const check = (view: PlanView) => {
    result = look(view);
    return [];
  };
  expect((await run([rule(check)], files, options)).failures).toEqual([]);
  return result;
}

describe("a view", () => {
  test("tells known, unknown and absent apart", async () => {
    const paths = [
      ["bucket"],
      ["size"],
      ["size", "below"],
      ["tags"],
      ["tags", "a"],
      ["acl"],
      ["none", 0],
      ["constructor"],
    ];

    expect(
      await seen((view) =>
        paths.map(
          (path) =>
            bucket(view)
              .get(...path)
              .read().state,
        ),
      ),
    ).toEqual(["known", "unknown", "unknown", "unknown", "known", "absent", "absent", "absent"]);
    expect(
      await seen((view) => ["tags", "size", "none"].map((name) => bucket(view).get(name).entries()?.length)),
    ).toEqual([2, undefined, 0]);
  });

  test("cannot be changed", async () => {
    const files = { "plan.json": plan([create("aws_s3_bucket.logs", { rules: [] })]) };

    await seen((view) => {
      expect(() => (bucket(view).get("rules").read() as any).value.push(1)).toThrow();
      expect(() => Object.assign(view.resources()[0]!, { address: "x" })).toThrow();
    }, files);
  });

  test("has no attributes after a destroy", async () => {
    const files = { "plan.json": plan([destroy("aws_s3_bucket.logs", { bucket: "logs" })]) };

    expect(await seen((view) => bucket(view).read(), files)).toEqual({ state: "absent" });
  });

  test.each([
    ["for it", { name: "a", namespace: "shop" }, { state: "known", value: "ours" }],
    ["for its name in another namespace", { name: "a", namespace: "other" }, { state: "absent" }],
    ["for a name that is not known", { name: UNKNOWN, namespace: "shop" }, { state: "unknown" }],
    ["for a namespace that is not known", { name: "a", namespace: UNKNOWN }, { state: "unknown" }],
  ] as const)("reads an object's labels beside a patch %s", async (_name, target, reading) => {
    const object = create("kubernetes_config_map_v1.a", { metadata: [{ name: "a", namespace: "shop" }] });
    const patch = create("kubernetes_labels.a", { kind: "ConfigMap", metadata: [target], labels: { team: "ours" } });
    const team = (view: PlanView) => view.objects()[0]?.labels.get("team").read();

    expect(await seen(team, { "plan.json": plan([object, patch]) })).toEqual(reading);
  });

  test.skipIf(!HAS_HELM)("shows one Deployment alike from a typed resource, a manifest and a chart", async () => {
    const pod = { metadata: [{ labels: { a: "b" } }], spec: [{ container: [{ name: "main", image: "nginx" }] }] };
    const typed = create("kubernetes_deployment_v1.a", { metadata: [{ name: "a" }], spec: [{ template: [pod] }] });
    const changes = [typed, create("kubectl_manifest.b", deployment("b", { a: "b" })), ...installs({})];
    const files = { "plan.json": plan(changes), ...chart(deployment("c", { a: "b" }).yaml_body as string) };
    const containers = (view: PlanView) => view.objects("Deployment").map((each) => each.containers()[0]?.read());

    expect(await seen(containers, files, { charts: true })).toEqual(
      Array(3).fill({ state: "known", value: { name: "main", image: "nginx" } }),
    );
  });
});

describe("a finding", () => {
  const onName = rule((view: PlanView) => [finding(bucket(view).get("bucket"), { severity: "error" })]);
  const block = 'resource "aws_s3_bucket" "logs" {\n  bucket = "logs"\n}\n';
  const own = <T extends { rule: string }>(entries: T[]) => entries.filter((each) => each.rule === "acme/it");

  test("has its line, and is no worse than its rule", async () => {
    expect(own((await run([onName], { "main.tf": block })).findings)).toMatchObject([
      { severity: "warning", address: "aws_s3_bucket.logs", location: { file: "main.tf", line: 2 } },
    ]);
  });

  test("is suppressed by a comment or by the configuration", async () => {
    const commented = await run([onName], { "main.tf": `# tfplan-lint-ignore acme/it: agreed\n${block}` });
    const ignored = await run([onName], { ".tfplan-lint.yaml": "ignore: [{ rule: acme/it }]" });

    expect([...commented.suppressed, ...ignored.suppressed].map(({ by }) => by)).toEqual(["comment", "configuration"]);
  });

  test("never hides that the plan failed, also when it is ignored", async () => {
    const stopping = rule((view: PlanView) => [finding(bucket(view))], { severity: "error", impact: "plan" });
    const files = {
      "plan.json": plan([BUCKET], { errored: true }),
      ".tfplan-lint.yaml": "ignore: [{ rule: acme/it }]",
    };

    const report = await run([stopping], files);

    expect([report.verdict, report.findings.map((each) => each.rule)]).toEqual(["fail", ["plan-failed"]]);
  });

  test("never shows a secret, and its text stays text", async () => {
    const files = {
      "plan.json": plan([create("aws_s3_bucket.logs", { password: SECRET }, { sensitive: { password: true } })]),
    };
    const leaking = rule(function* (view: PlanView) {
      const at = bucket(view).get("password");
      const text = `${(at.read() as any).value} <img src=x> \u001b[2J`;
      yield finding(at, { title: text, why: text, fix: { text, hcl: text }, evidence: [text], key: text });
      yield { kind: "unchecked", reason: text, remedy: text };
      throw new Error(text);
    });

    const report = await run([leaking], files);

    expect([report.findings, report.unchecked, report.failures].map((list) => list?.length)).toEqual([1, 1, 1]);
    for (const as of ["json", "markdown", "sarif", "terminal"] as const)
      expect([...format(report, as)].join("")).not.toMatch(new RegExp(`${SECRET}|${"\u001b"}`));
  });
});

test.each([
  ["throws", () => JSON.parse("{"), "JSON"],
  ["is async", async () => [], "cannot be async"],
  ["returns nothing", () => {}, "must be a generator"],
  ["leaves out the tag", () => [{ reason: "R" }], "kind"],
  ["points at something of its own", () => [finding({} as Field)], "expected a field of the plan"],
  [
    "throws an error with no message",
    () => {
      throw new TypeError();
    },
    "(TypeError)",
  ],
  [
    "throws an error whose message is no text",
    () => {
      throw Object.assign(new Error(), { message: {} });
    },
    "(Error)",
  ],
  ["gives a path as a list", (view: PlanView) => [finding(bucket(view).get(["tags", "a"] as any))], "get() takes"],
  ["gives types as a list", (view: PlanView) => view.resources(["aws_s3_bucket"] as any), "resources(...names)"],
  ["gives kinds as a list", (view: PlanView) => view.objects(["Pod"] as any), "objects(...names)"],
  ["misspells a property", (view: PlanView) => [finding(bucket(view), { evidense: [] })], "evidense"],
])("a rule that %s is named, and the rest of the report survives", async (_name, check, cause) => {
  const report = await run([rule(check)], {}, { failOn: "never" });

  expect(report.failures).toEqual([{ rule: "acme/it", plan: "plan.json", message: expect.stringContaining(cause) }]);
  expect([report.verdict, report.findings.map((each) => each.rule)]).toEqual(["fail", ["helm-release-name"]]);
});

test.each([
  [[rule(() => [], { id: "data-loss" })], "scope/name"],
  [[rule(() => []), rule(() => [])], "Two rules have the id"],
  [[rule(() => [], { severity: "fatal" })], "severity"],
  [[rule(() => [], { url: "javascript:alert(1)" })], "url"],
  [[null], "A rule is not valid"],
])("rules that are not valid are refused (%#)", async (rules, cause) => {
  await expect(run(rules as AnyRule[])).rejects.toThrow(cause);
});

describe("the configuration", () => {
  const { "~standard": standard } = z.object({ title: z.string().default("Default") });
  const titled = rule((view: PlanView, { title }: any) => [finding(bucket(view), { title })], {
    options: { "~standard": standard },
  });
  const settings = (text: string) => ({ ".tfplan-lint.yaml": `rules:\n  acme/it:\n    ${text}\n` });

  test("sets severity and options", async () => {
    expect((await run([titled], settings("{ severity: error, options: { title: Mine } }"))).findings).toContainEqual(
      expect.objectContaining({ severity: "error", title: "Mine" }),
    );
  });

  test("gets a line for a wrong option", async () => {
    await expect(run([titled], settings("options: { title: 3 }"))).rejects.toThrow(/^\.tfplan-lint\.yaml:3: .*title/);
  });

  test("gets a notice for a rule that is not loaded, whose comments are not stale", async () => {
    const report = await run([], {
      ...settings("options: { any: 1 }"),
      "main.tf": "# tfplan-lint-ignore acme/it: agreed\nlocals {}\n",
    });

    expect(report.plans[0]?.notices).toContainEqual(expect.stringContaining("settings for acme/it"));
    expect(report.findings.map((each) => each.rule)).toEqual(["helm-release-name"]);
  });

  test("cannot load code", async () => {
    await expect(run([], { ".tfplan-lint.yaml": "rules: [./rule.mjs]" })).rejects.toThrow(".tfplan-lint.yaml:1");
  });
});

test("the table tester names the row that is wrong", async () => {
  const rows = [{ name: "the bucket", changes: [BUCKET], finds: ["warning: Other"] }];

  await expect(
    testRule(
      rule((view: PlanView) => [finding(bucket(view))]),
      rows,
    ),
  ).rejects.toThrow(/^the bucket: /);
});

describe("--rules", () => {
  const source = (id: string, body: string) =>
    `{ id: "${id}", summary: "Mine.", url: "https://example.com/${id}", severity: "error", impact: "silent", *check(plan) { ${body} } }`;
  const finds = 'yield { kind: "finding", at: plan.resources()[0].after, title: "T", why: "W", fix: "F" };';
  const project = () =>
    folder({
      "plan.json": plan([BUCKET]),
      "a.mjs": `import { defineRule } from "tfplan-lint";\nexport default defineRule(${source("acme/a", finds)});`,
      "b.cjs": `exports.b = ${source("acme/b", finds)};`,
      "node_modules/pack/package.json": { name: "pack", type: "module", exports: { import: "./main.js" } },
      "node_modules/pack/main.js": `export default [${source("pack/c", finds)}];`,
      "throws.mjs": `export default ${source("acme/throws", 'throw new Error("oops");')};`,
      "named.mjs": `export const d = ${source("acme/d", finds)}, more = [d, ${source("acme/e", finds)}];`,
      "no-id.mjs": `export const a = ${source("acme/a", finds)}, b = { check() {} };`,
      "empty.mjs": "export const a = 1;",
    });

  test("loads files and packages", async () => {
    const { findings, code } = await cliReport(project(), [
      "plan.json",
      "--rules=a.mjs",
      "--rules=./b.cjs",
      "--rules=pack",
      "--rules=named.mjs",
    ]);

    expect([code, findings.map((each) => each.rule)]).toEqual([1, ["acme/a", "acme/b", "pack/c", "acme/d", "acme/e"]]);
  });

  test("exits 2 with the report when a rule throws", async () => {
    expect(await cli(project(), ["plan.json", "--rules=a.mjs", "--rules=throws.mjs", "--format=markdown"])).toEqual({
      code: 2,
      stdout: expect.stringMatching(/1 rule crashed[\s\S]*\(https:\/\/example.com\/acme\/a\)/),
      stderr: expect.stringContaining("The rule acme/throws crashed on plan.json (oops)"),
    });
  });

  test.each([
    ["none.mjs", "does not exist"],
    [".", "is a folder"],
    ["no-package", "could not be loaded"],
    ["no-id.mjs", "A rule is not valid (id"],
    ["empty.mjs", "exports no rule"],
  ])("refuses %s", async (name, cause) => {
    expect(await cli(project(), ["plan.json", "--rules", name])).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  });

  test("adds to rules and explain", async () => {
    expect((await cli(project(), ["rules", "--rules=a.mjs"])).stdout).toMatch(/^acme\/a +error +Mine\.$/m);
    expect((await cli(project(), ["explain", "acme/a", "--rules=a.mjs"])).stdout).toContain(
      "See https://example.com/acme/a",
    );
  });
});
