import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { RULES } from "../../rules/index.js";
import type { Report } from "../../src/report/schema.js";
import { causesOf } from "../../src/report/tally.js";
import { diagnostic } from "../../src/report/terminal/diagnostic.js";
import { HAS_API_SERVER, TestCluster } from "../live/cluster.js";
import { CASES, folder, ROOT } from "../support/files.js";
import { HAS_HELM, lint } from "../support/lint.js";
import { create, destroy, plan, replace, UNKNOWN } from "../support/plan.js";

// Keeps each rule's page true. With -u, vitest rewrites the head and the output of each page, and docs/rules.md.
//
// A comment on a line of its own says what a page's example runs on:
//   (none)                        the page's HCL alone, and the fix must then give nothing
//   <!-- file: PATH -->           the same, beside an empty file that the fix moves away
//   <!-- case: NAME [ADDRESS] --> a recorded case, which must hold the page's HCL
//   <!-- built -->                the page's HCL, with its plan from BUILT
// <!-- rendered --> renders the charts for a rule that does not always need them.
// A yaml block in the example is the configuration. A diff block in the fix is applied to the example.

type Rule = (typeof RULES)[number];

const BUILT: Record<string, object> = {
  "deletion-guard": plan([
    replace(
      "aws_db_instance.orders",
      { identifier: "orders", deletion_protection: true, storage_encrypted: false },
      { deletion_protection: false, storage_encrypted: true },
    ),
  ]),
  "not-on-offer": plan([create("aws_lambda_function.report", { function_name: "report", runtime: "python3.7" })]),
  "cloud-race": plan([
    create("aws_iam_role.web", { name: "web" }),
    create("aws_iam_role_policy.logs", { name: "logs", role: "web" }),
  ]),
  "workload-identity": plan([
    create("aws_iam_role.web", {
      name: "web",
      arn: UNKNOWN,
      assume_role_policy: JSON.stringify({
        Statement: {
          Effect: "Allow",
          Action: "sts:AssumeRoleWithWebIdentity",
          Condition: { StringEquals: { "oidc.test:sub": "system:serviceaccount:default:web" } },
        },
      }),
    }),
    create("kubernetes_service_account_v1.web", {
      metadata: [{ name: "web", namespace: "shop", annotations: { "eks.amazonaws.com/role-arn": UNKNOWN } }],
    }),
  ]),
  "protected-resource": plan([destroy("aws_kms_key.backups", {}), destroy("aws_kms_alias.backups", {})]),
};

const WITHOUT_PLAN = ["plan or sources", "plan or log", "sources"];
const WITH_PLAN = ["plan", "plan and chart", "plan and cluster"];

const read = (...path: string[]) => readFileSync(join(ROOT, ...path), "utf8");
const sectionOf = (page: string, title: string) => page.split(/^## /m).find((each) => each.startsWith(`${title}\n`));
const commentOf = (page: string, name: string) => new RegExp(`^<!-- ${name}: (.*) -->$`, "m").exec(page)?.[1];
const needsOf = (page: string) => /^Worst severity: \w+\. Needs: (.*)\.$/m.exec(page)?.[1] ?? "";

function blockOf(page: string, title: string, language: string): string | undefined {
  return new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "ms").exec(sectionOf(page, title) ?? "")?.[1];
}

/** The example as the fix leaves it. */
function corrected(page: string): string {
  const [example = "", diff] = [blockOf(page, "Example", "hcl"), blockOf(page, "Fix", "diff")];
  if (!diff) return blockOf(page, "Fix", "hcl") ?? example;
  const lines = diff.trimEnd().split("\n");
  const without = (mark: string) => lines.flatMap((line) => (line.startsWith(mark) ? [] : line.slice(1))).join("\n");
  expect(example).toContain(without("+"));
  return example.replace(without("+"), () => without("-"));
}

function linesOf(hcl: string): string[] {
  return hcl
    .split("\n")
    .map((line) => line.trim().replace(/\s+/g, " "))
    .filter((line) => line && !line.startsWith("#"));
}

function recordedLines(name: string): string[] {
  const files = readdirSync(join(CASES, name), { recursive: true, encoding: "utf8" });
  return files
    .filter((file) => /\.(tf|tfvars)$/.test(file))
    .flatMap((file) => linesOf(readFileSync(join(CASES, name, file), "utf8")));
}

function printed({ findings }: Report): string {
  return causesOf(findings)
    .map((cause) => diagnostic(cause, { width: 80, colour: false }, false))
    .join("")
    .trimEnd();
}

async function outputOf({ id }: Rule, page: string): Promise<string> {
  const example = blockOf(page, "Example", "hcl") ?? "";
  const config = parse(blockOf(page, "Example", "yaml") ?? "") ?? undefined;
  const options = { rule: id, config, charts: needsCharts(page) };
  const [recorded, address] = commentOf(page, "case")?.split(" ") ?? [];
  const fixed = corrected(page);
  if (recorded) {
    const known = recordedLines(recorded);
    expect(linesOf(example).filter((line) => !known.includes(line))).toEqual([]);
    const live = needsCluster(page);
    if (live) await (await TestCluster.use()).prepare(recorded, "default");
    const report = await lint(recorded, { ...options, live });
    return printed({ ...report, findings: report.findings.filter((each) => !address || each.address === address) });
  }
  if (page.includes("<!-- built -->\n"))
    return printed(await lint(folder({ "main.tf": example, "plan.json": BUILT[id] ?? {} }), options));

  const after = await lint(folder({ "main.tf": fixed }), options);
  expect(after.findings).toEqual([]);
  // A fix that does not parse would get a notice.
  expect(after.plans[0]?.notices).toEqual([]);
  const file = commentOf(page, "file");
  return printed(await lint(folder({ "main.tf": example, ...(file && { [file]: "" }) }), options));
}

function needsCluster(page: string): boolean {
  return needsOf(page) === "plan and cluster";
}

function needsCharts(page: string): boolean {
  return needsOf(page) === "plan and chart" || page.includes("<!-- rendered -->\n");
}

describe.each(RULES)("$id", (rule) => {
  const options = Object.entries(z.toJSONSchema(rule.options, { io: "input" }).properties ?? {});

  test("has a test and a page with every section", () => {
    const page = read(rule.page);

    expect(read("test", rule.page.replace(/\.md$/, ".test.ts"))).toContain(`testRule("${rule.id}"`);
    expect(page.match(/(?<=^## ).*/gm)).toEqual([
      "What happens",
      "Example",
      "Fix",
      ...(options.length > 0 ? ["Options"] : []),
      "When to ignore",
    ]);
    // A fence that does not start its line leaves the rest of the page inside the block.
    expect(page).not.toMatch(/.```/);
    expect(rule.withoutPlan ? WITHOUT_PLAN : WITH_PLAN).toContain(needsOf(page));
  });

  test("lists its options", () => {
    const rows = options.map(([name, schema]) => {
      const { default: fallback, description } = schema as z.core.JSONSchema.JSONSchema;
      return `- \`${name}\` (default \`${JSON.stringify(fallback)}\`): ${description}`;
    });

    expect(
      sectionOf(read(rule.page), "Options")
        ?.replaceAll("\n  ", " ")
        .match(/^- `.*/gm) ?? [],
    ).toEqual(rows);
  });

  const cannotRender = !HAS_HELM && existsSync(join(ROOT, rule.page)) && needsCharts(read(rule.page));
  const cannotAsk = !HAS_API_SERVER && existsSync(join(ROOT, rule.page)) && needsCluster(read(rule.page));
  test.skipIf(cannotRender || cannotAsk)("shows its summary, its severity and what it really prints", async () => {
    const page = read(rule.page);
    const output = await outputOf(rule, page);
    const summary = rule.summary.replace(/(?=.{81})(.{1,80}) /, "$1\n");
    const head = `# ${rule.id}\n\n${summary}\n\nWorst severity: ${rule.severity}. Needs: ${needsOf(page)}.\n\n`;
    const body = page.slice(page.indexOf("## ")).replace(/^```text\n.*?^```$/ms, () => `\`\`\`text\n${output}\n\`\`\``);

    expect(output).toMatch(/^ {2}fix: \S/m);
    expect(blockOf(page, "Example", "text")).toBeDefined();
    await expect(head + body).toMatchFileSnapshot(join(ROOT, rule.page));
  });
});

test("every page belongs to a rule", () => {
  const pages = readdirSync(join(ROOT, "rules"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => `rules/${file.replaceAll("\\", "/")}`);

  expect(pages.sort()).toEqual(RULES.map(({ page }) => page).sort());
});

test("docs/rules.md lists every rule", async () => {
  const rows = RULES.map(
    ({ id, page, severity, summary }) =>
      `| [${id}](../${page}) | ${severity} | ${needsOf(read(page))} | ${summary} |\n`,
  );
  const table = `| Rule | Worst | Needs | Summary |\n| --- | --- | --- | --- |\n${rows.join("")}`;

  await expect(read("docs/rules.md").replace(/^\| Rule \|.*\n(\|.*\n)*/m, () => table)).toMatchFileSnapshot(
    join(ROOT, "docs/rules.md"),
  );
});
