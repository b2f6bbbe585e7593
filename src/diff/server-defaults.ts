// Tells a real change from one that only writes out, or leaves out, what the API server fills in.
import { cached } from "../base/memo.js";
import { CURRENT_MINOR } from "../kubernetes/apis.js";
import type { KubeObject } from "../kubernetes/object.js";
import { withDefault } from "../kubernetes/refusals/defaults.js";
import type { Field } from "../kubernetes/refusals/field.js";
import { read } from "../kubernetes/refusals/reading.js";
import { isDropped } from "../kubernetes/rewrites.js";
import { equal, isUnknown, type Value } from "../value/value.js";
import { type Difference, pathOn } from "./differences.js";

type Side = "before" | "after";

/** Tells whether only one side sets a field, and the server stores the same for both. */
export function spelledDefaults(old: KubeObject, next: KubeObject): (difference: Difference) => boolean {
  // Reading an object can copy all of it, so each side is read once.
  const roots = new Map<Side, Field>();
  const holderOf = (side: Side, { steps }: Difference): Field | undefined => {
    const path = pathOn(side, steps.slice(0, -1));
    const object = side === "before" ? old : next;
    return path && cached(roots, side, () => read({ object }, CURRENT_MINOR)).get(...path);
  };
  return (difference) => {
    const { kind, steps, before, after } = difference;
    const name = steps.at(-1);
    const isOneSided = (before === undefined) !== (after === undefined);
    if (kind !== "value" || !isOneSided || typeof name !== "string" || !next.builtIn) return false;
    const holders = [holderOf("before", difference), holderOf("after", difference)];
    const [setting, lacking] = before === undefined ? holders.reverse() : holders;
    return setting !== undefined && lacking !== undefined && isDefault(name, before ?? after ?? null, setting, lacking);
  };
}

/** `setting` is the map that has the field, and `lacking` is the same map on the other side. */
function isDefault(name: string, value: Value, setting: Field, lacking: Field): boolean {
  const schema = setting.schema?.properties?.[name];
  if (!setting.schema || !schema || lacking.isUnknown) return false;
  // A default can depend on the fields beside it, as a pull policy does on the image.
  const implied = withDefault(lacking.isSet ? lacking : setting, name, undefined);
  if (implied === undefined) return isDropped(value, name, setting.schema, schema);
  return !isUnknown(implied) && equal(implied, setting.get(name).value);
}
