import { readsOf } from "../../src/helm/reads/index.js";
import { defaultsOf } from "../../src/helm/reads/parts.js";
import type { Release } from "../../src/helm/release.js";
import type { Render } from "../../src/helm/render.js";
import { sourceOf } from "../../src/helm/values.js";
import { valuePointer } from "../../src/model/pointers.js";
import { defineRule, type Finding } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { formatPath } from "../../src/value/format.js";
import { at, eachLeaf, type Path } from "../../src/value/value.js";
import {
  changeText,
  type Effect,
  effectsOf,
  isChecksum,
  labelOf,
  shortEvidence,
  withValueAt,
} from "../shared/effects.js";
import { renderedIn } from "../shared/helm.js";

/** The switches of a release that are the string "false", and what the boolean would change. */
interface Switches {
  readonly release: Release;
  readonly paths: readonly Path[];
  readonly effects: readonly Effect[];
}

/** A chart that only prints the value makes `"false"` or `false` of it, which is not a switch being on. */
function isOnlyQuoting({ field, actual, otherwise }: Effect): boolean {
  const [one, other] = [actual, otherwise].map((value) => String(value).replace(/["']/g, "").toLowerCase());
  return field !== undefined && one === other;
}

async function switchesOf(
  release: Release,
  { chart, repeat, objects }: Render & { state: "rendered" },
): Promise<Switches> {
  const quoted: Path[] = [];
  eachLeaf(release.values.tree, (leaf, path) => {
    if (typeof leaf === "string" && leaf.toLowerCase() === "false") quoted.push([...path]);
  });
  if (!chart || !repeat || quoted.length === 0) return { release, paths: [], effects: [] };

  const reads = await readsOf(chart, repeat.given);
  const paths = quoted.filter((path) => {
    const fallback = at(defaultsOf(chart), ...path);
    const takesBoolean = typeof fallback === "boolean" || (fallback === undefined && path.at(-1) === "enabled");
    return takesBoolean && (reads?.at(...path).isTested ?? true);
  });
  const effects = paths.length > 0 ? await effectsOf(objects, repeat, withValueAt(repeat.given, paths, false)) : [];
  return { release, paths, effects: effects?.filter((each) => !isOnlyQuoting(each) && !isChecksum(each)) ?? [] };
}

function effectText({ object, field, actual, otherwise }: Effect): string {
  if (field) return changeText(object, field, actual, otherwise);
  return `${labelOf(object)} is ${otherwise === undefined ? "left out" : "installed"}`;
}

function fixOf({ values }: Release, path: Path): Finding["fix"] {
  const source = sourceOf(values, path);
  if (!source || !("argument" in source))
    return { text: "Write false without quotes. If it comes from a variable, pass that through tobool." };
  return {
    text: source.type
      ? `Remove type = "${source.type}" from this entry, so that the provider sends a boolean.`
      : "Set it in values, as false without quotes.",
  };
}

export const helmQuotedFalse = defineRule({
  id: "helm-quoted-false",
  summary: 'A switch of the chart is the string "false", which counts as true.',
  severity: "warning",
  impact: "silent",

  probe(model) {
    const changed = [...renderedIn(model)].filter(([{ resource }]) => applies(resource));
    return Promise.all(changed.map(([release, render]) => switchesOf(release, render)));
  },

  *check(_model, _options, probed) {
    for (const { release, paths, effects } of probed) {
      const these = paths.length > 1 ? `each of the release's ${paths.length} such strings` : "it";
      for (const path of effects.length > 0 ? paths : []) {
        yield {
          title: `"${formatPath(path)}" will count as true in ${release.label}, because it is the string "false"`,
          at: valuePointer(release, path, "value"),
          why: `In a template, any string that is not empty is true. With the boolean false instead of ${these}:`,
          evidence: shortEvidence(effects.map(effectText)),
          fix: fixOf(release, path),
          key: formatPath(path),
        };
      }
    }
  },
});
