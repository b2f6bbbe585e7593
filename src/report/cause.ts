import { listed, plural } from "../base/words.js";
import type { ReportedFinding } from "./schema.js";
import { groupsOf } from "./tally.js";

/** The instances of one cause. */
export type Cause = [ReportedFinding, ...ReportedFinding[]];

/** The plans that a cause affects, and how many instances it has besides the first. One address in many plans counts once. */
export function reachOf(cause: Cause): { plans: string[]; others: number } {
  const inFirstPlan = cause.filter(({ plan }) => plan === cause[0].plan).length;
  const addresses = new Set(cause.map(({ address }) => address)).size;
  return { plans: [...new Set(cause.map(({ plan }) => plan))], others: Math.max(inFirstPlan, addresses) - 1 };
}

/** What follows an address in plain text: the other instances, and the plans. */
export function reachInWords(cause: Cause, withPlan: boolean): string {
  const { plans, others } = reachOf(cause);
  const more = others > 0 && `and ${plural(others, "more instance")}`;
  return [more, withPlan && `in ${listed(plans)}`].filter(Boolean).join(" ");
}

/** What other plans say of a shared cause, where the first plan's entry does not say it. */
export interface Variant {
  readonly plans: string[];
  readonly title?: string;
  readonly evidence: string[];
  readonly fix?: string;
}

/** Plain text shows this many variants, and counts the rest. */
const MOST_VARIANTS = 5;

export function variantsOf(cause: Cause): Variant[] {
  const [first] = cause;
  const variants: Variant[] = [];
  for (const [other] of groupsOf(cause, ({ plan }) => plan).slice(1)) {
    const title = other.keyDigest !== first.keyDigest && other.title !== first.title ? other.title : undefined;
    const evidence = other.evidence.join("\n") === first.evidence.join("\n") ? [] : other.evidence;
    const fix = other.fix.text === first.fix.text ? undefined : other.fix.text;
    if (title || fix || evidence.length > 0) variants.push({ plans: [other.plan], title, evidence, fix });
  }
  return groupsOf(variants, ({ title, evidence, fix }) => JSON.stringify([title, evidence, fix])).map((same) => ({
    ...same[0],
    plans: same.flatMap(({ plans }) => plans),
  }));
}

/** One paragraph for each variant. */
export function variantsInWords(cause: Cause): string[] {
  const variants = variantsOf(cause);
  const shown = variants.slice(0, MOST_VARIANTS).map(({ plans, title, evidence, fix }) => {
    const parts = [title, ...evidence.map((line) => line.trim()), fix && `Fix: ${fix}`];
    return `In ${listed(plans)}: ${parts.filter(Boolean).join(" · ")}`;
  });
  const rest = variants.slice(MOST_VARIANTS).flatMap(({ plans }) => plans).length;
  return rest > 0 ? [...shown, `--format json has the details of ${plural(rest, "more plan")}.`] : shown;
}

/** What follows a cause's title where only plain text can be shown. */
export function explanation(cause: Cause, withPlan: boolean): string {
  const [{ address, why, evidence, fix }] = cause;
  const subject = [address, reachInWords(cause, withPlan)].filter(Boolean).join(" ");
  const parts = [subject, why, evidence.join("\n"), `Fix: ${fix.text}`, fix.hcl?.trimEnd(), ...variantsInWords(cause)];
  return parts.filter(Boolean).join("\n\n");
}
