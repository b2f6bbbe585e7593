import { creates, type Resource } from "../../src/plan/plan.js";
import { at, equal, type Value } from "../../src/plan/value.js";
import { adopts, claimsIn, identityOf } from "../../src/rule/identity.js";
import { defineRule, type Model, severityIf, willIf } from "../../src/rule/index.js";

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

function providerAdvice({ providers }: Model, first: Resource, second: Resource): string {
  const { id } = providers.of(second);
  const inModules =
    first.address.startsWith("module.") && second.address.startsWith("module.") && providers.of(first).id === id;
  return inModules
    ? ` If they are meant for different clusters or accounts, give each module its own provider: both use ${id}.`
    : "";
}

export const duplicateName = defineRule({
  id: "duplicate-name",
  summary: "Two resources claim one real name.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const [key, claims] of claimsIn(model)) {
      if (claims.length < 2) continue;
      const holds = (resource: Resource): boolean => identityOf(model, resource, "before")?.key === key;
      const [first, ...rest] = claims
        .filter((claim) => !isPatch(claim))
        .sort((a, b) => Number(holds(b)) - Number(holds(a)));
      for (const second of rest) {
        const identity = identityOf(model, second, "after");
        // Two that both exist may be in places that the table does not tell apart.
        if (!first || !identity || (!identity.certain && !creates(second))) continue;
        if (isSameRecord(first, second)) continue;
        const fails = creates(second) && !adopts(second);
        const certain = fails && identity.certain && (holds(first) || !adopts(first));
        yield {
          severity: severityIf(certain),
          impact: fails ? "apply" : "silent",
          title: fails
            ? `Apply ${willIf(certain)} fail to create ${identity.label} twice`
            : `Two resources will overwrite each other's ${identity.label}`,
          at: { address: second.address, path: identity.path },
          related: [{ address: first.address, path: identityOf(model, first, "after")?.path, label: first.address }],
          why: `${first.address} and ${second.address} claim the same name in the same place.`,
          fix: { text: `Remove one, or give it another name.${providerAdvice(model, first, second)}` },
        };
      }
    }
  },
});
