import { instancesFromSource } from "../../src/graph/unplanned.js";
import { isBuiltIn } from "../../src/kubernetes/apis.js";
import { type Definer, definersOf } from "../../src/kubernetes/definitions.js";
import type { Resource } from "../../src/plan/plan.js";
import { statusOf } from "../../src/plan/plan.js";
import { textAt } from "../../src/plan/value.js";
import { defineRule, type Model, type Severity } from "../../src/rule/index.js";

/** A release that the manifest is told to wait for, and whose objects are not known. */
function awaitedReleases({ graph, releases, clusters }: Model, { block }: Resource): Definer[] {
  const declaration = graph.declaration(block);
  const awaited = (declaration ? graph.dependencies.explicit(declaration) : []).map(({ address }) => address);
  const hidden = [...releases.after].filter(
    ([resource, release]) => awaited.includes(resource.block) && clusters.of(resource)?.after.unrendered.has(release),
  );
  return hidden.map(([resource]) => ({ resource, seen: false }));
}

export const manifestCrd = defineRule({
  id: "manifest-crd",
  summary: "A kubernetes_manifest needs, while planning, a CRD that the same stack installs.",
  severity: "error",
  impact: "later",
  withoutPlan: true,

  *check(model) {
    const { plan, graph, clusters } = model;
    // A manifest that failed to plan is only in the configuration.
    const lost =
      plan.input === "plan" && statusOf(plan) === "errored"
        ? graph
            .declarations("resource")
            .filter(({ type, address }) => type === "kubernetes_manifest" && graph.instancesOf(address).length === 0)
        : [];
    const failed = new Set(lost.flatMap((declaration) => instancesFromSource(graph, declaration)));
    for (const resource of [
      ...model.resources.filter(({ type, after }) => type === "kubernetes_manifest" && after !== null),
      ...failed,
    ]) {
      const [apiVersion, kind] = ["apiVersion", "kind"].map((field) =>
        textAt(graph.after(resource), "manifest", field),
      );
      if (!apiVersion || !kind || isBuiltIn(apiVersion)) continue;
      const own = clusters.of(resource);
      const definers = (own ? [own] : clusters.all).flatMap(({ after }) => definersOf(after, apiVersion, kind));
      const [definer] = definers.length > 0 ? definers : awaitedReleases(model, resource);
      if (!definer) continue;
      const logged = plan.diagnostics?.some(
        ({ address, summary, detail }) =>
          address === resource.address && /CRD|GroupVersionKind|no matches for/.test(summary + detail),
      );
      const fails = logged ?? (failed.has(resource) && definer.resource.action === "create");
      // A manifest that planned while its supposed CRD is yet to be created got that CRD from elsewhere.
      if (!fails && plan.input === "plan" && definer.resource.action === "create") continue;
      const likely: Severity = definer.seen || (plan.input !== "plan" && definers.length > 0) ? "warning" : "note";
      yield {
        severity: logged || (fails && definer.seen) ? "error" : fails ? "warning" : likely,
        impact: fails ? "plan" : "later",
        title: fails
          ? `The plan fails because the CRD of ${kind} is not installed yet`
          : `${resource.address} cannot be planned on a new cluster`,
        at: { address: resource.address, path: ["manifest", "kind"] },
        related: [{ address: definer.resource.address, label: `installs the CRD of ${kind}` }],
        why: `kubernetes_manifest fetches the schema of ${kind} while planning, and ${definer.resource.address} ${definer.seen ? "installs" : "probably installs"} it only during an apply. depends_on cannot help.`,
        fix: {
          text: "Use kubectl_manifest or a small local chart, which need no schema to plan, or install the CRD from an earlier stack.",
        },
      };
    }
  },
});
