import { isCidr } from "../../value/schema-formats.js";
import {
  all,
  among,
  atMostItems,
  between,
  eachItem,
  forbidden,
  malformed,
  members,
  mismatch,
  notEmpty,
  required,
  type TypeChecks,
  unique,
  uniqueItems,
} from "./checks.js";
import type { Field } from "./field.js";
import { labels } from "./metadata.js";
import {
  CIDR,
  DNS_LABEL,
  dnsLabel,
  form,
  ipAddress,
  ipVersion,
  isSubdomain,
  matches,
  portNumber,
  portNumberOrName,
  qualified,
  SUBDOMAIN,
  subdomain,
} from "./syntax.js";

function hasPorts(service: Field): void {
  const spec = service.get("spec");
  const needsPorts =
    spec.get("type").isNot("ExternalName") &&
    spec.get("clusterIP").isNot("None") &&
    spec.get("clusterIPs", 0).isNot("None");
  // An update that leaves the address out keeps the old one.
  const staysHeadless = service.reading.old?.get("spec", "clusterIP").isNot("None") === false;
  if (!needsPorts || staysHeadless || !spec.get("ports").isEmpty) return;
  spec.refuse({
    kind: "required",
    problem: "list of ports is empty",
    rule: "Only a headless or ExternalName Service may have no ports.",
    fix: "Add a port.",
    wording: "spec.ports: Required value",
  });
}

function portNames(list: Field): void {
  const ports = list.items;
  const seen = new Set<string>();
  for (const port of ports) {
    const name = port.get("name");
    if (ports.length > 1 && name.isEmpty) {
      port.refuse({
        kind: "required",
        problem: `port ${String(port.get("port").value)} has no name`,
        rule: "With several ports, each needs a name.",
        fix: "Name every port.",
        wording: "name: Required value",
      });
    }
    if (!name.text) continue;
    const isRepeated = seen.has(name.text);
    seen.add(name.text);
    if (!isRepeated && DNS_LABEL.test(name.text)) continue;
    name.refuse({
      kind: isRepeated ? "duplicate" : "syntax",
      problem: `port name "${name.text}" is ${isRepeated ? "used twice" : "not valid"}`,
      rule: "Each port of a Service must have a different name, made of lower-case letters, digits and hyphens.",
      fix: "Rename the port.",
      wording: isRepeated ? "Duplicate value" : DNS_LABEL.wording(name.text),
    });
  }
}

/** The server checks a node port as it reserves it, which an update does not always do. */
function nodePort(field: Field): void {
  if (!field.reading.old && field.root.get("spec", "type").is("NodePort", "LoadBalancer")) portNumber(field);
}

function distinctPorts(ports: Field): void {
  for (const name of ["port", "nodePort"])
    unique(ports.each(name), undefined, (number) => [number.value, number.sibling("protocol").value]);
}

/** When an update changes the type, the server drops what only the old type needs, unless that changes too. */
function isLeftOver(field: Field): boolean {
  const { old } = field.reading;
  const before = old?.get(...field.path);
  // The server may have filled in what the old object left out.
  return before !== undefined && (before.isAbsent || before.isUnknown || before.shown === field.shown);
}

function onlyFor(field: Field, rule: string, wording: string, ...because: Field[]): void {
  const { old } = field.reading;
  const wasInternal =
    old?.get("spec", "type").is("ClusterIP", "ExternalName") && old.get("spec", "externalIPs").isEmpty;
  if (field.isSet && (wasInternal || !isLeftOver(field))) forbidden(field, rule, wording, ...because);
}

const ONLY_BALANCERS = "may only be used when `type` is 'LoadBalancer'";

function fitsType(spec: Field): void {
  const [type, policy] = [spec.get("type"), spec.get("externalTrafficPolicy")];
  const rule = "That is only for a Service of type LoadBalancer.";
  if (type.is("ClusterIP", "NodePort", "ExternalName")) {
    forbidden(spec.get("loadBalancerSourceRanges"), rule, ONLY_BALANCERS, type);
    onlyFor(spec.get("loadBalancerClass"), rule, ONLY_BALANCERS, type);
    // A typed resource has a default for this, which the provider sends only for a load balancer.
    if (spec.reading.origin !== "typed") onlyFor(spec.get("allocateLoadBalancerNodePorts"), rule, ONLY_BALANCERS, type);
  }
  if (type.is("ExternalName") || (type.is("ClusterIP") && spec.get("externalIPs").isEmpty))
    onlyFor(
      policy,
      "That is only for a Service that can be reached from outside.",
      "may only be set for externally-accessible services",
      type,
    );
  if (type.isNot("LoadBalancer") || policy.isNot("Local"))
    onlyFor(
      spec.get("healthCheckNodePort"),
      "That is only for a LoadBalancer with the externalTrafficPolicy Local.",
      "may only be set when `type` is 'LoadBalancer'",
    );
  if (!type.is("ClusterIP")) return;
  for (const nodePort of spec.get("ports").each("nodePort"))
    onlyFor(
      nodePort,
      "A ClusterIP Service cannot have node ports.",
      "may not be used when `type` is 'ClusterIP'",
      type,
    );
}

function externalName(spec: Field): void {
  const [type, name] = [spec.get("type"), spec.get("externalName")];
  if (!type.is("ExternalName")) return;
  required(name, "An ExternalName Service needs it.");
  if (name.text && !isSubdomain(name.text.replace(/\.$/, "")))
    malformed(name, "That field takes only a host name in lower case.", SUBDOMAIN.wording(name.text));
  if (spec.reading.old) return;
  for (const member of ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"])
    forbidden(
      spec.get(member),
      "An ExternalName Service cannot have IP settings.",
      "may not be set for ExternalName services",
      type,
    );
}

function clusterAddress(address: Field): void {
  if (!address.is("None")) {
    ipAddress(address);
    return;
  }
  const type = address.root.get("spec", "type");
  if (type.is("LoadBalancer", "NodePort"))
    mismatch(
      address,
      "Only a ClusterIP Service can be headless.",
      `may not be set to 'None' for ${type.text} services`,
      type,
    );
}

/** An update that leaves the address out keeps the old one. */
function keptAddress(spec: Field): void {
  const type = spec.get("type");
  const staysHeadless = spec.reading.old?.get("spec", "clusterIP").is("None") && spec.get("clusterIP").isEmpty;
  if (!staysHeadless || !type.is("LoadBalancer", "NodePort")) return;
  type.refuse({
    kind: "mismatch",
    problem: `type becomes ${type.text} while it stays headless`,
    rule: "Only a ClusterIP Service can be headless, and an update cannot give it an address.",
    fix: "Recreate the Service, or add a second one.",
    wording: `may not be set to 'None' for ${type.text} services`,
  });
}

function firstAddress(list: Field): void {
  const [first, single] = [list.get(0), list.sibling("clusterIP")];
  if (first.text && single.isNot(first.text) && !list.reading.old)
    mismatch(first, "clusterIP must be set, and be the first of clusterIPs.", "clusterIP", single);
}

function families(list: Field): void {
  const policy = list.sibling("ipFamilyPolicy");
  if (list.items.length > 1 && policy.is("SingleStack"))
    mismatch(
      policy,
      "Two IP families need a dual-stack policy.",
      "must be 'RequireDualStack' or 'PreferDualStack' when multiple IP families are specified",
      list,
    );
}

const reachable = form(
  (text) => ipVersion(text) === 0 || !/^(0\.0\.0\.0$|127\.|169\.254\.|224\.0\.0\.|::1?$|fe80:)/i.test(text),
  "That address may not be unspecified, loopback or link-local.",
  "may not be",
);

function affinityTimeout(spec: Field): void {
  if (spec.get("sessionAffinity").is("ClientIP"))
    between(
      1,
      86400,
      "must be greater than 0 and less than 86400",
    )(spec.get("sessionAffinityConfig", "clientIP", "timeoutSeconds"));
}

function sourceRangeAnnotation(service: Field): void {
  const annotation = service.get("metadata", "annotations", "service.beta.kubernetes.io/load-balancer-source-ranges");
  const type = service.get("spec", "type");
  if (annotation.text === undefined || !service.get("spec", "loadBalancerSourceRanges").isEmpty) return;
  if (type.isNot("LoadBalancer"))
    forbidden(annotation, "That is only for a Service of type LoadBalancer.", ONLY_BALANCERS, type);
  else if (annotation.text.trim() && !annotation.text.split(",").every((range) => isCidr(range.trim())))
    malformed(annotation, 'It takes ranges such as "10.0.0.0/8", with commas between them.', "must be a");
}

function endpointPorts(subset: Field): void {
  const names = subset.get("ports").each("name");
  for (const name of names) if (names.length > 1) required(name, "With several ports, each needs a name.");
  for (const port of subset.get("ports").items)
    members({ name: dnsLabel, port: portNumber, appProtocol: qualified })(port);
  if (subset.get("notReadyAddresses").isEmpty)
    required(subset.get("addresses"), undefined, "must specify `addresses` or `notReadyAddresses`");
}

export const SERVICE_CHECKS: TypeChecks = {
  "v1.Service": all(hasPorts, sourceRangeAnnotation),
  "v1.ServiceSpec": members(
    {
      ports: all(portNames, distinctPorts),
      selector: labels,
      clusterIP: clusterAddress,
      clusterIPs: all(atMostItems(2, "may only hold up to 2 values"), eachItem(clusterAddress), firstAddress),
      externalIPs: eachItem(ipAddress, reachable),
      ipFamilies: all(eachItem(among("IPv4", "IPv6")), uniqueItems(), families),
      loadBalancerClass: all(notEmpty, qualified),
      loadBalancerSourceRanges: eachItem(matches({ ...CIDR, test: (text) => isCidr(text.trim()) })),
      healthCheckNodePort: portNumber,
      trafficDistribution: among("PreferClose", "PreferSameZone", "PreferSameNode"),
    },
    fitsType,
    keptAddress,
    externalName,
    affinityTimeout,
  ),
  "v1.ServicePort": members({
    port: portNumber,
    nodePort,
    targetPort: portNumberOrName,
    appProtocol: all(notEmpty, qualified),
  }),
  "v1.EndpointSubset": endpointPorts,
  "v1.EndpointAddress": members({ ip: all(ipAddress, reachable), hostname: dnsLabel, nodeName: subdomain }),
};
