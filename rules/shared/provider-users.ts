import { cached, indexBy } from "../../src/base/memo.js";
import type { Provider } from "../../src/graph/providers.js";
import { isKubernetesType } from "../../src/kubernetes/extract.js";
import type { Model, Pointer } from "../../src/model/rule.js";
import { type Resource, statusOf } from "../../src/plan/plan.js";
import { at, type Path } from "../../src/value/value.js";

type Users = ReadonlyMap<Provider, readonly [Resource, ...Resource[]]>;

const users = new WeakMap<Model, Users>();

/** The Helm and Kubernetes providers of a plan, each with its resources and the data that it has read. */
export function clusterProviders(model: Model): Users {
  return cached(users, model, () => {
    const data = model.plan.unplanned.filter(({ mode }) => mode === "data");
    const relevant = [...model.resources, ...data].filter(({ type }) => isKubernetesType(type));
    return indexBy(relevant, (resource) => model.providers.of(resource));
  });
}

/** Whether a provider reached its cluster while planning: to refresh, to read data, or to plan a manifest. */
export function hasConnected({ plan }: Model, resources: readonly Resource[]): boolean {
  if (plan.input !== "plan" || statusOf(plan) === "errored") return false;
  return resources.some(({ before, type }) => before !== null || type === "kubernetes_manifest");
}

export interface UntriedProvider {
  readonly provider: Provider;
  readonly users: readonly [Resource, ...Resource[]];
  /** The first resource that it creates. */
  readonly first: Resource;
}

/** The providers that connect for the first time in the apply, so that the plan proves nothing about their settings. */
export function* untriedProviders(model: Model): Iterable<UntriedProvider> {
  for (const [provider, users] of clusterProviders(model)) {
    const first = users.find(({ action }) => action === "create");
    if (first && !hasConnected(model, users)) yield { provider, users, first };
  }
}

/** Where a connection setting is written. Helm's are in `kubernetes`, which is a block or, from version 3, an object. */
export function pathInBlock({ name, declaration }: Provider, ...setting: Path): Path {
  if (name !== "helm") return setting;
  return declaration?.argument("kubernetes") ? ["kubernetes", ...setting] : ["kubernetes", 0, ...setting];
}

/** A setting if it is written, and else the provider's block. If there is no block, it is a resource of the provider. */
export function settingPointer(provider: Provider, setting: string, user: Resource): Pointer {
  const { declaration, settings } = provider;
  if (!declaration) return { address: user.address };
  return {
    address: declaration.address,
    path: at(settings, setting) === undefined ? [] : pathInBlock(provider, setting),
  };
}
