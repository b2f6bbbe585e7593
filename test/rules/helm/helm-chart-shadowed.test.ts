import { installs } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const remote = (repository: string | null, name = "karpenter"): Change[] => installs({ chart: name, repository });
const files = { "karpenter/values.yaml": "replicas: 2" };
const shadowed = `error: The folder "status" will be installed as release "status", not the repository's chart`;

testRule("helm-chart-shadowed", [
  {
    name: "a chart of that name",
    recorded: "helm-folder-shadows-chart",
    finds: [shadowed],
    line: 8,
    fix: '"charts/status"',
  },
  { name: "a folder of values of that name", recorded: "helm-values-folder-shadows-chart", finds: [shadowed] },
  { name: "no such folder", changes: remote("https://charts.example.com") },
  {
    name: "the folder is one level down",
    changes: remote("https://charts.example.com"),
    files: { "values/karpenter/values.yaml": "" },
  },
  { name: "a local chart with no repository", changes: remote(null), files },
  { name: "a repository that is a folder", changes: remote("./charts"), files },
  {
    name: "an OCI repository, whose address the provider joins to the name",
    changes: remote("oci://registry.example.com/karpenter"),
    files,
  },
  { name: "a path that is plainly meant", changes: remote("https://charts.example.com", "./karpenter"), files },
]);
