import type { Graph } from "../../src/graph/graph.js";
import { type Release, sendsWriteOnly } from "../../src/helm/release.js";
import { defineRule, type Finding, type Outcome, severityIf, unchecked } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { at, isBlank, isUnknown } from "../../src/value/value.js";

function dropped({ resource: { address }, label }: Release, revision: number): Finding {
  return {
    title: `This upgrade will drop the set_wo values of ${label}`,
    at: { address, path: ["set_wo_revision"], shallow: true },
    why: "The provider sends them only when set_wo_revision increases, and Helm forgets what an upgrade does not send.",
    fix: { text: "Increase the revision with every change to the release:", hcl: `set_wo_revision = ${revision + 1}` },
  };
}

function ignored({ resource: { address }, label }: Release, revision: number): Finding {
  return {
    title: `The set_wo values of ${label} will be ignored`,
    at: { address, path: ["set_wo"], shallow: true, sensitive: true },
    why: "The provider sends them only when set_wo_revision is above 0.",
    fix: {
      text: "Add a revision, and increase it with every change to the release:",
      hcl: `set_wo_revision = ${revision + 1}`,
    },
  };
}

/** Whether an unknown `set_wo` has entries. The plan alone shows only what it refers to, which may be an empty list. */
function hasEntries(graph: Graph, address: string): boolean | undefined {
  const references = graph.referencedValues(address, "set_wo");
  if (references.some((value) => typeof value === "string" || (isUnknown(value) && value.hints.direct))) return true;
  return references.every(isBlank) ? false : undefined;
}

function judge(graph: Graph, release: Release): Outcome | undefined {
  const { resource, attributes } = release;
  const { address, action } = resource;
  if (!graph.declaration(address)?.argument("set_wo") || sendsWriteOnly(resource)) return undefined;
  const revision = Number(at(attributes, "set_wo_revision") ?? 0);
  const entries = graph.configured(address, "set_wo");
  const staysInstalled = revision > 0 && (!applies(resource) || at(attributes, "reuse_values") === true);
  if (isBlank(entries) || staysInstalled) return undefined;
  const isUsed = isUnknown(entries) && revision === 0 ? hasEntries(graph, address) : true;
  if (isUsed === undefined) return unchecked(address, "It is not known whether set_wo has entries.", "Pass --source.");
  if (!isUsed) return undefined;
  const finding = action === "update" && revision > 0 ? dropped(release, revision) : ignored(release, revision);
  return { ...finding, severity: severityIf(!isUnknown(entries)) };
}

export const helmSetWo = defineRule({
  id: "helm-set-wo",
  summary: "Write-only values are ignored or dropped because set_wo_revision is not raised.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check({ releases, graph }) {
    for (const release of releases.after.values()) {
      const outcome = judge(graph, release);
      if (outcome) yield outcome;
    }
  },
});
