// The parts of a block that a fix must not repeat. A plan that fails has no marks for what is sensitive, so the names
// around a value decide. The engine also removes the secrets that it knows.
import type { Model } from "../../../src/model/rule.js";
import { type Body, childrenOf, type Expression, type Range, textOf } from "../../../src/source/syntax.js";
import { SENSITIVE } from "../../../src/value/format.js";
import { blockName, holds, resourceTypeAt, type Site } from "./site.js";

/** New text for a part of the code. */
export interface Splice {
  readonly range: Range;
  readonly text: string;
}

export interface Hidden extends Splice {
  readonly reason: "secret" | "document" | "comment";
}

/** What the names around a value say: nothing, that it is a secret, or that the `value` of each entry in it is one. */
type Secrecy = "open" | "secret" | "entries";

const SECRET_DATA = new Set(["data", "binary_data", "data_wo", "binary_data_wo", "stringData"]);
const SECRET_ENTRIES = new Set(["set_sensitive", "set_wo"]);

export function literalText(expression: Expression | undefined): string | undefined {
  return expression?.kind === "literal" && typeof expression.value === "string" ? expression.value : undefined;
}

class Finder {
  readonly found: Hidden[] = [];

  constructor(
    private readonly model: Model,
    private readonly isSecretResource: boolean,
  ) {}

  /** `beside` gives the text of another member of the same block or object. */
  private secrecyOf(name: string, outer: Secrecy, beside: (name: string) => string | undefined): Secrecy {
    const { isSecretName } = this.model;
    if (outer === "secret" || isSecretName(name)) return "secret";
    if (SECRET_DATA.has(name) && (this.isSecretResource || beside("kind") === "Secret")) return "secret";
    if (name === "value" && (outer === "entries" || isSecretName(beside("name") ?? beside("key") ?? "")))
      return "secret";
    return SECRET_ENTRIES.has(name) ? "entries" : outer;
  }

  body({ attributes, blocks }: Body, outer: Secrecy): void {
    const beside = (name: string): string | undefined => literalText(attributes.get(name)?.expression);
    for (const { name, expression } of attributes.values()) {
      const secrecy = this.secrecyOf(name, outer, beside);
      // The entries of a dynamic block come from its for_each.
      this.expression(expression, name === "for_each" && secrecy === "entries" ? "secret" : secrecy);
    }
    for (const block of blocks) this.body(block.body, this.secrecyOf(blockName(block), outer, beside));
  }

  private expression(expression: Expression, secrecy: Secrecy): void {
    if (expression.kind === "literal" || expression.kind === "template") {
      if (this.hides(expression, secrecy)) return;
    }
    if (expression.kind === "object") this.object(expression, secrecy);
    else if (expression.kind === "get") this.expression(expression.target, secrecy);
    else {
      const isMarked = expression.kind === "call" && expression.name === "sensitive";
      for (const child of childrenOf(expression)) this.expression(child, isMarked ? "secret" : secrecy);
    }
  }

  private object({ entries }: Expression & { kind: "object" }, outer: Secrecy): void {
    const beside = (name: string): string | undefined =>
      literalText(entries.find(({ key }) => literalText(key) === name)?.value);
    // Secret entries that are written as a map have their values under any name.
    const isMap = outer === "entries" && !entries.some(({ key }) => literalText(key) === "name");
    for (const { key, value } of entries)
      this.expression(value, isMap ? "secret" : this.secrecyOf(literalText(key) ?? "", outer, beside));
  }

  private hides({ range }: Expression, secrecy: Secrecy): boolean {
    const text = range ? textOf(range).trimEnd() : "";
    if (!range || ["true", "false", "null"].includes(text)) return false;
    if (text.startsWith("<<")) {
      const [first = "", ...rest] = text.split(/\r?\n/);
      this.found.push({ range, text: `${first}\n  ...\n${rest.at(-1)?.trim()}`, reason: "document" });
      return true;
    }
    if (secrecy === "secret") this.found.push({ range, text: `"${SENSITIVE}"`, reason: "secret" });
    return secrecy === "secret";
  }
}

/** The secrets, the heredocs and the comments in the top-level block of a site. */
export function hiddenAt(model: Model, site: Site): Hidden[] {
  const [top] = site.blocks;
  const finder = new Finder(model, resourceTypeAt(site).startsWith("kubernetes_secret"));
  const isValue = top.type === "variable" || top.type === "output";
  const isSecret = isValue && (top.body.attributes.has("sensitive") || model.isSecretName(top.labels[0] ?? ""));
  finder.body(top.body, isSecret ? "secret" : "open");
  const comments = site.parsed.comments("").filter(({ range }) => holds(top.range, range));
  return [...finder.found, ...comments.map(({ range }): Hidden => ({ range, text: "", reason: "comment" }))];
}
