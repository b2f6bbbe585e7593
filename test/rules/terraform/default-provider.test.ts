import { create } from "../../support/plan.js";
import { type Change, testRule } from "../table.js";

const files = { "dns/main.tf": 'resource "aws_sns_topic" "it" {}' };
const hcl = (call: string, more = ""): string =>
  `provider "aws" {}\nprovider "aws" {\n  alias = "virginia"\n}\nmodule "${call}" {\n  source = "./dns"\n  ${more}\n}`;
const changes = (call: string): Change[] => [create(`module.${call}.aws_sns_topic.it`, { name: "it" })];

testRule("default-provider", [
  {
    name: "only aliases are configured",
    recorded: "terraform-module-falls-back-to-empty-provider",
    finds: ["warning: module.reports will use the default kubernetes provider"],
    line: 8,
    fix: "providers = { kubernetes = kubernetes.",
  },
  {
    name: "named after an unused alias",
    recorded: "terraform-module-inherits-default-provider",
    finds: ["warning: module.ingress_standby will use the default helm provider"],
    fix: "providers = { helm = helm.standby }",
  },
  {
    name: "the same for a cloud",
    hcl: hcl("dns_virginia"),
    files,
    changes: changes("dns_virginia"),
    finds: ["warning: module.dns_virginia will use the default aws provider"],
  },
  { name: "an alias for a second region", hcl: hcl("dns"), files, changes: changes("dns") },
  {
    name: "the default is passed on purpose",
    hcl: hcl("dns_virginia", "providers = { aws = aws }"),
    files,
    changes: changes("dns_virginia"),
  },
  {
    name: "a nested call beside one that is given the alias",
    recorded: "terraform-nested-module-misses-provider-alias",
    finds: ["warning: module.edge.module.logs will use the default kubernetes provider"],
    line: 20,
    fix: "providers = { kubernetes = kubernetes.target }",
  },
  { name: "the default is given beside the alias", recorded: "terraform-clean-default-provider-given-beside-alias" },
  { name: "aliases passed down", recorded: "terraform-clean-aliased-provider-passed-down" },
  { name: "a provider for each cluster", recorded: "terraform-multi-cluster-fixed" },
]);
