import { failedKeys, type UnknownKeys } from "../../src/graph/repetition.js";
import { defineRule, severityIf } from "../../src/model/rule.js";
import { chainDetails, linkName } from "../shared/chain.js";
import { keysFix, keysPath } from "../shared/keys-fix.js";

const SUBJECTS = { count: "count", for_each: "for_each keys", enabled: "enabled argument" } as const;

function causeOf({ chain, origin, diagnostic, declaration }: UnknownKeys): string {
  const last = chain.at(-1);
  if (origin?.sensitive) return `They come from ${origin.block}, and Terraform refuses a sensitive value as a key.`;
  if (last) return `Terraform needs them while planning, but they depend on ${linkName(last)}, which ${last.note}.`;
  const described = diagnostic?.values.map(({ traversal }) => traversal) ?? [];
  const from = described.length > 0 ? ` They come from ${described.join(" and ")}.` : "";
  const cause = /[Ss]ensitive value/.test(diagnostic?.detail ?? "") ? "is sensitive" : "is not known until apply";
  return `Terraform needs them while planning, but a value that they use ${cause}.${from}${declaration?.exact ? "" : " With the plan and the sources, tfplan-lint can follow that to its origin."}`;
}

export const unknownKeys = defineRule({
  id: "unknown-keys",
  summary: "The plan failed because the keys of a for_each or count are not known.",
  severity: "error",
  impact: "plan",
  withoutPlan: true,
  stopsPlan: true,

  *check({ graph }) {
    for (const keys of failedKeys(graph)) {
      const { address, argument, certain, chain, diagnostic } = keys;
      yield {
        severity: severityIf(certain),
        title: `The plan ${certain ? "fails" : "probably failed"} on the ${SUBJECTS[argument]} of ${address}`,
        at: { address, path: keysPath(keys), shallow: true, logged: diagnostic },
        why: causeOf(keys),
        ...chainDetails(argument, chain),
        fix: keysFix(graph, keys),
      };
    }
  },
});
