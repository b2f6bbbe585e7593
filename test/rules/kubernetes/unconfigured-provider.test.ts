import { create, keep, release } from "../../support/plan.js";
import { installs, newShop } from "../inputs.js";
import { testRule } from "../table.js";

const changes = [newShop, ...installs({})];
const RESOURCES = 'resource "kubernetes_namespace_v1" "shop" {}\nresource "helm_release" "app" {}\n';
const ONE = `${RESOURCES}provider "kubernetes" {\n  host = "https://cluster.test"\n}\n`;
const finds = ["warning: The helm provider will probably not reach the cluster of helm_release.app"];

const kubernetes = (settings: string) =>
  `resource "kubernetes_namespace_v1" "shop" {}\nprovider "kubernetes" {\n${settings}\n}`;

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
