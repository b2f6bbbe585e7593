import { cached } from "../../src/base/memo.js";
import { deletesObject } from "../../src/catalog/effects.js";
import type { Cluster, Contents } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { isKubectlServerSide } from "../../src/kubernetes/refusals/server-side-apply.js";
import { identityOf } from "../../src/model/identity.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model, severityIf, willIf } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { at, isUnknown, type Value } from "../../src/value/value.js";
import { importBlock, isCreatedAnew } from "../shared/adoption.js";
import { localChartCaveat, objectsIn } from "../shared/kubernetes.js";
import { admissionsIn, fromCluster } from "../shared/live.js";

function isOwned(object: KubeObject): boolean {
  const { checkable, owner } = object;
  const shares = at(owner.after, "take_ownership") === true || isKubectlServerSide(object);
  return checkable && !shares && !object.isInCrdsFolder;
}

function had(before: Contents, { id, owner }: KubeObject): boolean {
  return before.withId(id).some((each) => each.owner === owner);
}

const firstOwners = new WeakMap<readonly KubeObject[], KubeObject[]>();

/** Whoever has the object now keeps it. Otherwise the one that waits for the other comes second, or else the chart. */
function firstOwner({ graph }: Model, before: Contents, rivals: readonly KubeObject[]): KubeObject | undefined {
  const waits = (a: KubeObject, b: KubeObject): number => Number(graph.waitsFor(a.owner, b.owner) ?? 0);
  const inChart = ({ source }: KubeObject): number => Number(source.release !== undefined);
  const order = (a: KubeObject, b: KubeObject): number =>
    Number(had(before, b)) - Number(had(before, a)) || waits(a, b) - waits(b, a) || inChart(a) - inChart(b);
  return cached(firstOwners, rivals, () => rivals.filter(isOwned).sort(order))[0];
}

/** Helm adopts an object that is annotated and labelled as one of the release's own. */
function isHandedTo({ source: { release } }: KubeObject, object: KubeObject): boolean {
  const may = (value: Value | undefined, wanted: Value): boolean =>
    isUnknown(value) || isUnknown(wanted) ? value !== undefined : value === wanted;
  return (
    release !== undefined &&
    may(object.annotation("meta.helm.sh/release-name"), release.name) &&
    may(object.annotation("meta.helm.sh/release-namespace"), release.namespace) &&
    may(at(object.body, "metadata", "labels", "app.kubernetes.io/managed-by"), "Helm")
  );
}

/** The object of the same id that a release has now, and drops in this apply. */
function droppedByRelease({ before, after }: Cluster, { id }: KubeObject): KubeObject | undefined {
  const held = before.withId(id).find((each) => each.source.release && !each.source.doubtful && !each.isInCrdsFolder);
  return held && !after.withId(id).some((each) => each.owner === held.owner && each.checkable) ? held : undefined;
}

function handoverFinding({ graph, providers }: Model, object: KubeObject, held: KubeObject, isKept: boolean): Finding {
  const { owner, id } = object;
  const releaseWaits = graph.waitsFor(held.owner, owner) === true;
  const certain = (releaseWaits || isKept) && !held.source.local && providers.isCertain(held.owner);
  const order = releaseWaits ? "waits for" : "does not wait for";
  const cause = isKept
    ? "leaves it in the cluster"
    : `deletes it only when it is upgraded, and ${order} ${owner.address}`;
  return {
    severity: severityIf(certain),
    title: `Apply ${willIf(certain)} fail to create ${object.label}, which a release still holds`,
    at: fieldPointer(object, ["metadata", "name"]),
    related: [{ address: held.owner.address, label: "has it now" }],
    why: `${held.owner.address} ${cause}.${localChartCaveat(held)}`,
    fix: {
      text: isKept
        ? `Import it as ${owner.address}.`
        : `Give the new object another name, or make it wait for ${held.owner.address} with depends_on. That release must then not refer to it.`,
    },
    key: id,
  };
}

/** A resource that would create what a release still holds, and drops in this apply. */
function* handovers(model: Model): Iterable<Finding> {
  for (const [cluster, object] of objectsIn(model)) {
    const held = isCreatedAnew(object) && droppedByRelease(cluster, object);
    if (!held) continue;
    const isKept = cluster.keeps(held);
    // An uninstall comes before the creation of what the release refers to.
    if (!isKept && (deletesObject(held.owner) || model.graph.waitsFor(object.owner, held.owner) !== false)) continue;
    yield handoverFinding(model, object, held, isKept);
  }
}

/** What Helm installs from `crds/` has no owner, so no later release can adopt it, and no resource can create it. */
function* installedFromCrdsFolders(model: Model): Iterable<Finding> {
  for (const [{ before, after }, object] of objectsIn(model, "CustomResourceDefinition")) {
    const { owner, source, id } = object;
    const isNew = source.release ? owner.action === "create" && !owner.importing : isCreatedAnew(object);
    // If something managed the CRD before, crds/ did not install it.
    if (!isNew || !isOwned(object) || before.withId(id).some((each) => !each.isInCrdsFolder)) continue;
    const installers = after.withId(id).filter((each) => each.isInCrdsFolder && each.checkable && each.owner !== owner);
    const first = installers.find((each) => had(before, each) || model.graph.waitsFor(owner, each.owner) === true);
    if (!first) continue;
    // A release that is installed may have had other CRDs, or none, when it was.
    const certain = first.owner.action === "create";
    yield {
      severity: severityIf(certain),
      title: `Apply ${willIf(certain)} fail to create ${object.label}, which another release installs first`,
      at: fieldPointer(object, ["metadata", "name"]),
      related: [{ address: first.owner.address, label: "has it in crds/" }],
      why: `${first.owner.address} installs it from its chart's crds/ folder, with no owner, and ${owner.address} does not take over an object that is there.`,
      fix: {
        text: certain
          ? `Set skip_crds = true on ${first.owner.address}, and make it wait for ${owner.address} instead.`
          : `Have ${owner.address} take the CRD over, with ${source.release ? "take_ownership = true" : "an import block"}.`,
      },
      key: id,
    };
  }
}

function takeOver(object: KubeObject): Finding["fix"] {
  const { owner, source, name } = object;
  if (!source.release) {
    const hcl = importBlock(owner, { object, name: String(name) });
    return { text: "Choose another name, or import the object:", hcl, perInstance: true };
  }
  const text = "Turn the object off in the chart's values, or give it another name.";
  return source.release.major === 2
    ? { text: `${text} To keep it, give it Helm's ownership label and annotations.` }
    : { text: `${text} To let this release take it over, set:`, hcl: "take_ownership = true" };
}

/** The objects that the real cluster has already. */
function* takenInCluster(model: Model): Iterable<Finding> {
  for (const [object, answer] of admissionsIn(model)) {
    if (answer.state !== "taken") continue;
    const holder = answer.release ? `belongs to release "${answer.release}"` : "is not marked as part of a release";
    yield {
      title: `Apply will fail to create ${object.label}, which the cluster already has`,
      at: fieldPointer(object, ["metadata", "name"], undefined, String(object.name)),
      why: object.source.release
        ? `It ${holder}, and Helm does not take over an object that is not its own.`
        : `It is not in the state of ${object.owner.address}, which does not take over an object that exists.`,
      evidence: fromCluster(`${object.label} exists${answer.release ? `, and ${holder}` : ""}`),
      fix: takeOver(object),
      key: object.id,
      // The offline rules know an object that another resource of the plan has.
      mayRepeat: model.clusters.of(object.owner)?.before.withId(object.id).length !== 0,
    };
  }
}

function separateFix({ namespace }: KubeObject): Finding["fix"] {
  const other = namespace === "" ? "another name" : "another name or namespace";
  return { text: `Turn the object off in one chart's values, or give one of the two objects ${other}.` };
}

/** The other definition of an object, if that comes first and one of the two is in a chart. */
function earlierRival(model: Model, { before, after }: Cluster, object: KubeObject): KubeObject | undefined {
  const rivals = after.withId(object.id);
  if (rivals.length < 2 || !isOwned(object)) return undefined;
  const first = firstOwner(model, before, rivals);
  if (!first || first.owner === object.owner || !(first.source.release || object.source.release)) return undefined;
  if (identityOf(model, first.owner, "after")?.key === identityOf(model, object.owner, "after")?.key) return undefined;
  return isHandedTo(object, first) ? undefined : first;
}

function rivalFinding(before: Contents, object: KubeObject, first: KubeObject): Finding {
  const fails =
    applies(object.owner) && !had(before, object) && object.source.origin !== "kubectl" && !object.owner.importing;
  const inTheWay = first.source.origin !== "kubectl" || had(before, first);
  return {
    severity: severityIf(fails && inTheWay && !isHandedTo(first, object)),
    impact: fails ? "apply" : "silent",
    title: `${object.label} has two owners${fails ? ", and the second will fail to create it" : ", which will overwrite each other"}`,
    at: fieldPointer(object, ["metadata", "name"], undefined, String(object.name)),
    related: [fieldPointer(first, ["metadata", "name"], "also owns it")],
    why: `Both ${first.owner.address} and ${object.owner.address} create it, and Helm does not take over an object that is not its own.`,
    fix: separateFix(object),
    key: object.id,
  };
}

/** The objects that two resources of the plan will both have. */
function* definedTwice(model: Model): Iterable<Finding> {
  for (const [cluster, object] of objectsIn(model)) {
    const first = earlierRival(model, cluster, object);
    if (first) yield rivalFinding(cluster.before, object, first);
  }
}

export const twoOwners = defineRule({
  id: "two-owners",
  summary: "A chart creates an object that another release or resource owns.",
  severity: "error",
  impact: "apply",

  *check(model) {
    yield* takenInCluster(model);
    yield* handovers(model);
    yield* installedFromCrdsFolders(model);
    yield* definedTwice(model);
  },
});
