import { isBase64 } from "../../value/schema-formats.js";
import { all, required, type TypeChecks } from "./checks.js";
import type { Field } from "./field.js";
import { DATA_KEY } from "./syntax.js";

/** The most that a ConfigMap or a Secret can hold. */
export const MOST_DATA_BYTES = 1024 * 1024;

function keys(map: Field): void {
  for (const entry of map.items) {
    const key = String(entry.key);
    if (DATA_KEY.test(key)) continue;
    const [problem, fix] = [`key "${key}" is not valid`, "Rename the key."];
    entry.refuse({ kind: "syntax", problem, rule: DATA_KEY.rule, fix, wording: DATA_KEY.wording(key) });
  }
}

function encodingOf({ schema }: Field): "base64" | "utf8" {
  return schema?.format === "byte" ? "base64" : "utf8";
}

/** Where both maps have a key, the server keeps the entry of the second. */
function keysAndSize(root: Field, ...maps: Field[]): void {
  const entries = new Map(maps.flatMap(({ items }) => items).map((entry) => [entry.key, entry]));
  let bytes = 0;
  for (const entry of entries.values()) bytes += Buffer.byteLength(entry.text ?? "", encodingOf(entry));
  for (const map of maps) keys(map);
  if (bytes <= MOST_DATA_BYTES) return;
  root.get("data").refuse({
    kind: "range",
    problem: `data has ${bytes} bytes`,
    rule: "It can hold at most 1 MiB.",
    fix: "Split it into several objects, or keep the data in a volume.",
    wording: "Too long",
  });
}

function configMap(root: Field): void {
  const [data, binary] = [root.get("data"), root.get("binaryData")];
  keysAndSize(root, data, binary);
  for (const entry of binary.items) {
    if (data.written(entry.key) === undefined) continue;
    const [problem, rule] = [`key "${entry.key}" is in both data and binaryData`, "A key may be in only one of them."];
    entry.refuse(
      { kind: "duplicate", problem, rule, fix: "Remove one.", wording: "duplicate of key present in" },
      data.get(entry.key),
    );
  }
}

function entryOf(secret: Field, key: string): Field {
  const plain = secret.get("stringData", key);
  const encoded = secret.get("data", key);
  return plain.isAbsent && !encoded.isAbsent ? encoded : plain;
}

function isJsonObject(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && !Array.isArray(value);
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}

function registryLogin(entry: Field): void {
  const { text } = entry;
  if (text === undefined || (encodingOf(entry) === "base64" && !isBase64(text))) return;
  if (isJsonObject(Buffer.from(text, encodingOf(entry)).toString())) return;
  entry.refuse({
    kind: "syntax",
    problem: `key "${entry.key}" does not hold a JSON object`,
    rule: "A Secret of this type must hold a Docker configuration file. Do not encode it twice.",
    fix: 'Give it JSON such as {"auths": {"<registry>": {"auth": "<base64 of user:password>"}}}.',
    wording: "<secret contents redacted>",
  });
}

const KEYS_BY_TYPE = new Map([
  ["kubernetes.io/dockerconfigjson", [".dockerconfigjson"]],
  ["kubernetes.io/dockercfg", [".dockercfg"]],
  ["kubernetes.io/tls", ["tls.crt", "tls.key"]],
  ["kubernetes.io/ssh-auth", ["ssh-privatekey"]],
]);

function needsKey(entry: Field, type: Field): void {
  // The server moved the old stringData to data, where an update that drops it from stringData leaves it.
  if (entry.isAbsent && entry.reading.old?.get("stringData").isEmpty === false) return;
  entry.refuse(
    {
      kind: "required",
      problem: `key "${entry.key}" is missing`,
      rule: `A Secret of type ${type.text} needs it.`,
      fix: "Add the key, or use the type Opaque.",
      wording: `data[${entry.key}]: Required value`,
    },
    type,
  );
}

function fitsType(secret: Field): void {
  const type = secret.get("type");
  for (const key of KEYS_BY_TYPE.get(type.text ?? "") ?? []) {
    const entry = entryOf(secret, key);
    if (entry.isAbsent || (key === "ssh-privatekey" && entry.isEmpty)) needsKey(entry, type);
    if (key.startsWith(".docker")) registryLogin(entry);
  }
  if (
    type.is("kubernetes.io/basic-auth") &&
    entryOf(secret, "username").isAbsent &&
    entryOf(secret, "password").isAbsent
  )
    needsKey(entryOf(secret, "password"), type);
  if (type.is("kubernetes.io/service-account-token"))
    required(
      secret.get("metadata", "annotations", "kubernetes.io/service-account.name"),
      "A token must name its ServiceAccount.",
    );
}

export const DATA_CHECKS: TypeChecks = {
  "v1.ConfigMap": configMap,
  "v1.Secret": all((secret) => keysAndSize(secret, secret.get("data"), secret.get("stringData")), fitsType),
};
