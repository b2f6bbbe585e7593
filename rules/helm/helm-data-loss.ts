import { listed } from "../../src/base/words.js";
import type { Cluster } from "../../src/kubernetes/cluster.js";
import { type Fate, fatesOf } from "../../src/kubernetes/fates.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { isElsewhere, successorOf } from "../../src/model/identity.js";
import { valuePointer } from "../../src/model/pointers.js";
import {
  defineRule,
  type Finding,
  type Model,
  type Outcome,
  type Pointer,
  severityIf,
  unchecked,
  willIf,
} from "../../src/model/rule.js";
import type { Resource } from "../../src/plan/plan.js";
import { at, eachLeaf, equal, type Path, textAt } from "../../src/value/value.js";
import { kubectlTarget } from "../shared/commands.js";
import { localChartCaveat } from "../shared/kubernetes.js";
import { claimTemplatesOf, deletesItsClaims, isRetained } from "../shared/volumes.js";

/** An object whose deletion loses data. */
interface Loss {
  readonly object: KubeObject;
  /** What goes with it, as a sentence. */
  readonly effect: string;
  /** It is certain to hold something. */
  readonly isInUse: boolean;
}

function lossOfDefinition(object: KubeObject, { after }: Cluster): Loss {
  const kind = textAt(object.body, "spec", "names", "kind");
  const staying = after.ofType(`${kind}.${textAt(object.body, "spec", "group")}`).map(({ label }) => label);
  const effect =
    staying.length > 0
      ? `Kubernetes then deletes every ${kind} in the cluster, such as ${listed(staying, 3)}.`
      : `Kubernetes then deletes every ${kind} in the cluster, if there is any.`;
  return { object, effect, isInUse: staying.length > 0 };
}

/** Where other resources of the plan stay in a namespace, namespace-deleted names each. */
function isOccupied({ name, owner }: KubeObject, { after }: Cluster): boolean {
  const objects = after.within(String(name)).filter(({ namespace, source }) => namespace === name && !source.release);
  const releases = after.releasesIn(String(name)).filter(({ namespace }) => namespace === name);
  return objects.some(({ checkable }) => checkable) || releases.some(({ resource }) => resource !== owner);
}

function lossOf(object: KubeObject, cluster: Cluster): Loss | undefined {
  const loss = (effect: string): Loss => ({ object, effect, isInUse: true });
  if (object.type === "CustomResourceDefinition") return lossOfDefinition(object, cluster);
  if (object.type === "Namespace" && !isOccupied(object, cluster))
    return loss("Kubernetes then deletes everything in the namespace.");
  if (object.type === "PersistentVolumeClaim" && !isRetained(object.body, cluster))
    return loss("Its volume is deleted too, unless the volume's reclaim policy is Retain.");
  if (deletesItsClaims(object) && claimTemplatesOf(object).some((claim) => !isRetained(claim, cluster)))
    return loss("Its retention policy deletes the claims of its pods with it.");
  return undefined;
}

/** The one value that changes, or that the object's template reads among those that do. */
function changedValue({ releases, renders }: Model, { owner, source }: KubeObject): Pointer | undefined {
  const [old, next] = [releases.before.get(owner), releases.after.get(owner)];
  if (!old || !next) return undefined;
  const changed: Path[] = [];
  eachLeaf(next.values.tree, (leaf, path) => {
    if (!equal(leaf, at(old.values.tree, ...path))) changed.push([...path]);
  });
  const chart = renders.get(old)?.chart;
  const isRead = (path: Path): boolean =>
    path.every((step) => /^\w+$/.test(String(step))) &&
    chart?.uses(source.template ?? "", new RegExp(`\\.Values\\.${path.join("\\.")}\\b`)) === true;
  const [path, ...others] = changed.length === 1 ? changed : changed.filter(isRead);
  return path && others.length === 0 ? valuePointer(next, path, "value") : undefined;
}

/** The argument that most likely makes the release drop an object. */
function causeOf(model: Model, object: KubeObject): Pointer {
  const { address, before, after } = object.owner;
  const differs = (name: string): boolean => after !== null && !equal(at(before, name), at(after, name));
  const argument = ["name", "namespace", "chart", "version"].find(differs);
  if (argument) return { address, path: [argument] };
  return changedValue(model, object) ?? { address, path: ["values", "set"].filter(differs).slice(0, 1) };
}

function keepCommand(object: KubeObject): string {
  return `# kubectl annotate ${kubectlTarget(object)} helm.sh/resource-policy=keep`;
}

function upgradeLoss(model: Model, { object, effect, isInUse }: Loss): Finding {
  const isUpgrade = object.owner.action === "update";
  const caveat = localChartCaveat(object);
  return {
    severity: severityIf(isInUse && !caveat),
    title: `Apply ${willIf(!caveat)} delete ${object.label}, and lose its data`,
    at: causeOf(model, object),
    why: `${isUpgrade ? "The new release no longer has it" : "The old release is uninstalled first"}, so Helm deletes it. ${effect}${caveat}`,
    fix: !isUpgrade
      ? { text: "Undo the change that replaces the release, or save the data first." }
      : {
          text: "Undo the change, or tell Helm to leave the object in the cluster. For that, run this command before the apply, and put the comment above the block:",
          hcl: `${keepCommand(object)}\n# tfplan-lint-ignore helm-data-loss: <why this is safe>`,
        },
    key: `${object.kind} ${object.name}`,
  };
}

function uninstallLoss({ address, block }: Resource, losses: readonly Loss[]): Finding {
  const labels = losses.map(({ object }) => object.label);
  return {
    severity: "warning",
    title: `The uninstall will delete ${listed(labels, 3)}`,
    at: { address },
    why: `Helm deletes every object of a release that its chart does not mark to keep. ${losses[0]?.effect}`,
    evidence: labels.length > 3 ? labels : [],
    fix: {
      text: `If the data is still needed, save it first. To leave the whole release running, add a removed block for ${block}, with destroy = false.`,
    },
  };
}

function strandedClaims(model: Model, old: KubeObject, next: KubeObject): Finding {
  const caveat = localChartCaveat(old);
  const firstClaim = (set: KubeObject): string =>
    `${textAt(claimTemplatesOf(set)[0], "metadata", "name")}-${set.name}-0`;
  return {
    severity: severityIf(!caveat),
    title: `${next.label} ${willIf(!caveat)} start with empty volumes, and not use those of "${old.name}"`,
    at: causeOf(model, old),
    why: `Helm deletes ${old.label} and creates this one. The claims of a StatefulSet are named after it, so the new pods get new ones. The old claims stay, unused.${caveat}`,
    evidence: [`old claim  ${firstClaim(old)}`, `new claim  ${firstClaim(next)}`],
    fix: {
      text: `Keep the name "${old.name}", which many charts let you set with fullnameOverride. Or copy the data to claims with the new names before the apply.`,
    },
    key: `StatefulSet ${old.name}`,
  };
}

/** A StatefulSet with claims that goes, while one from the same template, or the only new one, comes. */
function* renamedSets(model: Model, fates: readonly Fate[], cluster: Cluster): Iterable<Finding> {
  const sets = (wanted: Fate["action"]): KubeObject[] =>
    fates
      .filter(({ action, certain, object }) => action === wanted && certain && claimTemplatesOf(object).length > 0)
      .map(({ object }) => object);
  const [deleted, created] = [sets("delete"), sets("create")];
  for (const old of deleted.filter((each) => !deletesItsClaims(each))) {
    const next =
      deleted.length + created.length === 2
        ? created[0]
        : created.find(({ source }) => source.template === old.source.template);
    if (next?.id && !hasItsClaims(next, cluster)) yield strandedClaims(model, old, next);
  }
}

/** Someone has prepared the claims of a new StatefulSet, as is done to move data. */
function hasItsClaims(set: KubeObject, { after }: Cluster): boolean {
  return claimTemplatesOf(set).every((claim) =>
    after.find("PersistentVolumeClaim", String(set.namespace), `${textAt(claim, "metadata", "name")}-${set.name}-0`),
  );
}

function lossFrom({ action, object, previous }: Fate, release: Resource, cluster: Cluster): Loss | undefined {
  // data-loss reports the other objects of a release that is replaced.
  if (release.action === "replace" && object.type !== "StatefulSet") return undefined;
  return action === "delete" || action === "recreate" ? lossOf(previous ?? object, cluster) : undefined;
}

function* checkRelease(model: Model, resource: Resource, cluster: Cluster): Iterable<Outcome> {
  const fates = fatesOf(model, resource) ?? [];
  yield* renamedSets(model, fates, cluster);
  const losses: Loss[] = [];
  for (const fate of fates) {
    const { object, certain } = fate;
    const loss = lossFrom(fate, resource, cluster);
    if (loss && certain) losses.push(loss);
    else if (loss)
      yield unchecked(
        resource.address,
        `Helm may delete ${object.label}, depending on the cluster or on a value that is not known until apply.`,
      );
  }
  if (resource.action !== "delete") yield* losses.map((loss) => upgradeLoss(model, loss));
  else if (losses.length > 0) yield uninstallLoss(resource, losses);
}

export const helmDataLoss = defineRule({
  id: "helm-data-loss",
  summary:
    "An upgrade or an uninstall deletes a claim, a namespace or a CRD, or leaves a StatefulSet's volumes behind.",
  severity: "error",
  impact: "silent",
  isAboutOneLoss: true,

  *check(model) {
    for (const resource of model.releases.before.keys()) {
      const cluster = model.clusters.of(resource);
      if (!cluster || !["update", "replace", "delete"].includes(resource.action)) continue;
      // A release that only moves to another address is the business of destructive-rename and positional-keys.
      if (resource.action !== "update" && (successorOf(model, resource) || isElsewhere(model, resource))) continue;
      yield* checkRelease(model, resource, cluster);
    }
  },
});
