import { jsonParser } from "stream-json/core/parser.js";
import { LIMITS } from "./limits.js";
import { newMap, numberFrom, type Value, type ValueMap } from "./value.js";

/** Says which parts of a JSON value to build. */
export interface Shape {
  /** The shape of a member or item, given what its parent holds so far. `undefined` skips it. */
  child?(key: string, parent: ValueMap): Shape | undefined;
  /** Receives the finished value, which then is not added to its parent. */
  take?(value: Value): void;
  /** Which members of a map to keep, here and below. Items of a list are always kept, as their positions matter. */
  keeps?(value: Value): boolean;
}

export const KEEP: Shape = {};

/** Leaves out the members that are null or empty. */
export const SPARSE: Shape = {
  keeps: (value) => value !== null && value !== "" && value !== EMPTY_LIST && value !== EMPTY_MAP,
};

/** Leaves out the branches of a mask that mark nothing, which is nearly all of them. */
export const MARKS: Shape = { keeps: marks };

function marks(value: Value): boolean {
  return Array.isArray(value) ? value.some(marks) : value !== false && value !== EMPTY_MAP;
}

interface Token {
  name: string;
  value: string;
}

interface Frame {
  container: ValueMap | Value[];
  shape: Shape;
  key: string;
}

const EMPTY_LIST: Value[] = [];
const EMPTY_MAP = newMap();
const PIECE = 4096;
const END_OF_INPUT = Symbol.for("object-stream.none");

/** Turns JSON text, a chunk at a time, into the wanted parts of each top-level value. */
export class Assembler {
  private readonly tokenize = jsonParser({
    jsonStreaming: true,
    streamValues: false,
    maxDepth: LIMITS.nesting,
    maxPackedLength: LIMITS.stringLength,
  }) as unknown as (text: string | symbol) => { values?: Token[] };
  private readonly frames: Frame[] = [];
  private readonly strings = new Map<string, string>();
  private top: Frame | undefined;
  /** The shape of the next value inside `top`. */
  private next: Shape | undefined;
  private skipDepth = 0;

  constructor(private readonly document: () => Shape) {}

  get midDocument(): boolean {
    return this.top !== undefined;
  }

  end(): void {
    this.consume(END_OF_INPUT);
  }

  /** The tokens of a small piece die young, which makes reading a third faster. */
  write(text: string): void {
    for (let start = 0; start < text.length; start += PIECE) this.consume(text.slice(start, start + PIECE));
  }

  private consume(text: string | symbol): void {
    for (const { name, value } of this.tokenize(text).values ?? []) {
      if (this.skipDepth > 0) {
        if (name === "startObject" || name === "startArray") this.skipDepth++;
        else if (name === "endObject" || name === "endArray") this.skipDepth--;
      } else if (name === "keyValue") this.enter(this.top as Frame, value);
      else if (name === "endObject" || name === "endArray") this.close();
      else {
        const shape = this.top ? this.next : this.document();
        if (name === "startObject" || name === "startArray") this.open(shape, name === "startArray");
        else if (!shape) continue;
        else if (name === "stringValue") this.add(shape, value && this.intern(value));
        else this.add(shape, name === "numberValue" ? numberFrom(value) : value);
      }
    }
  }

  private enter(frame: Frame, key: string): void {
    frame.key = key;
    this.next = frame.shape.child
      ? frame.shape.child(key, frame.container as ValueMap)
      : frame.shape.keeps
        ? frame.shape
        : KEEP;
  }

  private open(shape: Shape | undefined, list: boolean): void {
    if (!shape) {
      this.skipDepth = 1;
      return;
    }
    if (this.top) this.frames.push(this.top);
    this.top = { container: list ? EMPTY_LIST : EMPTY_MAP, shape, key: "" };
    if (list) this.enter(this.top, "");
  }

  private close(): void {
    const { container, shape } = this.top as Frame;
    this.top = this.frames.pop();
    // A copy drops the spare capacity that a grown array keeps.
    this.add(shape, Array.isArray(container) && container.length > 0 ? container.slice() : container);
    if (this.top && Array.isArray(this.top.container)) this.enter(this.top, "");
  }

  private add(shape: Shape, value: Value): void {
    const top = this.top;
    if (shape.take) shape.take(value);
    else if (!top) return;
    else if (top.container === EMPTY_LIST) top.container = [value];
    else if (Array.isArray(top.container)) top.container.push(value);
    else if (top.shape.keeps?.(value) !== false) {
      if (top.container === EMPTY_MAP) top.container = newMap();
      top.container[top.key] = value;
    }
  }

  /** A token's text is a slice that keeps its whole chunk alive, so it is copied, once for all its repeats. */
  private intern(text: string): string {
    if (text.length > LIMITS.stringLength) throw new RangeError("a string exceeds maxPackedLength");
    let copy = this.strings.get(text);
    if (copy === undefined) {
      if (this.strings.size > 20_000) this.strings.clear();
      copy = text.length < 13 ? text : ` ${text}`.slice(1);
      this.strings.set(copy, copy);
    }
    return copy;
  }
}

/** The value of a JSON text with exact numbers, or `undefined` if it is not JSON. */
export function parseJson(text: string): Value | undefined {
  const documents: Value[] = [];
  const assembler = new Assembler(() => ({ take: (value) => documents.push(value) }));
  try {
    assembler.write(text);
    assembler.end();
  } catch {
    return undefined;
  }
  return documents.length === 1 ? documents[0] : undefined;
}
