import { create, UNKNOWN } from "../../support/plan.js";
import { type Attributes, applies, type Ingress, ingress, named, object } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const pair = (second: Ingress, both: Ingress = {}): Change[] =>
  applies({ a: ingress("a", both), b: ingress("b", { ...both, service: "api", ...second }) });
const unknownPath = (name: string) =>
  ({ path: UNKNOWN, backend: [{ service: [{ name, port: [{ number: 80 }] }] }] }) satisfies Attributes;
const conflict = '"shop.test/" has two backends, and one will get no traffic';
const taken = 'warning: ingress-nginx will probably refuse Ingress "shop/b", because "shop.test/" is taken';

const rule = (backends: string[], ...matches: Attributes[]) => ({
  matches,
  backendRefs: backends.map((name) => ({ name, port: 80 })),
});
const httpRoute = (name: string, rules: Attributes[], spec: Attributes = {}) =>
  object(
    "gateway.networking.k8s.io/v1",
    "HTTPRoute",
    { name },
    { spec: { parentRefs: [{ name: "edge" }], hostnames: ["shop.test"], rules, ...spec } },
  );
const besideWeb = (rules: Attributes[], spec?: Attributes): Change[] =>
  applies({ a: httpRoute("a", [rule(["web"])]), b: httpRoute("b", rules, spec) });

testRule("route-conflict", [
  {
    name: "two HTTPRoutes, one of which spells out the defaults",
    changes: besideWeb([rule(["api"], { path: { value: "/api" } }, { path: { type: "PathPrefix", value: "/" } })], {
      hostnames: ["api.test", "shop.test"],
      parentRefs: [{ name: "edge", namespace: "shop" }],
    }),
    finds: [`warning: ${conflict}`],
    fix: "with weights",
  },
  {
    name: "two rules of one HTTPRoute",
    changes: applies({ a: httpRoute("a", [rule(["web"]), rule(["api"])]) }),
    finds: [`error: ${conflict}`],
  },
  { name: "the backends of one rule", changes: applies({ a: httpRoute("a", [rule(["web", "api"]), rule(["api"])]) }) },
  {
    name: "an HTTPRoute that matches on a header",
    changes: besideWeb([rule(["api"], { headers: [{ name: "beta", value: "1" }] })]),
  },
  {
    name: "another listener",
    changes: besideWeb([rule(["api"])], { parentRefs: [{ name: "edge", sectionName: "http" }] }),
  },
  {
    name: "a Gateway of that name elsewhere",
    changes: besideWeb([rule(["api"])], { parentRefs: [{ name: "edge", namespace: "infra" }] }),
  },
  { name: "two Ingresses", changes: pair({}), finds: [`warning: ${conflict}`] },
  {
    name: "one Ingress",
    changes: applies({ a: ingress("a", { more: [{ service: "api" }] }) }),
    finds: [`error: ${conflict}`],
  },
  { name: "two ports of one Service", changes: pair({ service: "web", port: 81 }), finds: [`warning: ${conflict}`] },
  {
    name: "one ALB group",
    changes: pair({}, { className: "alb", annotations: { "alb.ingress.kubernetes.io/group.name": "shared" } }),
    finds: [`warning: ${conflict}`],
  },
  { name: "the same backend", changes: pair({ service: "web" }, { className: "traefik" }) },
  { name: "the same backend under ingress-nginx", changes: pair({ service: "web" }), finds: [taken] },
  { name: "another host", changes: pair({ host: "api.test" }) },
  { name: "another class", changes: pair({ className: "nginx-internal" }) },
  { name: "Exact beside Prefix", changes: pair({ pathType: "Exact" }, { className: "traefik" }) },
  { name: "Exact beside Prefix under ingress-nginx", changes: pair({ pathType: "Exact" }), finds: [taken] },
  {
    name: "Exact beside Prefix in one Ingress",
    changes: applies({ a: ingress("a", { more: [{ service: "api", pathType: "Exact" }] }) }),
  },
  { name: "a canary", changes: pair({ annotations: { "nginx.ingress.kubernetes.io/canary": "true" } }) },
  { name: "an ALB each", changes: pair({}, { className: "alb" }) },
  { name: "a Tailscale device each", changes: pair({}, { className: "tailscale", host: "" }) },
  {
    name: "Traefik entry points",
    changes: pair(
      { annotations: { "traefik.ingress.kubernetes.io/router.entrypoints": "web" } },
      { className: "traefik" },
    ),
  },
  {
    name: "Kong routes by method",
    changes: pair({ annotations: { "konghq.com/methods": "POST" } }, { className: "kong" }),
  },
  {
    name: "an ALB redirect before the backend",
    changes: applies({
      a: ingress("a", { className: "alb", service: "redirect", port: "use-annotation", more: [{}] }),
    }),
  },
  {
    name: "paths that are not known until apply",
    changes: [
      create("kubernetes_ingress_v1.a", {
        ...named("a"),
        spec: [{ rule: [{ http: [{ path: [unknownPath("web"), unknownPath("api")] }] }] }],
      }),
    ],
  },
]);
