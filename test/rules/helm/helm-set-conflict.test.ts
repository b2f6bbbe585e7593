import { UNKNOWN } from "../../support/plan.js";
import { entry, installs } from "../inputs.js";
import { testRule } from "../table.js";

const twice = (path: string, name = "app"): string[] => [
  `warning: "${path}" is set twice for release "${name}", and one value will be lost`,
];

testRule("helm-set-conflict", [
  {
    name: "a set below a scalar",
    recorded: "helm-set-under-scalar",
    finds: ['error: Apply will fail on "image.tag" of release "status"'],
    line: 12,
  },
  {
    name: "a set below an empty key",
    changes: installs({ values: ["resources:"], set: [entry("resources.limits.cpu", "1")] }),
    finds: ['error: Apply will fail on "resources.limits.cpu" of release "app"'],
    why: "crashes",
    fix: "{}",
  },
  {
    name: "a set below an empty map",
    changes: installs({ values: ["resources: {}"], set: [entry("resources.limits.cpu", "1")] }),
  },
  {
    name: "one name twice with provider 2",
    recorded: "helm-duplicate-set-order",
    finds: twice("image.tag", "blog"),
    why: "checksums",
  },
  {
    name: "one name twice with provider 3",
    changes: installs({ set: [entry("replicas", "1"), entry("replicas", "3")] }),
    finds: twice("replicas"),
    why: "later entry",
  },
  {
    name: "a key twice in one document",
    recorded: "helm-values-duplicate-key",
    finds: ['warning: "resources" is written twice in values[0] of release "thumbnails"'],
    line: 8,
  },
  { name: "the same value twice", recorded: "helm-clean-same-set-twice" },
  { name: "set overrides values", recorded: "helm-clean-overrides" },
  {
    name: "set_sensitive overrides set",
    changes: installs({ set: [entry("token", "none")], set_sensitive: [entry("token", "fakeToken9023")] }),
  },
  { name: "a later document overrides an earlier one", changes: installs({ values: ["replicas: 1", "replicas: 2"] }) },
  {
    name: "two fields of one list item",
    changes: installs({ set: [entry("env[0].name", "A"), entry("env[0].value", "b")] }),
  },
  {
    name: "one of the two is not known until apply",
    changes: installs({ set: [entry("host", "a"), entry("host", UNKNOWN)] }),
  },
]);
