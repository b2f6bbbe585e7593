// Compares the objects of a release, before and after the apply. All that it gives is redacted.
import { indexBy } from "../base/memo.js";
import type { Fate } from "../kubernetes/fates.js";
import type { KubeObject } from "../kubernetes/object.js";
import type { Secrets } from "../redact/secrets.js";
import { at, listAt } from "../value/value.js";
import type { Topic } from "./facts.js";
import type { Highlight } from "./highlights.js";
import { areAlike } from "./match-items.js";
import { ObjectComparer, type ObjectDiff } from "./object.js";
import type { Versions } from "./object-noise.js";

export interface ObjectChange extends Pick<ObjectDiff, "highlights" | "fields" | "folded"> {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly action: Fate["action"];
  readonly uncertain?: boolean;
  readonly replaces?: string;
  readonly restart?: "changed" | "folded";
  readonly notes: string[];
}

export interface ReleaseDiff {
  readonly objects: ObjectChange[];
  unchanged: number;
  readonly notCompared: { kind: string; name: string; paths: string[]; mayRestart: boolean }[];
}

/** The kinds that replace their pods when their template changes. */
const ROLLING = new Set(["Deployment", "StatefulSet", "DaemonSet", "Rollout.argoproj.io"]);
/** Everything about a new object is new, so only these are highlights. */
const OF_NEW_OBJECTS: readonly Topic[] = ["image", "host", "storage", "privilege"];
const GRANTING = new Set(["Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"]);

/** For each created object that is only the new name of a deleted one, that one. */
export function renamedObjects(fates: readonly Fate[]): Map<KubeObject, KubeObject> {
  const byType = (wanted: Fate["action"]): Map<string, KubeObject[]> =>
    indexBy(
      fates.filter(({ action }) => action === wanted).map(({ object }) => object),
      ({ type }) => (type === "CustomResourceDefinition" ? undefined : type),
    );
  const deleted = byType("delete");
  const renamed = new Map<KubeObject, KubeObject>();
  for (const [type, created] of byType("create")) {
    const gone = deleted.get(type) ?? [];
    const [oldByTemplate, newByTemplate] = [gone, created].map((all) => indexBy(all, ({ source }) => source.template));
    for (const [template, [object, ...others]] of newByTemplate ?? []) {
      const [old, ...more] = oldByTemplate?.get(template) ?? [];
      if (old && others.length + more.length === 0) renamed.set(object, old);
    }
    const [object, old] = [created[0], gone[0]];
    if (object && old && created.length + gone.length === 2 && areAlike(old.body, object.body))
      renamed.set(object, old);
  }
  return renamed;
}

function rollsPods({ type, body }: KubeObject): boolean {
  const waits = at(body, "spec", "updateStrategy", "type") === "OnDelete" || at(body, "spec", "paused") === true;
  return ROLLING.has(type) && !waits && at(body, "spec", "replicas") !== 0;
}

function templateChange({ inTemplate }: ObjectDiff): ObjectChange["restart"] {
  if (inTemplate.has("shown")) return "changed";
  return inTemplate.has("versionLabels") || inTemplate.has("checksums") ? "folded" : undefined;
}

function rolloutNote({ body }: KubeObject): string | undefined {
  if (at(body, "spec", "updateStrategy", "type") === "OnDelete")
    return "Its update strategy is OnDelete, so a pod restarts only when someone deletes it.";
  return at(body, "spec", "strategy", "type") === "Recreate"
    ? "Its strategy is Recreate, so all its pods stop before the new ones start."
    : undefined;
}

function fateNote({ action, object, previous }: Fate): string | undefined {
  if (action === "create" && previous)
    return "The old chart already installed it from its crds folder, so Helm does not own it.";
  if (action === "create" && object.type === "NetworkPolicy" && object.owner.action !== "create")
    return "It can block traffic that works today.";
  if (action !== "delete" && action !== "recreate") return undefined;
  if (object.type === "CustomResourceDefinition") return "Every object of that kind in the cluster is deleted with it.";
  if (object.type === "Namespace") return "Everything in the namespace is deleted with it.";
  const { body } = previous ?? object;
  if (object.type === "Service" && at(body, "spec", "type") === "LoadBalancer")
    return "Its load balancer is deleted with it, and a new one may get another address.";
  if (listAt(body, "spec", "volumeClaimTemplates").length === 0) return undefined;
  return at(body, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") === "Delete"
    ? "The claims of its pods are deleted with it."
    : "The claims of its pods stay in the cluster.";
}

/** A Service that can be reached from outside the cluster. */
function isExposed({ type, body }: KubeObject): boolean {
  return type === "Service" && ["LoadBalancer", "NodePort"].includes(String(at(body, "spec", "type")));
}

function hasChanged({ fields, folded }: ObjectDiff): boolean {
  return fields.length > 0 || Object.values(folded).some((count) => count > 0);
}

class ReleaseComparer {
  readonly result: ReleaseDiff = { objects: [], unchanged: 0, notCompared: [] };
  private readonly renamed: Map<KubeObject, KubeObject>;
  private readonly replaced: Set<KubeObject>;
  private readonly comparer: ObjectComparer;

  constructor(
    fates: readonly Fate[],
    versions: Versions,
    private readonly secrets: Secrets,
  ) {
    this.renamed = renamedObjects(fates);
    this.replaced = new Set(this.renamed.values());
    this.comparer = new ObjectComparer(versions, secrets);
  }

  add(fate: Fate): void {
    const { action, object } = fate;
    const old = fate.previous ?? this.renamed.get(object);
    if (old) this.addCompared(fate, old);
    else if (action === "delete" && !this.replaced.has(object))
      this.push(fate, { highlights: this.comparer.outline(object, "before", ["host"]) });
    else if (action !== "create" || object.type === "CustomResourceDefinition") this.push(fate, {});
    else if (object.owner.action === "create")
      this.push(fate, { highlights: this.comparer.outline(object, "after", OF_NEW_OBJECTS) });
    else {
      const { highlights, fields } = this.comparer.compare(undefined, object);
      const matters = ({ topic }: Highlight): boolean =>
        OF_NEW_OBJECTS.includes(topic) || GRANTING.has(object.type) || isExposed(object);
      this.push(fate, { highlights: highlights.filter((each) => each.topic !== "selector" && matters(each)), fields });
    }
  }

  private addCompared(fate: Fate, old: KubeObject): void {
    const { action, object, previous } = fate;
    const diff = this.comparer.compare(old, object);
    const { highlights, fields, folded } = diff;
    const change = action === "update" && ROLLING.has(object.type) ? templateChange(diff) : undefined;
    this.addNotCompared(fate, old, diff, Boolean(change));
    if ((action === "update" || action === "skip") && !hasChanged(diff)) this.result.unchanged++;
    else if (action === "skip") this.push(fate, {});
    else {
      const note = (change && rolloutNote(object)) ?? fateNote(fate);
      this.push(fate, {
        replaces: previous ? undefined : this.named(old).name,
        restart: rollsPods(object) ? change : undefined,
        notes: note ? [note] : [],
        highlights,
        fields,
        folded,
      });
    }
  }

  private addNotCompared({ action, object }: Fate, old: KubeObject, diff: ObjectDiff, changesTemplate: boolean): void {
    const paths = diff.notCompared;
    if (object.source.doubtful && !old.source.doubtful) paths.push("(whether the chart still makes it)");
    if (paths.length === 0) return;
    const mayRestart = action === "update" && !changesTemplate && rollsPods(object) && diff.inTemplate.has("unknown");
    this.result.notCompared.push({ ...this.named(object), paths, mayRestart });
  }

  private named({ kind, name }: KubeObject): { kind: string; name: string } {
    return { kind: this.secrets.prose(kind), name: this.secrets.value(String(name)) };
  }

  private push(fate: Fate, details: Partial<ObjectChange>): void {
    const { action, object, certain } = fate;
    const isElsewhere = object.namespace !== "" && object.namespace !== object.source.release?.namespace;
    const note = fateNote(fate);
    this.result.objects.push({
      ...this.named(object),
      namespace: isElsewhere ? this.secrets.value(String(object.namespace)) : undefined,
      action,
      uncertain: certain ? undefined : true,
      notes: note ? [note] : [],
      highlights: [],
      fields: [],
      folded: { versionLabels: 0, checksums: 0, schemas: 0 },
      ...details,
    });
  }
}

export function diffRelease(fates: readonly Fate[], versions: Versions, secrets: Secrets): ReleaseDiff {
  const comparer = new ReleaseComparer(fates, versions, secrets);
  for (const fate of fates) comparer.add(fate);
  return comparer.result;
}
