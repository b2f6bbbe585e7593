import type { Change, Difference } from "../schema.js";
import { clip } from "../text.js";

/** What forces a replacement comes first. The ids that any new object gets come last, as comments. */
export function changeLines({ action, diff }: Change, width: number): string[] {
  const isNewObject = action === "create" || action === "replace";
  const isRoutine = ({ after }: Difference): boolean => isNewObject && after === "(known after apply)";
  const forcing = diff.filter((difference) => difference.forcesReplacement);
  const others = diff.filter((difference) => !difference.forcesReplacement);
  return [
    ...[...forcing, ...others.filter((difference) => !isRoutine(difference))].flatMap((difference) =>
      diffLines(difference, width),
    ),
    ...others
      .filter(isRoutine)
      .map(
        ({ path, before, after }) => `# ${clip(path, width)} = ${before ? `${clip(before, width)} -> ` : ""}${after}`,
      ),
  ];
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
