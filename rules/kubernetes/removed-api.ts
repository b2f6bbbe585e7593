import { CURRENT_MINOR, currentApi, removedIn } from "../../src/kubernetes/apis.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model, severityIf, willIf } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { objectsAndHooksIn } from "../shared/kubernetes.js";
import { changesFor } from "./api-changes.js";

function newApiAdvice({ owner, source }: KubeObject, current: string): string {
  if (source.origin === "typed")
    return `Use the type ${owner.type.replace(/_v\d\w*$/, "")}_${current.split("/").at(-1)}.`;
  if (source.release) return `Upgrade the chart, or change ${source.template || "its template"} to use "${current}".`;
  return `Use "${current}".`;
}

function adviceFor(object: KubeObject): string {
  const current = currentApi(object.kind);
  if (!current) return "Remove the object, because no newer API has its kind.";
  const sentences = [newApiAdvice(object, current), ...changesFor(object)];
  if (object.source.origin === "typed" && object.owner.before !== null)
    sentences.push("Add a removed block with destroy = false and an import block, so that the object stays.");
  return sentences.join(" ");
}

/** An object that was just refreshed or planned through its API shows that the cluster still serves it. */
function isStillServed({ plan }: Model, { owner, source }: KubeObject): boolean {
  return (
    plan.input === "plan" && (source.origin === "manifest" || (source.origin === "typed" && owner.before !== null))
  );
}

/** `gone` is the minor version that removed the API, and `minor` is the cluster's. */
function findingOf(model: Model, object: KubeObject, gone: number, minor: number | undefined): Finding {
  const { owner, kind, source } = object;
  const stops = applies(owner) && !isStillServed(model, object);
  return {
    severity: stops ? severityIf(minor !== undefined) : "note",
    impact: stops ? "apply" : "later",
    title: stops
      ? `The cluster ${willIf(minor !== undefined)} refuse ${object.label}, which uses "${source.apiVersion}"`
      : `${object.label} uses "${source.apiVersion}", which Kubernetes has removed`,
    at: fieldPointer(object, ["apiVersion"]),
    why: `Kubernetes stopped serving it in 1.${gone}. ${minor === undefined ? `This assumes 1.${CURRENT_MINOR}; --kube-version gives the real version.` : `The cluster runs 1.${minor}.`}`,
    fix: { text: adviceFor(object) },
    key: `${kind} ${object.name}`,
  };
}

export const removedApi = defineRule({
  id: "removed-api",
  summary: "An object uses an API version that the cluster no longer serves.",
  severity: "error",
  impact: "apply",
  withoutPlan: true,

  *check(model) {
    for (const [{ minor }, object] of objectsAndHooksIn(model)) {
      const gone = removedIn(object.source.apiVersion, object.kind);
      if (gone !== undefined && gone <= (minor ?? CURRENT_MINOR)) yield findingOf(model, object, gone, minor);
    }
  },
});
