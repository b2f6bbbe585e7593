import { printedAsFloat } from "../../src/helm/output.js";
import type { Release } from "../../src/helm/release.js";
import { sourceOf } from "../../src/helm/values.js";
import { valuePointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model } from "../../src/model/rule.js";
import { formatPath } from "../../src/value/format.js";
import { at, eachLeaf, isNumber, type Path, type Value } from "../../src/value/value.js";
import { writtenAt } from "../shared/expressions.js";
import { renderedIn } from "../shared/helm.js";

/** Whether a number's spelling matters. `0.50` for a ratio and `0644` for a mode mean what they become. */
function isSpelt(path: Path, written: string, printed: string): boolean {
  const key = String(path.at(-1));
  if (printed.includes("e+")) return !/e/i.test(written);
  return /^0\d/.test(written) ? !/mode|mask|perm/i.test(key) : /(tag|version|release|revision|id)$/i.test(key);
}

/** After an operator, as in an alert's threshold, it is read as a number and its spelling does not matter. */
function isPrinted(objects: readonly { value: Value }[], printed: string): boolean {
  const token = new RegExp(`(?<![\\d.]|[<>*/+] |[<>=!]= )${printed.replace(/[.+]/g, "\\$&")}(?![\\d.])`);
  let found = false;
  eachLeaf(
    objects.map(({ value }) => value),
    (leaf) => {
      found ||= typeof leaf === "string" && token.test(leaf);
    },
  );
  return found;
}

interface RewrittenNumber {
  readonly path: Path;
  readonly written: string;
  readonly printed: string;
  readonly sensitive: boolean;
}

/** The unquoted numbers in a release's values that a template would print in another way. */
function* rewrittenNumbers({ values }: Release): Iterable<RewrittenNumber> {
  for (const item of values.items) {
    for (const { path, text: written } of item.document?.numbers ?? []) {
      const value = at(values.tree, ...path);
      if (!isNumber(value) || sourceOf(values, path) !== item) continue;
      const printed = printedAsFloat(Number(value));
      if (printed !== written && isSpelt(path, written, printed))
        yield { path, written, printed, sensitive: item.sensitive };
    }
  }
}

function describe(model: Model, release: Release, { path, written, printed, sensitive }: RewrittenNumber): Finding {
  const secret = sensitive || model.isSecret(written);
  const pointer = valuePointer(release, path, "value");
  const interpolation = /: +(\$\{.*\})$/.exec(writtenAt(model.graph, pointer) ?? "")?.[1];
  const effect = secret ? "as another number" : `as ${printed}, not ${written}`;
  return {
    severity: printed.includes("e+") ? "error" : "warning",
    title: `The chart of ${release.label} will print "${formatPath(path)}" ${effect}`,
    at: pointer,
    why: "An unquoted number in values is read as a float, and a template can print a float differently from how you wrote it.",
    fix: {
      text: "Quote it, or pass it through tostring in yamlencode:",
      hcl: `${path.at(-1)}: "${interpolation ?? (secret ? "..." : written)}"`,
      perInstance: interpolation === undefined,
    },
    key: formatPath(path),
  };
}

export const helmNumberRewritten = defineRule({
  id: "helm-number-rewritten",
  summary: "YAML rewrites an unquoted number that the chart prints.",
  severity: "error",
  impact: "silent",

  *check(model) {
    for (const [release, { objects }] of renderedIn(model))
      for (const number of rewrittenNumbers(release))
        if (isPrinted(objects, number.printed)) yield describe(model, release, number);
  },
});
