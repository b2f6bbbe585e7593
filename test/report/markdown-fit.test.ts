import { expect, test } from "vitest";
import { fittedMarkdown, markdown } from "../../src/report/markdown/index.js";
import { change, finding, plan, report, suppression, times } from "../support/report.js";
import { foldsAreClosed, unfolded } from "../support/report-html.js";

const LIMIT = 65_536;

test("a report that fits is complete", () => {
  const small = report({ findings: [finding({ why: "long ".repeat(1000) })] });
  expect(fittedMarkdown(small, LIMIT)).toBe([...markdown(small)].join(""));
});

test("diffs go first, then notes, then warnings, then errors", () => {
  const severities = ["error", "warning", "note"] as const;
  const crowded = report({
    findings: severities.flatMap((severity) =>
      times(20, (index) => finding({ severity, title: `${severity} ${index}` })),
    ),
    plans: [plan({ changes: times(60, (index) => change({ address: `a.b${index}` })) })],
  });
  const lists = times(22, (step) => {
    const text = fittedMarkdown(crowded, 24_000 - step * 1000);
    expect(foldsAreClosed(text)).toBe(true);
    return text.match(/Left out: ([^.]*)/)?.[1]?.replace(/\d+ |s\b/g, "");
  });
  expect([...new Set(lists.filter(Boolean))]).toEqual([
    "resource diff",
    "note, resource diff",
    "warning, note, resource diff",
    "error, warning, note, resource diff",
  ]);
});

test("says how much it left out, and links the rest", () => {
  const large = report({ plans: [plan({ changes: times(2000, (index) => change({ address: `a.b[${index}]` })) })] });
  const text = fittedMarkdown(large, LIMIT, { artifactUrl: "https://github.com/artifact" });
  const missing = 2000 - text.match(/```diff/g)!.length;
  expect(text).toContain(
    `Left out: ${missing.toLocaleString("en")} resource diffs. The [full report](https://github.com/artifact)`,
  );
});

test("a flood of errors hides neither a destroyed resource nor a suppression", () => {
  const flooded = report({
    findings: times(2000, (index) => finding({ title: `Fault ${index}` })),
    suppressed: [suppression()],
    plans: [plan({ changes: [change({ address: "aws_db_instance.orders", action: "delete" })] })],
  });
  const text = fittedMarkdown(flooded, LIMIT);
  expect(unfolded(text)).toMatch(/2,000 problems[\s\S]*1 finding suppressed[\s\S]*aws_db_instance\.orders/);
  expect(text).toContain("The chart joins it again.");
  expect(unfolded(fittedMarkdown(flooded, 600))).toContain("1 finding suppressed");
});

test("one huge item does not crowd out the others, and its difference stays in sight", () => {
  const long = "x".repeat(100_000);
  const text = fittedMarkdown(
    report({
      findings: [
        finding({
          why: long,
          evidence: times(5000, () => "line"),
          fix: { text: "Paste:", hcl: long, automatic: false },
        }),
      ],
      plans: [
        plan({
          changes: [
            change({ diff: [{ path: "data", before: `${long}old`, after: `${long}new` }] }),
            change({ address: "a.last" }),
          ],
        }),
      ],
    }),
    LIMIT,
  );
  expect(text).toMatch(/xold\n\+ data = …x+new\n[\s\S]*a\.last/);
  expect(text).not.toContain("```hcl");
});

test("a thousand plans fit, with the failed one first", () => {
  const plans = times(1000, (index) =>
    plan({ name: `units/${index}`, changes: [change()], status: index === 999 ? "errored" : "complete" }),
  );
  const text = fittedMarkdown(report({ plans }), LIMIT);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMIT);
  expect(text.match(/units\/\d+/)?.[0]).toBe("units/999");
});
