import type * as z from "zod";
import { eitherMask, toMask, withUnknowns } from "../value/mask.js";
import { equal, isBlank, isMap, newMap, type Value, type ValueMap } from "../value/value.js";
import { blockAddress, formatKey, parseAddress } from "./address.js";
import type { Action, Drift, Resource } from "./plan.js";
import type { driftChange, resourceChange, stateResource } from "./schema.js";

const SINGLE_ACTIONS = ["create", "update", "delete", "forget", "read", "no-op"] as const;

function actionOf(actions: readonly string[]): Action {
  if (actions.length === 1) return SINGLE_ACTIONS.find((action) => action === actions[0]) ?? "other";
  const replaces = actions.includes("create") && (actions.includes("delete") || actions.includes("forget"));
  return replaces ? "replace" : "other";
}

type Instance = Pick<z.infer<typeof stateResource>, "address" | "mode" | "type" | "index">;

export function identityOf({
  address,
  mode,
  type,
  index,
}: Instance): Pick<Resource, "address" | "block" | "mode" | "type" | "key"> {
  const parsed = mode && type ? undefined : parseAddress(address);
  const names = parsed?.resource.split(".") ?? [];
  const kind = mode ?? names[0];
  return {
    address,
    block: blockAddress(address),
    mode: kind === "data" || kind === "ephemeral" ? kind : "managed",
    type: type ?? names.at(-2) ?? "",
    key: index ?? parsed?.key,
  };
}

function shareList(before: Value[], after: Value[]): Value[] {
  let same = before.length === after.length;
  for (let index = 0; index < after.length; index++) {
    after[index] = share(before[index], after[index] as Value);
    same &&= after[index] === before[index];
  }
  return same ? before : after;
}

function shareMap(before: ValueMap, after: ValueMap): ValueMap {
  let same = true;
  let count = 0;
  for (const key in after) {
    count++;
    const old = before[key];
    const next = after[key] as Value;
    if (old === next) continue;
    after[key] = share(old, next);
    same &&= after[key] === old;
  }
  if (same) for (const _ in before) count--;
  return same && count === 0 ? before : after;
}

/** `after`, reusing every part of `before` that is the same. Most of a plan is such repetition. */
function share(before: Value | undefined, after: Value): Value {
  if (typeof after !== "object" || before === after) return after;
  if (Array.isArray(after)) return Array.isArray(before) ? shareList(before, after) : after;
  return isMap(before) && isMap(after) ? shareMap(before, after) : after;
}

export function toResource(item: z.infer<typeof resourceChange>): Resource {
  const { change } = item;
  const { address, block, mode, type, key } = identityOf(item);
  const before = change.before ?? null;
  const after = change.after_is_before === true ? before : change.after;
  return {
    address,
    block,
    mode,
    type,
    key,
    action: actionOf(change.actions),
    actions: change.actions,
    before,
    after: share(before, withUnknowns(after, toMask(change.after_unknown))),
    sensitive: eitherMask(toMask(change.before_sensitive), toMask(change.after_sensitive)),
    replacePaths: change.replace_paths?.map((path) =>
      path.map((step) => (typeof step === "number" ? step : String(step))),
    ),
    reason: item.action_reason ?? undefined,
    previousAddress: item.previous_address ?? undefined,
    importing: change.importing ? true : undefined,
    deposed: item.deposed ?? undefined,
  };
}

/** Before Terraform 0.13, an address in the state has neither its module nor its key. */
export function fromState(item: z.infer<typeof stateResource>, module: string | undefined): Resource {
  const prefix = module && !item.address.startsWith("module.") ? `${module}.` : "";
  const suffix = item.address.endsWith("]") ? "" : formatKey(item.index ?? undefined);
  const values = item.values ?? newMap();
  return {
    ...identityOf({ ...item, address: prefix + item.address + suffix }),
    action: "no-op",
    actions: ["no-op"],
    before: values,
    after: values,
    sensitive: toMask(item.sensitive_values),
  };
}

function isUnset(value: Value | undefined): boolean {
  return isBlank(value) || value === false || value === 0;
}

function mapDrifted(before: ValueMap, after: ValueMap): boolean {
  for (const key in before) if (drifted(before[key], after[key])) return true;
  for (const key in after) if (!(key in before) && drifted(undefined, after[key])) return true;
  return false;
}

/** Refresh turns many a null into its type's zero value. That is no drift. */
function drifted(before: Value | undefined, after: Value | undefined): boolean {
  if (before === after || (isUnset(before) && isUnset(after))) return false;
  if (isMap(before) && isMap(after)) return mapDrifted(before, after);
  if (!Array.isArray(before) || !Array.isArray(after)) return !equal(before, after);
  return before.length !== after.length || before.some((item, index) => drifted(item, after[index]));
}

export function toDrift(item: z.infer<typeof driftChange>): Drift {
  const address =
    item.address ??
    [item.module_address, item.type, item.name].filter(Boolean).join(".") + formatKey(item.index ?? undefined);
  const resource = toResource({ ...item, address });
  const { before, after } = resource;
  if (!isMap(before) || !isMap(after)) return resource;
  const [old, next] = [newMap(), newMap()];
  const keep = (key: string): void => {
    old[key] = before[key] ?? null;
    next[key] = after[key] ?? null;
  };
  for (const key in before) if (drifted(before[key], after[key])) keep(key);
  for (const key in after) if (!(key in before) && drifted(undefined, after[key])) keep(key);
  return { ...resource, before: old, after: next };
}
