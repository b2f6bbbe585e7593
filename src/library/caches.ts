// Terragrunt's cache keeps a folder for each source that a unit has had. File times do not survive a copy, so what
// the folders hold decides which one is meant.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { globSync } from "tinyglobby";
import { Configuration } from "../graph/configuration.js";
import type { Plan } from "../plan/plan.js";
import { readText, type Sources } from "../source/files.js";
import type { PlannedModule } from "../source/layout.js";
import { UnusableFileError } from "../source/problem.js";
import { UNIT_FILE } from "../source/terragrunt.js";

export const CACHE = ".terragrunt-cache";

/** What is known of a plan when its folder is looked for. */
export interface Evidence {
  readonly plan?: Plan;
  readonly snapshot?: readonly PlannedModule[];
}

export function isInCache(path: string): boolean {
  return path.split(sep).includes(CACHE);
}

/** Applies each clue in turn. A clue that fits nothing is left out. */
export function narrowed<T>(all: T[], clues: readonly ((item: T) => boolean)[]): T[] {
  let left = all;
  for (const clue of clues) {
    const fitting = left.length > 1 ? left.filter(clue) : [];
    if (fitting.length > 0) left = fitting;
  }
  return left;
}

/** Terragrunt marks the folders that it ran in. Their order is only a guess, for when no evidence decides. */
function cachesNewestFirst(unit: string): string[] {
  const marks = globSync(`${CACHE}/*/*/**/.terragrunt-module-manifest`, {
    cwd: unit,
    absolute: true,
    ignore: ["**/.terraform/**"],
  });
  return marks.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs).map((mark) => resolve(dirname(mark)));
}

function textIn(folder: string, name: string): string | undefined {
  try {
    return readText(join(folder, name));
  } catch (error) {
    if (error instanceof UnusableFileError) return undefined;
    throw error;
  }
}

/** Each run copies the unit's file into its folder, so a folder of an earlier source has an earlier copy. */
function isCurrent(cache: string, unit: string): boolean {
  return textIn(cache, UNIT_FILE) === textIn(unit, UNIT_FILE);
}

function holdsSnapshot(cache: string, snapshot: readonly PlannedModule[]): boolean {
  const root = snapshot.find(({ key }) => key === "");
  return [...(root?.texts ?? [])].every(([name, text]) => textIn(cache, name) === text);
}

function matchesPlan(cache: string, plan: Plan, sources: Sources): boolean {
  const { root, staleFiles } = new Configuration(plan, sources, cache);
  return root.source !== undefined && staleFiles.size === 0;
}

/** The folders that a unit's plan can have been made in, the likeliest first. */
export function cachesOf(unit: string, { plan, snapshot }: Evidence, sources: Sources): string[] {
  return narrowed(cachesNewestFirst(unit), [
    (cache) => !snapshot || holdsSnapshot(cache, snapshot),
    (cache) => !plan || matchesPlan(cache, plan, sources),
    (cache) => isCurrent(cache, unit),
  ]);
}

/**
 * Terragrunt plans in the cache, so `-out=tfplan` saves the plan there. Gives its path in each folder that can be the
 * current one. If the last plan failed, that folder has no such file.
 */
export function placesInCache(file: string): string[] {
  const unit = dirname(file);
  if (existsSync(file) || !existsSync(join(unit, UNIT_FILE))) return [];
  const caches = narrowed(cachesNewestFirst(unit), [(cache) => isCurrent(cache, unit)]);
  return caches.map((cache) => join(cache, basename(file)));
}
