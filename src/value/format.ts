import { ExactNumber, isMap, isUnknown, type Path, type Value } from "./value.js";

export const AFTER_APPLY = "(known after apply)";
export const SENSITIVE = "(sensitive)";

/** JSON with exact numbers. An unknown part is written as a string that says so. */
export function toJson(value: Value): string {
  if (isUnknown(value)) return `"${AFTER_APPLY}"`;
  if (value instanceof ExactNumber) return value.digits;
  if (Array.isArray(value)) return `[${value.map(toJson).join(",")}]`;
  if (!isMap(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${toJson(item)}`);
  return `{${members.join(",")}}`;
}

/** A path as Terraform writes one: `metadata[0].labels["app.kubernetes.io/name"]`. */
export function formatPath(path: Path): string {
  let text = "";
  for (const step of path) {
    if (typeof step === "string" && /^[A-Za-z_][\w-]*$/.test(step)) text += text ? `.${step}` : step;
    else text += `[${JSON.stringify(step)}]`;
  }
  return text;
}

/** A quoted HCL string that evaluates to exactly this text. */
export function hclString(text: string): string {
  const quoted = JSON.stringify(text);
  if (!/[\\{]/.test(quoted)) return quoted;
  return quoted
    .replace(/\\./g, (sequence) => ({ "\\b": "\\u0008", "\\f": "\\u000c" })[sequence] ?? sequence)
    .replace(/[$%](?=\{)/g, "$&$&");
}

export function kindOf(value: Value): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "list";
  if (value instanceof ExactNumber) return "number";
  return typeof value === "object" ? "map" : typeof value;
}
