import { expect, test } from "vitest";
import { codeQuality } from "../../src/report/gitlab.js";
import type { Report } from "../../src/report/schema.js";
import { finding, location, plan, report, reportOf } from "../support/report.js";

const entries = (of: Report): any[] => JSON.parse([...codeQuality(of)].join(""));

test("a cause is one entry at its path in the repository, and a clean plan has none", () => {
  expect(entries(report({ findings: [finding(), finding({ address: "helm_release.api" })] }))).toEqual([
    {
      description:
        'Helm will split "hosts" at its comma (helm_release.web and 1 more instance). Fix: Escape the comma.',
      check_name: "helm-set-syntax",
      fingerprint: expect.stringMatching(/^[\da-f]{32}$/),
      severity: "critical",
      location: { path: "infra/main.tf", lines: { begin: 12 } },
    },
  ]);
  expect(entries(report())).toEqual([]);
});

test("a cause that plans share names each of them", () => {
  const plans = [plan({ name: "dev" }), plan({ name: "prod" })];
  const findings = plans.map(({ name }) => finding({ plan: name }));
  expect(entries(report({ plans, findings }))).toMatchObject([
    { description: expect.stringContaining("(helm_release.web in dev and prod)") },
  ]);
});

test("a fingerprint survives a moved line and a new order, and is never shared", () => {
  const findings = [finding(), finding({ address: "helm_release.api" })];
  const moved = findings.map((each) => ({ ...each, group: "moved", location: location({ line: 40 }) })).reverse();
  expect(entries(report({ findings: moved }))[0].fingerprint).toBe(entries(report({ findings }))[0].fingerprint);

  const all = entries(reportOf("\n##[x"));
  expect(new Set(all.map(({ fingerprint }) => fingerprint)).size).toBe(all.length);
});

test.each([
  { related: [location({ repositoryFile: "calls.tf" })], path: "calls.tf" },
  { related: [], path: "prod/plan.json" },
])("a finding in a downloaded module points at $path", ({ related, path }) => {
  const findings = [finding({ plan: "./prod/plan.json", location: location({ repositoryFile: undefined }), related })];
  expect(entries(report({ findings }))[0].location.path).toBe(path);
});

test.each([
  { parts: { failures: [{ message: "It crashed." }] }, severity: "blocker" },
  { parts: { plans: [plan({ status: "errored" })] }, severity: "blocker" },
  { parts: { unchecked: [{ ...finding(), reason: "Unknown." }] }, severity: "info" },
])("what was not checked is an entry too (case %#)", ({ parts, severity }) => {
  expect(entries(report(parts))).toMatchObject([{ severity }]);
});
