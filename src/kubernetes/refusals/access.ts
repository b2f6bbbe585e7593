import { among, checkAmong, forbidden, members, needs, required, type TypeChecks } from "./checks.js";
import type { Field } from "./field.js";
import { pathSegment, subdomain } from "./syntax.js";

const RBAC = "rbac.authorization.k8s.io";

function policyRule(rule: Field): void {
  const urls = rule.get("nonResourceURLs");
  if (urls.isEmpty) {
    required(
      rule.get("apiGroups"),
      'A rule on resources needs apiGroups. The core group is "".',
      "resource rules must supply at least one api group",
    );
    required(rule.get("resources"), undefined, "resource rules must supply at least one resource");
    return;
  }
  if (rule.enclosing("v1.Role"))
    forbidden(urls, "Only a ClusterRole can name URLs.", "namespaced rules cannot apply to non-resource URLs");
  const other = ["apiGroups", "resources", "resourceNames"]
    .map((name) => rule.get(name))
    .find((field) => field.isFilled);
  if (other)
    forbidden(
      urls,
      "A rule cannot name both resources and URLs.",
      "rules cannot apply to both regular resources and non-resource URLs",
      other,
    );
}

function roleKind(kind: Field): void {
  checkAmong(kind, kind.enclosing("v1.RoleBinding") ? ["Role", "ClusterRole"] : ["ClusterRole"]);
}

function subject(field: Field): void {
  const [kind, group] = [field.get("kind"), field.get("apiGroup")];
  checkAmong(kind, ["ServiceAccount", "User", "Group"]);
  if (kind.is("User", "Group")) checkAmong(group, [RBAC]);
  if (!kind.is("ServiceAccount")) return;
  subdomain(field.get("name"));
  forbidden(group, "The apiGroup of a ServiceAccount must be empty.", "apiGroup: Unsupported value", kind);
  if (field.enclosing("v1.ClusterRoleBinding"))
    required(field.get("namespace"), "In a ClusterRoleBinding, a ServiceAccount needs its namespace.");
}

export const ACCESS_CHECKS: TypeChecks = {
  "v1.PolicyRule": policyRule,
  "v1.AggregationRule": needs("clusterRoleSelectors"),
  "v1.RoleRef": members({ apiGroup: among(RBAC), kind: roleKind, name: pathSegment }),
  "v1.Subject": subject,
};
