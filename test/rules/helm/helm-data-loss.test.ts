import type { Attributes } from "../../../src/testing/builders.js";
import { create, destroy, keep, manifest, replace, UNKNOWN, update } from "../../support/plan.js";
import { chart, chartUpgrade, manifestOf, object, releaseOf, upgrade } from "../../support/releases.js";
import { testRule } from "../table.js";

const claim = (spec: Attributes = {}, metadata: Attributes = {}) =>
  object("PersistentVolumeClaim", "data", { spec }, metadata);
const set = (name: string, spec: Attributes = {}) =>
  object("StatefulSet", name, { spec: { volumeClaimTemplates: [{ metadata: { name: "data" }, spec: {} }], ...spec } });
const definition = object("CustomResourceDefinition", "widgets.example.com", {
  spec: { group: "example.com", names: { kind: "Widget" }, scope: "Namespaced" },
});
const existing = (content: Attributes) => keep("kubectl_manifest.other", manifest(content));
const volume = (policy: string) =>
  existing(object("PersistentVolume", "disk", { spec: { persistentVolumeReclaimPolicy: policy } }));
const DELETES_CLAIMS = { persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" } };
const LOST_CLAIM = 'error: Apply will delete PersistentVolumeClaim "default/data", and lose its data';
const STRANDED = 'error: StatefulSet "default/new" will start with empty volumes, and not use those of "old"';
const LOST_DEFINITION = 'delete CustomResourceDefinition "widgets.example.com", and lose its data';
const charts = { charts: true };

testRule("helm-data-loss", [
  { name: "an upgrade drops a claim", changes: [upgrade([claim()], [])], finds: [LOST_CLAIM] },
  { name: "the claim stays", changes: [upgrade([claim()], [claim()])] },
  {
    name: "the claim is marked to keep",
    changes: [upgrade([claim({}, { annotations: { "helm.sh/resource-policy": "keep" } })], [])],
  },
  {
    name: "its storage class retains",
    changes: [
      upgrade([claim({ storageClassName: "safe" })], []),
      existing(object("StorageClass", "safe", { reclaimPolicy: "Retain" })),
    ],
  },
  { name: "its volume is retained", changes: [upgrade([claim({ volumeName: "disk" })], []), volume("Retain")] },
  {
    name: "its volume is deleted with it",
    changes: [upgrade([claim({ volumeName: "disk" })], []), volume("Delete")],
    finds: [LOST_CLAIM],
  },
  {
    name: "an upgrade drops a namespace",
    changes: [upgrade([object("Namespace", "jobs")], [])],
    finds: ['error: Apply will delete Namespace "jobs", and lose its data'],
  },
  {
    name: "an upgrade drops a CRD",
    changes: [upgrade([definition], [])],
    finds: [`warning: Apply will ${LOST_DEFINITION}`],
  },
  {
    name: "an upgrade drops a CRD that is in use",
    changes: [upgrade([definition], []), existing(object("Widget", "a", { apiVersion: "example.com/v1" }))],
    finds: [`error: Apply will ${LOST_DEFINITION}`],
  },
  {
    name: "an uninstall",
    changes: [destroy("helm_release.app", releaseOf([claim(), set("db")]))],
    finds: ['warning: The uninstall will delete PersistentVolumeClaim "default/data"'],
  },
  {
    name: "a release that only changes its address is left to destructive-rename",
    changes: [destroy("helm_release.a", releaseOf([claim()])), create("helm_release.b", releaseOf([claim()]))],
  },
  { name: "a StatefulSet is renamed", changes: [upgrade([set("old")], [set("new")])], finds: [STRANDED] },
  {
    name: "a new release name renames it",
    changes: [replace("helm_release.app", releaseOf([set("old")]), { name: "b", manifest: manifestOf([set("new")]) })],
    finds: [STRANDED],
  },
  {
    name: "the new claims are prepared",
    changes: [upgrade([set("old")], [set("new")]), existing(object("PersistentVolumeClaim", "data-new-0"))],
  },
  { name: "a StatefulSet goes, and its claims stay", changes: [upgrade([set("old")], [])] },
  {
    name: "a StatefulSet takes its claims along",
    changes: [upgrade([set("old", DELETES_CLAIMS)], [])],
    finds: ['error: Apply will delete StatefulSet "default/old", and lose its data'],
  },
  {
    name: "the new release is not rendered",
    changes: [update("helm_release.app", releaseOf([claim()]), { manifest: UNKNOWN })],
  },
  {
    name: "a CRD moves from the templates to crds/",
    changes: [chartUpgrade()],
    files: {
      ...chart("old", "1.0.0", { "templates/a.yaml": definition }),
      ...chart("new", "2.0.0", { "crds/a.yaml": definition }),
    },
    options: charts,
    finds: [`warning: Apply will probably ${LOST_DEFINITION}`],
  },
  {
    name: "a CRD leaves crds/",
    changes: [chartUpgrade()],
    files: { ...chart("old", "1.0.0", { "crds/a.yaml": definition }), ...chart("new", "2.0.0", {}) },
    options: charts,
  },
  {
    name: "the installed release may not have the claim",
    changes: [chartUpgrade()],
    files: {
      ...chart("old", "1.0.0", {
        "templates/a.yaml": `{{ if not (lookup "v1" "Secret" "default" "a") }}\n${JSON.stringify(claim(), null, 1)}\n{{ end }}`,
      }),
      ...chart("new", "2.0.0", {}),
    },
    options: charts,
    unchecked: ["may delete"],
  },
]);
