import { parseJson } from "../plan/assemble.js";
import { toJson, unicodeEscape } from "../plan/format.js";
import { equal, isMap, isUnknown, newMap, opaque, UNKNOWN, unknownIn, type Value } from "../plan/value.js";
import { readYaml } from "../plan/yaml.js";
import {
  asBoolean,
  asList,
  asMap,
  asNumber,
  asText,
  concatenate,
  derived,
  INVALID,
  member,
  pairsOf,
  toSet,
  unified,
} from "./collections.js";

type Implementation = (...args: Value[]) => Value;

function sorted(value: Value): Value {
  if (Array.isArray(value)) return value.map(sorted);
  return isMap(value) ? newMap(pairsOf(value).map(([key, item]) => [String(key), sorted(item)])) : value;
}

function flatten(items: Value[]): Value {
  const flat = (items as unknown[]).flat(Infinity) as Value[];
  // An unknown item may be a list, unless it is known to be a string.
  const unknown = flat.filter(isUnknown).find(({ hints }) => !hints.parts);
  return unknown ? derived(unknown, { inferred: true }) : flat;
}

function format(pattern: Value, ...args: Value[]): Value {
  const pieces = asText(pattern).split(/(%.)/);
  if (
    pieces.some((piece, index) => index % 2 === 1 && !/^%[sdv%]$/.test(piece)) ||
    args.some((arg) => !isUnknown(arg) && typeof arg === "object")
  ) {
    return derived(args, {});
  }
  return concatenate(
    pieces.map((piece, index) => (index % 2 === 0 ? piece : piece === "%%" ? "%" : (args.shift() ?? null))),
  );
}

/** These look at unknown arguments themselves. */
const TAKE_UNKNOWNS: Record<string, Implementation> = {
  sensitive: (value) => value,
  nonsensitive: (value) => (unknownIn(value)?.hints.origin?.sensitive ? UNKNOWN : value),
  tostring: (value) => (isUnknown(value) || value === null ? value : asText(value)),
  // Terraform's own layout of YAML is not modelled, so only the value inside is known.
  yamlencode: (value) => derived(value, { encodes: value }),
  jsonencode: (value) => {
    // JavaScript puts keys that are integers in its own order.
    if (unknownIn(value) || /[{,]"\d+":/.test(toJson(value))) return derived(value, { encodes: value });
    return toJson(sorted(value)).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
  },
  format: (pattern, ...args) => (isUnknown(pattern) ? opaque(pattern) : format(pattern, ...args)),
  join: (separator, ...lists) => {
    if (isUnknown(separator)) return opaque(separator);
    if (lists.some(isUnknown)) return derived(lists, { separator: asText(separator) });
    return concatenate(lists.flatMap(asList).flatMap((item, index) => (index > 0 ? [separator, item] : [item])));
  },
  length: (value) => {
    if (isUnknown(value))
      return derived(value, {
        bounded: value.hints.bounded ?? (value.hints.parts ?? value.hints.encodes) !== undefined,
      });
    return typeof value === "string" ? [...value].length : pairsOf(value).length;
  },
  startswith: (text, prefix) =>
    unknownIn([text, prefix]) ? derived([text, prefix], { inferred: true }) : asText(text).startsWith(asText(prefix)),
  lookup: (map, key, fallback) => {
    try {
      return member(map, key);
    } catch (error) {
      if (fallback === undefined || !isMap(map)) throw error;
      return fallback;
    }
  },
  coalesce: (...args) => {
    const first = args.find((arg) => arg !== null && arg !== "");
    if (first === undefined) throw INVALID;
    return isUnknown(first) ? opaque(first) : first;
  },
};

/** These need the outline of each argument, and pass unknown members through. */
const NEED_OUTLINE: Record<string, Implementation> = {
  "[*]": (value) => (Array.isArray(value) ? value : value === null ? [] : [value]),
  tolist: (list) => (list === null ? null : unified(asList(list))),
  tomap: (map) => map,
  toset: (list) => (list === null ? null : toSet(asList(list))),
  sort: (list) => (unknownIn(list) ? asList(list).map(() => derived(list, {})) : asList(list).map(asText).sort()),
  keys: (map) => pairsOf(asMap(map)).map(([key]) => key),
  values: (map) => pairsOf(asMap(map)).map(([, value]) => value),
  merge: (...maps) => newMap(maps.flatMap((map) => (map === null ? [] : Object.entries(asMap(map))))),
  concat: (...lists) => lists.flatMap(asList),
  flatten: (list) => flatten(asList(list)),
  element: (list, index) => member(list, asNumber(index) % asList(list).length),
  slice: (list, start, end) => asList(list).slice(asNumber(start), asNumber(end)),
  reverse: (list) => asList(list).toReversed(),
  one: (list) => (asList(list).length > 1 ? UNKNOWN : (asList(list)[0] ?? null)),
  coalescelist: (...lists) =>
    member(
      lists.filter((list) => list !== null && asList(list).length > 0),
      0,
    ),
  zipmap: (keys, values) =>
    unknownIn(keys)
      ? derived(keys, {})
      : newMap(asList(keys).map((key, index) => [asText(key), member(values, index)])),
  contains: (list, value) =>
    asList(list).some((item) => equal(item, value)) ||
    (unknownIn([list, value]) ? derived([list, value], { inferred: true }) : false),
  setproduct: (...lists) => {
    if (lists.reduce<number>((size, list) => size * asList(list).length, 1) > 100_000) return UNKNOWN;
    return lists.reduce<Value[][]>(
      (rows, list) => rows.flatMap((row) => asList(list).map((item) => [...row, item])),
      [[]],
    );
  },
};

function onText(change: (...texts: string[]) => Value): Implementation {
  return (...args) => change(...args.map(asText));
}

/** These need every part of each argument. */
const NEED_ALL: Record<string, Implementation> = {
  tonumber: (value) => (value === null ? null : asNumber(value)),
  tobool: (value) => (value === null ? null : asBoolean(value)),
  compact: (list) => asList(list).filter((item) => item !== "" && item !== null),
  distinct: (list) => [...new Map(asList(list).map((item) => [toJson(sorted(item)), item])).values()],

  setunion: (...lists) => toSet(lists.flatMap(asList)),
  setsubtract: (list, other) => toSet(asList(list).filter((item) => !asList(other).some((each) => equal(each, item)))),
  min: (...numbers) => Math.min(...numbers.map(asNumber)),
  max: (...numbers) => Math.max(...numbers.map(asNumber)),
  range: (...args) => {
    const [start = 0, end = 0] = (args.length === 1 ? [0, ...args] : args).map(asNumber);
    return args.length > 2 || end < start || end - start > 1024
      ? UNKNOWN
      : Array.from({ length: Math.ceil(end - start) }, (_, i) => start + i);
  },
  lower: onText((text) => text.toLowerCase()),
  upper: onText((text) => text.toUpperCase()),
  trimspace: onText((text) => text.trim()),
  chomp: onText((text) => text.slice(0, text.split("").findLastIndex((each) => each !== "\n" && each !== "\r") + 1)),
  trimprefix: onText((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimsuffix: onText((text, suffix) => (suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text)),

  endswith: onText((text, suffix) => text.endsWith(suffix)),
  basename: onText((path) => path.split("/").findLast(Boolean) ?? UNKNOWN),
  split: onText((separator, text) => text.split(separator)),
  substr: onText((text, start, length) =>
    [...text]
      .slice(Number(start))
      .slice(0, Number(length) < 0 ? undefined : Number(length))
      .join(""),
  ),
  indent: onText((width, text) =>
    Number(width) >= 0 && Number(width) < 1024 ? text.replaceAll("\n", `\n${" ".repeat(Number(width))}`) : UNKNOWN,
  ),
  // A pattern between slashes is a regular expression, and those are never run.
  replace: onText((text, old, fresh) => (/^\/.*\/$/s.test(old) || old === "" ? UNKNOWN : text.split(old).join(fresh))),
  base64encode: onText((text) => Buffer.from(text).toString("base64")),
  base64decode: onText((text) => Buffer.from(text, "base64").toString()),
  jsondecode: onText((text) => parseJson(text) ?? UNKNOWN),
  yamldecode: onText((text) => {
    const [first, ...rest] = readYaml(text);
    // Terraform reads octal and the like in its own way.
    const odd = first?.numbers.some(({ text: digits }) => /^[-+]?0\w|_/.test(digits));
    return !first || first.error || odd || rest.length > 0 ? UNKNOWN : first.value;
  }),
};

/** Calls one of Terraform's pure functions. One that is not modelled gives an unknown value. */
export function callFunction(name: string, args: Value[]): Value {
  const find = (table: Record<string, Implementation>): Implementation | undefined =>
    Object.hasOwn(table, name) ? table[name] : undefined;
  const tolerant = find(TAKE_UNKNOWNS);
  const outline = find(NEED_OUTLINE);
  const strict = find(NEED_ALL);
  if (args.length === 0 && name !== "merge") throw INVALID;
  if (tolerant) return tolerant(...args);
  if (args.some(isUnknown))
    return derived(args.filter(isUnknown), outline || strict ? {} : { inferred: !PASS_ON_UNKNOWNS.test(name) });
  if (outline) return outline(...args);
  if (!strict) return UNKNOWN;
  return unknownIn(args) ? derived(args, {}) : strict(...args);
}

/** Not modelled, but certain to be unknown when an argument is. */
const PASS_ON_UNKNOWNS =
  /^(md5|sha\d+|base64\w+|regex(all)?|trim|title|urlencode|cidr\w+|formatlist|chunklist|ceil|floor|file\w*|templatefile)$/;
