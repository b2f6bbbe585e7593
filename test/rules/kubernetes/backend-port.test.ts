import { create, UNKNOWN } from "../../support/plan.js";
import { type Attributes, applies, CHARTS, ingress, named, service } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const routed = (port: number | string, spec: Attributes = {}): Change[] =>
  applies({ web: service("web", spec), front: ingress("front", { port }) });
const wrong = (port: number | string): string =>
  `Ingress "shop/front" will send "shop.test/" to port "${port}", which Service "shop/web" does not have`;

testRule("backend-port", [
  {
    name: "in a file that is decoded",
    recorded: "kubernetes-grpcroute-container-port",
    options: { charts: true },
    finds: [
      'error: GRPCRoute "default/rates" will send "rates.example.com" to port "8080", which Service "default/rates-next" does not have',
    ],
    line: 10,
  },
  { name: "another number", changes: routed(443), finds: [`error: ${wrong(443)}`], fix: 'Use port 80 ("http").' },
  { name: "another name", changes: routed("web"), finds: [`error: ${wrong("web")}`] },
  {
    name: "the pod's port",
    changes: routed(8080, { ports: [{ port: 80, targetPort: 8080 }] }),
    finds: [`warning: ${wrong(8080)}`],
    why: "the pod's port",
  },
  {
    name: "a chart's Service",
    recorded: "kubernetes-chart-ingress-port-name",
    options: CHARTS,
    finds: [
      'error: Ingress "media/router" will send "media.example.com/thumbs" to port "http", which Service "media/thumbs" does not have',
    ],
    line: 14,
  },
  { name: "the right number", changes: routed(80) },
  { name: "the right name", changes: routed("http") },
  { name: "an ExternalName Service", changes: routed(443, { type: "ExternalName", ports: [] }) },
  { name: "an ALB action", changes: routed("use-annotation") },
  {
    name: "ports that are not known until apply",
    changes: [
      create("kubernetes_service_v1.web", { ...named("web"), spec: [{ port: [{ port: UNKNOWN }] }] }),
      ...applies({ front: ingress("front") }),
    ],
  },
]);
