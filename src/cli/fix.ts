import { causeOf, InputError } from "../base/errors.js";
import { shownPath } from "../base/paths.js";
import { plural } from "../base/words.js";
import type { Checked } from "../engine/check.js";
import { changesFor, patchOf, writeChange } from "../fix/apply.js";
import { withoutLiterals } from "../redact/literals.js";
import { causesOf } from "../report/tally.js";
import { inertPatchLine, linesOf } from "../report/text.js";
import { type Range, textOf } from "../source/syntax.js";
import { SENSITIVE } from "../value/format.js";
import { print } from "./output.js";
import type { Session } from "./session.js";

/** Hides quoted texts anywhere in a line of code, and a number or a line of a heredoc at its end. */
function without(texts: ReadonlySet<string>, code: string): string {
  let rest = code;
  for (const text of texts) {
    if (text.startsWith('"')) rest = rest.replaceAll(text, `"${SENSITIVE}"`);
    else if (` ${rest.trim()}`.endsWith(` ${text}`)) rest = rest.slice(0, rest.lastIndexOf(text)) + SENSITIVE;
  }
  return rest;
}

/** The text of a literal, or each line between the marks of a heredoc. */
function piecesOf(range: Range): string[] {
  const text = textOf(range).trimEnd();
  const lines = text.startsWith("<<") ? text.split("\n").slice(1, -1) : text.split("\n");
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Prints the diff of what `--fix` would do. */
export async function showFixes(session: Session, { edits }: Checked): Promise<void> {
  const { secrets, cwd } = session.run;
  const changes = changesFor(edits.values());
  const lines = changes.flatMap((change) => patchOf(change, shownPath(cwd, change.file.path)).split("\n").slice(0, -1));
  // Escaping gives a secret a spelling by which it is not known.
  const secret = new Set(
    [...edits.values()].flatMap(({ range, text, sensitive }) =>
      sensitive ? [textOf(range), text].flatMap(linesOf) : [],
    ),
  );
  const hide = (code: string): string =>
    [...secret].reduce((rest, each) => rest.replaceAll(each, () => withoutLiterals(each, true)), code);
  const nearby = new Set([...edits.values()].flatMap(({ hidden = [] }) => hidden.flatMap(piecesOf)));
  const redacted = lines.map((line) => {
    const [, sign = "", code = "", end = ""] = /^(.)(.*?)(\r?)$/s.exec(line) ?? [];
    return sign + secrets.data(withoutLiterals(without(nearby, hide(code)), false)) + end;
  });
  // Tabs and line ends stay, so that the diff can be applied.
  const shown = redacted.map((line) => line.replace(/[^\t\r]+|\r(?!$)/g, inertPatchLine));
  await print(shown.map((line) => `${line}\n`));
  if (shown.some((line, index) => line !== lines[index]))
    session.warn("Parts of this diff are hidden, so it cannot be applied as a patch. Use --fix.");
  session.warn(
    changes.length > 0 ? `--fix would change ${plural(changes.length, "file")}.` : "--fix would change nothing.",
  );
}

/** Edits the sources. The findings stay in the report, as the plan still has them. */
export function applyFixes(session: Session, { edits }: Checked): void {
  const { cwd } = session.run;
  const changes = changesFor(edits.values());
  for (const change of changes) {
    try {
      writeChange(change);
    } catch (error) {
      throw new InputError(
        `${shownPath(cwd, change.file.path)} could not be written (${causeOf(error)}), and is unchanged. Fix that, and run again.`,
      );
    }
  }
  const fixed = [...edits].filter(([, edit]) => changes.some(({ applied }) => applied.has(edit)));
  for (const [finding] of edits) finding.fix.automatic = false;
  const files = changes.map(({ file }) => shownPath(cwd, file.path)).join(", ");
  session.warn(
    fixed.length > 0
      ? `Fixed ${plural(causesOf(fixed.map(([finding]) => finding)).length, "finding")} in ${files}. Plan again to confirm.`
      : "--fix changed nothing.",
  );
}
