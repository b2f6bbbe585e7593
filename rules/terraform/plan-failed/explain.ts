import type { Explanation, Failure } from "./explanation.js";
import { wrongIndex } from "./indexes.js";
import { wrongInstances } from "./instances.js";
import { refusedManifest } from "./manifests.js";
import { refusedMember } from "./members.js";
import { noCluster } from "./no-cluster.js";
import { misspelt, undeclared, unquotedKey } from "./references.js";
import { blockForArgument } from "./to-argument.js";
import { argumentForBlock } from "./to-blocks.js";
import { unknownMember } from "./unknown-member.js";
import { wrongType } from "./wrong-type.js";

function unexpectedMember(failure: Failure): Explanation | undefined {
  const refused = refusedMember(failure.diagnostic, failure.site);
  if (!refused) return undefined;
  // Terraform has the name, in the other form.
  const otherForm = refused.form === "block" ? blockForArgument : argumentForBlock;
  const hasName = failure.diagnostic.detail.includes("Did you mean to define");
  return otherForm(failure, refused) ?? (hasName ? undefined : unknownMember(failure, refused));
}

/** Each gives nothing for an error of another kind, and where it is not sure of the cause. */
const EXPLAINERS = [
  unexpectedMember,
  wrongInstances,
  wrongType,
  unquotedKey,
  undeclared,
  misspelt,
  wrongIndex,
  noCluster,
  refusedManifest,
];

export function explain(failure: Failure): Explanation | undefined {
  for (const explainer of EXPLAINERS) {
    const explanation = explainer(failure);
    if (explanation) return explanation;
  }
  return undefined;
}
