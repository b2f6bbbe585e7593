import { formatPath, kindOf } from "../plan/format.js";
import {
  at,
  entriesAt,
  isBlank,
  isMap,
  isUnknown,
  listAt,
  type Path,
  textAt,
  unknownIn,
  type Value,
} from "../plan/value.js";
import type { KubeObject } from "./object.js";
import { containersOf, podPath } from "./pods.js";
import { routesOf } from "./routes.js";
import { annotationMaps, dataMaps, labelMaps, nonStrings } from "./strings.js";

/** Something for which the API server refuses an object. */
export interface Refusal {
  readonly path: Path;
  /** Completes "its ...". */
  readonly problem: string;
  readonly rule: string;
  readonly fix: string;
}

const LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const WORD = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;

function isLabel(name: string): boolean {
  return name.length <= 63 && LABEL.test(name);
}

function isSubdomain(name: string): boolean {
  return name.length <= 253 && name.split(".").every((part) => LABEL.test(part));
}

function isQualified(key: string): boolean {
  const [name = "", prefix, extra] = key.split("/").reverse();
  return extra === undefined && name.length <= 63 && WORD.test(name) && (prefix === undefined || isSubdomain(prefix));
}

function tidied(name: string, longest: number): string {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, longest)
    .replace(/^-|-$/g, "");
}

/** Kinds whose names need only be a path segment, or follow a rule that is not modelled. */
const FREE_NAMES =
  /^((Cluster)?Role(Binding)?|PodDisruptionBudget|APIService|CertificateSigningRequest|CSIDriver|Event|FlowSchema|PriorityLevelConfiguration)$/;
const LONGEST_NAMES: Record<string, number> = { Namespace: 63, Service: 63, StatefulSet: 63, Job: 63, CronJob: 52 };

function* names({ name, kind, type, body, source, namespace }: KubeObject): Iterable<Refusal> {
  if (typeof namespace === "string" && namespace !== "" && !isLabel(namespace) && source.origin !== "chart") {
    yield {
      path: ["metadata", "namespace"],
      problem: `namespace "${namespace}" cannot exist`,
      rule: "A namespace's name is at most 63 lower-case letters, digits and hyphens.",
      fix: "Name an existing namespace.",
    };
  }
  if (typeof name === "string" && FREE_NAMES.test(kind) && /[/%]|^\.\.?$/.test(name)) {
    yield {
      path: ["metadata", "name"],
      problem: "name is not valid",
      rule: 'No name may hold "/" or "%".',
      fix: `Use a name such as "${name.replace(/[/%]/g, ":")}".`,
    };
  }
  if (typeof name !== "string" || FREE_NAMES.test(kind)) return;
  const longest = (type === "Job" && at(body, "spec", "manualSelector") ? undefined : LONGEST_NAMES[type]) ?? 253;
  const dots = !["Namespace", "Service", "StatefulSet"].includes(type);
  const start = type === "Service" ? "a letter" : "a letter or digit";
  const digitFirst = type === "Service" && /^\d/.test(name);
  if (name.length <= longest && (dots ? isSubdomain(name) : isLabel(name)) && !digitFirst) return;
  const suggestion = tidied(digitFirst ? `svc-${name}` : name, longest);
  yield {
    path: ["metadata", "name"],
    problem: name.length > longest ? `name has ${name.length} characters` : "name is not valid",
    rule: `A ${kind}'s name is at most ${longest} lower-case letters, digits${dots ? ", dots" : ""} and hyphens. It starts with ${start} and ends with a letter or digit.`,
    fix:
      source.origin === "chart"
        ? "Shorten the release's name, or set the chart's fullnameOverride."
        : `Use a name such as "${suggestion}".`,
  };
}

function* metadata(object: KubeObject): Iterable<Refusal> {
  const { body } = object;
  const keyRule =
    'A key is an optional lower-case domain and "/", then at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.';
  for (const map of labelMaps(object)) {
    for (const [key, value] of entriesAt(body, ...map)) {
      const path = [...map, key];
      if (!isQualified(key))
        yield { path, problem: `label key "${key}" is not valid`, rule: keyRule, fix: "Rename the label." };
      if (typeof value !== "string" || value === "" || (value.length <= 63 && WORD.test(value))) continue;
      const rule =
        'A label\'s value is at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.';
      yield {
        path,
        problem: `label "${key}" has the value "${value}"`,
        rule,
        fix: "Use only those characters, or move the text to an annotation.",
      };
    }
  }
  for (const map of annotationMaps(object)) {
    for (const [key] of entriesAt(body, ...map)) {
      if (!isQualified(key.toLowerCase()))
        yield {
          path: [...map, key],
          problem: `annotation key "${key}" is not valid`,
          rule: keyRule,
          fix: "Rename the annotation.",
        };
    }
  }
  // The rule on Helm's values reports those of a chart, at the value behind them.
  for (const { path, value } of object.source.origin === "chart" ? [] : nonStrings(object)) {
    yield {
      path,
      problem: `${formatPath(path)} is a ${kindOf(value)}`,
      rule: "That field takes only a string.",
      fix: "Put the value in quotes.",
    };
  }
}

function* data(object: KubeObject): Iterable<Refusal> {
  const { body, kind, source } = object;
  for (const map of dataMaps(object)) {
    // A typed Secret takes plain text, and encodes it.
    const encoded = map[0] === "binaryData" || (kind === "Secret" && map[0] === "data" && source.origin !== "typed");
    for (const [key, value] of entriesAt(body, ...map)) {
      const path = [...map, key];
      if (!/^[-\w.]{1,253}$/.test(key) || key === "." || key.startsWith("..")) {
        yield {
          path,
          problem: `key "${key}" is not valid`,
          rule: 'A data key holds only letters, digits, "-", "_" and ".".',
          fix: "Rename the key.",
        };
      }
      if (map[0] === "binaryData" && at(body, "data", key) !== undefined && !isUnknown(at(body, "data"))) {
        yield {
          path,
          problem: `key "${key}" is in both data and binaryData`,
          rule: "A key may be in only one of them.",
          fix: "Remove one.",
        };
      }
      // The provider hides the values of a Secret in a release's manifest.
      const text = encoded && typeof value === "string" && source.template !== "" ? value.replace(/[\r\n]/g, "") : "";
      if (text.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(text)) {
        yield {
          path,
          problem: `key "${key}" is not base64`,
          rule: `The values under ${map[0]} are base64.`,
          fix: `Encode it, or move it to ${kind === "Secret" ? "stringData" : "data"}.`,
        };
      }
    }
  }
}

function isPortName(name: string): boolean {
  return name.length <= 15 && LABEL.test(name) && /[a-z]/.test(name) && !name.includes("--");
}

function portName(path: Path, name: Value | undefined): Refusal[] {
  const rule =
    "A container port's name is at most 15 lower-case letters, digits and single hyphens, with at least one letter.";
  const fix = /^\d+$/.test(String(name)) ? "Write the number without quotes." : "Use a shorter, plainer name.";
  return typeof name === "string" && name !== "" && !isPortName(name)
    ? [{ path, problem: `port name "${name}" is not valid`, rule, fix }]
    : [];
}

function* service({ body, source }: KubeObject): Iterable<Refusal> {
  const spec = at(body, "spec");
  const ports = listAt(spec, "ports");
  const needsPorts = [at(spec, "type"), at(spec, "clusterIP")].every(
    (value) => value !== "ExternalName" && value !== "None",
  );
  if (
    isMap(spec) &&
    isBlank(spec.ports) &&
    needsPorts &&
    !isUnknown(spec.type) &&
    !spec.clusterIPs &&
    (source.origin === "typed" || !isUnknown(spec.clusterIP))
  ) {
    yield {
      path: ["spec"],
      problem: "list of ports is empty",
      rule: "Only a headless or ExternalName Service may have no ports.",
      fix: "Add a port.",
    };
  }
  const seen = new Set<string>();
  for (const [index, port] of ports.entries()) {
    const path = ["spec", "ports", index];
    const name = textAt(port, "name");
    if (ports.length > 1 && isBlank(at(port, "name"))) {
      yield {
        path,
        problem: `port ${String(at(port, "port"))} has no name`,
        rule: "With several ports, each needs a name.",
        fix: "Name every port.",
      };
    } else if (name && (!isLabel(name) || seen.has(name))) {
      const rule = "Each port of a Service has its own name of lower-case letters, digits and hyphens.";
      yield {
        path: [...path, "name"],
        problem: `port name "${name}" is ${seen.has(name) ? "used twice" : "not valid"}`,
        rule,
        fix: "Rename the port.",
      };
    }
    seen.add(name ?? "");
    const target = at(port, "targetPort");
    const converted = (source.origin === "typed" || source.origin === "manifest") && /^\d+$/.test(String(target));
    if (!converted) yield* portName([...path, "targetPort"], target);
  }
}

function* workload(object: KubeObject): Iterable<Refusal> {
  for (const { container, path } of containersOf(object)) {
    const name = textAt(container, "name");
    if (name && !isLabel(name)) {
      yield {
        path: [...path, "name"],
        problem: `container name "${name}" is not valid`,
        rule: "A container's name is at most 63 lower-case letters, digits and hyphens.",
        fix: `Use "${tidied(name, 63)}".`,
      };
    }
    for (const [index, port] of listAt(container, "ports").entries())
      yield* portName([...path, "ports", index, "name"], at(port, "name"));
  }
  if (!["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"].includes(object.kind)) return;
  const labels = at(object.body, "spec", "template", "metadata", "labels");
  for (const [index, expression] of listAt(object.body, "spec", "selector", "matchExpressions").entries()) {
    const key = textAt(expression, "key") ?? "";
    const found = at(labels, key);
    const among = listAt(expression, "values").some((value) => String(value) === found);
    const holds = { In: among, NotIn: !among, Exists: found !== undefined, DoesNotExist: found === undefined }[
      textAt(expression, "operator") ?? ""
    ];
    if (holds !== false || isUnknown(found) || unknownIn(expression)) continue;
    const path = ["spec", "selector", "matchExpressions", index];
    yield {
      path,
      problem: `selector's expression on "${key}" does not match its pods`,
      rule: "The selector must match the pod template's labels.",
      fix: "Change the label or the expression.",
    };
  }
  for (const [key, wanted] of entriesAt(object.body, "spec", "selector", "matchLabels")) {
    const found = at(labels, key);
    if (isUnknown(found) || isUnknown(wanted) || (found !== undefined && String(found ?? "") === String(wanted ?? "")))
      continue;
    yield {
      path: ["spec", "selector", "matchLabels", key],
      problem: `selector asks for "${key}=${wanted}", which its pods ${found === undefined ? "lack" : `have as "${found}"`}`,
      rule: "Every label in the selector must be on the pod template.",
      fix: `Give the template the label "${key}=${wanted}", or take it out of the selector.`,
    };
  }
}

function* ingress(object: KubeObject): Iterable<Refusal> {
  for (const [index, rule] of listAt(object.body, "spec", "rules").entries()) {
    const host = textAt(rule, "host");
    if (!host || (isSubdomain(host.replace(/^\*\./, "")) && !/^\d+(\.\d+){3}$/.test(host))) continue;
    const text =
      'A host is a lower-case DNS name, which may start with "*.". It has no scheme or port, and is not an IP address.';
    yield {
      path: ["spec", "rules", index, "host"],
      problem: `host "${host}" is not valid`,
      rule: text,
      fix: "Write the bare host name in lower case.",
    };
  }
  if (object.source.apiVersion !== "networking.k8s.io/v1") return;
  for (const { path, pathType, at: where, service: name } of routesOf(object)) {
    if (typeof name === "string" && !(isLabel(name) && /^[a-z]/.test(name))) {
      yield {
        path: where.service,
        problem: `backend "${name}" cannot be a Service`,
        rule: "A backend is the bare name of a Service in the Ingress's own namespace.",
        fix: "Use the Service's name.",
      };
    }
    if (typeof path !== "string") continue;
    const place = [...where.rule, "path"];
    if (at(object.body, ...where.rule, "pathType") === undefined && object.source.origin !== "typed") {
      yield {
        path: where.rule,
        problem: `path "${path}" has no pathType`,
        rule: "Every path needs one.",
        fix: 'Add pathType "Prefix".',
      };
    }
    if (!path.startsWith("/"))
      yield {
        path: place,
        problem: `path "${path}" is not absolute`,
        rule: 'A path starts with "/".',
        fix: `Use "/${path}".`,
      };
    else if ((pathType === "Prefix" || pathType === "Exact") && /\/\/|\/\.\.?(\/|$)|%2f/i.test(path)) {
      yield {
        path: place,
        problem: `path "${path}" is not valid`,
        rule: `A ${pathType} path has no "//", ".", ".." or "%2F" in it.`,
        fix: "Take that part out.",
      };
    }
  }
}

/** What the API server of Kubernetes 1.34 refuses in an object, among the parts that are known. */
export function* refusalsOf(object: KubeObject): Iterable<Refusal> {
  yield* names(object);
  yield* metadata(object);
  yield* data(object);
  if (object.type === "Service") yield* service(object);
  if (object.type === "Ingress") yield* ingress(object);
  if (podPath(object)) yield* workload(object);
}
