// The general checks, from which those of each type are put together.
import { nearName } from "../../base/nearest.js";
import { listed } from "../../base/words.js";
import { toJson } from "../../value/format.js";
import { isUnknown, type Value } from "../../value/value.js";
import type { Field } from "./field.js";

export type Check = (field: Field) => void;

/** The check of each type, by the server's name for it. It runs wherever an object holds a value of that type. */
export type TypeChecks = Readonly<Record<string, Check>>;

export function all(...checks: Check[]): Check {
  return (field) => {
    for (const check of checks) check(field);
  };
}

/** Checks the members that are written, and then the whole. */
export function members(byName: Readonly<Record<string, Check>>, ...whole: Check[]): Check {
  const entries = Object.entries(byName);
  return all(
    (field) => {
      for (const [name, check] of entries) if (field.written(name) !== undefined) check(field.get(name));
    },
    ...whole,
  );
}

export function eachItem(...checks: Check[]): Check {
  const check = all(...checks);
  return (field) => {
    for (const item of field.items) check(item);
  };
}

/** A check that the server has made since a minor version. */
export function since(minor: number, check: Check): Check {
  return (field) => {
    if (field.reading.minor >= minor) check(field);
  };
}

export function required(field: Field, rule = "That field is required.", wording = "Required value"): void {
  if (!field.isEmpty) return;
  const problem = `${field.name} is ${field.isAbsent ? "missing" : "empty"}`;
  field.refuse({ kind: "required", problem, rule, fix: `Set ${field.name}.`, wording });
}

/** Members that the server needs, though its schema does not say so. */
export function needs(...names: string[]): Check {
  return (field) => {
    for (const name of names) required(field.get(name));
  };
}

/** For a text that may be left out, but not left empty. */
export function notEmpty(field: Field): void {
  if (!field.is("")) return;
  const [rule, fix] = ["That field may be left out, but not empty.", `Remove ${field.name}, or give it a value.`];
  field.refuse({ kind: "required", problem: `${field.name} is empty`, rule, fix, wording: 'Invalid value: ""' });
}

/** Refuses a field that is there. An empty text or list counts as not there. */
export function forbidden(field: Field, rule: string, wording: string, ...because: Field[]): void {
  if (!field.isSet || field.is("") || (Array.isArray(field.value) && field.value.length === 0)) return;
  const [other] = because;
  const reason = other && typeof other.value !== "object" ? ` while ${other.name} is ${other.shown}` : "";
  const fix = `Remove ${field.name}${other ? `, or change ${other.name}` : ""}.`;
  field.refuse({ kind: "forbidden", problem: `${field.name} is set${reason}`, rule, fix, wording }, ...because);
}

/** Refuses a value for what other fields hold. */
export function mismatch(field: Field, rule: string, wording: string, ...others: Field[]): void {
  const described = [field, ...others].map(
    (each) => `${each.name} is ${typeof each.value === "object" ? "set" : each.shown}`,
  );
  const fix = `Change ${[field, ...others].map(({ name }) => name).join(" or ")}.`;
  field.refuse({ kind: "mismatch", problem: described.join(" while "), rule, fix, wording }, ...others);
}

/** Refuses a text for its form. */
export function malformed(field: Field, rule: string, wording: string, fix = `Change ${field.name}.`): void {
  field.refuse({ kind: "syntax", problem: `${field.name} is ${field.shown}`, rule, fix, wording });
}

export function outOfRange(field: Field, bounds: string, wording: string, fix = `Use ${bounds}.`): void {
  const [problem, rule] = [`${field.name} is ${field.shown}`, `That field takes only ${bounds}.`];
  field.refuse({ kind: "range", problem, rule, fix, wording });
}

export function between(
  least: number,
  most: number,
  wording = `must be between ${least} and ${most}, inclusive`,
): Check {
  return (field) => {
    if (field.number < least || field.number > most) outOfRange(field, `a number from ${least} to ${most}`, wording);
  };
}

export function atLeast(least: number, wording = `must be greater than or equal to ${least}`): Check {
  return (field) => {
    if (field.number < least) outOfRange(field, `${least} or more`, wording);
  };
}

export const notNegative: Check = atLeast(0);

export function notNegativeAmount(field: Field): void {
  if ((field.quantity?.nanos ?? 0n) < 0n) outOfRange(field, "0 or more", "must be greater than or equal to 0");
}

export function positiveAmount(wording: string): Check {
  return (field) => {
    if ((field.quantity?.nanos ?? 1n) <= 0n) outOfRange(field, "an amount above 0", wording);
  };
}

export function atMostItems(most: number, wording = `must have at most ${most} items`): Check {
  return (field) => {
    if (!Array.isArray(field.value) || field.value.length <= most) return;
    const [problem, rule] = [`${field.name} has ${field.value.length} items`, `That list can hold at most ${most}.`];
    field.refuse({ kind: "range", problem, rule, fix: "Remove some.", wording });
  };
}

export function checkAmong(field: Field, values: readonly string[], wording = "Unsupported value"): void {
  const { text } = field;
  if (text === undefined || values.includes(text)) return;
  const choices = values.filter((value) => value !== "");
  field.refuse({
    kind: "enum",
    problem: `${field.name} is ${field.shown}`,
    rule: `That field takes only ${choices.length > 1 ? "one of " : ""}${listed(choices.map(toJson), 12)}.`,
    fix: choiceAdvice(field.name, text, choices),
    wording: wording === "Unsupported value" ? `${wording}: ${field.shown}` : wording,
  });
}

function choiceAdvice(name: string, text: string, choices: readonly string[]): string {
  if (text === "") return `Remove ${name}, or give it one of those values.`;
  const meant = choices.length === 1 ? choices[0] : nearName(text, choices);
  return meant === undefined ? "Use one of those values." : `Use "${meant}".`;
}

export function among(...values: string[]): Check {
  return (field) => checkAmong(field, values);
}

/** Refuses each field that is the same as an earlier one. `identify` lists what has to be the same. */
export function unique(
  fields: readonly Field[],
  wording = "Duplicate value",
  identify: (field: Field) => (Value | undefined)[] = (field) => [field.isFilled ? field.value : undefined],
): void {
  if (fields.length < 2) return;
  const seen = new Map<string, Field>();
  for (const field of fields) {
    const parts = identify(field);
    if (parts.some((part) => part === undefined || isUnknown(part))) continue;
    const identity = parts.filter((part) => part !== "").join("/");
    const first = seen.get(identity);
    if (!first) {
      seen.set(identity, field);
      continue;
    }
    const [problem, rule] = [`${field.name} repeats "${identity}"`, `It must differ from ${first.name}.`];
    field.refuse({ kind: "duplicate", problem, rule, fix: "Change or remove one of the two.", wording }, first);
  }
}

export function uniqueItems(...member: string[]): Check {
  return (list) => unique(list.each(...member));
}

export function atMostOne(names: readonly string[], wording: string): Check {
  return (field) => {
    const written = names.filter((name) => field.written(name) !== undefined);
    if (written.length < 2) return;
    const [first, second] = written.map((name) => field.get(name)).filter((each) => each.isSet);
    if (!first || !second) return;
    const fix =
      field.reading.origin === "chart"
        ? "Remove one. If it is a default of the chart, set it to null in the values."
        : "Remove one.";
    const problem = `${field.name} has both ${first.key} and ${second.key}`;
    second.refuse({ kind: "forbidden", problem, rule: "Only one of them may be set.", fix, wording }, first);
  };
}

export function atLeastOne(names: readonly string[], wording: string, fix = "Add one of them."): Check {
  return (field) => {
    if (!field.isSet || !names.every((name) => field.get(name).isAbsent)) return;
    const [problem, rule] = [`${field.name} is incomplete`, `It needs one of ${listed(names, 8)}.`];
    field.refuse({ kind: "required", problem, rule, fix, wording });
  };
}

export function exactlyOne(names: readonly string[], ifNone: string, ifSeveral = ifNone): Check {
  return all(atLeastOne(names, ifNone), atMostOne(names, ifSeveral));
}

/** Refuses a name that no item of a list has. */
export function refersTo(field: Field, noun: string, list: Field): void {
  const { text } = field;
  if (!text || !list.hasNoItemWith("name", text)) return;
  const names = list.each("name").flatMap((name) => name.text ?? []);
  const closest = nearName(text, names);
  field.refuse(
    {
      kind: "mismatch",
      problem: `${field.name} is ${field.shown}, and no ${noun} has that name`,
      rule: `It must name a ${noun} of the same pod.`,
      fix: `Add a ${noun} named ${field.shown}${closest ? `, or use one that is there, such as "${closest}"` : ""}.`,
      wording: `Not found: ${field.shown}`,
    },
    list,
  );
}
