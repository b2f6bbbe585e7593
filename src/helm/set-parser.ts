import { LIMITS } from "../base/limits.js";
import { kindOf } from "../value/format.js";
import { isBlank, isMap, isUnknown, newMap, numberFrom, type Path, type Value, type ValueMap } from "../value/value.js";
import { withoutEscapes } from "./escape.js";

/** Provider 2 parses `name=value` with Helm 3's parser, and provider 3 with Helm 2's. */
export type Major = 2 | 3;

export interface Assignment {
  readonly path: Path;
  readonly value: Value;
}

export interface Failure {
  /** `clash` is a path that goes below something of another kind. `limit` is ours, and says nothing of the provider. */
  readonly kind: "syntax" | "clash" | "limit";
  /** It can quote the value. */
  readonly message: string;
  readonly path?: Path;
  /** What a `clash` needs at that path. */
  readonly wanted?: "map" | "list";
}

export interface Parsed {
  readonly assignments: readonly Assignment[];
  readonly failure?: Failure;
}

const END = Symbol("end of text");
/** How reading one key ends: with more to come, at the end of the text, or in failure. */
type Outcome = undefined | typeof END | Failure;

const DEEPEST_NAME = 30;

/** The value that an unquoted word stands for. */
export function typed(text: string): Value {
  if (!/^[-+\dtfn]/i.test(text)) return text;
  // Go folds case by Unicode's rules, under which a long s is an s.
  if (/^(true|false)$/iu.test(text)) return text.length === 4;
  if (/^null$/i.test(text)) return null;
  if (text === "0") return 0;
  if (!/^([1-9]\d*|[-+]\d+)$/.test(text)) return text;
  const integer = BigInt(text);
  return BigInt.asIntN(64, integer) === integer ? numberFrom(String(integer)) : text;
}

function syntax(message: string): Failure {
  return { kind: "syntax", message };
}

const TOO_DEEP: Failure = { kind: "limit", message: `it nests deeper than the limit of ${LIMITS.nesting} levels` };

/** Looking for a map's first key takes as long as listing them all. The parser removes none, so once is enough. */
const filledMaps = new WeakSet<ValueMap>();

function hasKeys(map: ValueMap): boolean {
  if (!filledMaps.has(map) && !isBlank(map)) filledMaps.add(map);
  return filledMaps.has(map);
}

/** What is not known yet cannot be shown to clash. */
function ifKnown(value: Value | undefined): Value | undefined {
  return isUnknown(value) ? undefined : value;
}

type Store = (value: Value) => Outcome;

class SetParser {
  readonly assignments: Assignment[] = [];
  private position = 0;

  constructor(
    private readonly text: string,
    private readonly major: Major,
    private readonly convert: (text: string) => Value,
  ) {}

  /** Reads up to one of the stops. A backslash is dropped, and makes the next character ordinary. */
  private until(stops: string): [word: string, stop: string | undefined] {
    const { text } = this;
    const start = this.position;
    let end = start;
    let escaped = false;
    for (; end < text.length && !stops.includes(text.charAt(end)); end++) {
      if (text[end] !== "\\") continue;
      escaped = true;
      end++;
    }
    this.position = end + 1;
    const word = text.slice(start, end);
    return [escaped ? withoutEscapes(word) : word, end < text.length ? text[end] : undefined];
  }

  private get ended(): boolean {
    return this.position >= this.text.length;
  }

  private value(path: Path, store: Store): Outcome {
    const assign = (value: Value): Outcome => {
      this.assignments.push({ path, value });
      return store(value);
    };
    if (this.ended) return assign("");
    if (this.text[this.position] !== "{") return assign(this.convert(this.until(",")[0]));
    this.position++;
    const items: Value[] = [];
    for (;;) {
      const [word, stop] = this.until(",}");
      if (stop === undefined) return syntax("list must terminate with '}'");
      items.push(this.convert(word));
      if (stop === ",") continue;
      if (this.text[this.position] === ",") this.position++;
      return assign(items);
    }
  }

  private clash(path: Path, found: Value, wanted: "map" | "list"): Failure {
    return {
      kind: "clash",
      path,
      wanted,
      message: `${found === null ? "null" : `a ${kindOf(found)}`}, not a ${wanted}`,
    };
  }

  key(map: ValueMap, above: Path, dots: number): Outcome {
    const [name, stop] = this.until("=[,.");
    const path = [...above, name];
    if (path.length > LIMITS.nesting) return TOO_DEEP;
    const store = (value: Value): undefined => {
      if (name !== "") map[name] = value;
    };
    if (stop === undefined) return name === "" ? END : syntax(`key ${JSON.stringify(name)} has no value`);
    if (stop === ",") {
      store("");
      return syntax(`key ${JSON.stringify(name)} has no value (cannot end with ,)`);
    }
    if (stop === "=") {
      const { ended } = this;
      return this.value(path, store) ?? (ended ? END : undefined);
    }
    const existing = ifKnown(map[name]);
    return stop === "[" ? this.listBelow(existing, path, dots, store) : this.mapBelow(existing, path, dots, store);
  }

  /** After `name[`. */
  private listBelow(existing: Value | undefined, path: Path, dots: number, store: Store): Outcome {
    const index = this.index();
    if (typeof index !== "number") return index;
    if (existing !== undefined && !Array.isArray(existing)) return this.clash(path, existing, "list");
    const list = existing ?? [];
    const outcome = this.item(list, index, path, dots);
    store(list);
    return outcome;
  }

  /** After `name.`. */
  private mapBelow(existing: Value | undefined, path: Path, dots: number, store: Store): Outcome {
    if (this.major === 2 && dots >= DEEPEST_NAME)
      return syntax(`value name nested level is greater than maximum supported nested level of ${DEEPEST_NAME}`);
    if (existing !== undefined && !isMap(existing)) return this.clash(path, existing, "map");
    const inner = existing ?? newMap();
    const outcome = this.key(inner, path, dots + 1);
    if (existing ? hasKeys(inner) : !isBlank(inner)) store(inner);
    else if (outcome === undefined || (this.major === 3 && (outcome === END || outcome.kind === "syntax"))) {
      return syntax(`key map ${JSON.stringify(path.at(-1))} has no value`);
    }
    return outcome;
  }

  private index(): number | Failure {
    const [digits, stop] = this.until("]");
    if (stop === undefined) return syntax("error parsing index: EOF");
    const valid = /^[-+]?\d+$/.test(digits) && BigInt.asIntN(64, BigInt(digits)) === BigInt(digits);
    return valid ? Number(digits) + 0 : syntax(`error parsing index: ${JSON.stringify(digits)} is not a number`);
  }

  private item(list: Value[], index: number, above: Path, dots: number): Outcome {
    const path = [...above, index];
    if (index < 0) return syntax(`negative ${index} index not allowed`);
    if (path.length > LIMITS.nesting) return TOO_DEEP;
    const store: Store = (value) => this.storeItem(list, index, value);
    const [extra, stop] = this.until("[.=");
    if (extra !== "") return syntax(`unexpected data at end of array index: ${JSON.stringify(extra)}`);
    if (stop === undefined) return END;
    if (stop === "=") return this.value(path, store);
    const existing = ifKnown(list[index]);
    if (stop === "[") return this.listInList(existing, path, dots, store);
    const inner = isMap(existing) ? existing : newMap();
    if (index < list.length) list[index] = inner;
    return this.finishItem(this.key(inner, path, dots), inner, store);
  }

  /** After `name[0][`. */
  private listInList(existing: Value | undefined, path: Path, dots: number, store: Store): Outcome {
    const index = this.index();
    if (typeof index !== "number") return index;
    const inner = existing ?? [];
    if (!Array.isArray(inner)) return this.clash(path, inner, "list");
    return this.finishItem(this.item(inner, index, path, dots), inner, store);
  }

  /** Helm 3's parser drops the item when the text ends early, as it does after an empty value. */
  private finishItem(outcome: Outcome, item: Value, store: Store): Outcome {
    return outcome === undefined || (this.major === 3 && outcome === END) ? (store(item) ?? outcome) : outcome;
  }

  private storeItem(list: Value[], index: number, value: Value): Outcome {
    if (index > LIMITS.listIndex && this.major === 2)
      return syntax(`index of ${index} is greater than maximum supported index of ${LIMITS.listIndex}`);
    if (index > LIMITS.listIndex * 2)
      return { kind: "limit", message: `an index is over the limit of ${LIMITS.listIndex * 2}` };
    while (list.length < index) list.push(null);
    list[index] = value;
    return undefined;
  }
}

/** Parses `name=value` into a tree, changing it, exactly as the provider does. */
export function parseSet(text: string, into: ValueMap, major: Major, convert: (text: string) => Value = typed): Parsed {
  const parser = new SetParser(text, major, convert);
  let outcome: Outcome;
  while (outcome === undefined) outcome = parser.key(into, [], 0);
  return { assignments: parser.assignments, failure: outcome === END ? undefined : outcome };
}
