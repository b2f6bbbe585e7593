import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { globSync } from "tinyglobby";
import { cached } from "../base/memo.js";
import { isDirectory } from "../base/paths.js";
import { hasSources, Sources } from "../source/files.js";
import type { Unit } from "../source/layout.js";
import { folderWith, inputsIn, readUnit, UNIT_FILE } from "../source/terragrunt.js";
import type { ValueMap } from "../value/value.js";

const CACHE = ".terragrunt-cache";
/** What `--json-out-dir` and `--out-dir` call each unit's plan. */
const EXPORTED = ["tfplan.json", "tfplan.tfplan"];
export const DOWNLOADED = ["node_modules", ".terraform", CACHE, ".git"];

export function isInCache(path: string): boolean {
  return path.split(sep).includes(CACHE);
}

/** The cache keeps a copy for each source that the unit has had. Terragrunt marks the folders that it ran in. */
function cachesNewestFirst(unit: string): string[] {
  const marks = globSync(`${CACHE}/*/*/**/.terragrunt-module-manifest`, {
    cwd: unit,
    absolute: true,
    ignore: ["**/.terraform/**"],
  });
  return marks.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs).map((mark) => resolve(dirname(mark)));
}

/**
 * Terragrunt plans in the cache, so `-out=tfplan` saves the plan there. Gives every file of that name, as a copied
 * cache has lost its file times. Gives none if the newest folder has none, because then the last plan failed.
 */
export function savedInCache(file: string): string[] {
  const unit = dirname(file);
  if (existsSync(file) || !existsSync(join(unit, UNIT_FILE))) return [];
  const saved = cachesNewestFirst(unit).map((cache) => join(cache, basename(file)));
  return existsSync(saved[0] ?? "") ? saved.filter(existsSync) : [];
}

/** How many folder names two paths end in alike. */
function sharedEnding(a: string, b: string): number {
  const isShared = basename(a) !== "" && basename(a) === basename(b);
  return isShared ? 1 + sharedEnding(dirname(a), dirname(b)) : 0;
}

/** Finds the Terragrunt unit that a plan belongs to. Call `close` after the last. */
export class Units {
  private sources: Sources | undefined;
  private readonly below = new Map<string, string[]>();

  constructor(
    private readonly cwd: string,
    /** The folder of `--source`. */
    private readonly given: string | undefined,
  ) {}

  close(): void {
    this.sources?.close();
  }

  async of(directory: string, file: string | undefined, variables: ValueMap = {}): Promise<Unit | undefined> {
    if (this.given) return this.at(this.given);
    if (isInCache(directory)) {
      const unit = directory.slice(0, `${directory}${sep}`.indexOf(`${sep}${CACHE}${sep}`));
      return this.at(unit, hasSources(directory) ? directory : undefined);
    }
    const beside = await this.at(directory);
    if (beside || hasSources(directory)) return beside;
    const exported = file && EXPORTED.includes(basename(file)) ? await this.exporter(directory, variables) : undefined;
    return exported ?? this.at(this.cwd);
  }

  private async at(folder: string, planned?: string): Promise<Unit | undefined> {
    if (!existsSync(join(folder, UNIT_FILE))) return undefined;
    this.sources ??= await Sources.create();
    const { sources } = this;
    const { files, source } = readUnit(folder, (path) => sources.parse(path));
    const cache = planned ?? cachesNewestFirst(folder)[0];
    // In a local source, `//` only marks how much is copied.
    const local = source?.text === undefined ? undefined : resolve(folder, source.text);
    const root = [source ? local : folder, cache].find((each) => each && isDirectory(each) && hasSources(each));
    if (root) return { folder, files, root, cache };
    // A file that only others include is no unit.
    return source && { folder, files, root: folder };
  }

  /** An exported plan's folder ends in the unit's path from where Terragrunt was run. */
  private async exporter(directory: string, variables: ValueMap): Promise<Unit | undefined> {
    const top = folderWith(".git", directory) ?? folderWith(".git", this.cwd) ?? this.cwd;
    const folders = cached(this.below, top, () => {
      const ignore = DOWNLOADED.map((name) => `**/${name}/**`);
      return globSync(`**/${UNIT_FILE}`, { cwd: top, dot: true, ignore }).map((path) => resolve(top, dirname(path)));
    });
    const longest = folders.reduce((most, folder) => Math.max(most, sharedEnding(folder, directory)), 1);
    let units: Unit[] = [];
    for (const folder of folders.filter((each) => sharedEnding(each, directory) === longest)) {
      const unit = await this.at(folder);
      if (unit) units.push(unit);
    }
    // `plans/app` fits both `dev/app` and `prod/app`.
    const ranIn = ({ folder }: Unit): string => resolve(folder, "../".repeat(longest));
    const clues = [
      (unit: Unit): boolean => this.agrees(unit, variables),
      (unit: Unit): boolean => directory.startsWith(ranIn(unit) + sep),
      (unit: Unit): boolean => ranIn(unit) === this.cwd,
    ];
    for (const clue of clues) if (units.length > 1 && units.some(clue)) units = units.filter(clue);
    return units.length === 1 ? units[0] : undefined;
  }

  /** Whether the plan has the value of each input that is a literal. This tells apart the units that fit one path. */
  private agrees({ files }: Unit, variables: ValueMap): boolean {
    const inputs = inputsIn(files.flatMap((path) => this.sources?.parse(path) ?? []));
    return [...inputs.values()].every(
      ({ name, expression }) =>
        expression.kind !== "literal" || !(name in variables) || String(variables[name]) === String(expression.value),
    );
  }
}
