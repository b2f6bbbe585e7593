import { expect, test } from "vitest";
import { ANSWERS, BOT, sha, startGitHub } from "../support/github.js";
import { change, finding, plan, report, suppression, times } from "../support/report.js";
import { foldsAreClosed, html, textOf } from "../support/report-html.js";
import { post, runOn } from "./deliver.js";

const clean = report();
const faulty = report({ findings: [finding()] });

test("creates one comment, then edits it in place", async () => {
  const github = await startGitHub();
  await post(github, faulty);
  expect(github.body).toMatch(/^### ❌ `prod`: 1 problem will stop the apply\n/);
  expect(github.body).toContain(`/acme/infra/blob/${sha("a")}/infra/main.tf#L12`);

  await post(github, clean);
  expect(github.body).toContain("no problems found");
  expect(github.writes).toEqual(["issues/create-comment", "issues/update-comment"]);
});

test("makes no edit when only the run and its artifact differ", async () => {
  const github = await startGitHub();
  const context = (id: number) => ({
    runUrl: `${github.server}/runs/${id}`,
    artifactUrl: `${github.server}/artifacts/${id}`,
  });
  await post(github, faulty, { ...runOn(sha("a"), 1), context: context(1) });
  const { outcome } = await post(github, faulty, { ...runOn(sha("a"), 2), context: context(2) });
  expect(outcome).toBe("unchanged");
  expect(github.writes).toHaveLength(1);
});

test("finds its comment on the third page, among comments with no author or body", async () => {
  const github = await startGitHub();
  times(230, (index) => github.add(index % 2 ? "Looks good" : undefined, index % 3 ? "reviewer" : null));
  await post(github, faulty);
  expect((await post(github, clean)).outcome).toBe("updated");
  expect(github.comments).toHaveLength(231);
});

test("leaves alone a copy by someone else, and a quotation by the same bot", async () => {
  const github = await startGitHub();
  await post(github, faulty);
  const { body } = github.comments.pop()!;
  const others = structuredClone([
    github.add(body, "reviewer"),
    github.add(`${body}\n\nQuoted by another workflow`, BOT),
  ]);
  expect((await post(github, clean)).outcome).toBe("created");
  expect(github.comments.slice(0, 2)).toEqual(others);
});

test("keeps one comment for each key, whatever the key holds", async () => {
  const github = await startGitHub();
  const keys = ["prod-eu", "prod", "prod x", "a --> <b>@team", "a\nb", "k".repeat(70_000)];
  for (const result of [faulty, clean]) {
    for (const key of keys) await post(github, result, { comment: { key, on: "always" } });
  }
  expect(github.comments.map(({ body }) => textOf(html(body!)).trim().endsWith("Terraform 1.15.0"))).toEqual(
    keys.map(() => true),
  );
});

test.each([
  { login: "deploy-app[bot]", graphql: true },
  { login: "machine-user", graphql: false },
  { login: BOT, graphql: false },
])("knows its own comment as $login (GraphQL: $graphql)", async ({ login, graphql }) => {
  const github = await startGitHub();
  github.login = login;
  if (!graphql) github.fail("graphql", ANSWERS.readOnly, 10);
  await post(github, faulty);
  expect((await post(github, clean)).outcome).toBe("updated");
});

test("takes over a comment whose state is damaged", async () => {
  const github = await startGitHub();
  github.add("Old\n<!-- tfplan-lint key=prod not-state -->\r\n");
  await post(github, faulty);
  expect(github.body).toContain("will stop the apply");
});

test.each([
  { name: "an older run of an older commit", head: "b", first: ["b", 2], second: ["a", 1], outcome: "superseded" },
  { name: "an older run of the same commit", head: "a", first: ["a", 2], second: ["a", 1], outcome: "superseded" },
  {
    name: "an older run, when neither is the head",
    head: "c",
    first: ["b", 2],
    second: ["a", 1],
    outcome: "superseded",
  },
  { name: "a later run of an older commit", head: "b", first: ["b", 1], second: ["a", 2], outcome: "superseded" },
  { name: "a rerun after a push back to its commit", head: "a", first: ["b", 2], second: ["a", 1], outcome: "updated" },
] as const)("$name is $outcome", async ({ head, first, second, outcome }) => {
  const github = await startGitHub();
  github.push(sha(head));
  await post(github, faulty, runOn(sha(first[0]), first[1]));
  expect((await post(github, clean, runOn(sha(second[0]), second[1]))).outcome).toBe(outcome);
  expect(github.body.includes("no problems found")).toBe(outcome === "updated");
});

test("parallel jobs end with one comment, the latest run's", async () => {
  const github = await startGitHub();
  github.fail("issues/list-comments", { status: 200, body: [] }, 2);
  await Promise.all([post(github, clean, runOn(sha("a"), 1)), post(github, faulty, runOn(sha("a"), 2))]);
  expect(github.body).toContain("will stop the apply");
});

test("posts again if the comment is deleted just before the edit", async () => {
  const github = await startGitHub();
  await post(github, faulty);
  github.fail("issues/update-comment", (proceed) => {
    github.comments = [];
    return proceed();
  });
  await post(github, clean);
  expect(github.body).toContain("no problems found");
});

test.each([
  { on: "findings", name: "changes", result: report({ plans: [plan({ changes: [change()] })] }), outcome: "skipped" },
  { on: "changes", name: "changes", result: report({ plans: [plan({ changes: [change()] })] }), outcome: "created" },
  { on: "changes", name: "nothing", result: clean, outcome: "skipped" },
  { on: "findings", name: "a finding", result: faulty, outcome: "created" },
  { on: "findings", name: "a suppression", result: report({ suppressed: [suppression()] }), outcome: "created" },
  {
    on: "findings",
    name: "a partial plan",
    result: report({ plans: [plan({ status: "partial" })] }),
    outcome: "created",
  },
  { on: "findings", name: "a failure", result: { failure: "No plan." }, outcome: "created" },
] as const)("commenting on $on, with $name, is $outcome", async ({ on, result, outcome }) => {
  const github = await startGitHub();
  expect((await post(github, result, { comment: { key: "prod", on } })).outcome).toBe(outcome);
  expect(github.comments).toHaveLength(outcome === "created" ? 1 : 0);
});

test("a clean run that would create no comment still updates an old one", async () => {
  const github = await startGitHub();
  await post(github, faulty);
  await post(github, clean, { comment: { key: "prod", on: "findings" } });
  expect(github.body).toContain("no problems found");
});

test("a run that could not check replaces a green comment", async () => {
  const github = await startGitHub();
  await post(github, clean);
  const { log, summary } = await post(github, { failure: "plan.out is a binary plan" });
  expect(github.body).toMatch(/^### ❌ tfplan-lint could not check the plan\n\n```text\nplan.out is a binary plan/);
  expect(summary()).toContain("binary plan");
  expect(log).toContain("::error title=tfplan-lint could not check the plan::plan.out is a binary plan");
});

test("a huge report fits the comment with its history, and the job summary", async () => {
  const github = await startGitHub();
  const huge = (push: string) =>
    report({
      findings: times(900, (index) => finding({ title: `${push} 数据 ${index ** 5}` })),
      plans: [plan({ changes: times(12_000, (index) => change({ address: `helm_release.web["数据${index}"]` })) })],
    });
  await post(github, huge("first"), runOn(sha("b"), 1));
  const { outcome, summary } = await post(github, huge("second"), runOn(sha("a"), 2));
  expect(outcome).toBe("updated");
  expect(Buffer.byteLength(github.body)).toBeGreaterThan(60_000);
  expect(foldsAreClosed(github.body)).toBe(true);
  expect(Buffer.byteLength(summary())).toBeGreaterThan(1_000_000);
  expect(Buffer.byteLength(summary())).toBeLessThanOrEqual(1_048_576);
});
