import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { cached, indexBy } from "../base/memo.js";
import { forwardSlashes, realPath, shownPath } from "../base/paths.js";
import type { Run } from "../engine/run.js";
import type { Unread } from "../model/rule.js";
import { type Archive, readArchive } from "../plan/archive.js";
import { type Program, programOfLock, showPlan } from "../plan/show.js";
import { readText } from "../source/files.js";
import { Neighbours, type Place } from "./neighbours.js";
import { type Found, readPlanFile } from "./plan-file.js";
import { contentOf, isJsonName, unitOf } from "./recognise.js";
import type { Units } from "./units.js";

export interface BinaryPlan {
  /** As the user would write it. */
  readonly path: string;
  /** The user named it, as opposed to its directory. */
  readonly isNamed: boolean;
}

interface Saved extends BinaryPlan, Place {
  readonly file: string;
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

/** Of some binary plans, the one that was made last. If one does not tell its time, as an encrypted one does not, all. */
export async function latestOf(files: readonly string[]): Promise<readonly string[]> {
  if (files.length < 2) return files;
  let [latest, latestTime] = ["", ""];
  for (const file of files) {
    const { timestamp } = (await isBinaryPlan(file)) ? await readArchive(file, file) : { timestamp: undefined };
    if (!timestamp) return files;
    if (timestamp > latestTime) [latest, latestTime] = [file, timestamp];
  }
  return [latest];
}

/** Joins binary plans to the plans that were read: as the snapshot of their JSON, or else as plans of their own. */
export class BinaryPlans {
  readonly unread: Unread[] = [];
  private readonly paired = new Set<Found>();
  private readonly plans: Neighbours;
  /** The JSON files of each folder, by what their names say besides "plan". */
  private readonly jsonFiles = new Map<string, Map<string, string[]>>();

  constructor(
    found: readonly Found[],
    private readonly units: Units,
    /** The folder of `--source`. */
    private readonly given: string | undefined,
    private readonly run: Run,
  ) {
    this.plans = new Neighbours(found);
  }

  get found(): Found[] {
    return [...this.plans.all];
  }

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
    const directory = dirname(file);
    const placed = async (snapshot?: Archive["modules"]): Promise<Saved> => {
      return { path, file, directory, isNamed, unit: await this.units.of(directory, file, { snapshot }) };
    };
    let archive: Archive;
    try {
      archive = await readArchive(file, path);
    } catch (error) {
      // Beside its JSON, the archive is not needed.
      if (error instanceof InputError && !isNamed && this.twinOf(await placed(), undefined)) return;
      throw error;
    }
    const saved = await placed(archive.modules);
    if (archive.isEncrypted) return this.addEncrypted(saved, archive);
    let twin = this.twinOf(saved, archive.timestamp);
    if (!twin && isNamed) twin = await this.readTwin(saved, archive.timestamp);
    if (twin) twin.snapshot = archive.modules;
    else await this.keepIfLatest(saved, archive.timestamp, () => this.show(saved, archive));
  }

  /** Only `tofu show` tells when an encrypted plan was made, and so whether the JSON beside it is the same plan. */
  private async addEncrypted(saved: Saved, archive: Archive): Promise<void> {
    const { path, file, directory } = saved;
    let shown: Found[];
    try {
      shown = await this.show(saved, archive);
    } catch (error) {
      const twin = error instanceof InputError && this.twinOf(saved, undefined);
      if (!twin) throw error;
      const reason = `${path} is encrypted, and tofu could not show it. ${twin.plan.name} was checked instead, and may be from another plan.`;
      this.unread.push({ path, reason, remedy: "Give tofu the key, or pass only the JSON.", isFailure: false });
      return;
    }
    // Only now can its sources be compared with those in Terragrunt's cache.
    for (const each of shown) each.unit = await this.units.of(directory, file, each);
    const timestamp = shown[0]?.plan.timestamp;
    if (!this.twinOf(saved, timestamp)) await this.keepIfLatest(saved, timestamp, async () => shown);
  }

  /** Of two plans under one name in a directory, the earlier is left from a plan that was made again. */
  private async keepIfLatest(saved: Saved, time: string | undefined, show: () => Promise<Found[]>): Promise<void> {
    const { path, file, unit, isNamed } = saved;
    const timestamp = time ?? "";
    const namesakes = isNamed ? [] : this.plans.near(saved, unitOf(file));
    const later = namesakes.find(({ plan }) => (plan.timestamp ?? "") > timestamp);
    if (!later) for (const found of await show()) this.keep(found);
    // A Terragrunt unit's cache keeps old plans as a rule. They are compared when all have been read.
    if (unit) return;
    if (later) return this.skipEarlier(path, later.plan.name);
    for (const old of namesakes) {
      const { name, numberInFile, timestamp: its } = old.plan;
      if (!its || its >= timestamp || numberInFile) continue;
      this.plans.delete(old);
      this.skipEarlier(name, path);
    }
  }

  private skipEarlier(path: string, later: string): void {
    const reason = `${path} is from an earlier plan than ${later}, so it was skipped.`;
    this.unread.push({ path, reason, remedy: "Delete it, or save it again.", isFailure: false });
  }

  /** The same plan among those that were read. JSON of another time is left from an earlier plan, and is no twin. */
  private twinOf(saved: Saved, timestamp: string | undefined): Found | undefined {
    const isSameTime = ({ plan }: Found): boolean => !timestamp || !plan.timestamp || plan.timestamp === timestamp;
    const name = unitOf(saved.file);
    // A name that says only "plan" fits any other name.
    const twin =
      this.plans.near(saved, name).find(isSameTime) ??
      this.plans.near(saved, name === "" ? undefined : "").find((each) => isSameTime(each) && !this.paired.has(each));
    if (twin) this.paired.add(twin);
    return twin;
  }

  /** Looks beside a binary plan for its JSON. The user did not name that, so only the same time proves it. */
  private async readTwin({ path, directory, unit }: Saved, timestamp: string | undefined): Promise<Found | undefined> {
    if (!timestamp) return undefined;
    const byName = cached(this.jsonFiles, directory, () => indexBy(readdirSync(directory).filter(isJsonName), unitOf));
    for (const name of byName.get(unitOf(path)) ?? []) {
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

  private async show({ path: name, file, directory, unit }: Saved, archive: Archive): Promise<Found[]> {
    const { cwd, signal } = this.run;
    const folder = unit ? (unit.cache ?? unit.folder) : (this.given ?? this.plannedIn(directory));
    const program = programFor(archive, folder);
    this.run.progress(`Running ${program} show on ${name}`);
    const folderName = folder === cwd ? "this folder" : shownPath(cwd, folder);
    const plans = await showPlan({ name, file, program, folder, folderName }, signal);
    const snapshot = archive.isEncrypted ? undefined : archive.modules;
    return plans.map((plan) => ({ plan, directory, file, unit, snapshot }));
  }

  private plannedIn(directory: string): string {
    const isRoot = (folder: string): boolean => this.run.hasSources(folder) || existsSync(join(folder, ".terraform"));
    return [directory, this.run.cwd].find(isRoot) ?? directory;
  }

  private keep(found: Found): Found {
    this.plans.add(found);
    this.paired.add(found);
    return found;
  }
}
