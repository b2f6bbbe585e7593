import { routesOf } from "../../src/kubernetes/routes.js";
import { at, isUnknown } from "../../src/plan/value.js";
import { defineRule, severityIf, unchecked, willIf } from "../../src/rule/index.js";
import { ALB, albIngresses, fieldPointer } from "../../src/rule/kubernetes.js";

const KEY = `${ALB}target-type`;

export const albTargetType = defineRule({
  id: "alb-target-type",
  summary: "An ALB with instance targets routes to a ClusterIP Service.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const [{ after }, ingress] of albIngresses(model)) {
      for (const { namespace, service: name, at: where, isAction } of routesOf(ingress)) {
        const service =
          typeof namespace === "string" && typeof name === "string" && !isAction
            ? after.find("Service", namespace, name)
            : undefined;
        if (!service?.checkable || (at(service.body, "spec", "type") ?? "ClusterIP") !== "ClusterIP") continue;
        const stated = service.annotation(KEY) ?? ingress.annotation(KEY);
        const controller = after.releasesOfChart("aws-load-balancer-controller")[0];
        const defaults = [
          at(controller?.values.tree, "defaultTargetType"),
          ...after.ofType("IngressClassParams.elbv2.k8s.aws").map(({ body }) => at(body, "spec", "targetType")),
        ];
        if (isUnknown(stated) || controller?.values.open.length)
          yield unchecked(ingress.owner.address, "Its target type is not known until apply.");
        else if (
          stated === undefined
            ? defaults.every((each) => each === undefined || each === "instance")
            : stated === "instance"
        ) {
          const certain = stated !== undefined;
          yield {
            severity: severityIf(certain),
            title: `The load balancer of ${ingress.label} ${willIf(certain)} have no targets for ${service.label}`,
            at: fieldPointer(
              ingress,
              certain && !service.annotation(KEY) ? ["metadata", "annotations", KEY] : where.service,
            ),
            related: [fieldPointer(service, ["spec", "type"], "a ClusterIP Service")],
            why: `Instance targets${certain ? "" : ", which are the default unless the controller is set otherwise,"} need a node port, and a ClusterIP Service has none.`,
            fix: { text: "Send traffic straight to the pods, or make the Service a NodePort:", hcl: `"${KEY}" = "ip"` },
            key: String(name),
          };
        }
      }
    }
  },
});
