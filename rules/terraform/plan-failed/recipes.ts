// Advice that needs only the text of an error, for when the sources are missing or say nothing more.
import type { Fix, Model } from "../../../src/model/rule.js";
import type { Diagnostic } from "../../../src/plan/plan.js";
import { toolOf } from "../../../src/plan/tool.js";

interface Recipe {
  /** What the error's summary and detail, on two lines, must match. */
  readonly error: RegExp;
  /** What the head of its block must match, and its line of code. */
  readonly block?: RegExp;
  readonly code?: RegExp;
  /** `name` is the first group of `error`. */
  fix(name: string): Fix;
}

const RELEASE = /^resource "helm_release"/;
const PROVIDER = /^provider "helm"/;
const SINCE_3 = "Since version 3, the Helm provider";

const RECIPES: readonly Recipe[] = [
  {
    error: /^Unsupported block type\nBlocks of type "(set|set_list|set_sensitive)"/,
    block: RELEASE,
    code: /^\s*dynamic\b/,
    fix: (name) => ({
      text: `${SINCE_3} takes ${name} as a list. Replace the dynamic block with a for expression over its for_each, and join it to any other entries with concat:`,
      hcl: `${name} = [for key, value in ... : { name = key, value = value }]`,
    }),
  },
  {
    error: /^Unsupported block type\nBlocks of type "(set|set_list|set_sensitive)"/,
    block: RELEASE,
    fix: (name) => ({
      text: `${SINCE_3} takes ${name} as one list. Replace all the ${name} blocks of the release with it, or require version "~> 2.17":`,
      hcl: `${name} = [\n  { name = "...", value = ... },\n]`,
    }),
  },
  {
    error: /^Unsupported block type\nBlocks of type "(postrender|kubernetes|experiments)"/,
    block: /^(resource "helm_release"|provider "helm")/,
    fix: (name) => ({
      text: `${SINCE_3} takes ${name} as an argument. Add an equals sign here and to each block inside it, such as exec:`,
      hcl: `${name} = {`,
    }),
  },
  {
    error: /^Unsupported block type\nBlocks of type "registry"/,
    block: PROVIDER,
    fix: () => ({
      text: `${SINCE_3} takes one list in place of the registry blocks:`,
      hcl: 'registries = [\n  { url = "...", username = ..., password = ... },\n]',
    }),
  },
  {
    error: /^Invalid index\n.*An object only supports looking up attributes by name/,
    code: /\bhelm_release\.\S+\.metadata(\[0\]|\.0)/,
    fix: () => ({ text: `${SINCE_3} gives metadata as an object. Remove the index after "metadata".` }),
  },
  {
    error:
      /^Unsupported argument\nAn argument named "(set|set_list|set_sensitive|postrender|kubernetes|experiments|registries)"/,
    block: /^(resource "helm_release"|provider "helm")/,
    fix: (name) => ({
      text: `The argument ${name} needs version 3 of the Helm provider. Require it, and run terraform init -upgrade:`,
      hcl: 'helm = {\n  source  = "hashicorp/helm"\n  version = "~> 3.0"\n}',
    }),
  },
  {
    error: /missing in charts\/ directory/,
    fix: () => ({
      text: "Run helm dependency build in the chart's folder before the plan, or set dependency_update = true.",
    }),
  },
  {
    error: /^API did not recognize GroupVersionKind/,
    fix: () => ({
      text: "Check the object's apiVersion and kind. If they are right, its CRD must exist before the plan: first apply what installs the CRD, with -target.",
    }),
  },
  {
    error: /^Get "http:\/\/localhost\/.*connection refused/,
    fix: () => ({
      text: "The provider has no cluster, so it tried localhost. Set its host or config_path. If those depend on a resource that changes, first apply that resource with -target.",
    }),
  },
  {
    error: /Call to function "yamldecode" failed: .*unexpected extra content after value/,
    fix: () => ({
      text: 'yamldecode reads one document, and this text goes on after the first. Put each document in its own file, with no "---" at its end.',
    }),
  },
  {
    error: /^Invalid argument name\nArgument names must not be quoted/,
    fix: () => ({
      text: "Only a map has quoted keys. If the lines around this one are a map, such as labels, add an equals sign before its opening brace. If not, remove the quotes.",
    }),
  },
  {
    error: /^Output refers to sensitive values/,
    fix: () => ({ text: "If the output is meant to hold the secret, add this to its block:", hcl: "sensitive = true" }),
  },
  {
    error: /has lifecycle\.prevent_destroy/,
    fix: () => ({ text: "Undo the change that destroys it, or remove prevent_destroy if you want to destroy it." }),
  },
];

export function recipeFor({ summary, detail, context = "", code = "" }: Diagnostic): Fix | undefined {
  for (const recipe of RECIPES) {
    const found = recipe.error.exec(`${summary}\n${detail}`);
    if (found && (recipe.block?.test(context) ?? true) && (recipe.code?.test(code) ?? true))
      return recipe.fix(found[1] ?? "");
  }
  return undefined;
}

/** The command that applies one resource before the others. */
export function targetFirst({ plan }: Model, text: string, address: string): Fix {
  const program = toolOf(plan) === "opentofu" ? "tofu" : "terraform";
  return { text, hcl: `${program} apply -target='${address.replaceAll("'", "'\\''")}'` };
}
