import { indexBy } from "../../src/base/memo.js";
import { activeGuards, deletesObject } from "../../src/catalog/effects.js";
import { factsOf } from "../../src/catalog/index.js";
import { defineRule, type Finding, severityIf, unchecked, willIf } from "../../src/model/rule.js";
import type { Resource } from "../../src/plan/plan.js";
import { at, type Path, textAt } from "../../src/value/value.js";

/** What makes a destroy fail. */
interface Blocker {
  readonly path: Path;
  readonly state: string;
  readonly fix: Finding["fix"];
  /** What has to hold for the guard to stop the apply, if that is not certain. */
  readonly assumption?: string;
}

function applyFirst(hcl: string): Finding["fix"] {
  return { text: "If you want to delete it, apply this on its own first:", hcl };
}

function switchGuard(resource: Resource): Blocker | undefined {
  const [guard] = activeGuards(resource);
  if (!guard) return undefined;
  const { path, on, off, assumption } = guard;
  const name = path.at(-1);
  const state = `${name} is ${on === true ? "on" : JSON.stringify(on)}`;
  return { path, state, fix: applyFirst(`${name} = ${JSON.stringify(off)}`), assumption };
}

function snapshotGuard({ type, before }: Resource): Blocker | undefined {
  const wantsSnapshot = factsOf(type).takesFinalSnapshot && at(before, "skip_final_snapshot") === false;
  if (!wantsSnapshot || textAt(before, "final_snapshot_identifier")) return undefined;
  return {
    path: ["skip_final_snapshot"],
    state: "it does not skip the final snapshot, and has no name for it",
    fix: applyFirst('final_snapshot_identifier = "..."'),
  };
}

/** The locks that outlast the apply, by scope. Azure's ids ignore case. */
function lastingLocks(resources: readonly Resource[]): ReadonlyMap<string, readonly Resource[]> {
  const locks = resources.filter(({ type, action }) => type === factsOf(type).lockedBy && action === "no-op");
  return indexBy(locks, ({ before }) => textAt(before, "scope")?.toLowerCase());
}

function lockGuard({ type, before }: Resource, locks: ReadonlyMap<string, readonly Resource[]>): Blocker | undefined {
  const { lockedBy } = factsOf(type);
  if (!lockedBy || lockedBy === type) return undefined;
  const steps = textAt(before, "id")?.toLowerCase().split("/") ?? [];
  const [lock] = steps.flatMap((_, index) => locks.get(steps.slice(0, index + 1).join("/")) ?? []);
  if (!lock) return undefined;
  return {
    path: [],
    state: `${lock.address} locks its scope`,
    fix: { text: `If you want to delete it, remove ${lock.address} in an apply of its own first.` },
    assumption: "the destroy is a delete request to Azure Resource Manager",
  };
}

export const deletionGuard = defineRule({
  id: "deletion-guard",
  summary: "A deletion guard stops the apply halfway.",
  severity: "error",
  impact: "apply",
  isAboutOneLoss: true,

  *check({ resources }) {
    const locks = lastingLocks(resources);
    for (const resource of resources.filter(deletesObject)) {
      const { address, type, before } = resource;
      const emptying = factsOf(type).emptiedBy;
      if (emptying && at(before, emptying) === false)
        yield unchecked(
          address,
          "Its destroy fails unless it is empty, which the plan does not show.",
          `Empty it, or apply ${emptying} = true first.`,
        );
      const guard = switchGuard(resource) ?? snapshotGuard(resource) ?? lockGuard(resource, locks);
      if (!guard) continue;
      yield {
        severity: severityIf(!guard.assumption),
        title: `Apply ${willIf(!guard.assumption)} stop when it tries to destroy ${address}`,
        at: { address, path: guard.path },
        why: `In the state, ${guard.state}. A destroy uses the state, not the new configuration. Resources that depend on this one are destroyed before it fails.${guard.assumption ? ` This assumes that ${guard.assumption}.` : ""}`,
        fix: guard.fix,
      };
    }
  },
});
