import { type Attributes, applies, ingress } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const PREFIX = "nginx.ingress.kubernetes.io";
const rewrites = (target: string, path: string, more: Attributes = {}): Change[] =>
  applies({
    front: ingress("front", {
      path,
      pathType: "ImplementationSpecific",
      annotations: { [`${PREFIX}/rewrite-target`]: target, ...more },
    }),
  });
const empty = (path: string, group: number, severity = "error"): string[] => [
  `${severity}: Every request under "${path}" will be rewritten with an empty $${group}`,
];

testRule("nginx-rewrite", [
  {
    name: "one group too few",
    recorded: "kubernetes-rewrite-target-missing-group",
    finds: empty("/manual/(.*)", 2),
    line: 75,
    fix: 'path = "/manual(/|$)(.*)"',
  },
  { name: "no group", changes: rewrites("/$1", "/api"), finds: empty("/api", 1), fix: 'path = "/api/?(.*)"' },
  { name: "the root", changes: rewrites("/$2", "/"), finds: empty("/", 2), fix: 'path = "/()(.*)"' },
  {
    name: "a group that does not capture",
    changes: rewrites("/$2", "/api(?:/|$)(.*)"),
    finds: empty("/api(?:/|$)(.*)", 2),
  },
  {
    name: "a target that also uses a group that is there",
    changes: rewrites("/$1$2", "/api/(.*)"),
    finds: empty("/api/(.*)", 2, "warning"),
  },
  { name: "enough groups", changes: rewrites("/$2", "/api(/|$)(.*)") },
  { name: "a named group", changes: rewrites("/$1", "/api/(?<rest>.*)") },
  { name: "a constant target", changes: rewrites("/", "/api") },
  { name: "a variable of nginx", changes: rewrites("https://example.com$request_uri", "/") },
  { name: "a canary, whose target is ignored", changes: rewrites("/$1", "/api", { [`${PREFIX}/canary`]: "true" }) },
]);
