import { nearestHint } from "../../src/base/nearest.js";
import type { Cluster } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { type KeyReference, requiredKeys, WORKLOADS } from "../../src/kubernetes/pods.js";
import { asksForController, isNamedByWriter } from "../../src/kubernetes/secret-writers.js";
import { dataMaps } from "../../src/kubernetes/strings.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Model, type Outcome, severityIf, unchecked, willIf } from "../../src/model/rule.js";
import { at, entriesAt, isUnknown, type Value } from "../../src/value/value.js";
import { lifecycleArgument } from "../shared/expressions.js";
import { objectsIn } from "../shared/kubernetes.js";

/** The maps of an object's keys. The provider plans a Secret's `data` as unknown when the block has none. */
function ownMaps({ graph }: Model, holder: KubeObject): (Value | undefined)[] {
  const declaration = graph.declaration(holder.owner.address);
  return dataMaps(holder).map((path) =>
    holder.isLeftToServer(path, declaration) ? undefined : at(holder.body, ...path),
  );
}

/** Whether something other than its own definition fills an object. */
function isFilledElsewhere({ graph }: Model, { after }: Cluster, holder: KubeObject): boolean {
  const declaration = graph.declaration(holder.owner.address);
  const ignores = lifecycleArgument(declaration, "ignore_changes") !== undefined;
  const writeOnly = ["data_wo", "binary_data_wo"].some((name) => declaration?.argument(name));
  const patched = at(holder.owner.after, "apply_only") === true;
  return (
    ignores ||
    writeOnly ||
    asksForController(holder) ||
    patched ||
    !holder.checkable ||
    isNamedByWriter(after, String(holder.namespace), String(holder.name))
  );
}

/** The maps that resources such as `kubernetes_config_map_v1_data` add to an object of this name. */
function patchedMaps({ graph }: Model, cluster: Cluster, name: string): (Value | undefined)[] {
  return [cluster, ...cluster.lookalikes]
    .flatMap((each) => each.patchesOf(name))
    .filter(({ type }) => type.endsWith("_data"))
    .map((patch) => at(graph.after(patch), "data"));
}

function hasKey(maps: readonly (Value | undefined)[], key: string): boolean {
  return maps.some((map) => !isUnknown(map) && at(map, key) !== undefined);
}

/** Only a typed resource is known to show, and to remove, keys that something else has added. */
function showsAllKeys({ source, owner }: KubeObject): boolean {
  return source.origin === "typed" || (source.origin !== "chart" && owner.action === "create");
}

function* checkKey(model: Model, cluster: Cluster, workload: KubeObject, wanted: KeyReference): Iterable<Outcome> {
  const { kind, name, key, path, mounted } = wanted;
  if (typeof name !== "string" || typeof key !== "string" || typeof workload.namespace !== "string") return;
  const holder = cluster.after.find(kind, workload.namespace, name);
  if (holder?.owner.mode !== "managed") return;
  const own = ownMaps(model, holder);
  if (hasKey(own, key)) return;
  const maps = [...own, ...patchedMaps(model, cluster, name)];
  if (hasKey(maps, key)) return;
  const keys = maps.flatMap((map) => entriesAt(map).map(([each]) => each));
  if (maps.some(isUnknown) || keys.length === 0 || isFilledElsewhere(model, cluster, holder)) {
    yield unchecked(workload.owner.address, `It is not known whether ${holder.label} will have the key "${key}".`);
    return;
  }
  const certain = cluster.complete && !mounted && showsAllKeys(holder);
  const pods = workload.kind === "Pod" ? workload.label : `The pods of ${workload.label}`;
  const result = mounted ? "get an empty folder instead of" : "not start without";
  yield {
    severity: severityIf(certain),
    title: `${pods} ${willIf(certain)} ${result} the key "${key}"`,
    at: fieldPointer(workload, path, undefined, key),
    related: [fieldPointer(holder, ["metadata", "name"], holder.label)],
    why: `${holder.label} has no such key.${nearestHint(key, keys)}`,
    fix: { text: `Use a key that it has, add "${key}" to it, or mark the reference optional.` },
    key: `${name}/${key}`,
  };
}

export const missingKey = defineRule({
  id: "missing-key",
  summary: "A pod asks for a key that a ConfigMap or Secret of this plan lacks.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const [cluster, workload] of objectsIn(model, ...WORKLOADS)) {
      for (const wanted of requiredKeys(workload)) yield* checkKey(model, cluster, workload, wanted);
    }
  },
});
