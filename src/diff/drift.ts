import { factsOf } from "../catalog/index.js";
import type { Drift, Plan, Resource } from "../plan/plan.js";
import { at, entriesAt, equal, isBlank, isMap, isUnknown, type Path, type Value } from "../value/value.js";

type Side = Value | undefined;

export interface ShownDrift {
  readonly drift: Drift;
  /** The parts of it to show. Absent means all. */
  readonly only?: readonly Path[];
}

/**
 * The drift that Terraform shows: the paths that feed a planned change, in resources that the plan names exactly.
 * A plan that only refreshes, or that is too old to list those paths, keeps all of it.
 */
export function shownDrift({ drift: all, changes, relevant }: Plan): ShownDrift[] {
  if (changes.length === 0 || !relevant) return all.map((drift) => ({ drift }));
  const shown: ShownDrift[] = [];
  for (const drift of all) {
    const paths = relevant.get(drift.address);
    if (paths) shown.push({ drift, only: drift.action === "update" ? paths : undefined });
  }
  return shown;
}

function differs(a: Side, b: Side): boolean {
  return !(isBlank(a) && isBlank(b)) && !equal(a, b);
}

/** Whether some part of a value both changed from `stored` to `found`, and is planned to be something else. */
function isOverwritten(stored: Side, found: Side, planned: Side): boolean {
  if (isUnknown(planned) || !differs(stored, found)) return false;
  const inPart = (step: string | number): boolean =>
    isOverwritten(at(stored, step), at(found, step), at(planned, step));
  if (isMap(found) && isMap(planned)) return Object.keys({ ...found, ...planned }).some(inPart);
  if (Array.isArray(found) && Array.isArray(planned) && found.length === planned.length)
    return [...found.keys()].some(inPart);
  return differs(found, planned);
}

/** The attributes in which a change overwrites an edit made outside Terraform. */
export function overwrittenBy(change: Resource, drift: Drift): string[] {
  if (drift.action !== "update" || (change.action !== "update" && change.action !== "replace")) return [];
  const { repeats = [] } = factsOf(change.type);
  return entriesAt(drift.after)
    .filter(([name, found]) => isOverwritten(at(drift.before, name), found, at(change.after, name)))
    .map(([name]) => name)
    .filter((name) => !repeats.includes(name));
}
