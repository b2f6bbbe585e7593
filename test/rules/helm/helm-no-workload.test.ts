import { applies, CHARTS, chart, deployment, installs } from "../inputs.js";
import { testRule } from "../table.js";

const service = chart("apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  selector:\n    app: web\n");
const workload = (name: string) => ({
  [`chart/templates/${name}.yaml`]: `{{- if .Values.${name} }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  template:
    metadata:
      labels:
        app: ${name}
{{- end }}`,
});
const both = { ...service, ...workload("web"), ...workload("worker") };
const inShop = (yaml: string) => installs({ namespace: "shop", values: [yaml] });

testRule("helm-no-workload", [
  {
    name: "the only workload",
    recorded: "helm-installs-no-workload",
    options: CHARTS,
    finds: ['warning: Service "default/bare" will have no pods, because release "bare" does not create its workload'],
    fix: '"site"',
  },
  {
    name: "one of two workloads",
    changes: inShop("{web: false, worker: true}"),
    files: both,
    options: CHARTS,
    finds: ['warning: Service "shop/web" will have no pods, because release "app" does not create its workload'],
    why: "templates/web.yaml",
  },
  { name: "the workload that it does not select", changes: inShop("web: true"), files: both, options: CHARTS },
  { name: "a chart with no workload template", changes: inShop("{}"), files: service, options: CHARTS },
  {
    name: "the pods come from another resource",
    changes: [...inShop("{}"), ...applies({ web: deployment("web", { app: "web" }) })],
    files: both,
    options: CHARTS,
  },
]);
