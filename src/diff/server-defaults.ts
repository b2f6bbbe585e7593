// Tells a real change from one that only writes out, or leaves out, what the API server fills in.
import { CURRENT_MINOR } from "../kubernetes/apis.js";
import type { KubeObject } from "../kubernetes/object.js";
import { withDefault } from "../kubernetes/refusals/defaults.js";
import type { Field } from "../kubernetes/refusals/field.js";
import { read } from "../kubernetes/refusals/reading.js";
import { isDropped } from "../kubernetes/rewrites.js";
import { equal, isUnknown } from "../value/value.js";
import { type Difference, pathOn } from "./differences.js";

/** The map that holds the differing field, on one side. */
function holderOf(object: KubeObject, side: "before" | "after", { steps }: Difference): Field | undefined {
  const path = pathOn(side, steps.slice(0, -1));
  return path && read({ object }, CURRENT_MINOR).get(...path);
}

/** Whether only one side sets a field, and the server stores the same for both. */
export function onlySpellsDefault(difference: Difference, old: KubeObject, next: KubeObject): boolean {
  const { kind, steps, before, after } = difference;
  const name = steps.at(-1);
  const isOneSided = (before === undefined) !== (after === undefined);
  if (kind !== "value" || !isOneSided || typeof name !== "string" || !next.builtIn) return false;
  const holders = [holderOf(old, "before", difference), holderOf(next, "after", difference)];
  const [setting, lacking] = before === undefined ? holders.reverse() : holders;
  const schema = setting?.schema?.properties?.[name];
  if (!setting?.schema || !schema || !lacking || lacking.isUnknown) return false;
  // A default can depend on the fields beside it, as a pull policy does on the image.
  const implied = withDefault(lacking.isSet ? lacking : setting, name, undefined);
  const written = setting.get(name).value;
  if (implied === undefined) return isDropped(before ?? after ?? null, name, setting.schema, schema);
  return !isUnknown(implied) && equal(implied, written);
}
