import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { forwardSlashes, realPath, shownPath } from "../base/paths.js";
import type { Run } from "../engine/run.js";
import type { Unread } from "../model/rule.js";
import { type Archive, readArchive } from "../plan/archive.js";
import { type Program, programOfLock, showPlan } from "../plan/show.js";
import { hasSources, readText } from "../source/files.js";
import type { Unit } from "../source/layout.js";
import { type Found, readPlanFile } from "./plan-file.js";
import { contentOf, isJsonName, unitOf } from "./recognise.js";
import type { Units } from "./units.js";

export interface BinaryPlan {
  /** As the user would write it. */
  readonly path: string;
  /** The user named it, as opposed to its directory. */
  readonly isNamed: boolean;
}

/** A pipe can be read only once, so it is never looked into. */
export async function isBinaryPlan(file: string): Promise<boolean> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  // The reader names the cause if the file cannot be read.
  return (await contentOf(file).catch(() => undefined)) === "binary plan";
}

function programFor({ lock = "", modules, isEncrypted }: Archive, folder: string): Program {
  const hasTofuFiles = modules.some(({ texts }) => [...texts.keys()].some((name) => /\.tofu(\.json)?$/.test(name)));
  if (hasTofuFiles || isEncrypted) return "tofu";
  return programOfLock(lock) ?? programOfLock(readText(join(folder, ".terraform.lock.hcl")) ?? "") ?? "terraform";
}

function snapshotOf({ modules, isEncrypted }: Archive): Found["snapshot"] {
  return isEncrypted ? undefined : modules;
}

/** Joins binary plans to the plans that were read: as the snapshot of their JSON, or else as plans of their own. */
export class BinaryPlans {
  readonly unread: Unread[] = [];
  private readonly paired = new Set<Found>();

  constructor(
    readonly found: Found[],
    private readonly units: Units,
    /** The folder of `--source`. */
    private readonly given: string | undefined,
    private readonly run: Run,
  ) {}

  async add(plans: readonly BinaryPlan[]): Promise<void> {
    const seen = new Set<string>();
    // Those that say in their name what they are for choose their JSON first.
    for (const { path, isNamed } of plans.toSorted((a, b) => Number(!unitOf(a.path)) - Number(!unitOf(b.path)))) {
      const real = realPath(resolve(this.run.cwd, path));
      if (seen.has(real)) continue;
      seen.add(real);
      try {
        await this.addOne(forwardSlashes(path), isNamed);
      } catch (error) {
        if (isNamed || !(error instanceof InputError)) throw error;
        this.unread.push({ path, reason: error.message, isFailure: true });
      }
    }
  }

  private async addOne(path: string, isNamed: boolean): Promise<void> {
    const file = resolve(this.run.cwd, path);
    const unit = await this.units.of(dirname(file), file);
    let archive: Archive;
    try {
      archive = await readArchive(file, path);
    } catch (error) {
      // Beside its JSON, the archive is not needed.
      if (error instanceof InputError && !isNamed && this.twinOf(file, unit, undefined)) return;
      throw error;
    }
    let twin = this.twinOf(file, unit, archive.timestamp);
    if (!twin && isNamed) twin = await this.readTwin(path, unit, archive.timestamp);
    if (twin) twin.snapshot = snapshotOf(archive);
    else if (isNamed) await this.show(path, archive, unit);
    else await this.keepLatest(path, archive, unit);
  }

  /** Of a binary plan and the JSON under its name, the earlier is left from a plan that was made again. */
  private async keepLatest(path: string, archive: Archive, unit: Unit | undefined): Promise<void> {
    const { timestamp = "" } = archive;
    const file = resolve(this.run.cwd, path);
    const namesakes = this.near(file, unit).filter((each) => unitOf(each.file ?? "") === unitOf(file));
    if (namesakes.some(({ plan }) => (plan.timestamp ?? "") > timestamp)) return;
    await this.show(path, archive, unit);
    // The plans of a Terragrunt unit are compared when all have been read.
    if (unit) return;
    for (const old of namesakes) {
      const { name, numberInFile, timestamp: its } = old.plan;
      if (!its || its >= timestamp || numberInFile) continue;
      this.found.splice(this.found.indexOf(old), 1);
      const reason = `${name} is from an earlier plan than ${path}, so it was skipped.`;
      this.unread.push({ path: name, reason, remedy: "Delete it, or save it again.", isFailure: false });
    }
  }

  /** The plans that were read in the same folder, or for the same Terragrunt unit. */
  private near(file: string, unit: Unit | undefined): Found[] {
    return this.found.filter(({ plan, directory, unit: its }) => {
      const isNear = directory === dirname(file) || (unit !== undefined && its?.folder === unit.folder);
      return isNear && plan.input === "plan";
    });
  }

  /** The same plan among those that were read. JSON of another time is left from an earlier plan, and is no twin. */
  private twinOf(file: string, unit: Unit | undefined, timestamp: string | undefined): Found | undefined {
    const near = this.near(file, unit).filter(
      ({ plan }) => !timestamp || !plan.timestamp || plan.timestamp === timestamp,
    );
    const name = unitOf(file);
    const twin =
      near.find((each) => unitOf(each.file ?? "") === name) ??
      near.find((each) => !this.paired.has(each) && (name === "" || unitOf(each.file ?? "") === ""));
    if (twin) this.paired.add(twin);
    return twin;
  }

  /** Looks beside a binary plan for its JSON. The user did not name that, so only the same time proves it. */
  private async readTwin(
    path: string,
    unit: Unit | undefined,
    timestamp: string | undefined,
  ): Promise<Found | undefined> {
    if (!timestamp) return undefined;
    const names = readdirSync(resolve(this.run.cwd, dirname(path))).filter(isJsonName);
    for (const name of names.filter((each) => unitOf(each) === unitOf(path))) {
      try {
        const [only, ...others] = await readPlanFile(join(dirname(path), name), this.run);
        if (only?.plan.timestamp !== timestamp || others.length > 0) continue;
        return this.keep({ ...only, unit });
      } catch (error) {
        // It is no plan, so the binary plan is shown.
        if (!(error instanceof InputError)) throw error;
      }
    }
    return undefined;
  }

  private async show(name: string, archive: Archive, unit: Unit | undefined): Promise<void> {
    const { cwd, signal } = this.run;
    const file = resolve(cwd, name);
    const directory = dirname(file);
    const folder = unit ? (unit.cache ?? unit.folder) : (this.given ?? this.plannedIn(directory));
    const program = programFor(archive, folder);
    this.run.progress(`Running ${program} show on ${name}`);
    const folderName = folder === cwd ? "this folder" : shownPath(cwd, folder);
    for (const plan of await showPlan({ name, file, program, folder, folderName }, signal))
      this.keep({ plan, directory, file, unit, snapshot: snapshotOf(archive) });
  }

  private plannedIn(directory: string): string {
    const isRoot = (folder: string): boolean => hasSources(folder) || existsSync(join(folder, ".terraform"));
    return [directory, this.run.cwd].find(isRoot) ?? directory;
  }

  private keep(found: Found): Found {
    this.found.push(found);
    this.paired.add(found);
    return found;
  }
}
