import type { Contents } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { applies } from "../../src/plan/plan.js";
import { at } from "../../src/plan/value.js";
import { identityOf } from "../../src/rule/identity.js";
import { defineRule, type Model, severityIf } from "../../src/rule/index.js";
import { fieldPointer, objectsIn } from "../../src/rule/kubernetes.js";

/** Helm installs what is in `crds/` only if it is missing, and never owns it. */
function isOwned({ source, checkable, owner }: KubeObject): boolean {
  const adopts =
    at(owner.after, "take_ownership") === true ||
    (source.origin === "kubectl" && at(owner.after, "server_side_apply") === true);
  return (
    checkable &&
    !adopts &&
    !/(^|\/)crds\/(?!.*templates\/)/.test(source.template?.replace(/templates\/.*/, "templates/") ?? "")
  );
}

function had(before: Contents, { id, owner }: KubeObject): boolean {
  return before.withId(id).some((each) => each.owner === owner);
}

/** Whoever has the object now keeps it. Otherwise the one that waits for the other comes second, or else the chart. */
function firstOwner({ graph }: Model, before: Contents, rivals: readonly KubeObject[]): KubeObject | undefined {
  const waits = (a: KubeObject, b: KubeObject): number => Number(graph.waitsFor(a.owner, b.owner) ?? 0);
  const inChart = ({ source }: KubeObject): number => Number(source.release !== undefined);
  const order = (a: KubeObject, b: KubeObject): number =>
    Number(had(before, b)) - Number(had(before, a)) || waits(a, b) - waits(b, a) || inChart(a) - inChart(b);
  return rivals.slice(0, 50).filter(isOwned).sort(order)[0];
}

/** Helm adopts an object that is annotated with the name of the release. */
function namesRelease(object: KubeObject): boolean {
  return object.annotation("meta.helm.sh/release-name") !== undefined;
}

export const twoOwners = defineRule({
  id: "two-owners",
  summary: "A chart creates an object that another release or resource owns.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const [{ before, after }, object] of objectsIn(model)) {
      const rivals = after.withId(object.id);
      if (rivals.length < 2 || !isOwned(object)) continue;
      const first = firstOwner(model, before, rivals);
      if (!first || first.owner === object.owner || !(first.source.release || object.source.release)) continue;
      if (identityOf(model, first.owner, "after")?.key === identityOf(model, object.owner, "after")?.key) continue;
      const fails =
        applies(object.owner) && !had(before, object) && object.source.origin !== "kubectl" && !object.owner.importing;
      const inTheWay = first.source.origin !== "kubectl" || had(before, first);
      yield {
        severity: severityIf(fails && inTheWay && ![first, object].some(namesRelease)),
        impact: fails ? "apply" : "silent",
        title: `${object.label} has two owners${fails ? ", and the second will fail to create it" : ", which will overwrite each other"}`,
        at: fieldPointer(object, ["metadata", "name"], undefined, String(object.name)),
        related: [fieldPointer(first, ["metadata", "name"], "also owns it")],
        why: `Both ${first.owner.address} and ${object.owner.address} create it, and Helm does not take over an object that is not its own.`,
        fix: { text: "Turn the object off in the chart's values, or give one of them another name or namespace." },
        key: object.id,
      };
    }
  },
});
