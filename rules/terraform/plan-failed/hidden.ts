// The parts of a block that a fix must not repeat. A plan that fails has no marks for what is sensitive, so the names
// around a value decide. The engine also removes the secrets that it knows.
import { cached } from "../../../src/base/memo.js";
import { factsOf } from "../../../src/catalog/index.js";
import type { Model } from "../../../src/model/rule.js";
import { type Block, type Body, childrenOf, type Expression, type Range, textOf } from "../../../src/source/syntax.js";
import { SENSITIVE } from "../../../src/value/format.js";
import { blockName, holds, resourceTypeAt, type Site, variablesOfCall } from "./site.js";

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
/** Resource types that exist to hold a secret, such as aws_ssm_parameter and vault_kv_secret_v2. */
const SECRET_STORE = /secret|sensitive|credential|ssm_parameter|^vault_/;
const SECRET_ENTRIES = new Set(["set_sensitive", "set_wo"]);

export function literalText(expression: Expression | undefined): string | undefined {
  return expression?.kind === "literal" && typeof expression.value === "string" ? expression.value : undefined;
}

/** A text, or the code that computes it, whose words may also name a secret. */
function wordingOf(expression: Expression | undefined): string | undefined {
  return literalText(expression) ?? (expression?.range && textOf(expression.range));
}

class Finder {
  readonly found: Hidden[] = [];

  constructor(
    private readonly model: Model,
    /** The members that are secret in this block, whatever their names say. */
    private readonly secretMembers: ReadonlySet<string>,
  ) {}

  /** `beside` gives the text of another member of the same block or object. */
  private secrecyOf(name: string, outer: Secrecy, beside: (name: string) => string | undefined): Secrecy {
    const { isSecretName } = this.model;
    if (outer === "secret" || isSecretName(name) || this.secretMembers.has(name)) return "secret";
    if (SECRET_DATA.has(name) && beside("kind") === "Secret") return "secret";
    if (name === "value" && (outer === "entries" || isSecretName(beside("name") ?? beside("key") ?? "")))
      return "secret";
    return SECRET_ENTRIES.has(name) ? "entries" : outer;
  }

  body({ attributes, blocks }: Body, outer: Secrecy): void {
    const beside = (name: string): string | undefined => wordingOf(attributes.get(name)?.expression);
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
      wordingOf(entries.find(({ key }) => literalText(key) === name)?.value);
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

function secretMembersAt(site: Site): Set<string> {
  const type = resourceTypeAt(site);
  const variables = [...variablesOfCall(site)].filter(([, variable]) => variable.isTrue("sensitive"));
  const data = type.startsWith("kubernetes_secret") ? SECRET_DATA : [];
  return new Set([...variables.map(([name]) => name), ...data, ...(factsOf(type).secret ?? [])]);
}

function isAllSecret({ isSecretName }: Model, { type, labels: [label = ""], body }: Block): boolean {
  if (type === "variable" || type === "output") return body.attributes.has("sensitive") || isSecretName(label);
  return type === "resource" && SECRET_STORE.test(label) && !label.startsWith("kubernetes_");
}

const foundIn = new WeakMap<Block, Hidden[]>();

/** The secrets, the heredocs and the comments in the top-level block of a site. */
export function hiddenAt(model: Model, site: Site): readonly Hidden[] {
  const [top] = site.blocks;
  return cached(foundIn, top, () => {
    const finder = new Finder(model, secretMembersAt(site));
    finder.body(top.body, isAllSecret(model, top) ? "secret" : "open");
    const comments = site.parsed.comments("").filter(({ range }) => holds(top.range, range));
    return [...finder.found, ...comments.map(({ range }): Hidden => ({ range, text: "", reason: "comment" }))];
  });
}
