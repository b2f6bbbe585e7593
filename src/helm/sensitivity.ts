import { eitherMask, type Mask } from "../plan/mask.js";
import { eachLeaf, type Path } from "../plan/value.js";
import { valueText } from "./entries.js";
import { type EffectiveValues, sourceOf } from "./values.js";

function maskOf([step, ...rest]: Path): Mask {
  return step === undefined ? true : { [step]: maskOf(rest) };
}

/** Marks the merged values that come from a sensitive entry or document. */
export function valuesMask(values: EffectiveValues, isSecret: (text: string) => boolean): Mask {
  let mask: Mask;
  for (const entry of values.entries) {
    if (entry.sensitive || isSecret(valueText(entry)))
      for (const { path } of entry.assignments) mask = eitherMask(mask, maskOf(path));
  }
  for (const item of values.items.filter(({ sensitive }) => sensitive)) {
    eachLeaf(item.document?.value, (_, path) => {
      if (sourceOf(values, path) === item) mask = eitherMask(mask, maskOf(path));
    });
  }
  return mask;
}

/** The paths of the stray keys that a comma cut out of a sensitive value. Their names are pieces of the secret. */
export function strayPaths({ entries }: EffectiveValues, isSecret: (text: string) => boolean): Path[] {
  return entries
    .filter((entry) => entry.assignments.length > 1 && (entry.sensitive || isSecret(valueText(entry))))
    .flatMap(({ assignments }) => assignments.slice(1).map(({ path }) => path));
}
