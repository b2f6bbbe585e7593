import type { Change, Difference } from "../schema.js";
import { clip } from "../text.js";
import { counted } from "./layout.js";

/** A destroyed resource with more attributes than this shows only those that name its real object. */
const FEW_ATTRIBUTES = 12;
const NAMING = new Set(["id", "arn", "name", "namespace", "metadata[0].name", "metadata[0].namespace", "tags.Name"]);
/** A comment that lists paths goes on in a new line after this many characters. */
const COMMENT_WIDTH = 100;

/** What forces a replacement comes first. The ids that any new object gets come last, as comments. */
export function changeLines(action: Change["action"], diff: Difference[], width: number): string[] {
  if (action === "delete") return destroyedLines(diff, width);
  const isNewObject = action === "create" || action === "replace";
  const isRoutine = ({ after }: Difference): boolean => isNewObject && after === "(known after apply)";
  const forcing = diff.filter((difference) => difference.forcesReplacement);
  const others = diff.filter((difference) => !difference.forcesReplacement);
  const lines = [...forcing, ...others.filter((difference) => !isRoutine(difference))].flatMap((difference) =>
    diffLines(difference, width),
  );
  const unknown: string[] = [];
  for (const { path, before, after } of others.filter(isRoutine)) {
    if (before) lines.push(`# ${clip(path, width)} = ${clip(before, width)} -> ${after}`);
    else unknown.push(clip(path, width));
  }
  return [...lines, ...commentList("known after apply:", unknown)];
}

function destroyedLines(diff: Difference[], width: number): string[] {
  if (diff.length <= FEW_ATTRIBUTES) return diff.flatMap((difference) => diffLines(difference, width));
  const naming = diff.filter(({ path }) => NAMING.has(path));
  const shown = naming.length > 0 ? naming : diff.slice(0, FEW_ATTRIBUTES);
  return [
    ...shown.flatMap((difference) => diffLines(difference, width)),
    `# … and ${counted(diff.length - shown.length, "more attribute")}, which --format json lists`,
  ];
}

function commentList(lead: string, items: string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.pop();
    if (last === undefined) lines.push(`# ${lead} ${item}`);
    else if (last.length + item.length < COMMENT_WIDTH) lines.push(`${last}, ${item}`);
    else lines.push(`${last},`, `#   ${item}`);
  }
  return lines;
}

/** Every line starts with a mark of ours, so nothing in a value can look like an addition or a deletion. */
export function diffLines({ path, before, after, forcesReplacement }: Difference, width: number): string[] {
  const start = windowStart(before ?? "", after ?? "", width);
  const line = (mark: string, value: string): string =>
    `${mark} ${clip(path, width)} = ${start > 0 ? "…" : ""}${clip(value.slice(start), width)}`;
  const lines = [];
  if (before !== undefined) lines.push(line("-", before));
  if (after !== undefined) lines.push(line("+", after));
  const last = lines.pop() ?? `! ${clip(path, width)}`;
  return [...lines, forcesReplacement ? `${last}  # forces replacement` : last];
}

/** Where to start showing two long values so that their first difference is in sight. */
function windowStart(before: string, after: string, width: number): number {
  if (Math.max(before.length, after.length) <= width) return 0;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = Math.max(0, same - Math.floor(width / 4));
  return /[\udc00-\udfff]/.test(before.charAt(start)) ? start + 1 : start;
}
