import { listed } from "../../src/base/words.js";
import type { Chart } from "../../src/helm/chart.js";
import type { Rendered } from "../../src/helm/output.js";
import type { Release } from "../../src/helm/release.js";
import { operatorIn } from "../../src/kubernetes/backends.js";
import type { Cluster } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { podPath } from "../../src/kubernetes/pods.js";
import { valuePointer } from "../../src/model/pointers.js";
import { defineRule, type Finding } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { at, entriesAt, isUnknown } from "../../src/value/value.js";
import { objectsIn } from "../shared/kubernetes.js";

/** The line of a template that makes pods which a Service can select. */
const WORKLOAD_KIND = /^kind: *["']?(Deployment|StatefulSet|DaemonSet)\b/m;

/** Whether an object makes pods that have most of the labels. Pods can get the others, such as a role, at run time. */
function mayServe(object: KubeObject, service: KubeObject): boolean {
  const pod = podPath(object);
  const labels = pod && at(object.body, ...pod, "metadata", "labels");
  if (labels === undefined) return false;
  const selector = entriesAt(service.body, "spec", "selector");
  const present = selector.filter(([key]) => at(labels, key) !== undefined);
  const agrees = present.every(
    ([key, value]) => isUnknown(value) || isUnknown(at(labels, key)) || String(at(labels, key)) === String(value),
  );
  return agrees && present.length > selector.length / 2;
}

/** A Service whose pods the apply deletes is for `service-selector`. */
function selectsNothing({ before, after }: Cluster, service: KubeObject, namespace: string): boolean {
  if (entriesAt(service.body, "spec", "selector").length === 0 || operatorIn(after, namespace)) return false;
  return ![before, after].some((side) => side.within(namespace).some((object) => mayServe(object, service)));
}

/** The lines below `selector:` in a template, without their indentation and the functions that add it. */
function selectorLinesOf(template: string): string[] {
  const [, , block = ""] = /^( *)selector:(.*\n(?:\1 .*\n?)*)/m.exec(template) ?? [];
  return block.split("\n").map(withoutLayout).filter(Boolean);
}

function withoutLayout(text: string): string {
  return text.replace(/\|\s*n?indent\s+\d+|\{\{-?|-?\}\}|\s/g, "");
}

/** The template of a workload that gives no object, and that has the labels which the Service's template selects. */
function silentWorkload(chart: Chart, objects: readonly Rendered[], service: KubeObject): string | undefined {
  const [own = ""] = chart.filesOf(service.source.template ?? "");
  const folder = own.slice(0, own.lastIndexOf("templates/"));
  const used = new Set(objects.flatMap(({ template }) => chart.filesOf(template)));
  const hasWorkload = objects.some(({ value }) => WORKLOAD_KIND.test(`kind: ${at(value, "kind")}`));
  const lines = selectorLinesOf(chart.files.get(own) ?? "");
  const candidates = chart.templates.filter(
    ([name, text]) =>
      name.startsWith(`${folder}templates/`) && WORKLOAD_KIND.test(text) && (!hasWorkload || !used.has(name)),
  );
  const same = candidates.find(
    ([, text]) => lines.length > 0 && lines.every((line) => withoutLayout(text).includes(line)),
  );
  return (same ?? (hasWorkload ? undefined : candidates[0]))?.[0];
}

/** The values in the conditions above a workload's kind. */
function switchesOf(template: string): string[] {
  const conditions = template.slice(0, template.search(WORKLOAD_KIND)).match(/\{\{-?\s*(if|with|range)\s.*/g) ?? [];
  return [...new Set(conditions.join(" ").match(/(?<=\.Values\.)[\w.]+/g))];
}

function findingOf(release: Release, service: KubeObject, file: string, template: string): Finding {
  // The values of a subchart are under a key that its template does not show.
  const switches = file.startsWith("templates/") ? switchesOf(template) : [];
  const given = switches.map((each) => each.split(".")).find((path) => at(release.values.tree, ...path) !== undefined);
  const names = listed(switches.map((each) => `"${each}"`));
  return {
    title: `${service.label} will have no pods, because ${release.label} does not create its workload`,
    at: given ? valuePointer(release, given, "value") : { address: release.resource.address },
    why: `With these values, ${file} makes no workload, and nothing else in the plan has the pods that the Service selects.`,
    fix: {
      text: names
        ? `Set the values so that the template's condition is true. It depends on ${names}.`
        : `Set the values so that the condition in ${file} is true.`,
    },
    key: `Service ${service.name}`,
  };
}

export const helmNoWorkload = defineRule({
  id: "helm-no-workload",
  summary: "The values switch off the workload that the chart's Service selects.",
  severity: "warning",
  impact: "silent",

  *check(model) {
    for (const [cluster, service] of objectsIn(model, "Service")) {
      const { namespace, source } = service;
      const render = source.release && model.renders.get(source.release);
      if (!source.release || render?.state !== "rendered" || !render.chart || !render.settled) continue;
      if (!applies(service.owner) || typeof namespace !== "string" || namespace !== source.release.namespace) continue;
      if (render.untested?.length || !selectsNothing(cluster, service, namespace)) continue;
      const file = silentWorkload(render.chart, render.objects, service);
      if (file) yield findingOf(source.release, service, file, render.chart.files.get(file) ?? "");
    }
  },
});
