import type { Checked } from "../engine/check.js";
import { shownPath, withoutLiterals } from "../engine/locate.js";
import { changesFor, patchOf, writeChange } from "../fix/apply.js";
import { causeOf, InputError } from "../plan/limits.js";
import { plural } from "../report/tally.js";
import { inertLine } from "../report/text.js";
import { secrets, warn } from "./failure.js";
import { print } from "./output.js";

/** Prints the diff of what `--fix` would do. */
export async function showFixes({ edits }: Checked): Promise<void> {
  const changes = changesFor(edits.values());
  const lines = changes.flatMap((change) => patchOf(change, shownPath(change.file.path)).split("\n").slice(0, -1));
  // Tabs and line ends stay, so that the diff can be applied.
  const safe = (line: string): string =>
    secrets.data(line[0] + withoutLiterals(line.slice(1), false)).replace(/[^\t\r]+|\r(?!$)/g, inertLine);
  await print(lines.map((line) => `${safe(line)}\n`));
  warn(changes.length > 0 ? `--fix would change ${plural(changes.length, "file")}.` : "--fix would change nothing.");
}

/** Edits the sources. The findings stay in the report, as the plan still has them. */
export function applyFixes({ edits }: Checked): void {
  const changes = changesFor(edits.values());
  for (const change of changes) {
    try {
      writeChange(change);
    } catch (error) {
      throw new InputError(
        `${shownPath(change.file.path)} could not be written (${causeOf(error)}), and is unchanged. Fix that, and run again.`,
      );
    }
  }
  const fixed = [...edits].filter(([, edit]) => changes.some(({ applied }) => applied.has(edit)));
  for (const [finding] of edits) finding.fix.automatic = false;
  const files = changes.map(({ file }) => shownPath(file.path)).join(", ");
  warn(
    fixed.length > 0
      ? `Fixed ${plural(fixed.length, "finding")} in ${files}. Plan again to confirm.`
      : "--fix changed nothing.",
  );
}
