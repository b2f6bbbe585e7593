import { factsOf } from "../catalog/index.js";
import type { Plan, Resource } from "../plan/plan.js";
import { parseJson } from "../value/assemble.js";
import { eitherMask, type Mask, maskAt } from "../value/mask.js";
import { at, eachLeaf, entriesAt, isMap, isNumber, listAt, textAt, type Value, type ValueMap } from "../value/value.js";
import { readYaml } from "../value/yaml.js";
import { decodingOf, isDistinctive, looksPlain } from "./looks.js";
import { maskByName } from "./named.js";
import { isSettingName } from "./names.js";
import type { Secrets } from "./secrets.js";
import { shapedSecrets } from "./shapes.js";

/** The data inside a string that is JSON or several lines of YAML. */
export function documentsIn(text: string): Value[] {
  const json = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (json !== undefined) return [json];
  if (!/^[ \t-]*"?[\w./-]+"?:(\s|$)/m.test(text) || !text.includes("\n") || text.length > 1_000_000) return [];
  const documents = readYaml(text);
  return documents.some(({ error }) => error)
    ? []
    : documents.map(({ value }) => value).filter((value) => isMap(value) || Array.isArray(value));
}

/** Whether a value that is kept with secrets looks like an ordinary setting, by its name and its text. */
function isSetting(name: string, text: string): boolean {
  return isSettingName(name) && looksPlain(decodingOf(text) ?? text);
}

/** A document is marked as a whole for one secret in it, so the rest of it may be quite ordinary. */
function addDocument(secrets: Secrets, document: Value, declared: boolean): void {
  eachLeaf(document, (leaf, path) => {
    if (typeof leaf !== "string" && !isNumber(leaf)) return;
    if (looksPlain(String(leaf))) secrets.addIncidental(String(leaf));
    else addAll(secrets, leaf, false, String(path.at(-1)));
  });
  addMasked(secrets, document, maskByName(document), declared);
}

/** Adds every text and number in a value. `name` is the name that the value itself has. */
export function addAll(secrets: Secrets, value: Value | undefined, declared: boolean, name = ""): void {
  eachLeaf(value, (leaf, path) => {
    if (typeof leaf !== "string" && !isNumber(leaf)) return;
    const text = String(leaf);
    const documents = documentsIn(text);
    if (!declared && isSetting(String(path.at(-1) ?? name), text)) secrets.addIncidental(text);
    else secrets.add(text, declared && documents.length === 0);
    for (const document of documents) addDocument(secrets, document, declared);
    addShaped(secrets, text);
  });
}

export function addMasked(secrets: Secrets, value: Value | undefined, mask: Mask, declared: boolean, name = ""): void {
  if (mask === true) addAll(secrets, value, declared, name);
  else if (mask)
    for (const step in mask)
      addMasked(secrets, at(value, Array.isArray(value) ? Number(step) : step), mask[step], declared, step);
}

/** Adds the secrets that their shape gives away, so that they stay hidden where they are cut out of that shape. */
export function addShaped(secrets: Secrets, value: Value | undefined): void {
  eachLeaf(value, (leaf) => {
    if (typeof leaf !== "string") return;
    for (const { start, end } of shapedSecrets(leaf)) {
      const secret = leaf.slice(start, end);
      if (isDistinctive(secret)) secrets.add(secret, false);
    }
  });
}

/** The names of `set` entries must stay readable, though the provider may mark them with the values. */
function addSetEntries(secrets: Secrets, argument: string, entries: Value | undefined, mask: Mask): void {
  for (const [index, item] of listAt(entries).entries()) {
    // Provider 2 marks all of `set` for one sensitive entry.
    const declared = argument !== "set" || mask !== true;
    if (argument === "set_sensitive" || maskAt(mask, index, "value"))
      addAll(secrets, at(item, "value"), declared, textAt(item, "name"));
  }
}

/** The provider marks the whole of `yaml_body`, whatever it holds. */
function addManifest(secrets: Secrets, side: Value): void {
  const body = textAt(side, "yaml_body");
  for (const { value } of body ? readYaml(body) : []) {
    addMasked(secrets, value, maskByName(value), false);
    for (const field of listAt(side, "sensitive_fields"))
      addAll(secrets, at(value, ...String(field).split(".")), false);
  }
}

function addMarked(secrets: Secrets, { type, sensitive }: Resource, side: ValueMap): void {
  const generated = factsOf(type).generatesSecrets === true;
  for (const name in sensitive === true ? side : sensitive) {
    const mask = maskAt(sensitive, name);
    if (type === "helm_release" && name.startsWith("set")) addSetEntries(secrets, name, side[name], mask);
    else addMasked(secrets, side[name], mask, generated);
  }
}

function addSide(secrets: Secrets, resource: Resource, side: ValueMap): void {
  const { type } = resource;
  if (type === "kubectl_manifest") addManifest(secrets, side);
  else addMarked(secrets, resource, side);
  for (const name of factsOf(type).secret ?? []) {
    if (type === "helm_release") addSetEntries(secrets, name, side[name], true);
    else addAll(secrets, side[name], false);
  }
  addMasked(secrets, side, maskByName(side), false);
}

export function collectFromResource(secrets: Secrets, resource: Resource): void {
  const { before, after } = resource;
  if (isMap(after)) addSide(secrets, resource, after);
  if (isMap(before) && before !== after) addSide(secrets, resource, before);
  if (resource.action !== "no-op") addShaped(secrets, after);
}

/** `configuration` holds defaults and literal arguments unmarked. */
function addConfigured(secrets: Secrets, module: Value | undefined, given: (name: string) => Value | undefined): void {
  for (const [name, variable] of entriesAt(module, "variables")) {
    const values = [at(variable, "default") ?? null, given(name) ?? null];
    if (at(variable, "sensitive") === true) addAll(secrets, values, true);
    else for (const value of values) addMasked(secrets, { [name]: value }, maskByName({ [name]: value }), false);
  }
  for (const resource of listAt(module, "resources")) {
    for (const item of listAt(resource, "expressions", "set_wo", "constant_value"))
      addAll(secrets, at(item, "value"), true);
  }
  for (const [, call] of entriesAt(module, "module_calls")) {
    addConfigured(secrets, at(call, "module"), (name) => at(call, "expressions", name, "constant_value"));
  }
}

export function collectFromPlan(secrets: Secrets, plan: Plan): void {
  addConfigured(secrets, at(plan.configuration, "root_module"), (name) => plan.variables[name]);
  addMasked(secrets, plan.variables, maskByName(plan.variables), false);
  addShaped(secrets, plan.variables);
  for (const resources of [plan.changes, plan.unplanned, plan.drift])
    for (const resource of resources) collectFromResource(secrets, resource);
  for (const { before, after, sensitive } of plan.outputs) {
    for (const value of [before, after])
      addMasked(secrets, value, eitherMask(sensitive || undefined, maskByName(value)), false);
  }
}
