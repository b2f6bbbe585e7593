import { dirname, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../base/errors.js";
import { cached } from "../base/memo.js";
import { loadBaseline } from "../config/baseline.js";
import { type Checked, check } from "../engine/check.js";
import type { Run } from "../engine/run.js";
import type { Rule } from "../model/rule.js";
import { Secrets } from "../redact/secrets.js";
import { json } from "../report/json.js";
import type { Report } from "../report/schema.js";
import { hasSources } from "../source/files.js";
import { withYamlCache } from "../value/yaml.js";
import { load } from "./load.js";
import { checkOptions, type LintOptions } from "./options.js";
import { allRules } from "./rules.js";

/** What only the command and the table tester can ask for. */
export interface InternalOptions {
  /** Suppress every finding by the baseline that the caller is about to write there. */
  readonly writeBaseline?: string;
  /** Run only the rule of this id. */
  readonly only?: string;
}

export interface Linted extends Checked {
  /** The files that the run read. */
  readonly files: readonly string[];
}

export function newRun({ cwd = ".", signal }: Pick<LintOptions, "cwd" | "signal">, more: Partial<Run> = {}): Run {
  const listed = new Map<string, boolean>();
  return {
    cwd: resolve(cwd),
    secrets: new Secrets(),
    signal,
    hasSources: (directory) => cached(listed, directory, () => hasSources(directory)),
    progress: () => {},
    ...more,
  };
}

/** One whole run. Its report works out each diff when that is read, so a large plan never holds them all. */
export function runLint(options: LintOptions, run: Run, extras: InternalOptions = {}): Promise<Linted> {
  return withYamlCache(() => loadAndCheck(options, run, extras));
}

async function loadAndCheck(options: LintOptions, run: Run, { writeBaseline, only }: InternalOptions): Promise<Linted> {
  const { failOn = "error", failOnUnchecked } = options;
  const rules: readonly Rule[] = allRules(options.rules ?? []);
  const baseline = options.baseline === undefined ? undefined : loadBaseline(options.baseline, run.cwd);
  const loaded = await load(options, rules, run);
  try {
    const checked = await check(loaded, {
      rules: rules.filter(({ id }) => only === undefined || id === only),
      toolVersion: manifest.version,
      failOn,
      failOnUnchecked,
      baseline,
      newBaselineFolder: writeBaseline === undefined ? undefined : dirname(resolve(run.cwd, writeBaseline)),
    });
    return { ...checked, files: loaded.files };
  } finally {
    loaded.close();
  }
}

/** Why a run could not check, with no secret in it. */
export function failureMessage(error: unknown, secrets: Secrets): string {
  if (error instanceof InputError) return secrets.prose(error.message);
  return `tfplan-lint failed (${secrets.data(String(error))}), so nothing was checked. Report this, with TFPLAN_LINT_DEBUG=1 for details.`;
}

/** The report as plain data, or an error that is safe to print. */
export async function plainReport(options: LintOptions, extras?: InternalOptions): Promise<Report> {
  checkOptions(options);
  const run = newRun(options);
  try {
    run.signal?.throwIfAborted();
    const { report } = await runLint(options, run, extras);
    return JSON.parse([...json(report)].join(""));
  } catch (error) {
    run.signal?.throwIfAborted();
    const failure = new Error(failureMessage(error, run.secrets));
    if (error instanceof Error && !(error instanceof InputError)) failure.stack = run.secrets.data(String(error.stack));
    throw failure;
  }
}

/**
 * Checks plans, and gives the redacted report that `--format json` prints. It rejects if nothing could be checked.
 * It never prints, exits or changes the process.
 */
export function lint(options: LintOptions): Promise<Report> {
  return plainReport(options);
}
