import type { Node } from "web-tree-sitter";
import type { Expression, Range } from "./syntax.js";

/** What a template needs from the reader of expressions. */
interface Reader {
  readonly origin: { readonly text: string };
  range(node: Node): Range | undefined;
  text(node: Node): string;
  expressions(nodes: Node[]): Expression[];
  loopHead(node: Node): { keyName?: string; valueName: string; collection: Expression };
}

const MARKERS = /^template_(interpolation|if_intro|else_intro|if_end|for_start|for_end)$/;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function markersIn(node: Node): Node[] {
  return node.namedChildren.flatMap((child) => {
    if (MARKERS.test(child.type)) return [child];
    return /^template_(directive|if|for)$/.test(child.type) ? markersIn(child) : [];
  });
}

function unescaped(text: string, quoted: boolean): string {
  const pattern = quoted ? /\$\$\{|%%\{|\\(u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)/g : /\$\$\{|%%\{/g;
  return text.replace(pattern, (all, code) => {
    if (typeof code !== "string") return all.slice(1);
    return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
  });
}

/** Takes the common indentation off the lines of a `<<-` heredoc. */
function flush(texts: string[]): string[] {
  const lines = texts.join("\0").split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines
    .map((line) => (line.trim() ? line.slice(indent) : line))
    .join("\n")
    .split("\0");
}

/** Reads a quoted string or a heredoc. The grammar's literals lack their white space, so they are cut from the text. */
export function readTemplate(reader: Reader, node: Node): Expression {
  const { text } = reader.origin;
  const source = reader.text(node);
  const quoted = source.startsWith('"');
  const markers = node.type === "string_lit" ? [] : markersIn(node);
  const start = node.startIndex + (quoted ? 1 : source.indexOf("\n") + 1);
  const end = quoted ? node.endIndex - 1 : node.startIndex + source.trimEnd().lastIndexOf("\n") + 1;

  let texts = [...markers, undefined].map((marker, index) =>
    text.slice(markers[index - 1]?.endIndex ?? start, marker?.startIndex ?? end),
  );
  if (source.startsWith("<<-")) texts = flush(texts);
  for (const [index, marker] of markers.entries()) {
    // `~` strips white space only as far as the end of one line.
    if (reader.text(marker)[2] === "~") texts[index] = texts[index]?.replace(/[ \t\r]*\n$|[ \t]+$/, "") ?? "";
    if (reader.text(marker).endsWith("~}")) texts[index + 1] = texts[index + 1]?.replace(/^[ \t\r]*\n?/, "") ?? "";
  }

  let next = 0;
  const sequence = (): Expression[] => {
    const parts: Expression[] = [];
    for (;;) {
      const value = unescaped(texts[next] ?? "", quoted);
      if (value) parts.push({ kind: "literal", value });
      const marker = markers[next++];
      if (!marker || /_(end|else_intro)$/.test(marker.type)) return parts;
      if (marker.type === "template_for_start") {
        const loop: Expression = {
          kind: "for",
          ...reader.loopHead(marker),
          value: { kind: "template", parts: sequence() },
        };
        parts.push({ kind: "call", name: "join", args: [{ kind: "literal", value: "" }, loop] });
        continue;
      }
      const inner = reader.expressions(marker.namedChildren)[0] ?? { kind: "opaque", references: [] };
      if (marker.type === "template_interpolation") parts.push(inner);
      else {
        const yes: Expression = { kind: "template", parts: sequence() };
        const no: Expression = {
          kind: "template",
          parts: markers[next - 1]?.type === "template_else_intro" ? sequence() : [],
        };
        parts.push({ kind: "if", condition: inner, yes, no });
      }
    }
  };

  const range = reader.range(node);
  if (markers.length === 0) return { kind: "literal", value: unescaped(texts[0] ?? "", quoted), range };
  const parts = sequence();
  return parts.length === 1 && markers.length === 1 ? (parts[0] as Expression) : { kind: "template", parts, range };
}
