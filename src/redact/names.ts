import type { Mask } from "../plan/mask.js";
import { cached } from "../plan/memo.js";
import { isMap, newMap, type Value } from "../plan/value.js";

const SECRET =
  /(pass(word|wd|phrase)|secret|token|(private|api|secret|access|master|license|encryption)[-_.]?key|credentials?|connection[-_]?string)$/i;
/** These hold the name of a secret, or a switch. */
const REFERENCE =
  /existing|^(use|create|enable|automount|generate|skip|require|manage|pass)[-_A-Z]|(pull|tls|from)[-_]?secret|\/.*secret$|^secret$/i;

const verdicts = new Map<string, boolean>();

export function isSecretName(name: string): boolean {
  if (verdicts.size > 50_000) verdicts.clear();
  return cached(verdicts, name, () => SECRET.test(name) && (/^pass(w|p)/i.test(name) || !REFERENCE.test(name)));
}

/** Marks what is a secret by its name or place, as providers often fail to. */
export function maskByName(value: Value | undefined): Mask {
  if (typeof value !== "object" || !(Array.isArray(value) || isMap(value))) return undefined;
  const members = value as Record<string, Value>;
  const namedSecret = typeof members.name === "string" && "value" in members && isSecretName(members.name);
  let mask: Record<string, Mask> | undefined;
  for (const key in members) {
    const member = members[key];
    let below: Mask;
    if (typeof member === "string")
      below = (member !== "" && (isSecretName(key) || (namedSecret && key === "value"))) || undefined;
    else if (member !== null && members.kind === "Secret" && (key === "data" || key === "stringData")) below = true;
    else below = maskByName(member);
    if (!below) continue;
    mask ??= newMap() as Record<string, Mask>;
    mask[key] = below;
  }
  return mask;
}
