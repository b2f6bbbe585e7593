import { describe, expect, test } from "vitest";
import { type Files, folder } from "../support/files.js";
import { HAS_HELM, type LintOptions, lint } from "../support/lint.js";
import { type change, plan } from "../support/plan.js";

export type Change = ReturnType<typeof change>;

export interface Row {
  name: string;
  /** A folder of fixtures/cases. Without it, the input is made of `changes`, `hcl` and `files`. */
  recorded?: string;
  /** Without them there is no plan, and the sources are checked alone. */
  changes?: Change[];
  /** More top-level fields of the plan. */
  top?: Record<string, unknown>;
  /** The text of main.tf. */
  hcl?: string;
  files?: Files;
  /** Charts are rendered only with `charts: true`, so that every other row means the same without helm. */
  options?: LintOptions;
  /** Each finding as `severity: title`, in any order. The default is none. */
  finds?: string[];
  unchecked?: number;
  /** The line of the first finding. */
  line?: number;
  /** Text that the first finding's reason holds. */
  why?: string;
  /** Texts that the fixes hold. */
  fix?: string | string[];
  /** Whether `--fix` mends the first finding. */
  automatic?: boolean;
}

function inputOf({ recorded, changes, top, hcl, files }: Row): string {
  if (recorded) return recorded;
  return folder({
    ...(changes && { "plan.json": plan(changes, top) }),
    ...(hcl !== undefined && { "main.tf": `${hcl}\n` }),
    ...files,
  });
}

/** Runs the whole pipeline on each row, with one rule. */
export function testRule(rule: string, rows: Row[]): void {
  describe(rule, () => {
    for (const row of rows) {
      test.skipIf(row.options?.charts && !HAS_HELM)(row.name, async () => {
        const { findings, unchecked } = await lint(inputOf(row), { charts: false, ...row.options, rule });
        const [first] = findings;
        const fixes = findings.map(({ fix }) => `${fix.text}\n${fix.hcl ?? ""}`).join("\n");

        expect(findings.map(({ severity, title }) => `${severity}: ${title}`).sort()).toEqual(
          [...(row.finds ?? [])].sort(),
        );
        expect(unchecked.map(({ reason }) => reason)).toHaveLength(row.unchecked ?? 0);
        if (row.line !== undefined) expect(first?.location?.line).toBe(row.line);
        if (row.why !== undefined) expect(first?.why).toContain(row.why);
        if (row.automatic !== undefined) expect(first?.fix.automatic).toBe(row.automatic);
        for (const text of [row.fix ?? []].flat()) expect(fixes).toContain(text);
      });
    }
  });
}
