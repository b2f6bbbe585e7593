import { unicodeEscape } from "../base/words.js";

/** Shows the characters that would move a cursor, reorder text or end a line as escapes. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    if (character === "\n") return "\\n";
    return character === "\t" ? " " : unicodeEscape(character);
  });
}

/**
 * The last character before the point at which a log command is broken. CI systems obey these anywhere in a line:
 * `##[` (GitHub and Azure), `##vso[` (Azure), `##teamcity[` and others of that form, and the section markers of GitLab
 * and Travis.
 */
const LOG_COMMAND = /#(?<=##)(?=\w*\[)|:(?<=section_(?:start|end):)(?=\d)|:(?<=travis_(?:fold|time):)(?=start|end)/g;

/** JSON leaves these as they are, though a terminal or a CI system would act on them. */
export function inertJson(text: string): string {
  const mayHoldCommand = text.includes("##") || text.includes("section_") || text.includes("travis_");
  const shown = mayHoldCommand ? text.replace(LOG_COMMAND, unicodeEscape) : text;
  return shown.replace(/[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, unicodeEscape);
}

/** Text for the middle of a line, which a terminal shows as it is and no CI system obeys. */
export function inert(text: string): string {
  return printable(text).replace(LOG_COMMAND, "$& ");
}

/** The same for a line of a patch, at whose start the Actions runner also obeys `::`. */
export function inertPatchLine(text: string): string {
  return inert(text).replace(/^(\s*):(?=:)/, "$1: ");
}

/** The same for any other line, at whose start Buildkite also obeys the headings of its log groups. */
export function inertLine(text: string): string {
  return inertPatchLine(text).replace(/^(?=(?:---|\+\+\+|~~~|\^\^\^)\s)/, " ");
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
