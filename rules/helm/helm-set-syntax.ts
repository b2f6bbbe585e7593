import { restsOnVariables } from "../../src/graph/unplanned.js";
import { applyEntry, type SetEntry, valueText } from "../../src/helm/entries.js";
import { commaEscapingHcl, escapeCommas, escapeValue, withoutEscapes } from "../../src/helm/escape.js";
import type { Release } from "../../src/helm/release.js";
import type { Parsed } from "../../src/helm/set-parser.js";
import { entryPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Fix, type Model, unchecked } from "../../src/model/rule.js";
import { hclString } from "../../src/value/format.js";
import { at, isUnknown, type Path, unknownIn, type Value } from "../../src/value/value.js";
import { escapeCommasEdit } from "../shared/comma-edit.js";
import {
  assignmentText,
  computedValueHcl,
  entriesIn,
  entryHcl,
  escapingHcl,
  isSecretEntry,
  spellsOutInstance,
  valueHcl,
} from "../shared/helm.js";
import { type Fault, faultOf, losesBackslash, meantText } from "../shared/set-faults.js";

const WHY: Record<Fault["cause"], string> = {
  comma:
    'The provider parses "name=value" as helm --set does, so a comma ends the value and starts a new key. type = "string" does not protect it.',
  brace: 'A value that starts with "{" is read as a list, up to the first "}". type = "string" does not change that.',
  backslash: "The provider's parser drops each backslash, and keeps only the character after it.",
  list: 'The provider joins the items with commas and parses "{a,b}", so a comma splits an item and "}" ends the list.',
  literal: 'With type = "literal" the value is read as YAML.',
};

const EFFECTS: Record<Fault["effect"], string> = {
  cut: "cut short",
  "cut-at-comma": "cut at its first comma",
  rewritten: "rewritten",
  "blank-item": "as a list of one empty string",
  fragments: "as a list of fragments",
  split: "split into more items",
  "backslash-lost": "missing a backslash",
};

const ASSIGNMENTS_SHOWN = 8;
/** A title gives only the last key of a longer name. */
const LONGEST_NAME = 40;

/** An entry whose value does not arrive as it was written. */
interface Faulty {
  readonly model: Model;
  readonly release: Release;
  readonly entry: SetEntry;
  readonly parsed: Parsed;
  readonly fault: Fault;
  readonly secret: boolean;
  /** The path that its name stands for. */
  readonly path: Path;
  /** The chart's own values, if the chart is at hand. */
  readonly defaults: Value | undefined;
}

/** Advice, with the expression to give as the value. */
interface Advice {
  readonly text: string;
  readonly value?: string;
}

/** Whether the value is a constant that can be shown. This plan's value must not take the place of an expression. */
function isLiteral({ model, release, entry, secret }: Faulty): boolean {
  return !secret && computedValueHcl(model, release, entry) === undefined;
}

function written({ model, release, entry }: Faulty): string {
  return valueHcl(model, release, entry);
}

function escapedItems(faulty: Faulty): string {
  const { value } = faulty.entry;
  if (!Array.isArray(value) || !isLiteral(faulty) || unknownIn(value))
    return String.raw`[for item in ${written(faulty)} : replace(item, "/([,}\\\\])/", "\\$1")]`;
  const items = value.map((item) => hclString(escapeValue(meantText(item)).replaceAll("}", "\\}")));
  return `[${items.join(", ")}]`;
}

function hasOnlyCommas({ fault, secret }: Faulty, value: string): boolean {
  return fault.cause === "comma" && !losesBackslash(value, secret);
}

function escapedText(faulty: Faulty, value: string): string {
  const onlyCommas = hasOnlyCommas(faulty, value);
  if (isLiteral(faulty)) return hclString(onlyCommas ? escapeCommas(value) : escapeValue(meantText(value)));
  if (!onlyCommas) return escapingHcl(written(faulty));
  const { graph } = faulty.model;
  const { address } = faulty.release.resource;
  const inModule = graph.declaration(address)?.module.call !== undefined;
  return commaEscapingHcl(written(faulty), value.includes("\\") || inModule || restsOnVariables(graph, address));
}

function needsList({ fault, secret, defaults, path }: Faulty): boolean {
  return fault.cause === "comma" && !secret && Array.isArray(at(defaults, ...path));
}

function adviceFor(faulty: Faulty): Advice {
  const { entry, fault } = faulty;
  const { value, name } = entry;
  if (fault.cause === "literal") return { text: "Quote it for YAML:", value: `jsonencode(${written(faulty)})` };
  if (valueText(entry) === "{}") return { text: `Set "${name}" in values, as set cannot make an empty list or map.` };
  if (typeof value !== "string") return { text: "Escape those characters in each item:", value: escapedItems(faulty) };
  if (needsList(faulty)) {
    const list = isLiteral(faulty) ? hclString(`{${value}}`) : `"{\${${written(faulty)}}}"`;
    return { text: "The chart expects a list here, so put the items in braces:", value: list };
  }
  const text =
    fault.cause === "brace"
      ? "If the chart expects a map, move it to values. If it expects text, escape it:"
      : `Escape each ${fault.cause}:`;
  return { text, value: escapedText(faulty, value) };
}

/** Whether a key after a comma could be a real setting, and so be there on purpose. */
function mayBeSetting(path: Path, defaults: Value | undefined): boolean {
  if (path.length > 1 || at(defaults, ...path) !== undefined) return true;
  // Charts start their keys in lower case, unlike "OU=x". Even one that a chart does not list can be real in camelCase.
  return (defaults === undefined ? /^[a-z]/ : /^[a-z]+[A-Z]/).test(String(path[0]));
}

function mayBeMeant({ parsed: { failure, assignments }, fault, defaults }: Faulty): boolean {
  if (failure) return false;
  return fault.severity === "note" || assignments.slice(1).some(({ path }) => mayBeSetting(path, defaults));
}

function fixFor(faulty: Faulty): Fix {
  const { model, release, entry } = faulty;
  const { value, argument, name, type } = entry;
  const advice = adviceFor(faulty);
  if (advice.value === undefined) return { text: advice.text };
  const certain =
    typeof value === "string" && hasOnlyCommas(faulty, value) && !needsList(faulty) && !mayBeMeant(faulty);
  return {
    text: advice.text,
    hcl: entryHcl(release, argument, name, advice.value, type),
    perInstance: spellsOutInstance(model, release, entry),
    edit: certain ? escapeCommasEdit(model.graph, value) : undefined,
  };
}

function evidenceOf({ entry: { value }, parsed: { failure, assignments }, fault, path }: Faulty): string[] {
  const intended = typeof value === "string" && fault.cause === "comma" ? meantText(value) : (value as Value);
  const meant = `meant      ${assignmentText(path, intended, false)}`;
  if (failure) return [meant, `Helm says  ${failure.message}`];
  const shown = assignments.slice(0, ASSIGNMENTS_SHOWN);
  const got = shown.map((each) => `Helm gets  ${assignmentText(each.path, each.value, false)}`);
  const rest = assignments.length - shown.length;
  return [meant, ...got, ...(rest > 0 ? [`Helm gets  ${rest} more`] : [])];
}

function report(faulty: Faulty): Finding {
  const { release, entry, parsed, fault, secret, path } = faulty;
  const { name } = entry;
  const fails = parsed.failure !== undefined;
  const subject = name.length > LONGEST_NAME ? path.findLast((step) => typeof step === "string") : withoutEscapes(name);
  return {
    severity: fails ? "error" : (fault.severity ?? "warning"),
    impact: fails ? "apply" : "silent",
    title: fails
      ? `Apply will fail to parse "${subject}" of ${release.label}`
      : `"${subject}" will reach ${release.label} ${EFFECTS[fault.effect]}`,
    at: entryPointer(release, { ...entry, sensitive: secret }, "value"),
    why: WHY[fault.cause] + (secret && fails ? " The provider's error will print the sensitive value." : ""),
    evidence: secret ? [] : evidenceOf(faulty),
    fix: fixFor(faulty),
    key: name,
  };
}

function examine(model: Model, release: Release, entry: SetEntry): Faulty | undefined {
  const { value, type } = entry;
  const isPlainText = typeof value === "string" && type !== "literal" && !/[,{\\]/.test(value);
  if (isUnknown(value) || isPlainText) return undefined;
  // A fault in the name is another rule's to report.
  const named = applyEntry({ ...entry, value: "x" }, release.major);
  const [target, ...more] = named.assignments;
  const parsed = applyEntry(entry, release.major);
  if (named.failure || !target || more.length > 0 || parsed.failure?.kind === "limit") return undefined;
  const secret = isSecretEntry(model, entry);
  const fault = faultOf(entry, parsed, secret);
  if (!fault) return undefined;
  const defaults = model.renders.get(release)?.chart?.yaml("values.yaml");
  return { model, release, entry, parsed, fault, secret, path: target.path, defaults };
}

export const helmSetSyntax = defineRule({
  id: "helm-set-syntax",
  summary: "A comma, brace or backslash in a set value fails the apply or changes the value.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const [release, entry] of entriesIn(model)) {
      const { name, failure } = entry;
      if (failure?.kind === "limit")
        yield unchecked(release.resource.address, `"${name}" could not be parsed, because ${failure.message}.`);
      const faulty = examine(model, release, entry);
      if (faulty) yield report(faulty);
    }
  },
});
