import type { Resource } from "../plan/plan.js";

/** A key in an address that is a position in a list. */
export interface Position {
  /** The address of the resource or module call that is repeated. */
  readonly repeated: string;
  readonly index: number;
  /** The address up to and including this key. */
  readonly instance: string;
  /** Equal for the instances that differ only in this key. */
  readonly family: string;
}

export function positionsOf({ address }: Resource): Position[] {
  return [...address.matchAll(/\[(?:(\d{1,5})|"(0|[1-9]\d{0,4})"|"(?:[^"\\]|\\.)*")\]/g)].flatMap(
    ({ 0: key, 1: number, 2: text, index: offset }) => {
      if (number === undefined && text === undefined) return [];
      const [repeated, rest] = [address.slice(0, offset), address.slice(offset + key.length)];
      return [
        {
          repeated,
          index: Number(number ?? text),
          instance: repeated + key,
          family: `${repeated}[${number ? "#" : '"#"'}]${rest}`,
        },
      ];
    },
  );
}

export function areNeighbours(a: Resource, b: Resource): boolean {
  return positionsOf(a).some(({ family }) => positionsOf(b).some((other) => other.family === family));
}
