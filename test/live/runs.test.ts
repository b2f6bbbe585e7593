// Whole runs against the real API server, with every rule.
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { format } from "../../src/index.js";
import type { Report } from "../../src/report/schema.js";
import { CASES, copyOf, type Files, folder } from "../support/files.js";
import { HAS_HELM, type LintOptions, lint } from "../support/lint.js";
import { create, keep, manifest, plan, release, UNKNOWN, update } from "../support/plan.js";
import { listen } from "./api-server.js";
import { HAS_API_SERVER, installed, TestCluster, useEnvironment } from "./cluster.js";
import { chartOf, deployment, object, typed } from "./table.js";

const live = (files: Files, options: LintOptions = {}) => lint(folder(files), { live: true, ...options });
const printed = (report: Report) => [...format(report, "terminal")].join("").replace(/\s+/g, " ");
const reasons = ({ unchecked }: Report) => unchecked.map(({ reason }) => reason);
const block = (name: string) => `resource "kubernetes_config_map_v1" "${name}" {\n}\n`;
const ONE = plan([create("kubernetes_config_map_v1.a", typed("default", "free"))]);

describe.skipIf(!HAS_API_SERVER || !HAS_HELM)("recorded cases", () => {
  test.for(readdirSync(CASES).filter((name) => name.startsWith("live-")))("%s", async (name) => {
    const cluster = await TestCluster.use();
    await cluster.prepare(name, name);
    const read = (file: string) => readFileSync(join(CASES, name, file), "utf8");
    // Each case gets a namespace of its own. The UIDs in its state are those of the cluster that it was recorded on.
    const moved = (file: string) =>
      read(file)
        .replace(/\bdefault\b(?!"?\s*[:=])/g, name)
        .replace(/"uid"(?=:\s*")/g, '"old_uid"');
    const report = await lint(copyOf(name, { "plan.json": moved("plan.json"), "main.tf": moved("main.tf") }), {
      live: true,
    });

    const brief = ({ address, rule, severity }: Record<string, unknown>) => `${severity} ${rule} ${address}`;
    expect(report.findings.map(brief).sort()).toEqual(JSON.parse(read("case.json")).expect.map(brief).sort());
    for (const { evidence } of report.findings) expect(evidence[0]).toMatch(/^cluster: /);
    expect(report.plans[0]?.coverage?.live?.objects.answered).toBeGreaterThan(0);
  });
});

test.skipIf(!HAS_API_SERVER)("typed resources are sent without what the server fills in", async () => {
  const cluster = await TestCluster.use();
  await cluster.add(object("Namespace", "", "identity"));
  const recorded = JSON.parse(
    readFileSync(join(CASES, "kubernetes-clean-service-outside-terraform/plan.json"), "utf8"),
  );
  // Its state has the UID of a Service in the cluster that it was recorded on.
  const files = { "plan.json": { ...recorded, prior_state: undefined } };
  const report = await lint(copyOf("kubernetes-clean-service-outside-terraform", files), {
    live: true,
    rule: "dry-run-refused",
  });

  expect([report.findings, report.plans[0]?.coverage?.live?.objects]).toEqual([[], { total: 4, answered: 4 }]);
});

describe.skipIf(!HAS_API_SERVER)("connections", () => {
  const ASKED = "Clusters asked: kubernetes (1 of 1 changed object answered).";
  const withProvider = (settings: string) => ({
    "plan.json": ONE,
    "main.tf": `provider "kubernetes" {\n${settings}\n}\n${block("a")}`,
  });

  test("an offline run sends nothing", async () => {
    const cluster = await TestCluster.use();
    const report = await lint(plan([create("kubernetes_config_map_v1.a", typed("offline", "a"))]));

    expect(report.plans[0]?.coverage?.live).toBeUndefined();
    expect(cluster.requests().join()).not.toContain("offline");
  });

  test("a host with a client certificate", async () => {
    const { server, ca } = await TestCluster.use();
    const pem = (name: string) => readFileSync(join(server.folder, name), "utf8");
    useEnvironment({ KUBE_CLIENT_CERT_DATA: pem("client.crt"), KUBE_CLIENT_KEY_DATA: pem("client.key") });
    const report = await live({
      ...withProvider(`host = "${new URL(server.url).host}"\ncluster_ca_certificate = file("ca.crt")`),
      "ca.crt": ca,
    });

    expect(printed(report)).toContain(ASKED);
  });

  test("a certificate that nothing vouches for", async () => {
    const { server } = await TestCluster.use();
    useEnvironment({ KUBE_HOST: server.url, KUBE_TOKEN: "admin-token" });
    const report = await live({ "plan.json": ONE });

    expect(reasons(report)).toEqual([expect.stringContaining("SELF_SIGNED_CERT")]);
    expect(printed(report)).toMatch(/Clusters not asked: kubernetes\..*not fully checked \(1 cluster not asked\)/);
  });

  test("a named context, for a provider that does not read KUBECONFIG", async () => {
    await TestCluster.use();
    useEnvironment({ KUBECONFIG: process.env.KUBE_CONFIG_PATH! });

    expect(reasons(await live({ "plan.json": ONE }))).toEqual([
      expect.stringContaining("its settings name no cluster"),
    ]);
    for (const name of ["test", "kubernetes=test"])
      expect(printed(await live({ "plan.json": ONE }, { liveContext: [name] }))).toContain(ASKED);
    await expect(live({ "plan.json": ONE }, { liveContext: ["kubernets=test"] })).rejects.toThrow(
      "The providers are: kubernetes.",
    );
  });

  test("a cluster that the plan creates is not mistaken for another", async () => {
    await TestCluster.use();
    const { "main.tf": hcl } = withProvider("host = aws_eks_cluster.main.endpoint");
    const changes = [
      create("aws_eks_cluster.main", { endpoint: UNKNOWN }),
      create("kubernetes_config_map_v1.a", typed("default", "free")),
    ];
    const report = await live(
      { "plan.json": plan(changes), "main.tf": `${hcl}resource "aws_eks_cluster" "main" {\n}\n` },
      { liveContext: ["test"] },
    );

    expect(reasons(report)).toContainEqual(
      expect.stringContaining("this plan creates the cluster, as aws_eks_cluster.main"),
    );
  });

  test("the UIDs in the state confirm the cluster", async () => {
    const cluster = await TestCluster.use();
    const [stored] = await cluster.add(object("Namespace", "", "witness"));
    const withUid = (uid: string) => ({
      "plan.json": plan([
        keep("kubernetes_namespace_v1.a", { metadata: [{ name: "witness", uid }] }),
        create("kubernetes_config_map_v1.a", typed("witness", "a")),
      ]),
    });

    expect(printed(await live(withUid(stored!.metadata.uid)))).toContain(ASKED);
    expect(reasons(await live(withUid("another")))).toEqual([expect.stringContaining("it is the wrong cluster")]);
  });

  test("two providers that reach one cluster are one", async () => {
    const cluster = await TestCluster.use();
    const config = cluster.kubeconfig({ token: "admin-token" });
    const hcl = ["a", "b"].map(
      (name) =>
        `provider "kubernetes" {\nalias = "${name}"\nconfig_path = "${name}.yaml"\n}\n${block(name).replace("\n", `\nprovider = kubernetes.${name}\n`)}`,
    );
    const changes = ["a", "b"].map((name) => create(`kubernetes_config_map_v1.${name}`, typed("default", "twice")));
    const files = { "plan.json": plan(changes), "main.tf": hcl.join(""), "a.yaml": config, "b.yaml": config };
    const report = await live(files);

    expect(report.findings.map(({ rule }) => rule)).toEqual(["duplicate-name"]);
    expect(printed(report)).toContain("Clusters asked: kubernetes.a + kubernetes.b");
    expect((await live(files, { live: false })).findings).toEqual([]);
  });
});

describe.skipIf(!HAS_API_SERVER || !HAS_HELM)("releases", () => {
  const upgrade = (namespace: string, more = {}) =>
    plan([update("helm_release.app", release({ namespace, version: "0.9.0" }), { version: "1.0.0", ...more })]);

  test("a fault that an offline rule finds too is shown once, with the cluster's words", async () => {
    const cluster = await TestCluster.use();
    await cluster.add(
      object("Namespace", "", "once"),
      ...installed("once", "app", { objects: [deployment("", "old")] }),
    );
    const { findings } = await live({ "plan.json": upgrade("once"), ...chartOf([deployment("", "new")]) });

    expect(findings.map(({ rule }) => rule)).toEqual(["immutable-field"]);
    expect(findings[0]?.evidence.at(-1)).toMatch(/^cluster: .*field is immutable/);
  });

  test("the secrets that only the record has stay hidden", async () => {
    const cluster = await TestCluster.use();
    const secrets = ["Zq81-in-a-secret", "Kd72-by-its-name", "Wm63-at-a-sensitive-path"];
    const withSelector = (text: string) => deployment("", text);
    const objects = [withSelector(secrets.join("_")), object("Secret", "", "app", { data: { a: btoa(secrets[0]!) } })];
    const config = { password: secrets[1], licence: secrets[2] };
    await cluster.add(object("Namespace", "", "hidden"), ...installed("hidden", "app", { objects, config }));
    const sensitive = { set_sensitive: [{ name: "licence", value: "Tt54-the-new-one" }] };
    const report = await live({ "plan.json": upgrade("hidden", sensitive), ...chartOf([withSelector("new")]) });

    expect(report.findings[0]?.evidence[0]).toMatch(/^before .*\(sensitive\)/);
    for (const secret of secrets) expect(JSON.stringify(report)).not.toContain(secret);
  });

  test("a chart sees the cluster's own APIs", async () => {
    await TestCluster.use();
    const template = ["apps/v1", "absent.example.com/v1"].map(
      (api, index) =>
        `{{ if .Capabilities.APIVersions.Has "${api}" }}\n---\n${JSON.stringify(object("ConfigMap", "", `api-${index}`))}\n{{ end }}\n`,
    );
    const report = await live({
      "plan.json": plan([create("helm_release.app", release({}))]),
      ...chartOf([]),
      "chart/templates/all.yaml": template.join(""),
    });

    expect([report.plans[0]?.coverage?.live?.objects, report.unchecked]).toEqual([{ total: 1, answered: 1 }, []]);
  });
});

describe.skipIf(!HAS_API_SERVER)("a cluster in trouble", () => {
  test("a webhook that fails is no verdict, and one that denies is", async () => {
    const cluster = await TestCluster.use();
    const [cert, key] = ["crt", "key"].map((end) =>
      readFileSync(join(cluster.server.folder, `certs/apiserver.${end}`)),
    );
    const webhook = createServer({ cert, key }, async (request, response) => {
      const { uid, name } = JSON.parse((await request.toArray()).join("")).request;
      const answer = {
        apiVersion: "admission.k8s.io/v1",
        kind: "AdmissionReview",
        response: { uid, allowed: false, status: { message: "no" } },
      };
      response
        .writeHead(name === "broken" ? 500 : 200, { "content-type": "application/json" })
        .end(JSON.stringify(answer));
    });
    onTestFinished(() => void webhook.close());
    const hook = {
      name: "guard.example.com",
      clientConfig: { url: `https://127.0.0.1:${await listen(webhook)}`, caBundle: btoa(cluster.ca) },
      rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] }],
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "guarded" } },
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
    };
    const apiVersion = "admissionregistration.k8s.io/v1";
    await cluster.add(
      object("Namespace", "", "guarded"),
      object("ValidatingWebhookConfiguration", "", "guard", { apiVersion, webhooks: [hook] }),
    );
    await cluster.untilRefused(object("ConfigMap", "guarded", "denied"), "denied the request");
    const changes = ["broken", "denied"].map((name) =>
      create(`kubectl_manifest.${name}`, manifest(object("ConfigMap", "guarded", name))),
    );
    const report = await live({ "plan.json": plan(changes) });

    expect(report.findings.map(({ address }) => address)).toEqual(["kubectl_manifest.denied"]);
    expect(reasons(report)).toEqual([expect.stringContaining("failed calling webhook")]);
    expect(printed(report)).toContain("1 object with no answer from the cluster");
  });

  test("an aggregated API with no server behind it", async () => {
    const cluster = await TestCluster.use();
    const spec = {
      group: "down.example.com",
      version: "v1",
      groupPriorityMinimum: 1,
      versionPriority: 1,
      service: { namespace: "default", name: "none" },
    };
    await cluster.add(
      object("APIService", "", "v1.down.example.com", { apiVersion: "apiregistration.k8s.io/v1", spec }),
    );
    const changes = [
      create("kubectl_manifest.a", manifest(object("Gauge", "default", "a", { apiVersion: "down.example.com/v1" }))),
    ];
    const outcome = async () => {
      const report = await live({ "plan.json": plan(changes) });
      return [...report.findings, ...reasons(report)];
    };

    await expect
      .poll(outcome, { timeout: 30_000, interval: 250 })
      .toEqual([expect.stringContaining('API "down.example.com/v1" does not answer')]);
  });
});
