import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { format, type Report } from "../../src/index.js";
import { configMapChart, installs, named } from "../rules/inputs.js";
import { folder } from "../support/files.js";
import { HAS_HELM, lint } from "../support/lint.js";
import { create, keep, plan, release, UNKNOWN, update } from "../support/plan.js";

const text = (report: Report, as: "markdown" | "terminal") => [...format(report, as)].join("");
const headline = (report: Report) => text(report, "markdown").split("\n")[0];
const withChart = (changes = installs({})) => folder({ "plan.json": plan(changes), ...configMapChart("a: b") });

function withPath(path: string) {
  vi.stubEnv("PATH", path);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.skipIf(!HAS_HELM)(
  "every report says what was covered, and types that no rule knows are not unchecked",
  async () => {
    const others = [create("acme_widget.a", {}), create("acme_widget.b", {}), keep("acme_gadget.c", {})];
    const known = [
      create("kubernetes_config_map_v1.a", named("a", "default")),
      create("aws_s3_bucket.a", { bucket: "assets" }),
    ];

    const report = await lint(withChart([...installs({}), ...known, ...others]), { failOnUnchecked: true });

    expect(report.plans[0]?.coverage?.resources).toEqual({
      changed: 5,
      generalOnly: 2,
      types: [{ type: "acme_widget", count: 2 }],
      cloud: 1,
    });
    expect([report.verdict, headline(report)]).toEqual(["pass", "### ✅ `plan.json`: no problems found"]);
    for (const as of ["markdown", "terminal"] as const)
      expect(text(report, as).replaceAll("\n", " ")).toContain(
        "Covered: 1 of 1 release rendered, 2 of 2 Kubernetes objects checked, 2 of 5 changed resources with general checks only. " +
          "Checked 1 cloud resource for known mistakes, but not for permissions, quotas or names that are taken.",
      );
  },
);

test("a Kubernetes type that no object is read from has general checks only", async () => {
  const report = await lint(plan([create("kubernetes_future_v1.a", named("a", "default"))]));

  expect(report.plans[0]?.coverage?.resources.types).toEqual([{ type: "kubernetes_future_v1", count: 1 }]);
});

test("a List whose items are not known counts as an object that was not checked", async () => {
  const manifest = { apiVersion: "v1", kind: "List", items: UNKNOWN } as const;
  const report = await lint(plan([create("kubernetes_manifest.a", { manifest })]));

  expect(report.plans[0]?.coverage?.objects).toEqual({ total: 1, checked: 0 });
});

test("a manifest that is not known counts as an object that was not checked", async () => {
  const report = await lint(plan([create("kubectl_manifest.a", { yaml_body: UNKNOWN })]));

  expect(report.plans[0]?.coverage?.objects).toEqual({ total: 1, checked: 0 });
});

test("with no helm there is no all-clear, even if the entry is ignored", async () => {
  withPath(folder());

  const report = await lint(withChart(), { charts: true, config: { ignore: [{ rule: "helm-render-failure" }] } });

  expect(headline(report)).toBe("### ⚠️ `plan.json`: not fully checked (1 release not rendered without a working helm)");
  expect(text(report, "terminal").replaceAll("\n", " ")).toContain("not fully checked");
});

test("a helm that is killed is not blamed on the time limit", async () => {
  const bin = folder({ helm: "#!/bin/sh\nkill -KILL $$\n" });
  chmodSync(join(bin, "helm"), 0o755);
  withPath(bin + delimiter + process.env.PATH);

  expect((await lint(withChart(), { charts: true })).unchecked).toMatchObject([
    { reason: expect.stringContaining("SIGKILL"), remedy: expect.stringContaining("memory") },
  ]);
});

test("a chart that is in no cache is missing evidence", async () => {
  const remote = release({ chart: "absent", repository: "https://charts.example.com", version: "1.0.0" });

  const report = await lint(plan([update("helm_release.app", remote, { version: "2.0.0" })]), { charts: true });

  expect(headline(report)).toContain("not fully checked (1 release not rendered without a chart)");
});
