// The YAML and JSON documents that an apply puts into ConfigMaps and Secrets.
import { factsOf } from "../../catalog/index.js";
import type { Graph } from "../../graph/graph.js";
import { applies, type Resource } from "../../plan/plan.js";
import { at, equal, isMap, isUnknown, textAt, type Unknown, type Value } from "../../value/value.js";
import type { Cluster } from "../cluster.js";
import type { KubeObject } from "../object.js";
import { namespaceOf } from "../patches.js";
import { type Expectation, type Format, type Reader, readerOf } from "./readers.js";

interface Entry {
  readonly key: string;
  readonly text: string | Unknown;
  readonly format: Format;
  /** Where the program that reads it is known. Otherwise only the key's extension says what it is. */
  readonly reader?: Expectation & Pick<Reader, "program">;
}

export interface EmbeddedDocument extends Entry {
  readonly owner: Resource;
  /** Absent if the owner only writes data into an object. */
  readonly object?: KubeObject;
  readonly field: string;
}

function formatOf(key: string): Format | undefined {
  if (key.endsWith(".json")) return "JSON";
  return key.endsWith(".yaml") || key.endsWith(".yml") ? "YAML" : undefined;
}

/** A text that is in the cluster already is left out, as this apply does not break it. */
function changedEntries(data: Value | undefined, old: () => Value | undefined, reader: Reader | undefined): Entry[] {
  if (!isMap(data)) return [];
  const entries: Entry[] = [];
  for (const key in data) {
    const expected = reader?.keys.get(key);
    const format = expected?.format ?? formatOf(key);
    const text = data[key];
    if (!format || !(typeof text === "string" || isUnknown(text)) || equal(text, at(old(), key))) continue;
    entries.push({ key, text, format, reader: reader && expected && { ...expected, program: reader.program } });
  }
  return entries;
}

function decoded(text: string | Unknown): string | Unknown {
  return typeof text === "string" ? Buffer.from(text, "base64").toString() : text;
}

function inField({ before }: Cluster, object: KubeObject, field: string): EmbeddedDocument[] {
  const { owner, id, name, namespace, type } = object;
  const reader = type === "ConfigMap" ? readerOf(name, namespace) : undefined;
  const isEncoded = type === "Secret" && field === "data";
  const entries = changedEntries(at(object.body, field), () => at(before.withId(id)[0]?.body, field), reader);
  return entries.map((entry) => ({
    ...entry,
    text: isEncoded ? decoded(entry.text) : entry.text,
    owner,
    object,
    field,
  }));
}

function inPatch(graph: Graph, owner: Resource): EmbeddedDocument[] {
  const { field, kind } = factsOf(owner.type).patch ?? {};
  if (field !== "data" || !applies(owner)) return [];
  const name = kind === "ConfigMap" ? textAt(owner.after, "metadata", 0, "name") : undefined;
  const reader = name ? readerOf(name, namespaceOf(owner)) : undefined;
  const entries = changedEntries(at(graph.after(owner), field), () => at(owner.before, field), reader);
  return entries.map((entry) => ({ ...entry, owner, field }));
}

export function* documentsIn(graph: Graph, cluster: Cluster): Iterable<EmbeddedDocument> {
  const { after, patches } = cluster;
  const hooks = after.hooks.filter(({ type }) => type === "ConfigMap" || type === "Secret");
  for (const object of [...after.ofType("ConfigMap"), ...after.ofType("Secret"), ...hooks]) {
    if (!applies(object.owner) || !object.checkable) continue;
    yield* inField(cluster, object, "data");
    if (object.type === "Secret") yield* inField(cluster, object, "stringData");
  }
  for (const patch of patches) yield* inPatch(graph, patch);
}
