// An argument or a block that its parent does not have: misspelt, spelt as in YAML, misplaced, or gone from the provider.
import type { Shape } from "../../../src/kubernetes/schema/typed-shapes.js";
import { braced, type Copy, corrected, type Line, valueRange } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { type Form, formOf, type Refused, shapeAt, shapeInside } from "./members.js";
import { hasMember, resourceTypeAt, type Site } from "./site.js";
import { isSlip, meantBy, offeredIn } from "./spelling.js";

/** Terraform's own names in a resource, for which it offers no correction. */
const META: Record<Form, readonly string[]> = {
  argument: ["count", "depends_on", "for_each", "provider"],
  block: ["lifecycle", "provisioner"],
};

function parentName({ path, parent }: Refused): string {
  if (path.length > 0) return `the ${path.at(-1)} block`;
  return parent.type === "resource" || parent.type === "data"
    ? (parent.labels[0] ?? "")
    : `the ${parent.type} "${parent.labels[0]}"`;
}

function lacks(refused: Refused): string {
  return `${parentName(refused)} has no ${refused.form} ${refused.name}`;
}

function variablesOfCall({ module, blocks: [top] }: Site): string[] {
  const called = top.type === "module" ? module.children.get(`module.${top.labels[0]}`) : undefined;
  const declared = [...(called?.declarations.values() ?? [])];
  return declared.filter(({ kind }) => kind === "variable").map(({ name }) => name.slice("var.".length));
}

function candidatesFor({ site, diagnostic }: Failure, { form, path }: Refused, shape: Shape | undefined): string[] {
  const names = offeredIn(diagnostic);
  for (const [name, mapping] of shape ?? []) if (formOf(mapping) === form) names.push(name);
  if (path.length === 0 && site.blocks[0].type === "resource") names.push(...META[form]);
  if (path.length === 0 && form === "argument") names.push(...variablesOfCall(site));
  return names;
}

function renamed(
  failure: Failure,
  refused: Refused,
  name: string,
  why: string,
  isCertain: boolean,
): Explanation | undefined {
  const { parent, form, nameRange } = refused;
  // An argument can be set only once, so this one was meant as something else.
  if (parent.body.attributes.has(name)) return undefined;
  // A dynamic block's name is also that of its iterator.
  const isDynamic = form === "block" && failure.site.blocks.at(-1)?.type === "dynamic";
  const text = isDynamic ? `Rename it to ${name}, here and where its content uses that name:` : `Rename it to ${name}:`;
  const isOnlyOne = !hasMember(parent.body, name);
  return {
    cause: lacks(refused),
    why,
    fix: corrected(failure, {
      text,
      range: nameRange,
      write: () => name,
      isCertain: isCertain && isOnlyOne && !isDynamic,
    }),
    supplies: { block: parent.range, name },
  };
}

/** The provider's name for a field of the Kubernetes API, such as `image_pull_policy` for `imagePullPolicy`. */
function fromApiName(failure: Failure, refused: Refused, shape: Shape | undefined): Explanation | undefined {
  const bare = refused.name.replaceAll("_", "").toLowerCase();
  for (const [name, mapping] of shape ?? []) {
    if (!mapping || !("field" in mapping) || mapping.field.toLowerCase() !== bare) continue;
    const why = `The provider's name for the Kubernetes field ${mapping.field} is ${name}.`;
    if (formOf(mapping) === refused.form) return renamed(failure, refused, name, why, true);
    const text =
      refused.form === "block"
        ? `Write it as an argument, with an equals sign: ${name} = ...`
        : `Write one ${name} { } block for each entry, with no equals sign.`;
    return { cause: lacks(refused), why, fix: { text } };
  }
  return undefined;
}

/** A member of a block that is around its parent, or directly inside it. */
function misplaced(site: Site, refused: Refused, shape: Shape | undefined): Explanation | undefined {
  const { name, form, path } = refused;
  const inside = [...(shape?.keys() ?? [])].filter((each) => formOf(shapeInside(shape, each)?.get(name)) === form);
  const around = path.map((_, length) => path.slice(0, length));
  const homes = [
    ...around.filter((outer) => formOf(shapeAt(site, outer)?.get(name)) === form),
    ...inside.map((each) => [...path, each]),
  ];
  const [home] = homes;
  if (!home || homes.length > 1) return undefined;
  const place = home.length > 0 ? `the block ${home.join(".")}` : "the resource itself";
  return {
    cause: lacks(refused),
    why: `In ${resourceTypeAt(site)}, ${name} belongs to ${place}.`,
    fix: { text: `Move ${name} ${home.length > path.length ? "into" : "out to"} ${place}.` },
  };
}

/** The backend of a kubernetes_ingress, in a kubernetes_ingress_v1. */
function oldBackend(failure: Failure, refused: Refused, shape: Shape | undefined): Explanation | undefined {
  const { attributes } = refused.parent.body;
  const [service, port] = [attributes.get("service_name"), attributes.get("service_port")];
  const [name, number] = [service && valueRange(service), port && valueRange(port)];
  const { range, header, type } = refused.parent;
  const isOld =
    resourceTypeAt(failure.site) === "kubernetes_ingress_v1" && shape?.has("service") && attributes.size === 2;
  if (!isOld || !name || !number || !range) return undefined;
  const given = port?.expression.kind === "literal" ? String(port.expression.value) : undefined;
  const isNamed = given !== undefined && !/^\d+$/.test(given);
  const write = (copy: Copy): string => {
    const portBlock: Line = { code: `port ${braced([{ name: isNamed ? "name" : "number", code: copy(number) }])}` };
    return `${type} ${braced([{ code: `service ${braced([{ name: "name", code: copy(name) }, portBlock])}` }])}`;
  };
  const text = `Replace the block with this${given === undefined ? ". If the port is a name, write name in place of number" : ""}:`;
  return {
    cause: "its backend is written as in the older kubernetes_ingress",
    why: "kubernetes_ingress_v1 has a service block in place of service_name and service_port.",
    range: header,
    fix: corrected(failure, { text, range, write, isCertain: given !== undefined }),
  };
}

function removedSetting({ blocks: [top] }: Site, refused: Refused): Explanation | undefined {
  const isOurs = top.type === "provider" && ["kubernetes", "helm"].includes(top.labels[0] ?? "");
  if (!isOurs || refused.name !== "load_config_file") return undefined;
  return {
    cause: lacks(refused),
    why: "Version 2 of the provider removed it. The provider now reads a kubeconfig file only if it is given the path.",
    fix: { text: "Delete the line. If it was true, set config_path to your kubeconfig file." },
  };
}

export function unknownMember(failure: Failure, refused: Refused): Explanation | undefined {
  const { site } = failure;
  const shape = shapeAt(site, refused.path);
  // Then the name is right for another version of the provider.
  if (shape?.has(refused.name)) return undefined;
  const known =
    removedSetting(site, refused) ??
    oldBackend(failure, refused, shape) ??
    fromApiName(failure, refused, shape) ??
    misplaced(site, refused, shape);
  if (known) return known;
  const name = meantBy(refused.name, candidatesFor(failure, refused, shape));
  if (!name) return undefined;
  return renamed(failure, refused, name, `It has ${name}, which is spelt almost the same.`, isSlip(name, refused.name));
}
