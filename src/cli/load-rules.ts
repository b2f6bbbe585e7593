import { existsSync } from "node:fs";
import { register } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { AnyRule } from "../api/rule.js";
import { InputError } from "../base/errors.js";
import { isDirectory } from "../base/paths.js";

/**
 * Node's own hook for resolving imports, which makes two things work. A package of rules is looked for from the
 * working directory, and not from where the command is installed. And a rule can import `defineRule` where tfplan-lint
 * is no dependency of the project, as in the Action.
 */
const HOOKS = `
let from;
export function initialize(url) { from = url; }
export async function resolve(name, context, next) {
  if (name.startsWith("tfplan-lint-rules:")) return next(name.slice(name.indexOf(":") + 1), { ...context, parentURL: from });
  try {
    return await next(name, context);
  } catch (error) {
    if (name !== "tfplan-lint") throw error;
    return { url: "data:text/javascript,export const defineRule = (rule) => rule;", shortCircuit: true };
  }
}`;

async function importModule(name: string): Promise<Record<string, unknown>> {
  const isFile = /^[./]|\.[cm]?[jt]s$/.test(name) && (existsSync(name) || !existsSync(join("node_modules", name)));
  if (isFile && !existsSync(name))
    throw new InputError(`${name} does not exist, so nothing was checked. Check the path after --rules.`);
  try {
    return await import(isFile ? pathToFileURL(resolve(name)).href : `tfplan-lint-rules:${name}`);
  } catch (cause) {
    if (isDirectory(name) && (isFile || !existsSync(join("node_modules", name))))
      throw new InputError(`${name} is a folder, so nothing was checked. Give --rules each file, or a package.`);
    const message = cause instanceof Error ? cause.message : String(cause);
    throw new InputError(`The rules in ${name} could not be loaded (${message}), so nothing was checked.`, { cause });
  }
}

function looksLikeRule(value: unknown): boolean {
  return typeof value === "object" && value !== null && ("id" in value || "check" in value);
}

/** The default export, which is a rule or a list of them. Without one, every export that is either. */
function rulesIn(module: Record<string, unknown>): unknown[] {
  const main = module.default;
  if (Array.isArray(main)) return main;
  if (looksLikeRule(main)) return [main];
  // The exports of a CommonJS module are all in its default.
  return Object.values(typeof main === "object" && main !== null ? main : module)
    .flat()
    .filter(looksLikeRule);
}

/** Imports the modules of `--rules`. The library checks that what they export are rules. */
export async function loadRules(names: readonly string[]): Promise<AnyRule[]> {
  if (names.length === 0) return [];
  register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data: pathToFileURL(resolve("rules.js")).href });
  const rules: unknown[] = [];
  for (const name of names) {
    const found = rulesIn(await importModule(name));
    if (found.length === 0)
      throw new InputError(`${name} exports no rule, so nothing was checked. Export a rule, or a list of rules.`);
    rules.push(...found);
  }
  return rules as AnyRule[];
}
