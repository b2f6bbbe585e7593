import { indexBy } from "../../src/base/memo.js";
import { ANY_KEY } from "../../src/graph/blocks.js";
import { attributesWrittenBy, DEFAULT_MANAGER, targetOf } from "../../src/kubernetes/patches.js";
import { identityOf } from "../../src/model/identity.js";
import { defineRule, type Finding, type Model } from "../../src/model/rule.js";
import { applies, type Resource } from "../../src/plan/plan.js";
import { hclString } from "../../src/value/format.js";
import { at, equal, isUnknown, textAt } from "../../src/value/value.js";

/** A resource that sends an object, or a part of one, with server-side apply. */
interface Writer {
  readonly resource: Resource;
  readonly target: string;
  readonly manager: string;
  readonly isWhole: boolean;
}

function writerOf({ graph, clusters }: Model, resource: Resource): Writer[] {
  const isWhole = resource.type === "kubernetes_manifest";
  if (!(isWhole || attributesWrittenBy(resource)) || resource.after === null || resource.key === ANY_KEY) return [];
  const after = graph.after(resource);
  const object = isWhole ? clusters.objectOf(resource, "after") : undefined;
  const target = isWhole ? object?.id && object.label : targetOf(resource, after);
  const manager = isWhole ? at(after, "field_manager", 0, "name") : at(after, "field_manager");
  return target && !isUnknown(manager)
    ? [{ resource, target, manager: textAt(manager) ?? DEFAULT_MANAGER, isWhole }]
    : [];
}

function writeTheSame(a: Resource, b: Resource): boolean {
  const same = (name: string): boolean => equal(at(a.after, name), at(b.after, name));
  return a.type === b.type && attributesWrittenBy(a)?.every(same) === true;
}

function findingOf(first: Writer, { resource, target, manager }: Writer): Finding {
  const { address } = resource;
  return {
    title: `${address} and ${first.resource.address} will erase each other's fields of ${target}`,
    at: { address },
    related: [{ address: first.resource.address, label: "has the same field manager" }],
    why: `Both write as the field manager "${manager}". The server removes every field that a manager sent before and does not send now${first.isWhole ? ", and refuses the change if one of those is required" : ""}.`,
    fix: {
      text: "Give each resource a field_manager of its own:",
      hcl: `field_manager = ${hclString(address)}`,
      perInstance: true,
    },
    key: target,
  };
}

export const sharedFieldManager = defineRule({
  id: "shared-field-manager",
  summary: "Two resources write to one object as one field manager, and erase each other.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    if (!model.resources.some(attributesWrittenBy)) return;
    const writers = model.resources.flatMap((resource) => writerOf(model, resource));
    const keyOf = ({ resource, target, manager }: Writer): string =>
      JSON.stringify([model.clusters.of(resource)?.id, target, manager]);
    for (const group of indexBy(writers, keyOf).values()) {
      if (!group.some(({ resource }) => applies(resource))) continue;
      // The object's own manifest comes first, then what is there already, so that the newcomer is at fault.
      const rank = ({ isWhole, resource }: Writer): number => (isWhole ? 0 : 1 + Number(resource.action === "create"));
      group.sort((a, b) => rank(a) - rank(b));
      // Patches of one type that claim the same identity are reported by duplicate-name.
      const claims = indexBy(group, ({ resource }) => identityOf(model, resource, "after")?.key ?? resource.address);
      const [first = group[0], ...others] = [...claims.values()].map(([writer]) => writer);
      for (const other of others)
        if (!other.isWhole && !writeTheSame(first.resource, other.resource)) yield findingOf(first, other);
    }
  },
});
