import { cached, once } from "../base/memo.js";
import { parseJson } from "../value/assemble.js";
import { HOLE, reopenHoles } from "../value/holes.js";
import {
  eachLeaf,
  entriesAt,
  isMap,
  isNumber,
  isUnknown,
  mapLeaves,
  textAt,
  UNKNOWN,
  Unknown,
  type Value,
  type Variable,
} from "../value/value.js";
import { readYaml } from "../value/yaml.js";
import type { Release } from "./release.js";

/** One object that a release creates. */
export interface Rendered {
  /** The schemas of a CRD run to megabytes, so here each is unknown. `inFull` has them. */
  readonly value: Value;
  /** As Helm names it: `chart/templates/x.yaml`. */
  readonly template: string;
  /** The events that it runs on, if it is a hook. */
  readonly hook?: readonly string[];
  /** The real install may not create it, or may create it otherwise, depending on these. */
  readonly doubt?: readonly Variable[];
  /** Only for a CRD whose schemas `value` leaves out. */
  readonly schemas?: Schemas;
}

/** The schemas of one CRD. */
export interface Schemas {
  /** Equal texts hold equal schemas, so most comparisons need no parsing. */
  readonly text: string;
  /** The CRD with its schemas, parsed on first use. Gives `undefined` if they cannot be read. */
  inFull(): Value | undefined;
}

const SEPARATOR = /^---[ \t]*\r?$/m;
const LEFT_OUT = "tfplanschema";

type Document = Pick<Rendered, "value" | "schemas">;

/** Reads the output of `helm template`. A document that several renders share is parsed once, and is one value. */
export class OutputReader {
  private readonly documents = new Map<string, readonly Document[] | null>();

  /** Gives `undefined` if a document cannot be read. */
  read(text: string): Rendered[] | undefined {
    const objects: Rendered[] = [];
    let template = "";
    for (const piece of text.split(SEPARATOR)) {
      template = /^# Source: (.*)/m.exec(piece)?.[1] ?? template;
      // The provider's Helm trims each document, which decides how a block of text at its end ends.
      const trimmed = `${piece.trimEnd()}\n`;
      const documents = cached(this.documents, trimmed, () => documentsOf(trimmed));
      if (!documents) return undefined;
      for (const document of documents) objects.push({ ...document, template, hook: hookOf(document.value, template) });
    }
    return objects;
  }
}

function hookOf(value: Value, template: string): string[] | undefined {
  // What is in `crds/` is no hook, whatever it says.
  if (!template.includes("/templates/")) return undefined;
  const events = textAt(value, "metadata", "annotations", "helm.sh/hook");
  return events?.split(",").map((event) => event.trim().toLowerCase());
}

function valuesOf(text: string): Value[] | undefined {
  const documents = readYaml(text);
  if (documents.some(({ error }) => error)) return undefined;
  const maps = documents.map(({ value }) => value).filter(isMap);
  return text.includes(HOLE) ? maps.map(withUnknownValues) : maps;
}

function withUnknownValues(value: Value): Value {
  return mapLeaves(reopenHoles(value), (leaf) =>
    isUnknown(leaf) ? new Unknown({ ...leaf.hints, variesWith: ["value"] }) : leaf,
  );
}

function documentsOf(piece: string): Document[] | null {
  if (!piece.trim()) return [];
  const cut = /^kind: ["']?CustomResourceDefinition/m.test(piece) ? cutSchemas(piece) : undefined;
  // The rest may not parse alone, if it refers to an anchor within a schema.
  const [short, ...more] = (cut?.schemas && valuesOf(cut.rest)) || [];
  if (!cut || !short || more.length > 0) return valuesOf(piece)?.map((value) => ({ value })) ?? null;
  const value = mapLeaves(short, (leaf) => (leaf === LEFT_OUT ? UNKNOWN : leaf));
  return [{ value, schemas: { text: cut.schemas, inFull: once(() => valuesOf(piece)?.[0]) } }];
}

function cutSchemas(text: string): { rest: string; schemas: string } {
  const cut = { rest: "", schemas: "" };
  const start = /^( *)openAPIV3Schema:[ \t]*\r?$/gm;
  let position = 0;
  for (let found = start.exec(text); found; found = start.exec(text)) {
    // A schema ends at the next line that is indented no deeper than its key, and is not a comment.
    const end = new RegExp(`\\n {0,${found[1]?.length}}[^\\s#]`, "g");
    end.lastIndex = start.lastIndex;
    const endsAt = end.exec(text)?.index ?? text.length;
    const schema = text.slice(start.lastIndex, endsAt);
    if (!schema.trim()) continue;
    cut.rest += `${text.slice(position, found.index)}${found[1]}openAPIV3Schema: ${LEFT_OUT}`;
    cut.schemas += schema;
    position = endsAt;
    start.lastIndex = endsAt;
  }
  cut.rest += text.slice(position);
  return cut;
}

/** The objects that the provider's `manifest` experiment puts in the plan. */
export function manifestOf({ attributes }: Release): Rendered[] | undefined {
  const text = textAt(attributes, "manifest");
  const manifest = text === undefined ? undefined : parseJson(text);
  return isMap(manifest) ? entriesAt(manifest).map(([, value]) => ({ value, template: "" })) : undefined;
}

/** How a Go template prints a number that came through YAML, where every number is a float. */
export function printedAsFloat(number: number): string {
  const [digits, exponent] = number.toExponential().split("e") as [string, string];
  const power = Number(exponent);
  return power < -4 || power >= 6 ? `${digits}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}` : String(number);
}

export function integersFromSet({ values }: Release): string[] {
  const integers: string[] = [];
  for (const { assignments, type } of values.entries) {
    for (const { value } of type === "literal" ? [] : assignments)
      eachLeaf(value, (leaf) => isNumber(leaf) && integers.push(String(leaf)));
  }
  return integers;
}

/** Undoes what passing through stdin did to the integers of `set`, which the real install prints whole and `%d` accepts. */
export function withWholeIntegers(release: Release, output: string): string {
  const integers = integersFromSet(release);
  return integers
    .reduce(
      (text, digits) => (digits.length > 6 ? text.replaceAll(printedAsFloat(Number(digits)), digits) : text),
      output,
    )
    .replace(/%!d\(float64=( *-?\d+)\)/g, (all, digits: string) =>
      integers.includes(String(BigInt(digits))) ? digits : all,
    );
}
