// A moved block that changes a resource's type. The provider's refusal names the new type, and no address.
import { movesIn } from "../../../src/graph/moves.js";
import { identityOf } from "../../../src/model/identity.js";
import type { Fix, Model } from "../../../src/model/rule.js";
import type { Diagnostic } from "../../../src/plan/plan.js";
import { importBlock } from "../../shared/adoption.js";

const REFUSAL = /^The "(\w+)" resource type does not support moving resource state/;
const ADVICE = "This provider cannot move a resource to another type.";

function fixFor(model: Model, from: string, to: string): Fix {
  const imports: string[] = [];
  for (const resource of model.resources) {
    const identity = [resource.address, resource.block].includes(to) && identityOf(model, resource, "after");
    if (identity) imports.push(importBlock(resource, identity));
  }
  if (imports.length === 0) imports.push(`import {\n  to = ${to}\n  id = "..."\n}`);
  // A removed block names a whole resource, so it has no instance key.
  const whole = from.replace(/\[[^\]]*\]$/, "");
  return {
    text: `${ADVICE} Delete the moved block, and add these to the root module:`,
    blocks: [`removed {\n  from = ${whole}\n  lifecycle {\n    destroy = false\n  }\n}`, ...imports],
  };
}

/** The moves that an error refuses, each with its new address. Without the sources there is one, with no address. */
export function refusedMoves(model: Model, { detail }: Diagnostic): { address: string; fix: Fix }[] {
  const type = REFUSAL.exec(detail)?.[1];
  if (!type) return [];
  const hasType = (address: string): boolean => `.${address}`.includes(`.${type}.`);
  const moves = model.graph.configuration.modules.flatMap((module) =>
    movesIn(module)
      .filter(({ from, to }) => hasType(to) && !hasType(from))
      .map(({ from, to }) => ({
        address: module.prefix + to,
        fix: fixFor(model, module.prefix + from, module.prefix + to),
      })),
  );
  const text = `${ADVICE} Replace each moved block that leads to ${type} with a removed block that has destroy = false, and an import block.`;
  return moves.length > 0 ? moves : [{ address: "", fix: { text } }];
}
