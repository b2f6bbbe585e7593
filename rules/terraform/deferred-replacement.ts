import { chainFrom } from "../../src/graph/chain.js";
import { formatPath } from "../../src/plan/format.js";
import type { Resource } from "../../src/plan/plan.js";
import { at, isUnknown, type Origin, type Path, unknownIn } from "../../src/plan/value.js";
import { chainDetails } from "../../src/rule/chain.js";
import { defineRule, type Model } from "../../src/rule/index.js";

/** The data source that makes an attribute unknown, if only waiting for another resource put off its read. */
function deferredOrigin({ graph }: Model, resource: Resource, [name, ...rest]: Path): Origin | undefined {
  if (!unknownIn(at(resource.after, name ?? "", ...rest))) return undefined;
  const configured = at(graph.configured(resource.address, String(name)), ...rest);
  const origin = (isUnknown(configured) ? configured : unknownIn(configured))?.hints.origin;
  const reads = origin ? graph.instancesOf(origin.block) : [];
  return reads.some(({ reason }) => reason === "read_because_dependency_pending") ? origin : undefined;
}

export const deferredReplacement = defineRule({
  id: "deferred-replacement",
  summary: "A resource is replaced only because the read of a data source is put off.",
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
        at: waiting ? { address: waiting, path: ["depends_on"], shallow: true } : forcing,
        why: `${formatPath(path)} forces a replacement and comes from ${origin.block}, whose read waits for the apply${waiting ? ` because of the depends_on of ${waiting}` : ""}.`,
        evidence,
        related: [forcing, ...related],
        fix: {
          text: waiting
            ? `Remove that depends_on, or read the data outside ${waiting} and pass in the value.`
            : `Use the managed resource's own attribute in place of ${origin.block}.`,
        },
      };
    }
  },
});
