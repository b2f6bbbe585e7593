import { create, keep } from "../../support/plan.js";
import { applies, CHARTS, named, object } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const job = object("batch/v1beta1", "CronJob", { name: "report" });
const changes = applies({ job });
const refused = (will: string): string =>
  `The cluster ${will} refuse CronJob "shop/report", which uses "batch/v1beta1"`;
const hcl = `resource "aws_eks_cluster" "main" {}
provider "kubectl" {
  host = aws_eks_cluster.main.endpoint
}
resource "kubectl_manifest" "job" {}`;
const onEks = (version: string): Change[] => [
  ...changes,
  keep("aws_eks_cluster.main", { name: "main", version, endpoint: "https://eks.example.com" }),
];

testRule("removed-api", [
  {
    name: "a cluster of unknown version",
    changes,
    finds: [`warning: ${refused("will probably")}`],
    why: "--kube-version",
    fix: '"batch/v1"',
  },
  {
    name: "--kube-version at the removal",
    changes,
    options: { kubeVersion: "1.25" },
    finds: [`error: ${refused("will")}`],
  },
  { name: "--kube-version before it", changes, options: { kubeVersion: "1.24" } },
  {
    name: "a new EKS cluster",
    hcl,
    changes: onEks("1.31"),
    finds: [`error: ${refused("will")}`],
    why: "The cluster runs 1.31",
  },
  { name: "an old EKS cluster", hcl, changes: onEks("1.24") },
  {
    name: "an object that does not change",
    changes: [keep("kubectl_manifest.job", job)],
    finds: ['note: CronJob "shop/report" uses "batch/v1beta1", which Kubernetes has removed'],
  },
  {
    name: "a typed resource",
    changes: [create("kubernetes_ingress.web", named("web"))],
    finds: ['warning: The cluster will probably refuse Ingress "shop/web", which uses "extensions/v1beta1"'],
    fix: ["kubernetes_ingress_v1", "replace service_name"],
  },
  {
    name: "a workload that needs a selector too",
    changes: applies({ it: object("extensions/v1beta1", "Deployment", { name: "web" }) }),
    finds: ['warning: The cluster will probably refuse Deployment "shop/web", which uses "extensions/v1beta1"'],
    fix: 'Use "apps/v1". Add spec.selector',
  },
  {
    name: "a kind with no successor",
    changes: applies({ it: object("policy/v1beta1", "PodSecurityPolicy", { name: "strict" }) }),
    finds: ['warning: The cluster will probably refuse PodSecurityPolicy "strict", which uses "policy/v1beta1"'],
    fix: "no newer API",
  },
  {
    name: "in a chart",
    recorded: "kubernetes-chart-removed-api",
    options: CHARTS,
    finds: [
      'warning: The cluster will probably refuse PodDisruptionBudget "default/prod-cache", which uses "policy/v1beta1"',
    ],
    fix: "Upgrade the chart",
  },
  { name: "a chart that asks which APIs there are", recorded: "helm-clean-capabilities", options: CHARTS },
  {
    name: "a beta version of a custom kind",
    changes: applies({ it: object("external-secrets.io/v1beta1", "ExternalSecret", { name: "db" }) }),
  },
]);
