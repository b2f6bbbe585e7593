import type { Cluster } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Fix, severityIf, willIf } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { at } from "../../src/value/value.js";
import { importBlock, isCreatedAnew } from "../shared/adoption.js";
import { objectsIn } from "../shared/kubernetes.js";

/** Each of these is both a ClusterRole and a ClusterRoleBinding. */
const BOUND_ROLES = [
  "cluster-admin",
  "system:basic-user",
  "system:discovery",
  "system:kube-controller-manager",
  "system:kube-dns",
  "system:kube-scheduler",
  "system:monitoring",
  "system:node",
  "system:node-proxier",
  "system:public-info-viewer",
  "system:service-account-issuer-discovery",
  "system:volume-scheduler",
];

/** What the API server creates when it starts, as `name` or `namespace/name`. */
const FROM_SERVER = new Map<string, readonly string[]>([
  ["Namespace", ["default", "kube-system", "kube-public", "kube-node-lease"]],
  ["Service", ["default/kubernetes"]],
  ["PriorityClass", ["system-cluster-critical", "system-node-critical"]],
  ["ClusterRoleBinding", BOUND_ROLES],
  [
    "ClusterRole",
    [
      ...BOUND_ROLES,
      "admin",
      "edit",
      "view",
      "system:aggregate-to-admin",
      "system:aggregate-to-edit",
      "system:aggregate-to-view",
      "system:auth-delegator",
      "system:heapster",
      "system:kube-aggregator",
      "system:kubelet-api-admin",
      "system:node-bootstrapper",
      "system:node-problem-detector",
      "system:persistent-volume-provisioner",
    ],
  ],
  ["Role", ["kube-system/extension-apiserver-authentication-reader"]],
]);

/** What a controller puts in each namespace, a moment after that is created. */
const IN_EVERY_NAMESPACE = new Map([
  ["ServiceAccount", "default"],
  ["ConfigMap", "kube-root-ca.crt"],
]);

/** What EKS, AKS, kubeadm and k3s install for DNS. */
const FROM_DISTRIBUTION = new Map([
  ["ConfigMap", "kube-system/coredns"],
  ["Deployment", "kube-system/coredns"],
  ["Service", "kube-system/kube-dns"],
]);

function presenceOf(cluster: Cluster, object: KubeObject, name: string): { why: string; certain: boolean } | undefined {
  const { type, namespace, source } = object;
  const fullName = namespace ? `${namespace}/${name}` : name;
  if (FROM_SERVER.get(type)?.includes(fullName)) return { why: "Every cluster has it from the start", certain: true };
  if (IN_EVERY_NAMESPACE.get(type) === name)
    return { why: "Kubernetes puts one in every namespace", certain: cluster.hadNamespace(String(namespace)) };
  // A chart that installs these replaces the cluster's DNS on purpose.
  if (FROM_DISTRIBUTION.get(type) === fullName && !source.release)
    return { why: "Most clusters come with it", certain: false };
  return undefined;
}

function isNewInChart({ before }: Cluster, { source: { release }, owner, id }: KubeObject): boolean {
  if (!release || !applies(owner) || at(owner.after, "take_ownership") === true) return false;
  const wasRendered = before.objects.some((each) => each.owner === owner);
  return owner.action === "create" || (wasRendered && before.withId(id).length === 0);
}

function fixFor(object: KubeObject, name: string): Fix {
  if (object.source.release) return { text: "Turn the object off in the chart's values, or give it another name." };
  if (object.type === "ServiceAccount")
    return { text: "Use kubernetes_default_service_account_v1, which takes it over." };
  return {
    text: "Give it another name, or change the existing one with a resource such as kubernetes_labels. You can also import it, but then a destroy will try to delete it:",
    blocks: [importBlock(object.owner, { object, name })],
  };
}

export const existingObject = defineRule({
  id: "existing-object",
  summary: "The plan creates an object that every cluster already has.",
  severity: "error",
  impact: "apply",

  *check(model) {
    const types = new Set([...FROM_SERVER.keys(), ...IN_EVERY_NAMESPACE.keys(), ...FROM_DISTRIBUTION.keys()]);
    for (const [cluster, object] of objectsIn(model, ...types)) {
      const { name, source } = object;
      if (typeof name !== "string") continue;
      const presence = presenceOf(cluster, object, name);
      if (!presence || !(isCreatedAnew(object) || isNewInChart(cluster, object))) continue;
      // Helm adopts an object that someone has labelled for it.
      const certain = presence.certain && !source.release;
      yield {
        severity: severityIf(certain),
        title: `Apply ${willIf(certain)} fail to create ${object.label}, which already exists`,
        at: fieldPointer(object, ["metadata", "name"], undefined, name),
        why: `${presence.why}, and ${source.release ? "Helm" : object.owner.type} does not take over an object that is there.`,
        fix: fixFor(object, name),
        key: object.id,
      };
    }
  },
});
