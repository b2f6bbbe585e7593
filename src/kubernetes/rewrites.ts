// Where the object that the API server gives back differs from the one that it was sent.
import { once } from "../base/memo.js";
import type { Schema } from "../value/schema.js";
import { at, entriesAt, isBlank, isMap, isNumber, listAt, type Path, textAt, type Value } from "../value/value.js";
import type { KubeObject } from "./object.js";
import { formatQuantity, ONE, parseQuantity } from "./quantity.js";
import { schemaOf } from "./schema/built-in.js";
import { readData } from "./schema/data.js";

export type Rewrite = { readonly path: Path } & (
  | { readonly kind: "respelled"; readonly from: string; readonly to: string }
  /** An empty value, which the server does not store. */
  | { readonly kind: "dropped"; readonly value: Value }
  | { readonly kind: "string-data" }
  /** The `dataSource` of a claim, where it is neither a claim nor a snapshot. */
  | { readonly kind: "data-source" }
  | { readonly kind: "line-breaks" }
  /** A map or list that gains a member. */
  | { readonly kind: "extended"; readonly adds: string; readonly byAdmission?: boolean }
);

/** By Go type, the fields whose "", 0 or false the server leaves out or replaces with a default. */
const droppedZeros = once(() => readData<Record<string, string[]>>("dropped-zeros.json"));

const THOUSANDTH = ONE / 1000n;
/** Digits, a fraction and a unit. The server keeps most other spellings as they are, such as `+1`, `01Gi` and `1E6`. */
const PLAIN_QUANTITY = /^(0|[1-9]\d*|)(?:\.(\d+))?[A-Za-z]*$/;

function respelled(value: Value, path: Path, isInResourceList: boolean): Rewrite[] {
  const from = String(value);
  const [quantity, parts] = [parseQuantity(value), PLAIN_QUANTITY.exec(from)];
  if (!quantity || !parts) return [];
  const { nanos, notation } = quantity;
  const rounded = isInResourceList ? ((nanos + THOUSANDTH - 1n) / THOUSANDTH) * THOUSANDTH : nanos;
  // It also keeps a decimal fraction of three or six digits, such as `1.500G`.
  const [, whole, fraction] = parts;
  const isKept =
    notation !== "binary" && Number(whole) > 0 && fraction && fraction.length % 3 === 0 && !fraction.endsWith("000");
  const to = formatQuantity({ nanos: rounded, notation });
  return to === from || (isKept && rounded === nanos) ? [] : [{ kind: "respelled", path, from, to }];
}

export function isDropped(value: Value, field: string, owner: Schema, schema: Schema): boolean {
  if (Array.isArray(value)) return value.length === 0 && schema.type === "array";
  if (isMap(value)) return isBlank(value) && typeof schema.additionalProperties === "object";
  const isZero = value === "" || value === 0 || value === false;
  return isZero && droppedZeros()[owner.goType ?? ""]?.includes(field) === true;
}

function inMember(value: Value, key: string, owner: Schema, path: Path): Rewrite[] {
  const field = owner.properties?.[key];
  if (field)
    return isDropped(value, key, owner, field) ? [{ kind: "dropped", path, value }] : inValue(value, field, path);
  const each = owner.additionalProperties;
  if (typeof each !== "object") return [];
  return each.format === "quantity" ? respelled(value, path, true) : inValue(value, each, path);
}

function inValue(value: Value, schema: Schema, path: Path): Rewrite[] {
  const { format, items } = schema;
  if (format === "quantity") return typeof value === "string" || isNumber(value) ? respelled(value, path, false) : [];
  if (format === "byte" && typeof value === "string" && value.includes("\n")) return [{ kind: "line-breaks", path }];
  if (Array.isArray(value)) return items ? value.flatMap((item, index) => inValue(item, items, [...path, index])) : [];
  return entriesAt(value).flatMap(([key, member]) => inMember(member, key, schema, [...path, key]));
}

/** A map or list to which the server adds a member. That is a difference only if the object sets it. */
interface Addition {
  readonly type: string;
  readonly path: Path;
  readonly adds: string;
  /** It adds nothing if the object has that already, or opts out. */
  isSpared(members: Value, body: Value): boolean;
  /** An admission plugin adds it, which is on by default. */
  readonly byAdmission?: boolean;
}

const hasKey = (key: string) => (members: Value) => at(members, key) !== undefined;

const ADDITIONS: readonly Addition[] = [
  {
    type: "Namespace",
    path: ["metadata", "labels"],
    adds: 'the label "kubernetes.io/metadata.name"',
    isSpared: hasKey("kubernetes.io/metadata.name"),
  },
  {
    type: "DaemonSet",
    path: ["metadata", "annotations"],
    adds: 'the annotation "deprecated.daemonset.template.generation"',
    isSpared: hasKey("deprecated.daemonset.template.generation"),
  },
  {
    type: "Job",
    path: ["spec", "template", "metadata", "labels"],
    adds: 'labels such as "controller-uid"',
    isSpared: (_, body) => Boolean(at(body, "spec", "manualSelector")),
  },
  {
    type: "Secret",
    path: ["data"],
    adds: "the keys of stringData",
    isSpared: (_, body) => entriesAt(body, "stringData").length === 0,
  },
  {
    type: "PersistentVolumeClaim",
    path: ["metadata", "finalizers"],
    adds: 'the finalizer "kubernetes.io/pvc-protection"',
    isSpared: (members) => listAt(members).includes("kubernetes.io/pvc-protection"),
    byAdmission: true,
  },
  {
    type: "Pod",
    path: ["spec", "tolerations"],
    adds: "tolerations for nodes that are not ready",
    // One with no key may tolerate every taint.
    isSpared: (members) =>
      listAt(members).some((each) => textAt(each, "key")?.startsWith("node.kubernetes.io/") ?? true),
    byAdmission: true,
  },
];

function additions({ type, body }: KubeObject): Rewrite[] {
  return ADDITIONS.filter((each) => each.type === type).flatMap(({ path, adds, isSpared, byAdmission }): Rewrite[] => {
    const members = at(body, ...path) ?? null;
    return isBlank(members) || isSpared(members, body) ? [] : [{ kind: "extended", path, adds, byAdmission }];
  });
}

/** A Pod's requests default to its limits, and a LimitRange's default limits to its maximums. */
function filledMaps({ type, body }: KubeObject): Rewrite[] {
  const pairs: [filled: Path, source: Path][] = [];
  for (const index of type === "Pod" ? listAt(body, "spec", "containers").keys() : []) {
    const resources = ["spec", "containers", index, "resources"];
    pairs.push([
      [...resources, "requests"],
      [...resources, "limits"],
    ]);
  }
  for (const index of type === "LimitRange" ? listAt(body, "spec", "limits").keys() : []) {
    const item = ["spec", "limits", index];
    if (at(body, ...item, "type") === "Container")
      pairs.push([
        [...item, "default"],
        [...item, "max"],
      ]);
  }
  return pairs.flatMap(([path, source]): Rewrite[] => {
    const [lacking] = entriesAt(body, ...source).find(([key]) => at(body, ...path, key) === undefined) ?? [];
    if (lacking === undefined || isBlank(at(body, ...path))) return [];
    return [{ kind: "extended", path, adds: `"${lacking}" from ${source.at(-1)}` }];
  });
}

/** By kind, the API groups of the only sources that the server keeps in a `dataSource` with no `dataSourceRef`. */
const DATA_SOURCE_GROUPS = new Map([
  ["PersistentVolumeClaim", ""],
  ["VolumeSnapshot", "snapshot.storage.k8s.io"],
]);

function droppedDataSource({ type, body }: KubeObject): Rewrite[] {
  if (type !== "PersistentVolumeClaim" || !isBlank(at(body, "spec", "dataSourceRef"))) return [];
  const path = ["spec", "dataSource"];
  const kind = textAt(body, ...path, "kind");
  const group = at(body, ...path, "apiGroup") ?? "";
  if (kind === undefined || typeof group !== "string" || DATA_SOURCE_GROUPS.get(kind) === group) return [];
  return [{ kind: "data-source", path }];
}

/** The server stores a custom resource as it is, so only built-in kinds have any. */
export function rewritesOf(object: KubeObject, minor: number): Rewrite[] {
  const { body, kind, type, source } = object;
  const schema = object.builtIn ? schemaOf(source.apiVersion, kind, minor) : undefined;
  if (!schema) return [];
  const rewrites = [
    ...inValue(body, schema, []),
    ...additions(object),
    ...filledMaps(object),
    ...droppedDataSource(object),
  ];
  if (type === "Secret" && entriesAt(body, "stringData").length > 0)
    rewrites.push({ kind: "string-data", path: ["stringData"] });
  return rewrites;
}
