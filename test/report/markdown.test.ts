import { expect, test } from "vitest";
import { type MarkdownContext, markdown } from "../../src/report/markdown/index.js";
import type { Report } from "../../src/report/schema.js";
import { change, finding, location, plan, report, route, suppression, times } from "../support/report.js";
import { html, textOf, unfolded } from "../support/report-html.js";

function render(parts: Partial<Report>, context?: MarkdownContext): string {
  return [...markdown(report(parts), context)].join("");
}

const quiet = finding({ title: "A key is ignored", impact: "silent" });
const warning = finding({ title: "A Service is probably missing", severity: "warning", impact: "silent" });
const note = finding({ title: "An index is fragile", severity: "note", impact: "later" });
const undecided = {
  rule: "helm-set-syntax",
  plan: "prod",
  address: "helm_release.db",
  reason: "The value is unknown until apply.",
};

test("a report with every section", async () => {
  const context = {
    server: "https://github.com",
    repository: "acme/infra",
    commit: "a".repeat(40),
    runUrl: "https://github.com/acme/infra/actions/runs/1",
    artifactUrl: "https://github.com/acme/infra/actions/runs/1/artifacts/2",
    docsUrl: "https://github.com/OWNER/tfplan-lint/blob/v0",
  };
  const error = finding({
    evidence: ["hosts = a.example.com,b.example.com"],
    related: [location({ line: 30, endLine: 32, label: "the value comes from here" })],
    fix: { text: "Escape the comma:", hcl: 'value = "a.example.com\\\\,b.example.com"', automatic: true },
  });
  const changes = [
    change({
      diff: [
        { path: "values.hosts[0]", before: '"- a"' },
        { path: "values.replicas", before: "2", after: "3" },
      ],
    }),
    change({
      address: "aws_db_instance.orders",
      action: "replace",
      forcedBy: ["engine"],
      diff: [{ path: "engine", before: '"mysql"', after: '"postgres"', forcesReplacement: true }],
    }),
    change({ address: "aws_s3_bucket.logs", action: "delete", reason: "no longer in the configuration", diff: [] }),
    change({ address: "aws_vpc.main", action: "no-op", movedFrom: "aws_vpc.this", diff: [] }),
  ];
  const routes = [
    route({ release: "helm_release.web" }),
    route({ path: "/api", service: "api", state: "broken" }),
    route({ path: "/old", change: "unchanged" }),
  ];
  const text = render(
    {
      findings: [note, warning, error],
      suppressed: [suppression({ by: "comment", location: location({ line: 4, endLine: 4 }) })],
      unchecked: [{ ...undecided, remedy: "Plan again after the database exists." }],
      plans: [
        plan({
          changes,
          routes,
          drift: [change()],
          outputs: [{ path: "url", after: "(known after apply)" }],
          notices: ["No chart was rendered."],
        }),
      ],
    },
    context,
  );
  await expect(text).toMatchFileSnapshot("snapshots/every-section.md");
});

test.each<[string, Partial<Report>]>([
  ["✅ `prod`: no problems found", {}],
  ["✅ `prod`: no problems found", { findings: [note] }],
  [
    "❌ `prod`: 1 problem will stop the apply, 1 will go wrong quietly, plus 1 warning",
    { findings: [finding(), quiet, warning] },
  ],
  ["❌ `prod`: 1 problem will go wrong quietly", { findings: [quiet], verdict: "pass" }],
  ["⚠️ `prod`: 1 problem will probably go wrong quietly", { findings: [warning] }],
  ["❌ `prod`: 1 problem will probably go wrong quietly", { findings: [warning], verdict: "fail" }],
  ["❌ `prod`: 1 check could not be decided", { unchecked: [undecided], verdict: "fail" }],
  ["❌ `prod`: the plan failed", { plans: [plan({ status: "errored" })] }],
  ["⚠️ `prod`: the plan is partial", { plans: [plan({ status: "partial" })] }],
  ["⚠️ `prod`: only the plan's log was checked", { plans: [plan({ input: "log" })] }],
  ["⚠️ `prod`: only the sources were checked", { plans: [plan({ input: "sources" })] }],
  ["❌ 2 plans: 1 failed", { plans: [plan(), plan({ name: "dev", status: "errored" })] }],
  [
    "✅ `prod`: no problems found, but 1 resource will be destroyed",
    { plans: [plan({ changes: [change({ action: "delete" })] })] },
  ],
  [
    "❌ `prod`: the plan failed on 1 problem",
    { plans: [plan({ status: "errored" })], findings: [finding({ impact: "plan" })] },
  ],
  ["⚠️ 0 plans: nothing was checked", { plans: [] }],
])("opens with %s (case %#)", (line, parts) => {
  expect(render(parts).split("\n")[0]).toBe(`### ${line}`);
});

test.each([
  ["No changes", plan()],
  ["1 to import", plan({ changes: [change({ action: "no-op", imported: true })] })],
  ["1 to create · 1 to forget", plan({ changes: [change({ action: "forget" }), change({ action: "create" })] })],
  ["1 other change", plan({ changes: [change({ action: "other" })] })],
  ["1 output to change", plan({ outputs: [{ path: "url", after: "1" }] })],
  ["Changes not known", plan({ input: "sources" })],
])("counts %s", (line, only) => {
  expect(render({ plans: [only] }).split("\n")[2]).toBe(line);
});

test("errors and losses are in sight, and the rest is folded", () => {
  const changes = [
    ...times(20, (index) => change({ address: `a.b[${index}]` })),
    change({ address: "a.db", action: "replace", forcedBy: ["engine"] }),
  ];
  const visible = unfolded(render({ findings: [quiet, warning, note], plans: [plan({ changes })] }));
  expect(visible).toMatch(/replace\s+a\.db\s+forced by engine[\s\S]*A key is ignored/);
  expect(visible).not.toMatch(/probably missing|fragile|a\.b\[0/);
});

test("many destroyed instances of one block share a row, and each keeps its diff", () => {
  const changes = times(300, (index) => change({ address: `module.team["t${index}"].a.b`, action: "delete" }));
  const text = render({ plans: [plan({ changes: [...changes, change({ address: "a.db", action: "delete" })] })] });
  expect(unfolded(text)).toMatch(/300 × module\.team\[\*\]\.a\.b\["t0"\][\s\S]*a\.db/);
  expect(textOf(html(text))).toContain('module.team["t299"].a.b');
});

test("forty instances are one entry", () => {
  const text = render({ findings: times(40, (index) => finding({ address: `helm_release.web[${index}]` })) });
  expect(text.match(/^#### /gm)).toHaveLength(1);
  expect(unfolded(text)).toMatch(/1 problem will[\s\S]*helm_release\.web\[0\] and 39 more/);
  expect(text).toContain("helm_release.web[39]");
});

test("with no links, a finding names its line and the command that explains it", () => {
  expect(render({ findings: [finding()] })).toContain(
    "`infra/main.tf:12` · `helm_release.web` · `tfplan-lint explain helm-set-syntax`",
  );
});

test("many plans get a row each, failures first, and unchanged ones a count", () => {
  const plans = [
    plan({ name: "dev", changes: [change()] }),
    plan({ name: "a" }),
    plan({ name: "b" }),
    plan({ name: "edge", status: "partial" }),
    plan(),
  ];
  expect(render({ plans, findings: [finding()] })).toContain(
    [
      "| ❌ | `prod` | 1 error | No changes |",
      "| ⚠️ | `edge` | the plan is partial | Changes not known |",
      "| ✅ | `dev` | none | 1 to update |",
      "",
      "2 plans with no changes.",
    ].join("\n"),
  );
});

test("a large report comes in small pieces", () => {
  const pieces = [
    ...markdown(report({ plans: [plan({ changes: times(12_000, (index) => change({ address: `a.b[${index}]` })) })] })),
  ];
  expect(pieces.filter((piece) => piece.includes("```diff"))).toHaveLength(12_000);
});

test("a long plan of few blocks is summed up in sight", () => {
  const changes = times(2000, (index) => change({ address: `module.team["t${index}"].a.b` }));
  expect(unfolded(render({ plans: [plan({ changes })] }))).toMatch(/update\s+module\.team\[\*\]\.a\.b\s+2,000/);
});

test("plans with no problems are folded after ten rows", () => {
  const text = render({ plans: times(30, (index) => plan({ name: `unit-${index}`, changes: [change()] })) });
  expect(unfolded(text).match(/unit-/g)).toHaveLength(10);
  expect(text).toMatch(/20 more plans[\s\S]*\| `unit-29` \|/);
});

test("a replacement shows its cause first and its new ids last", () => {
  const diff = [
    { path: "id", before: '"a"', after: "(known after apply)" },
    { path: "size", before: "1", after: "2" },
    { path: "zone", before: '"a"', after: "(known after apply)", forcesReplacement: true },
  ];
  expect(render({ plans: [plan({ changes: [change({ action: "replace", diff })] })] })).toContain(
    [
      '- zone = "a"',
      "+ zone = (known after apply)  # forces replacement",
      "- size = 1",
      "+ size = 2",
      '# id = "a" -> (known after apply)',
    ].join("\n"),
  );
});

test("a partial plan says what that means, whatever other notices it has", () => {
  const partial = plan({ status: "partial", notices: ["No sources."] });
  expect(unfolded(render({ plans: [partial] }))).toMatch(/leaves resources out[\s\S]*No sources/);
});
