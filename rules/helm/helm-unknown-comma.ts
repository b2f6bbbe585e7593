import type { SetEntry } from "../../src/helm/entries.js";
import { hasBareComma, withoutEscapes } from "../../src/helm/escape.js";
import type { Release } from "../../src/helm/release.js";
import type { AppliedEntry } from "../../src/helm/values.js";
import { entryPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Fix, type Model, type Outcome, unchecked } from "../../src/model/rule.js";
import { HOLE, textWithHoles } from "../../src/value/holes.js";
import { at, isMap, isUnknown, textAt, type Unknown, type Value } from "../../src/value/value.js";
import { escapeCommasEdit } from "../shared/comma-edit.js";
import { entriesIn, entryHcl, escapingHcl, spellsOutInstance, valueHcl } from "../shared/helm.js";

const DEFAULT_SYMBOLS = "!@#$%&*()-_=+[]{}<>:?";

/** The symbols that a generated string can hold, if this is one. */
function alphabetOf(
  { graph }: Model,
  { hints: { origin, direct } }: Unknown,
): { block: string; symbols: string } | undefined {
  if (!origin || !direct || origin.attribute !== "result") return undefined;
  const generators = graph
    .instancesOf(origin.block)
    .filter(({ type, after }) => /^random_(password|string)$/.test(type) && after !== null);
  // `min_special` draws from the symbols even when `special` is off.
  const alphabets = generators.map(({ after }) =>
    at(after, "special") === false && !at(after, "min_special")
      ? ""
      : (textAt(after, "override_special") ?? DEFAULT_SYMBOLS),
  );
  const [symbols] = alphabets;
  return symbols && alphabets.every((each) => each === symbols) ? { block: origin.block, symbols } : undefined;
}

function isBrokenJson({ hints: { json, encodes } }: Unknown, leads: boolean): boolean {
  const hasComma = (value: Value | undefined): boolean => {
    const members = Array.isArray(value) || isMap(value) ? Object.values(value) : [];
    return members.length > 1 || members.some(hasComma);
  };
  return json === true && (hasComma(encodes) || (leads && isMap(encodes)));
}

/** An entry whose value is not known until apply. */
interface Pending {
  readonly model: Model;
  readonly release: Release;
  readonly entry: AppliedEntry;
  /** The value, with a hole for each of `pieces`. */
  readonly text: string;
  readonly pieces: readonly Unknown[];
  /** How a title names it. */
  readonly subject: string;
}

type Verdict = Omit<Finding, "at" | "key">;

function withValue(model: Model, release: Release, entry: SetEntry, value: string): Pick<Fix, "hcl" | "perInstance"> {
  const hcl = entryHcl(release, entry.argument, entry.name, value, entry.type);
  return { hcl, perInstance: spellsOutInstance(model, release, entry) };
}

function joinedWithComma({ model, release, entry, text, pieces, subject }: Pending): Verdict | undefined {
  const separatorHasComma = pieces.some(({ hints }) => hasBareComma(hints.separator ?? ""));
  if (!separatorHasComma && !hasBareComma(text.replace(/,$/, ""))) return undefined;
  const fails = entry.failure?.kind === "syntax" && !/[.=]/.test(text.slice(text.indexOf(",")));
  const outcome = fails
    ? 'Unless the next part holds "=", the apply will fail.'
    : "With more than one part, the apply will fail or the value will be cut short.";
  return {
    severity: "warning",
    title: `${subject} will hold a comma once it is known`,
    why: `Its parts are joined with an unescaped comma, which ends a set value. ${outcome}`,
    fix: {
      text: "Escape the separator:",
      ...withValue(model, release, entry, 'join("\\\\,", ...)'),
      edit: escapeCommasEdit(model.graph),
    },
  };
}

function encodedAsJson({ model, release, entry, text, pieces, subject }: Pending): Verdict | undefined {
  if (!pieces.some((piece) => isBrokenJson(piece, piece === pieces[0] && text.startsWith(HOLE)))) return undefined;
  return {
    title: `${subject} will be JSON that set splits`,
    why: "jsonencode puts commas between items, and a comma ends a set value. Also, set reads the brace at the start of an object as a list.",
    fix: {
      text: "If the chart expects data, move it to values. If it expects text, escape it:",
      ...withValue(model, release, entry, escapingHcl(valueHcl(model, release, entry))),
    },
  };
}

function generatedWithSymbols({ model, text, pieces, subject }: Pending): Verdict | undefined {
  // A brace matters only as the first character of the value.
  const harmful = text === textWithHoles(pieces[0] ?? "") ? /[,\\{]/ : /[,\\]/;
  const generator = pieces.map((piece) => alphabetOf(model, piece)).find((each) => harmful.test(each?.symbols ?? ""));
  if (!generator) return undefined;
  const likely = /[,\\]/.test(generator.symbols);
  return {
    severity: likely ? "warning" : "note",
    title: `${subject} can be generated with ${likely ? "a comma or a backslash" : "a leading brace"}`,
    why: `The character set of ${generator.block} allows it, and the provider's parser would then fail or change the value.`,
    related: [{ address: generator.block, path: ["override_special"], shallow: true, label: "the alphabet" }],
    fix: {
      text: `Remove those characters from the character set of ${generator.block}:`,
      hcl: 'override_special = "!#%*-_=+"',
    },
  };
}

function judge(model: Model, release: Release, entry: AppliedEntry, value: Unknown): Outcome | undefined {
  const text = textWithHoles(value);
  if (text.startsWith("{")) return undefined;
  const name = withoutEscapes(entry.name);
  const pieces = (value.hints.parts ?? [value]).filter(isUnknown);
  const pending = { model, release, entry, text, pieces, subject: `"${name}" of ${release.label}` };
  const verdict = joinedWithComma(pending) ?? encodedAsJson(pending) ?? generatedWithSymbols(pending);
  if (verdict) return { ...verdict, at: entryPointer(release, entry, "value"), key: entry.name };
  const { address } = release.resource;
  if (value.hints.parts || value.hints.direct || model.graph.declaration(address)?.exact) return undefined;
  const reason = `"${name}" is not known until apply, and may hold a comma.`;
  return unchecked(address, reason, "Pass --source to see how it is made.");
}

export const helmUnknownComma = defineRule({
  id: "helm-unknown-comma",
  summary: "A set value that is not known until apply will hold a comma.",
  severity: "warning",
  impact: "apply",
  withoutPlan: true,

  *check(model) {
    for (const [release, entry] of entriesIn(model)) {
      const { value, argument, type } = entry;
      if (!isUnknown(value) || type === "literal" || argument === "set_list") continue;
      const outcome = judge(model, release, entry, value);
      if (outcome) yield outcome;
    }
  },
});
