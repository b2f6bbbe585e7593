import { listed } from "../../src/base/words.js";
import { attributesWrittenBy, targetOf } from "../../src/kubernetes/patches.js";
import { schemaOf } from "../../src/kubernetes/schema/built-in.js";
import { NEWEST_MINOR } from "../../src/kubernetes/schema/kinds.js";
import { defineRule, type Finding, type Model } from "../../src/model/rule.js";
import type { Drift, Resource } from "../../src/plan/plan.js";
import { formatPath } from "../../src/value/format.js";
import type { Schema } from "../../src/value/schema.js";
import {
  at,
  entriesAt,
  equal,
  isBlank,
  isMap,
  isUnknown,
  listAt,
  type Path,
  type Value,
} from "../../src/value/value.js";

/** One field at three times. */
interface Versions {
  /** What the last apply left. */
  readonly applied: Value | undefined;
  readonly live: Value | undefined;
  readonly planned: Value | undefined;
}

/** Whether the known parts of what is planned differ from what is there. */
function changes(live: Value | undefined, planned: Value | undefined): boolean {
  if (isUnknown(planned) || planned === null || planned === undefined) return false;
  if (isMap(planned)) return entriesAt(planned).some(([key, value]) => changes(at(live, key), value));
  if (!Array.isArray(planned)) return !equal(live, planned);
  return planned.length !== listAt(live).length || planned.some((item, index) => changes(at(live, index), item));
}

/** The fields that tell a list's items apart. A list with none has one owner, and one of plain values has no conflicts. */
function itemKeys(list: Value[], schema: Schema | undefined): readonly string[] | undefined {
  // With no schema, a list of named items may well be keyed, and is given the benefit of the doubt.
  if (!schema) return list.length > 0 && list.every((item) => at(item, "name")) ? ["name"] : undefined;
  if (schema["x-kubernetes-list-type"] === "set") return [];
  const mergeKey = schema["x-kubernetes-patch-merge-key"];
  return schema["x-kubernetes-list-map-keys"] ?? (mergeKey === undefined ? undefined : [mergeKey]);
}

function contestedItems(versions: Versions, planned: Value[], schema: Schema | undefined, path: Path): Path[] {
  const keys = itemKeys(planned, schema);
  if (!keys) return [path];
  if (keys.length === 0) return [];
  return planned.flatMap((item, index) => {
    const find = (list: Value | undefined): Value | undefined =>
      listAt(list).find((other) => keys.every((key) => !changes(at(other, key), at(item, key))));
    const inner = { applied: find(versions.applied), live: find(versions.live), planned: item };
    return contested(inner, schema?.items, [...path, index]);
  });
}

/** The fields that something else has set since the last apply, and that this one sets to another value. */
function contested(versions: Versions, schema: Schema | undefined, path: Path): Path[] {
  const { applied, live, planned } = versions;
  if (isBlank(live) || equal(applied, live) || !changes(live, planned)) return [];
  if (Array.isArray(planned)) return contestedItems(versions, planned, schema, path);
  if (!isMap(planned)) return [path];
  return entriesAt(planned).flatMap(([key, value]) => {
    const inner = { applied: at(applied, key), live: at(live, key), planned: value };
    return contested(inner, schema?.properties?.[key], [...path, key]);
  });
}

function versionsOf(drift: Drift, { after }: Resource, name: string): Versions {
  return { applied: at(drift.before, name), live: at(drift.after, name), planned: at(after, name) };
}

interface Contest {
  readonly target: string;
  readonly fields: readonly Path[];
  /** What leads from the resource to a field. */
  readonly prefix: Path;
  readonly override: string;
}

function contestOf({ clusters }: Model, resource: Resource, drift: Drift): Contest | undefined {
  const { after } = resource;
  if (resource.type === "kubernetes_manifest") {
    const object = clusters.objectOf(resource, "after");
    if (!object || at(after, "field_manager", 0, "force_conflicts")) return undefined;
    const schema = schemaOf(object.source.apiVersion, object.kind, clusters.of(resource)?.minor ?? NEWEST_MINOR);
    const fields = contested(versionsOf(drift, resource, "object"), schema, []);
    return {
      target: object.label,
      fields,
      prefix: ["manifest"],
      override: "field_manager {\n  force_conflicts = true\n}",
    };
  }
  const names = attributesWrittenBy(resource);
  const target = names && targetOf(resource, after);
  if (!target || at(after, "force")) return undefined;
  const fields = names.flatMap((name) => contested(versionsOf(drift, resource, name), undefined, [name]));
  return { target, fields, prefix: [], override: "force = true" };
}

function findingOf({ address }: Resource, { target, fields, prefix, override }: Contest): Finding {
  return {
    title: `Apply will probably fail to change ${listed(fields.map(formatPath), 3)} of ${target}`,
    at: { address, path: [...prefix, ...(fields[0] ?? [])] },
    why: 'Another field manager changed it after the last apply, and now owns it. The server refuses another value with a "field manager conflict".',
    fix: { text: "Write the value that the cluster has, or take the field back:", hcl: override },
  };
}

export const fieldConflict = defineRule({
  id: "field-conflict",
  summary: "An update changes a field that another field manager has taken.",
  severity: "warning",
  impact: "apply",

  *check(model) {
    const drifts = new Map(model.plan.drift.map((drift) => [drift.address, drift]));
    for (const resource of drifts.size > 0 ? model.resources : []) {
      const drift = resource.action === "update" ? drifts.get(resource.address) : undefined;
      const contest = drift && contestOf(model, resource, drift);
      if (contest && contest.fields.length > 0) yield findingOf(resource, contest);
    }
  },
});
