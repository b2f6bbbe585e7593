import { existsSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { globSync } from "tinyglobby";
import { cached } from "../base/memo.js";
import { isDirectory } from "../base/paths.js";
import type { Run } from "../engine/run.js";
import { Sources } from "../source/files.js";
import type { Unit } from "../source/layout.js";
import { folderWith, inputsIn, readUnit, UNIT_FILE } from "../source/terragrunt.js";
import type { ValueMap } from "../value/value.js";
import { CACHE, cachesOf, type Evidence, isInCache, narrowed } from "./caches.js";

/** What `--json-out-dir` and `--out-dir` call each unit's plan. */
const EXPORTED = ["tfplan.json", "tfplan.tfplan"];
export const DOWNLOADED = ["node_modules", ".terraform", CACHE, ".git"];

/** The last name of a path, then its last two, and so on. */
function endingsOf(path: string): string[] {
  const names = path.split(sep).filter(Boolean);
  return names.map((_, index) => names.slice(-index - 1).join(sep));
}

/** The units below a folder, by each ending of their paths. */
function unitsBelow(top: string): Map<string, string[]> {
  const ignore = DOWNLOADED.map((name) => `**/${name}/**`);
  const byEnding = new Map<string, string[]>();
  for (const path of globSync(`**/${UNIT_FILE}`, { cwd: top, dot: true, ignore })) {
    const folder = resolve(top, dirname(path));
    for (const ending of endingsOf(folder)) cached(byEnding, ending, () => []).push(folder);
  }
  return byEnding;
}

/** Finds the Terragrunt unit that a plan belongs to. Call `close` after the last. */
export class Units {
  private sources: Sources | undefined;
  private readonly below = new Map<string, Map<string, string[]>>();

  constructor(
    private readonly run: Run,
    /** The folder of `--source`. */
    private readonly given: string | undefined,
  ) {}

  close(): void {
    this.sources?.close();
  }

  async of(directory: string, file: string | undefined, evidence: Evidence): Promise<Unit | undefined> {
    if (this.given) return this.at(this.given, evidence);
    if (isInCache(directory)) {
      const unit = directory.slice(0, `${directory}${sep}`.indexOf(`${sep}${CACHE}${sep}`));
      return this.at(unit, evidence, this.run.hasSources(directory) ? directory : undefined);
    }
    const beside = await this.at(directory, evidence);
    if (beside || this.run.hasSources(directory)) return beside;
    const exported = file && EXPORTED.includes(basename(file)) ? await this.exporter(directory, evidence) : undefined;
    return exported ?? this.at(this.run.cwd, evidence);
  }

  private async at(folder: string, evidence: Evidence, planned?: string): Promise<Unit | undefined> {
    if (!existsSync(join(folder, UNIT_FILE))) return undefined;
    this.sources ??= await Sources.create();
    const { sources } = this;
    const { files, source } = readUnit(folder, (path) => sources.parse(path));
    const [cache, ...others] = planned ? [planned] : cachesOf(folder, evidence, sources);
    // In a local source, `//` only marks how much is copied.
    const local = source?.text === undefined ? undefined : resolve(folder, source.text);
    const root = [source ? local : folder, cache].find(
      (each) => each && isDirectory(each) && this.run.hasSources(each),
    );
    if (root) return { folder, files, root, cache, isCacheGuessed: others.length > 0 };
    // A file that only others include is no unit.
    return source && { folder, files, root: folder };
  }

  /** An exported plan's folder ends in the unit's path from where Terragrunt was run. */
  private async exporter(directory: string, evidence: Evidence): Promise<Unit | undefined> {
    const top = folderWith(".git", directory) ?? folderWith(".git", this.run.cwd) ?? this.run.cwd;
    const byEnding = cached(this.below, top, () => unitsBelow(top));
    const endings = endingsOf(directory).filter((ending) => byEnding.has(ending));
    const units: Unit[] = [];
    for (const folder of byEnding.get(endings.at(-1) ?? "") ?? []) {
      const unit = await this.at(folder, evidence);
      if (unit) units.push(unit);
    }
    // `plans/app` fits both `dev/app` and `prod/app`.
    const ranIn = ({ folder }: Unit): string => resolve(folder, "../".repeat(endings.length));
    const fitting = narrowed(units, [
      (unit) => this.agrees(unit, evidence.plan?.variables ?? {}),
      (unit) => directory.startsWith(ranIn(unit) + sep),
      (unit) => ranIn(unit) === this.run.cwd,
    ]);
    return fitting.length === 1 ? fitting[0] : undefined;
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
