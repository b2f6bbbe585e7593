// An argument or a block that its parent does not have: misspelt, spelt as in YAML, misplaced, or gone from the provider.
import type { Shape } from "../../../src/kubernetes/schema/typed-shapes.js";
import { type Block, positionOf } from "../../../src/source/syntax.js";
import { braced, type Copy, corrected, type Line, valueRange } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { type Form, formOf, missingMember, type Refused, shapeAt, shapeInside } from "./members.js";
import { hasMember, pathOf, resourceTypeAt, type Site, variablesOfCall } from "./site.js";
import { isSlip, mayBeAnotherWord, meantBy, offeredIn } from "./spelling.js";

/** Terraform's own names in a resource, for which it offers no correction. */
const META: Record<Form, readonly string[]> = {
  argument: ["count", "depends_on", "for_each", "provider"],
  block: ["lifecycle", "provisioner"],
};

function lacks({ path, form, name }: Refused): string {
  return `${path.length > 0 ? `its ${path.at(-1)} block` : "it"} takes no ${form} ${name}`;
}

function candidatesFor({ site, diagnostic }: Failure, { form, path }: Refused, shape: Shape | undefined): string[] {
  const names = offeredIn(diagnostic);
  for (const [name, mapping] of shape ?? []) if (formOf(mapping) === form) names.push(name);
  if (path.length === 0 && site.blocks[0].type === "resource") names.push(...META[form]);
  if (path.length === 0 && form === "argument") names.push(...variablesOfCall(site).keys());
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
  const rename = isCertain ? `Rename it to ${name}` : `If you mean ${name}, rename it`;
  const text = isDynamic ? `${rename}, here and where its content uses the name:` : `${rename}:`;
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

/** Whether a name is the end of another, as `path` is of `mount_path`. */
function isShortFor(name: string, longer: string): boolean {
  return longer.endsWith(`_${name}`);
}

/** The names that Terraform, in its other errors, says that the same block lacks. */
function missingFrom({ model, diagnostic }: Failure, { parent: { header } }: Refused): string[] {
  const line = header && positionOf(header.file, header.start).line;
  const beside = model.plan.diagnostics?.filter((each) => each.file === diagnostic.file && each.line === line) ?? [];
  return beside.flatMap((each) => missingMember(each) ?? []);
}

/** A short form of a name that the block must have, or else of the only such name that it may have. */
function shortened(failure: Failure, refused: Refused, shape: Shape | undefined): Explanation | undefined {
  const { name, form } = refused;
  const required = missingFrom(failure, refused).filter((each) => isShortFor(name, each));
  const allowed = [...(shape?.keys() ?? [])].filter(
    (each) => isShortFor(name, each) && formOf(shape?.get(each)) === form,
  );
  const [longer, another] = required.length > 0 ? required : allowed;
  if (!longer || another) return undefined;
  return renamed(
    failure,
    refused,
    longer,
    required.length > 0 ? `It needs ${longer}, which is not set.` : `It takes ${longer}.`,
    false,
  );
}

/** A member of a block that is around its parent, or directly inside it. */
function misplaced(site: Site, refused: Refused, shape: Shape | undefined): Explanation | undefined {
  const { name, form, path } = refused;
  // Then it may be short for one of several names of this block.
  if ([...(shape?.keys() ?? [])].some((each) => isShortFor(name, each))) return undefined;
  const inside = [...(shape?.keys() ?? [])].filter((each) => formOf(shapeInside(shape, each)?.get(name)) === form);
  const around = path.map((_, length) => path.slice(0, length));
  const homes = [
    ...around.filter((outer) => formOf(shapeAt(site, outer)?.get(name)) === form),
    ...inside.map((each) => [...path, each]),
  ];
  const [home] = homes;
  if (!home || homes.length > 1) return undefined;
  const isHome = (_: Block, index: number): boolean => pathOf(site.blocks.slice(0, index + 1)).join() === home.join();
  const written = site.blocks.findLast(isHome) ?? refused.parent.body.blocks.find(({ type }) => type === home.at(-1));
  if (written?.body.attributes.has(name)) return undefined;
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
    shortened(failure, refused, shape) ??
    misplaced(site, refused, shape);
  if (known) return known;
  const name = meantBy(refused.name, candidatesFor(failure, refused, shape));
  if (!name) return undefined;
  // An argument whose name is a plural may take another type of value.
  const isPlural = refused.form === "argument" && (name === `${refused.name}s` || refused.name === `${name}s`);
  const why = `It takes ${name}, which is spelt almost the same.`;
  return renamed(
    failure,
    refused,
    name,
    why,
    isSlip(name, refused.name) && !isPlural && !mayBeAnotherWord(name, refused.name),
  );
}
