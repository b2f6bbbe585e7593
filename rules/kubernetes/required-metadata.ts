import * as z from "zod";
import type { KubernetesObject } from "../../src/api/plan.js";
import type { Finding, Unchecked } from "../../src/api/rule.js";
import { defineViewRule } from "../../src/model/custom-rule.js";
import { AFTER_APPLY } from "../../src/value/format.js";

const keysByKind = z.record(z.string(), z.array(z.string())).default({});

function* missingKeys(
  object: KubernetesObject,
  map: "labels" | "annotations",
  required: Record<string, string[]>,
): Iterable<Finding | Unchecked> {
  const noun = map === "labels" ? "label" : "annotation";
  const ofKind = Object.hasOwn(required, object.kind) ? (required[object.kind] ?? []) : [];
  const keys = [...ofKind, ...(required["*"] ?? [])];
  if (keys.length === 0) return;
  const name = object.name.read();
  const field = object[map];
  if (!field.entries()) {
    const remedy = "Pass --source to check the known ones.";
    yield { kind: "unchecked", at: field, reason: `Its ${map} are not known until apply.`, remedy };
    return;
  }
  for (const key of keys) {
    if (field.get(key).read().state === "absent") {
      yield {
        kind: "finding",
        title: `${object.label} will lack the ${noun} "${key}"`,
        at: field.get(key),
        why: `Your configuration requires it on every ${ofKind.includes(key) ? object.kind : "object"}.`,
        fix: { text: `Add it to the ${map}:`, hcl: `"${key}" = "..."` },
        key: `${object.kind} ${name.state === "known" ? name.value : AFTER_APPLY} ${noun} ${key}`,
      };
    }
  }
}

export const requiredMetadata = defineViewRule({
  id: "required-metadata",
  summary: "An object lacks a label or annotation that your team requires.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,
  options: z.strictObject({
    labels: keysByKind.describe('The label keys that each kind must have. "*" stands for every kind.'),
    annotations: keysByKind.describe("The same for annotations."),
  }),

  *check(plan, { labels, annotations }) {
    if (Object.keys({ ...labels, ...annotations }).length === 0) return;
    for (const object of plan.objects().filter(({ isHook }) => !isHook)) {
      yield* missingKeys(object, "labels", labels);
      yield* missingKeys(object, "annotations", annotations);
    }
  },
});
