// A for_each or a count that is given the wrong kind of value.
import type { Expression, Range } from "../../../src/source/syntax.js";
import { isMap, type Value } from "../../../src/value/value.js";
import { corrected, valueRange } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { sourcesOf, valueAt } from "./values.js";

/** How both tools name the type that for_each was given. */
const GIVEN = /you have provided a (?:value of type (?<type>.+)|set containing type (?<item>.+))\./;
const WHY = "for_each needs a name for each instance, so it takes only a map or a set of strings.";

/** A member that has another text in each object, and so can name it. */
function namingMember({ model }: Failure, items: readonly Value[]): string | undefined {
  const [first] = items;
  const names = isMap(first) ? Object.keys(first).filter((name) => /^[a-z_]\w*$/i.test(name)) : [];
  const distinct = names.filter((name) => {
    if (model.isSecretName(name)) return false;
    const texts = items.map((item) => (isMap(item) ? item[name] : undefined));
    return texts.every((text) => typeof text === "string") && new Set(texts).size === items.length;
  });
  return distinct.includes("name") ? "name" : distinct[0];
}

/** What the items are, by Terraform's word for them or else by their values. */
function itemType(type: string, items: readonly Value[]): string | undefined {
  const stated = /^(?:list|set) of (\w+)/.exec(type)?.[1];
  if (stated && stated !== "dynamic") return stated;
  const types = new Set(
    items.map((item) => (isMap(item) ? "object" : typeof item === "object" ? undefined : typeof item)),
  );
  return types.size === 1 ? [...types][0] : undefined;
}

interface Keys {
  readonly text: string;
  readonly write: (list: string) => string;
  readonly isCertain?: boolean;
}

function keysFor(failure: Failure, list: Expression, type: string): Keys | undefined {
  const value = valueAt(failure, list);
  const items = Array.isArray(value) ? value : [];
  const item = itemType(type, items);
  const isStated = !sourcesOf(failure, list).some(({ kind }) => kind === "resource" || kind === "data");
  const isKnown = items.length > 0 && items.every((each) => typeof each !== "object");
  if (item === "string" && (isStated || isKnown))
    return {
      text: "Make it a set. each.key and each.value are then both the item:",
      write: (code) => `toset(${code})`,
      isCertain: isStated,
    };
  if (item === "number" && (isStated || isKnown))
    return {
      text: "Make it a map. each.value is then the number:",
      write: (code) => `{ for item in ${code} : tostring(item) => item }`,
    };
  const member = namingMember(failure, items);
  if (member)
    return {
      text: `Make it a map, with the ${member} of each item as its key. each.value is then the item:`,
      write: (code) => `{ for item in ${code} : item.${member} => item }`,
    };
  if (!/^(list|tuple)/.test(type)) return undefined;
  return {
    text: "Make it a map whose keys are known while planning. Names that you write yourself are best. Positions also work, but removing an item then changes all later instances:",
    write: (code) => `{ for index, item in ${code} : index => item }`,
  };
}

function forEachOf(failure: Failure, expression: Expression, range: Range): Explanation | undefined {
  const { type, item } = GIVEN.exec(failure.diagnostic.detail)?.groups ?? {};
  const given = type ?? (item && `set of ${item}`);
  if (!given || !/^(list|tuple|set)/.test(given)) return undefined;
  const [converted] = expression.kind === "call" && expression.name === "toset" ? expression.args : [];
  const keys = keysFor(failure, converted ?? expression, given);
  if (!keys) return undefined;
  const list = converted?.kind === "get" || converted?.kind === "tuple" ? converted.range : undefined;
  return {
    cause: `for_each is given a ${item ? `set of ${item.split(" ")[0]}s` : "list"}`,
    why: WHY,
    fix: corrected(failure, { ...keys, range, write: (copy) => keys.write(copy(list ?? range)) }),
  };
}

function countOf(failure: Failure, expression: Expression, range: Range): Explanation | undefined {
  const given = /number required, but have (bool|list|tuple|set)/.exec(failure.diagnostic.detail)?.[1];
  if (!given) return undefined;
  const why = "count takes a whole number, and Terraform does not convert this value to one.";
  if (given !== "bool") {
    const fix = corrected(failure, {
      text: "For one instance for each item, count the items:",
      range,
      write: (copy) => `length(${copy(range)})`,
    });
    return { cause: "count is given a list", why, fix };
  }
  const fix = corrected(failure, {
    text: "Turn the condition into 1 or 0:",
    range,
    write: (copy) => `${expression.kind === "if" ? `(${copy(range)})` : copy(range)} ? 1 : 0`,
    isCertain: true,
  });
  return { cause: "count is given true or false", why, fix };
}

export function wrongInstances(failure: Failure): Explanation | undefined {
  const { attribute, blocks } = failure.site;
  const range = attribute && valueRange(attribute);
  if (!attribute || !range || blocks.length > 1) return undefined;
  if (attribute.name === "for_each") return forEachOf(failure, attribute.expression, range);
  const isWhole = attribute.name === "count" && failure.diagnostic.summary === "Incorrect value type";
  return isWhole ? countOf(failure, attribute.expression, range) : undefined;
}
