import { cached } from "../base/memo.js";
import { SENSITIVE } from "../value/format.js";
import { type Mask, maskAt } from "../value/mask.js";
import { eachLeaf, type Value } from "../value/value.js";
import { Digests, encodedSecrets } from "./encoded.js";
import { Finder, SHORTEST_SEARCHED } from "./finder.js";
import { decodingOf, isDistinctive } from "./looks.js";
import { namedLines } from "./named.js";
import { shapedSecrets } from "./shapes.js";
import { type Span, withoutSpans } from "./spans.js";
import { encodingsOf, fragmentsOf, spellingsOf, variantsOf } from "./spellings.js";

/** A longer secret is found by its start, its lines and its fragments, and is not encoded every way. */
const LONGEST_ENCODED = 4096;
/** Base64 inside base64 is read this many levels down. Text below that is hidden unread. */
const DEEPEST_ENCODING = 3;

/** It looks like a setting, and is only kept beside secrets. It is no secret if the plan also states it openly. */
const INCIDENTAL = 1;
/** It sits where secrets do. */
const LIKELY = 2;
/** The configuration says that it is a secret. */
const DECLARED = 3;
type Certainty = typeof INCIDENTAL | typeof LIKELY | typeof DECLARED;

/** How freely a secret that could be an ordinary word is replaced. */
type Mode = "prose" | "data";

/** What a text is, which decides how it is redacted. */
type TextKind = "value" | "data" | "prose" | "key";
/** After this many redacted texts of a kind, they are forgotten, and worked out again when they come back. */
const MOST_REMEMBERED = 5000;
/** A longer text is redacted each time, so that remembering takes little memory. */
const LONGEST_REMEMBERED = 1000;

/** The secrets of a run, and the one place that takes them out of text. */
export class Secrets {
  /** Every way of writing every secret. */
  private readonly all = new Map<string, Certainty>();
  private readonly added = new Map<string, Certainty>();
  private readonly finder = new Finder();
  private readonly digests = new Digests();
  private readonly keys = new Set<string>();
  private readonly open = new Set<string>();
  /** The instances of a block repeat most of their texts. Whatever changes the secrets empties this. */
  private readonly redacted = new Map<TextKind, Map<string, string>>();
  private incidental = false;

  /** `declared` says that it is known to be a secret, as opposed to sitting where secrets do. */
  add(secret: string, declared: boolean): void {
    this.record(secret, declared ? DECLARED : LIKELY);
  }

  /** Adds what looks like a setting, such as a port, and is only kept beside secrets. */
  addIncidental(text: string): void {
    this.incidental = true;
    this.record(text, INCIDENTAL);
  }

  /** Adds a key of a sensitive map. */
  addKey(key: string): void {
    this.keys.add(key);
    if (isDistinctive(key)) this.addIncidental(key);
  }

  /** Records a name that the plan shows openly. Hiding it would hide nothing, and would garble the report. */
  addOpenName(name: string): void {
    if (this.all.has(name) || this.keys.has(name)) this.addOpen(name);
  }

  /** Records a value that the plan states openly. A password that is pasted in the open stays a secret. */
  addOpenValue(text: string): void {
    if (this.isIncidental(text)) this.addOpen(text);
  }

  isIncidental(text: string): boolean {
    return this.all.get(text) === INCIDENTAL;
  }

  get isEmpty(): boolean {
    return this.all.size === 0;
  }

  get hasIncidental(): boolean {
    return this.incidental;
  }

  /** Whether a member of a map comes from a sensitive map, so that its key is a secret too. */
  hidesKey(key: string, member: Value | undefined, mask: Mask): boolean {
    if (!this.keys.has(key) || this.open.has(key)) return false;
    let isSecret = true;
    eachLeaf(member, (leaf, path) => {
      if (typeof leaf !== "string" || leaf === "" || leaf === SENSITIVE) return;
      if (!maskAt(mask, ...path) && !this.touches(leaf)) isSecret = false;
    });
    return isSecret;
  }

  /** Whether a value is a secret or holds one. */
  touches(value: string): boolean {
    return this.value(value) !== value;
  }

  touchesDeclared(value: string): boolean {
    return this.all.get(value) === DECLARED || this.known(value, "data", DECLARED).length > 0;
  }

  /** An attribute's value. */
  value(value: string): string {
    return this.remembered("value", value, () =>
      this.isWhole(value) ? SENSITIVE : withoutSpans(value, this.inValue(value, 0)),
    );
  }

  /** Text that is mostly data: a source line, an error from another program, a piece of HCL. */
  data(text: string): string {
    return this.remembered("data", text, () =>
      withoutSpans(text, [...this.known(text, "data"), ...this.evident(text, 0)]),
    );
  }

  /** Our own sentences, in which only what is quoted is data. */
  prose(text: string): string {
    return this.remembered("prose", text, () => {
      const hidden = withoutSpans(text, [...this.known(text, "prose"), ...this.evident(text, 0)]);
      if (this.isEmpty) return hidden;
      return hidden.replace(/"[^"]*"/g, (quoted) => withoutSpans(quoted, this.known(quoted, "data")));
    });
  }

  /** An address, in which only an instance key can hold a secret. */
  address(address: string): string {
    return address.replace(/(?<=\[")[^"\\]*(?:\\.[^"\\]*)*/gs, (key) =>
      this.remembered("key", key, () =>
        withoutSpans(key, [...this.known(key, "prose", DECLARED), ...shapedSecrets(key)]),
      ),
    );
  }

  private remembered(kind: TextKind, text: string, redact: () => string): string {
    if (text.length > LONGEST_REMEMBERED) return redact();
    const texts = cached(this.redacted, kind, () => new Map<string, string>());
    if (texts.size >= MOST_REMEMBERED) texts.clear();
    return cached(texts, text, redact);
  }

  private addOpen(text: string): void {
    this.open.add(text);
    this.redacted.clear();
  }

  private record(secret: string, certainty: Certainty): void {
    const earlier = this.added.get(secret) ?? 0;
    if (earlier >= certainty || /^(true|false|null|\s*|\(sensitive value\))$/i.test(secret)) return;
    this.added.set(secret, certainty);
    this.redacted.clear();
    if (earlier < LIKELY && certainty >= LIKELY) this.digests.add(secret);
    this.record(decodingOf(secret) ?? "", certainty);
    // The lines of a marked document are mostly its structure, so only its long unbroken ones count.
    const onlyUnbroken = secret.includes("\n") && certainty !== DECLARED;
    const pieces = fragmentsOf(secret).filter((piece) =>
      onlyUnbroken ? /^\S{12,}$/.test(piece) : piece.length >= SHORTEST_SEARCHED,
    );
    for (const piece of [secret, ...pieces]) {
      for (const form of formsOf(piece, certainty)) {
        if ((this.all.get(form) ?? 0) < certainty) this.all.set(form, certainty);
        this.finder.add(form);
      }
    }
  }

  private isWhole(value: string): boolean {
    const certainty = this.all.get(value);
    if (certainty === undefined) return false;
    return certainty === DECLARED || (value.length >= SHORTEST_SEARCHED && !this.open.has(value));
  }

  /** A value of several lines is a file, in which all that follows a secret's name on its line is the secret. */
  private inValue(text: string, depth: number): Span[] {
    const lines = text.includes("\n") ? namedLines(text) : [];
    return [
      ...this.known(text, "data"),
      ...this.evident(text, depth),
      ...lines.map(({ start, value }) => ({ start, end: start + value.length })),
    ];
  }

  /** The secrets that the text itself gives away, by their shape or once it is decoded. */
  private evident(text: string, depth: number): Span[] {
    const holdsSecret = (inner: string): boolean =>
      depth >= DEEPEST_ENCODING || this.isWhole(inner) || this.inValue(inner, depth + 1).length > 0;
    return [...shapedSecrets(text), ...encodedSecrets(text, this.digests, holdsSecret)];
  }

  /** The secrets that were added. */
  private known(text: string, mode: Mode, least: Certainty = INCIDENTAL): Span[] {
    return this.finder.find(text, (start, end) => {
      const secret = text.slice(start, end);
      const certainty = this.all.get(secret) ?? 0;
      if (certainty < least) return false;
      if (isDistinctive(secret)) return certainty === DECLARED || !this.open.has(secret);
      return mode === "data" && !this.open.has(secret) && standsAlone(text, { start, end }, certainty === DECLARED);
    });
  }
}

function formsOf(piece: string, certainty: Certainty): string[] {
  if (piece.length > LONGEST_ENCODED) return [piece];
  const spellings = spellingsOf(piece);
  if (piece.length < SHORTEST_SEARCHED || certainty === INCIDENTAL) return spellings;
  return [...spellings, ...spellings.flatMap(encodingsOf), ...variantsOf(piece)];
}

/** Whether a secret that could be an ordinary word is used here as a value, and not as part of something else. */
function standsAlone(text: string, { start, end }: Span, declared: boolean): boolean {
  const [before = " ", after = " "] = [text[start - 1], text[end]];
  const isWord = !/[\w./-]/.test(before) && !/[\w/-]/.test(after) && !(after === "." && /\w/.test(text[end + 1] ?? ""));
  const isLong = end - start >= 8;
  if (declared || isLong) return isWord || (declared && isLong);
  // Any other short one must be a whole value: quoted, assigned, or the password of a URL.
  return isWord && ((before === '"' && after === '"') || /[:=] *$/.test(text.slice(Math.max(0, start - 40), start)));
}
