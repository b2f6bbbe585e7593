// What the rules on the public interface ask about an Ingress.
import type { Field } from "../../src/api/field.js";
import type { KubernetesObject, PlanView } from "../../src/api/plan.js";
import { cached, indexBy } from "../../src/base/memo.js";
import {
  type Controller,
  controllerFor,
  F5_CLASS_VALUE,
  F5_NGINX,
  installsF5,
} from "../../src/kubernetes/controllers.js";

/** The text of a field, if that is known and not empty. */
export function textIn(field: Field): string | undefined {
  const reading = field.read();
  return reading.state === "known" && typeof reading.value === "string" && reading.value ? reading.value : undefined;
}

/** Whether a field holds this boolean, or its text. */
export function holds(field: Field, wanted: boolean): boolean {
  const reading = field.read();
  return reading.state === "known" && String(reading.value) === String(wanted);
}

function itemsOf(field: Field): Field[] {
  return (field.entries() ?? []).map(([, item]) => item);
}

/** The items of `paths` in all its rules. */
export function pathsOf({ body }: KubernetesObject): Field[] {
  return itemsOf(body.get("spec", "rules")).flatMap((rule) => itemsOf(rule.get("http", "paths")));
}

/** The field that names its class. */
function classOf({ body, annotations, resource }: KubernetesObject): Field {
  const field = body.get("spec", "ingressClassName");
  // The provider plans an omitted class as unknown.
  const isDeferred = field.read().state === "unknown" && !resource.type.startsWith("kubernetes_ingress");
  return textIn(field) !== undefined || isDeferred ? field : annotations.get("kubernetes.io/ingress.class");
}

function ingressesByController(plan: PlanView): Map<Controller, KubernetesObject[]> {
  const definitions = new Map<string, string | undefined>();
  for (const release of plan.releases()) {
    if (!installsF5(textIn(release.chart), textIn(release.repository))) continue;
    const name = release.values.get(...F5_CLASS_VALUE);
    if (name.read().state !== "unknown")
      definitions.set(`${release.cluster} ${textIn(name) ?? F5_NGINX.usualClass}`, F5_NGINX.definedAs);
  }
  for (const { cluster, name, body } of plan.objects("IngressClass"))
    definitions.set(`${cluster} ${textIn(name)}`, textIn(body.get("spec", "controller")));

  return indexBy(plan.objects("Ingress"), (ingress) => {
    const field = classOf(ingress);
    if (ingress.isHook || field.read().state === "unknown") return undefined;
    const className = textIn(field);
    const definedAs = className && definitions.get(`${ingress.cluster} ${className}`);
    const annotationKeys = (ingress.annotations.entries() ?? []).map(([key]) => String(key));
    return controllerFor({ className, definedAs, annotationKeys });
  });
}

const served = new WeakMap<PlanView, Map<Controller, KubernetesObject[]>>();

export function ingressesServedBy(plan: PlanView, controller: Controller): readonly KubernetesObject[] {
  return cached(served, plan, () => ingressesByController(plan)).get(controller) ?? [];
}

export interface Backend {
  readonly name: Field;
  /** Its port's name. */
  readonly port: Field;
}

/** The default backend and those of the paths, in the current form or that of the beta API. */
export function backendsOf(ingress: KubernetesObject): Backend[] {
  const spec = ingress.body.get("spec");
  const fields = [
    spec.get("defaultBackend"),
    spec.get("backend"),
    ...pathsOf(ingress).map((path) => path.get("backend")),
  ];
  const backends = fields.flatMap((field) => [
    { name: field.get("service", "name"), port: field.get("service", "port", "name") },
    { name: field.get("serviceName"), port: field.get("servicePort") },
  ]);
  return backends.filter(({ name }) => name.read().state !== "absent");
}
