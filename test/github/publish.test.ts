import { execFile } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Command } from "commander";
import { afterEach, expect, test, vi } from "vitest";
import { addPublishOptions, linkContext, type PublishOptions, publish, publishFailure } from "../../src/cli/publish.js";
import { cli } from "../support/cli.js";
import { copyOf, ROOT } from "../support/files.js";
import { ANSWERS, PULL, REPOSITORY, sha, startGitHub, TOKEN } from "../support/github.js";
import { job } from "../support/github-job.js";
import { finding, report } from "../support/report.js";

const faulty = report({ findings: [finding()] });

function options(...args: string[]): PublishOptions {
  const command = addPublishOptions(new Command())
    .exitOverride()
    .configureOutput({ writeErr: () => {} });
  return command.parse(args, { from: "user" }).opts();
}

async function inJob(overrides: Record<string, string> = {}) {
  const github = await startGitHub();
  const { env, summary } = job(github, undefined, overrides);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  return { github, summary, log: () => stderr.mock.calls.map(([line]) => line).join("") };
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test.each([
  { args: [], reached: [] },
  { args: ["--comment"], reached: ["comment", "summary", "annotations"] },
  { args: ["--comment", "--no-job-summary", "--no-annotations"], reached: ["comment"] },
  { args: ["--job-summary"], reached: ["summary"] },
  { args: ["--annotations"], reached: ["annotations"] },
])("$args reaches $reached", async ({ args, reached }) => {
  const { github, summary, log } = await inJob();
  await publish(faulty, options(...args));
  const places = {
    comment: github.calls.length > 0,
    summary: summary() !== "",
    annotations: log().includes("::error"),
  };
  expect(Object.entries(places).flatMap(([place, isReached]) => (isReached ? [place] : []))).toEqual(reached);
});

test("another CI system passes flags, and sees no workflow commands", async () => {
  const unset = ["ACTIONS", "EVENT_PATH", "EVENT_NAME", "REPOSITORY", "RUN_ID", "SHA", "STEP_SUMMARY", "SERVER_URL"];
  const { github, log } = await inJob(Object.fromEntries(unset.map((name) => [`GITHUB_${name}`, ""])));
  await publish(faulty, options("--comment", `--repository=${REPOSITORY}`));
  expect(log()).toMatch(/^warning: The comment was not posted. This run names no pull request/);

  await publish(
    faulty,
    options("--comment", `--repository=${REPOSITORY}`, `--pull-request=${PULL}`, "--run-url=https://ci.example.com/9"),
  );
  expect(github.body).toContain(`(${github.server}/acme/infra/blob/${sha("a")}/infra/main.tf#L12)`);
  expect(github.body).toContain("[Run](https://ci.example.com/9)");
  expect(log()).not.toContain("::");
});

test("a failure replaces the comment with the same key", async () => {
  const { github } = await inJob();
  await publish(report(), options("--comment", "--comment-key=prod"));
  await publishFailure("No such file.", options("--comment", "--comment-key=prod"));
  expect(github.body).toContain("No such file.");
});

test("a markdown file links to the head commit, not the merge commit", async () => {
  await inJob();
  expect(linkContext(options("--docs-url=https://docs.example.com/"))).toMatchObject({
    commit: sha("a"),
    docsUrl: "https://docs.example.com",
  });
});

test.each([
  "--repository=infra",
  "--pull-request=0",
  "--pull-request=7x",
  "--commit=main",
  "--run-url=javascript:x",
  "--comment-on=never",
])("%s is refused", (flag) => {
  expect(() => options(flag)).toThrow(/is invalid/);
});

test("the command posts, keeps stdout for the report, and keeps its verdict when GitHub refuses", async () => {
  const github = await startGitHub();
  const { env } = job(github);
  const run = (plan: string): Promise<{ code?: number; stdout: string; stderr: string }> =>
    promisify(execFile)(process.execPath, ["dist/tfplan-lint.js", plan, "--comment", "--format=json"], {
      cwd: `${import.meta.dirname}/../..`,
      env,
    }).catch((error) => error);

  const faults = await run("fixtures/cases/helm-set-commas/plan.json");
  expect([faults.code, JSON.parse(faults.stdout).verdict]).toEqual([1, "fail"]);
  expect(github.body).toContain("will stop the apply");

  expect((await run("missing.json")).code).toBe(2);
  expect(github.body).toMatch(/could not check[\s\S]*missing\.json/);

  github.fail("issues/update-comment", ANSWERS.readOnly);
  const clean = await run("fixtures/cases/helm-set-commas-fixed/plan.json");
  expect([clean.code, clean.stderr]).toEqual([undefined, expect.stringContaining("pull-requests: write")]);
});

test("the commands that docs/ci.md gives other CI systems post the comment", async () => {
  const github = await startGitHub();
  const cwd = copyOf("helm-set-commas");
  for (const name of ["staging", "production"])
    await cli(cwd, ["plan.json", `--name=${name}`, `--output=json=${name}.json`]);
  const commands = readFileSync(join(ROOT, "docs/ci.md"), "utf8").match(/^tfplan-lint .* --comment .*$/gm) ?? [];
  const env = { GITHUB_TOKEN: TOKEN, GITHUB_API_URL: job(github).env.GITHUB_API_URL };
  // A plan is known by its content.
  renameSync(join(cwd, "plan.json"), join(cwd, "tfplan"));

  for (const command of commands) {
    const args = command.replace('"$(git rev-parse HEAD)"', sha("a")).replace(" 42", ` ${PULL}`).split(" ").slice(1);
    expect(await cli(cwd, args, { env })).toMatchObject({ code: 1, stderr: expect.not.stringContaining("not posted") });
  }

  expect(commands).toHaveLength(2);
  expect(github.body).toContain("production");
});
