// What is known, without a provider's schema, of the arguments and blocks that a block takes.
import { type Mapping, type Shape, shapeNamed, typedKind } from "../../../src/kubernetes/schema/typed-shapes.js";
import type { Diagnostic } from "../../../src/plan/plan.js";
import type { Block, Range } from "../../../src/source/syntax.js";
import { blockName, pathOf, resourceTypeAt, type Site } from "./site.js";

export type Form = "argument" | "block";

/** The argument or block that Terraform does not expect. */
export interface Refused {
  readonly name: string;
  readonly form: Form;
  readonly nameRange: Range;
  readonly parent: Block;
  /** The names of the nested blocks that it is in. */
  readonly path: readonly string[];
}

export function refusedMember({ summary }: Diagnostic, { blocks, attribute, range }: Site): Refused | undefined {
  const [last, parent] = [blocks.at(-1), blocks.at(-2)];
  if (summary === "Unsupported argument" && attribute && last && range.start === attribute.range?.start)
    return { name: attribute.name, form: "argument", nameRange: range, parent: last, path: pathOf(blocks) };
  if (summary !== "Unsupported block type" || !last || !parent) return undefined;
  const nameRange = last.type === "dynamic" ? { ...range, start: range.start + 1, end: range.end - 1 } : range;
  return { name: blockName(last), form: "block", nameRange, parent, path: pathOf(blocks.slice(0, -1)) };
}

/** The argument or block that an error says is required and not there. */
export function missingMember({ detail }: Diagnostic): string | undefined {
  return /^(?:The argument|At least \d+) "([^"]+)" (?:is|blocks are) required/.exec(detail)?.[1];
}

export function formOf(mapping: Mapping | null | undefined): Form | undefined {
  if (!mapping) return undefined;
  return "shape" in mapping ? "block" : "argument";
}

export function shapeInside(shape: Shape | undefined, name: string): Shape | undefined {
  const mapping = shape?.get(name);
  return mapping && "shape" in mapping ? shapeNamed(mapping.shape) : undefined;
}

/** The members of a nested block in a typed resource of the Kubernetes provider. */
export function shapeAt(site: Site, path: readonly string[]): Shape | undefined {
  const kind = typedKind(resourceTypeAt(site));
  let shape = kind && shapeNamed(kind.shape);
  for (const name of path) shape = shapeInside(shape, name);
  return shape;
}

/** A block of Helm provider 2 that is an argument in version 3. */
export interface HelmMember {
  readonly block: string;
  readonly argument: string;
  /** For a list, the members that each entry must have and those that it may have. */
  readonly entry?: { readonly required: readonly string[]; readonly optional: readonly string[] };
}

const SET_ENTRY = { required: ["name", "value"], optional: ["type"] };
const OF_RELEASE: readonly HelmMember[] = [
  { block: "set", argument: "set", entry: SET_ENTRY },
  { block: "set_sensitive", argument: "set_sensitive", entry: SET_ENTRY },
  { block: "set_list", argument: "set_list", entry: { ...SET_ENTRY, optional: [] } },
  { block: "postrender", argument: "postrender" },
];
const OF_PROVIDER: readonly HelmMember[] = [
  { block: "kubernetes", argument: "kubernetes" },
  { block: "experiments", argument: "experiments" },
  { block: "registry", argument: "registries", entry: { required: ["url", "username", "password"], optional: [] } },
];

export function helmMember(
  { blocks: [top] }: Site,
  { name, form, path }: Pick<Refused, "name" | "form" | "path">,
): HelmMember | undefined {
  if (path.length > 0) return undefined;
  const [label] = top.labels;
  if (top.type === "provider" && label === "helm") return OF_PROVIDER.find((each) => each[form] === name);
  return label === "helm_release" || label === "helm_template"
    ? OF_RELEASE.find((each) => each[form] === name)
    : undefined;
}
