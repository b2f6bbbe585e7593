// What is wrong with an embedded document.
import { parseJson } from "../../value/assemble.js";
import { readPartialYaml, textWithHoles } from "../../value/holes.js";
import type { Schema } from "../../value/schema.js";
import { checkSchema } from "../../value/schema-check.js";
import { at, entriesAt, isBlank, isMap, isUnknown, listAt, newMap, type Path, type Value } from "../../value/value.js";
import { MOST_DATA_BYTES } from "../refusals/data.js";
import type { EmbeddedDocument } from "./find.js";
import type { Expectation } from "./readers.js";
import { type Flaw, isBinary, jsonFlaw, strictJsonFlaw, wrappingOf, yamlFlaw } from "./syntax.js";

export type Verdict =
  | Flaw
  /** It has no path if that would show a key of the document's own, which may be secret. */
  | { readonly kind: "type"; readonly path?: Path; readonly value: Value; readonly expected: Schema["type"] }
  | { readonly kind: "missing-key"; readonly index: number; readonly key: string }
  | { readonly kind: "undecided" };

/** What modules write for "no entries", and the authenticator of EKS skips. */
const NOTHING = ["", '""', "``"];

function withLowerCaseKeys(entry: Value): Value {
  return isMap(entry) ? newMap(entriesAt(entry).map(([key, value]) => [key.toLowerCase(), value])) : entry;
}

function shapeVerdict(document: Value, { schema, entryKeys }: Expectation): Verdict | undefined {
  // The authenticator logs an error for `{}`, and goes on with no entries, as was meant.
  if (entryKeys && isBlank(document)) return undefined;
  const value = entryKeys && Array.isArray(document) ? document.map(withLowerCaseKeys) : document;
  // Go reads null as an empty value of any type, and skips a key that it does not know.
  const wrong = checkSchema(value, schema).problems.find((each) => each.kind === "type" && each.value !== null);
  if (wrong) {
    const path = schema.additionalProperties && wrong.path.length > 0 ? undefined : wrong.path;
    return { kind: "type", path, value: wrong.value ?? null, expected: wrong.schema.type };
  }
  if (!entryKeys) return undefined;
  const index = listAt(value).findIndex(
    (entry) => isMap(entry) && entryKeys.every((key) => at(entry, key) === undefined),
  );
  return index < 0 ? undefined : { kind: "missing-key", index, key: entryKeys[0] };
}

function forReader({ text, format }: EmbeddedDocument, reader: Expectation): Verdict | undefined {
  if (typeof text === "string" && NOTHING.includes(text.trim())) return undefined;
  if (typeof text === "string" && format === "JSON")
    return strictJsonFlaw(text) ?? shapeVerdict(parseJson(text) ?? null, reader);
  const documents = readPartialYaml(text);
  if (!documents) return { kind: "undecided" };
  const { value = null, error } = documents[0] ?? {};
  if (!error) return shapeVerdict(value, reader);
  return error.certain ? { kind: "syntax", line: error.line, cause: error.message } : { kind: "undecided" };
}

/**
 * Our own YAML reader says where a text is wrong, and whether Go agrees. js-yaml is six times as fast, so it sorts out
 * the sound texts first. It is loaded only if there are some.
 */
async function quickYamlTest(): Promise<(text: string) => boolean> {
  const { loadAll, FAILSAFE_SCHEMA, Type, YAMLException } = await import("js-yaml");
  // A program may have tags of its own, such as `!include`. The empty prefix matches all.
  const kinds = ["scalar", "sequence", "mapping"] as const;
  const schema = FAILSAFE_SCHEMA.extend(kinds.map((kind) => new Type("", { kind, multi: true })));
  return (text) => {
    try {
      // With `json`, a key may occur twice.
      loadAll(text, null, { schema, json: true });
      return true;
    } catch (error) {
      // Our own reader then gives the cause. It would take seconds to give up on a text that nests too deeply.
      return error instanceof YAMLException && error.reason.startsWith("nesting exceeded");
    }
  };
}

/** The documents that are wrong, or that a known program reads and that cannot be checked. */
export async function judgeDocuments(documents: Iterable<EmbeddedDocument>): Promise<[EmbeddedDocument, Verdict][]> {
  let isYaml: ((text: string) => boolean) | undefined;
  // The instances of a module often hold one text.
  const sound = new Set<string>();
  const byExtension = async ({ text, format }: EmbeddedDocument): Promise<Verdict | undefined> => {
    if (isUnknown(text) || isBinary(text)) return undefined;
    if (format === "JSON") return jsonFlaw(text);
    isYaml ??= await quickYamlTest();
    if (!sound.has(text) && !isYaml(text)) return yamlFlaw(text);
    sound.add(text);
    return undefined;
  };
  const verdicts: [EmbeddedDocument, Verdict][] = [];
  for (const document of documents) {
    const { text, format, reader } = document;
    const known = textWithHoles(text);
    // The API server refuses the object, so no program ever reads this.
    if (known.length > MOST_DATA_BYTES) continue;
    const verdict = wrappingOf(known, format) ?? (reader ? forReader(document, reader) : await byExtension(document));
    if (verdict) verdicts.push([document, verdict]);
  }
  return verdicts;
}
