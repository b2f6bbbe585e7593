import { dirname, resolve } from "node:path";
import * as z from "zod";
import { InputError } from "../base/errors.js";
import { indexBy } from "../base/memo.js";
import { withoutTerragruntCache } from "../base/paths.js";
import { isWorse } from "../model/rule.js";
import { readText } from "../source/files.js";
import { parseJson } from "../value/assemble.js";
import { at } from "../value/value.js";

const entrySchema = z.object({
  plan: z.string(),
  rule: z.string(),
  address: z.string(),
  key: z.string(),
  severity: z.enum(["error", "warning", "note"]),
  /** Where the plan is, from the baseline's own folder. Unlike its name, that is the same from any working directory. */
  path: z.string().optional(),
  /** A hash that tells one destruction from another at the same address. An entry without one excuses any. */
  loss: z.string().optional(),
});
const schema = z.object({ formatVersion: z.literal(1), findings: z.array(entrySchema) });

/** What identifies a finding, wherever its lines move. It holds names, and no value. */
export type BaselineEntry = z.infer<typeof entrySchema>;

/** Makes an entry the same in every checkout. */
function portable(entry: BaselineEntry): BaselineEntry {
  const { plan, path } = entry;
  return { ...entry, plan: withoutTerragruntCache(plan), path: path && withoutTerragruntCache(path) };
}

export class Baseline {
  private readonly index: Map<string, BaselineEntry[]>;
  private readonly onePlan: boolean;

  constructor(
    entries: BaselineEntry[],
    readonly folder: string,
  ) {
    this.index = indexBy(entries.map(portable), ({ rule, address, key }) => JSON.stringify([rule, address, key]));
    this.onePlan = new Set(entries.map(({ plan }) => plan)).size <= 1;
  }

  /** A finding that has become more severe is new. A lone plan matches whatever its file is called. */
  has(finding: BaselineEntry, formerAddresses: readonly string[], onePlan: boolean): boolean {
    const candidates = [finding.address, ...formerAddresses].flatMap(
      (address) => this.index.get(JSON.stringify([finding.rule, address, finding.key])) ?? [],
    );
    const wanted = portable(finding);
    const isSamePlan = ({ plan, path }: BaselineEntry): boolean =>
      plan === wanted.plan || (path !== undefined && path === wanted.path) || (onePlan && this.onePlan);
    return candidates.some(
      (entry) =>
        isSamePlan(entry) &&
        (entry.loss === undefined || entry.loss === finding.loss) &&
        !isWorse(finding.severity, entry.severity),
    );
  }
}

export function loadBaseline(path: string, cwd: string): Baseline {
  const text = readText(resolve(cwd, path), path);
  const remedy = `Create it with --write-baseline ${path}.`;
  if (text === undefined) throw new InputError(`${path} does not exist, so nothing was checked. ${remedy}`);
  const data = parseJson(text);
  if (Number(at(data, "formatVersion")) > 1)
    throw new InputError(`${path} is a baseline of a newer format, so nothing was checked. Upgrade tfplan-lint.`);
  const result = schema.safeParse(data);
  if (!result.success) throw new InputError(`${path} is not a baseline, so nothing was checked. ${remedy}`);
  return new Baseline(result.data.findings, dirname(resolve(cwd, path)));
}

/** One sorted line for each finding, so that a change shows as a small diff. */
export function formatBaseline(entries: readonly BaselineEntry[]): string {
  const lines = [...new Set(entries.map((entry) => `    ${JSON.stringify(portable(entry))}`))].sort();
  return `{\n  "formatVersion": 1,\n  "findings": [${lines.length > 0 ? `\n${lines.join(",\n")}\n  ` : ""}]\n}\n`;
}
