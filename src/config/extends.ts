import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { isDirectory } from "../base/paths.js";
import { at, entriesAt, isMap, newMap, type Value, type ValueMap } from "../value/value.js";

export const FILE_NAMES = [".tfplan-lint.yaml", ".tfplan-lint.yml"];

/** Looks in `node_modules`, here and above. A package's `main` and `exports` are ignored, as they name code. */
function inPackages(name: string, folder: string): string | undefined {
  const path = join(folder, "node_modules", name);
  if (existsSync(path)) return path;
  return dirname(folder) === folder ? undefined : inPackages(name, dirname(folder));
}

/** The YAML file that an entry of `extends` names, or why there is none. */
export function findExtended(name: string, folder: string): { path: string } | { problem: string } {
  if (name.includes("://"))
    return {
      problem: `"${name}" is a URL, and nothing is downloaded. Copy the file here, or install it as a package.`,
    };
  const isPath = name.startsWith(".") || isAbsolute(name);
  const found = isPath ? resolve(folder, name) : inPackages(name, folder);
  if (found === undefined) {
    const remedy = existsSync(join(folder, name)) ? `For the file, write "./${name}".` : "Install the package.";
    return { problem: `"${name}" is not in node_modules. ${remedy}` };
  }
  if (!existsSync(found)) return { problem: `"${name}" does not exist. A path starts from the folder of this file.` };
  if (isDirectory(found)) {
    const path = FILE_NAMES.map((each) => join(found, each)).find((each) => existsSync(each));
    return path ? { path } : { problem: `"${name}" has no ${FILE_NAMES[0]}. Name one of its YAML files.` };
  }
  return /\.ya?ml$/.test(found)
    ? { path: found }
    : { problem: `"${name}" is not a YAML file, and only those are read.` };
}

/** Merges two maps key by key. A key that is left empty changes nothing. */
function byKey(base: Value | undefined, over: Value, merge: (old: Value, next: Value, key: string) => Value): ValueMap {
  const merged = newMap(entriesAt(base));
  for (const [key, next] of entriesAt(over)) {
    const old = at(merged, key) ?? null;
    if (next !== null) merged[key] = old === null ? next : merge(old, next, key);
  }
  return merged;
}

/** The later file's items come first, as the first entry of `ignore` that matches gives the reason. */
function joined(old: Value, next: Value): Value {
  return Array.isArray(old) && Array.isArray(next) ? [...new Set([...next, ...old])] : next;
}

function mergedRule(old: Value, next: Value): Value {
  const inFull = (setting: Value): Value => (isMap(setting) ? setting : newMap([["severity", setting || "off"]]));
  return byKey(inFull(old), inFull(next), (before, after, key) =>
    key === "options" && isMap(after) ? newMap([...entriesAt(before), ...entriesAt(after)]) : after,
  );
}

/** The settings of a later file over those of an earlier one. */
export function mergedSettings(base: Value, over: Value): Value {
  return byKey(base, over, (old, next, key) => {
    if (key === "rules") return byKey(old, next, mergedRule);
    return key === "external" ? byKey(old, next, joined) : joined(old, next);
  });
}
