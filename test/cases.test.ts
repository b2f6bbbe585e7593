import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { json } from "../src/report/json.js";
import { markdown } from "../src/report/markdown/index.js";
import { sarif } from "../src/report/sarif.js";
import { type Report, reportSchema } from "../src/report/schema.js";
import { terminal } from "../src/report/terminal/index.js";
import { CASES } from "./support/files.js";
import { HAS_HELM, lint } from "./support/lint.js";

// Every recorded case, judged by its label. fixtures/README.md describes the labels.

interface Fault {
  address: string | string[];
  rule: string;
  severity: string;
  mentions?: string[];
  line?: string;
}

const within = (address = "", outer: string) =>
  address === outer || [".", "["].some((next) => address.startsWith(outer + next));

function missed(findings: Report["findings"], faults: Fault[], withAllEvidence: boolean) {
  return faults.filter(
    ({ address, rule, severity, mentions = [], line }) =>
      !findings.some((finding) => {
        const places = [finding.location, ...finding.related];
        const [file, number] = line?.split(":") ?? [];
        const located = places.some(
          (place) => place && place.file === file && place.line <= Number(number) && Number(number) <= place.endLine,
        );
        const mentioned = mentions.every((word) => JSON.stringify(finding).includes(JSON.stringify(word).slice(1, -1)));
        return (
          [address].flat().some((outer) => within(finding.address, outer)) &&
          mentioned &&
          // With less evidence, a finding may be less certain, and has no line.
          finding.rule === rule &&
          (!withAllEvidence || (finding.severity === severity && (!line || located)))
        );
      }),
  );
}

describe.each(readdirSync(CASES))("%s", (name) => {
  const truth = JSON.parse(readFileSync(join(CASES, name, "case.json"), "utf8"));
  // Terraform saves no plan of a configuration that is not valid.
  const hasPlan = existsSync(join(CASES, name, "plan.json"));
  const faulty = [...truth.expect, ...(truth.expectWithCharts ?? [])].flatMap((fault: Fault) => fault.address);

  function expectNoFalseAlarm(report: Report) {
    const raised = report.findings.filter(({ severity }) => severity !== "note");
    const unlabelled = raised.filter(({ address }) => address && !faulty.some((outer) => within(address, outer)));
    const quiet = raised.filter(
      ({ address }) => truth.outcome === "clean" || truth.quiet?.some((outer: string) => within(address, outer)),
    );
    expect([...unlabelled, ...quiet]).toEqual([]);
    const printed = [json(report), markdown(report), sarif(report), terminal(report, { width: 80, colour: false })]
      .flatMap((pieces) => [...pieces])
      .join("");
    for (const secret of truth.secrets ?? []) expect(printed).not.toContain(secret);
    return raised;
  }

  test.skipIf(truth.needs?.includes("chart") && !HAS_HELM)("with all the evidence", async () => {
    const report = await lint(name);

    // test/live gives the cases that need a cluster theirs.
    expect(missed(expectNoFalseAlarm(report), truth.needs?.includes("cluster") ? [] : truth.expect, true)).toEqual([]);
    expect(missed(report.findings, truth.notes ?? [], false)).toEqual([]);
    expect(report.plans[0]?.notices).toEqual(hasPlan ? [] : [expect.stringContaining("Only the log")]);
    reportSchema.parse(JSON.parse([...json(report)].join("")));
  });

  test.each(hasPlan ? ["plan"] : [])("from the %s alone", async () => {
    const report = await lint(name, { source: false, charts: false, log: false });

    expect(missed(expectNoFalseAlarm(report), truth.needs?.length ? [] : truth.expect, false)).toEqual([]);
  });

  test("from the sources alone", async () => {
    expectNoFalseAlarm(await lint(name, { plan: false, log: false }));
  });
});
