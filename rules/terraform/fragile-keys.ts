import { fragileKeys as findFragileKeys } from "../../src/graph/repetition.js";
import { defineRule } from "../../src/model/rule.js";
import { chainDetails, linkName } from "../shared/chain.js";
import { keysFix, keysPath } from "../shared/keys-fix.js";

export const fragileKeys = defineRule({
  id: "fragile-keys",
  summary: "A for_each or count plans only while another resource is in the state.",
  severity: "warning",
  impact: "later",
  withoutPlan: true,

  *check({ graph }) {
    for (const keys of findFragileKeys(graph)) {
      const { address, argument, chain, origin } = keys;
      const last = chain.at(-1);
      if (!last) continue;
      const subject = `The ${argument === "enabled" ? "enabled argument" : argument} of ${address}`;
      const when = origin?.block === last.declaration.address ? "is replaced" : "changes";
      yield {
        title: origin?.sensitive
          ? `${subject} will probably fail, because it is sensitive`
          : `${subject} will fail to plan in a new environment`,
        impact: origin?.sensitive ? "plan" : "later",
        at: { address, path: keysPath(keys), shallow: true },
        why: origin?.sensitive
          ? `It comes from ${linkName(last)}, and Terraform refuses a sensitive value as a key.`
          : `It depends on ${linkName(last)}, which is known only once that resource is in the state. The plan also fails whenever ${last.declaration.address} ${when}.`,
        ...chainDetails(argument, chain),
        fix: keysFix(graph, keys),
      };
    }
  },
});
