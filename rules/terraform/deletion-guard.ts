import type { Resource } from "../../src/plan/plan.js";
import { at, textAt } from "../../src/plan/value.js";
import { deletesObject } from "../../src/rule/identity.js";
import { defineRule, severityIf, willIf } from "../../src/rule/index.js";

const SWITCHES = ["deletion_protection", "deletion_protection_enabled", "enable_deletion_protection"];
const SNAPSHOT_TYPES = /^aws_(db_instance|rds_cluster|docdb_cluster|neptune_cluster|redshift_cluster)$/;

interface Guard {
  readonly attribute: string;
  readonly state: string;
  readonly hcl: string;
  /** What has to hold for the guard to stop the apply, if that is not certain. */
  readonly assumption?: string;
}

function switchGuard({ type, before }: Resource): Guard | undefined {
  const attribute = SWITCHES.find((name) => at(before, name) === true || at(before, name) === "ACTIVE");
  if (!attribute || !/^(aws|google)_/.test(type)) return undefined;
  const off = at(before, attribute) === true ? "false" : '"INACTIVE"';
  return { attribute, state: `${attribute} is on`, hcl: `${attribute} = ${off}` };
}

/** A launch template has this argument too, but there it guards only the instances. */
function terminationGuard({ type, before }: Resource): Guard | undefined {
  const attribute = "disable_api_termination";
  if (type !== "aws_instance" || at(before, attribute) !== true || at(before, "force_destroy") === true)
    return undefined;
  const assumption = "your version of the provider does not lift it first";
  return { attribute, state: `${attribute} is on`, hcl: `${attribute} = false`, assumption };
}

function snapshotGuard({ type, before }: Resource): Guard | undefined {
  const wantsSnapshot = SNAPSHOT_TYPES.test(type) && at(before, "skip_final_snapshot") === false;
  if (!wantsSnapshot || textAt(before, "final_snapshot_identifier")) return undefined;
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
      if (!deletesObject(resource)) continue;
      const guard = switchGuard(resource) ?? terminationGuard(resource) ?? snapshotGuard(resource);
      if (!guard) continue;
      yield {
        severity: severityIf(!guard.assumption),
        title: `Apply ${willIf(!guard.assumption)} stop when it tries to destroy ${resource.address}`,
        at: { address: resource.address, path: [guard.attribute] },
        why: `In the state, ${guard.state}. A destroy reads the state and not the new configuration, and what depends on the resource goes first.${guard.assumption ? ` This assumes that ${guard.assumption}.` : ""}`,
        fix: { text: "If it is meant to go, apply this on its own first:", hcl: guard.hcl },
      };
    }
  },
});
