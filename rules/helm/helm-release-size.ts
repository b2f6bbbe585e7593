import { MOST_RECORD_BYTES, RecordEstimator, type RecordSize } from "../../src/helm/record.js";
import type { Release } from "../../src/helm/release.js";
import {
  defineRule,
  type Finding,
  type Model,
  type Outcome,
  severityIf,
  unchecked,
  willIf,
} from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { at } from "../../src/value/value.js";

/** How far above the limit an estimate has to be, to be certain. */
const MARGIN = 1.1;

/** The drivers `sql` and `memory` have no such limit. */
function storesInCluster({ providers }: Model, { resource }: Release): boolean {
  const driver = at(providers.of(resource).settings, "helm_driver") || "secret";
  return typeof driver === "string" && /^(secret|configmap)s?$/i.test(driver);
}

function mebibytes(bytes: number): string {
  return `${(bytes / 1024 / 1024).toFixed(1)} MiB`;
}

function tooLarge(release: Release, { bytes, chartBytes, parts }: RecordSize, isSettled: boolean): Finding {
  const certain = (isSettled ? bytes : chartBytes) > MOST_RECORD_BYTES * MARGIN;
  return {
    severity: severityIf(certain),
    title: `Helm ${willIf(certain)} fail to store ${release.label}, because its record is above 1 MiB`,
    at: { address: release.resource.address, path: ["chart"] },
    why: `Helm keeps the chart's files, the values and the rendered templates in one Secret. Compressed, they take about ${mebibytes(bytes)}, and the server says "Too long: may not be more than ${MOST_RECORD_BYTES} bytes".`,
    evidence: parts.filter((part) => part.bytes > bytes / 10).map((part) => `${mebibytes(part.bytes)}  ${part.name}`),
    fix: {
      text: "Add the files that no template reads to the chart's .helmignore. Or install large parts, such as CRDs, as a separate release.",
    },
  };
}

export const helmReleaseSize = defineRule({
  id: "helm-release-size",
  summary: "The record of a release is too large for Helm to store.",
  severity: "error",
  impact: "apply",

  async probe(model) {
    const estimator = new RecordEstimator();
    const outcomes: Outcome[] = [];
    for (const [resource, release] of model.releases.after) {
      const render = model.renders.get(release);
      if (render?.state !== "rendered" || !render.chart || !applies(resource) || !storesInCluster(model, release))
        continue;
      const size = await estimator.estimate(release, render.chart, render.objects);
      if (size === "unknown")
        outcomes.push(
          unchecked(
            resource.address,
            'The size of its record is not known, because its .helmignore has a pattern with "!".',
          ),
        );
      else if (size !== "small" && size.bytes > MOST_RECORD_BYTES)
        outcomes.push(tooLarge(release, size, render.settled));
    }
    return outcomes;
  },

  check: (_model, _options, outcomes: Outcome[]) => outcomes,
});
