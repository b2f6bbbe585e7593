import { kubectlDocuments } from "../../src/kubernetes/extract.js";
import { textAt } from "../../src/plan/value.js";
import { hclOf } from "../../src/rule/expressions.js";
import { defineRule, listed, unchecked } from "../../src/rule/index.js";

export const kubectlMultiDocument = defineRule({
  id: "kubectl-multi-document",
  summary: "A kubectl_manifest applies only the first of its YAML documents.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check({ resources, graph }) {
    for (const resource of resources) {
      if (resource.type !== "kubectl_manifest" || resource.after === null) continue;
      const documents = kubectlDocuments(graph.after(resource));
      if (!documents)
        yield unchecked(
          resource.address,
          "Its yaml_body is not known until apply, or cannot be read.",
          graph.declaration(resource.address)?.exact ? undefined : "Pass --source to check the known parts.",
        );
      const dropped =
        documents
          ?.slice(1)
          .map((each) => `${textAt(each, "kind") ?? "document"} "${textAt(each, "metadata", "name") ?? "?"}"`) ?? [];
      if (dropped.length === 0) continue;
      const name = resource.block.slice(resource.block.lastIndexOf(".") + 1);
      const declaration = graph.declaration(resource.address);
      // A repeated block's text may use `each`, and a heredoc is too long to repeat.
      const written = declaration?.repetition ? undefined : hclOf(declaration?.argument("yaml_body"));
      const content = written && !written.includes("\n") ? written : "...";
      yield {
        title: `${listed(dropped, 3)} will never be applied`,
        at: { address: resource.address, path: ["yaml_body"], shallow: true },
        why: `yaml_body holds ${dropped.length + 1} documents, and the provider applies the first with no warning.`,
        evidence: dropped.length > 3 ? dropped.slice(0, 50) : [],
        fix: {
          text: "Split the text, with one instance for each document:",
          hcl: `data "kubectl_file_documents" "${name}" {\n  content = ${content}\n}\n\nresource "kubectl_manifest" "${name}" {\n  for_each  = data.kubectl_file_documents.${name}.manifests\n  yaml_body = each.value\n}`,
        },
      };
    }
  },
});
