import { release, replace, update } from "../../support/plan.js";
import { type Attributes, CHARTS, chart, deployment, entry, object } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const changes = (before: Attributes, after: Attributes): Change[] => [update("kubectl_manifest.it", before, after)];
const [first, second] = [deployment("web", { app: "a" }), deployment("web", { app: "b" })];
const hook = chart(`apiVersion: batch/v1
kind: Job
metadata: { name: migrate, annotations: { helm.sh/hook: pre-upgrade } }
spec: { template: { spec: { containers: [{ name: main, image: "{{ .Values.image }}" }] } } }
`);
const settings = (value: string, immutable: boolean): Attributes =>
  object("v1", "ConfigMap", { name: "web" }, { immutable, data: { key: value } });

testRule("immutable-field", [
  {
    name: "a selector in a kubernetes_manifest",
    recorded: "kubernetes-manifest-changes-selector",
    finds: ['error: Apply will fail to change spec.selector.matchLabels.app of Deployment "default/gallery"'],
    line: 7,
    fix: "-replace='kubernetes_manifest.gallery'",
  },
  {
    name: "a selector in a kubectl_manifest",
    changes: changes(first, second),
    finds: ['error: Apply will fail to change spec.selector.matchLabels.app of Deployment "shop/web"'],
  },
  {
    name: "a selector in a local chart",
    recorded: "kubernetes-upgrade-changes-selector",
    options: CHARTS,
    finds: ['warning: Apply will probably fail to change spec.selector.matchLabels.track of Deployment "default/feed"'],
  },
  {
    name: "an immutable ConfigMap",
    changes: changes(settings("a", true), settings("b", true)),
    finds: ['error: Apply will fail to change data.key of ConfigMap "shop/web"'],
  },
  { name: "a ConfigMap that becomes immutable", changes: changes(settings("a", false), settings("b", true)) },
  { name: "force_new", changes: changes(first, { ...second, force_new: true }) },
  { name: "a replacement", changes: [replace("kubectl_manifest.it", first, second)] },
  { name: "another object", changes: changes(first, deployment("api", { app: "b" })) },
  { name: "fields that may change", recorded: "kubernetes-clean-mutable-neighbours" },
  {
    name: "a hook, which Helm recreates",
    changes: [update("helm_release.app", release({ set: [entry("image", "a")] }), { set: [entry("image", "b")] })],
    files: hook,
    options: CHARTS,
  },
]);
