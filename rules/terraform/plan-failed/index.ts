import { defineRule, type Outcome, unchecked } from "../../../src/model/rule.js";
import { type Plan, statusOf } from "../../../src/plan/plan.js";
import { fromErrors } from "./errors.js";

/** Why the plan does not hold the whole configuration. */
function* missingFromPlan(plan: Plan): Iterable<Outcome> {
  const status = statusOf(plan);
  if (plan.input !== "plan")
    yield unchecked(
      undefined,
      "There is no plan, so only the checks that need none have run.",
      "Pass the file that terraform plan -out saves.",
    );
  else if (status === "errored")
    yield unchecked(
      undefined,
      "What failed, and all that depends on it, is missing from the plan.",
      "Lint again once the plan succeeds.",
    );
  else if (status === "partial" && plan.deferred.length === 0)
    yield unchecked(undefined, "The plan is targeted, and leaves resources out.", "Lint a plan made without -target.");
}

/** What the plan names, without showing what it will do. */
function* unshownChanges(plan: Plan): Iterable<Outcome> {
  for (const { address, reason } of plan.deferred)
    yield unchecked(address, `Its change is deferred (${reason.replaceAll("_", " ")}).`, "Lint the next plan too.");
  for (const address of plan.invocations)
    yield unchecked(address, "The apply invokes this action, whose effects no plan shows.");
  for (const { address, action, actions, mode } of plan.changes) {
    if (action === "other" && mode !== "ephemeral")
      yield unchecked(
        address,
        `Its action "${actions.join(", ")}" is not one that this release knows.`,
        "Upgrade tfplan-lint.",
      );
  }
}

export const planFailed = defineRule({
  id: "plan-failed",
  summary: "Terraform did not finish the plan.",
  severity: "error",
  impact: "plan",
  withoutPlan: true,
  stopsPlan: true,

  *check(model) {
    const { plan } = model;
    const errors = plan.diagnostics?.filter(({ severity }) => severity === "error") ?? [];
    yield* fromErrors(model, errors);
    if (plan.errored && errors.length === 0) {
      yield {
        title: "The plan failed, so it cannot be applied",
        at: { address: "" },
        why: "Terraform marks it as errored, and keeps the error itself out of the plan's JSON.",
        fix: {
          text: "Save the log and pass it with --plan-log:",
          hcl: "terraform plan -json -out=tfplan > plan-log.jsonl",
        },
        fallback: true,
      };
    }

    yield* missingFromPlan(plan);
    for (const { reason, remedy, isFailure } of model.unread)
      if (!isFailure) yield unchecked(undefined, reason, remedy);
    yield* unshownChanges(plan);
  },
});
