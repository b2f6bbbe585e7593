import { checkAmong, eachItem, forbidden, members, required, type TypeChecks } from "./checks.js";
import type { Field } from "./field.js";
import { labels } from "./metadata.js";
import { isLabelValue, labelValue, qualified } from "./syntax.js";

/** Whether an expression has values must fit its operator. */
export function operatorAndValues(expression: Field, wording = "be specified when `operator` is"): void {
  const [operator, values] = [expression.get("operator"), expression.get("values")];
  if (operator.is("In", "NotIn")) required(values, "In and NotIn need values.", wording);
  if (operator.is("Exists", "DoesNotExist")) {
    forbidden(values, "Exists and DoesNotExist cannot have values.", wording, operator);
  }
}

function expressionFails(expression: Field, podLabels: Field): boolean {
  const key = expression.get("key").text;
  if (key === undefined) return false;
  const [label, operator, values] = [podLabels.get(key), expression.get("operator"), expression.get("values")];
  if (operator.is("Exists")) return label.isAbsent;
  if (operator.is("DoesNotExist")) return label.isSet;
  if (label.isUnknown || !values.isFilled) return false;
  if (operator.is("In")) return values.items.every((value) => value.isNot(label.text));
  return operator.is("NotIn") && label.isSet && values.items.some((value) => value.is(label.text));
}

const NO_MATCH = "`selector` does not match template `labels`";

export function hasLabelsOf(wantedLabels: Field, podLabels: Field): void {
  for (const wanted of wantedLabels.items) {
    const found = podLabels.get(wanted.key);
    if (wanted.text === undefined || !isLabelValue(wanted.text) || !found.isNot(wanted.text)) continue;
    const pair = `${wanted.key}=${wanted.text}`;
    wanted.refuse(
      {
        kind: "mismatch",
        problem: `selector asks for "${pair}", which its pods ${found.isAbsent ? "lack" : `have as "${found.text}"`}`,
        rule: "Every label in the selector must be on the pod template.",
        fix: `Give the template the label "${pair}", or take it out of the selector.`,
        wording: NO_MATCH,
      },
      found,
    );
  }
}

/** A workload's selector must match its own pod template. */
export function selectsOwnPods(spec: Field): void {
  if (spec.get("template").isAbsent) return;
  const podLabels = spec.get("template", "metadata", "labels");
  for (const expression of spec.get("selector", "matchExpressions").items) {
    if (!expressionFails(expression, podLabels)) continue;
    expression.refuse(
      {
        kind: "mismatch",
        problem: `selector's expression on ${expression.get("key").shown} does not match its pods`,
        rule: "The selector must match the pod template's labels.",
        fix: "Change the label or the expression.",
        wording: NO_MATCH,
      },
      podLabels,
    );
  }
  hasLabelsOf(spec.get("selector", "matchLabels"), podLabels);
}

export const SELECTOR_CHECKS: TypeChecks = {
  "v1.LabelSelector": members({ matchLabels: labels }),
  "v1.LabelSelectorRequirement": members(
    {
      key: qualified,
      operator: (field) =>
        checkAmong(field, ["In", "NotIn", "Exists", "DoesNotExist"], "not a valid selector operator"),
      values: eachItem(labelValue),
    },
    operatorAndValues,
  ),
};
