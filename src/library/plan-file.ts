import { createReadStream, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { forwardSlashes } from "../base/paths.js";
import type { Run } from "../engine/run.js";
import { emptyPlan, type Plan } from "../plan/plan.js";
import { readPlans } from "../plan/read.js";
import type { Layout, PlannedModule, Unit } from "../source/layout.js";
import { newMap } from "../value/value.js";

/** A plan, and where it was found. */
export interface Found extends Layout {
  readonly plan: Plan;
  readonly directory: string;
  /** Absent for stdin and for sources alone. */
  readonly file?: string;
  unit?: Unit;
  snapshot?: readonly PlannedModule[];
}

/** Reads the plans of one file, or of stdin for `-`. */
export async function readPlanFile(path: string, { cwd, signal, stdin }: Run): Promise<Found[]> {
  if (path === "-") {
    const input = stdin?.();
    if (!input)
      throw new InputError(
        "Nothing is piped to stdin, so nothing was checked. Run: terraform show -json tfplan | tfplan-lint -",
      );
    const plans = await readPlans("stdin", input);
    return plans.map((plan) => ({ plan, directory: cwd }));
  }
  const file = resolve(cwd, path);
  const plans = await readPlans(forwardSlashes(path), createReadStream(file, { highWaterMark: 1 << 19, signal }));
  return plans.map((plan) => ({ plan, directory: dirname(file), file }));
}

export function sourcesIn(directory: string, { cwd }: Run): Found {
  return { plan: emptyPlan(forwardSlashes(directory), "sources", newMap()), directory: resolve(cwd, directory) };
}

/** Reads the file of `--plan-log`. */
export async function readLogFile(path: string, run: Run): Promise<Found> {
  const refuse = (problem: string): InputError =>
    new InputError(
      `${path} ${problem}, so nothing was checked. Give --plan-log a file with the output of terraform plan -json.`,
    );
  if (path !== "-") {
    const stats = statSync(resolve(run.cwd, path), { throwIfNoEntry: false });
    if (!stats) throw refuse("does not exist");
    if (stats.isFile() && stats.size === 0) throw refuse("is empty");
  }
  const [log] = await readPlanFile(path, run);
  if (log?.plan.input !== "log") throw refuse("is not the log of a plan");
  return log;
}
