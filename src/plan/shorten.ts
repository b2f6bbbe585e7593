// Over half of the containers in a change say nothing. Cutting them from its text is much faster than parsing them.

/** Stands in a change's text for an `after` that is the same as its `before`. Terraform writes no such member. */
const SAME_AFTER = 'null,"after_is_before":true';

/** What the key before a member looks like from its end, as Terraform writes it. With other spacing, nothing is cut. */
function hasKey(text: string, start: number, quotedKey: string): boolean {
  return text.endsWith(quotedKey, start);
}

function saysNothing(text: string, start: number, end: number): boolean {
  if (hasKey(text, start, '_identity":')) return true;
  const isMask = hasKey(text, start, '_sensitive":') || hasKey(text, start, '"after_unknown":');
  return isMask && !text.slice(start, end).includes("true");
}

/** The text of a change, without masks that mark nothing, identities, and an `after` that repeats `before`. */
export function shortenChange(text: string, parts: readonly number[]): string {
  let shorter = "";
  let copied = 0;
  let before = "";
  for (let index = 0; index < parts.length; index += 2) {
    const start = parts[index] as number;
    const end = parts[index + 1] as number;
    let replacement: string | undefined;
    if (hasKey(text, start, '"before":')) before = text.slice(start, end);
    else if (hasKey(text, start, '"after":')) replacement = text.slice(start, end) === before ? SAME_AFTER : undefined;
    else if (saysNothing(text, start, end)) replacement = "null";
    if (replacement === undefined) continue;
    shorter += text.slice(copied, start) + replacement;
    copied = end;
  }
  return shorter + text.slice(copied);
}
