import { create, UNKNOWN } from "../../support/plan.js";
import { type Attributes, applies, type Ingress, ingress, named } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const pair = (second: Ingress, both: Ingress = {}): Change[] =>
  applies({ a: ingress("a", both), b: ingress("b", { ...both, service: "api", ...second }) });
const unknownPath = (name: string) =>
  ({ path: UNKNOWN, backend: [{ service: [{ name, port: [{ number: 80 }] }] }] }) satisfies Attributes;
const conflict = '"shop.test/" has two backends, and one will get no traffic';

testRule("route-conflict", [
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
  { name: "the same backend", changes: pair({ service: "web" }) },
  { name: "another host", changes: pair({ host: "api.test" }) },
  { name: "another class", changes: pair({ className: "nginx-internal" }) },
  { name: "Exact beside Prefix", changes: pair({ pathType: "Exact" }) },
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
