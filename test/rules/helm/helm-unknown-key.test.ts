import { CHARTS, configMapChart, sets } from "../inputs.js";
import { testRule } from "../table.js";

const files = configMapChart(
  "all: {{ toJson .Values.config | quote }}\n  replicas: {{ .Values.replicaCount | quote }}",
  "replicaCount: 1\nconfig:\n  timeout: 5\n",
);
const unread = (path: string, name: string): string => `warning: "${path}" will have no effect on release "${name}"`;

testRule("helm-unknown-key", [
  {
    name: "a typo",
    recorded: "helm-key-typo",
    options: CHARTS,
    finds: [unread("replicaCont", "checkout")],
    line: 8,
    fix: '"replicaCount"',
  },
  {
    name: "in a subchart and in global",
    recorded: "helm-subchart-key-typo",
    options: CHARTS,
    finds: [unread("sessions.maxmemory", "memory"), unread("global.imageRegistery", "registry")],
  },
  { name: "unread on purpose", recorded: "helm-clean-unread-keys", options: CHARTS },
  { name: "a near miss in a free-form map", changes: sets("config.timeouts", "9"), files, options: CHARTS },
  { name: "a checksum that forces an upgrade", changes: sets("chartHash", "abc"), files, options: CHARTS },
  { name: "no render, so no proof", recorded: "helm-key-typo" },
]);
