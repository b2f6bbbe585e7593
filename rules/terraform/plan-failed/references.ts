// A reference to something that is not declared, and a key that Terraform takes for a reference.
import { splitReference } from "../../../src/evaluate/references.js";
import type { Module } from "../../../src/graph/configuration.js";
import { type Expression, type Range, splitTraversal, textOf } from "../../../src/source/syntax.js";
import { type Copy, corrected } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { literalText } from "./hidden.js";
import { holds, type Site } from "./site.js";
import { meantBy, offeredIn } from "./spelling.js";

const UNDECLARED = /^(Invalid reference$|Reference to undeclared )/;
/** Words joined by dots and slashes, as in `app.kubernetes.io/name`. */
const DOTTED = /^[\w-]+([./][\w-]+)+$/;
const REFERENCE_ROOTS = new Set(["var", "local", "module", "data", "each", "count"]);
/** What people write for `var` and `local`. */
const VALUE_PREFIXES = new Set(["var", "vars", "variable", "variables", "local", "locals"]);

/** The key of an object that a site is in, unless that has parentheses. */
function keyAround({ expressions, range }: Site): Range | undefined {
  for (const expression of expressions) {
    for (const { key, range: whole } of expression.kind === "object" ? expression.entries : []) {
      if (holds(key.range, range) && key.range?.start === whole?.start) return key.range;
    }
  }
  return undefined;
}

/** Such a key is more likely a reference with a mistake in it. */
function startsAsReference({ module }: Site, key: string): boolean {
  const [root = ""] = key.split(/[./]/);
  const provider = `${root.split("_")[0]}_`;
  const isType = root.includes("_") && [...module.declarations.values()].some(({ type }) => type.startsWith(provider));
  return isType || REFERENCE_ROOTS.has(root) || VALUE_PREFIXES.has(root);
}

/** Whether a key can only have been meant as that text. */
function isPlainlyText({ expressions, blocks }: Site, key: string): boolean {
  // Its first word can be the variable of a loop.
  if (expressions.some(({ kind }) => kind === "for")) return false;
  if (key.includes("/")) return true;
  // It can be a misspelt iterator or a resource that is gone. Inside other values, `image.tag` can mean a nested map.
  const isNested = expressions[0]?.kind !== "object" || expressions.filter(({ kind }) => kind === "object").length > 1;
  return !isNested && !/^[^.]*_/.test(key) && !blocks.some(({ type }) => type === "dynamic");
}

export function unquotedKey(failure: Failure): Explanation | undefined {
  const { summary } = failure.diagnostic;
  const range = keyAround(failure.site);
  // terraform fmt takes the slash for a division too, and puts spaces around it.
  const key = range ? textOf(range).replaceAll(" / ", "/") : "";
  if (!range || !DOTTED.test(key)) return undefined;
  // Terraform gets as far as this error only if the reference exists.
  if (summary === "Ambiguous attribute key") {
    return {
      cause: `the key ${key} has no parentheses`,
      why: "Terraform cannot tell whether the key is this text, or the value that it refers to.",
      range,
      fix: corrected(failure, {
        text: "To use the value as the key, put it in parentheses:",
        range,
        write: () => `(${key})`,
      }),
    };
  }
  if (!UNDECLARED.test(summary) || startsAsReference(failure.site, key)) return undefined;
  return {
    cause: `the key ${key} has no quotes`,
    why: "Without quotes, Terraform reads a dot as a reference to a resource, and a slash as a division.",
    range,
    fix: corrected(failure, {
      text: "Put the key in quotes:",
      range,
      write: () => `"${key}"`,
      isCertain: isPlainlyText(failure.site, key),
    }),
  };
}

/** The start of a traversal that names a declaration, such as `var.region` of `var.region.name`. */
function targetOf(site: Site): { name: string; range: Range } | undefined {
  const traversal = site.expressions.findLast(({ kind }) => kind === "get" || kind === "name");
  const split = traversal && splitReference(traversal, new Set());
  if (!split) return traversal?.kind === "name" ? { name: traversal.name, range: site.range } : undefined;
  let head: Expression | undefined = traversal;
  for (const _ of split.keys) head = head?.kind === "get" ? head.target : undefined;
  return head?.range && { name: split.target, range: head.range };
}

/** A resource's address without `data.` and without the version at the end of its type. */
function withoutVariant(name: string): string {
  return name.replace(/^data\./, "").replace(/_v\d\w*\./, ".");
}

function splitName(name: string): { prefix: string; label: string } {
  const dot = name.lastIndexOf(".");
  return { prefix: name.slice(0, Math.max(dot, 0)), label: name.slice(dot + 1) };
}

/** The declaration that has the same name and another prefix, or else the same prefix and almost the same name. */
function declarationMeant(module: Module, name: string, own: string | undefined): string | undefined {
  const { prefix, label } = splitName(name);
  const declared = [...module.declarations.values()].filter(
    (each) => each.name !== own && !["output", "provider", "check"].includes(each.kind),
  );
  const isValue = prefix === "" || VALUE_PREFIXES.has(prefix);
  const same = declared.filter((each) =>
    isValue
      ? ["var", "local"].some((kind) => each.name === `${kind}.${label}`)
      : withoutVariant(each.name) === withoutVariant(name),
  );
  if (same.length > 0) return same.length === 1 ? same[0]?.name : undefined;
  const siblings = declared.map((each) => splitName(each.name)).filter((each) => each.prefix === prefix);
  const near = meantBy(
    label,
    siblings.map((each) => each.label),
  );
  return near && `${prefix}.${near}`;
}

export function undeclared(failure: Failure): Explanation | undefined {
  const { site, diagnostic } = failure;
  const target = UNDECLARED.test(diagnostic.summary) ? targetOf(site) : undefined;
  if (!target || site.module.declarations.has(target.name)) return undefined;
  const meant = declarationMeant(site.module, target.name, site.declaration?.name);
  if (!meant) return undefined;
  // A reference is a key only in parentheses.
  const key = keyAround(site);
  const write = (copy: Copy): string => (key ? `(${copy(key, [{ range: target.range, text: meant }])})` : meant);
  return {
    cause: `${target.name} is not declared`,
    why: `${site.module.call ? "This module" : "The root module"} declares ${meant}, which is written almost the same.`,
    range: target.range,
    related: [{ address: site.module.prefix + meant, label: meant }],
    fix: corrected(failure, { text: `If you mean ${meant}, write:`, range: key ?? target.range, write }),
  };
}

/** The outputs of the module call that an expression names. */
function outputsOf({ module }: Site, call: Expression): string[] {
  const { root, keys } = splitTraversal(call);
  const isCall = root.kind === "name" && root.name === "module" && keys.length <= 2;
  const called = isCall ? module.children.get(`module.${literalText(keys[0])}`) : undefined;
  const outputs = [...(called?.declarations.values() ?? [])].filter(({ kind }) => kind === "output");
  // A second key is that of an instance only if the call has instances.
  return keys.length === (called?.call?.repetition ? 2 : 1)
    ? outputs.map(({ name }) => name.slice("output.".length))
    : [];
}

const MISSPELT = new Map([
  ["Unsupported attribute", "attribute"],
  ["Call to unknown function", "function"],
  ["Invalid resource type", "resource type"],
  ["Invalid data source", "data source"],
]);

/** A misspelt attribute, output, function or resource type. */
export function misspelt(failure: Failure): Explanation | undefined {
  const { site, diagnostic } = failure;
  const noun = MISSPELT.get(diagnostic.summary);
  const word = /^[."]?([\w-]+)"?$/.exec(textOf(site.range))?.[1];
  if (!noun || !word) return undefined;
  const step = site.expressions.at(-1);
  const outputs = step?.kind === "get" ? outputsOf(site, step.target) : [];
  const meant = meantBy(word, [...offeredIn(diagnostic), ...outputs]);
  if (!meant) return undefined;
  const text = `If you mean ${meant}, write it here${site.attribute ? "" : " and in each reference to this block"}:`;
  return {
    cause: `there is no ${outputs.length > 0 ? "output" : noun} ${word}`,
    why: `There is ${meant}, which is spelt almost the same.`,
    fix: corrected(failure, { text, range: site.range, write: (copy) => copy(site.range).replace(word, meant) }),
  };
}
