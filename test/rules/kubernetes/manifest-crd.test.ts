import { create } from "../../support/plan.js";
import { CHARTS, installs } from "../inputs.js";
import { testRule } from "../table.js";

const issuer = (more = "", apiVersion = "cert-manager.io/v1"): string =>
  `resource "kubernetes_manifest" "issuer" {\n  manifest = { apiVersion = "${apiVersion}", kind = "ClusterIssuer", metadata = { name = "acme" } }\n  ${more}\n}\n`;
const addOn = (name: string, more = ""): string =>
  `resource "helm_release" "addon" {\n  name = "addon"\n  chart = "${name}"\n  repository = "https://charts.example.com"\n  ${more}\n}\n`;
const latent = "kubernetes_manifest.issuer cannot be planned on a new cluster";

testRule("manifest-crd", [
  {
    name: "a first plan",
    recorded: "kubernetes-manifest-crd-first-plan",
    finds: ["error: The plan fails because the CRD of Schedule is not installed yet"],
    options: CHARTS,
    line: 10,
  },
  {
    name: "a stack that cannot be rebuilt",
    recorded: "kubernetes-manifest-crd-latent",
    options: CHARTS,
    finds: ["warning: kubernetes_manifest.nightly cannot be planned on a new cluster"],
  },
  {
    name: "a well-known chart",
    hcl: issuer() + addOn("cert-manager"),
    finds: [`warning: ${latent}`],
    fix: "kubectl_manifest",
  },
  {
    name: "depends_on another chart",
    hcl: issuer("depends_on = [helm_release.addon]") + addOn("issuers"),
    finds: [`note: ${latent}`],
  },
  { name: "an unrelated chart", hcl: issuer() + addOn("metrics-server") },
  { name: "the chart skips its CRDs", hcl: issuer() + addOn("cert-manager", "skip_crds = true") },
  { name: "a built-in kind", hcl: issuer("depends_on = [helm_release.addon]", "v1") + addOn("cert-manager") },
  {
    name: "it planned before the chart is there, so the CRD is too",
    changes: [
      create("kubernetes_manifest.issuer", {
        manifest: { apiVersion: "cert-manager.io/v1", kind: "ClusterIssuer", metadata: { name: "acme" } },
      }),
      ...installs({ chart: "cert-manager" }),
    ],
  },
]);
