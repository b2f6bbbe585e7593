import { parseJson } from "../../src/plan/assemble.js";
import { entriesAt } from "../../src/plan/value.js";
import { defineRule } from "../../src/rule/index.js";
import { ALB, albIngresses, fieldPointer } from "../../src/rule/kubernetes.js";

const TAKES_JSON = /^((actions|conditions|transforms)\..+|listen-ports|auth-idp-(cognito|oidc)|mutual-authentication)$/;

export const albAnnotation = defineRule({
  id: "alb-annotation",
  summary: "A JSON annotation of the AWS load balancer controller does not parse.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const [, ingress] of albIngresses(model)) {
      for (const [key, value] of entriesAt(ingress.body, "metadata", "annotations")) {
        if (
          !key.startsWith(ALB) ||
          !TAKES_JSON.test(key.slice(ALB.length)) ||
          typeof value !== "string" ||
          parseJson(value) !== undefined
        )
          continue;
        yield {
          title: `The load balancer controller will fail to parse "${key}" of ${ingress.label}`,
          at: fieldPointer(ingress, ["metadata", "annotations", key], undefined, value),
          why: "It is not valid JSON. The apply succeeds, and the error shows only in the controller's log and events.",
          fix: {
            text: "Build the value with jsonencode:",
            hcl: `"${key}" = jsonencode(${key.endsWith("listen-ports") ? "[{ HTTP = 80 }, { HTTPS = 443 }]" : "{ ... }"})`,
          },
          key,
        };
      }
    }
  },
});
