import { keep, release, replace, UNKNOWN, update } from "../../support/plan.js";
import { installs } from "../inputs.js";
import { testRule } from "../table.js";

const CLUSTER = "aws_eks_cluster.main";
const hcl = `resource "aws_eks_cluster" "main" {}
provider "helm" {
  kubernetes = { host = aws_eks_cluster.main.endpoint }
}
resource "helm_release" "app" {}`;
const cluster = { name: "main", endpoint: "https://eks.example.com" };
const replaced = replace(CLUSTER, cluster, { name: "next", endpoint: UNKNOWN });
const installed = keep("helm_release.app", release({}));

testRule("provider-unknown", [
  {
    name: "the refresh fails",
    recorded: "terraform-cluster-replaced-under-objects",
    finds: ["error: The plan cannot reach the cluster of kubernetes_config_map_v1.settings"],
    line: 11,
  },
  {
    name: "provider 3 forgets a release",
    recorded: "terraform-cluster-upgrade-forgets-release",
    finds: ["error: Apply will try to install helm_release.dns again, and lose it from the state"],
    fix: "exec credentials",
  },
  {
    name: "a cluster is replaced under an unchanged release",
    hcl,
    changes: [replaced, installed],
    finds: ["error: helm_release.app will be lost with its cluster"],
    line: 2,
    fix: `-target=${CLUSTER}`,
  },
  { name: "the release is replaced with it", hcl, changes: [replaced, replace("helm_release.app", release({}), {})] },
  { name: "the release is new", hcl, changes: [replaced, ...installs({})] },
  { name: "an upgrade in place", hcl, changes: [update(CLUSTER, cluster, { version: "1.34" }), installed] },
  {
    name: "another cluster is replaced",
    hcl: `${hcl}\nresource "aws_eks_cluster" "other" {}`,
    changes: [keep(CLUSTER, cluster), replace("aws_eks_cluster.other", cluster, { name: "next" }), installed],
  },
  { name: "a first apply of both", recorded: "terraform-cluster-and-release-first-create" },
]);
