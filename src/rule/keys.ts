import type { Link } from "../graph/chain.js";
import type { Graph } from "../graph/graph.js";
import type { UnknownKeys } from "../graph/repetition.js";
import { hclString } from "../plan/format.js";
import { textAt } from "../plan/value.js";
import type { Finding, Pointer } from "./index.js";

export function linkName({ declaration, attribute }: Link): string {
  return declaration.address + (attribute ? `.${attribute}` : "");
}

/** What a chain adds to a finding: a line of evidence and a place for each link. */
export function chainDetails(start: string, chain: readonly Link[]): Pick<Finding, "evidence" | "related"> {
  if (chain.length === 0) return {};
  return {
    evidence: [start, ...chain.map((link) => `← ${linkName(link)}${link.note ? ` ${link.note}` : ""}`)],
    related: chain.map((link): Pointer => {
      const { declaration, argument } = link;
      const { call } = declaration.module;
      // A module's variable gets its value in the call.
      const passed =
        declaration.kind === "variable" && call?.argument(declaration.name.slice(4))
          ? { address: call.address, path: [declaration.name.slice(4)] }
          : {};
      return {
        address: declaration.address,
        path: argument ? [argument] : [],
        ...passed,
        shallow: true,
        label: linkName(link),
      };
    }),
  };
}

/** The rewrite that makes a block's keys known. */
export function keysFix(graph: Graph, { argument, chain, origin }: UnknownKeys): Finding["fix"] {
  if (origin?.sensitive)
    return {
      text: "Iterate over the names alone, and look each secret up by its key:",
      hcl: "for_each = nonsensitive(toset(keys(...)))",
    };
  const waiting = chain.find((link) => link.argument === "depends_on")?.declaration;
  if (waiting) {
    const advice =
      waiting.kind === "module"
        ? "Pass the module the attribute that it needs, which orders only the resources that use it."
        : "Put it on the resources that need the order.";
    return { text: `Remove depends_on from ${waiting.address}. ${advice}` };
  }
  const documents = chain.find(({ declaration }) => declaration.type === "kubectl_path_documents")?.declaration;
  if (documents) {
    const pattern = textAt(graph.instancesOf(documents.address)[0]?.after, "pattern") ?? "manifests/*.yaml";
    const hcl = `for_each  = fileset(path.root, ${hclString(pattern.replace(/^\.\//, ""))})\nyaml_body = templatefile("\${path.root}/\${each.value}", { ... })`;
    return { text: "Key by file name, with one document in each file, and render each with the same variables:", hcl };
  }
  if (argument === "count") {
    const text =
      "Count something that the configuration states. For a switch, pass a boolean in place of testing the value:";
    return { text, hcl: "count = var.enabled ? 1 : 0" };
  }
  const source = chain.findLast(({ declaration }) => declaration.kind === "resource")?.declaration;
  const text = "Use keys that the configuration states, and keep what is computed in the values:";
  if (!source?.repetition) return { text, hcl: `for_each = { ${source?.name.split(".")[1] ?? "first"} = ... }` };
  return { text, hcl: `for_each = { for key, item in ${source.name} : key => item.${origin?.attribute ?? "id"} }` };
}
