import { listed } from "../../src/base/words.js";
import { fatesOf } from "../../src/kubernetes/fates.js";
import { defineRule } from "../../src/model/rule.js";
import { at } from "../../src/value/value.js";

export const helmCrdTakeover = defineRule({
  id: "helm-crd-takeover",
  summary: "An upgrade moves a CRD from the chart's crds folder to its templates.",
  severity: "warning",
  impact: "apply",

  *check(model) {
    for (const [resource, release] of model.releases.after) {
      if (resource.action !== "update" || at(release.attributes, "take_ownership") === true) continue;
      const cluster = model.clusters.of(resource);
      const names = (fatesOf(model, resource) ?? [])
        .filter(({ action, previous, certain }) => action === "create" && previous?.isInCrdsFolder && certain)
        // A patch in the plan may be what marks it as the release's.
        .filter(({ object }) => !cluster?.patchesFor(object).length)
        .map(({ object }) => `"${object.name}"`);
      if (names.length === 0) continue;
      const argument = at(resource.before, "chart") === at(resource.after, "chart") ? "version" : "chart";
      yield {
        title: `Helm will probably refuse to take over the ${names.length > 1 ? "CRDs" : "CRD"} ${listed(names, 3)} for ${release.label}`,
        at: { address: resource.address, path: [argument] },
        why: "The old chart installed this from its crds folder, so no release owns it. The new chart has it in its templates. This assumes that nobody has added Helm's ownership annotations by hand.",
        fix: {
          text: "Let the release take ownership, with version 3.1 or later of the provider. An uninstall then deletes each CRD that the chart does not mark to keep:",
          hcl: "take_ownership = true",
        },
      };
    }
  },
});
