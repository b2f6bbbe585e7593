import { indexBy } from "../../src/base/memo.js";
import type { Contents } from "../../src/kubernetes/cluster.js";
import { claimsIn, type RouteClaim } from "../../src/kubernetes/route-claims.js";
import { type Route, routeLabel } from "../../src/kubernetes/routes.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Pointer, severityIf } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { at as valueAt } from "../../src/value/value.js";

function backendOf({ namespace, service }: Route): string {
  return `${namespace}/${service}`;
}

function haveOneBackend(a: Route, b: Route): boolean {
  const numbered = typeof a.port === "number" && typeof b.port === "number";
  return backendOf(a) === backendOf(b) && !(numbered && a.port !== b.port);
}

function pointer({ object, at, service, host }: Route): Pointer {
  return fieldPointer(
    object,
    object.kind === "Ingress" ? [...at.rule, "path"] : at.service,
    `to "${service}"`,
    String(host) || undefined,
  );
}

function keyOf({ host, path, service }: Route): string {
  return `${host}${path} ${service}`;
}

function conflict(first: Route, route: Route): Finding {
  const together = route.object === first.object;
  const ingress = route.object.kind === "Ingress";
  const outcome = ingress
    ? "in one ingress class. A controller picks one, or its webhook refuses the second."
    : "under one parent. The older route gets every request.";
  const split = ingress ? "mark one Ingress as a canary" : "list both in one rule, with weights";
  return {
    severity: severityIf(together),
    title: `${routeLabel(route)} has two backends, and one will get no traffic`,
    at: pointer(route),
    related: [pointer(first)],
    why: together
      ? `${route.object.label} lists that path twice.`
      : `${first.object.label} and ${route.object.label} both claim it, ${outcome}`,
    evidence: [first, route].map((each) => `${backendOf(each)}:${each.port}  ${each.object.owner.address}`),
    fix: { text: `Give each backend its own host or path. To split traffic, ${split}.` },
    key: keyOf(route),
  };
}

function overlap(first: Route, route: Route): Finding {
  return {
    severity: "warning",
    impact: "apply",
    title: `ingress-nginx will probably refuse ${route.object.label}, because ${routeLabel(route)} is taken`,
    at: pointer(route),
    related: [pointer(first)],
    why: `${first.object.label} has that host and path. The webhook ignores path types and backends, and says "is already defined in ingress".`,
    fix: { text: "Put both paths in one Ingress, or give each its own host or path." },
    key: keyOf(route),
  };
}

function isWebhookOff(contents: Contents): boolean {
  return contents
    .releasesOfChart("ingress-nginx")
    .some(({ values }) => valueAt(values.tree, "controller", "admissionWebhooks", "enabled") === false);
}

/** The route that is there already keeps the traffic, so it comes first and the newcomer is at fault. */
function overlappingRoutes(claims: readonly RouteClaim[]): [Route, ...Route[]][] {
  const isNew = ({ route }: RouteClaim): number => Number(route.object.owner.action !== "no-op");
  return [...indexBy(claims, ({ contest }) => contest).values()].map((rivals) => {
    const [first, ...others] = rivals.sort((a, b) => isNew(a) - isNew(b));
    return [first.route, ...others.map(({ route }) => route)];
  });
}

function* conflictsIn(contents: Contents): Iterable<Finding> {
  const claims = claimsIn(contents);
  const reported = new Set<Route>();
  for (const routes of overlappingRoutes(claims.filter(({ isExclusive }) => !isExclusive))) {
    const [first] = routes;
    // The backends of one rule share its traffic.
    const served = routes.filter(({ object, at }) => object === first.object && `${at.rule}` === `${first.at.rule}`);
    for (const route of routes.filter((each) => !served.some((other) => haveOneBackend(other, each)))) {
      reported.add(route);
      yield conflict(first, route);
    }
  }
  if (isWebhookOff(contents)) return;
  for (const [first, ...others] of overlappingRoutes(claims.filter(({ isExclusive }) => isExclusive))) {
    const newcomers = others.filter(({ object }) => object.label !== first.object.label && applies(object.owner));
    yield* newcomers.filter((route) => !reported.has(route)).map((route) => overlap(first, route));
  }
}

export const routeConflict = defineRule({
  id: "route-conflict",
  summary: "One host and path is sent to two backends.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const { after } of model.clusters.all) yield* conflictsIn(after);
  },
});
