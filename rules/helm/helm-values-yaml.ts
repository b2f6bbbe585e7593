import type { Graph } from "../../src/graph/graph.js";
import type { Release } from "../../src/helm/release.js";
import { isUnusable, type ValuesItem } from "../../src/helm/values.js";
import { defineRule, type Finding, type Outcome, type Pointer, unchecked } from "../../src/model/rule.js";
import { hclString, kindOf } from "../../src/value/format.js";
import { writtenAt } from "../shared/expressions.js";

type Explanation = Pick<Finding, "why" | "evidence" | "fix">;

const ENCODE: Finding["fix"] = {
  text: "Build the document with yamlencode, or quote the values that the template inserts:",
  hcl: "key: ${jsonencode(value)}",
};

function explain(graph: Graph, at: Pointer, { document, text, sensitive }: ValuesItem): Explanation {
  const { error, value = null } = document ?? {};
  const shown = typeof text === "string" && !sensitive ? text : undefined;
  if (error) {
    const evidence = shown === undefined ? [] : [shown.split("\n")[error.line - 1] ?? ""];
    return { why: `On its line ${error.line}, ${error.message}.`, evidence, fix: ENCODE };
  }
  if (shown === undefined || !/^\S+\.(ya?ml|tpl|tftpl|json)$/.test(shown))
    return { why: `It is a ${kindOf(value)}, and Helm needs the text of a mapping.`, fix: ENCODE };
  const file = writtenAt(graph, at)?.match(/^".*"$/)?.[0] ?? hclString(shown);
  return {
    why: "It is the name of a file, and Helm needs the text of a mapping.",
    fix: { text: "Pass the file's content:", hcl: `values = [file(${file})]` },
  };
}

function judge(graph: Graph, { resource: { address, action }, label }: Release, item: ValuesItem): Outcome {
  const name = `values[${item.index}]`;
  const error = item.document?.error;
  if (error && (!error.certain || action === "no-op"))
    return unchecked(address, `${name} could not be read, because ${error.message}.`);
  const at = { address, path: ["values", item.index], sensitive: item.sensitive };
  return { title: `Apply will fail to read ${name} of ${label}`, at, ...explain(graph, at, item), key: name };
}

export const helmValuesYaml = defineRule({
  id: "helm-values-yaml",
  summary: "An item of values is not a YAML mapping.",
  severity: "error",
  impact: "apply",
  withoutPlan: true,

  *check({ releases, graph }) {
    for (const release of releases.after.values()) {
      const { address } = release.resource;
      for (const argument of release.values.open) {
        const remedy = graph.declaration(address)?.exact ? undefined : "Pass --source to check the known parts.";
        yield unchecked(address, `Its ${argument} is not known until apply.`, remedy);
      }
      for (const item of release.values.items.filter(isUnusable)) yield judge(graph, release, item);
    }
  },
});
