import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { suggestionsFor } from "../../src/cli/suggestions.js";
import { readRun } from "../../src/forge/run.js";
import { suggest } from "../../src/forge/suggestions/index.js";
import type { Suggestion } from "../../src/forge/suggestions/suggestion.js";
import { newRun } from "../../src/library/lint.js";
import type { Report } from "../../src/report/schema.js";
import { cli, run } from "../support/cli.js";
import { copyOf, folder, ROOT } from "../support/files.js";
import { ANSWERS, type GitHub, pullRequestEvent, sha, startGitHub } from "../support/github.js";
import { job } from "../support/github-job.js";
import { finding, plan, report, times } from "../support/report.js";

const CREATE = "pulls/create-review-comment";

function suggestion(parts: Partial<Suggestion> = {}): Suggestion {
  return {
    path: "main.tf",
    blobs: [sha("1")],
    line: 12,
    before: ["a = 1"],
    after: ["a = 2"],
    finding: finding(),
    ...parts,
  };
}

/** A pull request whose diff shows lines 10 to 59 of main.tf. */
async function pullRequest(): Promise<GitHub> {
  const github = await startGitHub();
  github.files = [{ filename: "main.tf", sha: sha("1"), patch: `@@ -9,0 +10,50 @@ block${"\n+line".repeat(50)}` }];
  return github;
}

async function offer(
  github: GitHub,
  suggestions: Suggestion[],
  { key = "prod", result = report(), commit = sha("a") } = {},
) {
  const lines: string[] = [];
  const run = readRun({}, job(github, pullRequestEvent(commit)).env);
  const timeouts = { request: 60_000, firstRetry: 0, total: 50_000 };
  await suggest(
    { report: result, suggestions, key },
    { run, inActions: true, log: (line) => lines.push(line), timeouts },
  );
  return lines.join("");
}

test("posts a suggestion once, also after a push that moves or outdates it", async () => {
  const github = await pullRequest();
  expect(await offer(github, [suggestion({ before: ["a", "b"] })])).toBe("Suggestions: 1 posted.\n");
  const [comment] = github.reviewComments;
  expect(comment).toMatchObject({ path: "main.tf", start_line: 12, line: 13, side: "RIGHT", commit_id: sha("a") });
  expect(comment!.body).toContain("\n```suggestion\na = 2\n```\n");

  github.push(sha("b"));
  for (const line of [21, null]) {
    comment!.line = line;
    await offer(github, [suggestion({ before: ["a", "b"], line: 20 })], { commit: sha("b") });
  }
  expect(github.writes).toEqual([CREATE]);
});

test.each<Partial<Suggestion>>([
  { line: 9 },
  { line: 60 },
  { line: 59, before: ["a", "b"] },
  { path: "other.tf" },
  { blobs: [sha("2")] },
])("posts nothing for %j", async (parts) => {
  const github = await pullRequest();
  expect(await offer(github, [suggestion(parts)])).toContain("1 outside the diff, or in a file that differs");
  expect(github.writes).toEqual([]);
});

test("tells apart the same change on two lines", async () => {
  const github = await pullRequest();
  await offer(github, [suggestion({ line: 10 }), suggestion({ line: 59 })]);
  expect(await offer(github, [suggestion({ line: 59 })])).toBe("Suggestions: 1 already there; 1 removed.\n");
  expect(github.reviewComments.map(({ line }) => line)).toEqual([59]);
});

test.each([false, true])("jobs share one suggestion until the last drops it (parallel: %s)", async (parallel) => {
  const github = await pullRequest();
  await offer(github, [suggestion()], { key: "staging" });
  if (parallel) github.fail("pulls/list-review-comments", { status: 200, body: [] });
  await offer(github, [suggestion()]);
  await offer(github, [], { key: "other" });
  await offer(github, [], { key: "staging" });
  expect(github.reviewComments).toHaveLength(1);
  await offer(github, []);
  expect(github.reviewComments).toEqual([]);
});

test("keeps a suggestion that has a reply, and a copy by someone else", async () => {
  const github = await pullRequest();
  await offer(github, [suggestion()]);
  const { id, body } = github.reviewComments[0]!;
  github.addReviewComment({ body, line: 12 }, "reviewer");
  github.addReviewComment({ body: "Why?", in_reply_to_id: id }, "reviewer");
  await offer(github, []);
  await offer(github, [suggestion()]);
  expect(github.reviewComments).toHaveLength(3);
});

test.each<{ name: string; result: Report; commit?: string }>([
  { name: "a failed plan", result: report({ plans: [plan({ status: "errored" })] }) },
  { name: "a partial plan", result: report({ plans: [plan({ status: "partial" })] }) },
  { name: "a run with a failure", result: report({ failures: [{ message: "It crashed." }] }) },
  { name: "an undecided check", result: report({ unchecked: [{ ...finding(), reason: "Unknown." }] }) },
  { name: "a run with no sources", result: report({ findings: [finding({ location: undefined })] }) },
  { name: "a run of other plans", result: report({ plans: [plan({ name: "a" }), plan({ name: "b" })] }) },
  { name: "a run of an old commit", result: report(), commit: sha("0") },
])("$name removes nothing", async (setting) => {
  const github = await pullRequest();
  await offer(github, [suggestion()]);
  await offer(github, [], setting);
  expect(github.writes).toEqual([CREATE]);
});

test("a suggestion that was created behind a server error is not posted twice", async () => {
  const github = await pullRequest();
  github.fail(CREATE, (proceed) => proceed() && ANSWERS.serverError(502));
  await offer(github, [suggestion()]);
  expect(github.writes).toEqual([CREATE]);
});

test("says what GitHub refused and what is left, and warns if the token cannot write", async () => {
  const github = await pullRequest();
  const many = times(32, (index) => suggestion({ line: 10 + index }));
  github.fail(CREATE, ANSWERS.tooLong);
  expect(await offer(github, many)).toContain("29 posted; 1 refused by GitHub; 2 left for the next run");
  github.fail(CREATE, ANSWERS.readOnly);
  expect(await offer(github, many)).toMatch(/^::warning title=The suggestions were not posted::.*pull-requests: write/);
});

/** The suggestions for an edit that replaces `from`, or that adds to the end of the file. */
function made(text: string, from: string, to: string, sensitive = false) {
  const cwd = folder({ "main.tf": text, ".git/HEAD": "" });
  const start = from ? text.indexOf(from) : text.length;
  const range = { file: { path: join(cwd, "main.tf"), text }, start, end: start + from.length };
  const state = newRun({ cwd });
  state.secrets.add("correct-horse-battery", true);
  const edits = new Map(times(2, () => [finding(), { range, text: to, sensitive }] as const));
  return suggestionsFor({ edits }, state).map(({ line, before, after }) => ({ line, before, after }));
}

test.each([
  { text: "a = 1\r\nb = 2\r\n", from: "2", to: "3", line: 2, before: ["b = 2"], after: ["b = 3"] },
  {
    text: "a = 1 # x\nb = 2 # y\n",
    from: "2",
    to: "200",
    line: 1,
    before: ["a = 1 # x", "b = 2 # y"],
    after: ["a = 1   # x", "b = 200 # y"],
  },
  { text: "a {\n}\n", from: "", to: "\nb {\n}\n", line: 2, before: ["}"], after: ["}", "", "b {", "}"] },
  { text: "a {\n}", from: "", to: "\n\nb {\n}\n", line: 2, before: ["}"], after: ["}", "", "b {", "}"] },
])("an edit of $text becomes whole, aligned lines", ({ text, from, to, ...lines }) => {
  expect(made(text, from, to)).toEqual([lines]);
});

test.each([
  { text: 'a = "x,y"\n', from: "x,y", to: "x", sensitive: true },
  { text: 'a = "correct-horse-battery"\n', from: "correct-horse-battery", to: "x" },
  { text: 'a = "x"\n', from: "x", to: "correct-horse-battery" },
  { text: 'a        = 1     # x\npassword = "abc" # y\n', from: "1", to: "123456789" },
])("an edit of $text that touches a secret gives no suggestion", ({ text, from, to, sensitive }) => {
  expect(made(text, from, to, sensitive)).toEqual([]);
});

/** A pull request that adds a recorded case, whose main.tf has the id that git gives it. */
async function addedCase() {
  const github = await startGitHub();
  const cwd = copyOf("helm-set-commas", { ".git/HEAD": "" });
  const lines = readFileSync(join(cwd, "main.tf"), "utf8").split("\n");
  const id = execFileSync("git", ["hash-object", "--stdin"], { input: lines.join("\n"), encoding: "utf8" }).trim();
  const added = lines.slice(0, -1).map((line) => `\n+${line}`);
  github.files = [{ filename: "main.tf", sha: id, patch: `@@ -0,0 +1,${added.length} @@${added.join("")}` }];
  return { github, cwd, lines };
}

test("accepting what the command suggests gives the file that --fix writes", async () => {
  const { github, cwd, lines } = await addedCase();
  const { stderr } = await cli(cwd, ["plan.json", "--no-charts", "--suggestions", "--fix"], { env: job(github).env });
  expect(stderr).toContain("Suggestions: 2 posted.");
  for (const { body, line, start_line: first = line! } of github.reviewComments.toSorted((a, b) => b.line! - a.line!))
    lines.splice(first - 1, line! - first + 1, /```suggestion\n(.*)\n```/s.exec(body)![1]!);
  expect(lines.join("\n")).toBe(readFileSync(join(cwd, "main.tf"), "utf8"));
});

test("the Action hands suggestions to the step with the token, and takes none from a saved report", async () => {
  const { github, cwd } = await addedCase();
  const action = async (inputs: Record<string, string>) => {
    const temporary = folder({ output: "" });
    const env = { ...job(github).env, GITHUB_OUTPUT: join(temporary, "output"), RUNNER_TEMP: temporary };
    const step = (name: string, directory: string, more: object) =>
      run(process.execPath, [join(ROOT, "dist/action.js"), name], directory, { env: { ...env, ...more } });
    const switches = { INPUT_COMMENT: "false", INPUT_ARTIFACT: "false", INPUT_SUGGESTIONS: "true" };
    const lint = await step("lint", cwd, { ...switches, ...inputs, GITHUB_TOKEN: "" });
    const handover = /^handover<<.*\n(.*)/m.exec(readFileSync(env.GITHUB_OUTPUT, "utf8"))![1]!;
    const publish = await step("publish", temporary, { INPUT_HANDOVER: handover });
    return { log: lint.stderr + publish.stderr, reportFile: JSON.parse(handover).reportFile };
  };

  const { log, reportFile } = await action({ INPUT_PLAN: "plan.json", INPUT_ARGS: "--no-charts" });
  expect(log).toContain("Suggestions: 2 posted.");
  expect((await action({ INPUT_REPORTS: reportFile })).log).toContain("Saved reports give no suggestions");
  expect(github.writes).toEqual([CREATE, CREATE]);
});
