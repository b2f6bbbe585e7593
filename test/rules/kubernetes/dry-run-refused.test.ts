import { installed, type Kube } from "../../live/cluster.js";
import { deployment, type LiveRow, object, testRule, typed, widgets } from "../../live/table.js";
import { create, destroy, manifest, release, replace, UNKNOWN, update } from "../../support/plan.js";

const ADMISSION = "admissionregistration.k8s.io/v1";
const EXCUSED = "the cluster refuses it today, but";
const settings = (namespace: string, more?: Kube) => object("ConfigMap", namespace, "settings", more);
const kubectl = (name: string, body: Kube) => create(`kubectl_manifest.${name}`, manifest(body));

/** A policy that denies each ConfigMap with no data, in one namespace. */
const policy = object("ValidatingAdmissionPolicy", "", "needs-data", {
  apiVersion: ADMISSION,
  spec: {
    matchConstraints: {
      resourceRules: [
        { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: ["configmaps"] },
      ],
    },
    validations: [{ expression: "has(object.data)" }],
  },
});
const binding = object("ValidatingAdmissionPolicyBinding", "", "needs-data", {
  apiVersion: ADMISSION,
  spec: {
    policyName: "needs-data",
    validationActions: ["Deny"],
    matchResources: { namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "policy" } } },
  },
});
const underPolicy = {
  namespace: "policy",
  cluster: [policy, binding],
  ready: [settings("policy"), "needs-data"],
} as const;

const nodePort = (name: string, port: number) =>
  object("Service", "ports", name, { spec: { type: "NodePort", ports: [{ port: 80, nodePort: port }] } });
const withPort = { namespace: "ports", cluster: [nodePort("old", 30_080)] };

const widget = (spec: Kube) => object("Widget", "schema", "one", { apiVersion: "schema.example.com/v1", spec });
const narrow = widgets("schema.example.com", ["small"]);
const withCrd = {
  namespace: "schema",
  cluster: [narrow],
  ready: [widget({ size: "large" }), "Unsupported value"],
} as const;

const full = { hard: { configmaps: "1" } };
const quota = object("ResourceQuota", "quota", "room", { spec: full, status: { ...full, used: full.hard } });
const underQuota = { namespace: "quota", cluster: [quota], ready: [settings("quota"), "exceeded quota"] } as const;

const pod = object("Pod", "accounts", "task", {
  spec: { serviceAccountName: "runner", containers: [{ name: "task", image: "task:1" }] },
});

const tuned = { namespace: "fields", cluster: [settings("fields", { data: { workers: "4" } })] };
const retuned = (more: Kube) =>
  update(
    "kubernetes_manifest.a",
    { manifest: tuned.cluster[0] },
    { manifest: settings("fields", { data: { workers: 8 } }), ...more },
  );

function upgrade(
  namespace: string,
  old: Kube,
  next: Kube,
): Pick<LiveRow, "namespace" | "cluster" | "chart" | "changes"> {
  const changes = [update("helm_release.app", release({ namespace, version: "0.9.0" }), { version: "1.0.0" })];
  return { namespace, cluster: installed(namespace, "app", { objects: [old] }), chart: [next], changes };
}

const dns = (labels: Kube) =>
  object("Service", "", "dns", {
    spec: {
      selector: labels,
      ports: [
        { name: "udp", port: 53, protocol: "UDP" },
        { name: "tcp", port: 53, protocol: "TCP" },
      ],
    },
  });
const secretRef = { secretKeyRef: { name: "a", key: "b" } };

function mutating(group: string): Kube {
  const rules = [{ apiGroups: [group], apiVersions: ["*"], operations: ["CREATE"], resources: ["*/*"] }];
  const clientConfig = { service: { namespace: "default", name: "none" } };
  const webhooks = [
    { name: "fill.example.com", rules, clientConfig, sideEffects: "None", admissionReviewVersions: ["v1"] },
  ];
  return object("MutatingWebhookConfiguration", "", "fill", { apiVersion: ADMISSION, webhooks });
}

testRule("dry-run-refused", [
  {
    name: "a policy denies an object",
    ...underPolicy,
    changes: [
      create("kubernetes_config_map_v1.a", typed("policy", "settings")),
      create("kubernetes_config_map_v1.b", typed("policy", "b", { data: { a: "b" } })),
    ],
    finds: ['error: The cluster\'s admission control will deny ConfigMap "policy/settings"'],
  },
  {
    name: "the plan deletes the policy's binding",
    ...underPolicy,
    changes: [kubectl("a", settings("policy")), destroy("kubectl_manifest.binding", manifest(binding))],
    unchecked: [`${EXCUSED} kubectl_manifest.binding`],
  },
  {
    name: "the plan changes the labels by which a policy chooses a namespace",
    ...underPolicy,
    changes: [
      kubectl("a", settings("policy")),
      create(
        "kubernetes_labels.ns",
        typed("", "policy", { api_version: "v1", kind: "Namespace", labels: { exempt: "yes" } }),
      ),
    ],
    unchecked: [`${EXCUSED} kubernetes_labels.ns`],
  },
  {
    name: "the plan adds a webhook that may fill in what the policy wants",
    ...underPolicy,
    changes: [kubectl("a", settings("policy")), kubectl("webhook", mutating(""))],
    unchecked: [`${EXCUSED} kubectl_manifest.webhook`],
  },
  {
    name: "the plan adds a webhook for another API group",
    ...underPolicy,
    changes: [kubectl("a", settings("policy")), kubectl("webhook", mutating("other.example.com"))],
    finds: ['error: The cluster\'s admission control will deny ConfigMap "policy/settings"'],
  },
  {
    name: "an object with an unknown part is not sent",
    ...underPolicy,
    changes: [create("kubernetes_config_map_v1.a", typed("policy", "settings", { data: UNKNOWN }))],
    unchecked: ["a part of it is not known until apply"],
  },
  {
    name: "a lack of permission is no finding",
    ...underPolicy,
    user: "nobody",
    changes: [kubectl("a", settings("policy"))],
    unchecked: ["the credentials may not"],
  },
  {
    name: "the plan adds a policy, which no dry run can meet",
    namespace: "new-policy",
    changes: [kubectl("a", settings("new-policy")), kubectl("policy", { ...policy, metadata: { name: "another" } })],
    unchecked: ['adds or changes ValidatingAdmissionPolicy "another"'],
  },
  {
    name: "a node port is allocated",
    ...withPort,
    changes: [kubectl("new", nodePort("new", 30_080)), kubectl("other", nodePort("other", 30_081))],
    finds: ['error: The cluster will refuse Service "ports/new" as not valid'],
    fix: "spec.ports[0].nodePort",
  },
  {
    name: "a typed Service asks for that node port",
    ...withPort,
    changes: [
      create(
        "kubernetes_service_v1.a",
        typed("ports", "a", {
          spec: [
            { type: "NodePort", allocate_load_balancer_node_ports: true, port: [{ port: 80, node_port: 30_080 }] },
          ],
        }),
      ),
    ],
    finds: ['error: The cluster will refuse Service "ports/a" as not valid'],
    fix: "Correct spec.ports[0].nodePort,",
  },
  {
    name: "a refused value that the sources do not set may never be sent",
    ...withPort,
    changes: [
      create(
        "kubernetes_service_v1.a",
        typed("ports", "a", { spec: [{ session_affinity: "Sticky", port: [{ port: 80 }] }] }),
      ),
    ],
    hcl: 'resource "kubernetes_service_v1" "a" {\nspec {\nport {\nport = 80\n}\n}\n}',
    unchecked: ["the provider may leave out"],
  },
  {
    name: "the plan frees the node port",
    ...withPort,
    changes: [
      kubectl("new", nodePort("new", 30_080)),
      destroy("kubectl_manifest.old", manifest(nodePort("old", 30_080))),
    ],
    unchecked: [`${EXCUSED} kubectl_manifest.old`],
  },
  {
    name: "a replacement takes its own node port again",
    ...withPort,
    changes: [replace("kubectl_manifest.old", manifest(nodePort("old", 30_080)), { force_new: true })],
    unchecked: [EXCUSED],
  },
  {
    name: "the installed CRD refuses a value",
    ...withCrd,
    changes: [kubectl("a", widget({ size: "large" }))],
    finds: ['error: The cluster will refuse Widget "schema/one" as not valid'],
  },
  {
    name: "the plan widens the CRD",
    ...withCrd,
    changes: [
      kubectl("a", widget({ size: "large" })),
      update("kubectl_manifest.crd", manifest(narrow), manifest(widgets("schema.example.com", ["small", "large"]))),
    ],
    unchecked: [`${EXCUSED} kubectl_manifest.crd`],
  },
  {
    name: "kubernetes_manifest converts a value to the type in the CRD",
    ...withCrd,
    changes: [create("kubernetes_manifest.a", { manifest: widget({ count: "3", size: null }) })],
  },
  {
    name: "a quota is used up",
    ...underQuota,
    changes: [kubectl("a", settings("quota"))],
    finds: ['error: The cluster\'s admission control will deny ConfigMap "quota/settings"'],
  },
  {
    name: "the plan frees a part of the quota",
    ...underQuota,
    changes: [kubectl("a", settings("quota")), destroy("kubernetes_config_map_v1.old", typed("quota", "old"))],
    unchecked: [`${EXCUSED} kubernetes_config_map_v1.old`],
  },
  {
    name: "a Pod's ServiceAccount is missing",
    namespace: "accounts",
    changes: [kubectl("a", pod)],
    finds: ['error: The cluster\'s admission control will deny Pod "accounts/task"'],
  },
  {
    name: "the plan creates the Pod's ServiceAccount",
    namespace: "accounts",
    changes: [kubectl("a", pod), create("kubernetes_service_account_v1.runner", typed("accounts", "runner"))],
    unchecked: [`${EXCUSED} kubernetes_service_account_v1.runner`],
  },
  {
    name: "another field manager owns a field",
    ...tuned,
    changes: [retuned({})],
    finds: [
      'error: Apply will fail to change ConfigMap "fields/settings", because another field manager owns data.workers',
    ],
    fix: "force_conflicts = true",
  },
  {
    name: "force_conflicts takes the field over",
    ...tuned,
    changes: [retuned({ field_manager: [{ force_conflicts: true }] })],
  },
  {
    name: "client-side apply knows no field managers",
    ...tuned,
    changes: [kubectl("a", settings("fields", { data: { workers: "8" } }))],
  },
  {
    name: "a resource that adds to an object meets a field manager too",
    ...tuned,
    changes: [create("kubernetes_config_map_v1_data.a", typed("fields", "settings", { data: { workers: "8" } }))],
    finds: [
      'error: Apply will fail to change ConfigMap "fields/settings", because another field manager owns data.workers',
    ],
    fix: "force = true",
  },
  {
    name: "client-side apply copies a large object into an annotation",
    namespace: "large",
    changes: [kubectl("a", settings("large", { data: { a: "a ".repeat(140_000) } }))],
    finds: ['error: The cluster will refuse ConfigMap "large/settings" as not valid'],
  },
  {
    name: "an upgrade changes a selector, and the old chart is gone",
    ...upgrade("selector", deployment("", "old"), deployment("", "new")),
    finds: ['error: The cluster will refuse Deployment "selector/web" as not valid'],
  },
  {
    name: "an upgrade removes what only the installed manifest had",
    ...upgrade(
      "three-way",
      deployment("", "a", { env: [{ name: "A", value: "1" }] }),
      deployment("", "a", { env: [{ name: "A", valueFrom: secretRef }] }),
    ),
  },
  { name: "an upgrade keeps two ports of one number", ...upgrade("twins", dns({ a: "1" }), dns({ a: "2" })) },
  {
    name: "a replacement is not held to the object that it replaces",
    namespace: "replaced",
    cluster: [deployment("replaced", "old")],
    changes: [
      replace(
        "kubernetes_manifest.a",
        { manifest: deployment("replaced", "old") },
        { manifest: deployment("replaced", "new") },
      ),
    ],
  },
  {
    name: "the plan creates the namespace",
    namespace: "default",
    changes: [create("kubernetes_namespace_v1.a", typed("", "planned")), kubectl("a", settings("planned"))],
    unchecked: ['namespace "planned" is not there until kubernetes_namespace_v1.a adds it'],
  },
  {
    name: "a release that is not rendered is not passed",
    namespace: "unrendered",
    changes: [create("helm_release.app", release({ namespace: "unrendered" }))],
    unchecked: ["No dry run was made"],
  },
]);
