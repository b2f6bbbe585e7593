// What a real cluster said under --live. Only src/live asks; everything else reads these values.
import type { Rendered } from "../helm/output.js";
import type { Resource } from "../plan/plan.js";
import type { Path, Value } from "../value/value.js";
import type { KubeObject } from "./object.js";

/** Why a question has no answer. The reason is a clause, such as "the time limit ran out". */
export interface Unanswered {
  readonly state: "unanswered";
  readonly reason: string;
  readonly remedy?: string;
}

export function unanswered(reason: string, remedy?: string): Unanswered {
  return { state: "unanswered", reason, remedy };
}

export type Lookup<T> = { readonly state: "present"; readonly value: T } | { readonly state: "absent" } | Unanswered;

export interface ServedKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
}

/** A cluster, as the credentials of one provider show it. */
export interface Reached {
  readonly state: "reached";
  readonly server: string;
  /** The UID of `kube-system`, if it may be read. It is the same by whatever way the cluster is reached. */
  readonly uid: string | undefined;
  /** Such as `v1.33.2-eks-1`. */
  readonly version: string;
  readonly kinds: readonly ServedKind[];
  /** The API versions that are registered, and whose kinds could not be listed. */
  readonly brokenApis: readonly string[];
  serves(apiVersion: string, kind: string): Lookup<ServedKind>;
  /** An object that has been read. Gives `undefined` if nothing asked for it. */
  seen(apiVersion: string, kind: string, namespace: string, name: string): Lookup<Value> | undefined;
}

export type Contact = Reached | Unanswered;

/** Why a provider's settings lead to no cluster. It holds nothing that was read from a kubeconfig. */
export type ConnectionFault =
  | { readonly kind: "no-cluster" }
  | { readonly kind: "missing-file"; readonly file: string }
  /** `problem` is a clause, such as "it is encoded in base64". */
  | { readonly kind: "unreadable-file"; readonly file: string; readonly problem: string }
  | { readonly kind: "missing-context"; readonly context: string };

export type Diagnosis =
  { readonly state: "usable" | "undecided" } | { readonly state: "faulty"; readonly fault: ConnectionFault };

/** What Helm has recorded of a release. */
export interface History {
  /** Of the last revision. */
  readonly revision: number;
  readonly status: string;
  /** When the last revision was started, in milliseconds since 1970. */
  readonly startedAt: number;
  /** The revision that an upgrade starts from. Without one, Helm refuses to upgrade. */
  readonly installed?: {
    /** Absent if its manifest cannot be read. */
    readonly objects?: readonly Rendered[];
    readonly values: Value;
  };
}

export interface Refused {
  readonly state: "refused";
  /** The object is not valid, admission control denies it, or another field manager owns a field. */
  readonly cause: "invalid" | "denied" | "conflict";
  /** The server's own words. */
  readonly message: string;
  /** The fields that it names, as in `spec.ports[0].nodePort`. */
  readonly fields: readonly string[];
}

/** The server writes a path as `spec.ports[0].name`, and a map's key as `data[tls.crt]`. */
export function pathOfField(field: string): Path {
  const steps = [...field.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([name, key]) => key ?? name);
  return steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}

/** What the cluster makes of one object that the apply sends. */
export type Admission =
  | { readonly state: "admitted" }
  | Refused
  /** It is there already, and its resource does not take it over. `release` is the `namespace/name` that owns it. */
  | { readonly state: "taken"; readonly release?: string }
  /** It cannot be sent, for a reason that is among the cluster's `lacks`. */
  | { readonly state: "blocked" }
  | Unanswered;

export type Need =
  | { readonly what: "namespace"; readonly name: string }
  | { readonly what: "kind"; readonly apiVersion: string; readonly kind: string };

/** Something that a resource needs, that the cluster does not have, and that no plan of the run adds. */
export interface UnmetNeed {
  readonly need: Need;
  readonly user: Resource;
  /** Absent for the namespace of a release. */
  readonly object?: KubeObject;
  /** A new resource of another provider that the user waits for. What that does to the cluster is not known. */
  readonly unless?: Resource;
}

/** The answers for one cluster of one plan. */
export interface Evidence {
  /** A resource whose provider was not reached has no answers, even if another provider of its cluster was. */
  contactOf(resource: Resource): Contact;
  /** What the settings of a resource's provider come to, with the variables and files of this machine. */
  diagnosisOf(resource: Resource): Diagnosis;
  /** By the name that each release has before the apply. */
  readonly installed: ReadonlyMap<Resource, Lookup<History>>;
  /** By the name that each created or updated release has after the apply. */
  readonly targets: ReadonlyMap<Resource, Lookup<History>>;
  readonly admissions: ReadonlyMap<KubeObject, Admission>;
  readonly lacks: readonly UnmetNeed[];
  /** The installed CRD of each custom kind that the apply sends, by `Kind.group`. */
  readonly definitions: ReadonlyMap<string, Value>;
  /** Whether it has a default StorageClass, or this plan gives it one. Absent if nothing needs that, or it is not known. */
  readonly hasDefaultClass?: boolean;
  /** The policies, webhooks and quotas that this plan brings in, and that no dry run could meet. */
  readonly newControls: readonly KubeObject[];
}
