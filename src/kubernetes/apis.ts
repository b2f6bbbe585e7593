/** The minor version assumed where nothing shows the cluster's. */
export const CURRENT_MINOR = 34;

/** Each built-in API and its kinds. A `*` marks a kind that has no namespace. */
const SERVED: Record<string, string> = {
  v1: "ConfigMap Endpoints LimitRange *Namespace *Node *PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount",
  "admissionregistration.k8s.io/v1":
    "*MutatingWebhookConfiguration *ValidatingWebhookConfiguration *ValidatingAdmissionPolicy *ValidatingAdmissionPolicyBinding",
  "apiextensions.k8s.io/v1": "*CustomResourceDefinition",
  "apiregistration.k8s.io/v1": "*APIService",
  "apps/v1": "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
  "autoscaling/v1": "HorizontalPodAutoscaler",
  "autoscaling/v2": "HorizontalPodAutoscaler",
  "batch/v1": "CronJob Job",
  "certificates.k8s.io/v1": "*CertificateSigningRequest",
  "coordination.k8s.io/v1": "Lease",
  "discovery.k8s.io/v1": "EndpointSlice",
  "events.k8s.io/v1": "Event",
  "flowcontrol.apiserver.k8s.io/v1": "*FlowSchema *PriorityLevelConfiguration",
  "networking.k8s.io/v1": "Ingress *IngressClass NetworkPolicy",
  "node.k8s.io/v1": "*RuntimeClass",
  "policy/v1": "PodDisruptionBudget",
  "rbac.authorization.k8s.io/v1": "*ClusterRole *ClusterRoleBinding Role RoleBinding",
  "scheduling.k8s.io/v1": "*PriorityClass",
  "storage.k8s.io/v1": "*CSIDriver *CSINode CSIStorageCapacity *StorageClass *VolumeAttachment",
};

/** The minor version in which a kind's stable API arrived, where that is recent enough to matter. */
const ARRIVED: Record<string, number> = {
  "autoscaling/v2/HorizontalPodAutoscaler": 23,
  "batch/v1/CronJob": 21,
  "policy/v1/PodDisruptionBudget": 21,
  "networking.k8s.io/v1/Ingress": 19,
  "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy": 30,
  "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding": 30,
  "flowcontrol.apiserver.k8s.io/v1/FlowSchema": 29,
};

/** The first minor version that no longer serves some kinds of an API. */
const REMOVED: [minor: number, apiVersion: string, kinds: string][] = [
  [16, "extensions/v1beta1", "DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet"],
  [16, "apps/v1beta1", "Deployment StatefulSet"],
  [16, "apps/v1beta2", "DaemonSet Deployment ReplicaSet StatefulSet"],
  [22, "extensions/v1beta1", "Ingress"],
  [22, "networking.k8s.io/v1beta1", "Ingress IngressClass"],
  [22, "admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration ValidatingWebhookConfiguration"],
  [22, "apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"],
  [22, "apiregistration.k8s.io/v1beta1", "APIService"],
  [22, "certificates.k8s.io/v1beta1", "CertificateSigningRequest"],
  [22, "coordination.k8s.io/v1beta1", "Lease"],
  [22, "rbac.authorization.k8s.io/v1beta1", "ClusterRole ClusterRoleBinding Role RoleBinding"],
  [22, "scheduling.k8s.io/v1beta1", "PriorityClass"],
  [22, "storage.k8s.io/v1beta1", "CSIDriver CSINode StorageClass VolumeAttachment"],
  [25, "autoscaling/v2beta1", "HorizontalPodAutoscaler"],
  [25, "batch/v1beta1", "CronJob"],
  [25, "discovery.k8s.io/v1beta1", "EndpointSlice"],
  [25, "events.k8s.io/v1beta1", "Event"],
  [25, "node.k8s.io/v1beta1", "RuntimeClass"],
  [25, "policy/v1beta1", "PodDisruptionBudget PodSecurityPolicy"],
  [26, "autoscaling/v2beta2", "HorizontalPodAutoscaler"],
  [26, "flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema PriorityLevelConfiguration"],
  [27, "storage.k8s.io/v1beta1", "CSIStorageCapacity"],
  [29, "flowcontrol.apiserver.k8s.io/v1beta2", "FlowSchema PriorityLevelConfiguration"],
  [32, "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema PriorityLevelConfiguration"],
];

const served = Object.entries(SERVED).flatMap(([apiVersion, kinds]) =>
  kinds.split(" ").map((kind) => ({ apiVersion, kind: kind.replace("*", ""), namespaced: !kind.startsWith("*") })),
);
const byKind = new Map(served.map((api) => [api.kind, api]));
const removed = new Map(
  REMOVED.flatMap(([minor, apiVersion, kinds]) =>
    kinds.split(" ").map((kind) => [`${apiVersion}/${kind}`, minor] as const),
  ),
);
const groups = new Set([...Object.keys(SERVED), "extensions/v1beta1"].map(groupOf));

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf("/"), 0));
}

export function isBuiltIn(apiVersion: string): boolean {
  return groups.has(groupOf(apiVersion));
}

/** The API that serves a built-in kind today. */
export function currentApi(kind: string): string | undefined {
  return byKind.get(kind)?.apiVersion;
}

export function hasNoNamespace(apiVersion: string, kind: string): boolean {
  return isBuiltIn(apiVersion)
    ? byKind.get(kind)?.namespaced === false || kind === "PodSecurityPolicy"
    : /^Cluster(Issuer|SecretStore|ExternalSecret|Policy)$|Class(Params)?$/.test(kind) ||
        groupOf(apiVersion) === "karpenter.sh";
}

export function removedIn(apiVersion: string, kind: string): number | undefined {
  return removed.get(`${apiVersion}/${kind}`);
}

/** What a cluster of some version tells Helm that it serves. */
export function servedApis(minor: number): string[] {
  const stable = served
    .map(({ apiVersion, kind }) => `${apiVersion}/${kind}`)
    .filter((api) => (ARRIVED[api] ?? 0) <= minor);
  return [...stable, ...[...removed].filter(([, gone]) => gone > minor).map(([api]) => api)];
}

/** `1.31`, `v1.31.2-gke.100` and the like. */
export function minorOf(version: string | undefined): number | undefined {
  const minor = /^v?1\.(\d+)(\.|$)/.exec(version ?? "")?.[1];
  return minor === undefined ? undefined : Number(minor);
}
