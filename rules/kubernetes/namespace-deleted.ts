import { creates, destroys } from "../../src/plan/plan.js";
import { at } from "../../src/plan/value.js";
import { identityOf, successorOf } from "../../src/rule/identity.js";
import { defineRule, severityIf } from "../../src/rule/index.js";

export const namespaceDeleted = defineRule({
  id: "namespace-deleted",
  summary: "A namespace is deleted under objects that stay in the configuration.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const { before, after } of model.clusters.all) {
      for (const { owner, name, source } of before.ofType("Namespace")) {
        if (typeof name !== "string" || source.origin === "chart") continue;
        const kept = identityOf(model, owner, "after")?.name === name;
        const abandoned = owner.type === "kubectl_manifest" && at(owner.before, "apply_only") === true;
        if (!destroys(owner) || abandoned) continue;
        const remade = kept || successorOf(model, owner) !== undefined;
        const releases = after
          .releasesIn(name)
          .map(({ resource, label, namespace }) => ({ resource, label, namespace, path: ["namespace"] }));
        const objects = after.within(name).filter((object) => object.checkable && !object.source.release);
        for (const { resource, label, namespace, path } of [
          ...releases,
          ...objects.map((each) => ({
            resource: each.owner,
            label: each.label,
            namespace: each.namespace,
            path: each.attribute(["metadata", "namespace"]),
          })),
        ]) {
          if (namespace !== name || (remade && creates(resource))) continue;
          yield {
            severity: severityIf(model.providers.isCertain(owner)),
            impact: resource.action === "no-op" ? "silent" : "apply",
            title: `Apply will delete namespace "${name}", which ${label} needs`,
            at: { address: resource.address, path, shallow: true },
            why: `The plan ${kept ? "replaces" : "destroys"} ${owner.address}. Kubernetes deletes all that is in a namespace, and refuses anything new, whatever Terraform's state says.`,
            fix: { text: `Keep ${owner.address} as it is, or move or remove ${resource.address} in the same change.` },
            key: name,
          };
        }
      }
    }
  },
});
