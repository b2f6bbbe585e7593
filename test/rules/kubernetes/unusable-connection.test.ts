import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { useEnvironment } from "../../live/cluster.js";
import { folder } from "../../support/files.js";
import { lint } from "../../support/lint.js";
import { create, keep, plan, UNKNOWN } from "../../support/plan.js";
import { installs, newShop, SHOP } from "../inputs.js";
import { type Row, testRule } from "../table.js";

const changes = [newShop];
const SOUND = stringify({
  clusters: [{ name: "a", cluster: {} }],
  contexts: [{ name: "a", context: { cluster: "a" } }],
});
const BROKEN = "clusters:\n\t- name: a\n";
const PEM = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
const HOST = 'host = "https://cluster.test"';
const PATH = 'config_path = "config"';
const UNREADABLE = ['warning: Provider "kubernetes" will probably fail to read its kubeconfig "config"'];
const NO_CONTEXT = ['warning: Provider "kubernetes" will probably fail to find the context "b"'];

const hclWith = (...settings: string[]) =>
  `resource "kubernetes_namespace_v1" "shop" {}\nprovider "kubernetes" {\n${settings.join("\n")}\n}\n`;

function withFile(name: string, config: string, more: Partial<Row> = {}): Row {
  return { name, changes, hcl: hclWith(PATH, 'config_context = "b"'), files: { config }, ...more };
}

function written(content: string | typeof UNKNOWN): Partial<Row> {
  return {
    changes: [newShop, create("local_file.config", { filename: "config", content })],
    hcl: `${hclWith("config_path = local_file.config.filename", 'config_context = "b"')}resource "local_file" "config" {}`,
  };
}

function withTls(name: string, settings: string[], failsTo?: string): Row {
  const finds = failsTo ? [`error: Provider "kubernetes" will fail to ${failsTo}`] : [];
  return {
    name,
    changes,
    hcl: hclWith(...settings),
    finds,
    files: { "a.pem": PEM, "b.pem": btoa(PEM), locked: "\0GITCRYPT" },
  };
}

testRule("unusable-connection", [
  {
    name: "the marks of terraform output",
    recorded: "kubernetes-kubeconfig-with-eot-marks",
    finds: ['warning: Provider "kubernetes" will probably fail to read its kubeconfig "./cluster.yml"'],
  },
  { name: "without them", recorded: "kubernetes-kubeconfig-with-eot-marks-fixed" },
  withFile("a syntax error", BROKEN, { finds: UNREADABLE, why: "on its line 2, a tab" }),
  withFile("base64", btoa(SOUND), { finds: UNREADABLE, why: "base64" }),
  withFile("a context that it lacks", SOUND, { finds: NO_CONTEXT, line: 4 }),
  withFile("a context that it has", SOUND, { hcl: hclWith(PATH, 'config_context = "a"') }),
  withFile("a context that a second file may have", SOUND, {
    hcl: hclWith('config_paths = ["config", "~/.kube/config"]', 'config_context = "b"'),
  }),
  withFile("a placeholder", "The pipeline replaces this.\n"),
  withFile("a file that SOPS has encrypted", "clusters: []\ncontexts:\n  - name: ENC[AES256_GCM,data:AA]\n"),
  withFile("the provider has connected", BROKEN, { changes: [newShop, keep("kubernetes_namespace_v1.old", SHOP)] }),
  withFile("without the sources, no file is read", BROKEN, { options: { source: false } }),
  withFile("a script runs first", BROKEN, {
    changes: [newShop, create("terraform_data.login", {})],
    hcl: `${hclWith(PATH).replace("{}", "{\ndepends_on = [terraform_data.login]\n}")}resource "terraform_data" "login" {}`,
  }),
  withFile("the plan writes a broken file", SOUND, { ...written(BROKEN), finds: UNREADABLE, why: "This plan has" }),
  withFile("the plan writes one without the context", "", { ...written(SOUND), finds: NO_CONTEXT }),
  withFile("a provisioner may add the context", "", {
    ...written(SOUND),
    hcl: written(SOUND).hcl?.replace(/\{\}$/, '{\nprovisioner "local-exec" { command = "./rename" }\n}'),
  }),
  withFile("the plan replaces a broken file", BROKEN, written(UNKNOWN)),
  { name: "a missing file, which the pipeline may write", changes, hcl: hclWith(PATH) },
  {
    name: "helm",
    changes: installs({}),
    hcl: `resource "helm_release" "app" {}\nprovider "helm" {\n  kubernetes = { ${PATH} }\n}`,
    files: { config: BROKEN },
    finds: ['warning: Provider "helm" will probably fail to read its kubeconfig "config"'],
    line: 3,
  },
  withTls(
    "a certificate in base64",
    [HOST, 'cluster_ca_certificate = file("b.pem")'],
    "read its cluster_ca_certificate",
  ),
  withTls("a decoded one", [HOST, 'cluster_ca_certificate = base64decode(file("b.pem"))']),
  withTls("an encrypted one", [HOST, 'cluster_ca_certificate = file("locked")']),
  withTls(
    "the name of a key",
    [HOST, 'client_certificate = file("a.pem")', 'client_key = "a.key"'],
    "read its client_key",
  ),
  withTls("a key with no certificate", [HOST, 'client_key = "a.key"']),
  withTls("no TLS", ['host = "http://cluster.test"', 'cluster_ca_certificate = file("b.pem")']),
  withTls(
    "insecure with a certificate",
    [HOST, 'cluster_ca_certificate = file("a.pem")', "insecure = true"],
    "connect with both insecure and cluster_ca_certificate",
  ),
  withTls("insecure with an empty one", [HOST, 'cluster_ca_certificate = ""', "insecure = true"]),
]);

test("offline, a kubeconfig outside the root module is not read", async () => {
  const home = folder({ config: BROKEN });
  useEnvironment({ HOME: home, KUBE_CONFIG_PATH: join(home, "config") });
  const paths = JSON.stringify(["~/config", join(home, "config"), "link"]);
  const root = folder({ "main.tf": hclWith(`config_paths = ${paths}`), "plan.json": plan(changes) });
  symlinkSync(join(home, "config"), join(root, "link"));

  expect((await lint(root)).findings).toEqual([]);
});

test("a key in base64 is not printed", async () => {
  const key = btoa(PEM.replaceAll("CERTIFICATE", "PRIVATE KEY"));
  const hcl = hclWith(HOST, `client_certificate = ${JSON.stringify(PEM)}`, `client_key = "${key}"`);
  const report = await lint(folder({ "main.tf": hcl, "plan.json": plan(changes) }));

  expect(report.findings).toHaveLength(1);
  expect(JSON.stringify(report)).not.toContain(key.slice(0, 30));
});

// None of these settings leads to a server, so nothing is contacted.
describe("under --live", () => {
  test.for<[string, Record<string, string>, string[], string | undefined]>([
    ['config_path = "~/broken"', {}, [], 'unusable-connection: fail to read its kubeconfig "~/broken"'],
    ["", { KUBE_CONFIG_PATH: "~/broken" }, [], "unusable-connection: fail to read"],
    ['config_path = "~/sound"', { KUBE_CTX: "b" }, [], 'unusable-connection: fail to find the context "b"'],
    ['config_path = "none"', {}, [], 'unusable-connection: fail to find its kubeconfig "none"'],
    ['config_path = "none"', {}, ["other"], undefined],
    ['config_context = "a"', {}, [], "unconfigured-provider: not reach the cluster"],
    ["", { KUBERNETES_SERVICE_HOST: "pod.invalid" }, [], undefined],
  ])("%j with %j and the contexts %j", async ([settings, variables, liveContext, expected]) => {
    useEnvironment({ HOME: folder({ broken: BROKEN, sound: SOUND }), ...variables });
    const root = folder({ "main.tf": hclWith(settings), "plan.json": plan(changes) });
    const { findings } = await lint(root, { live: true, liveContext });

    const brief = findings.map(({ rule, title }) => `${rule}: ${title.split("will probably ")[1]}`);
    expect(brief).toEqual(expected ? [expect.stringContaining(expected)] : []);
  });

  test("without the sources, nothing is said to be missing", async () => {
    useEnvironment({});

    expect((await lint(folder({ "plan.json": plan(changes) }), { live: true })).findings).toEqual([]);
  });
});
