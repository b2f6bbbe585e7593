import { adoptionBy } from "../../src/catalog/effects.js";
import { kubectlDocuments } from "../../src/kubernetes/extract.js";
import { claimsIn, type Identity, identityOf } from "../../src/model/identity.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model, severityIf, willIf } from "../../src/model/rule.js";
import { creates, type Resource } from "../../src/plan/plan.js";
import { at, equal, type Value } from "../../src/value/value.js";
import { adopts, importBlock, isCreatedAnew } from "../shared/adoption.js";
import { objectsIn } from "../shared/kubernetes.js";

/** Server-side apply under a field manager of its own is how one resource patches another's object. */
function isPatch({ type, after }: Resource): boolean {
  return (
    type === "kubectl_manifest" &&
    at(after, "server_side_apply") === true &&
    (at(after, "field_manager") ?? "kubectl") !== "kubectl"
  );
}

/** A certificate for a domain and its wildcard has one validation record, which modules declare twice on purpose. */
function isSameRecord(first: Resource, second: Resource): boolean {
  const records = ({ after }: Resource): Value => at(after, "records") ?? null;
  return at(second.after, "allow_overwrite") === true && equal(records(first), records(second));
}

/** Modules that each make sure of one shared object, and never delete it. */
function areEnsuring(first: Resource, second: Resource): boolean {
  const [a, b] = [first, second].map(({ after }) =>
    at(after, "apply_only") === true ? kubectlDocuments(after)?.[0] : undefined,
  );
  return a !== undefined && equal(a, b);
}

function providerAdvice({ providers }: Model, first: Resource, second: Resource): string {
  const { id } = providers.of(second);
  const inModules =
    first.address.startsWith("module.") && second.address.startsWith("module.") && providers.of(first).id === id;
  return inModules
    ? ` If they are meant for different clusters or accounts, give each module its own provider: both use ${id}.`
    : "";
}

/** A namespace that is declared only now, though the state has objects in it, as create_namespace leaves it. */
function* occupiedNamespaces(model: Model): Iterable<Finding> {
  for (const [{ before }, namespace] of objectsIn(model, "Namespace")) {
    const { owner, name, label } = namespace;
    if (!isCreatedAnew(namespace) || typeof name !== "string") continue;
    const stays = ({ action }: Resource): boolean => action === "no-op" || action === "update";
    const occupant = [
      ...before.releasesIn(name).flatMap((each) => (each.namespace === name ? each.resource : [])),
      ...before
        .within(name)
        .flatMap((each) =>
          each.namespace === name && each.builtIn && each.checkable && !each.source.local ? each.owner : [],
        ),
    ].find(stays);
    const isRenamed = before.find("Namespace", "", name)?.owner.action === "delete";
    if (!occupant || isRenamed || model.providers.unknownSetting(model.providers.of(owner))) continue;

    yield {
      title: `Apply will fail to create ${label}, which exists already`,
      at: fieldPointer(namespace, ["metadata", "name"]),
      related: [{ address: occupant.address, label: "is in it now" }],
      why: `${occupant.address} is in that namespace before the apply.`,
      fix: { text: "Import it in the root module:", blocks: [importBlock(owner, { object: namespace, name })] },
    };
  }
}

/** Whether two claims on one name do no harm, or may not be on one object at all. */
function isHarmless(first: Resource, second: Resource, identity: Identity): boolean {
  // Two that both exist may be in places that the catalogue does not tell apart.
  if (!identity.certain && !creates(second)) return true;
  return adoptionBy(second) === "reuses" || isSameRecord(first, second) || areEnsuring(first, second);
}

function holds(model: Model, resource: Resource, key: string): boolean {
  return identityOf(model, resource, "before")?.key === key;
}

function clash(model: Model, first: Resource, second: Resource, identity: Identity): Finding {
  const fails = creates(second) && !adopts(second);
  const certain = fails && identity.certain && (holds(model, first, identity.key) || !adopts(first));
  const toChange = identity.path.at(-1) === "field_manager" ? "field_manager" : "name";
  return {
    severity: severityIf(certain),
    impact: fails ? "apply" : "silent",
    title: fails
      ? `Apply ${willIf(certain)} fail to create ${identity.label} twice`
      : `Two resources will overwrite each other's ${identity.label}`,
    at: { address: second.address, path: identity.path },
    related: [{ address: first.address, path: identityOf(model, first, "after")?.path, label: first.address }],
    why: `${first.address} and ${second.address} claim the same name in the same place.`,
    fix: { text: `Remove one, or give it another ${toChange}.${providerAdvice(model, first, second)}` },
  };
}

export const duplicateName = defineRule({
  id: "duplicate-name",
  summary: "Two resources claim one real name.",
  severity: "error",
  impact: "apply",

  *check(model) {
    yield* occupiedNamespaces(model);
    for (const [key, claims] of claimsIn(model)) {
      if (claims.length < 2) continue;
      // The one that has the object already comes first.
      const [first, ...rest] = claims
        .filter((claim) => !isPatch(claim))
        .sort((a, b) => Number(holds(model, b, key)) - Number(holds(model, a, key)));
      for (const second of rest) {
        const identity = identityOf(model, second, "after");
        if (first && identity && !isHarmless(first, second, identity)) yield clash(model, first, second, identity);
      }
    }
  },
});
