import { create, keep, UNKNOWN } from "../../support/plan.js";
import type { Attributes } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const fails = (field: string, label: string): string =>
  `error: Apply will fail, because the server rewrites ${field} of ${label}`;
const body = (apiVersion: string, kind: string, rest: Attributes): Attributes => ({
  apiVersion,
  kind,
  metadata: { name: "it", namespace: "shop" },
  ...rest,
});
const sends = (manifest: Attributes, object = manifest): Change[] => [
  create("kubernetes_manifest.it", { manifest, object }),
];
const quota = (memory: Attributes[string]): Attributes => body("v1", "ResourceQuota", { spec: { hard: { memory } } });
const quotaHcl = (memory: string, more = ""): string => `resource "kubernetes_manifest" "it" {
  manifest = {
    apiVersion = "v1"
    kind       = "ResourceQuota"
    metadata   = { name = "it", namespace = "shop" }
    spec       = { hard = { memory = ${memory} } }
  }
  ${more}
}`;
const job = (spec: Attributes): Attributes =>
  body("batch/v1", "Job", { spec: { template: { metadata: { labels: { app: "it" } } }, ...spec } });
const claim = (dataSource: Attributes, more: Attributes = {}): Change[] =>
  sends(body("v1", "PersistentVolumeClaim", { spec: { dataSource, ...more } }));
const snapshot = (apiGroup: Attributes[string]): Attributes => ({ apiGroup, kind: "VolumeSnapshot", name: "nightly" });
const backup = { apiGroup: "example.com", kind: "Backup", name: "nightly" };
const dataSource = [fails("spec.dataSource", 'PersistentVolumeClaim "shop/it"')];
const memory = [fails("spec.hard.memory", 'ResourceQuota "shop/it"')];

testRule("rewritten-value", [
  {
    name: "what a real apply refused, and what it accepted",
    recorded: "kubernetes-manifest-values-rewritten",
    finds: [
      fails('spec.hard["limits.ephemeral-storage"]', 'ResourceQuota "default/half"'),
      fails('spec.hard["requests.storage"]', 'ResourceQuota "default/key-computed"'),
      fails("data", 'ConfigMap "default/empty-map"'),
      fails("spec.ingress", 'NetworkPolicy "default/empty-list"'),
      fails("spec.publishNotReadyAddresses", 'Service "default/zero"'),
      fails("metadata.labels", 'Namespace "labelled"'),
      fails("data.word", 'Secret "default/line-break"'),
    ],
  },
  ...Object.entries({ "1.5Gi": "1536Mi", "1024Mi": "1Gi", "1000M": "1G", "1.000": "1", "100u": "1m" }).map(
    ([from, to]) => ({ name: from, changes: sends(quota(from)), finds: memory, fix: `"${to}"` }),
  ),
  ...["1536Mi", "+1", "01Gi", "1E6", "1.500G", "512MB"].map((text) => ({ name: text, changes: sends(quota(text)) })),
  { name: "a literal is fixed", hcl: quotaHcl('"1.5Gi"'), finds: memory, line: 6, automatic: true },
  { name: "a number is fixed", hcl: quotaHcl("0.5"), finds: memory, automatic: true },
  { name: "a computed value is not", hcl: quotaHcl('format("%sGi", 1.5)'), finds: memory, automatic: false },
  { name: "computed_fields with no plan", hcl: quotaHcl('"1.5Gi"', 'computed_fields = ["spec.hard"]') },
  { name: "a computed field", changes: sends(quota("1.5Gi"), quota(UNKNOWN)) },
  { name: "a computed field as it is stored", changes: sends(quota("1.5Gi"), quota("1536Mi")) },
  { name: "nothing is sent", changes: [keep("kubernetes_manifest.it", { manifest: quota("1.5Gi") })] },
  { name: "a custom resource", changes: sends(body("example.com/v1", "ResourceQuota", { spec: { hard: {} } })) },
  {
    name: "the pod labels of a Job",
    changes: sends(job({})),
    finds: [fails("spec.template.metadata.labels", 'Job "shop/it"')],
    fix: '["metadata.labels", "metadata.annotations", "spec.template.metadata.labels"]',
  },
  { name: "a source's group has a version", changes: claim(snapshot("snapshot.storage.k8s.io/v1")), finds: dataSource },
  { name: "a source of another kind", changes: claim(backup), finds: dataSource, fix: "dataSourceRef" },
  { name: "the same with dataSourceRef", changes: claim(backup, { dataSourceRef: backup }) },
  { name: "a snapshot as the source", changes: claim(snapshot("snapshot.storage.k8s.io")) },
  { name: "a source's group is unknown", changes: claim(snapshot(UNKNOWN)) },
  { name: "a claim as the source", changes: claim({ kind: "PersistentVolumeClaim", name: "old" }) },
  { name: "a Job with its own selector", changes: sends(job({ manualSelector: true })) },
  {
    name: "the tolerations of a Pod",
    changes: sends(body("v1", "Pod", { spec: { tolerations: [{ key: "gpu" }] } })),
    finds: ['warning: Apply will probably fail, because the server rewrites spec.tolerations of Pod "shop/it"'],
  },
]);
