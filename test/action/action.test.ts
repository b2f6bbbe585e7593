import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { write } from "../support/files.js";
import { ANSWERS, pullRequestEvent, sha, workflowRunEvent } from "../support/github.js";
import { times } from "../support/report.js";
import { acceptedRun } from "../support/report-sarif.js";
import { HAS_TERRAFORM } from "../support/terraform.js";
import { DOCUMENTED, isInstalled, project, ROOT, read } from "./act.js";

const FAULTY = "helm-set-commas";
const CLEAN = "helm-set-commas-fixed";
const FAILED = "terraform-for-each-documents";

/** One step with these inputs, and one that saves its outputs. */
function workflowWith(inputs: Record<string, string>, uses = "OWNER/tfplan-lint@v0"): string {
  const steps = [
    { uses: "actions/checkout@v6" },
    { id: "lint", uses, with: inputs },
    {
      if: "always()",
      env: { OUTPUTS: "${{ toJSON(steps.lint.outputs) }}" },
      run: 'echo "$OUTPUTS" > "$ARTIFACTS/outputs.json"',
    },
  ];
  return stringify({ on: "pull_request", jobs: { lint: { "runs-on": "ubuntu-latest", steps } } });
}

describe.skipIf(!isInstalled("act"))("under act", () => {
  test("one plan: findings fail the step, everything is still published, and the fix updates the comment", async () => {
    const repository = await project();
    const { github, artifacts } = repository;
    times(120, () => github.add("Looks good", "reviewer"));
    github.fail("issues/create-comment", ANSWERS.secondaryLimit(429, 0));
    repository.add(FAULTY);

    const { succeeded, log, summary } = await repository.run(DOCUMENTED.Plan!);
    expect(succeeded, log).toBe(false);
    const [artifact] = readdirSync(artifacts);
    const comment = github.comments[120]!;
    for (const text of [comment.body, summary, read(artifacts, artifact!, "report.md")]) {
      expect(text).toMatch(/^### ❌ `tfplan`: \d problems? will stop the apply/);
      expect(text).toContain(`/acme/infra/blob/${sha("a")}/main.tf#L`);
      expect(text).toContain("/OWNER/tfplan-lint/blob/v0/rules/helm/");
    }
    expect(comment.body).toContain(`/artifacts/${artifact})`);
    expect(log).toMatch(/::error file=main.tf,line=\d+/);

    rmSync(join(artifacts, artifact!), { recursive: true });
    repository.add(CLEAN);
    github.push(sha("b"));
    const second = await repository.run(DOCUMENTED.Plan!, pullRequestEvent(sha("b")));
    expect(second.succeeded, second.log).toBe(true);
    expect(comment.body).toMatch(/^### ✅[\s\S]*Since .*\d fixed/);
    expect(github.comments).toHaveLength(121);
  });

  test.skipIf(!HAS_TERRAFORM)(
    "a binary plan of the real Terraform is checked, and its JSON is never saved",
    async () => {
      const repository = await project();
      const { github, artifacts } = repository;
      const workflow = parse(DOCUMENTED.Plan!);
      const search = 'grep -rl -e "planned[_]values" -e "$SECRET" . "$RUNNER_TEMP" > "$ARTIFACTS/leaks" || test $? = 1';
      workflow.env = { TF_VAR_password: "staple-battery-horse" };
      workflow.jobs.plan.steps.push({ if: "always()", env: { SECRET: workflow.env.TF_VAR_password }, run: search });
      const configuration = (key: string) => `variable "password" { sensitive = true }
resource "terraform_data" "first" { input = var.password }
resource "terraform_data" "second" {
  for_each = toset([${key}])
}
`;

      write(repository.directory, { "main.tf": configuration("terraform_data.first.id") });
      const failed = await repository.run(stringify(workflow));
      expect(failed.succeeded, failed.log).toBe(false);
      expect(github.body).toMatch(/^### ❌ `tfplan`: the plan failed[\s\S]*for_each[\s\S]*\/main\.tf#L4/);

      write(repository.directory, { "main.tf": configuration('"a"') });
      for (const name of readdirSync(artifacts)) rmSync(join(artifacts, name), { recursive: true });
      github.push(sha("b"));
      const fixed = await repository.run(stringify(workflow), pullRequestEvent(sha("b")));
      expect(fixed.succeeded, fixed.log).toBe(true);
      expect(github.body).toMatch(/^### ✅[\s\S]*2 to create/);
      expect(github.body + fixed.summary).not.toContain(workflow.env.TF_VAR_password);
      expect(read(artifacts, "leaks")).toBe("");
    },
  );

  test.each([
    { kind: "with its plan", remove: [] },
    { kind: "that left no plan", remove: ["recorded/plan.json"] },
  ])("a failed plan $kind is explained from its log", async ({ remove }) => {
    const repository = await project();
    repository.add(FAILED);
    for (const file of remove) rmSync(join(repository.directory, file));
    await repository.run(DOCUMENTED["A failed plan"]!);
    expect(repository.github.body).toMatch(/^### ❌ .*the plan failed[\s\S]*for_each/);
  });

  test("a matrix gives one comment, in which a job with no plan is a failure", async () => {
    const repository = await project();
    repository.add(CLEAN, "staging");
    repository.add(CLEAN, "production");
    rmSync(join(repository.directory, "production/recorded/plan.json"));
    const { succeeded } = await repository.run(DOCUMENTED["Plan each stack"]!);
    expect(succeeded).toBe(false);
    expect(repository.github.body).toMatch(
      /^### ❌ 2 plans: 1 failed[\s\S]*\| ❌ \| `production`.*\n\| ✅ \| `staging`/,
    );
  });

  test("a fork gets the summary at once, and the comment from workflow_run", async () => {
    const repository = await project();
    const { github } = repository;
    repository.add(FAULTY);
    github.pulls[0]!.head.label = "outsider:feature";
    github.fail("issues/create-comment", ANSWERS.readOnly);
    const fork = await repository.run(DOCUMENTED.Plan!, pullRequestEvent(sha("a"), "outsider/infra"));
    expect(fork.log).toMatch(/::warning .*from a fork/);
    expect(fork.summary).toContain("will stop the apply");
    expect(github.comments).toEqual([]);

    const { succeeded, log } = await repository.run(DOCUMENTED["Comment on the plan"]!, workflowRunEvent());
    expect(succeeded, log).toBe(true);
    expect(github.body).toMatch(/^### ❌ .*will stop the apply/);
    expect(github.body).toContain(`/blob/${sha("a")}/main.tf#L`);
  });

  test("another job lints the plan", async () => {
    const repository = await project();
    repository.add(FAULTY);
    const planning = [
      ...parse(DOCUMENTED.Plan!).jobs.plan.steps.slice(0, -1),
      { run: "terraform show -json tfplan > plan.json" },
      { uses: "actions/upload-artifact@v7", with: { name: "plan", path: "plan.json" } },
    ];
    const linting = [
      { uses: "actions/checkout@v6" },
      { uses: "actions/download-artifact@v8", with: { name: "plan" } },
      { uses: "OWNER/tfplan-lint@v0", with: { plan: "plan.json", args: "--pull-charts" } },
    ];
    const jobs = {
      plan: { "runs-on": "ubuntu-latest", steps: planning },
      lint: { "runs-on": "ubuntu-latest", needs: "plan", steps: linting },
    };
    await repository.run(stringify({ on: "pull_request", jobs }));
    expect(repository.github.body).toMatch(/will stop the apply[\s\S]*main\.tf#L/);
  });

  test("code scanning gets SARIF when findings fail the step", async () => {
    const repository = await project();
    repository.add(FAULTY);
    await repository.run(DOCUMENTED["Code scanning"]!);
    const { results } = acceptedRun(read(repository.artifacts, "code-scanning.sarif"));
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("main.tf");
  });

  test.each([
    {
      name: "findings",
      inputs: {},
      succeeded: false,
      outputs: { verdict: "fail", errors: expect.stringMatching(/^[1-9]/), delete: "0", "has-changes": "true" },
    },
    {
      name: "fail-on: never",
      inputs: { "fail-on": "never", name: '$(exit 1) "x"' },
      succeeded: true,
      outputs: { verdict: "pass" },
    },
    {
      name: "a missing plan",
      inputs: { plan: "missing.json", "fail-on": "never" },
      succeeded: false,
      outputs: { verdict: "error", errors: "" },
    },
  ])("sets its outputs after $name, whatever happens to the comment", async ({ inputs, succeeded, outputs }) => {
    const repository = await project();
    repository.add(FAULTY);
    repository.github.fail("issues/list-comments", ANSWERS.notFound);
    const outcome = await repository.run(workflowWith({ plan: "rec*/plan.json", source: ".", ...inputs }));
    expect(outcome.succeeded, outcome.log).toBe(succeeded);
    expect(JSON.parse(read(repository.artifacts, "outputs.json"))).toMatchObject({
      ...outputs,
      "markdown-file": expect.stringMatching(/report\.md$/),
    });
  });

  test("the entry for Enterprise Server does all but the upload", async () => {
    const repository = await project();
    repository.add(FAULTY);
    const inputs = { plan: "recorded/plan.json", source: "." };
    const { succeeded, log } = await repository.run(workflowWith(inputs, "OWNER/tfplan-lint/enterprise-server@v0"));
    expect(succeeded, log).toBe(false);
    expect(repository.github.body).toContain("will stop the apply");
    expect(readdirSync(repository.artifacts)).toEqual(["outputs.json"]);
    expect(JSON.parse(read(repository.artifacts, "outputs.json"))).toMatchObject({ verdict: "fail" });
  });

  test("a saved report that is not one replaces the comment with the cause", async () => {
    const repository = await project();
    writeFileSync(join(repository.directory, "report.json"), '{"formatVersion":1,"verdict":"pass"}');
    const { succeeded } = await repository.run(workflowWith({ reports: "report.json" }));
    expect(succeeded).toBe(false);
    expect(repository.github.body).toMatch(/^### ❌ tfplan-lint could not check[\s\S]*report\.json/);
  });

  test("a release tags the bundle and leaves the branch without it", async () => {
    const repository = await project();
    const remote = join(repository.scratch, "remote.git");
    execFileSync("git", ["init", "--quiet", "--bare", remote]);
    repository.git("remote", "set-url", "--push", "origin", remote);
    const manifest = { name: "a", version: "0.3.1" };
    write(repository.directory, { ".ci/run": "mkdir dist && touch dist/tfplan-lint.js" });
    writeFileSync(join(repository.directory, "package.json"), JSON.stringify(manifest));
    writeFileSync(join(repository.directory, "package-lock.json"), '{"lockfileVersion":3,"packages":{}}');
    writeFileSync(join(repository.directory, ".gitignore"), "/dist/\n");

    const { succeeded, log } = await repository.run(
      read(ROOT, ".github/workflows/release.yml"),
      {},
      "workflow_dispatch",
    );
    expect(succeeded, log).toBe(true);
    expect(repository.git("--git-dir", remote, "for-each-ref", "--format=%(refname)")).toBe(
      "refs/tags/v0\nrefs/tags/v0.3.1",
    );
    expect(repository.git("--git-dir", remote, "ls-tree", "v0", "dist/")).toMatch(/^100755 .*dist\/tfplan-lint\.js$/);
  });
});
