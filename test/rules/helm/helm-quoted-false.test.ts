import { CHARTS, configMapChart, sets } from "../inputs.js";
import { type Row, testRule } from "../table.js";

const counts = (path: string, name = "app"): string =>
  `warning: "${path}" will count as true in release "${name}", because it is the string "false"`;
const asString = (name: string, data: string, rest: Partial<Row> = {}): Row => ({
  name,
  changes: sets("debug", "false", "string"),
  files: configMapChart(data, "debug: true"),
  options: CHARTS,
  ...rest,
});

testRule("helm-quoted-false", [
  {
    name: "in values",
    recorded: "helm-string-false-switches-on",
    options: CHARTS,
    finds: [counts("cache.enabled", "quoted")],
    fix: "tobool",
  },
  asString("an entry of type string", "level: {{ if .Values.debug }}debug{{ else }}info{{ end }}", {
    finds: [counts("debug")],
    fix: 'Remove type = "string"',
  }),
  asString("an entry that the provider types", "level: {{ if .Values.debug }}debug{{ else }}info{{ end }}", {
    changes: sets("debug", "false"),
  }),
  asString("a chart that only prints it", "debug: {{ toJson .Values.debug | quote }}"),
  asString(
    "a chart that takes both",
    'level: {{ if and .Values.debug (ne (toString .Values.debug) "false") }}debug{{ else }}info{{ end }}',
  ),
  asString("a default that is a string", "", {
    files: configMapChart("debug: {{ if .Values.debug }}{{ quote .Values.debug }}{{ end }}", 'debug: ""'),
  }),
]);
