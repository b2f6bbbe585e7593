/** Shows the characters that would move a cursor, reorder text or end a line as escapes. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    if (character === "\n") return "\\n";
    return character === "\t" ? " " : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/** JSON leaves these as they are, though a terminal or the Actions runner would act on them. */
export function inertJson(text: string): string {
  return text.replace(/#(?=#\[)|[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, (each) =>
    each === "#" ? "\\u0023" : printable(each),
  );
}

/** Text for the middle of a line, which a terminal shows as it is and the Actions runner does not obey. */
export function inert(text: string): string {
  return printable(text).replaceAll("##[", "## [");
}

/** The same for a whole line, at whose start the runner also obeys `::`. */
export function inertLine(text: string): string {
  return inert(text).replace(/^(\s*):(?=:)/, "$1: ");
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
