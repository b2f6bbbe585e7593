import { testRule as testLive, typed } from "../../live/table.js";
import { create, UNKNOWN, update } from "../../support/plan.js";
import type { Attributes } from "../inputs.js";
import { type Row, testRule } from "../table.js";

const CLAIM = "kubernetes_persistent_volume_claim_v1";
const gets = (label: string) => [
  `warning: ${label} will probably get the default storage class, though its storage_class_name is ""`,
];
const finds = gets('PersistentVolumeClaim "shop/files"');

const volume = (spec: Attributes = {}) =>
  create("kubernetes_persistent_volume_v1.files", { metadata: [{ name: "files" }], spec: [spec] });

function claim(className: string, volumeName?: string, ...others: NonNullable<Row["changes"]>) {
  const spec = { storage_class_name: UNKNOWN, volume_name: volumeName ?? UNKNOWN };
  const lines = `storage_class_name = ${className}\n${volumeName ? `volume_name = "${volumeName}"` : ""}`;
  return {
    changes: [create(`${CLAIM}.files`, typed("shop", "files", { spec: [spec] })), ...others],
    hcl: `resource "${CLAIM}" "files" {\nspec {\n${lines}\n}\n}\nlocals { class = "" }`,
  };
}

const slice = (protocol: string) => [
  create("kubernetes_endpoint_slice_v1.dns", typed("shop", "dns", { port: [{ port: "53", protocol }] })),
];
const pods = (volume: Attributes) => [
  create(
    "kubernetes_deployment_v1.web",
    typed("shop", "web", { spec: [{ template: [{ spec: [{ volume: [{ name: "a", ...volume }] }] }] }] }),
  ),
];
const autoscaler = typed("shop", "web", { spec: [{ target_cpu_utilization_percentage: 50 }] });

testRule("dropped-value", [
  {
    name: "a claim for a volume with no class",
    recorded: "kubernetes-claim-empty-class",
    finds: gets('PersistentVolumeClaim "default/files"'),
  },
  { name: "both name a class", recorded: "kubernetes-claim-empty-class-fixed" },
  { name: "the claim has the older annotation", recorded: "kubernetes-claim-empty-class-annotated" },
  { name: "a volume outside the plan", ...claim('""', "share"), finds, line: 3 },
  { name: "a claim that may mean the default class", ...claim('""') },
  { name: "the same beside a volume with no class", ...claim('""', undefined, volume()), finds },
  { name: "a computed name that may mean the default", ...claim("local.class", "share") },
  { name: "the same for a volume with no class", ...claim("local.class", "files", volume()), finds },
  {
    name: "a volume that may have the default class",
    ...claim('""', "files", volume({ storage_class_name: "standard" })),
  },
  { name: "null", ...claim("null", "share") },
  {
    name: "a template of claims",
    hcl: `resource "kubernetes_stateful_set_v1" "db" {\nmetadata { name = "db" }\nspec {\nvolume_claim_template {\nspec {\nstorage_class_name = ""\nselector { match_labels = { disk = "db" } }\n}\n}\n}\n}`,
    finds: gets('StatefulSet "default/db"'),
  },
  {
    name: "a port with UDP",
    changes: slice("UDP"),
    finds: ['warning: EndpointSlice "shop/dns" will probably not get its protocol'],
  },
  { name: "a port with TCP", changes: slice("TCP") },
  {
    name: "a local volume in a pod",
    changes: pods({ local: [{ path: "/data" }] }),
    finds: ['warning: Deployment "shop/web" will probably not get its local'],
    why: "emptyDir",
  },
  { name: "a volume that is sent", changes: pods({ local: [], host_path: [{ path: "/data" }] }) },
  {
    name: "a Secret in the pod's own namespace",
    changes: pods({ rbd: [{ secret_ref: [{ name: "a", namespace: "shop" }] }] }),
  },
  {
    name: "the old target in a new autoscaler",
    changes: [create("kubernetes_horizontal_pod_autoscaler_v2.web", autoscaler)],
    finds: ['warning: HorizontalPodAutoscaler "shop/web" will probably not get its target_cpu_utilization_percentage'],
  },
  { name: "the same in the old one", changes: [create("kubernetes_horizontal_pod_autoscaler_v1.web", autoscaler)] },
  {
    name: "a target that only the state has",
    changes: [update("kubernetes_horizontal_pod_autoscaler_v2.web", autoscaler, {})],
    hcl: 'resource "kubernetes_horizontal_pod_autoscaler_v2" "web" {\nspec {}\n}',
  },
]);

const defaultClass = create("kubernetes_storage_class_v1.disk", {
  metadata: [{ name: "disk-of-dropped-value", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } }],
});

testLive("dropped-value", [
  { name: "a cluster with no default class", namespace: "no-class", ...claim('""', "share") },
  { name: "the plan adds one", namespace: "new-class", ...claim('""', "share", defaultClass), finds },
]);
