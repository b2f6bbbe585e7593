import { factsOf } from "../catalog/index.js";
import { SET_ARGUMENTS } from "../helm/entries.js";
import type { Release, Releases } from "../helm/release.js";
import { strayPaths, valuesMask } from "../helm/sensitivity.js";
import type { OutputChange, Resource } from "../plan/plan.js";
import type { Secrets } from "../redact/secrets.js";
import { SENSITIVE } from "../value/format.js";
import { eitherMask } from "../value/mask.js";
import { at, isMap, isUnknown, mapLeaves, newMap, type Path, textAt, UNKNOWN, type Value } from "../value/value.js";
import { Comparison, type Line } from "./compare.js";
import type { UnsetAttributes } from "./unset.js";

const VALUE_ARGUMENTS = ["values", ...SET_ARGUMENTS];

/** The attributes of one side that the other side does not share. */
function changed(side: Value, other: Value, skipped: readonly string[]): Value {
  if (!isMap(side)) return side;
  const differing = newMap();
  const otherMap = isMap(other) ? other : undefined;
  for (const name in side) {
    const value = side[name] as Value;
    // A `value` is judged by the `name` beside it.
    if ((name === "name" || value !== otherMap?.[name] || isUnknown(value)) && !skipped.includes(name))
      differing[name] = value;
  }
  return differing;
}

/** A release's merged values, compared key by key. Gives false if there are none to compare. */
function compareValues(
  comparison: Comparison,
  before: Release | undefined,
  after: Release | undefined,
  isSecret: (text: string) => boolean,
): boolean {
  const sides = [before, after].filter((release) => release !== undefined);
  if (
    sides.length === 0 ||
    sides.some(({ values, major }) => values.failed || strayPaths(values, major, isSecret).length > 0)
  )
    return false;
  const mask = sides.map(({ values }) => valuesMask(values, isSecret)).reduce(eitherMask);
  // Write-only values are in no state, so they would always look new.
  const [old, next] = [before, after].map((release) => release?.values.stored);
  const open = after?.values.open.filter((argument) => argument !== "set_wo") ?? [];
  if (open.length > 0 && old) {
    comparison.compareDocuments(undefined, UNKNOWN, undefined, ["values"]);
    comparison.compareDocuments(
      mapLeaves(next ?? null, (_, path) => at(old, ...path) ?? null),
      next,
      mask,
      ["values"],
    );
  } else comparison.compareDocuments(old, next, mask, ["values"]);
  return true;
}

/** The review of a release shows its `manifest` object by object. */
function isReviewedByManifest({ type, before, after }: Resource): boolean {
  return type === "helm_release" && [before, after].every((side) => side === null || textAt(side, "manifest"));
}

/** Whether a path leads to a part, or lies within it. A key that is hidden may be any key. */
function overlaps(path: Path, part: Path): boolean {
  return path.slice(0, part.length).every((step, index) => step === SENSITIVE || String(step) === String(part[index]));
}

export interface DiffContext {
  /** A planned change has these two, and drift has not. */
  readonly releases?: Releases;
  readonly unset?: UnsetAttributes;
  /** The only parts to compare. */
  readonly only?: readonly Path[];
  /** The resource that had the same real object before. It gives the old side. */
  readonly former?: Resource;
}

/** What changes in a resource, attribute by attribute. */
export function diffResource(resource: Resource, context: DiffContext, secrets: Secrets): Line[] {
  const { releases, unset, only, former = resource } = context;
  const { type, after, replacePaths } = resource;
  const { before } = former;
  const sensitive = former === resource ? resource.sensitive : eitherMask(resource.sensitive, former.sensitive);
  if (resource.action === "forget" || (isUnknown(before) && after === null) || isUnknown(after)) return [];
  const comparison = new Comparison(secrets, replacePaths);
  const merged = compareValues(comparison, releases?.before.get(former), releases?.after.get(resource), (text) =>
    secrets.touches(text),
  );
  const { repeats = [], secret } = factsOf(type);
  const parsed = type === "kubectl_manifest" && typeof at(after ?? before, "yaml_body_parsed") === "string";
  const skipped = [
    ...repeats,
    ...(isReviewedByManifest(resource) ? ["manifest"] : []),
    ...(merged ? VALUE_ARGUMENTS : []),
    ...(parsed && at(before, "yaml_body_parsed") !== at(after, "yaml_body_parsed") ? ["yaml_body"] : []),
  ];
  const alwaysSecret = secret && Object.fromEntries(secret.map((name) => [name, true as const]));
  const isNoise = unset?.noiseIn(former === resource ? resource : { ...resource, before });
  comparison.skip((path, old, next) => {
    if (only) return !only.some((part) => overlaps(path, part));
    // The provider computes `yaml_body_parsed`, but it is shown in place of the argument.
    return path[0] !== "yaml_body_parsed" && (isNoise?.(path, old, next) ?? false);
  });
  comparison.compareDocuments(
    changed(before, after, skipped),
    changed(after, before, skipped),
    eitherMask(sensitive, alwaysSecret),
    [],
  );
  return comparison.lines;
}

export function diffOutputs(outputs: readonly OutputChange[], secrets: Secrets): Line[] {
  const comparison = new Comparison(secrets);
  for (const { name, before, after, sensitive } of outputs) {
    comparison.compareDocuments(
      newMap([[name, before]]),
      newMap([[name, after]]),
      sensitive ? { [name]: true } : undefined,
      [],
    );
  }
  return comparison.lines;
}
