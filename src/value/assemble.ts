import { jsonParser } from "stream-json/core/parser.js";
import { LIMITS } from "../base/limits.js";
import { Brackets } from "./brackets.js";
import { parseSmall } from "./small.js";
import { newMap, numberFrom, type Value, type ValueMap } from "./value.js";

/** Says which parts of a JSON value to build. */
export interface Shape {
  /** The shape of a member or item, given what its parent holds so far. `undefined` skips it. */
  child?(key: string, parent: ValueMap): Shape | undefined;
  /** Receives the finished value, which then is not added to its parent. */
  take?(value: Value): void;
  /** Lets a small container be skipped on sight of its text. */
  skips?(text: string): boolean;
  /** Gives a shorter text to parse in place of a small container. `parts` are as `Brackets` gives them. */
  shorten?(text: string, parts: readonly number[]): string;
}

export const KEEP: Shape = {};

interface Token {
  name: string;
  value: string;
}

interface Frame {
  container: ValueMap | Value[];
  shape: Shape;
  key: string;
}

const END_OF_INPUT = Symbol.for("object-stream.none");
/** The longest text that is held in order to be parsed whole. */
const SMALL = 1 << 20;

/**
 * Turns JSON text, a chunk at a time, into the wanted parts of each top-level value.
 *
 * Tokenizing a whole plan takes as long as `JSON.parse`, and assembling the tokens as long again. So an unwanted
 * container is skipped by its brackets, and a small one that is wanted whole goes to `JSON.parse`. The tokenizer
 * reads all else: the document's outline, whatever is large, and anything with a long number or a syntax error.
 */
export class Assembler {
  private readonly tokenize = jsonParser({
    jsonStreaming: true,
    streamValues: false,
    maxDepth: LIMITS.nesting,
    maxPackedLength: LIMITS.stringLength,
  }) as unknown as (text: string | symbol) => { values?: Token[] };
  private readonly brackets = new Brackets();
  private readonly frames: Frame[] = [];
  private top: Frame | undefined;
  /** The shape of the next value. */
  private next: Shape | undefined;
  /** The text so far of a container that bypasses the tokenizer. Of an unwanted one, only its bracket. */
  private held: string | undefined;

  constructor(private readonly document: () => Shape) {
    this.next = document();
  }

  get midDocument(): boolean {
    return this.top !== undefined || this.held !== undefined;
  }

  end(): void {
    if (this.held) this.consume(this.next ? this.held : "");
    this.consume(END_OF_INPUT);
  }

  write(text: string): void {
    let position = 0;
    while (position < text.length)
      position = this.held === undefined ? this.readOutline(text, position) : this.readHeld(text, position);
  }

  private readOutline(text: string, from: number): number {
    const start = this.brackets.nextOpening(text, from);
    this.consume(text.slice(from, start < 0 ? undefined : start));
    if (start < 0) return text.length;
    if (this.next?.child) {
      this.consume(text.charAt(start));
      return start + 1;
    }
    this.held = this.next ? "" : text.charAt(start);
    return start;
  }

  private readHeld(text: string, from: number): number {
    const closing = this.brackets.nextClosing(text, from, this.held?.length ?? 0);
    const end = closing < 0 ? text.length : closing + 1;
    if (this.frames.length + this.brackets.deepest >= LIMITS.nesting)
      throw new RangeError("the nesting exceeds maxDepth");
    const shape = this.next;
    const held = this.held + (shape ? text.slice(from, end) : "");
    this.held = closing < 0 && held.length <= SMALL ? held : undefined;
    if (this.held !== undefined) return end;

    const wanted = closing >= 0 && shape?.skips?.(held) ? undefined : shape;
    const value = wanted && closing >= 0 ? this.parse(held, wanted) : undefined;
    if (wanted && value === undefined) this.consume(held);
    else {
      // The tokenizer still checks that a value may stand here.
      this.tokenize("{}");
      this.add(wanted, value ?? null);
    }
    return end;
  }

  private parse(text: string, shape: Shape): Value | undefined {
    return parseSmall(shape.shorten?.(text, this.brackets.parts) ?? text);
  }

  // biome-ignore lint/complexity/noExcessiveCognitiveComplexity: a hot path, which runs for each token of a plan
  private consume(text: string | symbol): void {
    for (const { name, value } of this.tokenize(text).values ?? []) {
      if (name === "keyValue") this.enter(this.top as Frame, value);
      else if (name === "startObject" || name === "startArray") this.open(this.next ?? KEEP, name === "startArray");
      else if (name === "endObject" || name === "endArray") this.close();
      else if (name === "stringValue") this.add(this.next, detached(value));
      else this.add(this.next, name === "numberValue" ? numberFrom(value) : value);
    }
  }

  private enter(frame: Frame, key: string): void {
    frame.key = key;
    this.next = frame.shape.child ? frame.shape.child(key, frame.container as ValueMap) : KEEP;
  }

  private open(shape: Shape, list: boolean): void {
    if (this.top) this.frames.push(this.top);
    this.top = { container: list ? [] : newMap(), shape, key: "" };
    if (list) this.enter(this.top, "");
  }

  private close(): void {
    const { container, shape } = this.top as Frame;
    this.top = this.frames.pop();
    this.add(shape, container);
  }

  private add(shape: Shape | undefined, value: Value): void {
    const { top } = this;
    if (shape?.take) shape.take(value);
    else if (shape && Array.isArray(top?.container)) top.container.push(value);
    else if (shape && top) (top.container as ValueMap)[top.key] = value;
    if (!top) this.next = this.document();
    else if (Array.isArray(top.container)) this.enter(top, "");
  }
}

/** A token's text is a slice that would keep its whole chunk alive. */
function detached(text: string): string {
  if (text.length > LIMITS.stringLength) throw new RangeError("a string exceeds maxPackedLength");
  return ` ${text}`.slice(1);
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
