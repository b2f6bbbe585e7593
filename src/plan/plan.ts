import type { Mask } from "../value/mask.js";
import type { Path, Value, ValueMap } from "../value/value.js";
import type { InstanceKey } from "./address.js";

export type Action = "create" | "update" | "replace" | "delete" | "forget" | "read" | "no-op" | "other";

/** One resource instance and what the plan does to it. */
export interface Resource {
  readonly address: string;
  /** The address of its block, without instance keys. */
  readonly block: string;
  readonly mode: "managed" | "data" | "ephemeral";
  readonly type: string;
  readonly key: InstanceKey;
  readonly action: Action;
  /** Terraform's own words, whose order tells the two kinds of replacement apart. */
  readonly actions: readonly string[];
  /** Null where the object does not exist. */
  readonly before: Value;
  readonly after: Value;
  /** Marked on either side. */
  readonly sensitive: Mask;
  readonly replacePaths?: readonly Path[];
  readonly reason?: string;
  readonly previousAddress?: string;
  readonly importing?: boolean;
  readonly deposed?: string;
}

/** What refresh found changed outside Terraform. `before` and `after` hold only the attributes that differ. */
export type Drift = Resource;

export interface OutputChange {
  readonly name: string;
  readonly before: Value;
  readonly after: Value;
  readonly sensitive: boolean;
}

export interface Check {
  readonly address: string;
  readonly kind: string;
  readonly messages: readonly string[];
}

export interface Diagnostic {
  readonly severity: string;
  readonly summary: string;
  readonly detail: string;
  readonly address?: string;
  readonly file?: string;
  readonly line?: number;
  /** Columns count from 1, in letters as a reader sees them. The end is exclusive. */
  readonly column?: number;
  readonly end?: { readonly line: number; readonly column?: number };
  /** The header of the enclosing block, such as `resource "a" "b"`. */
  readonly context?: string;
  /** The source line, which may hold a secret. */
  readonly code?: string;
  /** The references whose values Terraform describes. */
  readonly values: readonly { traversal: string; statement: string }[];
}

export interface Plan {
  readonly name: string;
  /** Counted from 1, where one file holds several plans. */
  readonly numberInFile?: number;
  readonly input: "plan" | "log" | "sources";
  readonly terraformVersion?: string;
  /** When it was made. Absent before Terraform 1.5. */
  readonly timestamp?: string;
  /** Only a log says this. See `toolOf`. */
  readonly tool?: "terraform" | "opentofu";
  readonly changes: readonly Resource[];
  /** In the state with no entry in `changes`: data read while planning, and what a failed or targeted plan left out. */
  readonly unplanned: readonly Resource[];
  readonly drift: readonly Drift[];
  /** The paths in each resource that feed a planned change. An empty path stands for all. Absent before Terraform 1.2. */
  readonly relevant?: ReadonlyMap<string, readonly Path[]>;
  readonly deferred: readonly { address: string; reason: string }[];
  /** Provider actions that the apply will invoke. */
  readonly invocations: readonly string[];
  readonly outputs: readonly OutputChange[];
  readonly variables: ValueMap;
  readonly configuration: Value | undefined;
  readonly failedChecks: readonly Check[];
  /** Absent where the plan's version does not say. */
  readonly errored?: boolean;
  readonly complete?: boolean;
  /** Absent unless the plan's log was read. */
  readonly diagnostics?: readonly Diagnostic[];
}

export function emptyPlan(name: string, input: Plan["input"], variables: ValueMap): Plan {
  const nothing = {
    changes: [],
    unplanned: [],
    drift: [],
    deferred: [],
    invocations: [],
    outputs: [],
    failedChecks: [],
  };
  return { name, input, variables, configuration: undefined, ...nothing };
}

export function statusOf(plan: Plan): "complete" | "errored" | "partial" {
  if (plan.errored || plan.diagnostics?.some(({ severity }) => severity === "error")) return "errored";
  // Only Terraform 1.8 and later mark a targeted plan. Elsewhere it shows in the state that the plan skips.
  const passedOver =
    plan.complete === undefined && plan.changes.length > 0 && plan.unplanned.some(({ mode }) => mode === "managed");
  const targeted = plan.diagnostics?.some(({ summary }) => /targeting is in effect/i.test(summary));
  return plan.complete === false || plan.deferred.length > 0 || passedOver || targeted ? "partial" : "complete";
}

export function creates({ action }: Resource): boolean {
  return action === "create" || action === "replace";
}

/** Whether the real object is destroyed. Forgetting one leaves it in place. */
export function destroys({ action, actions }: Resource): boolean {
  return action === "delete" || (action === "replace" && !actions.includes("forget"));
}

/** Whether the apply sends the resource's arguments to its provider. */
export function applies(resource: Resource): boolean {
  return creates(resource) || resource.action === "update";
}
