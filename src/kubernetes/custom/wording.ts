// How the API server and we put a custom resource's problem into words.
import { nearestHint, nearName } from "../../base/nearest.js";
import { listed } from "../../base/words.js";
import { formatPath, kindOf, toJson } from "../../value/format.js";
import type { SchemaProblem } from "../../value/schema-check.js";
import { isNumber, type Path, type Value } from "../../value/value.js";

export interface Wording {
  /** Completes a sentence that starts with the field's path. */
  readonly problem: string;
  readonly fix: string;
  /** What the server says after the field's path. */
  readonly server: string;
}

/** A path as the server writes it. */
export function serverPath(path: Path): string {
  const steps = path.map((step, index) => (typeof step === "number" ? `[${step}]` : `${index > 0 ? "." : ""}${step}`));
  return steps.join("") || "<nil>";
}

function jsonType(value: Value): string {
  if (isNumber(value) && Number.isInteger(Number(value))) return "integer";
  return { map: "object", list: "array" }[kindOf(value)] ?? kindOf(value);
}

interface Subject extends SchemaProblem {
  /** The value as it may be printed. */
  readonly shown: string;
}

function invalid({ path, shown }: Subject, detail: string): string {
  return `Invalid value: ${shown}: ${serverPath(path)} in body ${detail}`;
}

function wrongType(subject: Subject): Wording {
  const { schema, value = null } = subject;
  const wanted = schema["x-kubernetes-int-or-string"] ? "integer,string" : String(schema.type);
  const found = `"${jsonType(value)}"`;
  const isScalar = typeof value === "boolean" || isNumber(value);
  return {
    problem: `has the type ${jsonType(value)}, not ${wanted.replace(",", " or ")}`,
    fix:
      isScalar && wanted.endsWith("string")
        ? "Put the value in quotes."
        : `Give it a value of the type ${wanted.replace(",", " or ")}.`,
    server: invalid({ ...subject, shown: found }, `must be of type ${wanted}: ${found}`),
  };
}

function notListed({ schema, value, shown }: Subject): Wording {
  const allowed = (schema.enum as Value[]).map((each) => (typeof each === "string" ? each : toJson(each)));
  const quoted = allowed.map((each) => JSON.stringify(each));
  const closest = typeof value === "string" ? nearestHint(value, allowed) : "";
  return {
    problem: `cannot be ${shown}`,
    fix: `Use one of ${listed(quoted, 8)}.${closest}`,
    server: `Unsupported value: ${shown}: supported values: ${quoted.join(", ")}`,
  };
}

function outOfRange(subject: Subject, side: "greater" | "less", limit?: number, exclusive?: boolean): Wording {
  const bound = `${side} than ${exclusive ? "" : "or equal to "}${limit}`;
  const problem = `is too ${side === "less" ? "large" : "small"}`;
  return { problem, fix: `Use a number ${bound}.`, server: invalid(subject, `should be ${bound}`) };
}

function tooFew(subject: Subject, limit: number | undefined, noun: string): Wording {
  const count = String(Object.keys(subject.value ?? {}).length);
  const server = invalid({ ...subject, shown: count }, `should have at least ${limit} ${noun}`);
  return { problem: `has too few ${noun}`, fix: `Give it at least ${limit}.`, server };
}

function tooMany({ value }: Subject, limit: number | undefined, noun: string): Wording {
  const server = `Too many: ${Object.keys(value ?? {}).length}: must have at most ${limit} items`;
  return { problem: `has too many ${noun}`, fix: `Give it at most ${limit}.`, server };
}

function noAlternative({ kind, path, alternatives = [] }: Subject): Wording {
  const fitting = alternatives.filter((problems) => problems.length === 0).length;
  const missing = alternatives.flat().filter((each) => each.kind === "required");
  const names = [...new Set(missing.map((each) => formatPath(each.path.slice(path.length))))];
  const amount = kind === "oneOf" ? "one and only one" : "at least one";
  return {
    problem: `fits ${fitting === 0 ? "none" : "more than one"} of the forms that are allowed`,
    fix:
      fitting === 0 && names.length > 0
        ? `Set the fields that one of the allowed forms needs. The fields are ${listed(names)}.`
        : `Make it fit ${amount} of the schemas under ${kind} in the CRD.`,
    server: `Invalid value: "": "${serverPath(path)}" must validate ${amount} schema (${kind})`,
  };
}

const WORDINGS: Record<SchemaProblem["kind"], (subject: Subject) => Wording> = {
  type: wrongType,
  enum: notListed,
  anyOf: noAlternative,
  oneOf: noAlternative,
  required: () => ({ problem: "is missing", fix: "Set it.", server: "Required value" }),
  format: (subject) => ({
    problem: `is not a valid ${subject.schema.format}`,
    fix: `Write it in the format ${subject.schema.format}.`,
    server: invalid(subject, `must be of type ${subject.schema.format}: ${subject.shown}`),
  }),
  pattern: (subject) => ({
    problem: "does not match its pattern",
    fix: `Use a value that matches ${subject.schema.pattern}`,
    server: invalid(subject, `should match '${subject.schema.pattern}'`),
  }),
  minimum: (subject) => outOfRange(subject, "greater", subject.schema.minimum, subject.schema.exclusiveMinimum),
  maximum: (subject) => outOfRange(subject, "less", subject.schema.maximum, subject.schema.exclusiveMaximum),
  multipleOf: (subject) => ({
    problem: `is not a multiple of ${subject.schema.multipleOf}`,
    fix: `Use a multiple of ${subject.schema.multipleOf}.`,
    server: invalid(subject, `should be a multiple of ${subject.schema.multipleOf}`),
  }),
  minLength: (subject) => ({
    problem: "is too short",
    fix: `Use at least ${subject.schema.minLength} characters.`,
    server: invalid(subject, `should be at least ${subject.schema.minLength} chars long`),
  }),
  maxLength: ({ schema }) => ({
    problem: "is too long",
    fix: `Use at most ${schema.maxLength} characters.`,
    server: `Too long: may not be more than ${schema.maxLength} bytes`,
  }),
  minItems: (subject) => tooFew(subject, subject.schema.minItems, "items"),
  maxItems: (subject) => tooMany(subject, subject.schema.maxItems, "items"),
  minProperties: (subject) => tooFew(subject, subject.schema.minProperties, "properties"),
  maxProperties: (subject) => tooMany(subject, subject.schema.maxProperties, "properties"),
  not: ({ path }) => ({
    problem: "has a form that is forbidden",
    fix: 'Change it so that it does not fit the schema under "not" in the CRD.',
    server: `Invalid value: "": "${serverPath(path)}" must not validate the schema (not)`,
  }),
  duplicate: ({ related = [], schema, shown }) => ({
    problem: `repeats ${formatPath(related)}`,
    fix: `Remove one, or give it another ${listed(schema["x-kubernetes-list-map-keys"] ?? ["value"])}.`,
    server: `Duplicate value: ${shown}`,
  }),
  "unknown-field": ({ path, schema }) => {
    const closest = nearName(String(path.at(-1)), Object.keys(schema.properties ?? {}));
    const fix = closest ? `Remove it, or correct its name. The nearest field is "${closest}".` : "Remove it.";
    return { problem: "is not a field of its kind", fix, server: "field not declared in schema" };
  },
};

/** A map or a list is named by its type, as it may be large and hold anything. */
export function shownValue(value: Value = null): string {
  return ["map", "list"].includes(kindOf(value)) ? `"${jsonType(value)}"` : toJson(value);
}

export function wordingOf(problem: SchemaProblem, shown: string = shownValue(problem.value)): Wording {
  return WORDINGS[problem.kind]({ ...problem, shown });
}
