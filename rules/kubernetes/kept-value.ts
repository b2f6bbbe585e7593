import { listed } from "../../src/base/words.js";
import type { Declaration } from "../../src/graph/configuration.js";
import { type KeepingBlock, type KeptValue, keepersIn, mayKeep } from "../../src/kubernetes/kept.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { annotationKeysOf } from "../../src/kubernetes/routes.js";
import { defineRule, type Finding, type Outcome, severityIf, unchecked, willIf } from "../../src/model/rule.js";
import { splitTraversal } from "../../src/source/syntax.js";
import { formatPath, toJson } from "../../src/value/format.js";
import { at, type Path, textAt } from "../../src/value/value.js";
import { lifecycleArgument } from "../shared/expressions.js";
import { objectsIn } from "../shared/kubernetes.js";

/** GKE Autopilot writes resources into workloads, and leaves such an annotation. */
const AUTOPILOT = "autopilot.gke.io/";

function isIgnored(declaration: Declaration, path: Path): boolean {
  const ignored = lifecycleArgument(declaration, "ignore_changes");
  if (ignored?.kind !== "tuple") return ignored !== undefined;
  return ignored.items.some((item) => {
    const { root, keys } = splitTraversal(item);
    if (root.kind !== "name") return true;
    const steps = [root.name, ...keys.map((key) => (key.kind === "literal" ? String(key.value) : ""))];
    return steps.slice(0, path.length).every((step, index) => step === String(path[index]));
  });
}

function findingOf(
  object: KubeObject,
  keeper: KeepingBlock,
  values: readonly KeptValue[],
  hasSources: boolean,
): Finding {
  const { path, block, inheritsFrom } = keeper;
  const names = listed(values.map((each) => each.names.join(".")));
  const name = textAt(block, "name");
  const subject = name ? `${path.at(-2)} "${name}" of ${object.label}` : object.label;
  const isRefused = at(block, "kind") === "ServiceAccount";
  const outcome = inheritsFrom
    ? `inherit ${names} from "${inheritsFrom}"`
    : `keep ${names}, which its block does not set`;
  const assumption = hasSources ? "" : " This assumes that no dynamic block sets it, and no ignore_changes keeps it.";
  return {
    severity: severityIf(isRefused),
    impact: isRefused ? "apply" : "silent",
    title: `${name ? "The " : ""}${subject} ${willIf(isRefused)} ${outcome}`,
    at: { address: object.owner.address, path },
    why: `The configuration does not set this, so the provider keeps the value that the state has at the same position.${isRefused ? " The server refuses an API group on a ServiceAccount." : assumption}`,
    evidence: values.map((each) => `${each.names.join(".")} = ${toJson(each.value)}`),
    fix: {
      text: inheritsFrom
        ? "Add the new block at the end of the list, or set these values in it."
        : "Set the value that you want. An empty map, such as limits = {}, removes limits or requests. A block that cannot be empty is removed only when the resource is replaced.",
    },
    key: formatPath(path),
  };
}

/** A plan does not show dynamic blocks, which are common in modules, and anywhere for a list such as pull secrets. */
function mayBeDynamic({ exact, module }: Declaration, { lacksBlock, value }: KeptValue): boolean {
  return !exact && lacksBlock && (module.call !== undefined || Array.isArray(value));
}

function judge(object: KubeObject, declaration: Declaration, keeper: KeepingBlock): Outcome | undefined {
  const suspects = keeper.values.filter(({ path }) => !isIgnored(declaration, path));
  if (suspects.length === 0) return undefined;
  const values = suspects.filter((each) => !mayBeDynamic(declaration, each));
  if (values.length > 0) return findingOf(object, keeper, values, declaration.exact);
  return unchecked(object.owner.address, "Without its sources, it is not known whether it keeps a removed block.");
}

function isCandidate({ owner, source, type }: KubeObject): boolean {
  // Admission and the scheduler fill in these fields of a Pod.
  if (source.origin !== "typed" || type === "Pod") return false;
  return (owner.action === "update" || owner.action === "no-op") && mayKeep(owner.after);
}

export const keptValue = defineRule({
  id: "kept-value",
  summary: "A typed resource keeps a value that was removed, or moves it to another block.",
  severity: "error",
  impact: "silent",

  *check(model) {
    const { graph } = model;
    for (const [, object] of objectsIn(model)) {
      const { owner } = object;
      const declaration = isCandidate(object) ? graph.configuration.byAddress.get(owner.block) : undefined;
      if (!declaration) continue;
      const written = { body: declaration.block.body, scope: () => graph.scopeAt(owner.address) };
      for (const keeper of keepersIn(written, owner.before, owner.after)) {
        if (annotationKeysOf(object).some((key) => key.startsWith(AUTOPILOT))) break;
        const outcome = judge(object, declaration, keeper);
        if (outcome) yield outcome;
      }
    }
  },
});
