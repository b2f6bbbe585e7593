import { operatorIn, suppliers } from "../../src/kubernetes/backends.js";
import type { Cluster, Contents } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { podPath, WORKLOADS } from "../../src/kubernetes/pods.js";
import { cached } from "../../src/plan/memo.js";
import { nearest } from "../../src/plan/nearest.js";
import { at, entriesAt, isUnknown, unknownIn, type Value } from "../../src/plan/value.js";
import { defineRule, severityIf, unchecked, willIf } from "../../src/rule/index.js";
import { fieldPointer, objectsIn } from "../../src/rule/kubernetes.js";

type Selector = [string, Value][];

/** Labels that a controller adds to its pods. */
const ADDED =
  /^(job-name|controller-uid|pod-template-hash|controller-revision-hash|(statefulset|batch|apps)\.kubernetes\.io\/.*)$/;

function podLabels(workload: KubeObject): Value | undefined {
  return at(workload.body, ...(podPath(workload) ?? []), "metadata", "labels");
}

function asText(labels: Selector): string {
  return labels.map(([key, value]) => `${key}=${isUnknown(value) ? "?" : value}`).join(",");
}

/** The workloads of a namespace, by each of their pods' labels. Those with an unknown label are under the empty key too. */
function workloadsByLabel(contents: Contents, namespace: string): Map<string, KubeObject[]> {
  const index = new Map<string, KubeObject[]>();
  for (const workload of contents.within(namespace).filter(({ type }) => WORKLOADS.includes(type))) {
    const labels = podLabels(workload);
    const keys = ["*", ...(unknownIn(labels) ? [""] : []), ...entriesAt(labels).map((label) => asText([label]))];
    for (const key of keys) cached(index, key, () => []).push(workload);
  }
  return index;
}

export const serviceSelector = defineRule({
  id: "service-selector",
  summary: "A Service selects no pod.",
  severity: "error",
  impact: "silent",

  *check(model) {
    const indexes = new Map<Contents, Map<string, Map<string, KubeObject[]>>>();
    const workloads = (contents: Contents, namespace: string, key: string): KubeObject[] =>
      cached(
        cached(indexes, contents, () => new Map()),
        namespace,
        () => workloadsByLabel(contents, namespace),
      ).get(key) ?? [];
    const selected = (contents: Contents, namespace: string, selector: Selector): KubeObject | undefined => {
      const [fewest = []] = selector
        .map((label) => workloads(contents, namespace, asText([label])))
        .sort((a, b) => a.length - b.length);
      const fits = (workload: KubeObject): boolean =>
        selector.every(
          ([key, value]) =>
            isUnknown(at(podLabels(workload), key)) || String(at(podLabels(workload), key)) === String(value),
        );
      return fewest.find(fits) ?? workloads(contents, namespace, "").find(fits);
    };
    const hidesPods = ({ after }: Cluster, namespace: string): boolean =>
      after.unreadable.length > 0 ||
      operatorIn(after, namespace) !== undefined ||
      after.releasesIn(namespace).some((release) => after.unrendered.has(release));

    for (const [cluster, service] of objectsIn(model, "Service")) {
      const { namespace, owner, body } = service;
      const selector = entriesAt(body, "spec", "selector").filter(([key]) => !ADDED.test(key));
      if (typeof namespace !== "string" || selector.length === 0 || at(body, "spec", "type") === "ExternalName")
        continue;
      if (selected(cluster.after, namespace, selector)) continue;
      const sources = suppliers(cluster, namespace);
      if (sources.some(({ after }) => selected(after, namespace, selector))) continue;

      const old = selected(cluster.before, namespace, selector);
      const isNew = cluster.newNamespace(namespace) !== undefined && !model.external.hasNamespace(namespace);
      const candidates = workloads(cluster.after, namespace, "*").slice(0, 200);
      const hidden = !cluster.complete || unknownIn(selector) || sources.some((source) => hidesPods(source, namespace));
      // A chart may have Services for pods that are made later, or elsewhere.
      if (service.source.release && !old) continue;
      if (hidden || !(old || (isNew && candidates.length > 0))) {
        yield unchecked(
          owner.address,
          `No workload in the plan has the pods that ${service.label} selects, and its namespace may hold more.`,
        );
        continue;
      }
      const keys = selector.map(([key]) => key);
      const comparable = (workload: KubeObject): string =>
        asText(entriesAt(podLabels(workload)).filter(([key]) => keys.includes(key)));
      const closest = nearest(asText(selector), candidates.map(comparable));
      const meant = candidates.find((workload) => comparable(workload) === closest);
      const certain =
        isNew &&
        Boolean(closest) &&
        model.graph.plan.input === "plan" &&
        String(meant?.name).includes(String(service.name));
      if (
        !old &&
        !closest &&
        !candidates.some((each) =>
          selector.some(([key, value]) =>
            [[], ["spec", "jobTemplate"]].some((owner) => at(each.body, ...owner, "metadata", "labels", key) === value),
          ),
        )
      ) {
        yield unchecked(owner.address, `No workload in the plan has the labels that ${service.label} selects on.`);
        continue;
      }
      yield {
        severity: severityIf(certain),
        title: `${service.label} ${willIf(certain)} select no pod`,
        at: fieldPointer(service, ["spec", "selector"]),
        why: `${old ? `This plan removes or relabels the pods of ${old.label}` : `This plan creates namespace "${namespace}"`}, and no workload there gives its pods "${asText(selector)}".`,
        evidence: meant ? [`pods of ${meant.label}: ${asText(entriesAt(podLabels(meant)))}`] : [],
        fix: { text: "Select on the labels of a workload's pod template." },
        key: String(service.name),
      };
    }
  },
});
