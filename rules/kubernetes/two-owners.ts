import type { KubeObject } from "../../src/kubernetes/object.js";
import { applies } from "../../src/plan/plan.js";
import { at } from "../../src/plan/value.js";
import { identityOf } from "../../src/rule/identity.js";
import { defineRule, severityIf } from "../../src/rule/index.js";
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

export const twoOwners = defineRule({
  id: "two-owners",
  summary: "A chart creates an object that another release or resource owns.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const [{ before, after }, object] of objectsIn(model)) {
      const rivals = after.withId(object.id);
      if (rivals.length < 2 || !isOwned(object)) continue;
      // Whoever has the object now keeps it. Otherwise the one that waits for the other comes second.
      const had = ({ owner }: KubeObject): boolean => before.withId(object.id).some((each) => each.owner === owner);
      const [first] = rivals
        .slice(0, 50)
        .filter(isOwned)
        .sort(
          (a, b) =>
            Number(had(b)) - Number(had(a)) ||
            Number(model.graph.waitsFor(a.owner, b.owner) ?? 0) - Number(model.graph.waitsFor(b.owner, a.owner) ?? 0) ||
            Number(Boolean(a.source.release)) - Number(Boolean(b.source.release)),
        );
      if (!first || first.owner === object.owner || !(first.source.release || object.source.release)) continue;
      if (identityOf(model, first.owner, "after")?.key === identityOf(model, object.owner, "after")?.key) continue;
      const fails =
        applies(object.owner) && !had(object) && object.source.origin !== "kubectl" && !object.owner.importing;
      yield {
        severity: severityIf(
          fails &&
            (first.source.origin !== "kubectl" || had(first)) &&
            object.annotation("meta.helm.sh/release-name") === undefined &&
            first.annotation("meta.helm.sh/release-name") === undefined,
        ),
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
