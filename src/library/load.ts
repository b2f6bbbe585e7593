import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { cached } from "../base/memo.js";
import { realPath, shownPath } from "../base/paths.js";
import { Config } from "../config/config.js";
import { configFrom, findConfig, loadConfig } from "../config/load.js";
import { type Analysis, analyse, type Input, type Subject } from "../engine/analyse.js";
import type { Run } from "../engine/run.js";
import type { Rule, Unread } from "../model/rule.js";
import { hasSources } from "../source/files.js";
import { describeProblem } from "../source/problem.js";
import { UNIT_FILE } from "../source/terragrunt.js";
import { type Inputs, readInputs } from "./inputs.js";
import type { LintOptions } from "./options.js";
import type { Found } from "./plan-file.js";

/** The plans of a run, with all that is known about them. */
export interface Loaded extends Analysis {
  /** The files that the run read, which no output may replace. */
  readonly files: readonly string[];
}

/** Gives each plan its configuration, and reads each file once. */
class Configs {
  readonly byPath = new Map<string, Config>();
  private readonly given: Config | undefined;

  constructor(
    config: LintOptions["config"],
    private readonly rules: readonly Rule[],
    private readonly cwd: string,
  ) {
    if (typeof config === "object") this.given = configFrom(config, rules, cwd);
    else if (config) this.given = this.read(resolve(cwd, config));
  }

  for(directory: string, root: string): Config {
    if (this.given) return this.given;
    const path = findConfig(directory) ?? findConfig(root) ?? findConfig(this.cwd);
    return path ? this.read(path) : new Config();
  }

  private read(path: string): Config {
    return cached(this.byPath, path, () => loadConfig(path, this.rules, this.cwd));
  }
}

function rootOf({ plan, directory, unit }: Found, source: LintOptions["source"], run: Run): string {
  if (unit) return unit.root;
  if (source && plan.input !== "sources") return resolve(run.cwd, source);
  return [directory, run.cwd].find(run.hasSources) ?? directory;
}

function isRootFolder(folder: string): boolean {
  return hasSources(folder) || [UNIT_FILE, ".terraform"].some((name) => existsSync(join(folder, name)));
}

async function findPlans(options: LintOptions, run: Run): Promise<Inputs> {
  const { plans, planLog, source } = options;
  if (plans.length === 0 && !planLog)
    throw new InputError("No plan was given, so nothing was checked. Run: tfplan-lint tfplan (or see --help)");
  if (source && !isRootFolder(resolve(run.cwd, source)))
    throw new InputError(
      `${source} holds no Terraform sources, so nothing was checked. Give --source the folder of the root module.`,
    );
  const inputs = await readInputs(options, run);
  const planless = inputs.found.find(({ plan }) => plan.input === "sources");
  if (planless && source === false)
    throw new InputError(
      `${planless.plan.name} holds no plan, and --no-source leaves nothing else to check. Pass a plan.`,
    );
  return inputs;
}

function foldersOf(subjects: readonly Subject[], calledOnly: boolean): Set<string> {
  const folders = new Set<string>();
  for (const { graph, unit } of subjects) {
    if (unit && !calledOnly) folders.add(unit.folder);
    for (const { call, directory } of graph.configuration.modules)
      if (directory !== undefined && (call || !calledOnly)) folders.add(directory);
  }
  return new Set([...folders].map(realPath));
}

/** With no plan, a file that does not parse leaves nothing to rely on. */
function brokenSources({ plan, graph }: Subject, cwd: string): Unread | undefined {
  const broken = plan.input === "sources" ? [...graph.configuration.files].find(({ problem }) => problem) : undefined;
  if (!broken?.problem) return undefined;
  const folder = plan.name === "." ? "this folder" : plan.name;
  const reason = `${shownPath(cwd, broken.file.path)} ${describeProblem(broken.problem)} and there is no plan, so ${folder} was not checked.`;
  return {
    path: plan.name,
    reason,
    remedy: broken.problem.kind === "syntax" ? "Run: terraform validate" : undefined,
    isFailure: true,
  };
}

/** The subjects to check. A folder that a sound one calls as a module is checked through that call. */
function rootsAmong(subjects: readonly Subject[], cwd: string): { roots: Subject[]; broken: Unread[] } {
  const sound = subjects.filter((subject) => !brokenSources(subject, cwd));
  const called = foldersOf(sound, true);
  const roots = sound.filter(({ plan, root }) => plan.input !== "sources" || !called.has(realPath(root)));
  return {
    roots: roots.length > 0 ? roots : sound,
    broken: subjects.flatMap((subject) => brokenSources(subject, cwd) ?? []),
  };
}

function uncoveredFolders(folders: readonly string[], subjects: readonly Subject[], cwd: string): Unread[] {
  const covered = foldersOf(folders.length > 0 ? subjects : [], false);
  return [...new Set(folders)]
    .filter((path) => !covered.has(realPath(resolve(cwd, path))))
    .map((path) => ({
      path,
      reason: `${path} has Terraform sources, and no plan was found for them.`,
      remedy: "Save its plan there, or pass that folder to check its sources alone.",
      isFailure: false,
    }));
}

function nothingChecked(unread: readonly Unread[]): InputError {
  const failures = unread.filter(({ isFailure }) => isFailure);
  const lines = (failures.length > 0 ? failures : unread).map(({ reason, remedy }) => `${reason} ${remedy ?? ""}`);
  return new InputError(lines.map((line) => line.trim()).join(" "));
}

/** Reads the inputs, and works out what each apply will do. Call `close` on the result. */
export async function load(options: LintOptions, rules: readonly Rule[], run: Run): Promise<Loaded> {
  const { cwd } = run;
  const { source, name, charts = true, renderTimeout = LIMITS.renderSeconds } = options;
  const { found, files, sourceFolders, ...inputs } = await findPlans(options, run);
  const configs = new Configs(options.config, rules, cwd);
  const plans = found.map((each): Input => {
    const { plan, directory, file, unit, snapshot } = each;
    const root = rootOf(each, source, run);
    const renamed = name ? { ...plan, name: found.length > 1 ? `${name}: ${plan.name}` : name } : plan;
    const config = unit ? configs.for(unit.folder, directory) : configs.for(directory, root);
    return { plan: renamed, path: file ?? directory, root, unit, snapshot, config };
  });

  run.progress("Checking");
  const analysis = await analyse(plans, { ...options, charts, renderTimeout, source: source !== false }, run);
  const { roots, broken } = rootsAmong(analysis.subjects, cwd);
  const uncovered = source === false ? [] : uncoveredFolders(sourceFolders, analysis.subjects, cwd);
  const unread = [...inputs.unread, ...broken, ...uncovered];
  if (!roots[0]) {
    analysis.close();
    throw nothingChecked(unread);
  }
  roots[0].unread = unread;
  const sources = roots.flatMap(({ graph }) => [...graph.configuration.files].map(({ file }) => file.path));
  return {
    ...analysis,
    subjects: roots,
    files: [...files, ...configs.byPath.keys(), ...plans.flatMap(({ config }) => config.files), ...sources],
  };
}
