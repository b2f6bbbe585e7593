import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { InputError } from "../base/errors.js";
import { indexBy } from "../base/memo.js";
import { forwardSlashes, isDirectory, realPath, withoutTerragruntCache } from "../base/paths.js";
import type { Run } from "../engine/run.js";
import type { Unread } from "../model/rule.js";
import { REMEDY } from "../plan/schema.js";
import { BinaryPlans, isBinaryPlan, latestOf } from "./binary-plans.js";
import { isInCache, placesInCache } from "./caches.js";
import { type Holdings, readDirectory } from "./directory.js";
import type { LintOptions } from "./options.js";
import { type Found, readLogFile, readPlanFile, sourcesIn } from "./plan-file.js";
import { unitOf } from "./recognise.js";
import { DOWNLOADED, Units } from "./units.js";

export interface Inputs extends Omit<Holdings, "binary"> {
  /** Every plan and log that was read. */
  readonly files: string[];
}

const SOURCE_FILE = /\.(tf|tofu|tfvars)(\.json)?$/;

function expand(pattern: string, cwd: string): string[] {
  if (existsSync(resolve(cwd, pattern)) || !isDynamicPattern(pattern)) return [pattern];
  const ignore = DOWNLOADED.filter((name) => !pattern.split("/").includes(name)).map((name) => `**/${name}/**`);
  const matches = globSync(pattern, { cwd, onlyFiles: false, expandDirectories: false, ignore }).sort();
  if (matches.length === 0)
    throw new InputError(`${pattern} matches no file, so nothing was checked. Check the pattern.`);
  return matches;
}

/** A directory with no plan stands for its sources. */
async function readFolder(path: string, run: Run): Promise<Holdings> {
  const holdings = await readDirectory(path, run);
  const { found, binary, unread, sourceFolders } = holdings;
  if (found.length + binary.length > 0 || unread.some(({ isFailure }) => isFailure)) return holdings;
  const roots = run.hasSources(resolve(run.cwd, path)) ? [path] : sourceFolders;
  if (roots.length === 0 && unread.length === 0)
    throw new InputError(`${path} holds no plan and no Terraform sources, so nothing was checked. ${REMEDY}`);
  return { ...holdings, found: roots.map((folder) => sourcesIn(folder, run)) };
}

/** Plans that several paths lead to count once, under a path that is no link if there is one. */
function withoutRepeats(found: Found[], { cwd }: Run): Found[] {
  const top = realPath(cwd);
  const isDirect = ({ file, directory }: Found): boolean =>
    relative(top, realPath(file ?? directory)) === relative(cwd, file ?? directory);
  const identity = ({ file, directory, plan }: Found): string =>
    `${realPath(file ?? directory)} ${plan.input} ${plan.numberInFile}`;
  return [...indexBy(found, identity).values()].map((same) => same.find(isDirect) ?? same[0]);
}

/** A unit's cache can hold earlier plans, and one that was exported. The latest counts, and of equals the exported one. */
function withoutCachedRepeats(found: Found[]): Found[] {
  const isCached = ({ directory }: Found): boolean => isInCache(directory);
  const timeOf = ({ plan }: Found): string => plan.timestamp ?? "";
  const repeats = new Set<Found>();
  const byUnit = indexBy(found, ({ plan, unit, file = "" }) =>
    unit && plan.input === "plan" ? `${unitOf(file)} ${unit.folder}` : undefined,
  );
  for (const same of byUnit.values()) {
    if (!same.some(isCached)) continue;
    same.sort((a, b) => timeOf(b).localeCompare(timeOf(a)) || Number(isCached(a)) - Number(isCached(b)));
    const [latest, ...others] = same;
    for (const each of others) if (!same.every(isCached) || timeOf(each) < timeOf(latest)) repeats.add(each);
  }
  return found.filter((each) => !repeats.has(each));
}

/** A plan in Terragrunt's cache is named as if it were in its unit, unless another plan would have the same name. */
function withShortNames(found: Found[]): Found[] {
  const byName = indexBy(found, ({ plan }) => withoutTerragruntCache(plan.name));
  return found.map((each) => {
    const name = withoutTerragruntCache(each.plan.name);
    return name !== each.plan.name && byName.get(name)?.length === 1 ? { ...each, plan: { ...each.plan, name } } : each;
  });
}

/** A log belongs to the plan beside it, if there is only one of each or if their names say so. */
function withLogs(found: Found[]): Found[] {
  const logOf = new Map<Found, Found>();
  for (const together of indexBy(found, ({ directory }) => directory).values()) {
    const plans = together.filter(({ plan }) => plan.input === "plan");
    const logs = together.filter(({ plan }) => plan.input === "log");
    const isOnePair = plans.length === 1 && logs.length === 1;
    const byName = indexBy(plans, ({ file }) => unitOf(file ?? ""));
    for (const log of logs) {
      const [owner, ...others] = isOnePair ? plans : (byName.get(unitOf(log.file ?? "")) ?? []);
      if (owner && others.length === 0 && !logOf.has(owner)) logOf.set(owner, log);
    }
  }
  const attached = new Set(logOf.values());
  return found.filter((each) => !attached.has(each)).map((each) => withLog(each, logOf.get(each)));
}

function withLog(found: Found, log: Found | undefined): Found {
  return log ? { ...found, plan: { ...found.plan, diagnostics: log.plan.diagnostics } } : found;
}

function withGivenLog([first, ...others]: Found[], log: Found): Found[] {
  if (others.length > 0)
    throw new InputError(
      "--plan-log goes with one plan, and several were given, so nothing was checked. Keep each log beside its plan, and pass their folder.",
    );
  if (first?.plan.input === "plan") return [withLog(first, log)];
  return [{ ...log, directory: first?.directory ?? log.directory }];
}

/** A plan's name in a Terragrunt unit stands for the file in the cache. Any other path stands for itself. */
async function throughCache(path: string, { cwd }: Run): Promise<{ paths: string[]; unread: Unread[] }> {
  const absolute = resolve(cwd, path);
  const shown = (file: string): string => forwardSlashes(join(dirname(path), relative(dirname(absolute), file)));
  const places = path === "-" ? [] : placesInCache(absolute);
  const saved = await latestOf(places.filter(existsSync));
  if (saved.length === 0) return { paths: [path], unread: [] };
  const empty = places.filter((file) => !existsSync(file)).map((file) => shown(dirname(file)));
  const unread = empty.map((folder) => ({
    path: folder,
    reason: `${folder} holds no plan. If Terragrunt last ran there, that plan failed, and ${path} is an earlier one.`,
    remedy: "Delete the cache, and plan again.",
    isFailure: false,
  }));
  return { paths: saved.map(shown), unread };
}

async function readPath(path: string, run: Run): Promise<Partial<Holdings>> {
  const absolute = resolve(run.cwd, path);
  if (path === "-") return { found: await readPlanFile(path, run) };
  if (isDirectory(absolute)) return readFolder(path, run);
  if (SOURCE_FILE.test(path) && existsSync(absolute)) return { found: [sourcesIn(dirname(path), run)] };
  if (await isBinaryPlan(absolute)) return { binary: [{ path, isNamed: true }] };
  return { found: await readPlanFile(path, run) };
}

/** Gives each plan its Terragrunt unit, and adds the binary plans. */
async function complete(all: Holdings, source: LintOptions["source"], run: Run): Promise<Found[]> {
  const given = source ? resolve(run.cwd, source) : undefined;
  const units = new Units(run, given);
  try {
    const found = withoutRepeats(all.found, run);
    for (const each of found) {
      if (each.plan.input !== "sources") each.unit = await units.of(each.directory, each.file, each);
    }
    const plans = new BinaryPlans(found, units, given, run);
    await plans.add(all.binary);
    all.unread.push(...plans.unread);
    return withoutCachedRepeats(plans.found);
  } finally {
    units.close();
  }
}

/** Reads files, directories, globs and stdin. A source file stands for its folder, with no plan. */
export async function readInputs({ plans, planLog, source }: LintOptions, run: Run): Promise<Inputs> {
  const all: Holdings = { found: [], binary: [], unread: [], sourceFolders: [] };
  const paths: string[] = [];
  for (const path of new Set(plans.flatMap((pattern) => expand(pattern, run.cwd)))) {
    const meant = await throughCache(path, run);
    paths.push(...meant.paths);
    all.unread.push(...meant.unread);
  }
  for (const path of paths) {
    run.progress(`Reading ${path}`);
    const { found = [], binary = [], unread = [], sourceFolders = [] } = await readPath(path, run);
    all.found.push(...found);
    all.binary.push(...binary);
    all.unread.push(...unread);
    all.sourceFolders.push(...sourceFolders);
  }
  const log = planLog ? await readLogFile(planLog, run) : undefined;
  const found = withShortNames(withLogs(await complete(all, source, run)));
  const read = [...all.found, ...found, log].flatMap((each) => each?.file ?? []);
  return {
    unread: all.unread,
    sourceFolders: all.sourceFolders,
    found: log ? withGivenLog(found, log) : found,
    files: [...read, ...all.binary.map(({ path }) => resolve(run.cwd, path))],
  };
}
