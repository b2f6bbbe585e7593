import { type SetEntry, valueText } from "../../src/helm/entries.js";
import type { Release } from "../../src/helm/release.js";
import { valuePointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model } from "../../src/model/rule.js";
import { parseJson } from "../../src/value/assemble.js";
import { formatPath } from "../../src/value/format.js";
import { maskAt } from "../../src/value/mask.js";
import { at, eachLeaf, isBlank, isUnknown, type Path, textAt, type Value } from "../../src/value/value.js";

const MASKABLE = ["values", "set", "set_list", "set_sensitive"];

/** The provider masks `set_sensitive` by splitting its name at every dot, and masks nothing else. */
function escapesMask(model: Model, { major }: Release, entry: SetEntry): boolean {
  const { argument, name, value, sensitive } = entry;
  if (!sensitive || argument === "set_wo") return false;
  if (argument === "set_sensitive") return /\\\.|\[/.test(name);
  // Provider 2 marks all of `set` for one sensitive entry.
  return major === 3 || argument !== "set" || isUnknown(value) || model.isDeclaredSecret(valueText(entry));
}

/** The paths of the sensitive values that the provider does not mask. */
function unmasked(model: Model, release: Release): Path[] {
  const { values } = release;
  const paths: Path[] = [];
  for (const entry of values.entries) {
    const path = entry.assignments[0]?.path;
    if (path && escapesMask(model, release, entry)) paths.push(path);
  }
  for (const { document } of values.items.filter(({ sensitive }) => sensitive)) {
    const found: Path[] = [];
    eachLeaf(
      document?.value,
      (leaf, path) =>
        (isUnknown(leaf) || (typeof leaf === "string" && model.isDeclaredSecret(leaf))) && found.push([...path]),
    );
    paths.push(...(found.length > 0 ? found : [[]]));
  }
  return paths;
}

/** The values that the state holds unmarked, and that a plan prints whenever the release changes. */
function exposed({ resource: { before, sensitive } }: Release): Value | undefined {
  const path = Array.isArray(at(before, "metadata")) ? ["metadata", 0, "values"] : ["metadata", "values"];
  return maskAt(sensitive, ...path) ? undefined : parseJson(textAt(before, ...path) ?? "");
}

/** The paths of the old release's sensitive values that this plan prints. */
function printedNow(model: Model, old: Release): Path[] {
  const { action, after } = old.resource;
  const changes = action !== "no-op" && action !== "forget" && (after === null || isUnknown(at(after, "metadata")));
  if (!changes) return [];
  const values = exposed(old);
  return unmasked(model, old).filter((path) => {
    const value = at(values, ...path);
    return !isBlank(value) && value !== "(sensitive value)";
  });
}

function leak(release: Release, path: Path, now: boolean): Finding {
  const name = path.length > 0 ? `"${formatPath(path)}"` : "document";
  const advice =
    "Put the value in a Kubernetes Secret and give the chart its name, or use set_sensitive with a plain name.";
  return {
    severity: now ? "warning" : "note",
    impact: now ? "silent" : "later",
    title: now
      ? `This plan prints the sensitive ${name} of ${release.label}`
      : `The next change to ${release.label} will print its sensitive ${name}`,
    at: { ...valuePointer(release, path, "value"), sensitive: true },
    why: "metadata.values repeats the merged values and is not marked sensitive. The provider masks only set_sensitive names that have no escaped dot and no index.",
    fix: { text: now ? `${advice} Rotate it after that apply, because every plan until then prints it.` : advice },
    key: formatPath(path),
  };
}

export const helmSecretLeak = defineRule({
  id: "helm-secret-leak",
  summary: "The provider prints a sensitive value through metadata.values.",
  severity: "warning",
  impact: "silent",

  *check(model) {
    const { before, after } = model.releases;
    for (const [resource, release] of new Map([...before, ...after])) {
      const isMarked = MASKABLE.some((name) => maskAt(resource.sensitive, name));
      if (!isMarked || at(release.attributes, "set_wo_revision")) continue;
      const [old, next] = [before.get(resource), after.get(resource)];
      const printed = old ? printedNow(model, old) : [];
      for (const path of printed) yield leak(release, path, true);
      if (printed.length > 0 || !next) continue;
      for (const path of unmasked(model, next)) yield leak(release, path, false);
    }
  },
});
