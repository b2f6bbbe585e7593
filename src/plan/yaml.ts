import {
  type Document,
  isAlias,
  isScalar,
  isSeq,
  isMap as isYamlMap,
  type Node,
  parseAllDocuments,
  type Scalar,
} from "yaml";
import { LIMITS } from "./limits.js";
import { isMap, newMap, numberFrom, type Path, type Value, type ValueMap } from "./value.js";

/** One document, read as the Go library behind Helm and Kubernetes reads it. */
export interface YamlDocument {
  readonly value: Value;
  /** `certain` is false where Go's parser is more lenient than ours, or a limit was passed. */
  readonly error?: { message: string; line: number; certain: boolean };
  /** Keys written twice in one mapping, with different values. */
  readonly duplicates: readonly { path: Path; lines: [number, number] }[];
  /** Unquoted numbers, as they were written. */
  readonly numbers: readonly { path: Path; text: string }[];
}

class Refusal extends Error {
  constructor(
    message: string,
    readonly offset: number,
    readonly certain = true,
  ) {
    super(message);
  }
}

/** The errors on which both parsers agree, in words that never quote the text. */
const SHARED_ERRORS: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'an unquoted value holds ": ", or a key is indented wrongly',
  MULTILINE_IMPLICIT_KEY: "a line is not indented like the keys around it, or lacks its colon",
  BAD_SCALAR_START: "an unquoted value starts with a reserved character",
  BAD_DQ_ESCAPE: "a double-quoted value has an invalid escape",
  TAB_AS_INDENT: "a tab is used for indentation",
  BAD_INDENT: "a line is not indented like those around it, or a bracket is not closed",
  MISSING_CHAR: "a colon, quote or bracket is missing",
  UNEXPECTED_TOKEN: "there is text where none can follow",
};

/** YAML 1.1 as go-yaml resolves it: `yes` is true and `0755` is octal, but `1:30` and dates stay strings. */
export function plainScalar(text: string): Value {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(text)) return true;
  if (/^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(text)) return false;
  if (!/^[-+.\d]/.test(text) || text.length > 400) return text;
  const digits = text.replaceAll("_", "");
  const [, sign, integer] = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|[1-9]\d*|0)$/i.exec(digits) ?? [];
  if (integer) return numberFrom(String(BigInt(integer.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n)));
  return /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(digits) && Number.isFinite(Number(digits))
    ? Number(digits)
    : text;
}

class Reader {
  readonly duplicates: { path: Path; lines: [number, number] }[] = [];
  readonly numbers: { path: Path; text: string }[] = [];
  private readonly anchors = new Map<string, { value: Value; size: number }>();
  private size = 0;

  constructor(private readonly text: string) {}

  lineAt(offset: number): number {
    return this.text.slice(0, offset).split("\n").length;
  }

  read(node: unknown, path: Path): Value {
    if (!node) return null;
    const { anchor, range } = node as Node & { anchor?: string };
    const offset = range?.[0] ?? 0;
    const sizeBefore = this.size++;
    if (path.length > LIMITS.nesting)
      throw new Refusal(`it nests deeper than the limit of ${LIMITS.nesting} levels`, offset, false);
    let value: Value = null;
    if (isAlias(node)) value = this.alias(node.source, offset);
    else if (isScalar(node)) value = this.scalar(node, path);
    else if (isSeq(node)) value = node.items.map((item, index) => this.read(item, [...path, index]));
    else if (isYamlMap(node)) value = this.mapping(node.items, path);
    if (anchor) this.anchors.set(anchor, { value, size: this.size - sizeBefore });
    return value;
  }

  private alias(name: string, offset: number): Value {
    const target = this.anchors.get(name);
    if (!target) throw new Refusal("an unquoted value starts with *, and no anchor has that name", offset);
    this.size += target.size;
    if (this.size > LIMITS.yamlNodes)
      throw new Refusal(`its aliases expand past the limit of ${LIMITS.yamlNodes} values`, offset, false);
    return target.value;
  }

  private scalar(node: Scalar, path: Path): Value {
    const text = node.source ?? String(node.value ?? "");
    const typed = node.tag ? /:(int|float|bool|null)$/.test(node.tag) : node.type === "PLAIN";
    const value = typed ? plainScalar(text) : text;
    if (typed && /^[-+.\d]/.test(text) && typeof value !== "string") this.numbers.push({ path, text });
    return value;
  }

  private mapping(pairs: { key: unknown; value: unknown }[], path: Path): ValueMap {
    const map = newMap();
    const written = new Map<string, { offset: number; source: string }>();
    for (const pair of pairs) {
      const offset = (pair.key as Node | null)?.range?.[0] ?? 0;
      if (isYamlMap(pair.key) || isSeq(pair.key))
        throw new Refusal("an unquoted value starts with {{, which makes a map a key", offset);
      const plain = isScalar(pair.key) && pair.key.type === "PLAIN" ? pair.key.source : undefined;
      const key = String(plain === undefined ? this.read(pair.key, path) : plainScalar(plain));
      const value = this.read(pair.value, plain === "<<" ? path : [...path, key]);
      if (plain === "<<") {
        for (const merged of [value].flat().reverse()) if (isMap(merged)) Object.assign(map, merged);
        continue;
      }
      const [start, end] = (pair.value as Node | null)?.range ?? [0, 0];
      const source = this.text.slice(start, end).trim();
      const earlier = written.get(key);
      if (earlier && earlier.source !== source && this.duplicates.length < 100) {
        this.duplicates.push({ path: [...path, key], lines: [this.lineAt(earlier.offset), this.lineAt(offset)] });
      }
      written.set(key, { offset, source });
      map[key] = value;
    }
    return map;
  }
}

function toDocument(text: string, parsed: Document.Parsed): YamlDocument {
  const reader = new Reader(text);
  try {
    for (const { code, message, pos } of parsed.errors) {
      if (/^Comments must be separated/.test(message)) continue;
      // Go accepts a quoted value or a flow collection whose later lines are indented too little.
      const lenient = /closing .quote|sufficiently indented|Flow (map|sequence)/.test(message);
      const known = SHARED_ERRORS[code];
      throw new Refusal(
        known ?? "it uses YAML that tfplan-lint cannot read",
        pos[0],
        known !== undefined && !(lenient && closesLater(text, message)),
      );
    }
    return { value: reader.read(parsed.contents, []), duplicates: reader.duplicates, numbers: reader.numbers };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refused(error.message, reader.lineAt(error.offset), error.certain);
  }
}

/** Whether every quote or bracket of the kind that a message is about has a partner somewhere in the text. */
function closesLater(text: string, message: string): boolean {
  const count = (character: string): number => text.split(character).length - 1;
  const quote = /closing (.)quote/.exec(message)?.[1];
  return quote ? count(quote) > 1 : count("[") <= count("]") && count("{") <= count("}");
}

function refused(message: string, line: number, certain: boolean): YamlDocument {
  return { value: null, error: { message, line, certain }, duplicates: [], numbers: [] };
}

const cache = new Map<string, readonly YamlDocument[]>();

/** Every document of a YAML text. The result is shared between callers, and must not be changed. */
export function readYaml(text: string): readonly YamlDocument[] {
  if (text.length > LIMITS.yamlLength)
    return [refused(`it is over the limit of ${LIMITS.yamlLength >> 20} MiB`, 1, false)];
  let documents = cache.get(text);
  if (!documents) {
    try {
      const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;
      documents = parseAllDocuments(text, options).map((parsed) => toDocument(text, parsed));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      documents = [refused(`it nests deeper than the limit of ${LIMITS.nesting} levels`, 1, false)];
    }
    if (cache.size > 5_000) cache.clear();
    cache.set(text, documents);
  }
  return documents;
}

/** Where the deepest key or item on a path is written in the first document. */
export function yamlOffsets(text: string, path: Path): [start: number, end: number] | undefined {
  let node: unknown = parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false })[0]?.contents;
  let found: [number, number] | undefined;
  for (const step of path) {
    const pair = isYamlMap(node) ? node.items.findLast(({ key }) => isScalar(key) && key.value === step) : undefined;
    node = isSeq(node) && typeof step === "number" ? node.items[step] : pair?.value;
    const [first, last] = [
      (pair?.key ?? node) as Node | undefined,
      (isScalar(node) ? node : (pair?.key ?? node)) as Node | undefined,
    ];
    if (!first?.range || !last?.range) break;
    found = [first.range[0], last.range[1]];
  }
  return found;
}
