import { deletesObject } from "../../src/catalog/effects.js";
import { identityOf, successorOf } from "../../src/model/identity.js";
import { defineRule, severityIf, willIf } from "../../src/model/rule.js";
import { creates } from "../../src/plan/plan.js";
import { movedBlock } from "../shared/adoption.js";

export const swappedMove = defineRule({
  id: "swapped-move",
  summary: "A moved block sends an object to the address of another, so it is replaced.",
  severity: "error",
  impact: "silent",

  *check(model) {
    for (const resource of model.resources) {
      const { address, previousAddress, action, type } = resource;
      if (!previousAddress || action !== "replace" || !deletesObject(resource)) continue;
      const [identity, meant] = [identityOf(model, resource, "before"), successorOf(model, resource)];
      if (!identity || meant?.type !== type || !creates(meant)) continue;
      // A move back to its own address, or one that only adds an index, comes from no wrong block.
      const isWritten = previousAddress !== meant.address && previousAddress !== address.replace(/\[0\]$/, "");
      if (!isWritten || identityOf(model, resource, "after")?.key === identity.key) continue;
      yield {
        severity: severityIf(identity.certain),
        title: `Apply ${willIf(identity.certain)} delete ${identity.label}, which is moved to the wrong address`,
        at: { address, label: `was ${previousAddress}` },
        related: [{ address: meant.address, label: "describes that object" }],
        why: `A moved block sends it to ${address}, which has another name. Terraform deletes it there, and creates it again as ${meant.address}.`,
        fix: { text: "Correct the target of the moved block:", blocks: [movedBlock(previousAddress, meant.address)] },
      };
    }
  },
});
