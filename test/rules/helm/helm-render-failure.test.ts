import { destroy, release, UNKNOWN } from "../../support/plan.js";
import { CHARTS, configMapChart, entry, installs, sets } from "../inputs.js";
import { testRule } from "../table.js";

const required = configMapChart('host: {{ required "host is required" .Values.host | quote }}');
const fails = (name: string): string => `error: The chart of release "${name}" will fail to render`;

/** Each fault, and the values that its fix asks for. */
const CAUSES = [
  {
    name: "an item of a list breaks the YAML",
    data: "{{- range $i, $h := .Values.hosts }}\n  h{{ $i }}: {{ $h }}\n{{- end }}",
    bad: "hosts: [a, '*.b']",
    good: `hosts: [a, "'*.b'"]`,
    why: 'The chart prints "hosts[1]" with no quotes',
    fix: `"'*.b'"`,
  },
  {
    name: "a number where a function takes a string",
    data: "a: v{{ trunc 5 .Values.tag }}",
    bad: "tag: 12",
    good: 'tag: "12"',
    why: '"tag" is a number, and the chart needs a string',
    fix: "with quotes around it",
  },
  {
    name: "a map of several keys where a string belongs",
    data: "a: {{ upper .Values.image }}",
    defaults: "image: web",
    bad: "image: {name: web, tag: v1}",
    good: "image: web:v1",
    why: `"image" is a map, and the chart's default is a string`,
    fix: "Give it as a string",
  },
  {
    name: "a switch needs another value",
    data: '{{ if .Values.tls }}a: {{ required "give one" .Values.cert }}{{ end }}',
    bad: "tls: true",
    good: "tls: true\ncert: a",
    why: 'needs "cert" because of your value "tls"',
    fix: 'Set "cert".',
  },
  {
    name: "a key that the schema does not allow",
    data: "a: b",
    defaults: "pod: {replicas: 1}",
    schema: { properties: { pod: { additionalProperties: false, properties: { replicas: {} } } } },
    bad: "pod: {replica: 2}",
    good: "pod: {replicas: 2}",
    why: 'allows no "pod.replica"',
    fix: 'Rename it to "pod.replicas".',
  },
];

testRule("helm-render-failure", [
  {
    name: "a schema and a required value",
    recorded: "helm-schema-and-required",
    options: CHARTS,
    finds: [fails("billing-eu"), fails("billing-us")],
    fix: 'type = "string"',
  },
  {
    name: "a required value is missing",
    changes: installs({}),
    files: required,
    options: CHARTS,
    finds: [fails("app")],
  },
  { name: "a required value is given", changes: sets("host", "db"), files: required, options: CHARTS },
  {
    name: "a required value is not known until apply",
    changes: sets("host", UNKNOWN),
    files: required,
    options: CHARTS,
  },
  {
    name: "all values are not known until apply",
    changes: installs({ values: UNKNOWN }),
    files: required,
    options: CHARTS,
    unchecked: ["The release was not rendered: values is not known until apply"],
  },
  {
    name: "a remote chart that is in no cache",
    changes: installs({ chart: "absent", version: "9.9.9", repository: "https://charts.example.com" }),
    options: CHARTS,
    unchecked: ["The release was not rendered: absent-9.9.9.tgz is not in Helm's cache"],
  },
  {
    name: "a release that is destroyed",
    changes: [destroy("helm_release.app", release({}))],
    files: required,
    options: CHARTS,
  },
  {
    name: "a chart that asks the cluster",
    changes: installs({}),
    files: configMapChart('uid: {{ (lookup "v1" "Namespace" "" "default").metadata.uid }}'),
    options: CHARTS,
    unchecked: ["real install may succeed"],
  },
  {
    name: "what stays in doubt is one entry",
    changes: installs({}),
    files: configMapChart('a: {{ .Capabilities.KubeVersion }}\n  b: "{{ .Capabilities.APIVersions.Has "a.io/v1" }}"'),
    options: CHARTS,
    unchecked: [
      "Parts of 1 object of the chart depend on whether the cluster serves a.io/v1, or on the cluster's version",
    ],
  },
  {
    name: "the user settles what the chart asks",
    changes: installs({}),
    files: configMapChart('a: {{ .Capabilities.KubeVersion }}\n  b: "{{ .Capabilities.APIVersions.Has "a.io/v1" }}"'),
    options: { ...CHARTS, kubeVersion: "1.31", apiVersions: ["a.io/v1"] },
  },
  {
    name: "a chart that fails by itself",
    changes: sets("a", "b"),
    files: configMapChart('a: {{ include "absent" . }}'),
    options: CHARTS,
    finds: [fails("app")],
    why: "none of your values causes this",
  },
  {
    name: "a secret that breaks the YAML is not in the fix",
    changes: installs({ set_sensitive: [entry("a", "*fake-Secret-1")] }),
    files: configMapChart("a: {{ .Values.a }}"),
    options: CHARTS,
    finds: [fails("app")],
    fix: "Put single quotes inside the value. If",
  },
  ...CAUSES.flatMap(({ name, data, defaults, schema, bad, good, why, fix }) => {
    const files = { ...configMapChart(data, defaults), ...(schema && { "chart/values.schema.json": schema }) };
    const given = (values: string) => installs({ values: [`first: 1\n${values}\nlast: {one: 1, two: 2}`] });
    return [
      { name, changes: given(bad), files, options: CHARTS, finds: [fails("app")], why, fix },
      { name: `${name}, after the fix`, changes: given(good), files, options: CHARTS },
    ];
  }),
]);
