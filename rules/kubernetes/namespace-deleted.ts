import { deletesObject } from "../../src/catalog/effects.js";
import type { Cluster, Contents } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { isElsewhere, successorOf } from "../../src/model/identity.js";
import { defineRule, type Finding, type Model, severityIf } from "../../src/model/rule.js";
import { creates, type Resource } from "../../src/plan/plan.js";
import type { Path } from "../../src/value/value.js";
import { localChartCaveat } from "../shared/kubernetes.js";

/** The resources that are certainly in a namespace, with where each says so. */
function* occupants(contents: Contents, name: string): Iterable<{ resource: Resource; label: string; path: Path }> {
  for (const { resource, label, namespace } of contents.releasesIn(name))
    if (namespace === name) yield { resource, label, path: ["namespace"] };
  for (const object of contents.within(name)) {
    if (object.namespace === name && object.checkable && !object.source.release)
      yield { resource: object.owner, label: object.label, path: object.attribute(["metadata", "namespace"]) };
  }
}

/** Whether Helm deletes an object of a chart, with its release or in an upgrade that lacks it. */
function isDropped(object: KubeObject, cluster: Cluster): boolean {
  const { owner, id, source } = object;
  const { after } = cluster;
  if (source.doubtful || cluster.keeps(object)) return false;
  const isRendered = ![...after.unrendered].some(({ resource }) => resource === owner);
  return deletesObject(owner) || (owner.action === "update" && isRendered && after.withId(id).length === 0);
}

function causeOf({ address, action }: Resource, isKept: boolean): string {
  if (action === "update") return `${address} drops it from its chart`;
  return `The plan ${isKept ? "replaces" : "destroys"} ${address}`;
}

/** A finding for each resource that stays in a namespace which the apply deletes. */
function* strandedIn(model: Model, { after }: Cluster, namespace: KubeObject): Iterable<Finding> {
  const { owner, name, source } = namespace;
  if (typeof name !== "string") return;
  const isKept = after.withId(namespace.id).some((each) => each.owner === owner);
  const isRemade = isKept || successorOf(model, owner) !== undefined;
  for (const { resource, label, path } of occupants(after, name)) {
    if (resource === owner || resource.action === "forget" || (isRemade && creates(resource))) continue;
    yield {
      severity: severityIf(!source.local && model.providers.isCertain(owner)),
      impact: resource.action === "no-op" ? "silent" : "apply",
      title: `Apply will delete namespace "${name}", which ${label} needs`,
      at: { address: resource.address, path, shallow: true },
      why: `${causeOf(owner, isKept)}. Kubernetes deletes everything in a namespace and refuses new objects there, even if Terraform's state has them.${localChartCaveat(namespace)}`,
      fix: { text: `Keep ${owner.address} as it is, or move or remove ${resource.address} in the same change.` },
      key: name,
    };
  }
}

export const namespaceDeleted = defineRule({
  id: "namespace-deleted",
  summary: "A namespace is deleted under objects that stay in the configuration.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const cluster of model.clusters.all) {
      for (const namespace of cluster.before.ofType("Namespace")) {
        const isDeleted = namespace.source.release ? isDropped(namespace, cluster) : deletesObject(namespace.owner);
        if (isDeleted && !isElsewhere(model, namespace.owner)) yield* strandedIn(model, cluster, namespace);
      }
    }
  },
});
