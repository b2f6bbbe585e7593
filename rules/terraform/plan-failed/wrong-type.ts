// An argument of a resource or a module whose value has the wrong type.
import type { Fix } from "../../../src/model/rule.js";
import { type Expression, type Range, textOf } from "../../../src/source/syntax.js";
import { kindOf } from "../../../src/value/format.js";
import { textWithHoles } from "../../../src/value/holes.js";
import { isMap, isUnknown } from "../../../src/value/value.js";
import { type Correction, corrected, indented, valueRange } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { literalText } from "./hidden.js";
import { helmMember } from "./members.js";
import { pathOf, resourceTypeAt } from "./site.js";
import { isMapOfSettings } from "./to-blocks.js";
import { valueAt } from "./values.js";

/** The end of the error: the item that is wrong, if it is not the whole value, then the two types. Older versions name only one. */
const MISMATCH =
  /(?:attribute "[^"]+"|declared at \S+): (?:element (?<item>\d+|"[^"]*"): )?(?<wanted>[a-z ]+?) required(?:, but have (?<given>\w+)[\w ]*)?\.$/;
const VALUES_FILE = /^\S+\.(ya?ml|json|tpl|tftpl)$/;
const KINDS = new Map([
  ["tuple", "list"],
  ["set", "list"],
  ["object", "map"],
]);

interface Mismatch {
  readonly failure: Failure;
  readonly name: string;
  /** The value that is wrong, which may be one item of the argument. */
  readonly expression: Expression;
  readonly range: Range;
  readonly wanted: string;
  /** `string`, `number`, `list` or `map`. */
  readonly given: string;
}

/** The end of a heredoc must stand alone on its line. */
function bracketed(code: string): string {
  return code.startsWith("<<") ? `[\n${indented(code.trimEnd())}\n]` : `[${code}]`;
}

function isHelmValues({ failure: { site }, name }: Mismatch): boolean {
  return (
    name === "values" &&
    site.blocks.length === 1 &&
    ["helm_release", "helm_template"].includes(site.blocks[0].labels[0] ?? "")
  );
}

/** Whether a map has the names of `set`, as in `{ "image.tag" = 1 }` or `{ name = "a", value = 1 }`. No chart reads those. */
function isForSet({ failure, expression }: Mismatch): boolean {
  const value = valueAt(failure, expression);
  const names = isMap(value) ? Object.keys(value) : [];
  return names.some((name) => name.includes(".")) || (names.includes("name") && names.includes("value"));
}

function encodedValues(mismatch: Mismatch, advice: string, write: Correction["write"]): Correction {
  const isCertain = !isForSet(mismatch);
  const doubt = isCertain
    ? ""
    : "If these are names for set, move them there, as values does not split a name at its dots. ";
  return {
    text: `${doubt}Each item of values is one YAML document. ${advice}:`,
    range: mismatch.range,
    write,
    isCertain,
  };
}

function textOfValues({ failure, expression, range }: Mismatch): Correction {
  const value = valueAt(failure, expression);
  const text = typeof value === "string" || isUnknown(value) ? textWithHoles(value) : "";
  if (VALUES_FILE.test(text))
    return {
      text: "Each item of values is one YAML document, and not the name of a file. Read the file:",
      range,
      write: (copy) => `[file(${copy(range)})]`,
    };
  return {
    text: "Each item of values is one YAML document. Put this one in a list:",
    range,
    write: (copy) => bracketed(copy(range)),
    isCertain: true,
  };
}

function listOfTexts(mismatch: Mismatch): Correction | undefined {
  const { range, given, expression } = mismatch;
  const write: Correction["write"] = (copy) => bracketed(copy(range));
  if (isHelmValues(mismatch)) {
    if (given === "string") return textOfValues(mismatch);
    if (given !== "map") return undefined;
    return encodedValues(mismatch, "Encode the map, and put it in a list", (copy) => `[yamlencode(${copy(range)})]`);
  }
  if (given !== "string" && given !== "number") return undefined;
  // Spaces, commas or brackets may mean that the text holds several items.
  if (expression.kind === "literal" && /^[^\s,[\]]+$/.test(String(expression.value)))
    return { text: "Put the value in a list:", range, write, isCertain: true };
  if (expression.kind === "literal") return undefined;
  return {
    text: "If the value is one item, put it in a list as below. If it holds several, divide it with split():",
    range,
    write,
  };
}

function listOfObjects({ failure: { site }, name, expression, range }: Mismatch): Correction | undefined {
  if (expression.kind !== "object") return undefined;
  const helm = helmMember(site, { name, form: "argument", path: pathOf(site.blocks) });
  const members = helm?.entry ? [...helm.entry.required, ...helm.entry.optional] : [];
  // Terraform drops the other members of an entry without a word.
  const names = expression.entries.map(({ key }) => literalText(key) ?? "");
  const isEntry = names.every((each) => members.includes(each));
  if (members.includes("value") && (isMapOfSettings(expression) || (!isEntry && !names.includes("value")))) {
    return {
      text: "Each entry needs a name and a value. Build the list from the map:",
      range,
      write: (copy) => `[for name, value in ${copy(range)} : { name = name, value = value }]`,
    };
  }
  // A map of objects is several entries, and not one.
  if (expression.entries.every(({ value }) => value.kind === "object")) return undefined;
  return {
    text: "Put the object in a list:",
    range,
    write: (copy) => bracketed(copy(range)),
    isCertain: isEntry,
  };
}

function wholeValue(mismatch: Mismatch): Correction | undefined {
  const { wanted, expression, range } = mismatch;
  if (/^(list|set) of (string|number)$/.test(wanted)) return listOfTexts(mismatch);
  if (/^(list|set) of object$/.test(wanted)) return listOfObjects(mismatch);
  const isOneText =
    wanted === "string" &&
    expression.kind === "tuple" &&
    expression.items.length === 1 &&
    expression.items[0]?.kind === "literal";
  return isOneText ? withoutBrackets(range, "It takes one value. Remove the brackets:") : undefined;
}

function withoutBrackets(range: Range, text: string): Correction | undefined {
  if (!textOf(range).startsWith("[")) return undefined;
  const inner = { ...range, start: range.start + 1, end: range.end - 1 };
  return { text, range, write: (copy) => copy(inner).trim().replace(/,$/, "") };
}

function oneItem(mismatch: Mismatch, whole: Expression, wholeRange: Range): Correction | undefined {
  const { wanted, given, range } = mismatch;
  if (wanted !== "string" || (given !== "list" && given !== "map")) return undefined;
  if (whole.kind === "object")
    return {
      text: "Each value of this map must be text. If its reader expects JSON, encode it as below. For YAML, use yamlencode:",
      range,
      write: (copy) => `jsonencode(${copy(range)})`,
    };
  if (given === "map") {
    if (!isHelmValues(mismatch)) return undefined;
    return encodedValues(mismatch, "Encode the map", (copy) => `yamlencode(${copy(range)})`);
  }
  if (whole.kind === "tuple" && whole.items.length === 1)
    return withoutBrackets(wholeRange, "The value in the brackets is a list already. Remove them:");
  return {
    text: "This makes a list inside a list. Flatten it:",
    range: wholeRange,
    write: (copy) => `flatten(${copy(wholeRange)})`,
  };
}

/** The item that the error names, where the argument spells it out. */
function itemOf(whole: Expression, item: string): { expression: Expression; range: Range | undefined } | undefined {
  if (whole.kind === "tuple") {
    const expression = whole.items[Number(item)];
    return expression && { expression, range: expression.range };
  }
  const entry = whole.kind === "object" ? whole.entries.find(({ key }) => `"${literalText(key)}"` === item) : undefined;
  return entry && { expression: entry.value, range: valueRange(entry) };
}

function givenKind(failure: Failure, expression: Expression, stated: string | undefined): string | undefined {
  if (stated) return KINDS.get(stated) ?? stated;
  if (expression.kind === "template") return "string";
  const value = valueAt(failure, expression);
  return isUnknown(value) ? undefined : kindOf(value);
}

/** Advice where the right code depends on what was meant. */
function adviceFor({ failure: { site }, name, given, wanted }: Mismatch): Fix | undefined {
  const isSetValue =
    resourceTypeAt(site) === "helm_release" && [...pathOf(site.blocks), name].join(".") === "set.value";
  if (isSetValue && given === "list")
    return { text: "Use set_list in place of set for this entry. Its value is a list." };
  if (given !== "string" || !/^(list|set) of string$/.test(wanted)) return undefined;
  return { text: `Write a list with each item in its own quotes, as in ${name} = ["first", "second"].` };
}

export function wrongType(failure: Failure): Explanation | undefined {
  const { attribute } = failure.site;
  const { item, wanted, given: stated } = MISMATCH.exec(failure.diagnostic.detail)?.groups ?? {};
  const wholeRange = attribute && valueRange(attribute);
  if (!attribute || !wholeRange || !wanted) return undefined;
  const { name, expression: whole } = attribute;
  const { expression, range } = (item ? itemOf(whole, item) : { expression: whole, range: wholeRange }) ?? {};
  const given = expression && givenKind(failure, expression, stated);
  if (!expression || !range || !given) return undefined;
  const mismatch = { failure, name, expression, range, wanted, given };
  const correction = item ? oneItem(mismatch, whole, wholeRange) : wholeValue(mismatch);
  const fix = correction ? corrected(failure, correction) : adviceFor(mismatch);
  const subject = item ? `an item of ${name}` : name;
  const type = wanted.replace(/ of \w+$/, "$&s");
  const why = `Terraform needs a ${type} here, and does not convert a ${given} to that.`;
  return fix && { cause: `${subject} is a ${given}, not a ${wanted.split(" ")[0]}`, why, range, fix };
}
