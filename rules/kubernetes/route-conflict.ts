import { ingressClass, type Route, routeLabel, routesOf } from "../../src/kubernetes/routes.js";
import { indexBy } from "../../src/plan/memo.js";
import { entriesAt, isUnknown, unknownIn } from "../../src/plan/value.js";
import { defineRule, severityIf } from "../../src/rule/index.js";
import { ALB, fieldPointer, NGINX } from "../../src/rule/kubernetes.js";

function backendOf({ namespace, service }: Route): string {
  return `${namespace}/${service}`;
}

/** Annotations by which a controller tells requests apart on more than host and path. */
const MATCHERS = /^(konghq\.com\/(methods|headers\.|protocols|snis)|zalando\.org\/skipper-predicate)/;

function sharesOnPurpose({ object, service, isAction }: Route): boolean {
  const canary = object.annotation(`${NGINX}canary`);
  if (isAction || isUnknown(canary) || String(canary) === "true") return true;
  return entriesAt(object.body, "metadata", "annotations").some(
    ([key]) => MATCHERS.test(key) || key === `${ALB}conditions.${String(service)}`,
  );
}

/** What competes for a request, or `undefined` for a route that shares its path on purpose or is not known. */
function contestOf(route: Route): string | undefined {
  const { object, host, path, service, namespace, pathType } = route;
  const name = ingressClass(object) ?? "";
  if (path === undefined || unknownIn([host, path, service, namespace, name]) || sharesOnPurpose(route))
    return undefined;
  // These controllers give each Ingress a load balancer of its own, unless it joins a group.
  const ownBalancer =
    /alb|gce|tailscale/.test(String(name)) ||
    (name === "" && !object.annotation(`${NGINX}rewrite-target`) && host === "");
  const balancer = ownBalancer ? (object.annotation(`${ALB}group.name`) ?? object.label) : "";
  const entry =
    object.annotation("traefik.ingress.kubernetes.io/router.entrypoints") ??
    object.annotation(`${ALB}listen-ports`) ??
    "";
  return JSON.stringify([name, balancer, entry, host, path, pathType === "Exact"]);
}

export const routeConflict = defineRule({
  id: "route-conflict",
  summary: "One host and path is sent to two backends.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const { after } of model.clusters.all) {
      const routes = after
        .ofType("Ingress")
        .filter(({ checkable, conditional }) => checkable && !conditional)
        .flatMap(routesOf);
      for (const rivals of indexBy(routes, contestOf).values()) {
        // The route that is there already keeps the traffic, so the newcomer is at fault.
        const [first, ...rest] = rivals.sort(
          (a, b) => Number(a.object.owner.action !== "no-op") - Number(b.object.owner.action !== "no-op"),
        );
        for (const route of rest) {
          const numbered = typeof route.port === "number" && typeof first.port === "number";
          if (backendOf(route) === backendOf(first) && !(numbered && route.port !== first.port)) continue;
          const together = route.object === first.object;
          yield {
            severity: severityIf(together),
            title: `${routeLabel(route)} has two backends, and one will get no traffic`,
            at: fieldPointer(route.object, [...route.at.rule, "path"], `to "${route.service}"`),
            related: [fieldPointer(first.object, [...first.at.rule, "path"], `to "${first.service}"`)],
            why: together
              ? `${route.object.label} lists that path twice.`
              : `${first.object.label} and ${route.object.label} both claim it, in one ingress class. A controller picks one, or its webhook refuses the second.`,
            evidence: [first, route].map((each) => `${backendOf(each)}:${each.port}  ${each.object.owner.address}`),
            fix: { text: "Give each backend its own host or path. To split traffic, mark one Ingress as a canary." },
            key: `${route.host}${route.path} ${route.service}`,
          };
        }
      }
    }
  },
});
