import { evaluate } from "../../src/evaluate/evaluate.js";
import { expandBlocks } from "../../src/graph/blocks.js";
import type { Graph } from "../../src/graph/graph.js";
import type { Cluster } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { isConfigured } from "../../src/kubernetes/typed-paths.js";
import { type UnsentAttribute, unsentAttributesOf } from "../../src/kubernetes/unsent.js";
import { defineRule, type Finding } from "../../src/model/rule.js";
import { applies, creates } from "../../src/plan/plan.js";
import { formatPath } from "../../src/value/format.js";
import { at, isBlank, isUnknown, type Path, textAt, type Value } from "../../src/value/value.js";
import { objectsIn } from "../shared/kubernetes.js";

type Explanation = Pick<Finding, "title" | "why" | "fix">;

interface Loss {
  readonly result: string;
  /** The values that the object has anyway. */
  readonly harmless?: readonly Value[];
  readonly fix?: string;
}

/** The older way to name a class. It wins over the field, and even an empty one keeps the default class away. */
const CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";
const EMPTY_DIR = "The pod gets an emptyDir there, whose data is lost with the pod.";
const THROUGH_CLAIM = "Put it in a PersistentVolume, and mount a claim for that.";

/** What the server makes of an object without the attribute, where that is more than its absence. */
const LOSSES = new Map<string, Loss>([
  ["v1.Volume.local", { result: EMPTY_DIR, fix: THROUGH_CLAIM }],
  ["v1.Volume.ceph_fs", { result: EMPTY_DIR, fix: THROUGH_CLAIM }],
  ["v1.EndpointPort.protocol", { result: "The port uses TCP.", harmless: ["TCP"] }],
  [
    "v2.HorizontalPodAutoscalerSpec.target_cpu_utilization_percentage",
    {
      result: "Only its metric blocks count, and without any the target is 80% of the CPU.",
      harmless: [0, 80],
      fix: 'Write the target as a metric block of type "Resource".',
    },
  ],
  ["v1.AzureFileVolumeSource.secret_namespace", { result: "A pod's volume has no such field.", fix: THROUGH_CLAIM }],
  [
    "v1.LocalObjectReference.namespace",
    {
      result: "The Secret is looked for in the pod's namespace.",
      fix: "Put the Secret there, and remove the namespace.",
    },
  ],
]);

function neverSent(object: KubeObject, { id, path, value }: UnsentAttribute): Explanation | undefined {
  const { result = "", harmless = [], fix = "Write the object as a kubernetes_manifest." } = LOSSES.get(id) ?? {};
  if (isBlank(value) || isUnknown(value) || harmless.includes(value) || value === object.namespace) return undefined;
  return {
    title: `${object.label} will probably not get its ${path.at(-1)}`,
    why: `The provider accepts it and, up to version 3.1 at least, never sends it. ${result}`.trimEnd(),
    fix: { text: fix },
  };
}

/** An argument of a nested block as it is written. The plan shows an empty one that is computed as unknown. */
function argumentAt(graph: Graph, address: string, path: Path): { value: Value; isLiteral: boolean } | undefined {
  let body = graph.declaration(address)?.block.body;
  let scope = graph.scopeAt(address);
  for (let step = 0; body && scope && step < path.length - 1; step += 2) {
    const blocks = expandBlocks(body, String(path[step]), scope);
    const nested = isUnknown(blocks) ? undefined : blocks[Number(path[step + 1])];
    body = nested?.block.body;
    scope = nested?.scope;
  }
  const expression = body?.attributes.get(String(path.at(-1)))?.expression;
  return expression && scope && { value: evaluate(expression, scope), isLiteral: expression.kind === "literal" };
}

function hasNoClass({ body }: KubeObject): boolean {
  return isBlank(at(body, "metadata", "annotations", CLASS_ANNOTATION) ?? at(body, "spec", "storageClassName"));
}

/** `path` leads to the `spec[0].storage_class_name` of a claim, or of a template of claims. */
function mayHaveClassAnnotation({ source }: KubeObject, path: Path): boolean {
  return at(source.content, ...path.slice(0, -3), "metadata", 0, "annotations", CLASS_ANNOTATION) !== undefined;
}

/** Many write "" to mean the default class, and get what they meant. It is a fault in a claim for an existing volume. */
function wantsNoClass(
  graph: Graph,
  { after }: Cluster,
  { owner }: KubeObject,
  { path, block }: UnsentAttribute,
): boolean {
  const written = argumentAt(graph, owner.address, path);
  if (written?.value !== "") return false;
  const name = textAt(block, "volume_name");
  const volume = name === undefined ? undefined : after.find("PersistentVolume", "", name);
  if (volume) return hasNoClass(volume);
  if (!written.isLiteral) return false;
  const namesVolume = !isBlank(argumentAt(graph, owner.address, [...path.slice(0, -1), "volume_name"])?.value);
  return namesVolume || !isBlank(block.selector) || after.ofType("PersistentVolume").some(hasNoClass);
}

function emptyClass(
  graph: Graph,
  cluster: Cluster,
  object: KubeObject,
  unsent: UnsentAttribute,
): Explanation | undefined {
  if (!creates(object.owner) || textAt(unsent.value) || cluster.live?.hasDefaultClass === false) return undefined;
  if (mayHaveClassAnnotation(object, unsent.path) || !wantsNoClass(graph, cluster, object, unsent)) return undefined;
  const assumption = cluster.live?.hasDefaultClass ? "" : " This assumes that the cluster has a default class.";
  return {
    title: `${object.label} will probably get the default storage class, though its storage_class_name is ""`,
    why: `The provider does not send an empty name. A claim with the default class cannot bind to a volume that has none.${assumption}`,
    fix: { text: 'Give the claim and its volume the same class name, such as "manual". It needs no StorageClass.' },
  };
}

function explain(graph: Graph, cluster: Cluster, object: KubeObject, unsent: UnsentAttribute): Explanation | undefined {
  // A value that the block does not set comes from the state.
  const body = graph.declaration(object.owner.address)?.block.body;
  if (body && !isConfigured(unsent.path, body)) return undefined;
  return unsent.onlyIfEmpty ? emptyClass(graph, cluster, object, unsent) : neverSent(object, unsent);
}

export const droppedValue = defineRule({
  id: "dropped-value",
  summary: "A typed resource sets a value that the provider does not send.",
  severity: "warning",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    const { graph } = model;
    for (const [cluster, object] of objectsIn(model)) {
      const { owner } = object;
      for (const unsent of applies(owner) ? unsentAttributesOf(object) : []) {
        const { path } = unsent;
        const explanation = explain(graph, cluster, object, unsent);
        if (explanation)
          yield { ...explanation, at: { address: owner.address, path, object: object.label }, key: formatPath(path) };
      }
    }
  },
});
