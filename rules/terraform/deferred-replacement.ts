import { chainFrom } from "../../src/graph/chain.js";
import type { Declaration } from "../../src/graph/configuration.js";
import type { Graph } from "../../src/graph/graph.js";
import { deferralsOf } from "../../src/graph/worlds.js";
import { defineRule, type Model } from "../../src/model/rule.js";
import type { Resource } from "../../src/plan/plan.js";
import { formatPath, toJson } from "../../src/value/format.js";
import {
  at,
  eachLeaf,
  isUnknown,
  type Origin,
  type Path,
  textAt,
  unknownIn,
  type Value,
} from "../../src/value/value.js";
import { chainDetails } from "../shared/chain.js";

/** The data source that makes an attribute unknown, if only waiting for another resource deferred its read. */
function deferredOrigin({ graph }: Model, resource: Resource, [name, ...rest]: Path): Origin | undefined {
  if (!unknownIn(at(resource.after, name ?? "", ...rest))) return undefined;
  const configured = at(graph.configured(resource.address, String(name)), ...rest);
  const origin = (isUnknown(configured) ? configured : unknownIn(configured))?.hints.origin;
  const chain = origin ? chainFrom(graph, origin, "planned").map(({ declaration }) => declaration) : [];
  const waiting = chain.find(
    ({ kind, address }) =>
      kind === "data" && graph.instancesOf(address).some(({ reason }) => reason === "read_because_dependency_pending"),
  );
  const old = at(resource.before, name ?? "", ...rest) ?? null;
  return waiting && chain[0]?.kind === "data" && !readsWhatChanges(graph, waiting, old) ? origin : undefined;
}

/** Whether a data source waits for a change to the very object that it reads, and to a value that `old` was made from. */
function readsWhatChanges(graph: Graph, data: Declaration, old: Value): boolean {
  const objectOf = ({ type, after }: Resource): string | undefined => {
    const name = textAt(after, "metadata", 0, "name") ?? textAt(after, "name");
    return name && `${type.replace(/_v\d(_data)?$/, "")} ${name}`;
  };
  const read = new Set(graph.instancesOf(data.address).flatMap((each) => objectOf(each) ?? []));
  const pending = deferralsOf(data, graph.dependencies).flatMap(({ resource }) => graph.instancesOf(resource.address));
  let changes = false;
  for (const { before, after } of pending.filter((each) => read.has(objectOf(each) ?? ""))) {
    eachLeaf(before, (leaf, path) => {
      const next = at(after, ...path);
      changes ||=
        typeof leaf === "string" && typeof next === "string" && leaf !== next && toJson(old).includes(toJson(leaf));
    });
  }
  return changes;
}

export const deferredReplacement = defineRule({
  id: "deferred-replacement",
  summary: "A resource is replaced only because the read of a data source is deferred.",
  severity: "warning",
  impact: "silent",

  *check(model) {
    for (const resource of model.resources) {
      const { action, replacePaths = [], address, reason } = resource;
      if (action !== "replace" || (reason && reason !== "replace_because_cannot_update")) continue;
      const origins = replacePaths.map((path) => deferredOrigin(model, resource, path));
      const [[origin], [path]] = [origins, replacePaths];
      if (!origin || !path || origins.includes(undefined)) continue;
      const chain = chainFrom(model.graph, origin, "planned");
      const waiting = chain.find(({ argument }) => argument === "depends_on")?.declaration.address;
      const forcing = { address, path, shallow: true, label: "forces the replacement" };
      const { evidence, related = [] } = chainDetails(formatPath(path), chain);
      yield {
        title: `Apply will replace ${address} for a value that probably has not changed`,
        address,
        cause: waiting,
        at: waiting ? { address: waiting, path: ["depends_on"], shallow: true } : forcing,
        why: `${formatPath(path)} forces a replacement and comes from ${origin.block}, whose read waits for the apply${waiting ? ` because of the depends_on of ${waiting}` : ""}.`,
        evidence,
        related: [forcing, ...related],
        fix: {
          text: waiting
            ? `Remove that depends_on, or read the data outside ${waiting} and pass in the value.`
            : `Use the managed resource's own attribute instead of ${origin.block}.`,
        },
      };
    }
  },
});
