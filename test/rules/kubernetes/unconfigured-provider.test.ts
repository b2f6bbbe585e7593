import { create, keep, release } from "../../support/plan.js";
import { installs, newShop, object } from "../inputs.js";
import { type Row, testRule } from "../table.js";

const changes = [newShop, ...installs({})];
const RESOURCES = 'resource "kubernetes_namespace_v1" "shop" {}\nresource "helm_release" "app" {}\n';
const ONE = `${RESOURCES}provider "kubernetes" {\n  host = "https://cluster.test"\n}\n`;
const finds = ["warning: The helm provider will probably not reach the cluster of helm_release.app"];

const kubernetes = (settings: string) =>
  `resource "kubernetes_namespace_v1" "shop" {}\nprovider "kubernetes" {\n${settings}\n}`;

function withDefault(name: string, setting: string, finds: string[] = []): Row {
  const hcl = `${kubernetes("config_path = var.path")}\nvariable "path" {\ndefault = ""\n${setting}\n}`;
  return { name, changes: [newShop], top: { variables: { path: { value: "" } } }, hcl, finds };
}

function besideKubectl(name: string, settings: string, finds: string[] = []): Row {
  const account = create("kubectl_manifest.account", object("v1", "ServiceAccount", { name: "a" }));
  const hcl = `${kubernetes(settings)}\nresource "kubectl_manifest" "account" {}`;
  return { name, changes: [newShop, account], hcl, finds };
}

testRule("unconfigured-provider", [
  { name: "no block", changes, hcl: ONE, finds },
  { name: "an empty block", changes, hcl: `${ONE}provider "helm" {}`, finds },
  {
    name: "both are configured",
    changes,
    hcl: `${ONE}provider "helm" {\n  kubernetes = { host = "https://cluster.test" }\n}`,
  },
  {
    name: "an empty config_path from a variable",
    recorded: "kubernetes-provider-empty-config-path",
    finds: ["warning: The kubernetes provider will probably not reach the cluster of kubernetes_namespace.main"],
    why: "turns off KUBE_CONFIG_PATH",
  },
  { name: "a null config_path", recorded: "kubernetes-provider-empty-config-path-fixed" },
  {
    name: "an empty config_path and an empty host for helm",
    changes: installs({}),
    hcl: 'resource "helm_release" "app" {}\nprovider "helm" {\n  kubernetes = { config_path = "", host = "" }\n}',
    finds,
    line: 3,
  },
  {
    name: "an empty config_path beside a host",
    changes: [newShop],
    hcl: kubernetes('config_path = ""\nhost = "https://cluster.test"'),
  },
  {
    name: "an empty config_path for Helm provider 2, which leaves KUBE_CONFIG_PATH on",
    changes: [create("helm_release.app", release({}, 2))],
    hcl: 'resource "helm_release" "app" {}\nprovider "helm" {\n  kubernetes { config_path = "" }\n}',
  },
  {
    name: "an empty config_path that a condition picks",
    changes: [newShop],
    hcl: `${kubernetes("config_path = local.path")}\nlocals {\nin_pod = true\npath = local.in_pod ? "" : "~/.kube/config"\n}`,
  },
  withDefault("the default of a variable", "", [
    "warning: The kubernetes provider will probably not reach the cluster of kubernetes_namespace_v1.shop",
  ]),
  withDefault("the default of an ephemeral variable, which the plan shows in place of its value", "ephemeral = true"),
  besideKubectl("kubectl has the same file by default", 'config_path = "~/.kube/config"'),
  besideKubectl("but not the same context", 'config_path = "~/.kube/config"\nconfig_context = "live"', [
    "warning: The kubectl provider will probably not reach the cluster of kubectl_manifest.account",
  ]),
  { name: "an empty host, which leaves KUBE_CONFIG_PATH on", changes: [newShop], hcl: kubernetes('host = ""') },
  { name: "neither is", changes, hcl: RESOURCES },
  {
    name: "a setting that names no cluster",
    changes,
    hcl: `${RESOURCES}provider "kubernetes" {\n  ignore_labels = ["a"]\n}`,
  },
  {
    name: "it has refreshed a release",
    changes: [...changes, keep("helm_release.old", release({ name: "old" }))],
    hcl: ONE,
  },
  {
    name: "it has planned a manifest",
    changes: [...installs({}), create("kubernetes_manifest.it", {})],
    hcl: 'resource "helm_release" "app" {}\nprovider "helm" {\n  kubernetes = { host = "https://cluster.test" }\n}',
  },
]);
