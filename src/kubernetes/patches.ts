// The resources that write some fields of an object with server-side apply, and do not own the object.
import { factsOf } from "../catalog/index.js";
import type { Resource } from "../plan/plan.js";
import { at, isUnknown, textAt, type Value } from "../value/value.js";
import { hasNoNamespace } from "./apis.js";
import type { KubeObject, Name } from "./object.js";

/** The field manager of every such resource that names none, and of `kubernetes_manifest`. */
export const DEFAULT_MANAGER = "Terraform";

export function attributesWrittenBy({ type }: Resource): readonly string[] | undefined {
  return factsOf(type).patch?.writes;
}

/** The object that a patch is for, spelled like the label of an object. Gives `undefined` if that is not known. */
export function targetOf({ type }: Resource, attributes: Value): string | undefined {
  const kind = factsOf(type).patch?.kind ?? textAt(attributes, "kind");
  const name = textAt(attributes, "metadata", 0, "name");
  const namespace = at(attributes, "metadata", 0, "namespace");
  if (!kind || !name) return undefined;
  if (hasNoNamespace(textAt(attributes, "api_version") ?? "v1", kind)) return `${kind} "${name}"`;
  return isUnknown(namespace) ? undefined : `${kind} "${textAt(namespace) ?? "default"}/${name}"`;
}

export function namespaceOf({ after }: Resource): Name {
  const namespace = at(after, "metadata", 0, "namespace");
  return isUnknown(namespace) ? namespace : (textAt(namespace) ?? "default");
}

/** Whether a patch is for an object's kind, and is not known to be for another namespace. */
export function mayBeFor(patch: Resource, { kind, namespace }: KubeObject): boolean {
  const target = namespaceOf(patch);
  const isElsewhere = namespace !== "" && !isUnknown(namespace) && !isUnknown(target) && namespace !== target;
  return at(patch.after, "kind") === kind && !isElsewhere;
}

/** Whether the name and the namespace of a patch are known to be those of an object. */
export function isSurelyFor(patch: Resource, { name, namespace }: KubeObject): boolean {
  const isInNamespace = namespace === "" || (typeof namespace === "string" && namespace === namespaceOf(patch));
  return isInNamespace && name === textAt(patch.after, "metadata", 0, "name");
}
