import { canonicalQuantity } from "../quantity.js";
import {
  among,
  atLeast,
  type Check,
  checkAmong,
  exactlyOne,
  forbidden,
  malformed,
  members,
  mismatch,
  needs,
  notNegative,
  outOfRange,
  refersTo,
  required,
  type TypeChecks,
  unique,
  uniqueItems,
} from "./checks.js";
import type { Field } from "./field.js";
import {
  DATA_KEY,
  DNS_LABEL,
  form,
  isQualified,
  isSubdomain,
  matches,
  portName,
  portNumber,
  portNumberOrName,
  relativePath,
  SUBDOMAIN,
  subdomain,
  tidied,
} from "./syntax.js";

/** The name of a container or a volume. */
export function partName(noun: string): Check {
  return (field) => {
    const { text } = field;
    if (!text || DNS_LABEL.test(text)) return;
    field.refuse({
      kind: "syntax",
      problem: `${noun} name "${text}" is not valid`,
      rule: `A ${noun}'s name must be at most 63 lower-case letters, digits and hyphens.`,
      fix: `Use "${tidied(text, 63)}".`,
      wording: DNS_LABEL.wording(text),
    });
  };
}

const strictVariableName = form(
  (text) => /^[-._a-zA-Z][-.\w]*$/.test(text) && text !== "." && !text.startsWith(".."),
  'Before Kubernetes 1.32, a variable\'s name can hold only letters, digits, "_", "-" and ".". It cannot start with a digit.',
  "a valid environment variable name must consist of",
);
const relaxedVariableName = form(
  (text) => /^[ -~]+$/.test(text) && !text.includes("="),
  'A variable\'s name can hold only printable ASCII characters, and no "=".',
  "a valid environment variable name must consist only of printable ASCII characters other than '='",
);

function variableName(field: Field): void {
  (field.reading.minor < 32 ? strictVariableName : relaxedVariableName)(field);
}

function valueOrSource(variable: Field): void {
  if (variable.written("valueFrom") === undefined || !variable.get("value").isFilled) return;
  const rule = "A variable cannot have both value and valueFrom.";
  const source = variable.get("valueFrom");
  const [problem, fix] = [`${variable.name} has both value and valueFrom`, "Remove one."];
  const wording = "may not be specified when `value` is not empty";
  if (source.isSet) source.refuse({ kind: "forbidden", problem, rule, fix, wording }, variable.get("value"));
}

const IDENTITY = ["metadata.name", "metadata.namespace", "metadata.uid"];
const FIELDS_FOR_FILES = [...IDENTITY, "metadata.labels", "metadata.annotations"];
const FIELDS_FOR_VARIABLES = [
  ...IDENTITY,
  "spec.nodeName",
  "spec.serviceAccountName",
  "status.hostIP",
  "status.hostIPs",
  "status.podIP",
  "status.podIPs",
];

function podFieldPath(field: Field): void {
  const isVariable = field.enclosing("v1.EnvVar") !== undefined;
  // `spec.host` is an old name of `spec.nodeName`.
  if (!field.text || (isVariable && field.is("spec.host"))) return;
  const [, map, key = ""] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(field.text) ?? [];
  if (!map) checkAmong(field, isVariable ? FIELDS_FOR_VARIABLES : FIELDS_FOR_FILES, "fieldRef.fieldPath");
  else if (!isQualified(map === "labels" ? key : key.toLowerCase()))
    malformed(field, "The text in brackets must be a valid key.", "fieldRef: Invalid value");
}

const EXPOSED = ["limits", "requests"].flatMap((list) =>
  ["cpu", "memory", "ephemeral-storage"].map((name) => `${list}.${name}`),
);
const SIZE_DIVISORS = [
  "1",
  ...["k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].map((unit) => `1${unit}`),
];

function exposedResource(selector: Field): void {
  const [resource, divisor] = [selector.get("resource"), selector.get("divisor")];
  if (!selector.enclosing("v1.EnvVar")) required(selector.get("containerName"));
  if (!resource.text) return;
  if (!/^(limits|requests)\.hugepages-/.test(resource.text)) checkAmong(resource, EXPOSED);
  const allowed = resource.text.endsWith(".cpu") ? ["1m", "1"] : SIZE_DIVISORS;
  const written = canonicalQuantity(divisor.value) ?? "0";
  if (written !== "0" && !allowed.includes(written))
    outOfRange(divisor, `one of ${allowed.join(", ")}`, "only divisor's values");
}

/** The server checks this name as it would a prefix, which may end in a hyphen. */
const sourceName = matches({ ...SUBDOMAIN, test: (text) => isSubdomain(text.replace(/.-$/, "a")) });
const keyOfObject = members({ name: subdomain, key: matches(DATA_KEY) }, (selector) =>
  required(selector.get("name"), undefined, SUBDOMAIN.wording("")),
);

function mountedVolume(name: Field): void {
  const volumes = name.enclosing("v1.PodSpec")?.get("volumes");
  const claims = name.enclosing("v1.StatefulSetSpec")?.get("volumeClaimTemplates");
  if (!volumes || !name.text || claims?.isUnknown) return;
  const mayBeClaim = claims?.each("metadata", "name").some((claim) => claim.isUnknown || claim.is(name.text));
  if (!mayBeClaim) refersTo(name, "volume", volumes);
}

function mountOptions(mount: Field): void {
  const [subPath, propagation, recursive] = [
    mount.get("subPath"),
    mount.get("mountPropagation"),
    mount.get("recursiveReadOnly"),
  ];
  if (subPath.isFilled)
    forbidden(
      mount.get("subPathExpr"),
      "A mount cannot have both subPath and subPathExpr.",
      "subPathExpr and subPath are mutually exclusive",
      subPath,
    );
  if (
    propagation.is("Bidirectional") &&
    mount.enclosing("v1.Container")?.get("securityContext", "privileged").isNot(true)
  )
    mismatch(
      propagation,
      "Only a privileged container may use that.",
      "Bidirectional mount propagation is available only to privileged containers",
    );
  if (!recursive.is("Enabled", "IfPossible")) return;
  if (mount.get("readOnly").isNot(true))
    forbidden(recursive, "It needs readOnly.", "may only be specified when readOnly is true", mount.get("readOnly"));
  if (propagation.isNot(undefined, "None"))
    forbidden(
      recursive,
      "It needs mountPropagation to be None, or not set.",
      "may only be specified when mountPropagation is None or not specified",
      propagation,
    );
}

function deviceVolume(name: Field): void {
  mountedVolume(name);
  const volume = name
    .enclosing("v1.PodSpec")
    ?.get("volumes")
    .items.find((each) => name.isSet && each.get("name").is(name.text));
  if (volume?.get("persistentVolumeClaim").isAbsent && volume.get("ephemeral").isAbsent)
    mismatch(
      name,
      "Only a claim can be a block device.",
      "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode",
    );
}

const SEVERAL_HANDLERS = "may not specify more than 1 handler type";

function probePurpose(probe: Field): void {
  const successes = probe.get("successThreshold");
  if (probe.key === "readinessProbe")
    forbidden(
      probe.get("terminationGracePeriodSeconds"),
      "A readiness probe never stops the container, so it cannot have a grace period.",
      "must not be set for readinessProbes",
    );
  else if (successes.number > 1) outOfRange(successes, "1", "must be 1");
}

function sleepWithinGrace(sleep: Field): void {
  const [seconds, grace] = [sleep.get("seconds"), sleep.enclosing("v1.PodSpec")?.get("terminationGracePeriodSeconds")];
  atLeast(0, "less than terminationGracePeriodSeconds")(seconds);
  if (grace && grace.number >= 0 && seconds.number > grace.number)
    mismatch(
      seconds,
      "A hook may not sleep longer than the pod's grace period.",
      "less than terminationGracePeriodSeconds",
      grace,
    );
}

/** From this version, the server drops or allows any other restart policy, as a feature gate decides. */
const OWN_RESTART_POLICIES = 34;

function roleInPod(container: Field): void {
  const policy = container.get("restartPolicy");
  const isInit = container.parent?.key === "initContainers";
  if (container.reading.minor < OWN_RESTART_POLICIES) {
    if (isInit) checkAmong(policy, ["Always"]);
    else
      forbidden(policy, "Only an init container can have a restart policy.", "may not be set for non-init containers");
  }
  if (!isInit || !policy.isNot("Always")) return;
  for (const name of ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"]) {
    const rule = "An init container cannot have probes or hooks, unless its restartPolicy is Always.";
    forbidden(container.get(name), rule, "may not be set for init containers", policy);
  }
}

export const CONTAINER_CHECKS: TypeChecks = {
  "v1.Container": members(
    {
      name: partName("container"),
      ports: uniqueItems("name"),
      volumeMounts: (mounts) => unique(mounts.each("mountPath"), "must be unique"),
      volumeDevices: (devices) => unique(devices.each("devicePath"), "must be unique"),
      resizePolicy: uniqueItems("resourceName"),
    },
    needs("image"),
    roleInPod,
  ),
  "v1.ContainerPort": members({ name: portName, containerPort: portNumber, hostPort: portNumber }),
  "v1.ContainerResizePolicy": members({
    resourceName: among("cpu", "memory"),
    restartPolicy: among("NotRequired", "RestartContainer"),
  }),
  "v1.EnvVar": members({ name: variableName }, valueOrSource),
  "v1.EnvVarSource": exactlyOne(
    ["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"],
    "must specify one of",
    "may not have more than one field specified at a time",
  ),
  "v1.EnvFromSource": members(
    { prefix: variableName },
    exactlyOne(
      ["configMapRef", "secretRef"],
      "must specify one of",
      "may not have more than one field specified at a time",
    ),
  ),
  "v1.ConfigMapEnvSource": members({ name: sourceName }, needs("name")),
  "v1.SecretEnvSource": members({ name: sourceName }, needs("name")),
  "v1.ConfigMapKeySelector": keyOfObject,
  "v1.SecretKeySelector": keyOfObject,
  "v1.ObjectFieldSelector": members({
    apiVersion: (field) => checkAmong(field, ["v1"], "unsupported pod version"),
    fieldPath: podFieldPath,
  }),
  "v1.ResourceFieldSelector": exposedResource,
  "v1.VolumeMount": members(
    {
      name: mountedVolume,
      subPath: relativePath,
      subPathExpr: relativePath,
      recursiveReadOnly: among("Disabled", "IfPossible", "Enabled"),
    },
    mountOptions,
  ),
  "v1.VolumeDevice": members({ name: deviceVolume }),
  "v1.Probe": members(
    {
      initialDelaySeconds: notNegative,
      timeoutSeconds: notNegative,
      periodSeconds: notNegative,
      successThreshold: notNegative,
      failureThreshold: notNegative,
      terminationGracePeriodSeconds: atLeast(1, "must be greater than 0"),
    },
    exactlyOne(["exec", "httpGet", "tcpSocket", "grpc"], "must specify a handler type", SEVERAL_HANDLERS),
    probePurpose,
  ),
  "v1.LifecycleHandler": exactlyOne(
    ["exec", "httpGet", "tcpSocket", "sleep"],
    "must specify a handler type",
    SEVERAL_HANDLERS,
  ),
  "v1.ExecAction": needs("command"),
  "v1.HTTPGetAction": members({ port: portNumberOrName }),
  "v1.HTTPHeader": members({
    name: form(
      (text) => /^[-A-Za-z0-9]+$/.test(text),
      "A header's name can hold only letters, digits and hyphens.",
      "a valid HTTP header must consist of",
    ),
  }),
  "v1.TCPSocketAction": members({ port: portNumberOrName }),
  "v1.GRPCAction": members({ port: portNumber }),
  "v1.SleepAction": sleepWithinGrace,
};
