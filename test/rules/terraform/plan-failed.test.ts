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

testRule("plan-failed", [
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
