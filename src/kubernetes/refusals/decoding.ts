// The server first decodes an object into Go's types. That refuses some values, and drops unknown fields.
import { formatPath, kindOf, toJson } from "../../value/format.js";
import type { Schema } from "../../value/schema.js";
import { checkSchema, hasType, type SchemaProblem, type SchemaResult } from "../../value/schema-check.js";
import { FORMATS } from "../../value/schema-formats.js";
import { isNumber, newMap, numberFrom, UNKNOWN, type Value } from "../../value/value.js";
import type { ObjectSource } from "../object.js";
import { parseQuantity } from "../quantity.js";
import type { Refusal } from "./refusal.js";

/** What sends an object, which decides what becomes of its values on the way. */
export interface Sender {
  readonly origin: ObjectSource["origin"];
  /** The object is sent as it is, and not as a patch, in which null removes a key. */
  readonly keepsNulls: boolean;
}

const BUILT_IN_FORMATS = new Map([...FORMATS, ["quantity", (value: Value) => parseQuantity(value) !== undefined]]);

/** Terraform converts between strings, numbers and booleans where the provider gives it the field's type. */
function converted(value: Value, schema: Schema, { origin }: Sender): Value {
  if (origin !== "manifest" && origin !== "typed") return value;
  if (schema.type === "string") return isNumber(value) || typeof value === "boolean" ? String(value) : value;
  if (typeof value !== "string") return value;
  if (schema.type === "boolean") return value === "true" || value === "false" ? value === "true" : value;
  const takesNumber = schema.type === "integer" || schema.type === "number" || schema["x-kubernetes-int-or-string"];
  return takesNumber && /^[-+]?\d+(\.\d+)?$/.test(value) ? numberFrom(value) : value;
}

/** The value that the server gets, or unknown if the field cannot hold it. */
export function decoded(written: Value, schema: Schema, sender: Sender): Value {
  const value = converted(written, schema, sender);
  return hasType(value, schema) ? value : UNKNOWN;
}

/** What null in a list or a map decodes as. */
export function zeroOf(schema: Schema, { origin, keepsNulls }: Sender): Value {
  if (origin === "manifest" || origin === "typed") return UNKNOWN;
  if (schema.format === "quantity") return keepsNulls ? 0 : UNKNOWN;
  if (schema.type === "string") return "";
  return schema.type === "object" ? newMap() : UNKNOWN;
}

const TYPE_NAMES = {
  object: "a map",
  array: "a list",
  string: "a string",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
};

/** How Go's decoder names what it found. */
const JSON_NAMES: Readonly<Record<string, string>> = { map: "object", list: "array", boolean: "bool" };

function exampleOf({ properties = {}, required = [] }: Schema): string {
  const [first = Object.keys(properties)[0] ?? "key"] = required;
  return `${first}: ...`;
}

function typeFix(value: Value, schema: Schema): string {
  const isScalar = typeof value !== "object" || isNumber(value);
  if (schema.type === "string" && isScalar) return "Put the value in quotes.";
  if (schema.type === "object") return `Write it as a map, such as { ${exampleOf(schema)} }.`;
  if (schema.items?.type === "object") return `Write it as a list of maps, such as [{ ${exampleOf(schema.items)} }].`;
  if (schema.type === "array") return "Write it as a list, in square brackets.";
  const wanted = schema.type ? TYPE_NAMES[schema.type] : "a whole number or a string";
  return typeof value === "string" ? `Write ${wanted}, without quotes.` : `Write ${wanted} there.`;
}

function wrongType({ path, schema }: SchemaProblem, value: Value): Refusal {
  const found = kindOf(value);
  return {
    kind: "type",
    path,
    problem: `${formatPath(path)} is a ${found}`,
    rule: `That field takes only ${schema.type ? TYPE_NAMES[schema.type] : "a whole number or a string"}.`,
    fix: typeFix(value, schema),
    wording: `cannot unmarshal ${JSON_NAMES[found] ?? found}`,
  };
}

/** The quantity that was probably meant by one such as `512MB`, `1 GiB` or `2gi`. */
function intendedQuantity(text: string): string | undefined {
  const [, amount, letter] = /^([\d.]+) *([KMGTP])i?B?$/i.exec(text) ?? [];
  return letter && `${amount}${letter.toUpperCase()}i`;
}

function wrongQuantity({ path }: SchemaProblem, value: Value): Refusal {
  const intended = typeof value === "string" ? intendedQuantity(value) : undefined;
  const hasKnownLetters = typeof value === "string" && /^[-+]?[\d.]*[eEinumkKMGTP]+[-+]?\d*$/.test(value);
  return {
    kind: typeof value === "string" ? "syntax" : "type",
    path,
    problem: `${formatPath(path.slice(-3))} is ${typeof value === "string" ? toJson(value) : `a ${kindOf(value)}`}`,
    rule: "A quantity must be a number with an optional unit: m, k, M, G, T, or Ki, Mi, Gi, Ti.",
    fix: intended ? `Write "${intended}".` : 'Write an amount such as "250m" or "512Mi".',
    wording: hasKnownLetters ? "unable to parse quantity's suffix" : "quantities must match the regular expression",
  };
}

function wrongFormat(problem: SchemaProblem, value: Value): Refusal {
  const { path, schema } = problem;
  const name = formatPath(path);
  if (schema.format === "quantity") return wrongQuantity(problem, value);
  if (schema.format === "byte") {
    const isData = path.length === 2;
    return {
      kind: "syntax",
      path,
      problem: `${isData ? `key "${path[1]}"` : name} is not base64`,
      rule: isData ? `The values under ${path[0]} must be base64.` : "That field takes base64.",
      fix: isData ? `Encode it, or move it to ${path[0] === "data" ? "stringData" : "data"}.` : "Encode it.",
      wording: "illegal base64 data",
    };
  }
  if (schema.format === "date-time") {
    const [rule, fix] = ["That field takes a time.", 'Write it like "2025-01-31T12:00:00Z", or remove it.'];
    return { kind: "syntax", path, problem: `${name} is ${toJson(value)}`, rule, fix, wording: "parsing time" };
  }
  const [rule, fix] = [`That field is an ${schema.format}, which cannot hold it.`, "Use a smaller number."];
  return { kind: "range", path, problem: `${name} is ${value}`, rule, fix, wording: "cannot unmarshal number" };
}

export function checkDecoding(body: Value, schema: Schema): SchemaResult {
  return checkSchema(body, schema, { formats: BUILT_IN_FORMATS });
}

/** The refusal that a problem with the schema causes while the object is decoded, if it causes one. */
export function decodingRefusal(problem: SchemaProblem, sender: Sender): Refusal | undefined {
  const { kind, value, schema } = problem;
  if (value === undefined || value === null) return undefined;
  if (kind === "format") return wrongFormat(problem, value);
  // What a typed resource cannot convert never reaches the server. Bytes may also be a list of numbers.
  if (
    kind !== "type" ||
    sender.origin === "typed" ||
    (schema.format === "byte" && Array.isArray(value) && value.every(isNumber))
  )
    return undefined;
  return hasType(converted(value, schema, sender), schema) ? undefined : wrongType(problem, value);
}
