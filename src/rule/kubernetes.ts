import { judgeBackend, type Verdict } from "../kubernetes/backends.js";
import type { Cluster } from "../kubernetes/cluster.js";
import type { KubeObject } from "../kubernetes/object.js";
import { ALB, ingressClass, NGINX, type Route, routesIn } from "../kubernetes/routes.js";
import { cached } from "../plan/memo.js";
import { at, eachLeaf, entriesAt, type Path } from "../plan/value.js";
import { valuePointer } from "./helm.js";
import type { Model, Pointer } from "./index.js";

/** The objects that Terraform manages and that the plan describes exactly, as they are after the apply. */
export function* objectsIn(model: Model, ...types: string[]): Iterable<[Cluster, KubeObject]> {
  for (const cluster of model.clusters.all) {
    const objects = types.length > 0 ? types.flatMap((type) => cluster.after.ofType(type)) : cluster.after.objects;
    for (const object of objects) if (object.checkable) yield [cluster, object];
  }
}

/** The same with the objects of hooks, which the API server judges too. */
export function* objectsAndHooksIn(model: Model): Iterable<[Cluster, KubeObject]> {
  yield* objectsIn(model);
  for (const cluster of model.clusters.all)
    for (const hook of cluster.after.hooks) if (hook.checkable) yield [cluster, hook];
}

const verdicts = new WeakMap<Model, [Route, Verdict][]>();

export function backendsIn(model: Model): [Route, Verdict][] {
  return cached(verdicts, model, () =>
    model.clusters.all.flatMap((cluster) =>
      routesIn(cluster.after).map((route): [Route, Verdict] => [route, judgeBackend(cluster, route, model.external)]),
    ),
  );
}

/** Where a field of an object is written. In a chart, that is the one value which equals `text`, if there is one. */
export function fieldPointer(object: KubeObject, path: Path, label?: string, text?: string): Pointer {
  const { release } = object.source;
  const matches: Path[] = [];
  if (release && text !== undefined)
    eachLeaf(release.values.tree, (leaf, where) => leaf === text && matches.push([...where]));
  if (release && matches.length === 1) return valuePointer(release, matches[0] ?? [], "value", label);
  const sensitive = object.kind === "Secret" && (path[0] === "data" || path[0] === "stringData");
  return { address: object.owner.address, path: object.attribute(path), label, sensitive };
}

/** What a finding assumes if it rests on an object of an installed release, as a sentence to append. */
export function localChartCaveat({ source }: KubeObject): string {
  return source.local ? " This assumes that the chart's files have not changed since the last apply." : "";
}

/** Whether an Ingress is for a controller, by its class or, if that has a name of its own, by the class's definition. */
function isServedBy(
  cluster: Cluster,
  ingress: KubeObject,
  usualClass: string,
  controller: string,
  prefix: string,
): boolean {
  const name = ingressClass(ingress);
  const definition = typeof name === "string" ? cluster.after.find("IngressClass", "", name) : undefined;
  const defined = at(definition?.body, "spec", "controller");
  if (typeof defined === "string") return defined.startsWith(controller);
  const annotated = entriesAt(ingress.body, "metadata", "annotations").some(([key]) => key.startsWith(prefix));
  return (
    name === usualClass ||
    (annotated && (name === undefined || (typeof name === "string" && name.includes(usualClass))))
  );
}

export function* nginxIngresses(model: Model): Iterable<[Cluster, KubeObject]> {
  for (const [cluster, ingress] of objectsIn(model, "Ingress")) {
    const other = entriesAt(ingress.body, "metadata", "annotations").some(([key]) => key.startsWith("nginx.org/"));
    if (!other && isServedBy(cluster, ingress, "nginx", "k8s.io/", NGINX)) yield [cluster, ingress];
  }
}

export function* albIngresses(model: Model): Iterable<[Cluster, KubeObject]> {
  for (const [cluster, ingress] of objectsIn(model, "Ingress"))
    if (isServedBy(cluster, ingress, "alb", "ingress.k8s.aws/", ALB)) yield [cluster, ingress];
}
