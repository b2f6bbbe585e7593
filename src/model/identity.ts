import { cached } from "../base/memo.js";
import type { Patch } from "../catalog/entry.js";
import { factsOf, mainTypeOf } from "../catalog/index.js";
import { FROM_PROVIDER } from "../catalog/others.js";
import type { KubeObject } from "../kubernetes/object.js";
import type { Resource } from "../plan/plan.js";
import { at, isUnknown, textAt, type Value } from "../value/value.js";
import type { Model } from "./rule.js";

/** The real object behind one side of a resource. */
export interface Identity {
  /** Equal for one real object, whichever resource or type describes it. */
  readonly key: string;
  readonly name: string;
  readonly label: string;
  /** Where the name is written. */
  readonly path: readonly (string | number)[];
  /** False for cloud types, whose rules of uniqueness come from the catalogue. */
  readonly certain: boolean;
  readonly object?: KubeObject;
  /** Set for a Helm release. */
  readonly releaseNamespace?: string;
}

type Side = "before" | "after";

function cloudIdentity({ providers }: Model, resource: Resource, side: Side): Identity | undefined {
  const { identity: naming, regional } = factsOf(resource.type);
  if (!naming || naming === "assigned") return undefined;
  const name = textAt(resource[side], naming.name);
  if (!name) return undefined;
  const provider = providers.of(resource);
  const scope = [...(naming.within ?? [])];
  if (regional && !naming.global) scope.push("region");
  const within = scope.map((attribute) => {
    const value = at(resource[side], attribute);
    const isLeftToProvider = FROM_PROVIDER.has(attribute) && (isUnknown(value) || !value);
    return (isLeftToProvider ? textAt(provider.settings, attribute) : value) ?? "";
  });
  if (within.some(isUnknown)) return undefined;
  return {
    key: [provider.id, mainTypeOf(resource.type), name, ...within].join(" "),
    name,
    label: `${resource.type} "${name}"`,
    path: [naming.name],
    certain: false,
  };
}

/** A patch owns all that its field manager has set on an object, and removes whatever of that it does not list. */
function patchIdentity(cluster: string, attributes: Value, patch: Patch): Identity | undefined {
  const { field, kind = textAt(attributes, "kind") } = patch;
  const name = textAt(attributes, "metadata", 0, "name");
  const namespace = at(attributes, "metadata", 0, "namespace");
  const manager = at(attributes, "field_manager");
  if (!name || !kind || isUnknown(namespace) || isUnknown(manager)) return undefined;
  const label = `${field} on ${kind} "${namespace ? `${namespace}/` : ""}${name}"`;
  return { key: `${cluster} ${label} ${manager}`, name, label, path: ["field_manager"], certain: true };
}

function objectKey(cluster: string, { id }: KubeObject): string | undefined {
  return id && `${cluster} ${id}`;
}

function find(model: Model, resource: Resource, side: Side): Identity | undefined {
  if (resource[side] === null) return undefined;
  const cluster = model.clusters.of(resource);
  if (!cluster) return cloudIdentity(model, resource, side);
  const { name, namespace } = model.releases[side].get(resource) ?? {};
  if (typeof name === "string" && typeof namespace === "string") {
    return {
      key: `${cluster.id} release ${namespace}/${name}`,
      name,
      label: `release "${namespace}/${name}"`,
      path: ["name"],
      certain: true,
      releaseNamespace: namespace,
    };
  }
  const { patch } = factsOf(resource.type);
  if (patch?.field) return patchIdentity(cluster.id, resource[side], patch);
  const object = model.clusters.objectOf(resource, side);
  const key = object && objectKey(cluster.id, object);
  if (!object || !key) return undefined;
  return {
    key,
    name: String(object.name),
    label: object.label,
    path: object.attribute(["metadata", "name"]),
    certain: true,
    object,
  };
}

export function identityOf(model: Model, resource: Resource, side: Side): Identity | undefined {
  return resource.deposed ? undefined : find(model, resource, side);
}

/** The key of that identity, which for a Kubernetes object takes much less work than the rest of it. */
function keyOf(model: Model, resource: Resource, side: Side): string | undefined {
  const object = model.clusters.objectOf(resource, side);
  const cluster = object && model.clusters.of(resource);
  return cluster ? objectKey(cluster.id, object) : identityOf(model, resource, side)?.key;
}

const claims = new WeakMap<Model, Map<string, Resource[]>>();

/** The resources that manage each real object after the apply. */
export function claimsIn(model: Model): ReadonlyMap<string, readonly Resource[]> {
  return cached(claims, model, () => {
    const index = new Map<string, Resource[]>();
    for (const resource of model.resources) {
      const key = keyOf(model, resource, "after");
      if (key !== undefined) cached(index, key, () => []).push(resource);
    }
    return index;
  });
}

/**
 * Whether a block that is gone had another provider than the one assumed for it.
 * That shows where a resource that stays already has an object of the same name, and not of the same uid.
 */
export function isElsewhere(model: Model, resource: Resource): boolean {
  const key = model.providers.isCertain(resource) ? undefined : identityOf(model, resource, "before")?.key;
  const uidOf = ({ before }: Resource): unknown => textAt(before, "metadata", 0, "uid") ?? textAt(before, "uid");
  return (claimsIn(model).get(key ?? "") ?? []).some(
    (other) =>
      !other.importing &&
      identityOf(model, other, "before")?.key === key &&
      (!uidOf(other) || uidOf(other) !== uidOf(resource)),
  );
}

/** Another resource that manages, after the apply, the object that this one managed before it. */
export function successorOf(model: Model, resource: Resource): Resource | undefined {
  const key = identityOf(model, resource, "before")?.key;
  return key === undefined || isElsewhere(model, resource)
    ? undefined
    : claimsIn(model)
        .get(key)
        ?.find((other) => other !== resource);
}
