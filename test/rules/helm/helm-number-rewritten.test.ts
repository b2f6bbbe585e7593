import { CHARTS, configMapChart, entry, installs } from "../inputs.js";
import { testRule } from "../table.js";

const prints = (key: string): string => `value: "{{ .Values.${key} }}"`;

testRule("helm-number-rewritten", [
  {
    name: "an interpolation in a template",
    recorded: "helm-template-unquoted-tag",
    options: CHARTS,
    finds: ['warning: The chart of release "billing" will print "image.tag" as 1.2, not 1.20'],
    fix: 'tag: "${tag}"',
  },
  {
    name: "a tag and an account id",
    recorded: "helm-values-numbers-rewritten",
    options: CHARTS,
    finds: [
      'error: The chart of release "exporter" will print "config.accountId" as 1.23456789012e+11, not 123456789012',
      'warning: The chart of release "ledger" will print "image.tag" as 1.1, not 1.10',
    ],
    fix: 'tag: "${var.app_version}"',
  },
  { name: "numbers that keep their meaning", recorded: "helm-clean-numbers", options: CHARTS },
  { name: "no render, so no proof", recorded: "helm-values-numbers-rewritten" },
  {
    name: "a leading zero",
    changes: installs({ values: ["zone: 0123"] }),
    files: configMapChart(prints("zone")),
    options: CHARTS,
    finds: ['warning: The chart of release "app" will print "zone" as 83, not 0123'],
  },
  {
    name: "a file mode",
    changes: installs({ values: ["defaultMode: 0644"] }),
    files: configMapChart(prints("defaultMode")),
    options: CHARTS,
  },
  {
    name: "a ratio",
    changes: installs({ values: ["sampling: 0.50"] }),
    files: configMapChart(prints("sampling")),
    options: CHARTS,
  },
  {
    name: "the chart converts it",
    changes: installs({ values: ["bytes: 104857600"] }),
    files: configMapChart(prints("bytes | int64")),
    options: CHARTS,
  },
  {
    name: "set overrides it",
    changes: installs({ values: ["tag: 1.10"], set: [entry("tag", "1.1")] }),
    files: configMapChart(prints("tag")),
    options: CHARTS,
  },
]);
