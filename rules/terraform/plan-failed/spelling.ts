import { distance } from "fastest-levenshtein";
import { isTypo } from "../../../src/base/nearest.js";
import type { Diagnostic } from "../../../src/plan/plan.js";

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

/** The one candidate that a name can be a typo of. With two, nothing says which was meant. */
export function meantBy(name: string, candidates: Iterable<string>): string | undefined {
  const near = [...new Set(candidates)].filter((each) => each !== name && (isTypo(name, each) || isSlip(name, each)));
  return near.length === 1 ? near[0] : undefined;
}
