import { cached } from "../../src/base/memo.js";
import { deletesObject } from "../../src/catalog/effects.js";
import { type Identity, identityOf, successorOf } from "../../src/model/identity.js";
import { defineRule, type Fix, type Model, severityIf, willIf } from "../../src/model/rule.js";
import type { Resource } from "../../src/plan/plan.js";
import { importBlock, movedBlock } from "../shared/adoption.js";
import { moveFor } from "../shared/moves.js";
import { areNeighbours } from "../shared/positions.js";

const importsByBlock = new WeakMap<Model, Map<string, string[]>>();

/** A removed block forgets every instance of a block, so each needs its import. */
function importsFor(model: Model, block: string): string[] {
  const known = cached(importsByBlock, model, () => new Map<string, string[]>());
  return cached(known, block, () =>
    model.graph.instancesOf(block).flatMap((old) => {
      const next = successorOf(model, old);
      const identity = next && needsImport(next) ? identityOf(model, next, "after") : undefined;
      return next && identity ? importBlock(next, identity, old) : [];
    }),
  );
}

function needsImport({ action, importing }: Resource): boolean {
  return action === "create" && !importing;
}

function moveFix(model: Model, old: Resource, next: Resource, certain: boolean): Fix {
  const { from, to, safe, taken } = moveFor(model, old, next);
  const hcl = movedBlock(from, to);
  return {
    text: safe
      ? "Add this to the root module, then plan again:"
      : "If no environment still uses the old address, add this to the root module. Do the same for everything else that moved:",
    blocks: [hcl],
    edit: certain && safe && !taken ? { kind: "append", hcl } : undefined,
  };
}

function forgetFix(model: Model, old: Resource, next: Resource, identity: Identity): Fix {
  const imports = needsImport(next) ? [importBlock(next, identity, old)] : [];
  // A removed block names a whole resource, and never one that is still declared.
  if (model.graph.declaration(old.address)) {
    const then = imports.length > 0 ? ". Then add the rest to the root module" : "";
    return {
      text: `Run the command in the comment, so that Terraform forgets each old address${then}:`,
      blocks: [`# terraform state rm '${old.address.replaceAll("'", "'\\''")}'`, ...imports],
    };
  }
  return {
    text:
      imports.length > 0
        ? "A moved block cannot change the type. Add these to the root module, then plan again:"
        : "Make Terraform forget the old address instead of destroying it:",
    blocks: [`removed {\n  from = ${old.block}\n  lifecycle {\n    destroy = false\n  }\n}`, ...imports],
    groupBlocks: importsFor(model, old.block),
  };
}

export const destructiveRename = defineRule({
  id: "destructive-rename",
  summary: "A change of address destroys the real object that the new address stands for.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const old of model.resources) {
      const next = old.action === "delete" && deletesObject(old) ? successorOf(model, old) : undefined;
      const identity = next && identityOf(model, next, "after");
      if (!next || !identity || areNeighbours(model, old, next)) continue;
      // The plan does not say which provider a removed block used.
      const sameProvider = model.providers.isCertain(old);
      const certain = identity.certain && sameProvider;
      const canMove = old.type === next.type && next.action === "create";
      yield {
        severity: severityIf(certain),
        title: `Apply ${willIf(certain)} delete ${identity.label}`,
        at: { address: next.address, label: `was ${old.address}` },
        why: `Its address changed from ${old.address}, so Terraform destroys it and creates a new one, in either order.${sameProvider ? "" : " This assumes that both use one provider configuration."}`,
        fix: canMove ? moveFix(model, old, next, sameProvider) : forgetFix(model, old, next, identity),
      };
    }
  },
});
