import { create, keep, UNKNOWN } from "../../support/plan.js";
import { type Attributes, service } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const pair = (type: string, first: Attributes, changed: Attributes = {}): Change[] => [
  create(`${type}.a`, first),
  create(`${type}.b`, { ...first, ...changed }),
];
const twice = (label: string): string[] => [`error: Apply will fail to create ${label} twice`];
const overwrite = (label: string): string[] => [`warning: Two resources will overwrite each other's ${label}`];
const record = { name: "_acme.example.com", zone_id: "Z1", type: "CNAME", records: ["a"], allow_overwrite: true };
const twoAccounts = `provider "aws" {}
provider "aws" {
  alias = "audit"
}
resource "aws_iam_role" "a" {}
resource "aws_iam_role" "b" {
  provider = aws.audit
}`;

testRule("duplicate-name", [
  {
    name: "two types for one object",
    recorded: "terraform-name-claimed-twice-typed",
    finds: twice('ServiceAccount "default/metrics-agent"'),
  },
  {
    name: "names cut to one",
    recorded: "terraform-name-claimed-by-existing-release",
    finds: twice('release "default/feature-checkout"'),
    line: 9,
  },
  {
    name: "modules that share a provider",
    recorded: "terraform-multi-cluster",
    finds: twice('release "default/agent"'),
    fix: "its own provider",
  },
  { name: "a provider for each", recorded: "terraform-multi-cluster-fixed" },
  {
    name: "a role",
    changes: pair("aws_iam_role", { name: "ci" }),
    finds: ['warning: Apply will probably fail to create aws_iam_role "ci" twice'],
  },
  {
    name: "a topic, which AWS hands out again",
    changes: pair("aws_sns_topic", { name: "alerts" }),
    finds: overwrite('aws_sns_topic "alerts"'),
  },
  {
    name: "two kubectl_manifests",
    changes: pair("kubectl_manifest", service("web")),
    finds: overwrite('Service "shop/web"'),
  },
  {
    name: "a patch by server-side apply",
    changes: pair("kubectl_manifest", service("web"), { server_side_apply: true, field_manager: "patch" }),
  },
  { name: "the validation record of a wildcard certificate", changes: pair("aws_route53_record", record) },
  {
    name: "a record that is overwritten with another value",
    changes: pair("aws_route53_record", record, { records: ["b"] }),
    finds: overwrite('aws_route53_record "_acme.example.com"'),
  },
  {
    name: "A beside AAAA",
    changes: pair("aws_route53_record", { name: "example.com", zone_id: "Z1", type: "A" }, { type: "AAAA" }),
  },
  { name: "another provider", hcl: twoAccounts, changes: pair("aws_iam_role", { name: "ci" }) },
  {
    name: "another region",
    changes: pair("aws_ecr_repository", { name: "app", region: "eu-west-1" }, { region: "us-east-1" }),
  },
  {
    name: "another project",
    changes: pair("google_service_account", { account_id: "ci", project: "a" }, { project: "b" }),
  },
  { name: "networks that are not known yet", changes: pair("aws_security_group", { name: "web", vpc_id: UNKNOWN }) },
  { name: "a type whose names may repeat", changes: pair("aws_api_gateway_rest_api", { name: "api" }) },
  { name: "both exist already", changes: ["a", "b"].map((name) => keep(`aws_iam_role.${name}`, { name: "ci" })) },
]);
