import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod";
import { InputError } from "../base/errors.js";
import { nearName } from "../base/nearest.js";
import { realPath, shownPath } from "../base/paths.js";
import { listed } from "../base/words.js";
import type { Rule } from "../model/rule.js";
import { readText } from "../source/files.js";
import { positionOf } from "../source/syntax.js";
import { at, entriesAt, listAt, type Path, textAt, type Value } from "../value/value.js";
import { yamlOffsets } from "../value/yaml.js";
import { Config } from "./config.js";
import { FILE_NAMES, findExtended, mergedSettings } from "./extends.js";
import { type Settings, settingsSchema } from "./schema.js";
import { isScopedId } from "./suppressions.js";

/** The nearest configuration file in a folder or above it, up to the repository's root. */
export function findConfig(directory: string): string | undefined {
  const found = FILE_NAMES.map((name) => join(directory, name)).find((path) => existsSync(path));
  const isTop = dirname(directory) === directory || existsSync(join(directory, ".git"));
  return found ?? (isTop ? undefined : findConfig(dirname(directory)));
}

/** The keys that a JSON Schema allows at a path. */
function keysAt(schema: Value | undefined, [step, ...rest]: Path): string[] {
  return [schema, ...listAt(schema, "anyOf")].flatMap((branch) => {
    if (step === undefined) return entriesAt(branch, "properties").map(([key]) => key);
    const inner = typeof step === "number" ? at(branch, "items") : at(branch, "properties", step);
    return inner ? keysAt(inner, rest) : [];
  });
}

function unknownKeyProblem(key: string, path: Path, schema: z.ZodType): string {
  const meant = nearName(key, keysAt(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) as Value, path));
  return `"${key}" is not ${path.join() === "rules" ? "a rule" : "a known key"}.${meant ? ` Did you mean "${meant}"?` : ""}`;
}

function wrongValueProblem(given: Value | undefined, path: Path, allowed: string[]): string {
  const meant = nearName(String(given), allowed);
  const advice = meant ? `Did you mean "${meant}"?` : `It can be ${listed(allowed, 6).replace(" and ", " or ")}.`;
  return `"${given}" is not valid for ${path.at(-1)}. ${advice}`;
}

function describe(
  issue: z.core.$ZodIssue,
  above: Path,
  schema: z.ZodType,
  data: Value,
): { path: Path; problem: string } {
  const path = [...above, ...(issue.path as Path)];
  const given = at(data, ...path);
  if (issue.code === "invalid_union") {
    const [inner] = issue.errors.at(typeof given === "object" && given !== null ? -1 : 0) ?? [];
    if (inner) return describe(inner, path, schema, data);
  }
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    return { path: [...path, key], problem: unknownKeyProblem(key, path, schema) };
  }
  if (path.join() === "version") return { path, problem: "this release reads only version 1. Upgrade tfplan-lint." };
  if (issue.code === "invalid_value")
    return { path, problem: wrongValueProblem(given, path, issue.values.map(String)) };
  return { path, problem: `${path.join(".") || "the file"}: ${issue.message.replace("Invalid input: ", "")}.` };
}

/** A configuration never loads code, since a pull request can edit it. So it may name rules that this run lacks. */
function unloadedRules(data: Value, rules: readonly Rule[]): string[] {
  const named = new Set(entriesAt(data, "rules").map(([id]) => id));
  for (const entry of listAt(data, "ignore")) named.add(textAt(entry, "rule") ?? "");
  return [...named].filter((id) => isScopedId(id) && !rules.some((rule) => rule.id === id));
}

/** The settings of one file, or those that a program passes. */
interface Layer {
  readonly data: Value;
  /** Where its relative paths start. */
  readonly folder: string;
  refuse(where: Path, problem: string): InputError;
}

function validated({ data, refuse }: Layer, rules: readonly Rule[]): Settings {
  const schema = settingsSchema(rules, unloadedRules(data, rules));
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const { path, problem } = describe(result.error.issues[0] as z.core.$ZodIssue, [], schema, data);
  throw refuse(path, problem);
}

function readLayer(path: string, name: string): Layer {
  const text = readText(path, name);
  if (text === undefined)
    throw new InputError(`${name} does not exist, so nothing was checked. Check the path of the configuration.`);
  const refuse = (offset: number, problem: string): InputError =>
    new InputError(`${name}:${positionOf({ path, text }, offset).line}: ${problem}`);

  const document = parseDocument(text, { prettyErrors: false, merge: true });
  const [error] = document.errors;
  if (error) throw refuse(error.pos[0], `this is not valid YAML (${error.message}).`);
  let data: Value;
  try {
    data = document.toJS() ?? {};
  } catch (cause) {
    throw refuse(0, `this is not valid YAML (${(cause as Error).message}). Quote a pattern that starts with *.`);
  }
  const folder = dirname(realPath(path));
  return { data, folder, refuse: (where, problem) => refuse(yamlOffsets(text, where)?.[0] ?? 0, problem) };
}

/** Each name under `extends`, which is one name or a list, and where it is written. */
function extendedNames(settings: Settings): { name: string; where: Path }[] {
  const names = settings.extends ?? [];
  if (typeof names === "string") return [{ name: names, where: ["extends"] }];
  return names.map((name, index) => ({ name, where: ["extends", index] }));
}

/** Merges a layer over all that it extends. Each is checked alone first, so that an error has the right file and line. */
function configOf(top: Layer, start: readonly string[], rules: readonly Rule[], cwd: string): Config {
  const files = new Set(start);
  let data: Value = {};

  function add(layer: Layer, above: readonly string[]): void {
    for (const { name, where } of extendedNames(validated(layer, rules))) {
      const found = findExtended(name, layer.folder);
      if ("problem" in found) throw layer.refuse(where, found.problem);
      const path = realPath(found.path);
      const chain = [...above, path];
      if (above.includes(path))
        throw layer.refuse(where, `extends has a cycle: ${chain.map((each) => shownPath(cwd, each)).join(" → ")}.`);
      // A file that two others extend is applied once, so that it does not undo the first of them.
      if (files.has(path)) continue;
      files.add(path);
      add(readLayer(path, shownPath(cwd, found.path)), chain);
    }
    data = mergedSettings(data, layer.data);
  }

  add(top, start);
  return new Config(validated({ ...top, data }, rules), unloadedRules(data, rules), [...files]);
}

/** Settings that a program passes in place of a file. */
export function configFrom(settings: object, rules: readonly Rule[], cwd: string): Config {
  const refuse = (_: Path, problem: string): InputError => new InputError(`The configuration is not valid: ${problem}`);
  return configOf({ data: settings as Value, folder: cwd, refuse }, [], rules, cwd);
}

export function loadConfig(path: string, rules: readonly Rule[], cwd: string): Config {
  return configOf(readLayer(path, shownPath(cwd, path)), [realPath(path)], rules, cwd);
}
