import { crc32 } from "node:zlib";
import type { Step } from "../graph/trace.js";
import { HOLE, reopenHoles, textWithHoles } from "../value/holes.js";
import { type Mask, maskAt } from "../value/mask.js";
import {
  at,
  ExactNumber,
  isMap,
  isUnknown,
  listAt,
  newMap,
  type Unknown,
  type Value,
  type ValueMap,
} from "../value/value.js";
import { readYaml } from "../value/yaml.js";
import { type Major, type Parsed, parseSet, typed } from "./set-parser.js";

/** In the order that the provider applies them. */
export const SET_ARGUMENTS = ["set", "set_list", "set_sensitive", "set_wo"] as const;

type Text = string | Unknown;

/** One entry of `set`, `set_list`, `set_sensitive` or `set_wo`. */
export interface SetEntry {
  readonly argument: (typeof SET_ARGUMENTS)[number];
  readonly name: string;
  /** A list in `set_list`. */
  readonly value: Text | readonly Text[];
  readonly type: string;
  readonly sensitive: boolean;
  /** Leads from the resource to the entry. */
  readonly steps: readonly Step[];
}

function asText(value: Value | undefined): Text {
  return isUnknown(value) ? value : String(value ?? "");
}

/** What follows `name=` in the string that the provider parses, with a hole for each unknown piece. */
export function valueText({ value, argument }: SetEntry): string {
  if (typeof value === "string") return value;
  if (!isUnknown(value)) return `{${value.map(textWithHoles).join(",")}}`;
  return argument === "set_list" ? HOLE : textWithHoles(value);
}

/** Provider 2 keeps entries in a set, which it walks by the decimal text of each one's checksum. */
function byChecksum(entries: SetEntry[]): SetEntry[] {
  const checksums = entries.map((entry) => ({
    entry,
    sum: String(crc32(`name:${entry.name};type:${entry.type};value:${valueText(entry)};`)),
  }));
  return checksums.sort((a, b) => (a.sum < b.sum ? -1 : Number(a.sum > b.sum))).map(({ entry }) => entry);
}

/** The entries of one argument in the order applied, and whether any could not be read. */
export function entriesOf(
  argument: SetEntry["argument"],
  items: Value | undefined,
  mask: Mask,
  major: Major,
): { entries: SetEntry[]; open: boolean } {
  const entries: SetEntry[] = [];
  for (const [index, item] of listAt(items).entries()) {
    const name = at(item, "name");
    if (!isMap(item) || typeof name !== "string") continue;
    const dropped = (each: Value): boolean => each === null || (major === 2 && each === "");
    const value = Array.isArray(item.value)
      ? item.value.filter((each) => !dropped(each)).map(asText)
      : asText(item.value);
    const sensitive =
      argument === "set_sensitive" || argument === "set_wo" || maskAt(mask, index, "value") !== undefined;
    const where: ValueMap =
      argument === "set_list" || item.value === undefined ? { name } : { name, value: item.value };
    entries.push({
      argument,
      name,
      value,
      type: typeof item.type === "string" ? item.type : "",
      sensitive,
      steps: [argument, { where }],
    });
  }
  const open = isUnknown(items) || entries.length < listAt(items).length;
  return { entries: major === 2 && argument !== "set_list" ? byChecksum(entries) : entries, open };
}

/** Provider 3 reads `name: value` as YAML, and stores it under the whole name. */
function applyLiteral({ name, value }: SetEntry, into: ValueMap): Parsed {
  if (/[\n\r]/.test(name)) return { assignments: [], failure: { kind: "limit", message: "its name has a line break" } };
  const [document] = isUnknown(value) ? [] : readYaml(`${name}: ${value}`);
  if (document?.error)
    return {
      assignments: [],
      failure: { kind: document.error.certain ? "syntax" : "limit", message: document.error.message },
    };
  const read = document?.value ?? null;
  const stored = isUnknown(value) ? value : copy(isMap(read) ? (read[name] ?? null) : read, true);
  into[name] = copy(stored);
  return { assignments: [{ path: [name], value: stored }] };
}

/** With `floats`, as Helm holds a value that it has read from YAML. */
export function copy(value: Value, floats = false): Value {
  if (Array.isArray(value)) return value.map((item) => copy(item, floats));
  if (!isMap(value)) return floats && value instanceof ExactNumber ? Number(value.digits) : value;
  const map = newMap();
  for (const key in value) map[key] = copy(value[key] as Value, floats);
  return map;
}

/** Applies an entry to a tree, changing it. With no tree, shows what the entry does on its own. */
export function applyEntry(entry: SetEntry, major: Major, into: ValueMap = newMap()): Parsed {
  if (entry.type === "literal") return applyLiteral(entry, into);
  // Provider 2 is handed nil for a `set_list` block in which all is empty, and crashes on it.
  if (major === 2 && entry.name === "" && entry.argument === "set_list" && valueText(entry) === "{}")
    return { assignments: [], failure: { kind: "syntax", message: "the entry is empty" } };
  const convert = (text: string): Value =>
    entry.type === "string" || text.includes(HOLE) ? reopenHoles(text) : typed(text);
  return parseSet(`${entry.name}=${valueText(entry)}`, into, major, convert);
}
