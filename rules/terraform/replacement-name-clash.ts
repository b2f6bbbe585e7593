import type { Declaration } from "../../src/graph/configuration.js";
import { identityOf } from "../../src/rule/identity.js";
import { defineRule, severityIf, willIf } from "../../src/rule/index.js";

function statesIt({ block }: Declaration): boolean {
  return block.body.blocks.some(
    ({ type, body }) => type === "lifecycle" && body.attributes.has("create_before_destroy"),
  );
}

export const replacementNameClash = defineRule({
  id: "replacement-name-clash",
  summary: "Under create_before_destroy, a replacement needs the name that the old object still has.",
  severity: "error",
  impact: "apply",

  *check(model) {
    const { graph } = model;
    for (const resource of model.resources) {
      const identity = resource.actions.join() === "create,delete" ? identityOf(model, resource, "after") : undefined;
      if (!identity || identity.key !== identityOf(model, resource, "before")?.key) continue;
      const own = graph.declaration(resource.address);
      // The setting spreads from a resource to everything that it depends on.
      const source =
        own &&
        (statesIt(own)
          ? own
          : graph.declarations("resource").find((each) => statesIt(each) && graph.dependencies.waitsFor(each, own)));
      const overwrites = resource.type === "kubectl_manifest";
      yield {
        severity: severityIf(identity.certain),
        impact: overwrites ? "silent" : "apply",
        title: overwrites
          ? `Apply will update ${identity.label} and then delete it`
          : `Apply ${willIf(identity.certain)} fail to replace ${identity.label}`,
        at:
          source && source === own
            ? { address: resource.address, path: ["lifecycle", 0, "create_before_destroy"], shallow: true }
            : { address: resource.address, path: identity.path },
        related:
          source && source !== own
            ? [
                {
                  address: source.address,
                  path: ["lifecycle"],
                  shallow: true,
                  label: "create_before_destroy spreads from here",
                },
              ]
            : [],
        why: "create_before_destroy makes the new object while the old one still holds the name.",
        fix: {
          text: `Remove create_before_destroy${source ? ` from ${source.address}` : ""}, or use a name that changes with the content, or a generated one.`,
        },
      };
    }
  },
});
