import { printable } from "./tally.js";

/** One line that a terminal shows as it is, and that the Actions runner does not take for a workflow command. */
export function inert(text: string): string {
  return printable(text)
    .replaceAll("##[", "## [")
    .replace(/^(\s*):(?=:)/, "$1: ");
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function linesOf(text: string): string[] {
  return text.trimEnd().split(/\r?\n/);
}

/** A path as part of a URL. A saved report can name any path, so one that leaves its root gets no URL. */
export function urlPath(path: string): string | undefined {
  // The round trip replaces lone surrogates, on which encodeURIComponent throws.
  const segments = Buffer.from(path).toString().split("/");
  if (path.length > 500 || segments.some((segment) => segment === "" || segment === "..")) return undefined;
  return segments.map(encodeURIComponent).join("/").replaceAll("(", "%28").replaceAll(")", "%29");
}
