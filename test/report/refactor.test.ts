import { join } from "node:path";
import { expect, test } from "vitest";
import { format, lint as lintFiles } from "../../src/index.js";
import { markdown } from "../../src/report/markdown/index.js";
import type { Change, Report } from "../../src/report/schema.js";
import { HAS_HELM, lint } from "../support/lint.js";
import { create, destroy, plan } from "../support/plan.js";
import { releaseOf } from "../support/releases.js";
import { change, plan as planReport, report, times } from "../support/report.js";
import { unfolded } from "../support/report-html.js";

const comment = (of: Report): string => [...markdown(of)].join("");
const commentOn = (changes: Change[]): string => comment(report({ plans: [planReport({ changes })] }));
const lineCount = (text: string): number => text.trimEnd().split("\n").length;

function recorded(name: string): Promise<Report> {
  return lintFiles({ plans: ["plan.json"], cwd: join(import.meta.dirname, "../../fixtures/cases", name) });
}

test.skipIf(!HAS_HELM)("four releases that change their address with no moved blocks fit on a screen", async () => {
  const found = await recorded("terraform-rename-four-releases-into-module");
  const text = comment(found);

  expect(lineCount(text)).toBeLessThanOrEqual(57);
  expect(lineCount([...format(found, "terminal")].join(""))).toBeLessThanOrEqual(43);
  expect(text).not.toContain("<details");
  expect(text.match(/^#### ❌/gm)).toHaveLength(1);
  for (const name of ["cart", "mail", "pay", "shop"]) {
    const [from, to] = [`helm_release.${name}`, `module.app["${name}"].helm_release.this`];
    expect(text).toContain(`**destroy** | \`${from}\` | no \`moved\` block to \`${to}\``);
    expect(text).toContain(`moved {\n  from = ${from}\n  to   = ${to}\n}`);
    expect(text).toContain(`**Deleted** · Secret \`${name}\` · ConfigMap \`${name}\` · Service`);
  }
  expect(text.match(/to be installed again with the same values/g)).toHaveLength(1);
  expect(text).not.toMatch(/#### Changes|The same for|\b0 of /);
  expect(found.findings).toHaveLength(4);
  expect(found.plans[0]?.changes.filter(({ diff }) => diff.length > 0)).toHaveLength(8);
});

test("with moved blocks, each release is one line", async () => {
  const text = comment(await recorded("terraform-clean-four-releases-moved-into-module"));

  expect(text.match(/^- `helm_release\.(\w+)` → `module\.app\["\1"\]\.helm_release\.this`$/gm)).toHaveLength(4);
  expect(text.slice(text.indexOf("#### Changes"))).toMatch(/^#### Changes\n\n➡️ move 4 resources:\n\n(- .*\n){4}\n</);
});

test("a release that also changes on its way shows only what differs, and no secret of either side", async () => {
  const old = releaseOf([], { timeout: 1, description: "marked-before" });
  const next = releaseOf([], { timeout: 2, description: "plain" });
  const changes = [
    destroy("helm_release.a", old, { sensitive: { description: true } }),
    create("helm_release.b", next),
  ];

  const text = comment(await lint(plan(changes), { charts: false }));

  expect(text).toContain("destroy and recreate <code>helm_release.a</code> → <code>helm_release.b</code>");
  expect(text).toContain(
    "```diff\n- description = (sensitive)\n+ description = (sensitive)\n- timeout = 1\n+ timeout = 2\n```",
  );
  expect(text).not.toMatch(/➕|marked-before/);
});

test.each([
  { from: "hunter2-marked", to: "b", successor: undefined },
  { from: "a", to: "hunter2-marked", successor: undefined },
  { from: "a", to: "b", successor: 'helm_release.next["b"]' },
])("a move from key $from to $to is linked only if no key is hidden", async ({ from, to, successor }) => {
  const changes = [
    destroy(`helm_release.old["${from}"]`, releaseOf([])),
    create(`helm_release.next["${to}"]`, releaseOf([])),
    create(
      "helm_release.db",
      releaseOf([], { name: "db", set_sensitive: [{ name: "pass", value: "hunter2-marked" }] }),
    ),
  ];

  const found = await lint(plan(changes), { charts: false });

  expect(found.plans[0]?.changes.find(({ action }) => action === "delete")?.successor?.address).toBe(successor);
  expect(JSON.stringify(found)).not.toContain("hunter2");
});

test("a destroy and a create of different objects stay apart", async () => {
  const changes = [
    destroy("helm_release.a", releaseOf([])),
    create("helm_release.b", releaseOf([], { name: "other" })),
  ];

  expect(comment(await lint(plan(changes), { charts: false }))).toMatch(/🗑️ destroy <code>.*➕ create <code>/s);
});

test("resources with the same edit share one diff, and each is named", () => {
  const other = change({ address: "a.other", diff: [{ path: "version", before: '"1"', after: '"3"' }] });
  const text = commentOn([...times(3, (index) => change({ address: `a.r${index}` })), other]);

  expect(text.match(/```diff/g)).toHaveLength(2);
  expect(text).toMatch(/a\.r0<\/code> and <b>2 more.*- `a\.r1`\n- `a\.r2`.*a\.other/s);
});

test("a large destroyed resource shows what names its object", () => {
  const diff = [...times(30, (index) => `setting_${index}`), "id"].map((path) => ({ path, before: '"x"' }));
  const text = commentOn([change({ address: "a.db", action: "delete", diff })]);

  expect(text).toContain('```diff\n- id = "x"\n# … and 30 more attributes, which --format json lists\n```');
  expect(unfolded(text)).toContain("a.db");
});

test("the unknown arguments of a new resource share a line", () => {
  const diff = ["name", "vpc_id"].map((path) => ({ path, after: "(known after apply)" }));

  expect(commentOn([change({ action: "create", diff })])).toContain("\n# known after apply: name, vpc_id\n");
});

test.each(["(sensitive)", '"a long val…'])("resources that are only alike as %s are not called the same", (after) => {
  const alike = (value: string) =>
    times(2, (index) => change({ address: `a.r${index}`, diff: [{ path: "x", after: value }] }));

  expect(commentOn(alike(after))).toContain("may differ between these resources");
  expect(commentOn(alike('"plain"'))).not.toContain("may differ");
});

test("where the table of destroyed resources is shortened, each new address is still named", () => {
  const moved = times(30, (index) =>
    change({ address: `a.r[${index}]`, action: "delete", successor: { address: `a.s[${index}]`, diff: [] } }),
  );

  expect(commentOn(moved)).toContain("- `a.r[29]` → `a.s[29]`");
});
