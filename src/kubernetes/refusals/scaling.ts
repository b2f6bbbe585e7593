// Autoscalers and disruption budgets.
import {
  all,
  among,
  atLeast,
  atLeastOne,
  atMostOne,
  between,
  type Check,
  checkAmong,
  forbidden,
  malformed,
  members,
  mismatch,
  needs,
  positiveAmount,
  required,
  since,
  type TypeChecks,
} from "./checks.js";
import type { Field } from "./field.js";
import { containerResourceName } from "./resources.js";
import { countOrShare, dnsLabel, pathSegment } from "./syntax.js";

function replicaBounds(spec: Field): void {
  const [least, most] = [spec.get("minReplicas"), spec.get("maxReplicas")];
  atLeast(1, "must be greater than 0")(most);
  if (most.number > 0 && most.number < least.number)
    mismatch(
      least,
      "minReplicas may not be above maxReplicas.",
      "must be greater than or equal to `minReplicas`",
      most,
    );
  // A feature gate allows 0 for an autoscaler that has a metric from outside its pods.
  const types = spec.get("metrics");
  const mayReachZero =
    types.isUnknown || types.each("type").some((type) => type.isUnknown || type.is("Object", "External"));
  if (!least.is(0) || !mayReachZero) {
    atLeast(1)(least);
    return;
  }
  least.refuse({
    kind: "range",
    problem: "minReplicas is 0",
    rule: "An autoscaler must keep at least one pod.",
    fix: "Use 1 or more.",
    wording: "must be greater than or equal to 1",
    assumption: "This assumes that the feature gate HPAScaleToZero is off, as it is by default.",
  });
}

function targetGroup(target: Field): void {
  const version = target.get("apiVersion");
  if (!target.isSet || version.isUnknown || !target.get("kind").isNot("ReplicationController")) return;
  if (!/^[^/]+\/[^/]*$/.test(version.text ?? ""))
    malformed(
      version,
      "The target needs its API group.",
      "scaleTargetRef.apiVersion: Invalid value",
      'Write it like "apps/v1".',
    );
}

const SOURCES = new Map([
  ["Resource", "resource"],
  ["ContainerResource", "containerResource"],
  ["Pods", "pods"],
  ["Object", "object"],
  ["External", "external"],
]);

function metricSource(metric: Field): void {
  const type = metric.get("type");
  const own = SOURCES.get(type.text ?? "");
  if (!own) return;
  const rule = `A metric of type ${type.text} can have only the field ${own}.`;
  required(metric.get(own), rule, "must populate information for the given metric source");
  for (const other of SOURCES.values())
    if (other !== own) forbidden(metric.get(other), rule, "must populate the given metric source only", type);
}

const target = (check: Check): Check => members({ target: check });
const SET_AMOUNT = "Set one, and the type that matches it. The Kubernetes provider drops an amount of another type.";
const someAmount = (names: string[], wording: string): Check => atLeastOne(names, wording, SET_AMOUNT);
const oneAmount = (names: string[], ifNone: string, ifSeveral = ifNone): Check =>
  all(someAmount(names, ifNone), atMostOne(names, ifSeveral));
const usageTarget = target(
  oneAmount(
    ["averageUtilization", "averageValue"],
    "must set either a target raw value or a target utilization",
    "may not set both a target raw value and a target utilization",
  ),
);
const reference = members({ kind: pathSegment, name: pathSegment });
const autoscaler = members(
  { scaleTargetRef: since(34, targetGroup), targetCPUUtilizationPercentage: atLeast(1, "must be greater than 0") },
  replicaBounds,
);

export const SCALING_CHECKS: TypeChecks = {
  "v1.HorizontalPodAutoscaler": needs("spec"),
  "v2.HorizontalPodAutoscaler": needs("spec"),
  "v1.HorizontalPodAutoscalerSpec": autoscaler,
  "v2.HorizontalPodAutoscalerSpec": autoscaler,
  "v1.CrossVersionObjectReference": reference,
  "v2.CrossVersionObjectReference": reference,
  "v2.MetricSpec": members({ type: among(...SOURCES.keys()) }, metricSource),
  "v2.MetricIdentifier": members({ name: pathSegment }),
  "v2.MetricTarget": members({
    type: (type) =>
      checkAmong(type, ["Utilization", "Value", "AverageValue"], "must be either Utilization, Value, or AverageValue"),
    value: positiveAmount("must be positive"),
    averageValue: positiveAmount("must be positive"),
    averageUtilization: atLeast(1, "must be greater than 0"),
  }),
  "v2.ResourceMetricSource": usageTarget,
  "v2.ContainerResourceMetricSource": members({ container: dnsLabel, name: containerResourceName }, usageTarget),
  "v2.PodsMetricSource": target(someAmount(["averageValue"], "must specify a positive target averageValue")),
  "v2.ObjectMetricSource": target(
    someAmount(["value", "averageValue"], "must set either a target value or averageValue"),
  ),
  "v2.ExternalMetricSource": target(oneAmount(["value", "averageValue"], "a target value for metric")),
  "v2.HPAScalingRules": members({
    stabilizationWindowSeconds: between(0, 3600, "stabilizationWindowSeconds: Invalid value"),
    selectPolicy: among("Max", "Min", "Disabled"),
    policies: (list) => list.isSet && required(list, undefined, "must specify at least one Policy"),
  }),
  "v2.HPAScalingPolicy": members({
    type: among("Pods", "Percent"),
    value: atLeast(1, "must be greater than zero"),
    periodSeconds: between(1, 1800, "periodSeconds: Invalid value"),
  }),
  "v1.PodDisruptionBudgetSpec": members(
    { minAvailable: countOrShare, maxUnavailable: countOrShare },
    atMostOne(["minAvailable", "maxUnavailable"], "minAvailable and maxUnavailable cannot be both set"),
  ),
};
