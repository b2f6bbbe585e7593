import * as z from "zod";
import { at, isUnknown } from "../../src/plan/value.js";
import { defineRule, unchecked } from "../../src/rule/index.js";
import { fieldPointer, objectsIn } from "../../src/rule/kubernetes.js";

const keysByKind = z.record(z.string(), z.array(z.string())).default({});

export const requiredMetadata = defineRule({
  id: "required-metadata",
  summary: "An object lacks a label or annotation that your team requires.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,
  options: z.strictObject({
    labels: keysByKind.describe('The label keys that each kind must have. "*" stands for every kind.'),
    annotations: keysByKind.describe("The same for annotations."),
  }),

  *check(model, options) {
    for (const field of ["labels", "annotations"] as const) {
      const required = new Map(Object.entries(options[field]));
      const noun = field.slice(0, -1);
      for (const [, object] of required.size > 0 ? objectsIn(model) : []) {
        const present = at(object.body, "metadata", field);
        for (const key of [object.kind, "*"].flatMap((kind) => required.get(kind) ?? [])) {
          if (isUnknown(present))
            yield unchecked(
              object.owner.address,
              `Its ${field} are not known until apply.`,
              "Pass --source to check the known ones.",
            );
          else if ((at(present, key) ?? null) === null) {
            yield {
              title: `${object.label} will lack the ${noun} "${key}"`,
              at: { ...fieldPointer(object, ["metadata", field]), shallow: true },
              why: `Your configuration requires it on every ${required.get(object.kind)?.includes(key) ? object.kind : "object"}.`,
              fix: { text: `Add it to the ${field}:`, hcl: `"${key}" = "..."` },
              key: `${object.kind} ${object.name} ${noun} ${key}`,
            };
          }
        }
      }
    }
  },
});
