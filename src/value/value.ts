/** A number that a double cannot hold exactly. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  toString(): string {
    return this.digits;
  }
}

/** The attribute that makes a value unknown to Terraform. */
export interface Origin {
  /** The address of its block, without instance keys. */
  readonly block: string;
  /** The address of its instance, where the plan has that instance. */
  readonly instance?: string;
  readonly attribute?: string;
  readonly sensitive?: boolean;
}

/**
 * Why a field of a rendered chart is not known: the cluster's version, the APIs that it serves, the objects that
 * `lookup` finds in it, a value that is unknown until apply, the release's earlier revisions, or chance and the clock.
 */
export type Variable = "version" | "apis" | "lookup" | "value" | "history" | "chance";

/** What is known about an unknown value. */
export interface Hints {
  /** Set only where Terraform does not know the value either, as opposed to our being unable to work it out. */
  readonly origin?: Origin;
  /** The plan's references allow the origin, but do not prove it. */
  readonly inferred?: boolean;
  /** It is the attribute itself, and not something computed from it. */
  readonly direct?: boolean;
  /** Terraform knows bounds on it, such as a least length, which can settle a comparison. */
  readonly bounded?: boolean;
  /** It is a string made of these pieces. */
  readonly parts?: readonly (string | Unknown)[];
  /** It is the YAML or JSON text of this value. */
  readonly encodes?: Value;
  /** That text is JSON. */
  readonly json?: boolean;
  /** It is a list of unknown length, joined with this separator. */
  readonly separator?: string;
  /** It is a field of a rendered chart, and changes with at least one of these. */
  readonly variesWith?: readonly Variable[];
  /** It is a key or a list item that the chart may also leave out. */
  readonly mayBeAbsent?: boolean;
}

export class Unknown {
  constructor(readonly hints: Hints = {}) {}

  toString(): string {
    return "(known after apply)";
  }
}

export const UNKNOWN: Unknown = new Unknown();

/** A value is known, `Unknown`, or absent, which is `undefined`. */
export type Value = null | boolean | number | string | ExactNumber | Unknown | Value[] | ValueMap;

export interface ValueMap {
  [key: string]: Value;
}

export type Path = readonly (string | number)[];

/** It has no string keys. The symbol only keeps `String(map)` from throwing. */
const NOTHING_INHERITED: object = Object.create(null, { [Symbol.toPrimitive]: { value: () => "(a map)" } });

/** A map in which `__proto__` and `constructor` are ordinary keys. */
export function newMap(entries?: Iterable<readonly [string, Value]>): ValueMap {
  const map: ValueMap = Object.create(NOTHING_INHERITED);
  if (entries) for (const [key, value] of entries) map[key] = value;
  return map;
}

/** A copy of a map's own level. Unlike one that is filled key by key, it stays compact however many keys it has. */
export function cloneMap(map: ValueMap): ValueMap {
  return Object.setPrototypeOf({ ...map }, NOTHING_INHERITED);
}

export function isUnknown(value: unknown): value is Unknown {
  return value instanceof Unknown;
}

export function isMap(value: Value | undefined): value is ValueMap {
  return (
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof Unknown) &&
    !(value instanceof ExactNumber)
  );
}

export function isNumber(value: Value | undefined): value is number | ExactNumber {
  return typeof value === "number" || value instanceof ExactNumber;
}

export function numberFrom(digits: string): number | ExactNumber {
  const number = Number(digits);
  return digits.length < 16 || String(number) === digits ? number : new ExactNumber(digits);
}

/** One step into a value. Everything below an unknown value is unknown. */
function below(value: Value | undefined, step: string | number): Value | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (Array.isArray(value)) return typeof step === "number" ? value[step] : undefined;
  if (value instanceof Unknown) return value === UNKNOWN ? value : opaque(value);
  return value instanceof ExactNumber ? undefined : value[step];
}

/** The same as `at`, for a path that is a list already. */
export function along(value: Value | undefined, path: Path): Value | undefined {
  let current = value;
  for (let index = 0; index < path.length && current !== undefined; index++)
    current = below(current, path[index] as string | number);
  return current;
}

/** What lies at a path. Everything below an unknown value is unknown. */
export function at(value: Value | undefined, ...path: Path): Value | undefined {
  return along(value, path);
}

/** A value computed from an unknown one: it keeps why it is unknown and nothing else. */
export function opaque({ hints: { origin, inferred, variesWith } }: Unknown): Unknown {
  if (variesWith) return new Unknown({ variesWith });
  return origin ? new Unknown({ origin, inferred }) : UNKNOWN;
}

/** The known, non-empty string at a path. Providers write an unset string as either null or "". */
export function textAt(value: Value | undefined, ...path: Path): string | undefined {
  const found = along(value, path);
  return typeof found === "string" && found !== "" ? found : undefined;
}

export function listAt(value: Value | undefined, ...path: Path): Value[] {
  const found = along(value, path);
  return Array.isArray(found) ? found : [];
}

export function entriesAt(value: Value | undefined, ...path: Path): [string, Value][] {
  const found = along(value, path);
  return isMap(found) ? Object.entries(found) : [];
}

/** Calls `visit` for everything that is neither a list nor a map. The path is reused between calls. */
export function eachLeaf(
  value: Value | undefined,
  visit: (leaf: Value, path: Path) => void,
  path: (string | number)[] = [],
): void {
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      path.push(index);
      eachLeaf(value[index], visit, path);
      path.pop();
    }
  } else if (isMap(value)) {
    for (const key in value) {
      path.push(key);
      eachLeaf(value[key], visit, path);
      path.pop();
    }
  } else if (value !== undefined) visit(value, path);
}

export function mapLeaves(value: Value, change: (leaf: Value, path: Path) => Value, path: Path = []): Value {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...path, index]));
  if (!isMap(value)) return change(value, path);
  return newMap(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change, [...path, key])]));
}

/** An unknown part of a value, if it has one. A part that is unknown to Terraform too comes first. */
export function unknownIn(value: Value | undefined): Unknown | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (value instanceof Unknown) return value;
  let found: Unknown | undefined;
  if (Array.isArray(value)) for (const item of value) found = preferred(found, item);
  else for (const key in value) found = preferred(found, (value as ValueMap)[key]);
  return found;
}

function preferred(found: Unknown | undefined, next: Value | undefined): Unknown | undefined {
  if (typeof next !== "object" || next === null || found?.hints.origin) return found;
  return unknownIn(next) ?? found;
}

/** Whether two values are certainly the same. An unknown value equals nothing. */
export function equal(a: Value | undefined, b: Value | undefined): boolean {
  if (a instanceof Unknown || b instanceof Unknown) return false;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  if (a === b) return unknownIn(a) === undefined;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => equal(item, b[i]));
  if (!isMap(a) || !isMap(b)) return a instanceof ExactNumber && b instanceof ExactNumber && a.digits === b.digits;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], b[key]));
}

/** Absent, null, or an empty string, list or map. */
export function isBlank(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (!isMap(value)) return value === undefined || value === null || value === "";
  for (const _ in value) return false;
  return true;
}
