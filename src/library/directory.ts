import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf, InputError, NotAPlanError, PlanLookAlikeError } from "../base/errors.js";
import { indexBy } from "../base/memo.js";
import { forwardSlashes, withoutTerragruntCache } from "../base/paths.js";
import type { Run } from "../engine/run.js";
import type { Unread } from "../model/rule.js";
import { REMEDY } from "../plan/schema.js";
import { CONFIGURATION_FILE } from "../source/files.js";
import type { BinaryPlan } from "./binary-plans.js";
import { type Found, readPlanFile } from "./plan-file.js";
import { type Content, contentOf, isJsonName, isNamedAsPlan, mayBePlan, mentionsPlan, unitOf } from "./recognise.js";
import { walk } from "./walk.js";

/** What a directory holds. Paths start with the directory as the user gave it. */
export interface Holdings {
  readonly found: Found[];
  readonly binary: BinaryPlan[];
  readonly unread: Unread[];
  readonly sourceFolders: string[];
}

const IN_HIDDEN_FOLDER = /(^|[/\\])\.[^/\\]+[/\\]/;

/** Terragrunt copies a unit's files into its cache, a saved plan among them. */
function isCachedCopy(path: string): boolean {
  const original = withoutTerragruntCache(path);
  if (original === path || statSync(original, { throwIfNoEntry: false })?.size !== statSync(path).size) return false;
  return readFileSync(original).equals(readFileSync(path));
}

/** Sorts the files of a directory into plans, files that should have been plans, and the rest. */
class PlanSearch {
  readonly found: Found[] = [];
  readonly unread: Unread[] = [];
  readonly binary: BinaryPlan[] = [];
  /** The texts of plans, which are fine beside a form that can be read. */
  private readonly texts: string[] = [];

  constructor(private readonly run: Run) {}

  async add(path: string): Promise<void> {
    const absolute = resolve(this.run.cwd, path);
    let content: Content;
    try {
      content = await contentOf(absolute);
    } catch (error) {
      if (isJsonName(path) || mentionsPlan(path))
        this.skip(path, `cannot be read (${causeOf(error)}).`, isNamedAsPlan(path));
      return;
    }
    if (content === "binary plan") this.addBinary(path);
    else if (content === "empty") this.addEmpty(path);
    else if (content === "plan" || isJsonName(path)) await this.read(path, content);
    else if (content === "failure text" && mentionsPlan(path))
      this.skip(path, "holds the error of a failed Terraform command.", false);
    else if (content === "plan text" || isNamedAsPlan(path)) this.texts.push(path);
  }

  /** Call this after the last file. */
  listLoneTexts(): void {
    const json = this.found.flatMap(({ plan, file }) => (plan.input === "plan" && file ? file : []));
    const plans = indexBy([...json, ...this.binary.map(({ path }) => resolve(this.run.cwd, path))], dirname);
    const names = new Map([...plans].map(([folder, files]) => [folder, new Set(files.map(unitOf))]));
    for (const path of this.texts) {
      const beside = names.get(resolve(this.run.cwd, dirname(path)));
      const name = unitOf(path);
      if (!beside || !(name === "" || beside.has(name) || beside.has("")))
        this.skip(path, "is text, and no saved plan is beside it.", false);
    }
  }

  private addBinary(path: string): void {
    if (!isCachedCopy(resolve(this.run.cwd, path))) this.binary.push({ path, isNamed: false });
  }

  /** A failed `terraform show -json > prod.json` leaves an empty file, but so does much else. */
  private addEmpty(path: string): void {
    if (isNamedAsPlan(path) && !path.endsWith(".log")) this.skip(path, "is empty.", true);
    else if (isJsonName(path)) this.skip(path, "is empty.", false);
  }

  private async read(path: string, content: Content): Promise<void> {
    if (isCachedCopy(resolve(this.run.cwd, path))) return;
    this.run.progress(`Reading ${path}`);
    try {
      this.found.push(...(await readPlanFile(path, this.run)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const isMeant =
        error instanceof PlanLookAlikeError ? mentionsPlan(path) : content === "plan" || isNamedAsPlan(path);
      if (isMeant && !(error instanceof NotAPlanError))
        this.unread.push({ path, reason: error.message, isFailure: true });
    }
  }

  private skip(path: string, problem: string, isFailure: boolean): void {
    this.unread.push({ path, reason: `${path} ${problem}`, remedy: REMEDY, isFailure });
  }
}

/** Finds plans by what they hold, under any name and at any depth. */
export async function readDirectory(directory: string, run: Run): Promise<Holdings> {
  const { files, unreadable } = walk(resolve(run.cwd, directory));
  const shown = (name: string): string => forwardSlashes(join(directory, name));
  const search = new PlanSearch(run);
  for (const name of files.filter(mayBePlan)) {
    run.signal?.throwIfAborted();
    await search.add(shown(name));
  }
  search.listLoneTexts();
  for (const { folder, cause } of unreadable) {
    const path = shown(folder);
    search.unread.push({ path, reason: `${path} cannot be read (${cause}).`, isFailure: false });
  }
  const sources = files.filter((name) => CONFIGURATION_FILE.test(basename(name)) && !IN_HIDDEN_FOLDER.test(name));
  const sourceFolders = [...new Set(sources.map((name) => shown(dirname(name))))].sort();
  return { found: search.found, binary: search.binary, unread: search.unread, sourceFolders };
}
