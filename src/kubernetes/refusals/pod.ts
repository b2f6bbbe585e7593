import {
  all,
  among,
  atMostItems,
  between,
  eachItem,
  exactlyOne,
  forbidden,
  malformed,
  members,
  mismatch,
  needs,
  notEmpty,
  required,
  type TypeChecks,
  unique,
  uniqueItems,
} from "./checks.js";
import type { Field } from "./field.js";
import { labels, labelsAndAnnotations } from "./metadata.js";
import { containerResource } from "./resources.js";
import { distinctConstraints } from "./scheduling.js";
import { profileAnnotations } from "./security.js";
import { dnsLabel, ipAddress, isSubdomain, qualified, SUBDOMAIN, subdomain } from "./syntax.js";

function containersTogether(pod: Field): void {
  const [main, init] = [pod.get("containers"), pod.get("initContainers")];
  unique([...main.each("name"), ...init.each("name")]);
  const ports = main.each("ports").flatMap((list) => list.items);
  unique(ports, undefined, (port) => [
    port.get("hostPort").value,
    port.get("protocol").value,
    port.get("hostIP").value ?? "",
  ]);
  if (!pod.get("hostNetwork").is(true)) return;
  for (const port of ports) {
    const [outer, inner] = [port.get("hostPort"), port.get("containerPort")];
    if (Math.abs(outer.number - inner.number) > 0)
      mismatch(
        outer,
        "On the host's network, hostPort and containerPort must be the same.",
        "when `hostNetwork` is true",
        inner,
      );
  }
}

function hostNamespaces(pod: Field): void {
  const [shared, hostUsers] = [pod.get("shareProcessNamespace"), pod.get("hostUsers")];
  if (shared.is(true) && pod.get("hostPID").is(true))
    mismatch(
      shared,
      "Only one of them may be true.",
      "ShareProcessNamespace and HostPID cannot both be enabled",
      pod.get("hostPID"),
    );
  if (!hostUsers.is(false)) return;
  for (const field of ["hostNetwork", "hostPID", "hostIPC"].map((name) => pod.get(name))) {
    if (field.is(true))
      mismatch(
        field,
        "A pod with hostUsers: false cannot use hostNetwork, hostPID or hostIPC.",
        "Forbidden: when `",
        hostUsers,
      );
  }
}

function ownNameServers(policy: Field): void {
  if (policy.is("None"))
    required(
      policy.sibling("dnsConfig").get("nameservers"),
      "With the dnsPolicy None, the pod needs name servers.",
      "must provide",
    );
}

function searchDomain(domain: Field): void {
  const { text } = domain;
  if (text === undefined) return;
  // Kubernetes 1.33 also allows "." and underscores.
  const isRelaxed = domain.reading.minor >= 33;
  const plain = isRelaxed ? text.replace(/(^|\.)_/g, "$1").replaceAll("_", "-") : text;
  if (!isSubdomain(plain.replace(/\.$/, "")) && !(isRelaxed && text === "."))
    malformed(domain, SUBDOMAIN.rule, "a lowercase RFC 1123 subdomain must consist of");
}

function unpaddedImages(pod: Field): void {
  for (const image of ["containers", "initContainers"].flatMap((list) => pod.get("spec", list).each("image"))) {
    if (image.text && image.text !== image.text.trim())
      malformed(image, "An image cannot start or end with a space.", "must not have leading or trailing whitespace");
  }
}

export const POD_CHECKS: TypeChecks = {
  "v1.Pod": all(needs("spec"), profileAnnotations, unpaddedImages),
  "v1.PodTemplateSpec": members({ metadata: labelsAndAnnotations }, needs("spec"), profileAnnotations),
  "v1.PodSpec": members(
    {
      activeDeadlineSeconds: between(1, 2 ** 31 - 1),
      dnsPolicy: ownNameServers,
      ephemeralContainers: (list) =>
        forbidden(
          list,
          "Ephemeral containers can only be added to a pod that is running.",
          "ephemeralContainers: Forbidden",
        ),
      hostname: dnsLabel,
      nodeName: subdomain,
      nodeSelector: labels,
      overhead: eachItem(containerResource),
      priorityClassName: subdomain,
      resourceClaims: uniqueItems("name"),
      runtimeClassName: all(notEmpty, subdomain),
      schedulingGates: uniqueItems("name"),
      subdomain: dnsLabel,
      topologySpreadConstraints: distinctConstraints,
      volumes: uniqueItems("name"),
    },
    (pod) => subdomain(pod.get("serviceAccountName")),
    containersTogether,
    hostNamespaces,
  ),
  "v1.PodDNSConfig": members({
    nameservers: all(atMostItems(3, "must not have more than 3 nameservers"), eachItem(ipAddress)),
    searches: all(atMostItems(32, "must not have more than 32 search paths"), eachItem(searchDomain)),
  }),
  "v1.PodDNSConfigOption": needs("name"),
  "v1.HostAlias": members({ ip: ipAddress, hostnames: eachItem(subdomain) }, (alias) =>
    required(alias.get("ip"), undefined, "must be a valid IP address"),
  ),
  "v1.PodOS": members({ name: among("linux", "windows") }),
  "v1.PodReadinessGate": members({ conditionType: qualified }),
  "v1.PodSchedulingGate": members({ name: qualified }),
  "v1.PodResourceClaim": members(
    { name: dnsLabel, resourceClaimName: subdomain, resourceClaimTemplateName: subdomain },
    exactlyOne(["resourceClaimName", "resourceClaimTemplateName"], "resourceClaimName"),
  ),
};
