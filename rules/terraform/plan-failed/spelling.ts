import { distance } from "fastest-levenshtein";
import { isTypo } from "../../../src/base/nearest.js";
import type { Diagnostic } from "../../../src/plan/plan.js";

/** Shorter words are often abbreviations, of which many differ by one letter. */
const SHORTEST_DISTINCT_WORD = 5;

/** The name that Terraform itself offers. */
export function offeredIn({ detail }: Diagnostic): string[] {
  const name = /Did you mean "([^"]+)"\?/.exec(detail)?.[1];
  return name ? [name] : [];
}

/** Whether two names differ only in case, in separators, or by one letter more or less. `min_size` and `max_size` differ more. */
export function isSlip(a: string, b: string): boolean {
  const [x = "", y = ""] = [a, b].map((name) => name.toLowerCase().replace(/[-_]/g, ""));
  const hasSameDigits = x.replace(/\D/g, "") === y.replace(/\D/g, "");
  return (
    x === y || (hasSameDigits && x.length !== y.length && Math.min(x.length, y.length) > 2 && distance(x, y) === 1)
  );
}

/** Whether a slip can also be another word, as in `http_port` and `https_port`, or `symmetric` and `asymmetric`. */
export function mayBeAnotherWord(a: string, b: string): boolean {
  const [ours = [], theirs = []] = [a, b].map((name) => name.toLowerCase().split(/[-_]/));
  if (ours.join("") === theirs.join("")) return false;
  const index = ours.findIndex((word, at) => word !== theirs[at]);
  const [x = "", y = ""] = [ours[index], theirs[index]];
  return x[0] !== y[0] || (ours.length > 1 && Math.min(x.length, y.length) < SHORTEST_DISTINCT_WORD);
}

/** The one candidate that a name can be a typo of. With two, nothing says which was meant. */
export function meantBy(name: string, candidates: Iterable<string>): string | undefined {
  const near = [...new Set(candidates)].filter((each) => each !== name && (isTypo(name, each) || isSlip(name, each)));
  return near.length === 1 ? near[0] : undefined;
}
