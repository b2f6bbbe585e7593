// Tells what a resource's block sets from what its provider fills in.
import { cached } from "../base/memo.js";
import type { Graph } from "../graph/graph.js";
import type { Resource } from "../plan/plan.js";
import { at, entriesAt, equal, isMap, isUnknown, type Path, type Value } from "../value/value.js";

/** Whether a change at a path says nothing that a reviewer needs. */
export type IsNoise = (path: Path, before: Value | undefined, after: Value | undefined) => boolean;

/** A plan's `configuration` gives an argument as a constant, as references, or as `{}` if it is neither. */
function isArgument(written: Value): boolean {
  return isMap(written) && Object.keys(written).every((key) => key === "constant_value" || key === "references");
}

/** Whether none of the blocks has the argument that a path leads to. `value` is what the plan made of them. */
function isUnset(blocks: readonly Value[], value: Value | undefined, [name, ...rest]: Path): boolean {
  if (name === undefined) return false;
  const written = blocks.flatMap((block) => at(block, name) ?? []);
  if (written.length === 0) return rest.length === 0;
  if (written.some(isArgument)) return false;
  const inner = at(value, name);
  if (!Array.isArray(inner)) return isUnset(written, inner, rest);
  // The plan does not record dynamic blocks, which may set anything. A set of blocks is in another order, so all are asked.
  const [index, ...below] = rest;
  return (
    index !== undefined && inner.length <= written.length / blocks.length && isUnset(written, at(inner, index), below)
  );
}

/** A value that holds no block. One that does may come from a dynamic block. */
function isPlain(value: Value | undefined): boolean {
  return !isMap(value) && !(Array.isArray(value) && value.some(isMap));
}

/** Whether a key of a computed map only repeats that key of an argument, as AWS's `tags_all` repeats `tags`. */
function isCopy(block: Value, { before, after }: Resource, path: Path): boolean {
  const [name = "", key] = path;
  if (path.length !== 2 || typeof key !== "string" || at(block, name) !== undefined) return false;
  // A map that is gone was an argument of its own, which the block no longer sets.
  if (!isMap(at(after, name))) return false;
  return entriesAt(block).some(([argument]) =>
    [before, after].every((side) => equal(at(side, argument, key) ?? null, at(side, name, key) ?? null)),
  );
}

/** Finds the providers' defaults and computed attributes in a plan. It reads no sources, so it works after they are closed. */
export class UnsetAttributes {
  private readonly defaults = new Map<string, Map<string, Value>>();

  constructor(private readonly graph: Graph) {}

  noiseIn(resource: Resource): IsNoise | undefined {
    if (resource.after === null) {
      const defaults = this.defaultsOf(resource.type);
      return ([name, inner], before) => inner === undefined && before === defaults.get(String(name));
    }
    const block = this.blockOf(resource);
    if (!block) return undefined;
    return (path, before, after) => {
      if (isCopy(block, resource, path)) return true;
      const isFilledIn = isUnknown(after) || (resource.before === null && before === undefined && isPlain(after));
      return isFilledIn && isUnset([block], resource.after, path);
    };
  }

  private blockOf({ block }: Resource): Value | undefined {
    const planned = this.graph.declaration(block)?.planned;
    return planned && (at(planned, "expressions") ?? {});
  }

  /** A destroyed resource may have no block left. The plan's first new one of its type shows what the provider fills in. */
  private defaultsOf(type: string): Map<string, Value> {
    return cached(this.defaults, type, () => {
      const fresh = this.graph.plan.changes.find((each) => each.type === type && each.action === "create");
      const block = fresh && this.blockOf(fresh);
      return new Map(block ? entriesAt(fresh.after).filter(([name]) => at(block, name) === undefined) : []);
    });
  }
}
