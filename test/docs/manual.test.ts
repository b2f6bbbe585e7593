import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { RULES } from "../../rules/index.js";
import { LIMITS } from "../../src/base/limits.js";
import { editorSchema } from "../../src/config/schema.js";
import { reportSchema } from "../../src/report/schema.js";
import { COMMAND, cli, cliReport, run } from "../support/cli.js";
import { CASES, copyOf, folder, ROOT } from "../support/files.js";
import { BLANK_BINARY_PLAN } from "../support/terraform.js";

// Runs what the manual shows. `<!-- in: NAME -->` names the recorded case for the blocks after it.
// The workflows of docs/ci.md run under act, in test/action, and its commands in test/github.

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (name: string) => readFileSync(join(ROOT, name), "utf8");
const FAILED = join(CASES, "terraform-for-each-documents");

function blocksOf(page: string, language: string) {
  const text = read(page);
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, "gm"))].map(
    ({ 0: whole, 1: code = "", index }) => ({
      whole,
      code,
      fixture: [...text.slice(0, index).matchAll(/<!-- in: (\S+) -->/g)].at(-1)?.[1],
    }),
  );
}

/** A shell with the built command on PATH, and a terraform that replays recorded output. */
function shell(command: string, cwd: string) {
  const bin = folder({
    "tfplan-lint": `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`,
    terraform: `#!/bin/sh\ncase "$*" in\n  "show -json "*tfplan) cat "${join(CASES, "helm-json-array-value/plan.json")}" ;;\n  "plan -json") cat "${FAILED}/plan-log.jsonl" ;;\n  "plan -out=tfplan") cp "$(dirname "$0")/binary" tfplan ;;\n  *) exit 3 ;;\nesac\n`,
    binary: BLANK_BINARY_PLAN,
  });
  for (const name of readdirSync(bin)) chmodSync(join(bin, name), 0o755);
  return run("bash", ["-c", command], cwd, { env: { PATH: `${bin}:${process.env.PATH}` } });
}

describe.each(PAGES.filter((page) => page !== "docs/ci.md"))("%s", (page) => {
  test("shows what its commands print, and links to files that exist", async () => {
    let text = read(page);
    for (const { whole, code, fixture } of blocksOf(page, "console")) {
      let shown = "";
      for (const [, command = ""] of code.matchAll(/^\$ (.*)$/gm))
        shown += `$ ${command}\n${(await shell(`${command} 2>&1`, copyOf(fixture!))).stdout}`;
      text = text.replace(whole, () => `\`\`\`console\n${shown}\`\`\``);
    }

    await expect(text).toMatchFileSnapshot(join(ROOT, page));
    expect(
      [...text.matchAll(/\]\(([^)#:]+)(#.*?)?\)/g)]
        .map(([, path = ""]) => path)
        .filter((path) => !existsSync(join(ROOT, dirname(page), path))),
    ).toEqual([]);
    for (const { code, fixture } of blocksOf(page, "hcl").filter((block) => block.fixture))
      expect(read(`fixtures/cases/${fixture}/main.tf`)).toContain(code);
  });

  test.for(
    blocksOf(page, "sh")
      .map(({ code }) => code.trim().split("\n"))
      .map((lines) => ({ first: lines[0], lines })),
  )("$first and what follows it work", async ({ lines }) => {
    const cwd = copyOf("helm-json-array-value");
    for (const line of lines) {
      // .ci/run runs these, or they are far too long for a test.
      const script = /^npm (?:run )?([a-z]+)/.exec(line)?.[1];
      if (script) expect(["ci", "install", ...Object.keys(JSON.parse(read("package.json")).scripts)]).toContain(script);
      else
        expect(await shell(line, line.startsWith("node dist/") ? ROOT : cwd), line).toMatchObject({
          code: expect.toBeOneOf([0, 1]),
          stderr: expect.not.stringMatching(/nothing was|rror/),
        });
    }
  });
});

test("the manual names every flag of --help", async () => {
  const manual = PAGES.map(read).join("\n");
  const flags = (await cli(ROOT, ["--help"])).stdout.match(/(?<=^ {2})--[a-z-]+/gm) ?? [];

  expect(flags).toContain("--format");
  expect(flags.filter((flag) => !new RegExp(`${flag}(?![a-z-])`).test(manual))).toEqual([]);
});

test("each link to a heading has its heading", () => {
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title = ""]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken: string[] = [];
  for (const page of [...PAGES, ...RULES.map((rule) => rule.page)])
    for (const [link, path, anchor = ""] of read(page).matchAll(/\]\(([^)#:]*)#(.*?)\)/g))
      if (!anchorsOf(path ? join(dirname(page), path) : page).includes(anchor)) broken.push(`${page}: ${link}`);

  expect(broken).toEqual([]);
});

test("the JSON Schemas are those of the code", async () => {
  for (const [name, schema] of [
    ["config", editorSchema(RULES)],
    ["report", z.toJSONSchema(reportSchema, { io: "input" })],
  ] as const) {
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(join(ROOT, `docs/${name}.schema.json`));
  }
});

describe("docs/configuration.md", () => {
  const [config, hook] = blocksOf("docs/configuration.md", "yaml").map(({ code }) => code) as [string, string];

  test("its configuration takes effect, and meets the schema for editors", async () => {
    const report = await cliReport(copyOf("kubernetes-ingress-backend-typo", { ".tfplan-lint.yaml": config }), [
      "plan.json",
    ]);

    expect(report.findings).toContainEqual(expect.objectContaining({ rule: "required-metadata", severity: "warning" }));
    const validate = new Ajv2020().compile(JSON.parse(read("docs/config.schema.json")));
    expect([validate(parse(config)), validate({ rules: { nothing: "off" } })]).toEqual([true, false]);
  });

  test("its comments suppress", async () => {
    const report = await cliReport(folder({ "main.tf": blocksOf("docs/configuration.md", "hcl")[0]!.code }), ["."]);

    expect([report.findings, report.suppressed.map(({ rule }) => rule)]).toEqual([
      [],
      ["helm-release-name", "helm-set-syntax"],
    ]);
  });

  test("its hook is defined, and fails on a faulty file", async () => {
    const { id, entry, files } = parse(read(".pre-commit-hooks.yaml"))[0];
    const root = copyOf("helm-set-commas", { "main.tf": 'resource "helm_release" "a" {\n  name = "A"\n}\n' });
    const changed = readdirSync(root).filter((name) => new RegExp(files).test(name));

    expect(parse(hook).repos[0].hooks).toEqual([{ id }]);
    expect(await shell(`"${join(ROOT, entry)}" ${changed.join(" ")}`, root)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("helm-release-name"),
    });
  });
});

test("docs/limits.md states each limit", () => {
  const { nesting, stringLength, yamlLength, yamlNodes, listIndex, renderSeconds } = LIMITS;

  for (const text of [
    `${nesting} levels`,
    `${stringLength >> 20} MiB`,
    `${yamlLength >> 20} MiB`,
    yamlNodes.toLocaleString("en"),
    listIndex.toLocaleString("en"),
    `${renderSeconds} s`,
  ]) {
    expect(read("docs/limits.md")).toContain(text);
  }
});

test.each(readdirSync(join(ROOT, "fixtures/formats")))(
  "what users stored in format %s still opens whole",
  async (version) => {
    const stored = (name: string) => join(ROOT, "fixtures/formats", version, name);

    const reopened = await cli(ROOT, ["report", stored("report.json"), "--format=json"]);
    const checked = await cliReport(join(CASES, "helm-set-commas"), [
      "plan.json",
      "--no-charts",
      `--config=${stored("config.yaml")}`,
      `--baseline=${stored("baseline.json")}`,
    ]);

    expect(JSON.parse(reopened.stdout)).toMatchObject(JSON.parse(readFileSync(stored("report.json"), "utf8")));
    expect([checked.code, checked.findings]).toEqual([0, []]);
  },
);
