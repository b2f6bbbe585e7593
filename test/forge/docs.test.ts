import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { COMMAND, cli, run } from "../support/cli.js";
import { copyOf, folder, ROOT } from "../support/files.js";
import { PULL, sha, TOKEN } from "../support/forge.js";
import { startGitHub } from "../support/github.js";
import { PROJECT, pipeline, startGitLab } from "../support/gitlab.js";
import { BLANK_BINARY_PLAN } from "../support/terraform.js";

const page = readFileSync(join(ROOT, "docs/gitlab.md"), "utf8");
const [gitlabCi, atlantis] = [...page.matchAll(/^```yaml\n([\s\S]*?)^```$/gm)].map(([, code]) => parse(code!));

/** A repository whose root module is a recorded case, and a shell in which terraform replays that case's plan. */
function checkout() {
  const cwd = copyOf("helm-set-commas");
  mkdirSync(join(cwd, ".git"));
  const bin = folder({
    "tfplan-lint": `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`,
    terraform: `#!/bin/sh
[ -z "$BROKEN" ] || exit 1
case $1 in
  plan) cp "$(dirname "$0")/binary" "\${PLANFILE:-tfplan}" ;;
  show) cat "$(dirname "$0")/recorded" ;;
esac
`,
    binary: BLANK_BINARY_PLAN,
  });
  for (const name of readdirSync(bin)) chmodSync(join(bin, name), 0o755);
  renameSync(join(cwd, "plan.json"), join(bin, "recorded"));
  const shell = (lines: string[], env: Record<string, string>) =>
    run("sh", ["-ec", lines.join("\n")], cwd, { env: { ...env, PATH: `${bin}:${process.env.PATH}` } });
  return { cwd, shell };
}

test("the GitLab job posts a note and writes its reports, also when the plan fails", async () => {
  const gitlab = await startGitLab();
  const { cwd, shell } = checkout();
  const { script, artifacts } = gitlabCi.plan;
  const saved = (report: string) => readFileSync(join(cwd, artifacts.reports[report]), "utf8");

  expect(await shell(script, pipeline(gitlab))).toMatchObject({ code: 1, stderr: expect.stringContaining("Posted") });
  expect(gitlab.body).toContain(`/${PROJECT}/-/blob/${sha("a")}/main.tf#L`);
  expect(JSON.parse(saved("codequality"))[0]).toMatchObject({ severity: "critical", location: { path: "main.tf" } });
  expect(saved("junit")).toContain("<failure");

  // Each job starts from a clean checkout.
  rmSync(join(cwd, "tfplan"));
  expect((await shell(script, pipeline(gitlab, { BROKEN: "1" }))).code).toBe(2);
  expect(gitlab.body).toContain("could not check the plan");
  expect(saved("junit")).toContain('tests="1" failures="0" errors="1"');
});

test.each([
  { name: "GitHub", start: startGitHub, owner: "acme", token: "GITHUB_TOKEN", host: "GITHUB_SERVER_URL" },
  { name: "GitLab", start: startGitLab, owner: "acme/platform", token: "GITLAB_TOKEN", host: "CI_SERVER_URL" },
])(
  "the Atlantis workflow comments on $name, gives Atlantis no plan text, and leaves no old report after a failed plan",
  async ({ start, owner, token, host }) => {
    const forge = await start();
    const { cwd, shell } = checkout();
    const steps = atlantis.workflows.default.plan.steps.map((step: any) => step.run ?? `terraform ${step}`);
    const variables = {
      [token]: TOKEN,
      [host]: forge.server,
      GH_TOKEN: "",
      no_proxy: "127.0.0.1",
      PLANFILE: join(cwd, "default.tfplan"),
      BASE_REPO_OWNER: owner,
      BASE_REPO_NAME: "infra",
      PULL_NUM: String(PULL),
      HEAD_COMMIT: sha("a"),
      REPO_REL_DIR: ".",
      WORKSPACE: "default",
      PROJECT_NAME: "",
    };

    const { code, stdout } = await shell(steps, variables);
    expect([code, stdout]).toEqual([1, ""]);
    expect(forge.body).toMatch(/will stop the apply[\s\S]*\/main\.tf#L/);
    expect(forge.writes).toEqual([forge.operations.create]);

    forge.push(sha("b"));
    await shell(steps, { ...variables, HEAD_COMMIT: sha("b"), BROKEN: "1" });
    expect(forge.body).toMatch(/^### ⏳ tfplan-lint has no report for this commit[\s\S]*bbbbbbb/);

    forge.push(sha("c"));
    await shell(steps, { ...variables, HEAD_COMMIT: sha("c") });
    expect(forge.body).toMatch(/will stop the apply[\s\S]*ccccccc/);
  },
);

test.each([
  [["mark-outdated"], 0],
  [["plan.json", "--no-charts", "--comment", "--fail-on=never"], 0],
  [["plan.json", "--no-charts", "--comment"], 1],
])("%s warns if it cannot post, and still exits %i", async (args, code) => {
  const github = await startGitHub();
  const env = { GITHUB_TOKEN: "expired", GITHUB_SERVER_URL: github.server, GH_TOKEN: "", no_proxy: "127.0.0.1" };
  const target = ["--repository=acme/infra", `--pull-request=${PULL}`];

  expect(await cli(copyOf("helm-set-commas"), [...args, ...target], { env })).toMatchObject({
    code,
    stderr: expect.stringMatching(/^warning: The comment was not posted.*401/),
  });
});
