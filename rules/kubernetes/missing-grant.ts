import { operatorIn, suppliers } from "../../src/kubernetes/backends.js";
import type { Cluster } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { type Route, routesIn } from "../../src/kubernetes/routes.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Outcome, unchecked } from "../../src/model/rule.js";
import { at, listAt, unknownIn, type Value } from "../../src/value/value.js";

const GROUP = "gateway.networking.k8s.io";

function allows({ body }: KubeObject, { object, service }: Route): boolean {
  const isFrom = (from: Value): boolean =>
    at(from, "group") === GROUP && at(from, "kind") === object.kind && at(from, "namespace") === object.namespace;
  const isTo = (to: Value): boolean =>
    !at(to, "group") && at(to, "kind") === "Service" && (at(to, "name") ?? service) === service;
  return listAt(body, "spec", "from").some(isFrom) && listAt(body, "spec", "to").some(isTo);
}

/** A route of a service mesh has a Service as its parent, and needs no grant. */
function needsGrant({ object, namespace }: Route): boolean {
  if (!object.checkable || unknownIn([namespace, object.namespace]) || namespace === object.namespace) return false;
  return !listAt(object.body, "spec", "parentRefs").some((parent) => at(parent, "kind") === "Service");
}

function judge(cluster: Cluster, route: Route): Outcome | undefined {
  const { object, service } = route;
  const namespace = String(route.namespace);
  const sources = suppliers(cluster, namespace).map(({ after }) => after);
  const grants = sources
    .flatMap((contents) => contents.within(namespace))
    .filter(({ type }) => type === `ReferenceGrant.${GROUP}`);
  if (grants.some((grant) => allows(grant, route))) return undefined;
  const isHidden = sources.some(
    (contents) =>
      contents.unreadable.length > 0 ||
      operatorIn(contents, namespace) ||
      contents.releasesIn(namespace).some((release) => contents.unrendered.has(release)),
  );
  const isShown =
    cluster.complete && !isHidden && !unknownIn([service, ...grants.map(({ body }) => at(body, "spec") ?? null)]);
  // The plan is evidence if it makes the namespace, or manages its grants.
  if (!isShown || (grants.length === 0 && !cluster.newNamespace(namespace)))
    return unchecked(
      object.owner.address,
      `It is not known whether a ReferenceGrant in "${namespace}" allows its backend there.`,
    );
  return {
    title: `${object.label} will probably not be allowed to reach Service "${namespace}/${service}"`,
    at: fieldPointer(object, [...route.at.service.slice(0, -1), "namespace"], undefined, namespace),
    why: 'A backend in another namespace needs a ReferenceGrant there, and none in this plan allows it. The route gets the status "RefNotPermitted".',
    fix: {
      text: `Add a ReferenceGrant in "${namespace}", from the kind ${object.kind} in "${object.namespace}" to the kind Service.`,
    },
    key: `${namespace}/${service}`,
  };
}

export const missingGrant = defineRule({
  id: "missing-grant",
  summary: "A Gateway API route has a backend in another namespace, and no ReferenceGrant.",
  severity: "warning",
  impact: "silent",

  *check(model) {
    for (const cluster of model.clusters.all) {
      for (const route of routesIn(cluster.after).filter(needsGrant)) {
        const outcome = judge(cluster, route);
        if (outcome) yield outcome;
      }
    }
  },
});
