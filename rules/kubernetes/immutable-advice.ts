import type { KubeObject } from "../../src/kubernetes/object.js";
import type { Fix } from "../../src/model/rule.js";
import { at, entriesAt, equal, listAt, type Path } from "../../src/value/value.js";
import { kubectlTarget, shellWord } from "../shared/commands.js";

/** The kinds whose new object takes over the pods that an old one left behind. */
const ADOPTS_PODS = new Set(["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"]);

/** What it costs to delete an object and create it again. */
const COSTS = new Map([
  ["DaemonSet", "stops its pods"],
  ["Deployment", "stops its pods"],
  ["Job", "runs it again"],
  ["Pod", "stops it"],
  ["ReplicaSet", "stops its pods"],
  ["Service", "loses its addresses and any load balancer"],
  ["StatefulSet", "stops its pods"],
]);

function selectsOldPods(old: KubeObject, object: KubeObject): boolean {
  const selector = at(object.body, "spec", "selector");
  if (equal(selector, at(old.body, "spec", "selector"))) return true;
  if (listAt(selector, "matchExpressions").length > 0) return false;
  const labels = at(old.body, "spec", "template", "metadata", "labels");
  return entriesAt(selector, "matchLabels").every(([key, value]) => at(labels, key) === value);
}

function costOf(old: KubeObject): string {
  const deletesClaims = at(old.body, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") === "Delete";
  if (deletesClaims) return ", which stops its pods and deletes its claims with their data";
  const cost = COSTS.get(old.type);
  return cost ? `, which ${cost}` : "";
}

/** How to create a workload again while its pods go on running. */
export function orphanAdvice(object: KubeObject, path: Path): string {
  const command = `kubectl delete ${kubectlTarget(object)} --cascade=orphan`;
  const claims = path.includes("volumeClaimTemplates")
    ? " The claims that exist do not change, so resize those with kubectl."
    : "";
  return `run "${command}", which keeps its pods, then plan again.${claims}`;
}

/** How to delete this one object and have the apply create it again. */
function recreateAdvice(old: KubeObject, { kind, owner, source }: KubeObject): string {
  const recreate = `recreate the ${kind}${costOf(old)}`;
  // To replace a release would uninstall all its other objects too.
  if (source.origin === "chart") return `${recreate}: run "kubectl delete ${kubectlTarget(old)}" before the apply.`;
  if (source.origin === "kubectl")
    return `${recreate}: set force_new = true. While that is set, every change to yaml_body recreates it.`;
  return `${recreate}: plan with "-replace=${shellWord(owner.address)}".`;
}

/** The ways around a change to an immutable field. */
export function immutableFix(old: KubeObject, object: KubeObject, path: Path): Fix {
  const { type, kind, source } = object;
  if (type === "PersistentVolumeClaim" || type === "PersistentVolume")
    return {
      text: `Keep the old value, because deleting the ${kind} can lose its data. To change it, add a second one under a new name, and copy the data.`,
    };
  if (ADOPTS_PODS.has(type) && selectsOldPods(old, object))
    return { text: `Keep the old value. Or ${orphanAdvice(object, path)}` };
  const text = `Keep the old value. Or ${recreateAdvice(old, object)}`;
  if (type !== "Job" || source.origin !== "chart") return { text };
  return {
    text: `${text} If the chart is yours, end the Job's name with {{ .Release.Revision }}, or make it a post-install and post-upgrade hook.`,
  };
}

/** For a field that the chart generates. Recreating the object would only help until the next upgrade. */
export const RANDOM_FIELD_FIX: Fix = {
  text: "Give the chart the value that the object has in the cluster, so that it generates none. If it has no setting for that, write that value in its template.",
};
