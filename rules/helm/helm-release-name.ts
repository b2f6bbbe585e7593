import { isValidReleaseName } from "../../src/helm/release.js";
import { hclString } from "../../src/plan/format.js";
import { defineRule } from "../../src/rule/index.js";

export const helmReleaseName = defineRule({
  id: "helm-release-name",
  summary: "Helm refuses the name of a release.",
  severity: "error",
  impact: "apply",
  withoutPlan: true,

  *check(model) {
    for (const { name, resource } of model.releases.after.values()) {
      if (typeof name !== "string" || isValidReleaseName(name)) continue;
      const valid = name
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, "-")
        .slice(0, 53)
        .replace(/^-|-$/g, "");
      yield {
        title: `Helm will refuse the release name "${name}"`,
        at: { address: resource.address, path: ["name"] },
        why: "A name is at most 53 lower-case letters, digits, dots and hyphens, and starts and ends with a letter or digit.",
        fix: { text: "Rename the release:", hcl: `name = ${hclString(valid)}` },
      };
    }
  },
});
