import {
  all,
  among,
  eachItem,
  exactlyOne,
  forbidden,
  members,
  mismatch,
  notEmpty,
  required,
  type TypeChecks,
} from "./checks.js";
import type { Field } from "./field.js";
import {
  dnsLabel,
  domainAndPath,
  ipVersion,
  isServiceName,
  isSubdomain,
  pathSegment,
  portName,
  portNumber,
  SERVICE_NAME,
  SUBDOMAIN,
  subdomain,
} from "./syntax.js";

function host(field: Field): void {
  const { text } = field;
  const isOfRule = field.key === "host";
  if (text === undefined || (isOfRule && text === "")) return;
  const isAddress = isOfRule && ipVersion(text) > 0;
  if (isSubdomain(text.replace(/^\*\./, "")) && !isAddress) return;
  const wording = text.includes("*") ? "a wildcard DNS-1123 subdomain must start with '*.'" : SUBDOMAIN.wording(text);
  field.refuse({
    kind: "syntax",
    problem: `host "${text}" is not valid`,
    rule: 'A host must be a lower-case DNS name, which may start with "*.". It cannot have a scheme or a port, or be an IP address.',
    fix: "Write only the host name, in lower case.",
    wording: isAddress ? "must be a DNS name, not an IP address" : wording,
  });
}

function serviceName(field: Field): void {
  const { text } = field;
  if (!text || isServiceName(text, field.reading.minor)) return;
  field.refuse({
    kind: "syntax",
    problem: `backend "${text}" cannot be a Service`,
    rule: "A backend must be only the name of a Service in the Ingress's own namespace.",
    fix: "Use the Service's name.",
    wording: SERVICE_NAME.wording(text),
  });
}

function servicePort(service: Field): void {
  const port = service.get("port");
  if (port.isAbsent) required(port, undefined, "port name or number is required");
  exactlyOne(["name", "number"], "port name or number is required", "cannot set both port name & port number")(port);
}

function route(rule: Field): void {
  const [path, type] = [rule.get("path"), rule.get("pathType")];
  const text = path.text ?? "";
  if (type.isAbsent) {
    const [problem, fix] = [`path "${text}" has no pathType`, 'Add pathType "Prefix".'];
    rule.refuse({
      kind: "required",
      problem,
      rule: "Every path needs a pathType.",
      fix,
      wording: "pathType must be specified",
    });
  }
  const isLiteral = type.is("Prefix", "Exact");
  if (path.isUnknown || (text === "" && !isLiteral)) return;
  if (!text.startsWith("/")) {
    const [problem, fix] = [`path "${text}" is not absolute`, `Use "/${text}".`];
    path.refuse({
      kind: "syntax",
      problem,
      rule: 'A path must start with "/".',
      fix,
      wording: "must be an absolute path",
    });
  } else if (isLiteral && /\/\/|\/\.\.?(\/|$)|%2f/i.test(text)) {
    path.refuse({
      kind: "syntax",
      problem: `path "${text}" is not valid`,
      rule: `A ${type.text} path cannot contain "//", ".", ".." or "%2F".`,
      fix: "Remove that part.",
      wording: /\/\.\.?$/.test(text) ? "cannot end with" : "must not contain",
    });
  }
}

function ingress(root: Field): void {
  const spec = root.get("spec");
  if (spec.get("defaultBackend").isAbsent)
    required(
      spec.get("rules"),
      "An Ingress needs rules or a default backend.",
      "either `defaultBackend` or `rules` must be specified",
    );
  const [annotation, name] = [
    root.get("metadata", "annotations", "kubernetes.io/ingress.class"),
    spec.get("ingressClassName"),
  ];
  if (!root.reading.old && annotation.isSet && name.isSet && annotation.text !== name.text)
    mismatch(
      annotation,
      "A new Ingress may not name two classes.",
      "must match `ingressClassName` when both are specified",
      name,
    );
}

function classParameters(reference: Field): void {
  const [scope, namespace] = [reference.get("scope"), reference.get("namespace")];
  const rule = "The parameters need a namespace if their scope is Namespace. Otherwise they cannot have one.";
  if (scope.is("Namespace")) required(namespace, rule, "`parameters.scope` is set to 'Namespace'");
  if (scope.is("Cluster")) forbidden(namespace, rule, "`parameters.scope` is set to 'Cluster'", scope);
}

const reference = members({ apiGroup: all(notEmpty, subdomain), kind: pathSegment, name: pathSegment });

export const INGRESS_CHECKS: TypeChecks = {
  "v1.Ingress": ingress,
  "v1.IngressSpec": members({ ingressClassName: all(notEmpty, subdomain) }),
  "v1.IngressRule": members({ host }),
  "v1.IngressTLS": members({ hosts: eachItem(host), secretName: subdomain }),
  "v1.HTTPIngressPath": route,
  "v1.IngressBackend": members(
    { resource: reference },
    exactlyOne(
      ["service", "resource"],
      "resource or service backend is required",
      "cannot set both resource and service backends",
    ),
  ),
  "v1.IngressServiceBackend": members({ name: serviceName }, servicePort),
  "v1.ServiceBackendPort": members({ name: portName, number: portNumber }),
  "v1.IngressClass": (root) => required(root.get("spec", "controller")),
  "v1.IngressClassSpec": members({ controller: domainAndPath }),
  "v1.IngressClassParametersReference": members(
    { scope: among("Cluster", "Namespace"), namespace: dnsLabel },
    reference,
    classParameters,
  ),
};
