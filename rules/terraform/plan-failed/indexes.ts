// An index that finds nothing, that is missing, or that the value does not take.
import { splitReference } from "../../../src/evaluate/references.js";
import type { Declaration } from "../../../src/graph/configuration.js";
import { type Expression, type Range, textOf } from "../../../src/source/syntax.js";
import { hclString } from "../../../src/value/format.js";
import { at, isMap } from "../../../src/value/value.js";
import { corrected } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { literalText } from "./hidden.js";
import { meantBy } from "./spelling.js";
import { sourcesOf, valueAt } from "./values.js";

/** The step of a reference that Terraform underlines. */
interface Step {
  readonly failure: Failure;
  /** What the step is taken from, such as `a.b` of `a.b[0].c`. */
  readonly target: Expression;
  readonly targetRange: Range;
  readonly key: Expression;
  /** The reference with all its later steps. */
  readonly whole: Range;
  readonly declaration: Declaration;
  /** The steps from the declaration to the target. */
  readonly path: readonly Expression[];
}

function stepAt(failure: Failure): Step | undefined {
  const { expressions, module, range } = failure.site;
  const step = expressions.at(-1);
  if (step?.kind !== "get" || !step.target.range || step.range?.end !== range.end) return undefined;
  let whole: Expression = step;
  for (const outer of expressions.toReversed()) if (outer.kind === "get" && outer.target === whole) whole = outer;
  const split = splitReference(step.target, new Set());
  const declaration = split && module.declarations.get(split.target);
  // Anything but a plain reference may hold a secret, and so cannot be named in a sentence.
  if (!whole.range || !declaration) return undefined;
  const { target, key } = step;
  return { failure, target, targetRange: step.target.range, key, whole: whole.range, declaration, path: split.keys };
}

/** Whether the state has an empty list there, in a resource that this plan changes. */
function isEmptyInState({ failure, declaration, path }: Step): boolean {
  const steps = path.map((key) =>
    key.kind === "literal" && typeof key.value === "number" ? key.value : (literalText(key) ?? ""),
  );
  return failure.model.graph.instancesOf(declaration.address).some(({ action, before, key }) => {
    const value = at(before, ...(key === undefined ? steps : steps.slice(1)));
    return action === "update" && Array.isArray(value) && value.length === 0;
  });
}

function whyEmpty(step: Step, name: string): string {
  const { declaration, path } = step;
  if (declaration.repetition === "count" && path.length === 0)
    return `The count of ${declaration.address} is 0 in this plan, so it has no instance.`;
  if (isEmptyInState(step))
    return `The list is empty in the state. This plan updates ${declaration.address}, but the provider plans to keep the list as it is, so Terraform reads the old value.`;
  return `${name} has no items while Terraform plans, so no index can find one.`;
}

function emptyList(step: Step): Explanation {
  const { failure, declaration, whole } = step;
  const name = textOf(step.targetRange);
  // A template refuses null.
  const fallback = failure.site.expressions.some(({ kind }) => kind === "template") ? '""' : "null";
  const later = isEmptyInState(step) ? " If the apply fills the list, the next plan has the value." : "";
  return {
    cause: `${name} is empty`,
    why: whyEmpty(step, name),
    related: [{ address: declaration.address, label: declaration.name }],
    fix: corrected(failure, {
      text: `Allow for the empty list.${later} This gives ${fallback} while it is empty, so check that what uses the value accepts that:`,
      range: whole,
      write: (copy) => `try(${copy(whole)}, ${fallback})`,
    }),
  };
}

function missingKey({ failure, target, targetRange, key }: Step): Explanation | undefined {
  const [written, map] = [literalText(key), valueAt(failure, target)];
  // Without the plan, the values of root variables are only a guess.
  const isGuess =
    failure.model.plan.input !== "plan" && sourcesOf(failure, target).some(({ isRootVariable }) => isRootVariable);
  if (!written || !key.range || !isMap(map) || isGuess || written in map) return undefined;
  const meant = meantBy(written, Object.keys(map));
  if (!meant) return undefined;
  return {
    cause: `${textOf(targetRange)} has no key "${written}"`,
    why: `It has "${meant}", which is spelt almost the same.`,
    fix: corrected(failure, { text: "If you mean that key, write:", range: key.range, write: () => hclString(meant) }),
  };
}

function invalidIndex(step: Step): Explanation | undefined {
  const { failure, targetRange, declaration, path } = step;
  const { diagnostic, site } = failure;
  if (diagnostic.detail.includes("the collection has no elements")) return emptyList(step);
  if (
    diagnostic.detail.startsWith("Elements of a set") &&
    step.key.kind === "literal" &&
    typeof step.key.value === "number"
  ) {
    return {
      cause: `${textOf(targetRange)} is a set, which has no positions`,
      why: "Only a list can be indexed by a number.",
      fix: corrected(failure, {
        text: "Convert it to a list. Its order is Terraform's own, not the one that you wrote:",
        range: targetRange,
        write: (copy) => `tolist(${copy(targetRange)})`,
      }),
    };
  }
  const isMetadata = declaration.type === "helm_release" && literalText(path.at(-1)) === "metadata";
  if (!isMetadata || !diagnostic.detail.includes("not by numeric index")) return missingKey(step);
  return {
    cause: "the metadata of a release is no list in Helm provider 3",
    why: "Version 2 gave metadata as a list of one object. Version 3 gives the object itself.",
    fix: corrected(failure, { text: "Remove the index:", range: site.range, write: () => "", isCertain: true }),
  };
}

/** An attribute that is read from a list of blocks, as in `metadata.name`. */
function unindexedBlock({ failure, targetRange, declaration, path }: Step): Explanation | undefined {
  const name = literalText(path.at(-1));
  if (!name) return undefined;
  return {
    cause: `${name} is a list, and needs an index`,
    why: `The provider gives ${name} as a list of objects, even if there is only one.`,
    fix: corrected(failure, {
      text: "To read the first one, add [0]:",
      range: targetRange,
      write: (copy) => `${copy(targetRange)}[0]`,
      isCertain: name === "metadata" && /^(kubernetes|helm)_/.test(declaration.type),
    }),
  };
}

function missingInstanceKey(failure: Failure): Explanation | undefined {
  const { range, module, declaration } = failure.site;
  const name = textOf(range);
  const repetition = module.declarations.get(name)?.repetition;
  if (!repetition) return undefined;
  const isParallel = declaration?.repetition === repetition;
  if (repetition === "for_each" && !isParallel) return undefined;
  const own = repetition === "count" ? "count.index" : "each.key";
  const text = isParallel
    ? "If both blocks have the same instances, pick the matching one:"
    : "Pick an instance. This is the first, and [*] in its place gives a list of all:";
  return {
    cause: `the reference to ${name} names no instance`,
    why: `${name} has ${repetition}, so it stands for all its instances, and only one instance has attributes.`,
    fix: corrected(failure, { text, range, write: () => `${name}[${isParallel ? own : 0}]` }),
  };
}

export function wrongIndex(failure: Failure): Explanation | undefined {
  const { summary, detail } = failure.diagnostic;
  if (summary === "Missing resource instance key") return missingInstanceKey(failure);
  const step = stepAt(failure);
  if (!step) return undefined;
  if (summary === "Invalid index") return invalidIndex(step);
  const isListOfObjects = /is represented by a list of objects|^Can't access attributes on a list of objects/.test(
    detail,
  );
  return isListOfObjects ? unindexedBlock(step) : undefined;
}
