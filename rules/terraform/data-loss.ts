import * as z from "zod";
import { indexBy, once } from "../../src/base/memo.js";
import { firstLines, listed } from "../../src/base/words.js";
import { deletesObject, isReplica } from "../../src/catalog/effects.js";
import { factsOf } from "../../src/catalog/index.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { identityOf, successorOf } from "../../src/model/identity.js";
import { defineRule, type Finding, type Model, type Severity } from "../../src/model/rule.js";
import type { Resource } from "../../src/plan/plan.js";
import { formatPath, toJson } from "../../src/value/format.js";
import { maskAt } from "../../src/value/mask.js";
import { at, type Path, textAt } from "../../src/value/value.js";
import { localChartCaveat } from "../shared/kubernetes.js";
import { areNeighbours } from "../shared/positions.js";

const KINDS = new Set(["Namespace", "PersistentVolumeClaim", "CustomResourceDefinition"]);

/** Replacing a release uninstalls it first. A claim that names its volume is for data that lives elsewhere. */
function heldByRelease({ clusters }: Model, resource: Resource): KubeObject[] {
  const cluster = resource.type === "helm_release" ? clusters.of(resource) : undefined;
  return [...KINDS]
    .flatMap((kind) => cluster?.before.ofType(kind) ?? [])
    .filter(
      (each) =>
        each.owner === resource &&
        !each.source.doubtful &&
        !each.isInCrdsFolder &&
        !cluster?.keeps(each) &&
        !at(each.body, "spec", "volumeName"),
    );
}

/** Whether a claim is bound to a volume of this plan that outlives it. */
function isRetained({ clusters }: Model, { owner, body }: KubeObject): boolean {
  const volume = clusters.of(owner)?.before.find("PersistentVolume", "", textAt(body, "spec", "volumeName") ?? "");
  return at(volume?.body, "spec", "persistentVolumeReclaimPolicy") === "Retain";
}

function subjectOf(model: Model, resource: Resource, held: KubeObject[], types: string[]): string | undefined {
  if (held.length > 0)
    return listed(
      held.map(({ label }) => label),
      3,
    );
  const identity = identityOf(model, resource, "before");
  if (identity?.object && KINDS.has(identity.object.type))
    return isRetained(model, identity.object) ? undefined : identity.label;
  if (isReplica(resource)) return undefined;
  const noun = factsOf(resource.type).holds;
  if (noun) return `the ${noun} ${identity ? `"${identity.name}"` : resource.address}`;
  return types.includes(resource.type) ? resource.address : undefined;
}

function causeOf({ reason, replacePaths = [] }: Resource): { severity: Severity; why: string; undo: string } {
  if (reason === "replace_by_request")
    return { severity: "note", why: "The plan was made with -replace.", undo: "Plan without -replace" };
  if (reason === "replace_because_tainted") return { severity: "warning", why: "It is tainted.", undo: "Untaint it" };
  if (replacePaths.length === 0)
    return {
      severity: "error",
      why: "The replacement is not caused by a change to its own attributes.",
      undo: "Remove the trigger",
    };
  const why = `A change to ${listed(replacePaths.map(formatPath))} cannot be made in place.`;
  return { severity: "error", why, undo: "Keep the old value" };
}

function change({ before, after, sensitive }: Resource, path: Path): string {
  const sides = [before, after].map((side) => toJson(at(side, ...path) ?? null));
  return maskAt(sensitive, ...path) || sides.join().length > 200
    ? formatPath(path)
    : `${formatPath(path)}: ${sides.join(" → ")}`;
}

function lossOf(resource: Resource, subject: string, held: KubeObject[]): Finding {
  const { address, replacePaths = [] } = resource;
  const { severity, why, undo } = causeOf(resource);
  const caveat = held.map(localChartCaveat)[0] ?? "";
  return {
    severity: caveat && severity === "error" ? "warning" : severity,
    title: `Apply will replace ${subject}, and lose its data`,
    at: {
      address,
      path: replacePaths[0],
      label: replacePaths[0] && "forces the replacement",
      sensitive: maskAt(resource.sensitive, ...(replacePaths[0] ?? ["id"])) !== undefined,
    },
    why: why + caveat,
    evidence: firstLines(
      replacePaths.map((path) => change(resource, path)),
      5,
    ),
    fix: {
      text: `${undo}. If you want the replacement, save the data first and add this comment above the block:`,
      hcl: "# tfplan-lint-ignore data-loss: <why this is safe>",
    },
  };
}

export const dataLoss = defineRule({
  id: "data-loss",
  summary: "A database, volume, bucket, namespace or cluster is replaced.",
  severity: "error",
  impact: "silent",
  isAboutOneLoss: true,
  options: z.strictObject({
    types: z.array(z.string()).default([]).describe("More resource types that hold data."),
  }),

  *check(model, { types }) {
    const holders = once(() => indexBy(model.resources, (each) => identityOf(model, each, "before")?.key));
    const displaces = (resource: Resource): boolean =>
      (holders().get(identityOf(model, resource, "after")?.key ?? "") ?? []).some(
        (old) => old !== resource && areNeighbours(model, old, resource),
      );

    for (const resource of model.resources) {
      if (resource.action !== "replace" || !deletesObject(resource)) continue;
      const held = heldByRelease(model, resource);
      const subject = subjectOf(model, resource, held, types);
      // An object that moves to another key is the business of positional-keys, and so is the one that it displaces.
      if (!subject || successorOf(model, resource) || displaces(resource)) continue;
      yield lossOf(resource, subject, held);
    }
  },
});
