import { create, destroy, UNKNOWN } from "../../support/plan.js";
import { type Attributes, named } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const renamed = (type: string, before: Attributes, changed: Attributes = {}): Change[] => [
  destroy(`${type}.old`, before),
  create(`${type}.new`, { ...before, ...changed }),
];
const deletes = (label: string): string[] => [`error: Apply will delete ${label}`];
const probably = (label: string): string[] => [`warning: Apply will probably delete ${label}`];

testRule("destructive-rename", [
  {
    name: "a new type in a repeated module",
    recorded: "terraform-rename-to-v1-in-repeated-module",
    finds: ["a", "b"].map((name) => `error: Apply will delete ConfigMap "default/${name}"`),
    fix: 'id = "default/a"\n}\n\nimport {',
  },
  {
    name: "a release",
    recorded: "terraform-rename-without-moved",
    finds: deletes('release "default/cache"'),
    line: 1,
    fix: "to   = helm_release.cache",
    automatic: true,
  },
  {
    name: "to a _v1 type",
    recorded: "terraform-rename-to-v1-type",
    finds: deletes('ConfigMap "default/shop-settings"'),
    fix: ["removed {", 'id = "default/shop-settings"'],
    automatic: false,
  },
  {
    name: "to a kubectl_manifest",
    recorded: "terraform-rename-typed-to-kubectl",
    finds: deletes('ServiceAccount "kube-system/nightly-backup"'),
    fix: '"v1//ServiceAccount//nightly-backup//kube-system"',
  },
  {
    name: "one instance of a block that stays",
    hcl: 'resource "kubernetes_secret" "all" {\n  for_each = {}\n}',
    changes: [destroy('kubernetes_secret.all["a"]', named("a")), create("kubernetes_secret_v1.a", named("a"))],
    finds: deletes('Secret "shop/a"'),
    fix: `terraform state rm 'kubernetes_secret.all["a"]'`,
  },
  {
    name: "a count is added",
    changes: [destroy("aws_iam_role.it", { name: "ci" }), create("module.ci.aws_iam_role.this[0]", { name: "ci" })],
    finds: probably('aws_iam_role "ci"'),
    fix: "to   = module.ci.aws_iam_role.this[0]",
  },
  {
    name: "a bucket whose region is not known yet",
    changes: renamed("aws_s3_bucket", { bucket: "logs", region: "eu-west-1" }, { region: UNKNOWN }),
    finds: probably('aws_s3_bucket "logs"'),
  },
  {
    name: "another region",
    changes: renamed("aws_sqs_queue", { name: "jobs", region: "eu-west-1" }, { region: "us-east-1" }),
  },
  {
    name: "another project",
    changes: renamed("google_pubsub_topic", { name: "jobs", project: "a" }, { project: "b" }),
  },
  {
    name: "another resource group",
    changes: renamed("azurerm_public_ip", { name: "web", resource_group_name: "a" }, { resource_group_name: "b" }),
  },
  { name: "a generated name", changes: renamed("aws_iam_role", { name: "ci-2024" }, { name: UNKNOWN }) },
  { name: "skip_destroy", changes: renamed("aws_cloudwatch_log_group", { name: "app", skip_destroy: true }) },
  { name: "moved, import and removed", recorded: "terraform-refactor-with-moved-import-removed" },
  { name: "one name for other objects", recorded: "terraform-clean-same-name-other-object" },
  { name: "a shifted list is for positional-keys", recorded: "terraform-namespace-index-keys" },
]);
