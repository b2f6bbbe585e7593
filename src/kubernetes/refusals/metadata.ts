import { toJson } from "../../value/format.js";
import { at, entriesAt, unknownIn } from "../../value/value.js";
import { groupOf } from "../apis.js";
import type { KubeObject } from "../object.js";
import { checkAmong, malformed, required, type TypeChecks } from "./checks.js";
import type { Field } from "./field.js";
import {
  DNS_LABEL,
  isLabel,
  isQualified,
  isServiceName,
  LABEL_VALUE,
  QUALIFIED,
  qualified,
  SERVICE_NAME,
  SUBDOMAIN,
  type Syntax,
  tidied,
} from "./syntax.js";

/** Built-in kinds whose names need only be a path segment, or follow a rule that is not modelled. */
const FREE_NAMES =
  /^((Cluster)?Role(Binding)?|PodDisruptionBudget|APIService|CertificateSigningRequest|ClusterTrustBundle|CSIDriver|Event|FlowSchema|IPAddress|PriorityLevelConfiguration)$/;
const LONGEST_NAMES: Record<string, number> = { Namespace: 63, Service: 63, StatefulSet: 63, Job: 63, CronJob: 52 };
const NAME_SYNTAX: Record<string, Syntax> = { Namespace: DNS_LABEL, StatefulSet: DNS_LABEL, Service: SERVICE_NAME };

function namespaceName(root: Field, { namespace, source }: KubeObject): void {
  if (typeof namespace !== "string" || namespace === "" || isLabel(namespace) || source.origin === "chart") return;
  root.get("metadata", "namespace").refuse({
    kind: "syntax",
    problem: `namespace "${namespace}" cannot exist`,
    rule: "A namespace's name must be at most 63 lower-case letters, digits and hyphens.",
    fix: "Name an existing namespace.",
    wording: `namespaces "${namespace}" not found`,
  });
}

function freeName(field: Field, name: string): void {
  if (!/[/%]|^\.\.?$/.test(name)) return;
  field.refuse({
    kind: "syntax",
    problem: "name is not valid",
    rule: 'No name may hold "/" or "%".',
    fix: `Use a name such as "${name.replace(/[/%]/g, ":")}".`,
    wording: "may not",
  });
}

function dnsNameRule(kind: string, longest: number, allowsDots: boolean, needsLetter: boolean): string {
  const characters = `lower-case letters, digits${allowsDots ? ", dots" : ""} and hyphens`;
  const start = needsLetter ? "a letter" : "a letter or digit";
  return `A ${kind}'s name must be at most ${longest} ${characters}. It must start with ${start} and end with a letter or digit.`;
}

function dnsName(field: Field, name: string, { kind, type, source }: KubeObject): void {
  // A Job's name becomes a label of its pods, unless it has a selector of its own.
  const isUnlabelled = type === "Job" && at(field.root.value, "spec", "manualSelector");
  const longest = (isUnlabelled ? undefined : LONGEST_NAMES[type]) ?? 253;
  const syntax = NAME_SYNTAX[type] ?? SUBDOMAIN;
  const needsLetter = type === "Service" && !isServiceName("1", field.reading.minor);
  const digitFirst = needsLetter && /^\d/.test(name);
  const isTooLong = name.length > longest;
  if (!isTooLong && syntax.test(name) && !digitFirst) return;
  field.refuse({
    kind: isTooLong ? "range" : "syntax",
    problem: isTooLong ? `name has ${name.length} characters` : "name is not valid",
    rule: dnsNameRule(kind, longest, syntax === SUBDOMAIN, needsLetter),
    fix:
      source.origin === "chart"
        ? "Shorten the release's name, or set the chart's fullnameOverride."
        : `Use a name such as "${tidied(digitFirst ? `svc-${name}` : name, longest)}".`,
    wording: isTooLong ? `must be no more than ${longest}` : syntax.wording(name),
  });
}

function objectName(root: Field, object: KubeObject): void {
  const field = root.get("metadata", "name");
  if (root.get("metadata", "generateName").isEmpty)
    required(field, "Every object needs a name.", "name or generateName is required");
  if (!field.text) return;
  if (FREE_NAMES.test(object.type)) freeName(field, field.text);
  else dnsName(field, field.text, object);
}

const MOST_ANNOTATION_BYTES = 256 * 1024;

function annotationSize(root: Field, { body, source, owner }: KubeObject): void {
  let ownBytes = 0;
  for (const [key, value] of entriesAt(body, "metadata", "annotations"))
    ownBytes += Buffer.byteLength(key) + (typeof value === "string" ? Buffer.byteLength(value) : 0);
  // A client-side apply keeps a copy of the whole object in an annotation.
  const copied = source.origin === "kubectl" && !at(owner.after, "server_side_apply") && !unknownIn(body);
  if (ownBytes + (copied ? Buffer.byteLength(toJson(body)) : 0) <= MOST_ANNOTATION_BYTES) return;
  const byCopy = ownBytes <= MOST_ANNOTATION_BYTES;
  (byCopy ? root : root.get("metadata", "annotations")).refuse({
    kind: "range",
    problem: "annotations are too long",
    rule: `An object's annotations can hold at most 256 KiB${byCopy ? ", and kubectl_manifest copies the whole object into one" : ""}.`,
    fix: byCopy ? "Set server_side_apply = true." : "Move the long text to a ConfigMap.",
    wording: "metadata.annotations: Too long",
  });
}

function refuseKey(member: Field, noun: string): void {
  member.refuse({
    kind: "syntax",
    problem: `${noun} key "${member.key}" is not valid`,
    rule: QUALIFIED.rule,
    fix: `Rename the ${noun}.`,
    wording: QUALIFIED.wording(String(member.key)),
  });
}

/** A map of labels, or a selector on them, which follows the same syntax. */
export function labels(map: Field): void {
  for (const label of map.items) {
    if (!isQualified(String(label.key))) refuseKey(label, "label");
    if (label.text === undefined || LABEL_VALUE.test(label.text)) continue;
    label.refuse({
      kind: "syntax",
      problem: `label "${label.key}" has the value "${label.text}"`,
      rule: LABEL_VALUE.rule,
      fix: "Use only those characters, or move the text to an annotation.",
      wording: LABEL_VALUE.wording(label.text),
    });
  }
}

export function labelsAndAnnotations(metadata: Field): void {
  labels(metadata.get("labels"));
  for (const annotation of metadata.get("annotations").items)
    if (!isQualified(String(annotation.key).toLowerCase())) refuseKey(annotation, "annotation");
}

/** The groups whose kinds allow no finalizer without a domain, apart from Kubernetes' own. */
const STRICT_FINALIZERS = new Set([
  "",
  "apps",
  "batch",
  "autoscaling",
  "networking.k8s.io",
  "rbac.authorization.k8s.io",
]);

function finalizers(list: Field, { source }: KubeObject): void {
  for (const finalizer of list.items) {
    qualified(finalizer);
    const isBare =
      finalizer.text?.includes("/") === false && finalizer.isNot("kubernetes", "orphan", "foregroundDeletion");
    if (!isBare || !STRICT_FINALIZERS.has(groupOf(source.apiVersion))) continue;
    const rule = 'A finalizer must start with a domain, as in "example.com/cleanup".';
    malformed(finalizer, rule, "name is neither a standard finalizer name nor is it fully qualified");
  }
}

/** What the server asks of every object, built in or custom. */
export function checkMetadata(root: Field, object: KubeObject): void {
  objectName(root, object);
  namespaceName(root, object);
  labelsAndAnnotations(root.get("metadata"));
  annotationSize(root, object);
  finalizers(root.get("metadata", "finalizers"), object);
}

/** The built-in Pod Security admission reads these labels. */
function podSecurityLabels(namespace: Field): void {
  for (const mode of ["enforce", "audit", "warn"]) {
    const level = namespace.get("metadata", "labels", `pod-security.kubernetes.io/${mode}`);
    checkAmong(level, ["privileged", "baseline", "restricted"], "must be one of privileged, baseline, restricted");
    const version = level.sibling(`${level.key}-version`);
    if (version.text !== undefined && !/^(latest|v1\.(0|[1-9]\d*))$/.test(version.text))
      malformed(version, 'That label takes "latest" or a version such as "v1.31".', 'must be "latest" or "v1.x"');
  }
}

export const NAMESPACE_CHECKS: TypeChecks = { "v1.Namespace": podSecurityLabels };
