// Whether a text is YAML or JSON. It may be a Secret's, so no result quotes any part of it.
import { parseJson } from "../../value/assemble.js";
import { isBase64 } from "../../value/schema-formats.js";
import { isMap } from "../../value/value.js";
import { readYaml } from "../../value/yaml.js";
import type { Format } from "./readers.js";

export type Flaw =
  | { readonly kind: "syntax"; readonly line?: number; readonly cause?: string }
  /** Strict parsers refuse it, and some others do not. */
  | { readonly kind: "trailing-comma" }
  /** It parses, as one string that holds the document. */
  | { readonly kind: "block-string" | "quoted" | "base64" };

/** `|` or `>` on a line of its own, which makes a string of all that follows. */
const BLOCK_HEADER = /^\s*[|>][-+\d]*[ \t]*\r?\n/;
/**
 * What a template engine, a shell or a build tool fills in: `{{`, `{%`, `<%`, `$NAME`, `${`, `$(`, `%NAME%`, `@a.name@`,
 * `<name>`, `((name))` and `[[ .name ]]`.
 */
const PLACEHOLDER = /\{[{%]|<%|\$[{(\w]|%[\w{]|@[\w.-]+@|<[\w.-]+>|\(\(\w|\[\[-? [.a-z]/;
/** The placeholder of Octopus and Azure Pipelines, which looks like a comment. */
const HASH_PLACEHOLDER = "#{";
/** A line that starts with one, and so may become any lines at all. */
const TEMPLATE_LINE = new RegExp(`^[ \\t]*(?:${PLACEHOLDER.source})`, "m");
/** Outside a string of JSON, a name such as `PORT` or `__port__` is a placeholder too. Python writes the last two. */
const BARE_NAME = /\b(?:[A-Z][A-Z\d_]+|__\w+|NaN|Infinity)\b/;
/** As in `"{{ env "HOST" }}"` or `"${env("HOST")}"`, where a template's own quotes end the string of JSON. */
const QUOTE_IN_ACTION = /[{$]\{[^{}"\n]*"[^{}\n]*\}/;
/** In JSON, a string or a comment. One that is not closed runs to the end of its line, or of the text. */
const STRING_OR_COMMENT = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(?:\/\/|#).*|\/\*[\s\S]*?(?:\*\/|$)/g;
const TRAILING_COMMA = /,(?=\s*[\]}])/g;
/** The start of a document with members: a bracket, an item of a list, `---`, or a key and its colon. */
const STRUCTURE = /^\s*(?:[{[]|-[- ]|"?[\w.-]+"?:\s)/;

/** How a template of Go prints a map. */
const GO_MAP = /^\s*map\[/;

/** Whether a text was made from bytes that are compressed, encrypted or in UTF-16. */
export function isBinary(text: string): boolean {
  return text.includes("\0") || text.includes("\uFFFD");
}

function jsonError(text: string): SyntaxError | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return error;
    throw error;
  }
}

function hasMembers(text: string): boolean {
  const value = STRUCTURE.test(text) ? readYaml(text)[0]?.value : undefined;
  return isMap(value) || Array.isArray(value);
}

/** A document that was encoded once too often, as by `yamlencode(file(…))`. */
export function wrappingOf(text: string, format: Format): Flaw | undefined {
  if (STRUCTURE.test(text)) return undefined;
  if (format === "YAML" && BLOCK_HEADER.test(text)) return { kind: "block-string" };
  const trimmed = text.trim();
  const inner = trimmed.startsWith('"') ? parseJson(trimmed) : undefined;
  if (typeof inner === "string" && hasMembers(inner)) return { kind: "quoted" };
  return isBase64(trimmed) && hasMembers(Buffer.from(trimmed, "base64").toString()) ? { kind: "base64" } : undefined;
}

export function strictJsonFlaw(text: string): Flaw | undefined {
  const error = jsonError(text);
  if (!error) return undefined;
  // The rest of the message quotes the text. Not every message has a position.
  const position = /JSON at position (\d+)/.exec(error.message)?.[1];
  return { kind: "syntax", line: position ? text.slice(0, Number(position)).split("\n").length : undefined };
}

/**
 * Comments, one value on each line, and placeholders are no flaws: many programs that read `.json` take those. Nor is a
 * text that does not start as a document, such as "changeme" or a path in Vault. Something else replaces or opens that.
 */
export function jsonFlaw(marked: string): Flaw | undefined {
  const text = marked.replace(/^\uFEFF/, "");
  const flaw = strictJsonFlaw(text);
  if (!flaw || text.includes(HASH_PLACEHOLDER)) return undefined;
  const withoutComments = text.replace(STRING_OR_COMMENT, (found) => (found.startsWith('"') ? found : ""));
  if (!STRUCTURE.test(withoutComments) && !GO_MAP.test(text)) return undefined;
  const outline = withoutComments.replace(STRING_OR_COMMENT, '""');
  if (PLACEHOLDER.test(outline) || BARE_NAME.test(outline) || QUOTE_IN_ACTION.test(text)) return undefined;
  const isValid = (part: string): boolean => part.trim() === "" || !jsonError(part);
  if (isValid(withoutComments) || withoutComments.split("\n").every(isValid)) return undefined;
  return !isValid(outline) && isValid(outline.replace(TRAILING_COMMA, "")) ? { kind: "trailing-comma" } : flaw;
}

/** A template is no flaw, as the container may fill it in when it starts. */
export function yamlFlaw(text: string): Flaw | undefined {
  const error = readYaml(text).find((document) => document.error)?.error;
  if (!error?.certain || TEMPLATE_LINE.test(text)) return undefined;
  if (PLACEHOLDER.test(text.split("\n")[error.line - 1] ?? "")) return undefined;
  return { kind: "syntax", line: error.line, cause: error.message };
}
