import type { Contents } from "../../src/kubernetes/cluster.js";
import { ALB, AWS_CONTROLLER } from "../../src/kubernetes/controllers.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { classDefinition, controllerOf, type Route, routesOf } from "../../src/kubernetes/routes.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Outcome, severityIf, unchecked, willIf } from "../../src/model/rule.js";
import { at, isUnknown, textAt, UNKNOWN, type Value } from "../../src/value/value.js";
import { objectsIn } from "../shared/kubernetes.js";

const KEY = `${ALB}target-type`;
const PARAMETERS = "IngressClassParams.elbv2.k8s.aws";

function clusterIpService(contents: Contents, { namespace, service: name, isAction }: Route): KubeObject | undefined {
  if (typeof namespace !== "string" || typeof name !== "string" || isAction) return undefined;
  const service = contents.find("Service", namespace, name);
  return service?.checkable && (at(service.body, "spec", "type") ?? "ClusterIP") === "ClusterIP" ? service : undefined;
}

/** The IngressClassParams of an Ingress. If the plan does not define its class, any of them may be. */
function parametersOf(contents: Contents, ingress: KubeObject): readonly KubeObject[] {
  const definition = classDefinition(contents, ingress);
  const all = contents.ofType(PARAMETERS);
  return definition ? all.filter(({ name }) => name === textAt(definition.body, "spec", "parameters", "name")) : all;
}

/** The target type of a route that states none, as far as the plan shows the controller's settings. */
function defaultType(contents: Contents): Value {
  const [controller] = contents.releasesOfChart("aws-load-balancer-controller");
  if (controller?.values.open.length) return UNKNOWN;
  return at(controller?.values.tree, "defaultTargetType") || "instance";
}

/** The target type of a class, which overrides every annotation. */
function forcedType(contents: Contents, ingress: KubeObject): Value | undefined {
  const [controller] = contents.releasesOfChart("aws-load-balancer-controller");
  const types = parametersOf(contents, ingress).map(({ body }) => at(body, "spec", "targetType"));
  if (classDefinition(contents, ingress)) return types[0] || undefined;
  // These only may be for this class, so they can clear a route and cannot blame one.
  types.push(at(controller?.values.tree, "ingressClassParams", "spec", "targetType"));
  return types.find((type) => type && type !== "instance");
}

function judge(contents: Contents, route: Route, service: KubeObject): Outcome | undefined {
  const { object: ingress } = route;
  const forced = forcedType(contents, ingress);
  const stated = forced ?? service.annotation(KEY) ?? ingress.annotation(KEY);
  const type = stated ?? defaultType(contents);
  if (isUnknown(type)) return unchecked(ingress.owner.address, "Its target type is not known until apply.");
  if (type !== "instance") return undefined;
  const certain = stated !== undefined;
  const onIngress = certain && !forced && !service.annotation(KEY);
  return {
    severity: severityIf(certain),
    title: `The load balancer of ${ingress.label} ${willIf(certain)} have no targets for ${service.label}`,
    at: fieldPointer(ingress, onIngress ? ["metadata", "annotations", KEY] : route.at.service),
    related: [fieldPointer(service, ["spec", "type"], "a ClusterIP Service")],
    why: `Instance targets need a node port, and a ClusterIP Service has none.${certain ? "" : " This assumes that the controller uses instance targets, which is its default."}`,
    fix: forced
      ? {
          text: 'Make the Service a NodePort, or set targetType to "ip" in the IngressClassParams, which overrides annotations.',
        }
      : { text: "Send traffic straight to the pods, or make the Service a NodePort:", hcl: `"${KEY}" = "ip"` },
    key: String(service.name),
  };
}

export const albTargetType = defineRule({
  id: "alb-target-type",
  summary: "An ALB with instance targets routes to a ClusterIP Service.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const [{ after }, ingress] of objectsIn(model, "Ingress")) {
      if (controllerOf(after, ingress) !== AWS_CONTROLLER) continue;
      for (const route of routesOf(ingress)) {
        const service = clusterIpService(after, route);
        const outcome = service && judge(after, route, service);
        if (outcome) yield outcome;
      }
    }
  },
});
