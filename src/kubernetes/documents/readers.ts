// Programs that read a ConfigMap of a fixed name. Each row names the source that says how its keys are read.
import type { Schema } from "../../value/schema.js";
import type { Name } from "../object.js";

export type Format = "YAML" | "JSON";

export interface Expectation {
  readonly format: Format;
  readonly schema: Schema;
  /** The document is a list of entries. Each needs one of these keys, of which the first is the usual one. */
  readonly entryKeys?: readonly [string, ...string[]];
}

export interface Reader {
  readonly program: string;
  /** Absent if it reads the ConfigMap of the namespace that it runs in. */
  readonly namespace?: string;
  readonly keys: ReadonlyMap<string, Expectation>;
}

const TEXT: Schema = { type: "string" };
const TEXTS: Schema = { type: "array", items: TEXT };
const MAPS: Schema = { type: "array", items: { type: "object" } };

/** Keys are in lower case, as Go's JSON decoder ignores their case. */
function identities(...entryKeys: [string, ...string[]]): Expectation {
  const properties = { [entryKeys[0]]: TEXT, username: TEXT, groups: TEXTS };
  return { format: "YAML", schema: { type: "array", items: { type: "object", properties } }, entryKeys };
}

function keysOf(keys: Record<string, Expectation>): Reader["keys"] {
  return new Map(Object.entries(keys));
}

/** By the name of the ConfigMap. */
const READERS = new Map<string, Reader>(
  Object.entries({
    // ParseMap in pkg/mapper/configmap of kubernetes-sigs/aws-iam-authenticator
    "aws-auth": {
      program: "The IAM authenticator of EKS",
      namespace: "kube-system",
      keys: keysOf({
        mapRoles: identities("rolearn", "sso"),
        mapUsers: identities("userarn"),
        mapAccounts: { format: "YAML", schema: { type: "array" } },
      }),
    },
    // updateStubDomains and updateUpstreamNameservers in kubernetes/dns
    "kube-dns": {
      program: "kube-dns",
      namespace: "kube-system",
      keys: keysOf({
        stubDomains: { format: "JSON", schema: { type: "object", additionalProperties: TEXTS } },
        upstreamNameservers: { format: "JSON", schema: TEXTS },
      }),
    },
    // parsePrioritiesYAMLString in kubernetes/autoscaler
    "cluster-autoscaler-priority-expander": {
      program: "The cluster autoscaler",
      keys: keysOf({
        priorities: { format: "YAML", schema: { type: "object", additionalProperties: { type: "array" } } },
      }),
    },
    // GetResourcesFilter in argoproj/argo-cd
    "argocd-cm": {
      program: "Argo CD",
      keys: keysOf({
        "resource.exclusions": { format: "YAML", schema: MAPS },
        "resource.inclusions": { format: "YAML", schema: MAPS },
      }),
    },
  }),
);

export function readerOf(name: Name, namespace: Name): Reader | undefined {
  const reader = typeof name === "string" ? READERS.get(name) : undefined;
  return reader?.namespace === undefined || reader.namespace === namespace ? reader : undefined;
}
