import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { PassThrough } from "node:stream";
import { causeOf, InputError } from "../base/errors.js";
import type { Plan } from "./plan.js";
import { readPlans } from "./read.js";

export type Program = "terraform" | "tofu";

/** A binary plan, and how to turn it into JSON. */
export interface BinaryPlan {
  readonly name: string;
  /** Absolute, so that it is never taken for a flag. */
  readonly file: string;
  readonly program: Program;
  /** The initialised folder. */
  readonly folder: string;
  readonly folderName: string;
}

/** An error comes last, after any log lines. */
const STDERR_KEPT = 16_384;
const OTHER_VERSION = /plan file was created by (\w+ \S+), but this is (\S+);/;
const NOT_INITIALISED =
  /Failed to load plugin schemas|plugins are not installed|there is no package for|dependency lock file|initialization required/;

/** The program that wrote a lock file. Each names itself in the first line, and has its own registry. */
export function programOfLock(lock: string): Program | undefined {
  if (lock.includes('"tofu init"') || lock.includes('provider "registry.opentofu.org/')) return "tofu";
  return lock.includes('"terraform init"') || lock.includes('provider "registry.terraform.io/')
    ? "terraform"
    : undefined;
}

function commandOf(program: Program): string {
  const { PATH = "", ATLANTIS_TERRAFORM_VERSION: version, [`${program.toUpperCase()}_CLI_PATH`]: setup } = process.env;
  const extension = process.platform === "win32" ? ".exe" : "";
  const candidates: string[] = [];
  // The wrappers of `setup-terraform` and `setup-opentofu` copy stdout into a step's outputs, so they are not run.
  if (setup) candidates.push(join(setup, `${program}-bin${extension}`));
  // Atlantis plans each project with its own version, under a name such as `terraform1.9.8`.
  if (version)
    candidates.push(
      ...PATH.split(delimiter)
        .filter(isAbsolute)
        .map((folder) => join(folder, program + version + extension)),
    );
  return candidates.find(existsSync) ?? program;
}

/** The cause and the remedy. Of the program's own words only the summary is kept, as the rest can quote a secret. */
function explain({ name, program, folderName }: BinaryPlan, stderr: string, ending: string): [string, string] {
  const text = stderr.replace(/\s+/g, " ");
  const [, planned, installed] = OTHER_VERSION.exec(text) ?? [];
  if (planned) return [`${planned} made it, and the ${program} on PATH is ${installed}`, `Put ${planned} on PATH.`];
  if (NOT_INITIALISED.test(text))
    return [
      `its providers are not installed in ${folderName}`,
      `Run ${program} init there, or give --source the folder that the plan was made in.`,
    ];
  const summary = /^Error: (.{1,200})/m.exec(stderr)?.[1] ?? ending;
  return [`${program} show failed (${summary.trim()})`, `To see why, run ${program} show on ${name} in ${folderName}.`];
}

/** Streams the output of `show -json` into the reader, so that the JSON is never in a file. */
export async function showPlan(showing: BinaryPlan, signal: AbortSignal | undefined): Promise<Plan[]> {
  const { name, file, program, folder } = showing;
  const refuse = (cause: string, remedy: string): InputError =>
    new InputError(`${name} is a binary plan, but ${cause}, so nothing was checked. ${remedy}`);
  // Flags that the environment has for other commands would make `show` fail.
  const env = { ...process.env, TF_CLI_ARGS: "", TF_CLI_ARGS_show: "", CHECKPOINT_DISABLE: "1" };
  const child = spawn(commandOf(program), ["show", "-json", "-no-color", file], {
    cwd: folder,
    env,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  const ended = new Promise<NodeJS.ErrnoException | string | undefined>((done) => {
    child.on("error", done).on("close", (code, stop) => done(code === 0 ? undefined : (stop ?? `exit code ${code}`)));
  });
  // If the reader gives up, the rest is drained, so that the program ends and its own error can be told.
  const reading = readPlans(name, child.stdout.pipe(new PassThrough())).finally(() => child.stdout.unpipe().resume());
  await Promise.allSettled([reading]);
  const failure = await ended;
  signal?.throwIfAborted();
  if (typeof failure === "string") throw refuse(...explain(showing, stderr, failure));
  if (!failure) return reading;
  const cause = failure.code === "ENOENT" ? "is not on PATH" : `cannot be started (${causeOf(failure)})`;
  throw refuse(
    `${program} ${cause}`,
    `Install the version that made the plan, or pass the output of ${program} show -json.`,
  );
}
