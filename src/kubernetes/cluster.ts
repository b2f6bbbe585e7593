import { cached, indexBy, once } from "../base/memo.js";
import { deletesObject } from "../catalog/effects.js";
import type { Release } from "../helm/release.js";
import type { Resource } from "../plan/plan.js";
import { at, textAt, type Value } from "../value/value.js";
import type { Evidence, Lookup } from "./evidence.js";
import { areApart, type ClusterAddress } from "./locate.js";
import { type KubeObject, type Name, objectId } from "./object.js";
import { mayBeFor } from "./patches.js";
import { namespacesMentioned } from "./release-names.js";

/** Stands for a namespace that is not known until apply. No real one is called this. */
const ANYWHERE = "?";

function namespaceKey(namespace: Name): string {
  return typeof namespace === "string" ? namespace : ANYWHERE;
}

function joined<T>(first: readonly T[] = [], second: readonly T[] = []): T[] {
  return first.concat(second);
}

/** What a cluster holds on one side of the apply, as far as the plan shows. */
export class Contents {
  readonly objects: KubeObject[] = [];
  /** The objects of the hooks that this apply runs. They are sent to the cluster, but no release owns or updates them. */
  readonly hooks: KubeObject[] = [];
  readonly releases: Release[] = [];
  /** Releases that may hold objects which `objects` lacks. */
  readonly unrendered = new Set<Release>();
  /** Manifests that may be any object at all. */
  readonly unreadable: Resource[] = [];
  private readonly byId = once(() => indexBy(this.objects, ({ id }) => id));
  private readonly hooksById = once(() => indexBy(this.hooks, ({ id }) => id));
  private readonly byType = once(() => indexBy(this.objects, ({ type }) => type));
  private readonly byNamespace = once(() => indexBy(this.objects, ({ namespace }) => namespaceKey(namespace)));
  private readonly byName = once(() =>
    indexBy(this.objects, ({ type, name }) => (typeof name === "string" ? `${type} ${name}` : undefined)),
  );
  private readonly byTypeAndNamespace = once(() =>
    indexBy(this.objects, ({ type, namespace }) => `${type} ${namespaceKey(namespace)}`),
  );
  private readonly vague = once(() =>
    indexBy(this.objects, ({ id, type, namespace }) => (id ? undefined : `${type} ${namespaceKey(namespace)}`)),
  );
  private readonly releasesByChart = once(() => indexBy(this.releases, ({ chartName }) => chartName));
  private readonly releasesByNamespace = once(() => indexBy(this.releases, ({ namespace }) => namespaceKey(namespace)));
  private readonly releasesByName = once(() => indexBy(this.releases, ({ name }) => name));
  private readonly mentions = once(() =>
    indexBy(
      [...this.unrendered].flatMap((release) => [...namespacesMentioned(release)].map((word) => ({ word, release }))),
      ({ word }) => word,
    ),
  );
  private readonly objectsWithin = new Map<string, KubeObject[]>();
  private readonly releasesWithin = new Map<string, Release[]>();

  /** Every description of one object. */
  withId(id: string | undefined): readonly KubeObject[] {
    return (id !== undefined && this.byId().get(id)) || [];
  }

  find(type: string, namespace: string, name: string): KubeObject | undefined {
    return this.withId(objectId(type, namespace, name))[0];
  }

  findHook(type: string, namespace: string, name: string): KubeObject | undefined {
    return this.hooksById().get(objectId(type, namespace, name))?.[0];
  }

  ofType(type: string, namespace?: string): readonly KubeObject[] {
    return (
      (namespace === undefined ? this.byType().get(type) : this.byTypeAndNamespace().get(`${type} ${namespace}`)) ?? []
    );
  }

  named(type: string, name: string): readonly KubeObject[] {
    return this.byName().get(`${type} ${name}`) ?? [];
  }

  /** Those that are in a namespace, or may turn out to be. */
  within(namespace: string): readonly KubeObject[] {
    return cached(this.objectsWithin, namespace, () =>
      joined(this.byNamespace().get(namespace), this.byNamespace().get(ANYWHERE)),
    );
  }

  /** Those of a type whose name or namespace is unknown, and that may be in a namespace. */
  unidentified(type: string, namespace: string): readonly KubeObject[] {
    return joined(this.vague().get(`${type} ${namespace}`), this.vague().get(`${type} ${ANYWHERE}`));
  }

  releasesIn(namespace: string): readonly Release[] {
    return cached(this.releasesWithin, namespace, () =>
      joined(this.releasesByNamespace().get(namespace), this.releasesByNamespace().get(ANYWHERE)),
    );
  }

  /** The unrendered releases of other namespaces whose values name this one, and which may so put objects in it. */
  releasesReaching(namespace: string): Release[] {
    return (this.mentions().get(namespace) ?? [])
      .map(({ release }) => release)
      .filter((release) => release.namespace !== namespace);
  }

  releasesOfChart(name: string): readonly Release[] {
    return this.releasesByChart().get(name) ?? [];
  }

  releasesNamed(name: string): readonly Release[] {
    return this.releasesByName().get(name) ?? [];
  }
}

const POLICY = "helm.sh/resource-policy";
const BUILT_IN_NAMESPACES = new Set(["default", "kube-system", "kube-public", "kube-node-lease"]);

export class Cluster {
  readonly before = new Contents();
  readonly after = new Contents();
  /** Resources that add to an object which they do not own. */
  readonly patches: Resource[] = [];

  /** Every cluster of every plan in the run. */
  peers: readonly Cluster[] = [];
  /** What the real cluster said, under --live. */
  live: Evidence | undefined;
  private readonly alike = once(() =>
    this.peers.filter((other) => other !== this && !other.places.some((a) => this.places.some((b) => areApart(a, b)))),
  );
  private readonly patchesByName = once(() =>
    indexBy(this.patches, ({ after }) => textAt(after, "metadata", 0, "name") ?? ""),
  );
  private readonly makers = new Map<string, Release[]>();

  constructor(
    readonly places: readonly ClusterAddress[],
    /** Its minor version, if the user or the plan gives it. */
    readonly minor: number | undefined,
    /** The plan shows every resource of the configuration. */
    readonly complete: boolean,
    /** The resources whose provisioners may deploy anything. */
    readonly scripts: readonly { readonly address: string }[],
  ) {}

  /** Clusters of this plan or another that may really be this one. */
  get lookalikes(): readonly Cluster[] {
    return this.alike();
  }

  /** The patches that are, or may be, for an object of some name. */
  patchesOf(name: Name): Resource[] {
    const byName = this.patchesByName();
    return joined(byName.get(String(name)), byName.get(""));
  }

  /** The patches of labels, annotations and the like that are, or may be, for an object. */
  patchesFor(object: KubeObject): Resource[] {
    return this.patchesOf(object.name).filter((patch) => mayBeFor(patch, object));
  }

  /** Whether Helm leaves an object of a chart in the cluster when its release drops it. */
  keeps(object: KubeObject): boolean {
    if (object.source.origin !== "chart") return false;
    // An upgrade reads the annotation from the cluster, but an uninstall only from the release's own manifest.
    const patches = deletesObject(object.owner) ? [] : this.patchesFor(object);
    const policies = [object.annotation(POLICY), ...patches.map(({ after }) => at(after, "annotations", POLICY))];
    return policies.includes("keep");
  }

  get id(): string {
    return this.places[0]?.provider.id ?? "";
  }

  /** What the real cluster said of a namespace, if it was asked. */
  seenNamespace(name: string): Lookup<Value> | undefined {
    for (const { contact } of this.places) {
      const seen = contact?.state === "reached" ? contact.seen("v1", "Namespace", "", name) : undefined;
      if (seen && seen.state !== "unanswered") return seen;
    }
    return undefined;
  }

  /** Whether the plan or the real cluster shows that a namespace is there before the apply. */
  hadNamespace(name: string): boolean {
    const { before } = this;
    const inside = (each: { namespace: Name }): boolean => each.namespace === name;
    return (
      BUILT_IN_NAMESPACES.has(name) ||
      this.seenNamespace(name)?.state === "present" ||
      before.find("Namespace", "", name) !== undefined ||
      before.within(name).some(inside) ||
      before.releasesIn(name).some(inside)
    );
  }

  /** The resource that creates a namespace in this apply, which proves that it holds nothing else. */
  newNamespace(name: string): KubeObject | undefined {
    const namespace = this.after.find("Namespace", "", name);
    // kubectl_manifest also "creates" what is there already, and with apply_only that is what it is for.
    const proves =
      namespace?.owner.action === "create" && namespace.checkable && at(namespace.owner.after, "apply_only") !== true;
    return proves && !this.hadNamespace(name) ? namespace : undefined;
  }

  /** The new releases that create a namespace if it is missing. */
  namespaceMakers(name: string): readonly Release[] {
    const makes = ({ resource, attributes, namespace }: Release): boolean =>
      namespace === name && resource.action === "create" && at(attributes, "create_namespace") === true;
    return cached(this.makers, name, () => (this.hadNamespace(name) ? [] : this.after.releasesIn(name).filter(makes)));
  }
}
