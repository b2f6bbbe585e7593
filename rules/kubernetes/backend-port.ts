import { listed } from "../../src/base/words.js";
import type { Verdict } from "../../src/kubernetes/backends.js";
import { type Route, routeLabel } from "../../src/kubernetes/routes.js";
import { backendsIn } from "../../src/model/backends.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, severityIf } from "../../src/model/rule.js";
import { at, textAt, type Value } from "../../src/value/value.js";
import { fromCluster } from "../shared/live.js";

function describe(port: Value): string {
  return `${at(port, "port")}${textAt(port, "name") ? ` ("${textAt(port, "name")}")` : ""}`;
}

type WrongPort = Extract<Verdict, { state: "wrong-port" }>;

function explain({ service, ports, isInOtherPlan }: WrongPort, isTargetPort: boolean): string {
  const sentences = [`The Service has ${listed(ports.map(describe)) || "no ports"}.`];
  if (isTargetPort) sentences.unshift("That is the pod's port, but a backend needs the Service's port.");
  if (isInOtherPlan)
    sentences.push(`This assumes that ${service.owner.address}, of another plan or provider, is in the same cluster.`);
  return sentences.join(" ");
}

function findingOf(route: Route, verdict: WrongPort): Finding {
  const { object, port } = route;
  const { service, ports, isInOtherPlan, isFromCluster } = verdict;
  const forwarding = ports.find((each) => String(at(each, "targetPort")) === String(port));
  const meant = forwarding ?? ports[0];
  return {
    // ingress-nginx also accepts a Service's target port, though the API does not promise that.
    severity: severityIf(!isInOtherPlan && (!forwarding || object.kind !== "Ingress")),
    title: `${object.label} will send ${routeLabel(route)} to port "${port}", which ${service.label} does not have`,
    at: fieldPointer(object, route.at.port, undefined, String(port)),
    evidence: isFromCluster ? fromCluster(`${service.label} exists outside the plan`) : [],
    related: isInOtherPlan || isFromCluster ? [] : [fieldPointer(service, ["spec", "ports"], "the Service")],
    why: explain(verdict, forwarding !== undefined),
    fix: { text: meant ? `Use port ${describe(meant)}.` : "Add that port to the Service.", perInstance: true },
    key: `${service.name}:${port}`,
  };
}

export const backendPort = defineRule({
  id: "backend-port",
  summary: "A route asks for a port that its Service does not have.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const [route, verdict] of backendsIn(model)) {
      if (verdict.state === "wrong-port" && route.object.checkable) yield findingOf(route, verdict);
    }
  },
});
