// What a plan does to each resource, and what changed outside Terraform, for the report.
import { mainTypeOf } from "../catalog/index.js";
import { overwrittenBy, shownDrift } from "../diff/drift.js";
import { type DiffContext, diffResource } from "../diff/resource.js";
import { UnsetAttributes } from "../diff/unset.js";
import { successorOf } from "../model/identity.js";
import type { Model } from "../model/rule.js";
import type { Drift, Plan, Resource } from "../plan/plan.js";
import type { Secrets } from "../redact/secrets.js";
import type { Change } from "../report/schema.js";
import { formatPath } from "../value/format.js";

const REASONS: Record<string, string> = {
  replace_because_tainted: "tainted",
  replace_by_request: "requested with -replace",
  replace_by_triggers: "replace_triggered_by",
  delete_because_no_resource_config: "no longer in the configuration",
  delete_because_no_module: "its module was removed",
  delete_because_count_index: "count no longer includes its index",
  delete_because_each_key: "for_each no longer has its key",
  delete_because_wrong_repetition: "count or for_each was added or removed",
  delete_because_no_move_target: "moved to an address that is not configured",
  delete_because_enabled_false: "no longer enabled",
  read_because_config_unknown: "its arguments are not known yet",
  read_because_dependency_pending: "it waits for a pending change",
};

function toChange(resource: Resource, context: DiffContext, secrets: Secrets): Change {
  const { address, action, previousAddress, importing, deposed, reason, replacePaths } = resource;
  return {
    address: secrets.address(address),
    action,
    movedFrom: previousAddress && secrets.address(previousAddress),
    imported: importing || undefined,
    deposed,
    reason: action === "forget" || !reason || !Object.hasOwn(REASONS, reason) ? undefined : REASONS[reason],
    forcedBy: replacePaths?.map((path) => secrets.prose(formatPath(path))),
    // Worked out when a renderer asks, so that a large plan never holds all its diffs at once.
    get diff(): Change["diff"] {
      return diffResource(resource, context, secrets);
    },
  };
}

/** For each destroyed resource, the new one with the same attributes that creates its real object again. */
function successorsIn(model: Model, secrets: Secrets): Map<Resource, Resource> {
  const successors = new Map<Resource, Resource>();
  const taken = new Set<Resource>();
  if (!model.resources.some(({ action }) => action === "create")) return successors;
  for (const old of model.resources) {
    // Under another provider, the same name may be another object.
    const next = old.action === "delete" && model.providers.isCertain(old) ? successorOf(model, old) : undefined;
    if (next?.action !== "create" || taken.has(next) || mainTypeOf(next.type) !== mainTypeOf(old.type)) continue;
    // The report links the two by address, and an address with a hidden key may stand for several.
    if ([old, next].some(({ address }) => secrets.address(address) !== address)) continue;
    successors.set(old, next);
    taken.add(next);
  }
  return successors;
}

function toSuccessor(next: Resource, context: DiffContext, secrets: Secrets): Change["successor"] {
  return {
    address: next.address,
    get diff(): Change["diff"] {
      return diffResource(next, context, secrets);
    },
  };
}

function addDrift(change: Change, resource: Resource, drift: Drift, secrets: Secrets): void {
  if (drift.action === "delete" && resource.action === "create") change.reason = "it was deleted outside Terraform";
  const names = overwrittenBy(resource, drift);
  if (names.length > 0) change.overwritesDrift = names.map((name) => secrets.prose(name));
}

function isListed({ action, mode, importing, previousAddress }: Resource): boolean {
  return mode !== "ephemeral" && (action !== "no-op" || Boolean(importing || previousAddress));
}

export function reportedChanges(model: Model, secrets: Secrets): Change[] {
  const { plan, releases, graph } = model;
  const context = { releases, unset: new UnsetAttributes(graph) };
  const successors = successorsIn(model, secrets);
  const drifted = new Map(plan.drift.map((drift) => [drift.address, drift]));
  return plan.changes.filter(isListed).map((resource) => {
    const change = toChange(resource, context, secrets);
    const [next, drift] = [successors.get(resource), drifted.get(resource.address)];
    if (next) change.successor = toSuccessor(next, { ...context, former: resource }, secrets);
    if (drift) addDrift(change, resource, drift, secrets);
    return change;
  });
}

export function reportedDrift(plan: Plan, secrets: Secrets): Change[] {
  return shownDrift(plan)
    .map(({ drift, only }) => toChange(drift, { only }, secrets))
    .filter((change) => change.action !== "update" || change.diff.length > 0);
}
