import { destroys, type Resource } from "../../src/plan/plan.js";
import { at, textAt } from "../../src/plan/value.js";
import { defineRule } from "../../src/rule/index.js";

const SWITCHES = [
  "deletion_protection",
  "deletion_protection_enabled",
  "enable_deletion_protection",
  "disable_api_termination",
];
const SNAPSHOT_TYPES = /^aws_(db_instance|rds_cluster|docdb_cluster|neptune_cluster|redshift_cluster)$/;

function guardOf({ type, before }: Resource): { attribute: string; state: string; hcl: string } | undefined {
  const forced = type === "aws_instance" && at(before, "force_destroy") === true;
  const attribute = SWITCHES.find((name) => at(before, name) === true || at(before, name) === "ACTIVE");
  if (attribute && /^(aws|google)_/.test(type) && !forced)
    return {
      attribute,
      state: `${attribute} is on`,
      hcl: `${attribute} = ${at(before, attribute) === true ? "false" : '"INACTIVE"'}`,
    };
  if (
    !SNAPSHOT_TYPES.test(type) ||
    at(before, "skip_final_snapshot") !== false ||
    textAt(before, "final_snapshot_identifier")
  )
    return undefined;
  return {
    attribute: "skip_final_snapshot",
    state: "it neither skips nor names a final snapshot",
    hcl: 'final_snapshot_identifier = "..."',
  };
}

export const deletionGuard = defineRule({
  id: "deletion-guard",
  summary: "A deletion guard stops the apply halfway.",
  severity: "error",
  impact: "apply",

  *check({ resources }) {
    for (const resource of resources) {
      const guard = destroys(resource) ? guardOf(resource) : undefined;
      if (!guard) continue;
      yield {
        title: `Apply will stop when it tries to destroy ${resource.address}`,
        at: { address: resource.address, path: [guard.attribute] },
        why: `In the state, ${guard.state}. A destroy reads the state and not the new configuration, and what depends on the resource goes first.`,
        fix: { text: "If it is meant to go, apply this on its own first:", hcl: guard.hcl },
      };
    }
  },
});
