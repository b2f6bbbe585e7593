import { cached } from "../base/memo.js";
import type { Unit } from "../source/layout.js";
import type { Found } from "./plan-file.js";
import { unitOf } from "./recognise.js";

/** Where a plan is saved. */
export interface Place {
  readonly directory: string;
  readonly unit?: Unit;
}

/** `name` is what `unitOf` gives. With none, the keys stand for plans of any name. */
function keysOf({ directory, unit }: Place, name?: string): string[] {
  const places = unit ? [`unit ${unit.folder}`, `folder ${directory}`] : [`folder ${directory}`];
  return places.map((place) => JSON.stringify([place, name]));
}

/** All that was read, indexed so that finding the plans beside a file does not look at the others. */
export class Neighbours {
  readonly all = new Set<Found>();
  private readonly index = new Map<string, Set<Found>>();

  constructor(found: readonly Found[]) {
    for (const each of found) this.add(each);
  }

  add(found: Found): void {
    this.all.add(found);
    for (const group of this.groupsOf(found)) group.add(found);
  }

  delete(found: Found): void {
    this.all.delete(found);
    for (const group of this.groupsOf(found)) group.delete(found);
  }

  /** The plans in the same folder, or of the same Terragrunt unit. A name leaves only those that have it. */
  near(place: Place, name?: string): Found[] {
    return [...new Set(keysOf(place, name).flatMap((key) => [...(this.index.get(key) ?? [])]))];
  }

  private groupsOf(found: Found): Set<Found>[] {
    if (found.plan.input !== "plan") return [];
    const keys = [...keysOf(found), ...keysOf(found, unitOf(found.file ?? ""))];
    return keys.map((key) => cached(this.index, key, () => new Set()));
  }
}
