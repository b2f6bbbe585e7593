import { routesIn } from "../../src/kubernetes/routes.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";

export const portlessBackend = defineRule({
  id: "portless-backend",
  summary: "A Gateway API route names a Service with no port.",
  severity: "error",
  impact: "apply",
  withoutPlan: true,

  *check(model) {
    for (const { after } of model.clusters.all) {
      for (const { object, service, port, at } of routesIn(after)) {
        if (object.type === "Ingress" || port !== null || !object.checkable || !applies(object.owner)) continue;
        yield {
          title: `The server will refuse ${object.label}, whose backend "${service}" has no port`,
          at: fieldPointer(object, at.service, undefined, String(service)),
          why: 'The Gateway API has no default port, even if the Service has one port. It says "Must have port for Service reference".',
          fix: { text: "Add the number of the Service's port to the backend." },
          key: String(service),
        };
      }
    }
  },
});
