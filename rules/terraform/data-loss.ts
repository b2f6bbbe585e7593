import * as z from "zod";
import { formatPath, toJson } from "../../src/plan/format.js";
import { maskAt } from "../../src/plan/mask.js";
import { destroys, type Resource } from "../../src/plan/plan.js";
import { at, type Path } from "../../src/plan/value.js";
import { STATEFUL } from "../../src/rule/cloud.js";
import { identityOf, successorOf } from "../../src/rule/identity.js";
import { defineRule, listed, type Model } from "../../src/rule/index.js";

const KINDS = new Set(["Namespace", "PersistentVolumeClaim", "CustomResourceDefinition"]);

function subjectOf(model: Model, resource: Resource, types: string[]): string | undefined {
  const identity = identityOf(model, resource, "before");
  if (identity?.object && KINDS.has(identity.object.type)) return identity.label;
  const noun = STATEFUL.get(resource.type);
  // A read replica holds nothing of its own.
  if (at(resource.before, "replicate_source_db") || at(resource.before, "master_instance_name")) return undefined;
  return noun
    ? `the ${noun} ${identity ? `"${identity.name}"` : resource.address}`
    : types.includes(resource.type)
      ? resource.address
      : undefined;
}

function change({ before, after, sensitive }: Resource, path: Path): string {
  const sides = [before, after].map((side) => toJson(at(side, ...path) ?? null));
  return maskAt(sensitive, ...path) || sides.join().length > 200
    ? formatPath(path)
    : `${formatPath(path)}: ${sides.join(" → ")}`;
}

export const dataLoss = defineRule({
  id: "data-loss",
  summary: "A database, volume, bucket, namespace or cluster is replaced.",
  severity: "error",
  impact: "silent",
  options: z.strictObject({
    types: z.array(z.string()).default([]).describe("More resource types that hold data."),
  }),

  *check(model, { types }) {
    for (const resource of model.resources) {
      const { address, replacePaths = [], reason } = resource;
      const subject =
        resource.action === "replace" && destroys(resource) ? subjectOf(model, resource, types) : undefined;
      // An object that moves to another key is the business of positional-keys.
      if (!subject || successorOf(model, resource)) continue;
      const asked = reason === "replace_by_request";
      const forced =
        replacePaths.length > 0
          ? `A change to ${listed(replacePaths.map(formatPath))} cannot be made in place.`
          : undefined;
      const other = asked
        ? "The plan was made with -replace."
        : reason === "replace_because_tainted"
          ? "It is tainted."
          : "Something other than its own attributes triggers that.";
      yield {
        severity: asked ? "note" : reason === "replace_because_tainted" ? "warning" : "error",
        title: `Apply will replace ${subject}, and lose what it holds`,
        at: {
          address,
          path: replacePaths[0],
          label: forced && "forces the replacement",
          sensitive: maskAt(resource.sensitive, ...(replacePaths[0] ?? ["id"])) !== undefined,
        },
        why: forced ?? other,
        evidence: replacePaths.slice(0, 5).map((path) => change(resource, path)),
        fix: {
          text: `${forced ? "Keep the old value" : "Untaint it, or remove the trigger"}. If the replacement is meant, save the data first and say so above the block:`,
          hcl: "# tfplan-lint-ignore data-loss: <why this is safe>",
        },
      };
    }
  },
});
