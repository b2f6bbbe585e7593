import { indexBy } from "../../src/base/memo.js";
import { type Assumption, assumptionsOf } from "../../src/kubernetes/assumptions.js";
import type { Cluster } from "../../src/kubernetes/cluster.js";
import { definersOf } from "../../src/kubernetes/definitions.js";
import type { Name } from "../../src/kubernetes/object.js";
import { defineRule, type Model, type Outcome, severityIf, unchecked } from "../../src/model/rule.js";
import { applies, type Resource } from "../../src/plan/plan.js";
import { at, type Path, type Value } from "../../src/value/value.js";
import { lackFindings } from "../shared/lacks.js";
import { orderFix } from "../shared/order-fix.js";

/** Something that an object needs, and that this apply creates. */
interface Need {
  readonly user: Resource;
  readonly label: string;
  readonly path: Path;
  /** How a message names it. */
  readonly needed: string;
  /** Baselines store this, so it must not change. */
  readonly key: string;
  /** Waiting for any one of them is enough. */
  readonly makers: readonly Resource[];
  /** It may be there already, from outside the plan. */
  readonly assumed?: boolean;
}

/** Who makes a namespace in this apply, unless that is nobody, or its user. */
function namespaceNeed(
  { external }: Model,
  cluster: Cluster,
  user: Resource,
  namespace: Name,
): Omit<Need, "label" | "path"> | undefined {
  if (typeof namespace !== "string" || namespace === "" || !applies(user)) return undefined;
  const owner = cluster.newNamespace(namespace)?.owner;
  const makers = [...(owner ? [owner] : []), ...cluster.namespaceMakers(namespace).map(({ resource }) => resource)];
  if (makers.length === 0 || makers.includes(user) || external.hasNamespace(namespace)) return undefined;
  const assumed = !owner && cluster.seenNamespace(namespace)?.state !== "absent";
  const needed = `namespace "${namespace}"`;
  return { user, needed, key: needed, makers, assumed };
}

function* namespaceNeeds(model: Model, cluster: Cluster): Iterable<Need> {
  for (const object of cluster.after.objects) {
    if (!object.checkable || object.namespace === object.source.release?.namespace) continue;
    const need = namespaceNeed(model, cluster, object.owner, object.namespace);
    if (need) yield { ...need, label: object.label, path: object.attribute(["metadata", "namespace"]) };
  }
  for (const { resource, label, namespace, attributes } of cluster.after.releases) {
    const need = at(attributes, "create_namespace") !== true && namespaceNeed(model, cluster, resource, namespace);
    if (need) yield { ...need, label, path: ["namespace"] };
  }
}

function* definitionNeeds({ before, after, live }: Cluster): Iterable<Need> {
  for (const object of after.objects) {
    const { owner, source, kind } = object;
    // A kubernetes_manifest that has been planned found its CRD.
    if (object.builtIn || !object.checkable || !applies(owner) || source.origin === "manifest") continue;
    const contact = live?.contactOf(owner);
    if (contact?.state === "reached" && contact.serves(source.apiVersion, kind).state === "present") continue;
    const definers = definersOf(after, source.apiVersion, kind);
    const isNew =
      definers.every(({ resource }) => resource.action === "create" && resource !== owner) &&
      before.ofType(object.type).length === 0;
    const makers = definers.map(({ resource }) => resource);
    if (isNew && makers.length > 0)
      yield {
        user: owner,
        label: object.label,
        path: [],
        needed: `the CRD of ${kind}`,
        key: `the CRD of ${kind}`,
        makers,
        assumed: !definers[0]?.seen,
      };
  }
}

function retries(settings: Value): boolean {
  return Number(at(settings, "apply_retry_count")) > 1;
}

function judge(
  { graph, providers }: Model,
  { user, label, path, needed, key, makers, assumed }: Need,
): Outcome | undefined {
  // Order is between blocks, so one instance answers for all.
  const blocks = [...indexBy(makers, ({ block }) => block).values()];
  const answers = blocks.map(([maker]) => graph.waitsFor(user, maker));
  const [maker] = makers;
  if (!maker || answers.includes(true)) return undefined;
  if (answers.includes(undefined))
    return unchecked(
      user.address,
      `It is not known whether it waits for ${needed}, because the plan leaves out locals and dynamic blocks.`,
      "Pass --source.",
    );
  const backwards = makers.every((each) => graph.waitsFor(each, user));
  // Whoever orders an object before the release that could make its namespace counts on the namespace being there.
  if (backwards && assumed) return undefined;
  return {
    // The provider's retries usually outlast a race.
    severity: !backwards && retries(providers.of(user).settings) ? "note" : severityIf(backwards),
    title: `${label[0]?.toUpperCase()}${label.slice(1)} ${backwards ? "will be created before" : "may be created before"} ${needed}`,
    at: { address: user.address, path, shallow: true },
    related: [{ address: maker.address, label: `creates ${needed}` }],
    why: `${maker.address} creates it in this apply${assumed ? ", unless it is there already" : ""}, and ${backwards ? "waits for this resource" : "no reference links the two. The first apply can fail, and a second one can succeed"}.`,
    fix: backwards
      ? { text: `Reverse the dependency, so that this waits for ${maker.address}.` }
      : orderFix(
          user,
          maker,
          path.at(-1) === "namespace" && path[0] !== "yaml_body" && maker.type.startsWith("kubernetes_namespace"),
        ),
    key,
  };
}

/** `create_namespace` makes the namespace if it gets there first, and the resource that owns it then fails. */
function* namespaceRaces({ graph }: Model, cluster: Cluster): Iterable<Outcome> {
  for (const { resource, namespace, label, attributes } of cluster.after.releases) {
    const makes =
      typeof namespace === "string" && resource.action === "create" && at(attributes, "create_namespace") === true;
    const owner = makes ? cluster.newNamespace(namespace)?.owner : undefined;
    if (!owner || owner === resource || owner.type === "kubectl_manifest" || graph.waitsFor(resource, owner) !== false)
      continue;
    yield {
      severity: severityIf(graph.waitsFor(owner, resource) === true),
      title: `create_namespace of ${label} may create namespace "${namespace}" before ${owner.address} does`,
      at: { address: resource.address, path: ["create_namespace"], shallow: true },
      related: [{ address: owner.address, label: "also creates it" }],
      why: 'The release does not wait for that resource. If the release is first, the resource fails with "already exists".',
      fix: orderFix(resource, owner, owner.type.startsWith("kubernetes_namespace")),
      key: "create_namespace",
    };
  }
}

function notShown(assumption: Assumption): Outcome {
  const address = assumption.users[0]?.address;
  if (assumption.what === "namespace")
    return unchecked(
      address,
      `The apply needs namespace "${assumption.name}", and nothing in the plan or its state shows that it exists.`,
      "If it does, list it under external.namespaces in .tfplan-lint.yaml.",
    );
  const { apiVersion, kind } = assumption;
  return unchecked(
    address,
    `The apply needs the CRD of ${kind} (${apiVersion}), and nothing in the plan or its state shows that it is installed.`,
    `If it is, pass --api-versions ${apiVersion}/${kind}, or list it under external.kinds in .tfplan-lint.yaml.`,
  );
}

export const missingOrder = defineRule({
  id: "missing-order",
  summary: "An object can be created before its namespace or its CRD, because nothing orders them.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const cluster of model.clusters.all) {
      for (const needs of [namespaceNeeds(model, cluster), definitionNeeds(cluster)]) {
        // The objects of one release wait, or fail to, together.
        for (const [need] of indexBy(needs, ({ user, key }) => `${user.address} ${key}`).values()) {
          const outcome = judge(model, need);
          if (outcome) yield outcome;
        }
      }
      yield* namespaceRaces(model, cluster);
      if (cluster.live) yield* lackFindings(cluster.live);
      yield* assumptionsOf(cluster, model.external).map(notShown);
    }
  },
});
