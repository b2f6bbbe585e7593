import { adoptionBy } from "../../src/catalog/effects.js";
import { factsOf } from "../../src/catalog/index.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import type { Identity } from "../../src/model/identity.js";
import type { Resource } from "../../src/plan/plan.js";
import { hclString } from "../../src/value/format.js";
import { textAt } from "../../src/value/value.js";

/** Whether creating a resource takes over an object of that name, where others fail. */
export function adopts(resource: Resource): boolean {
  return adoptionBy(resource) !== undefined;
}

/** Whether a resource creates this object itself, and so fails if it is already there. */
export function isCreatedAnew({ owner, source }: KubeObject): boolean {
  return owner.action === "create" && !owner.importing && !source.release && !adopts(owner);
}

export function movedBlock(from: string, to: string): string {
  return `moved {\n  from = ${from}\n  to   = ${to}\n}`;
}

type Named = Pick<Identity, "object" | "name" | "releaseNamespace">;

function importId({ type }: Resource, { object, name, releaseNamespace }: Named, old?: Resource): string {
  if (releaseNamespace !== undefined) return `${releaseNamespace}/${name}`;
  if (!object) return (old && factsOf(type).identity && textAt(old.before, "id")) || name;
  const { namespace, kind, source } = object;
  if (type === "kubectl_manifest") return [source.apiVersion, kind, name, namespace].filter(Boolean).join("//");
  if (type !== "kubernetes_manifest") return namespace ? `${namespace}/${name}` : name;
  return `apiVersion=${source.apiVersion},kind=${kind},${namespace ? `namespace=${namespace},` : ""}name=${name}`;
}

/** `old` managed the object until now, so its state has the id that the cloud gave it. */
export function importBlock(resource: Resource, identity: Named, old?: Resource): string {
  return `import {\n  to = ${resource.address}\n  id = ${hclString(importId(resource, identity, old))}\n}`;
}
