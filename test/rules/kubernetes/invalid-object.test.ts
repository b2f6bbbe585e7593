import { keep } from "../../support/plan.js";
import { type Attributes, applies, CHARTS, chart, installs, object, service } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const refused = (label: string, problem: string): string =>
  `error: The API server will refuse ${label}, as its ${problem}`;
const labelled = (labels: Attributes): Change[] => applies({ it: object("v1", "ConfigMap", { name: "web", labels }) });

testRule("invalid-object", [
  {
    name: "names that typed resources let through",
    recorded: "kubernetes-names-only-server-refuses",
    finds: [
      refused('Namespace "preview-2.4"', "name is not valid"),
      refused('Service "default/3d-viewer"', "name is not valid"),
    ],
  },
  {
    name: "a selector that misses its pods",
    recorded: "kubernetes-deployment-selector-mismatch",
    finds: [refused('Deployment "default/ledger"', 'selector asks for "tier=backend", which its pods lack')],
    line: 10,
  },
  {
    name: "a number as a label",
    changes: labelled({ tier: 1 }),
    finds: [refused('ConfigMap "shop/web"', "metadata.labels.tier is a number")],
  },
  { name: "an empty label and a prefixed one", changes: labelled({ tier: "", "app.kubernetes.io/version": "v1.2_3" }) },
  {
    name: "a role with colons",
    changes: applies({ it: object("rbac.authorization.k8s.io/v1", "ClusterRole", { name: "system:Metrics-reader" }) }),
  },
  ...["post-upgrade, pre-install", "pre-upgrade", "pre-delete", "test"].map((events) => ({
    name: `a new release with a hook on ${events}`,
    changes: installs({}),
    files: chart(
      `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Bad\n  annotations:\n    helm.sh/hook: ${events}\n`,
    ),
    options: CHARTS,
    finds: events.includes("install") ? [refused('ConfigMap "default/Bad"', "name is not valid")] : [],
  })),
  ...[false, true].map((server_side_apply) => ({
    name: `a large object, with server_side_apply = ${server_side_apply}`,
    changes: applies({
      it: { ...object("v1", "ConfigMap", { name: "web" }, { data: { page: "x".repeat(270_000) } }), server_side_apply },
    }),
    finds: server_side_apply ? [] : [refused('ConfigMap "shop/web"', "annotations are too long")],
  })),
  { name: "a generated name", changes: applies({ it: object("v1", "ConfigMap", { generateName: "web-" }) }) },
  {
    name: "a custom kind that is called Service",
    changes: applies({ it: object("serving.knative.dev/v1", "Service", { name: "web" }, { spec: { template: {} } }) }),
  },
  {
    name: "a headless Service with no ports",
    changes: applies({ it: service("web", { clusterIP: "None", ports: [] }) }),
  },
  { name: "an object that the cluster has accepted", changes: [keep("kubectl_manifest.it", service("3d"))] },
  { name: "odd objects that the API server took", recorded: "kubernetes-clean-kubectl-legal" },
  {
    name: "a custom kind with a built-in kind's name and a name of its own",
    changes: applies({ it: object("servicebus.azure.com/v1", "Namespace", { name: "1.orders" }) }),
  },
]);
