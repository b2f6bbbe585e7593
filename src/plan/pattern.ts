import { cached } from "../base/memo.js";
import { blockAddress } from "./address.js";

/** A place in a tree of patterns, which share a branch for as long as they begin alike. */
class Place {
  readonly next = new Map<string, Place>();
  /** The patterns that end here. */
  readonly ends = new Set<string>();

  constructor(readonly isAfterStar: boolean) {}
}

/** A star can stand for no text, so to reach a place is also to reach the stars that follow it. */
function reach(places: Set<Place>, place: Place | undefined): void {
  for (let each = place; each; each = each.next.get("*")) places.add(each);
}

/**
 * Patterns in which `*` stands for anything and all else stands for itself.
 * A text is read once against all of them, so a pattern costs nothing after the point where it stops fitting.
 */
export class Patterns {
  private readonly start = new Place(false);

  /** A pattern fits a text if it does so with one of the `endings` added. */
  constructor(patterns: Iterable<string>, endings: readonly string[] = [""]) {
    for (const pattern of patterns) {
      const last = extend(this.start, pattern);
      for (const ending of endings) extend(last, ending).ends.add(pattern);
    }
  }

  /** The patterns that the text fits. */
  matching(text: string): string[] {
    let places = new Set<Place>();
    reach(places, this.start);
    for (const character of text) {
      const following = new Set<Place>();
      for (const place of places) {
        if (place.isAfterStar) reach(following, place);
        reach(following, place.next.get(character));
      }
      if (following.size === 0) return [];
      places = following;
    }
    return [...places].flatMap(({ ends }) => [...ends]);
  }
}

function extend(from: Place, pattern: string): Place {
  let place = from;
  for (const character of pattern) place = cached(place.next, character, () => new Place(character === "*"));
  return place;
}

/** A pattern also covers the instances and the contents of what it names, with or without instance keys. */
export class AddressPatterns {
  private readonly index: Patterns;

  constructor(readonly patterns: readonly string[]) {
    this.index = new Patterns(patterns, ["", ".*", "[*"]);
  }

  /** The patterns that cover the address. */
  covering(address: string): string[] {
    if (this.patterns.length === 0) return [];
    return [...new Set([...this.index.matching(address), ...this.index.matching(blockAddress(address))])];
  }
}

export function coversAddress(pattern: string, address: string): boolean {
  return new AddressPatterns([pattern]).covering(address).length > 0;
}
