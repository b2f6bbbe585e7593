import { once } from "../../src/base/memo.js";
import { deletesObject } from "../../src/catalog/effects.js";
import type { Declaration } from "../../src/graph/configuration.js";
import { type Identity, identityOf } from "../../src/model/identity.js";
import { defineRule, type Finding, type Model, severityIf, willIf } from "../../src/model/rule.js";
import type { Resource } from "../../src/plan/plan.js";
import { adopts } from "../shared/adoption.js";
import { lifecycleArgument } from "../shared/expressions.js";

function statesIt(declaration: Declaration): boolean {
  const setting = lifecycleArgument(declaration, "create_before_destroy");
  return setting?.kind === "literal" && String(setting.value) === "true";
}

function placesOf(
  { address, block }: Resource,
  { path }: Identity,
  source: Declaration | undefined,
): Pick<Finding, "at" | "related"> {
  if (source?.address === block)
    return { at: { address, path: ["lifecycle", 0, "create_before_destroy"], shallow: true } };
  const label = "create_before_destroy spreads from here";
  return {
    at: { address, path },
    related: source ? [{ address: source.address, path: ["lifecycle"], shallow: true, label }] : [],
  };
}

function earlyClash(resource: Resource, identity: Identity, source: Declaration | undefined): Finding {
  const overwrites = adopts(resource);
  return {
    severity: severityIf(identity.certain),
    impact: overwrites ? "silent" : "apply",
    title: overwrites
      ? `Apply ${willIf(identity.certain)} update ${identity.label} and then delete it`
      : `Apply ${willIf(identity.certain)} fail to replace ${identity.label}`,
    ...placesOf(resource, identity, source),
    why: "create_before_destroy makes the new object while the old one still holds the name.",
    fix: {
      text: `Remove create_before_destroy${source ? ` from ${source.address}` : ""}, or use a name that changes with the content, or a generated one.`,
    },
  };
}

/** Under `lifecycle { destroy = false }` the old object is never deleted, so the order of the two actions is no help. */
function forgottenClash({ address }: Resource, { certain, label, path }: Identity): Finding {
  return {
    severity: severityIf(certain),
    title: `Apply ${willIf(certain)} fail to replace ${label}`,
    at: { address, path },
    why: "With destroy = false, Terraform forgets the old object and does not delete it, so it keeps the name.",
    fix: { text: "Give the new object another name, or remove destroy = false if the old one may be deleted." },
  };
}

/** The object that a replacement makes, if the old one has its name and is still there. */
function contested(model: Model, resource: Resource): Identity | undefined {
  const oldRemains = resource.actions[0] === "create" || resource.actions.includes("forget");
  if (resource.action !== "replace" || !oldRemains) return undefined;
  const identity = identityOf(model, resource, "after");
  return identity?.key === identityOf(model, resource, "before")?.key ? identity : undefined;
}

export const replacementNameClash = defineRule({
  id: "replacement-name-clash",
  summary: "A replacement needs the name that the old object still has.",
  severity: "error",
  impact: "apply",

  *check(model) {
    const { graph } = model;
    const stating = once(() => graph.declarations("resource").filter(statesIt));
    // The setting spreads from a resource to everything that it depends on.
    const sourceOf = (own: Declaration): Declaration | undefined =>
      statesIt(own) ? own : stating().find((each) => graph.dependencies.waitsFor(each, own));

    for (const resource of model.resources) {
      const identity = contested(model, resource);
      if (!identity) continue;
      if (adopts(resource) && !deletesObject(resource)) continue;
      if (resource.actions.includes("forget")) {
        yield forgottenClash(resource, identity);
        continue;
      }
      const own = graph.declaration(resource.address);
      yield earlyClash(resource, identity, own && sourceOf(own));
    }
  },
});
