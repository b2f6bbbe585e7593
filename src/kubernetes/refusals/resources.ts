// Amounts of CPU, memory and the like: in containers, quotas and limit ranges.
import { nearName } from "../../base/nearest.js";
import { compareQuantities, ONE, parseQuantity } from "../quantity.js";
import {
  checkAmong,
  eachItem,
  forbidden,
  members,
  mismatch,
  notNegativeAmount,
  outOfRange,
  refersTo,
  required,
  type TypeChecks,
  unique,
} from "./checks.js";
import type { Field } from "./field.js";
import { operatorAndValues } from "./selectors.js";
import { isQualified, QUALIFIED } from "./syntax.js";

const OF_CONTAINERS = ["cpu", "memory", "ephemeral-storage"];
const COUNTED = [
  "pods",
  "services",
  "services.nodeports",
  "services.loadbalancers",
  "secrets",
  "configmaps",
  "persistentvolumeclaims",
  "replicationcontrollers",
  "resourcequotas",
];
const COMPUTE = ["cpu", "memory"].flatMap((name) => [name, `requests.${name}`, `limits.${name}`]);
const OF_QUOTAS = [
  ...COMPUTE,
  ...COUNTED,
  "ephemeral-storage",
  "requests.ephemeral-storage",
  "limits.ephemeral-storage",
  "requests.storage",
];

/** A resource that a device plugin or an operator adds, such as `nvidia.com/gpu`. */
function isExtended(name: string): boolean {
  return name.includes("/") && !name.includes("kubernetes.io/") && !name.startsWith("requests.");
}

function isHugePages(name: string): boolean {
  return name.startsWith("hugepages-");
}

function resourceName(amount: Field, standard: readonly string[], wording: string): void {
  const name = String(amount.key);
  const isKnown = standard.includes(name) || name.includes("/") || isHugePages(name.replace(/^requests\./, ""));
  if (isKnown && isQualified(name)) return;
  amount.refuse({
    kind: "syntax",
    problem: `${amount.parent?.name} names the resource "${name}"`,
    rule: 'A resource must be one of Kubernetes\' own, or start with a domain, as "nvidia.com/gpu" does.',
    fix: `Use a name such as "${nearName(name, standard) ?? standard[0]}".`,
    wording: isQualified(name) ? wording : QUALIFIED.wording(name),
  });
}

/** A resource of a container, named by a field's value. */
export function containerResourceName(field: Field): void {
  if (field.text && !field.text.includes("/") && !isHugePages(field.text))
    checkAmong(field, OF_CONTAINERS, "must be a standard resource");
}

function resourceAmount(amount: Field): void {
  notNegativeAmount(amount);
  const name = String(amount.key);
  if ((isExtended(name) || COUNTED.includes(name)) && (amount.quantity?.nanos ?? 0n) % ONE !== 0n)
    outOfRange(amount, "a whole number", "must be an integer");
}

export function containerResource(amount: Field): void {
  resourceName(amount, OF_CONTAINERS, "must be a standard resource");
  resourceAmount(amount);
  if (!isHugePages(String(amount.key))) return;
  const page = parseQuantity(String(amount.key).slice("hugepages-".length))?.nanos;
  if (page && (amount.quantity?.nanos ?? 0n) % page !== 0n)
    outOfRange(amount, "a whole number of pages", "is not positive integer multiple of");
  const resources = amount.enclosing("v1.ResourceRequirements");
  const others = ["limits", "requests"].flatMap((list) => ["cpu", "memory"].map((name) => resources?.get(list, name)));
  if (others.every((other) => other?.isAbsent))
    forbidden(amount, "Huge pages need an amount of cpu or memory too.", "HugePages require cpu or memory");
}

/** Positive if `a` is more than `b`, and NaN unless both are known. */
function excess(a: Field, b: Field): number {
  const [first, second] = [a.quantity, b.quantity];
  return first && second ? compareQuantities(first, second) : Number.NaN;
}

function requestsWithinLimits(resources: Field): void {
  for (const request of resources.get("requests").items) {
    const name = String(request.key);
    const limit = resources.get("limits", name);
    const difference = excess(request, limit);
    if (isExtended(name) || isHugePages(name)) {
      const rule = `A request for ${name} needs a limit of the same amount.`;
      if (request.isSet) required(limit, rule, "Limit must be set for non overcommitable resources");
      if (Math.abs(difference) > 0) mismatch(request, rule, `must be equal to ${name} limit`, limit);
    } else if (difference > 0) {
      request.refuse(
        {
          kind: "mismatch",
          problem: `${name} request of ${request.value} is above the limit of ${limit.value}`,
          rule: `The request in ${resources.name} may not be above the limit.`,
          fix: `Raise the limit to ${request.value} or more, or lower the request to ${limit.value} or less.`,
          wording: `must be less than or equal to ${name} limit`,
        },
        limit,
      );
    }
  }
}

function claimOfPod(claim: Field): void {
  const pod = claim.enclosing("v1.PodSpec");
  if (pod) refersTo(claim.get("name"), "resource claim", pod.get("resourceClaims"));
}

const OPPOSITE_SCOPES = new Map([
  ["NotTerminating", "Terminating"],
  ["NotBestEffort", "BestEffort"],
]);
const POD_SCOPES = [...[...OPPOSITE_SCOPES].flat(), "PriorityClass", "CrossNamespacePodAffinity"];

function quotaScopes(spec: Field, scopes: Field[]): void {
  for (const scope of scopes) {
    const opposite = scopes.find(({ text }) => text !== undefined && text === OPPOSITE_SCOPES.get(scope.text ?? ""));
    if (opposite) mismatch(scope, "Those scopes cannot be used together.", "conflicting scopes", opposite);
    if (!scope.is(...POD_SCOPES)) continue;
    const allowed = scope.is("BestEffort") ? ["pods"] : ["pods", ...COMPUTE];
    const other = spec
      .get("hard")
      .items.find(({ key }) => OF_QUOTAS.includes(String(key)) && !allowed.includes(String(key)));
    if (other?.isSet)
      mismatch(scope, `That scope does not apply to ${other.key}.`, "unsupported scope applied to resource", other);
  }
}

function quotaSpec(spec: Field): void {
  for (const amount of spec.get("hard").items) {
    resourceName(amount, OF_QUOTAS, "must be a standard resource");
    resourceAmount(amount);
  }
  const scopes = spec.get("scopes").items;
  for (const scope of scopes) checkAmong(scope, [...POD_SCOPES, "VolumeAttributesClass"], "unsupported scope");
  quotaScopes(spec, scopes);
  quotaScopes(spec, spec.get("scopeSelector", "matchExpressions").each("scopeName"));
}

function scopeExpression(expression: Field): void {
  operatorAndValues(expression, "when `operator` is");
  const [scope, operator] = [expression.get("scopeName"), expression.get("operator")];
  if (scope.is(...POD_SCOPES) && scope.isNot("PriorityClass") && operator.isNot("Exists"))
    mismatch(operator, "That scope takes only the operator Exists.", "must be 'Exist", scope);
}

/** The amounts of a limit range, each of which is at most the next. */
const ASCENDING = ["min", "defaultRequest", "default", "max"];

function ratioWithinBounds(ratio: Field, min: Field, max: Field): void {
  const [times, least, most] = [ratio.quantity, min.quantity, max.quantity];
  if (!times || !least || !most || least.nanos <= 0n || times.nanos * least.nanos <= most.nanos * ONE) return;
  mismatch(ratio, "The ratio may not be above max divided by min.", "is greater than max/min", min, max);
}

function limitAmounts(limit: Field, amount: Field): void {
  const isOfPods = limit.get("type").is("Pod", "Container");
  resourceName(amount, isOfPods ? OF_CONTAINERS : [...OF_QUOTAS, "storage"], "must be a standard resource");
  const place = ASCENDING.indexOf(String(amount.parent?.key));
  if (place < 0) {
    if ((amount.quantity?.nanos ?? ONE) < ONE) outOfRange(amount, "1 or more", "is less than 1");
    ratioWithinBounds(amount, limit.get("min", amount.key), limit.get("max", amount.key));
    return;
  }
  for (const higher of ASCENDING.slice(place + 1).map((list) => limit.get(list, amount.key))) {
    if (excess(amount, higher) > 0)
      mismatch(amount, "A limit range needs min <= defaultRequest <= default <= max.", "is greater than", higher);
  }
}

function limitRangeItem(limit: Field): void {
  const type = limit.get("type");
  if (!type.text?.includes("/"))
    checkAmong(type, ["Pod", "Container", "PersistentVolumeClaim"], "must be a standard limit type or fully qualified");
  for (const list of [...ASCENDING, "maxLimitRequestRatio"])
    for (const amount of limit.get(list).items) limitAmounts(limit, amount);
  for (const defaults of [limit.get("default"), limit.get("defaultRequest")]) {
    if (type.is("Pod") && defaults.isFilled)
      forbidden(
        defaults,
        "A limit of the type Pod cannot have defaults.",
        "may not be specified when `type` is 'Pod'",
        type,
      );
  }
  if (type.is("PersistentVolumeClaim") && limit.get("min", "storage").isAbsent)
    required(
      limit.get("max", "storage"),
      "A limit on claims needs a min or a max of storage.",
      "either minimum or maximum storage value is required",
    );
}

export const RESOURCE_CHECKS: TypeChecks = {
  "v1.ResourceRequirements": members(
    { limits: eachItem(containerResource), requests: eachItem(containerResource), claims: eachItem(claimOfPod) },
    requestsWithinLimits,
  ),
  "v1.ResourceQuotaSpec": quotaSpec,
  "v1.ScopedResourceSelectorRequirement": scopeExpression,
  "v1.LimitRangeSpec": (spec) => unique(spec.get("limits").each("type")),
  "v1.LimitRangeItem": limitRangeItem,
};
