import { create, keep, release } from "../../support/plan.js";
import { CHARTS, installs, named, newShop, object, releaseHcl, SHOP } from "../inputs.js";
import { testRule } from "../table.js";

const changes = [newShop, ...installs({ namespace: "shop" })];
const hcl = (inRelease: string, inNamespace = ""): string =>
  `${releaseHcl(inRelease)}resource "kubernetes_namespace_v1" "shop" {\n  metadata {\n    name = "shop"\n  }\n  ${inNamespace}\n}`;
const LITERAL = 'namespace = "shop"';

testRule("missing-order", [
  {
    name: "a namespace given as text",
    recorded: "kubernetes-namespace-unordered-release",
    finds: ['warning: Release "invoices" may be created before namespace "billing"'],
    line: 23,
    fix: "namespace = kubernetes_namespace_v1.billing.metadata[0].name",
  },
  {
    name: "a CRD from another release",
    recorded: "kubernetes-kubectl-races-crd",
    options: CHARTS,
    finds: ['warning: Schedule "default/nightly" may be created before the CRD of Schedule'],
    unchecked: ["the CRD of Location"],
    fix: "depends_on = [",
  },
  {
    name: "create_namespace beside a namespace resource",
    recorded: "kubernetes-create-namespace-race",
    finds: [
      'warning: create_namespace of release "shipper" may create namespace "logging" before kubernetes_namespace.logging does',
    ],
  },
  {
    name: "the wrong way round",
    changes,
    hcl: hcl(LITERAL, "depends_on = [helm_release.app]"),
    finds: ['error: Release "app" will be created before namespace "shop"'],
  },
  { name: "depends_on", changes, hcl: hcl(`${LITERAL}\ndepends_on = [kubernetes_namespace_v1.shop]`) },
  {
    name: "an external namespace",
    changes,
    hcl: hcl(LITERAL),
    options: { config: { external: { namespaces: ["shop"] } } },
  },
  {
    name: "a namespace that is there",
    changes: [keep("kubernetes_namespace_v1.shop", SHOP), ...installs({ namespace: "shop" })],
    hcl: hcl(LITERAL),
  },
  {
    name: "create_namespace twice",
    changes: ["a", "b"].map((name) =>
      create(`helm_release.${name}`, release({ name, namespace: "shop", create_namespace: true })),
    ),
  },
  { name: "through other resources", recorded: "kubernetes-clean-order-transitive" },
  { name: "through a module's depends_on", recorded: "kubernetes-clean-order-module-depends-on" },
  { name: "through a local and a dynamic block", recorded: "kubernetes-clean-order-local-and-dynamic" },
  {
    name: "the same with no sources",
    recorded: "kubernetes-clean-order-local-and-dynamic",
    options: { source: false },
    unchecked: ['whether it waits for namespace "crm"', 'whether it waits for namespace "crm"'],
  },
]);

const QUEUE = object("queues.example.com/v1", "Queue", { name: "jobs", namespace: "default" });
const twoIn = (namespace: string) =>
  ["a", "b"].map((name) => create(`kubernetes_config_map_v1.${name}`, named(name, namespace)));

testRule("missing-order", [
  { name: "a namespace that nothing shows is listed once", changes: twoIn("shop"), unchecked: ['namespace "shop"'] },
  { name: "a built-in namespace", changes: twoIn("kube-system") },
  {
    name: "a namespace in which the state has objects",
    changes: [...twoIn("shop"), keep("kubernetes_secret_v1.c", named("c"))],
  },
  {
    name: "a namespace listed as external",
    changes: twoIn("shop"),
    options: { config: { external: { namespaces: ["sh*"] } } },
  },
  {
    name: "a custom kind that nothing shows",
    changes: [create("kubectl_manifest.a", QUEUE)],
    unchecked: ["the CRD of Queue"],
  },
  {
    name: "a custom kind in the state",
    changes: [create("kubectl_manifest.a", QUEUE), keep("kubectl_manifest.b", QUEUE)],
  },
  {
    name: "a custom kind in --api-versions",
    changes: [create("kubectl_manifest.a", QUEUE)],
    options: { apiVersions: ["queues.example.com/v1"] },
  },
  {
    name: "a custom kind listed as external",
    changes: [create("kubectl_manifest.a", QUEUE)],
    options: { config: { external: { kinds: ["*.queues.example.com"] } } },
  },
]);
