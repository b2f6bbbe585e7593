import { cloneMap, isMap, newMap, type Path, UNKNOWN, type Value } from "./value.js";

/** Mirrors a value. `true` marks everything below it, and `undefined` marks nothing. */
export type Mask = true | undefined | { readonly [step: string]: Mask };

/** One of Terraform's masks without its unmarked branches. */
export function toMask(raw: Value | undefined): Mask {
  if (raw === true) return true;
  if (typeof raw !== "object" || raw === null) return undefined;
  return maskOver(raw, toMask);
}

/** A mask with the marks that a function gives each item or member of a value. */
export function maskOver(value: Value, marks: (member: Value, step: string | number) => Mask): Mask {
  let mask: Record<string, Mask> | undefined;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++)
      mask = withMarks(mask, index, marks(value[index] as Value, index));
  } else if (isMap(value)) for (const key in value) mask = withMarks(mask, key, marks(value[key] as Value, key));
  return mask;
}

function withMarks(mask: Record<string, Mask> | undefined, step: string | number, below: Mask): typeof mask {
  if (!below) return mask;
  const grown = mask ?? (newMap() as Record<string, Mask>);
  grown[step] = below;
  return grown;
}

export function maskAt(mask: Mask, ...path: Path): Mask {
  let current = mask;
  for (const step of path) current = current === true ? true : current?.[step];
  return current;
}

export function eitherMask(a: Mask, b: Mask): Mask {
  if (a === true || b === true) return true;
  if (!a || !b) return a ?? b;
  const mask = newMap() as Record<string, Mask>;
  for (const step of [...Object.keys(a), ...Object.keys(b)]) mask[step] = eitherMask(a[step], b[step]);
  return mask;
}

/** Puts `UNKNOWN` wherever the mask says, as `after` only leaves such members out. */
export function withUnknowns(value: Value | undefined, unknown: Mask): Value {
  if (unknown === true) return UNKNOWN;
  if (!unknown) return value ?? null;
  if (Array.isArray(value)) return value.map((item, index) => withUnknowns(item, unknown[index]));
  const map = isMap(value) ? cloneMap(value) : newMap();
  for (const key in unknown) map[key] = withUnknowns(map[key], unknown[key]);
  return map;
}
