import { execFileSync, spawnSync } from "node:child_process";
import { zipSync } from "fflate";

/** Enough of a binary plan for a stand-in for Terraform, which replays the JSON. */
export const BLANK_BINARY_PLAN = zipSync({ tfplan: new Uint8Array(1) });

export const HAS_TERRAFORM =
  spawnSync("terraform", ["-help"], { env: { ...process.env, CHECKPOINT_DISABLE: "1" } }).status === 0;

/** Runs a real program. The tests use only built-in providers, so it needs no network. */
export function run(cwd: string, program: string, ...args: string[]): string {
  const env = { ...process.env, CHECKPOINT_DISABLE: "1", TG_TF_PATH: "terraform", TG_NON_INTERACTIVE: "true" };
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
}
