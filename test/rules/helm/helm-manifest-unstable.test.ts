import { release, update } from "../../support/plan.js";
import { CHARTS, chart, configMapChart, installs } from "../inputs.js";
import { testRule } from "../table.js";

const changes = installs({ manifest: "{}" });
const looksUp = configMapChart(
  'id: {{ with lookup "v1" "ConfigMap" "default" "settings" }}{{ .data.id }}{{ else }}{{ randAlpha 8 }}{{ end }}',
);
const hook = `apiVersion: v1
kind: ConfigMap
metadata:
  name: once
  annotations:
    helm.sh/hook: pre-install
data:
  id: {{ randAlphaNum 8 | quote }}`;

testRule("helm-manifest-unstable", [
  {
    name: "a generated certificate",
    recorded: "helm-manifest-generated-cert",
    options: CHARTS,
    finds: ['warning: The apply of release "hook" will probably fail with "Provider produced inconsistent final plan"'],
  },
  { name: "the experiment is off", recorded: "helm-clean-generated-cert", options: CHARTS },
  {
    name: "a value in place of the random one",
    changes,
    files: configMapChart("id: {{ .Values.id | default (randAlphaNum 8) }}", "id: fixed"),
    options: CHARTS,
  },
  {
    name: "a lookup that finds nothing yet",
    changes,
    files: looksUp,
    options: CHARTS,
    finds: ['warning: The apply of release "app" will probably fail with "Provider produced inconsistent final plan"'],
  },
  {
    name: "that lookup in an update by provider 2",
    changes: [update("helm_release.app", release({ manifest: "{}" }, 2), { values: ["a: 1"] })],
    files: looksUp,
    options: CHARTS,
  },
  { name: "a random value in a hook", changes, files: chart(hook), options: CHARTS },
  { name: "no chart", changes, options: CHARTS, unchecked: ["needs a chart that renders the same each time"] },
]);
