import { change, create } from "../../support/plan.js";
import { type Row, testRule } from "../table.js";

const web = create("aws_instance.web", {});

/** A row whose input is a log with one error, in the words of a real one. */
function logOf(diagnostic: object): Partial<Row> {
  const lines = [
    { type: "version", terraform: "1.15.5", ui: "1.3" },
    { type: "diagnostic", diagnostic: { severity: "error", ...diagnostic } },
  ];
  const common = { "@level": "info", "@message": "", "@module": "terraform.ui" };
  return {
    files: { "plan-log.jsonl": lines.map((line) => JSON.stringify({ ...common, ...line })).join("\n") },
    options: { plans: ["plan-log.jsonl"] },
    unchecked: ["There is no plan"],
  };
}

function failsWith(summary: string, detail: string, context: string, code: string, address: string, fix: string): Row {
  return {
    name: `${summary}: ${code}`,
    ...logOf({ summary, detail, snippet: { context, code, values: [] } }),
    finds: [`error: The plan fails on ${address}: ${summary}`],
    fix,
  };
}

const RELEASE = ['resource "helm_release" "app"', "helm_release.app"] as const;
const PROVIDER = ['provider "helm"', "provider.helm"] as const;

function noBlock([context, address]: readonly [string, string], name: string, code: string, fix: string): Row {
  return failsWith(
    "Unsupported block type",
    `Blocks of type "${name}" are not expected here.`,
    context,
    code,
    address,
    fix,
  );
}

/** A recorded case that Terraform refuses before it plans. */
function invalid(recorded: string, cause: string, line: number, fix: string, automatic = true): Row {
  const finds = [`error: The plan fails on ${cause}`];
  return { name: recorded, recorded, finds, line, fix, automatic, unchecked: ["There is no plan"] };
}

/** A recorded case that fails part of the way through its plan. */
function errored(recorded: string, cause: string, line: number, why: string, fix: string): Row {
  return { ...invalid(recorded, cause, line, fix, false), why, unchecked: ["What failed"] };
}

testRule("plan-failed", [
  invalid(
    "kubernetes-map-written-as-block",
    "kubernetes_config_map.settings: data is an argument, not a block",
    5,
    'data = {\n  mode = "fast"\n}',
  ),
  invalid(
    "helm-values-not-a-list",
    "helm_release.app: values is a string, not a list",
    5,
    'values = [file("${path.module}/values.yaml")]',
  ),
  invalid(
    "helm-set-blocks-in-provider-3",
    "helm_release.app: Helm provider 3 has no set block",
    5,
    'set = [\n  { name = "mode", value = "fast" },\n]',
  ),
  invalid(
    "helm-set-list-in-provider-2",
    "helm_release.app: Helm provider 2 has no set argument",
    5,
    'set {\n  name  = "mode"\n  value = "fast"\n}',
    false,
  ),
  invalid(
    "terraform-for-each-list",
    "terraform_data.queue: for_each is given a list",
    2,
    'for_each = toset(["mail", "jobs"])',
  ),
  invalid(
    "kubernetes-dotted-key-without-quotes",
    "kubernetes_daemonset.agent: the key kubernetes.io/os has no quotes",
    16,
    '"kubernetes.io/os" = "linux"',
  ),
  invalid(
    "kubernetes-misspelt-block",
    "kubernetes_storage_class.regional: it takes no block allowed_toplogies",
    6,
    "allowed_topologies {",
  ),
  errored(
    "kubernetes-manifest-before-cluster",
    "kubernetes_manifest.settings: its provider is configured from terraform_data.cluster, which does not exist yet",
    8,
    "depends_on cannot help",
    "terraform apply -target='terraform_data.cluster'",
  ),
  errored(
    "kubernetes-manifest-dry-run-before-namespace",
    'kubernetes_manifest.widget: the namespace "site" does not exist yet',
    10,
    "kubernetes_namespace.site creates the namespace only during the apply",
    "terraform apply -target='kubernetes_namespace.site'",
  ),
  errored(
    "kubernetes-service-status-empty-in-state",
    "output.address: kubernetes_service.api.status[0].load_balancer[0].ingress is empty",
    14,
    "The list is empty in the state",
    "? try(kubernetes_service.api.status[0].load_balancer[0].ingress[0].ip, null) :",
  ),
  noBlock(RELEASE, "set", "  set {", "set = [\n"),
  noBlock(RELEASE, "set_sensitive", '  dynamic "set_sensitive" {', "set_sensitive = [for"),
  noBlock(PROVIDER, "kubernetes", "  kubernetes {", "kubernetes = {"),
  noBlock(PROVIDER, "registry", "  registry {", "registries = ["),
  noBlock(['resource "aws_instance" "web"', "aws_instance.web"], "set", "set {", "Correct the error"),
  failsWith(
    "Unsupported argument",
    'An argument named "set" is not expected here.',
    RELEASE[0],
    "set = []",
    RELEASE[1],
    "~> 3.0",
  ),
  failsWith(
    "Invalid index",
    "The given key does not identify an element in this collection value. An object only supports looking up attributes by name, not by numeric index.",
    'output "revision"',
    "value = helm_release.app.metadata[0].revision",
    "output.revision",
    "Remove the index",
  ),
  {
    name: "a move to another type",
    ...logOf({
      summary: "Move Resource State Not Supported",
      detail:
        'The "kubernetes_namespace_v1" resource type does not support moving resource state across resource types.',
    }),
    hcl: `resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
}
moved {
  from = kubernetes_namespace.shop
  to   = kubernetes_namespace_v1.shop
}`,
    finds: ["error: The plan fails on kubernetes_namespace_v1.shop: Move Resource State Not Supported"],
    line: 1,
    fix: ["from = kubernetes_namespace.shop", 'id = "shop"'],
  },
  {
    name: "a dependency that is not vendored",
    recorded: "helm-dependency-not-vendored",
    finds: ["error: The plan fails on helm_release.blog"],
    unchecked: ["What failed"],
    fix: "helm dependency build",
  },
  {
    name: "prevent_destroy",
    recorded: "terraform-prevent-destroy",
    finds: ["error: The plan fails on kubernetes_secret_v1.unseal: Instance cannot be destroyed"],
    unchecked: ["What failed, and all that depends on it, is missing from the plan"],
    line: 1,
    fix: "remove prevent_destroy",
  },
  {
    name: "the log alone",
    recorded: "terraform-prevent-destroy",
    options: { plan: false, source: false },
    finds: ["error: The plan fails on kubernetes_secret_v1.unseal: Instance cannot be destroyed"],
    unchecked: ["There is no plan, so only the checks that need none have run"],
  },
  {
    name: "no log",
    recorded: "terraform-prevent-destroy",
    options: { log: false },
    finds: ["error: The plan failed, so it cannot be applied"],
    unchecked: ["What failed, and all that depends on it, is missing from the plan"],
    fix: "--plan-log",
  },
  {
    name: "unknown keys are for their own rule",
    recorded: "terraform-count-on-computed-value",
    unchecked: ["What failed, and all that depends on it, is missing from the plan"],
  },
  { name: "a targeted plan", recorded: "terraform-clean-targeted-plan", unchecked: ["leaves resources out"] },
  {
    name: "a deferred change",
    changes: [],
    top: { complete: false, deferred_changes: [{ reason: "provider_config_unknown", resource_change: web }] },
    unchecked: ["Its change is deferred (provider config unknown)"],
  },
  {
    name: "an action of a later Terraform",
    changes: [change("aws_instance.web", ["hibernate"], {}, {})],
    unchecked: ['Its action "hibernate" is not one that this release knows'],
  },
  {
    name: "sources alone",
    hcl: 'resource "aws_instance" "web" {}',
    unchecked: ["There is no plan, so only the checks that need none have run"],
  },
  { name: "a complete plan", changes: [web] },
]);
