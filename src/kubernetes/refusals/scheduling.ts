import {
  atLeast,
  between,
  checkAmong,
  eachItem,
  forbidden,
  members,
  mismatch,
  since,
  type TypeChecks,
  unique,
} from "./checks.js";
import type { Field } from "./field.js";
import { operatorAndValues } from "./selectors.js";
import { dnsLabel, labelValue, qualified, subdomain } from "./syntax.js";

function toleration(field: Field): void {
  const [key, operator, value, effect] = [
    field.get("key"),
    field.get("operator"),
    field.get("value"),
    field.get("effect"),
  ];
  if (key.isEmpty && operator.is("Equal"))
    mismatch(
      operator,
      "A toleration with no key needs the operator Exists.",
      "operator must be Exists when `key` is empty",
      key,
    );
  if (operator.is("Exists"))
    forbidden(
      value,
      "The operator Exists cannot have a value.",
      "value must be empty when `operator` is 'Exists'",
      operator,
    );
  if (operator.is("Equal")) labelValue(value);
  if (effect.isNot("NoExecute")) {
    const wording = "effect must be 'NoExecute' when `tolerationSeconds` is set";
    forbidden(field.get("tolerationSeconds"), "tolerationSeconds needs the effect NoExecute.", wording, effect);
  }
}

function singleValue(expression: Field, wording: string): void {
  const values = expression.get("values");
  if (!values.isUnknown && values.items.length !== 1)
    mismatch(expression.get("operator"), "Here that operator takes exactly one value.", wording, values);
}

function nodeExpression(expression: Field): void {
  const [key, operator, values] = [expression.get("key"), expression.get("operator"), expression.get("values")];
  if (expression.parent?.key === "matchFields") {
    checkAmong(key, ["metadata.name"], "not a valid field selector key");
    checkAmong(operator, ["In", "NotIn"], "not a valid selector operator");
    singleValue(expression, "must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
    eachItem(subdomain)(values);
    return;
  }
  qualified(key);
  operatorAndValues(expression);
  if (operator.is("Gt", "Lt"))
    singleValue(expression, "must be specified single value when `operator` is 'Lt' or 'Gt'");
  if (!expression.enclosing("v1.PreferredSchedulingTerm")) since(33, eachItem(labelValue))(values);
}

function labelKeys(keys: Field): void {
  eachItem(qualified)(keys);
  const selector = keys.sibling("labelSelector");
  if (selector.isAbsent)
    forbidden(
      keys,
      "These keys need a labelSelector.",
      "must not be specified when labelSelector is not set",
      selector,
    );
}

function minDomains(field: Field): void {
  atLeast(1, "must be greater than zero")(field);
  const action = field.sibling("whenUnsatisfiable");
  if (action.is("ScheduleAnyway"))
    forbidden(field, "It needs DoNotSchedule.", "can only use minDomains if whenUnsatisfiable=DoNotSchedule", action);
}

export function distinctConstraints(list: Field): void {
  unique(list.items, undefined, (each) => [each.get("topologyKey").value, each.get("whenUnsatisfiable").value]);
}

const weighted = members({ weight: between(1, 100, "must be in the range 1-100") });

export const SCHEDULING_CHECKS: TypeChecks = {
  "v1.Toleration": members({ key: qualified }, toleration),
  "v1.NodeSelectorRequirement": nodeExpression,
  "v1.PreferredSchedulingTerm": weighted,
  "v1.WeightedPodAffinityTerm": weighted,
  "v1.PodAffinityTerm": members({
    topologyKey: qualified,
    namespaces: eachItem(dnsLabel),
    matchLabelKeys: labelKeys,
    mismatchLabelKeys: labelKeys,
  }),
  "v1.TopologySpreadConstraint": members({
    maxSkew: atLeast(1, "must be greater than zero"),
    minDomains: since(30, minDomains),
    matchLabelKeys: labelKeys,
  }),
  "v1.PriorityClass": priorityClass,
  "v1.RuntimeClass": members({ handler: dnsLabel }),
};

function priorityClass(root: Field): void {
  const name = root.get("metadata", "name");
  if (name.isUnknown || name.is("system-node-critical", "system-cluster-critical")) return;
  if (name.text?.startsWith("system-"))
    mismatch(
      name,
      'Names that start with "system-" are reserved.',
      "priority class names with 'system-' prefix are reserved",
    );
  between(
    -(2 ** 31),
    1_000_000_000,
    "maximum allowed value of a user defined priority is 1000000000",
  )(root.get("value"));
}
