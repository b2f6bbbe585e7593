// An argument that is written where the provider wants blocks.
import type { Shape } from "../../../src/kubernetes/schema/typed-shapes.js";
import type { Expression, ObjectEntry, Range } from "../../../src/source/syntax.js";
import { hclString } from "../../../src/value/format.js";
import { braced, type Copy, corrected, type Line, startsLine, valueRange } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { literalText } from "./hidden.js";
import { formOf, type HelmMember, helmMember, type Refused, shapeAt, shapeInside } from "./members.js";

/** Writes code, once it is known that the code can be written. */
type Writer<T> = (copy: Copy) => T;

const NAME = /^[a-z_][\w-]*$/i;

/** The objects that a value spells out, if it does nothing else. */
function objectsIn(expression: Expression): (readonly ObjectEntry[])[] | undefined {
  const items = expression.kind === "tuple" ? expression.items : [expression];
  const objects = items.flatMap((item) => (item.kind === "object" ? [item.entries] : []));
  return objects.length === items.length && objects.length > 0 ? objects : undefined;
}

function allOf<T>(writers: readonly (Writer<T> | undefined)[]): Writer<T[]> | undefined {
  const present = writers.filter((writer) => writer !== undefined);
  return present.length === writers.length ? (copy) => present.map((write) => write(copy)) : undefined;
}

function lineOf(entry: ObjectEntry, shape: Shape | undefined): Writer<Line> | undefined {
  const [name, range] = [literalText(entry.key), valueRange(entry)];
  if (!name || !range || !NAME.test(name) || (shape && !shape.has(name))) return undefined;
  // exec is the one block inside a block of Helm provider 2.
  const isBlock = shape ? formOf(shape.get(name)) === "block" : name === "exec" && entry.value.kind === "object";
  if (!isBlock) return (copy) => ({ name, code: copy(range) });
  const write = blocksOf(name, entry.value, shapeInside(shape, name));
  return write && ((copy) => ({ code: write(copy) }));
}

function blocksOf(name: string, value: Expression, shape: Shape | undefined): Writer<string> | undefined {
  const bodies = objectsIn(value)?.map((entries) => allOf(entries.map((entry) => lineOf(entry, shape))));
  const write = bodies && allOf(bodies);
  return (
    write &&
    ((copy) =>
      write(copy)
        .map((lines) => `${name} ${braced(lines)}`)
        .join("\n"))
  );
}

/** Whether an object gives names their values, as in `{ MODE = "fast" }`, and is not itself one entry. */
export function isMapOfSettings(value: Expression): value is Expression & { kind: "object" } {
  return (
    value.kind === "object" && value.entries.length > 0 && !value.entries.some(({ key }) => literalText(key) === "name")
  );
}

/** One block with a name and a value for each member of a map. */
function namedBlocks(block: string, entries: readonly ObjectEntry[]): Writer<string> | undefined {
  const write = allOf(
    entries.map((entry): Writer<string> | undefined => {
      const [name, range] = [literalText(entry.key), valueRange(entry)];
      if (!name || !range || entry.value.kind === "object") return undefined;
      return (copy) =>
        `${block} ${braced([
          { name: "name", code: hclString(name) },
          { name: "value", code: copy(range) },
        ])}`;
    }),
  );
  return write && ((copy) => write(copy).join("\n"));
}

/** A dynamic block over a list that is not spelt out. */
function dynamicBlock({ block, entry }: HelmMember, collection: Range): Writer<string> | undefined {
  if (!entry) return undefined;
  const content = braced([
    ...entry.required.map((name) => ({ name, code: `${block}.value.${name}` })),
    ...entry.optional.map((name) => ({ name, code: `try(${block}.value.${name}, null)` })),
  ]);
  return (copy) =>
    `dynamic "${block}" ${braced([{ name: "for_each", code: copy(collection) }, { code: `content ${content}` }])}`;
}

function writerFor(
  name: string,
  value: Expression,
  shape: Shape | undefined,
  helm: HelmMember | undefined,
): Writer<string> | undefined {
  const takesSettings = helm ? helm.entry?.required.includes("value") : name === "env" && shape !== undefined;
  if (takesSettings && isMapOfSettings(value)) return namedBlocks(name, value.entries);
  return blocksOf(name, value, shape);
}

const UPGRADE = 'To use version 3, require version "~> 3.0" and run terraform init -upgrade.';

export function argumentForBlock(failure: Failure, refused: Refused): Explanation | undefined {
  const { site, diagnostic } = failure;
  const { attribute } = site;
  const helm = helmMember(site, refused);
  const [range, value] = [attribute?.range, attribute && valueRange(attribute)];
  if (!attribute || !range || !value || !(helm || diagnostic.detail.includes("Did you mean to define a block")))
    return undefined;
  const name = helm?.block ?? refused.name;
  const shape = shapeAt(site, [...refused.path, name]);
  const write =
    startsLine(range) && (writerFor(name, attribute.expression, shape, helm) ?? (helm && dynamicBlock(helm, value)));
  const supplies = { block: refused.parent.range, name };
  const plain = `write one ${name} { } block for each entry, on its own lines and with no equals sign. For a computed list, use a dynamic "${name}" block.`;
  if (helm) {
    return {
      cause: `Helm provider 2 has no ${refused.name} argument`,
      why: `This is the syntax of Helm provider 3, but version 2 is installed. It takes ${name} as a block, with no equals sign.`,
      fix: write
        ? corrected(failure, { text: `${UPGRADE} For version 2, replace the argument with this:`, range, write })
        : { text: `${UPGRADE} For version 2, ${plain}` },
      supplies,
    };
  }
  const doubt = shape ? "" : ". If Terraform then says the same of an argument inside it, change that one too";
  return {
    cause: `${name} is a block, not an argument`,
    why: `The installed provider takes ${name} as a block, and a block has no equals sign.`,
    fix: write
      ? corrected(failure, {
          text: `Replace the argument with this${doubt}:`,
          range,
          write,
          isCertain: shape !== undefined,
        })
      : { text: `In place of the argument, ${plain}` },
    supplies,
  };
}
