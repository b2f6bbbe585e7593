// The Kubernetes provider has its own names for fields, writes each block as a list, and keeps many numbers as strings.
// This gives the object that it sends for a resource.
import {
  isBlank,
  isMap,
  isUnknown,
  newMap,
  numberFrom,
  opaque,
  UNKNOWN,
  type Value,
  type ValueMap,
} from "../value/value.js";
import {
  type BlockMapping,
  type Scalar,
  type ScalarMapping,
  shapeNamed,
  type TypedKind,
} from "./schema/typed-shapes.js";

const DECIMAL = /^[-+]?\d+$/;
const OCTAL = /^[0-7]+$/;

/** Text that cannot be converted stays as it is, for a check to report. */
function fromText(text: string, as: Scalar): Value {
  switch (as) {
    case "string":
      return text;
    case "boolean":
      return text === "true" || text === "false" ? text === "true" : text;
    case "integer":
    case "int-or-string":
      return DECIMAL.test(text) ? numberFrom(text) : text;
    case "octal":
      return OCTAL.test(text) ? Number.parseInt(text, 8) : text;
    case "base64":
      return Buffer.from(text).toString("base64");
  }
}

function holdsOnlyText(value: Value): boolean {
  if (Array.isArray(value)) return value.every((item) => typeof item === "string");
  if (!isMap(value)) return false;
  for (const key in value) if (typeof value[key] !== "string") return false;
  return true;
}

function toScalars(value: Value, as: Scalar): Value {
  if (typeof value === "string") return fromText(value, as);
  if (value === null) return value;
  // Maps and lists of text, such as labels, are sent as they are, and are most of an object.
  if (as === "string" && holdsOnlyText(value)) return value;
  if (isUnknown(value)) return as === "base64" ? opaque(value) : value;
  if (Array.isArray(value)) return value.map((item) => toScalars(item, as));
  // Sources have not been through Terraform's conversions, so `80` may stand for "80".
  if (!isMap(value)) return fromText(String(value), as);
  const map = newMap();
  for (const key in value) map[key] = toScalars(value[key] as Value, as);
  return map;
}

function addScalars(object: ValueMap, value: Value, { field, as, omitZero }: ScalarMapping): void {
  const converted = toScalars(value, as);
  if (!omitZero || (converted !== 0 && converted !== false)) object[field] = converted;
}

/** The first of a list of blocks, or a nested attribute, which is in no list. */
function onlyBlock(value: Value): Value {
  return Array.isArray(value) ? (value[0] ?? null) : value;
}

/** The field that the provider sends for each type of an autoscaler's target. It ignores the other two. */
const TARGET_AMOUNTS = new Map([
  ["Value", "value"],
  ["AverageValue", "averageValue"],
  ["Utilization", "averageUtilization"],
]);

function dropIgnoredAmounts(target: ValueMap): void {
  if (typeof target.type !== "string") return;
  for (const [type, field] of TARGET_AMOUNTS) if (type !== target.type) delete target[field];
}

function toObject(block: Value, shape: string): Value {
  if (isUnknown(block)) return block;
  // State has null for a block with nothing in it.
  const object = newMap();
  if (isMap(block)) addFields(object, block, shape);
  if (shapeNamed(shape).has("average_value")) dropIgnoredAmounts(object);
  return object;
}

function toObjects(value: Value, { as, shape }: BlockMapping): Value {
  if (as === "objects" && Array.isArray(value)) return value.map((block) => toObject(block, shape));
  return toObject(onlyBlock(value), shape);
}

function addFlattened(object: ValueMap, block: Value, shape: string): void {
  if (isMap(block)) addFields(object, block, shape);
  if (!isUnknown(block)) return;
  for (const mapping of shapeNamed(shape).values()) {
    if (mapping && mapping.as !== "flattened") object[mapping.field] = opaque(block);
  }
}

function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function addFields(object: ValueMap, block: ValueMap, shapeName: string): void {
  const shape = shapeNamed(shapeName);
  for (const name in block) {
    const value = block[name] as Value;
    const mapping = isBlank(value) ? null : shape.get(name);
    if (mapping === null) continue;
    // Another version of the provider has this attribute. What it sends for it is not known, but is not nothing.
    if (mapping === undefined) object[camelCase(name)] ??= UNKNOWN;
    else if (mapping.as === "flattened") addFlattened(object, onlyBlock(value), mapping.shape);
    else if ("shape" in mapping) object[mapping.field] = toObjects(value, mapping);
    else addScalars(object, value, mapping);
  }
}

/** The object that the provider sends. The plain `data` of a Secret is its `stringData`. */
export function toApiShape(attributes: ValueMap, { apiVersion, kind, shape }: TypedKind): ValueMap {
  const object = newMap();
  object.apiVersion = apiVersion;
  object.kind = kind;
  addFields(object, attributes, shape);
  return object;
}
