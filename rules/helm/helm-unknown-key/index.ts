import { listed } from "../../../src/base/words.js";
import type { Chart } from "../../../src/helm/chart.js";
import type { Release } from "../../../src/helm/release.js";
import { valuePointer } from "../../../src/model/pointers.js";
import { defineRule, type Finding, unchecked } from "../../../src/model/rule.js";
import { applies } from "../../../src/plan/plan.js";
import { formatPath } from "../../../src/value/format.js";
import type { Path } from "../../../src/value/value.js";
import { shortEvidence } from "../../shared/effects.js";
import { renderedIn } from "../../shared/helm.js";
import { MOST_RENDERS } from "./confirm.js";
import { probeRelease, type UnreadKey } from "./probe.js";

function quoted(path: Path): string {
  return `"${formatPath(path)}"`;
}

function whyOf({ resource }: Release, { isDeclared, isSwitchedOff, loss }: UnreadKey): string {
  if (loss) {
    const now = isSwitchedOff ? "reads it only under a condition that these values do not meet" : "does not read it";
    const result = loss.changes.length > 0 ? " So the upgrade makes these changes:" : "";
    return `It had an effect on the installed release, and the new version of the chart ${now}.${result}`;
  }
  const start = isDeclared
    ? "The chart's defaults have it, but no template reads it"
    : "No template of the chart reads it";
  return applies(resource) ? `${start}, and the render is the same without it.` : `${start}.`;
}

function fixOf({ path, meant, loss, isSwitchedOff }: UnreadKey): string {
  const [first = [], ...others] = meant?.paths ?? [];
  if (meant?.edit === "rename") return `Rename it to ${quoted(first)}.`;
  if (meant?.edit === "unwrap")
    return `Remove the level "${path.at(-1)}", and put its keys ${first.length > 0 ? `directly under ${quoted(first)}` : "at the top of the values"}.`;
  if (meant && others.length === 0) return `Move it to ${quoted(first)}, which the chart reads.`;
  if (meant) return `Move it to the key that you meant. The chart reads ${listed(meant.paths.map(quoted), 4)}.`;
  if (isSwitchedOff) return "Turn on the setting that it now depends on. The chart's upgrade notes should name it.";
  return loss
    ? "Find the key that replaces it in the chart's upgrade notes or its values.yaml."
    : "Remove it, or find the key that you meant in the chart's values.yaml.";
}

/** A chart that declares no values, and reads nothing like the key, gives no sign that it was ever meant to matter. */
function isOnlyClutter(chart: Chart | undefined, { meant, loss }: UnreadKey): boolean {
  return !meant && !loss && chart?.files.has("values.yaml") === false;
}

function findingOf(release: Release, chart: Chart | undefined, key: UnreadKey): Finding {
  const { path, loss } = key;
  return {
    severity: isOnlyClutter(chart, key) ? "note" : "warning",
    title: `${quoted(path)} will ${loss ? "no longer have an" : "have no"} effect on ${release.label}`,
    at: valuePointer(release, path, "name"),
    why: whyOf(release, key),
    evidence: loss && shortEvidence(loss.changes),
    fix: { text: fixOf(key) },
    key: formatPath(path),
  };
}

export const helmUnknownKey = defineRule({
  id: "helm-unknown-key",
  summary: "The values set a key that the chart does not read.",
  severity: "warning",
  impact: "silent",

  probe(model) {
    return Promise.all([...renderedIn(model)].map(([release, render]) => probeRelease(model, release, render)));
  },

  *check({ renders }, _options, probed) {
    for (const { release, unread, untested, isUnreadable } of probed) {
      const { address } = release.resource;
      if (isUnreadable)
        yield unchecked(address, "Its keys were not checked, because its chart's templates could not be followed.");
      if (untested.length > 0)
        yield unchecked(
          address,
          `Whether the chart reads ${listed(untested.map(({ path }) => quoted(path)))} could not be decided in ${MOST_RENDERS} renders.`,
          "Fix the other keys, and lint again.",
        );
      for (const key of unread) yield findingOf(release, renders.get(release)?.chart, key);
    }
  },
});
