import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { parse, stringify } from "yaml";
import { type GitHub, pullRequestEvent, REPOSITORY, startGitHub, TOKEN } from "../support/github.js";
import { scratchDirectory } from "../support/github-job.js";
import { BLANK_BINARY_PLAN } from "../support/terraform.js";

export const ROOT = join(import.meta.dirname, "../..");

export function isInstalled(program: string): boolean {
  return spawnSync(program, ["--version"], { env: { ...process.env, ACT_DISABLE_VERSION_CHECK: "1" } }).status === 0;
}

export function read(...path: string[]): string {
  return readFileSync(join(...path), "utf8");
}

/** The workflows of docs/ci.md by name. A list of steps replaces the end of the first, and is named by its heading. */
function documented(): Record<string, string> {
  const workflows: Record<string, string> = {};
  for (const section of read(ROOT, "docs/ci.md").split(/^#+ /m)) {
    const [, text] = /^```yaml\n([\s\S]*?)^```/m.exec(section) ?? [];
    if (!text) continue;
    const block = parse(text);
    if (Array.isArray(block)) {
      const workflow = parse(workflows.Plan!);
      workflow.jobs.plan.steps.splice(section.includes("the last two steps") ? -2 : -1, 2, ...block);
      workflows[section.split("\n")[0]!] = stringify(workflow, { lineWidth: 0 });
    } else workflows[block.name] = text;
  }
  return workflows;
}

export const DOCUMENTED = documented();

export interface Outcome {
  succeeded: boolean;
  log: string;
  summary: string;
}

/** A repository that uses the Action, with stand-ins for GitHub, its artifact store and every other action. */
export class Project {
  readonly scratch = scratchDirectory();
  readonly directory = join(this.scratch, "repository");
  readonly artifacts = join(this.scratch, "artifacts");
  /** The Action as a release tag has it. */
  readonly action = join(this.scratch, "action");

  constructor(readonly github: GitHub) {
    mkdirSync(this.artifacts);
    execFileSync("git", ["init", "--quiet", "--initial-branch=main", this.directory]);
    this.git("remote", "add", "origin", `${github.server}/${REPOSITORY}`);
    for (const path of ["action.yml", "data", "enterprise-server", "dist", "package.json", "src/action"]) {
      cpSync(join(ROOT, path), join(this.action, path), { recursive: true });
    }
  }

  git(...args: string[]): string {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    return execFileSync("git", [...identity, ...args], { cwd: this.directory, encoding: "utf8" }).trim();
  }

  /** Adds a recorded case, with its plan and log where the stand-in for Terraform looks for them. */
  add(name: string, folder = "."): void {
    const target = join(this.directory, folder);
    cpSync(join(ROOT, "fixtures/cases", name), target, { recursive: true });
    mkdirSync(join(target, "recorded"), { recursive: true });
    writeFileSync(join(target, "recorded/tfplan"), BLANK_BINARY_PLAN);
    for (const file of ["plan.json", "plan-log.jsonl"].filter((file) => existsSync(join(target, file)))) {
      renameSync(join(target, file), join(target, "recorded", file));
    }
  }

  async run(workflow: string, event = pullRequestEvent(), eventName = Object.keys(event)[0]!): Promise<Outcome> {
    const { scratch, github } = this;
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message=Change");
    writeFileSync(join(scratch, "workflow.yml"), workflow);
    writeFileSync(join(scratch, "event.json"), JSON.stringify(event));
    const variables = {
      ARTIFACTS: this.artifacts,
      GITHUB_API_URL: github.apiUrl,
      GITHUB_SERVER_URL: github.server,
      GITHUB_GRAPHQL_URL: `${github.server}/api/graphql`,
      GITHUB_REPOSITORY: REPOSITORY,
      npm_config_offline: "true",
    };
    const args = [
      eventName,
      ...["--workflows", join(scratch, "workflow.yml"), "--eventpath", join(scratch, "event.json"), "--json"],
      ...["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--no-cache-server"],
      ...["--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1", "--action-offline-mode"],
      ...["--secret", `GITHUB_TOKEN=${TOKEN}`],
      ...Object.entries(variables).map(([name, value]) => `--env=${name}=${value}`),
      ...this.standIns(workflow + read(ROOT, "action.yml")),
    ];
    const env = { PATH: process.env.PATH, HOME: scratch, ACT_DISABLE_VERSION_CHECK: "1" };
    const act = spawn("act", args, { cwd: this.directory, env, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, [status]] = await Promise.all([text(act.stdout), text(act.stderr), once(act, "close")]);
    const entries = stdout.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
    return {
      succeeded: status === 0,
      log: `${entries.map(({ msg }) => msg.trimEnd()).join("\n")}\n${stderr}`,
      summary: entries.flatMap(({ command, content }) => (command === "summary" ? content : [])).join(""),
    };
  }

  /** An action with no stand-in is an error, since act would download it. */
  private standIns(workflows: string): string[] {
    return [...workflows.matchAll(/uses: ([^/\s]+\/[^/@\s]+)[^@\s]*@(\S+)/g)].map(([, repository, ref]) => {
      const name = basename(repository!);
      const folder = name === "tfplan-lint" ? this.action : join(import.meta.dirname, "stand-ins", name);
      if (!existsSync(folder)) throw new Error(`${repository} has no stand-in`);
      return `--local-repository=${repository}@${ref}=${folder}`;
    });
  }
}

export async function project(): Promise<Project> {
  return new Project(await startGitHub());
}
