const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** `[` and `{`, like `]` and `}`, differ in this one bit. */
const CURLY = 0x20;
const OPENING = 0x7b;
const CLOSING = 0x7d;

/** The members of a container's members are this deep. */
const PART_DEPTH = 3;
/** Enough for a change in a plan, and no burden where a huge container is skipped. */
const MOST_PARTS = 16;

/** Finds where JSON containers start and end, across chunks, without reading what is in them. */
export class Brackets {
  /** How many containers are open since `nextOpening`. */
  depth = 0;
  /** The most that have been. */
  deepest = 0;
  /** Where the first containers two levels below that one start and end, in pairs, counted from its opening. */
  readonly parts: number[] = [];
  /** How far the text that is being scanned lies from that opening. */
  private shift = 0;
  private inString = false;
  private escaped = false;

  /** The offset of the next `{` or `[`, or -1. */
  nextOpening(text: string, from: number): number {
    this.depth = 0;
    this.deepest = 0;
    this.parts.length = 0;
    return this.scan(text, from, true);
  }

  /**
   * The offset of the bracket that closes the container which `nextOpening` found, or -1. Start at that opening.
   * `passed` is how much of the container came before `from`.
   */
  nextClosing(text: string, from: number, passed: number): number {
    this.shift = passed - from;
    return this.scan(text, from, false);
  }

  // biome-ignore lint/complexity/noExcessiveCognitiveComplexity: a hot path, which runs for each byte of a plan
  private scan(text: string, from: number, opening: boolean): number {
    const { length } = text;
    let index = this.inString ? this.afterString(text, this.escaped ? from + 1 : from) : from;
    while (index < length) {
      const code = text.charCodeAt(index++);
      if (code === QUOTE) {
        // Nearly every string ends at the next quote.
        const quote = text.indexOf('"', index);
        index = quote >= 0 && text.charCodeAt(quote - 1) !== BACKSLASH ? quote + 1 : this.afterString(text, index);
      } else if ((code | CURLY) === OPENING) {
        if (opening) return index - 1;
        if (++this.depth > this.deepest) this.deepest = this.depth;
        if (this.depth === PART_DEPTH) this.notePart(index - 1);
      } else if ((code | CURLY) === CLOSING && !opening) {
        if (this.depth === PART_DEPTH) this.notePart(index);
        if (--this.depth === 0) return index - 1;
      }
    }
    return -1;
  }

  private notePart(index: number): void {
    if (this.parts.length < 2 * MOST_PARTS) this.parts.push(this.shift + index);
  }

  private afterString(text: string, from: number): number {
    for (let start = from; ; ) {
      const quote = text.indexOf('"', start);
      const end = quote < 0 ? text.length : quote;
      let run = end;
      while (run > start && text.charCodeAt(run - 1) === BACKSLASH) run--;
      this.escaped = (end - run) % 2 === 1;
      this.inString = quote < 0;
      if (quote < 0 || !this.escaped) return end + 1;
      start = quote + 1;
    }
  }
}
