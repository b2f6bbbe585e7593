// Attributes of typed resources that the provider accepts and does not send. fixtures/lab/compare-typed shows which.
import { cached, once } from "../base/memo.js";
import { isMap, listAt, type Path, type Value, type ValueMap } from "../value/value.js";
import type { KubeObject } from "./object.js";
import { type Mapping, shapeNamed } from "./schema/typed-shapes.js";

export interface UnsentAttribute {
  /** The Go type that its block becomes, and its own name, as in `v1.Volume.local`. */
  readonly id: string;
  /** It is left out only if it is empty. Any other is never sent. */
  readonly onlyIfEmpty: boolean;
  readonly path: Path;
  readonly block: ValueMap;
  readonly value: Value;
}

/**
 * The server tells "", 0 or false from no value in a few fields. This is the only one where the provider accepts such a
 * value and leaves it out, and where that changes what the object does.
 */
const LOST_IF_EMPTY = "v1.PersistentVolumeClaimSpec.storage_class_name";

type Member = readonly [name: string, mapping: Mapping | null];

const membersByShape = once(() => new Map<string, readonly Member[]>());

function idOf(shape: string, name: string): string {
  return `${shape.split("#")[0]}.${name}`;
}

/** The members of a shape that are such attributes, or blocks with one in them. Most shapes have none. */
function membersOf(shape: string): readonly Member[] {
  const matters = ([name, mapping]: Member): boolean => {
    if (mapping === null) return true;
    return "shape" in mapping ? membersOf(mapping.shape).length > 0 : idOf(shape, name) === LOST_IF_EMPTY;
  };
  return cached(membersByShape(), shape, () => [...shapeNamed(shape)].filter(matters));
}

function collect(block: Value, shape: string, path: Path, found: UnsentAttribute[]): void {
  if (!isMap(block)) return;
  for (const [name, mapping] of membersOf(shape)) {
    const value = block[name];
    if (mapping && "shape" in mapping) {
      for (const [index, inner] of listAt(value).entries())
        collect(inner, mapping.shape, [...path, name, index], found);
    } else if (value !== undefined && path.length > 0) {
      // At the top of a resource, those that are never sent are settings of the provider, such as `timeouts`.
      found.push({ id: idOf(shape, name), onlyIfEmpty: mapping !== null, path: [...path, name], block, value });
    }
  }
}

/** Each such attribute that the blocks of a typed resource have, whatever its value. */
export function unsentAttributesOf({ source: { typed, content } }: KubeObject): UnsentAttribute[] {
  const found: UnsentAttribute[] = [];
  if (typed) collect(content, typed.shape, [], found);
  return found;
}
