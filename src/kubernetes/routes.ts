import { cached } from "../base/memo.js";
import { along, at, entriesAt, isUnknown, listAt, type Path, textAt, UNKNOWN, type Value } from "../value/value.js";
import type { Contents } from "./cluster.js";
import { type Controller, controllerFor, F5_CLASS_VALUE, F5_NGINX, installsF5 } from "./controllers.js";
import type { KubeObject, Name } from "./object.js";

/** One way from a host and path to a Service. */
export interface Route {
  readonly object: KubeObject;
  /** Empty for any host. */
  readonly host: Name;
  /** Absent for a default backend, and for a route that does not match on paths. */
  readonly path: Name | undefined;
  readonly pathType?: string;
  readonly namespace: Name;
  readonly service: Name;
  /** A number, a name, or nothing. */
  readonly port: Value;
  /** The backend names an action of the AWS load balancer controller, and no Service. */
  readonly isAction: boolean;
  /** Where in the object the rule, the Service's name and its port are. */
  readonly at: { readonly rule: Path; readonly service: Path; readonly port: Path };
}

const GATEWAY_ROUTES = ["HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"].map(
  (kind) => `${kind}.gateway.networking.k8s.io`,
);

function nameAt(value: Value | undefined, ...path: Path): Name | undefined {
  const found = along(value, path);
  return isUnknown(found) ? found : textAt(found);
}

function ingressRoute(object: KubeObject, rule: Path, backend: Path, host: Name): Route[] {
  const { body, namespace } = object;
  const target = along(body, backend);
  if (target === undefined) return [];
  const modern = at(target, "service") !== undefined;
  const portName = nameAt(target, "service", "port", "name");
  const service = modern ? [...backend, "service", "name"] : [...backend, "serviceName"];
  const port = modern ? [...backend, "service", "port", portName ? "name" : "number"] : [...backend, "servicePort"];
  const name = nameAt(along(body, service));
  if (name === undefined) return [];
  const portValue = along(body, port) ?? null;
  const written = along(body, rule);
  const path = rule === backend ? undefined : (nameAt(written, "path") ?? "/");
  const pathType = textAt(written, "pathType");
  return [
    {
      object,
      host,
      path,
      pathType,
      namespace,
      service: name,
      port: portValue,
      isAction: portValue === "use-annotation",
      at: { rule, service, port },
    },
  ];
}

function ingressRoutes(object: KubeObject): Route[] {
  const fallback = ["spec", at(object.body, "spec", "backend") ? "backend" : "defaultBackend"];
  const rules = at(object.body, "spec", "rules");
  const hidden = (rule: Path): Route[] => [
    {
      object,
      host: UNKNOWN,
      path: UNKNOWN,
      namespace: object.namespace,
      service: UNKNOWN,
      port: null,
      isAction: false,
      at: { rule, service: rule, port: rule },
    },
  ];
  if (isUnknown(rules)) return hidden(["spec", "rules"]);
  return [
    ...ingressRoute(object, fallback, fallback, ""),
    ...listAt(rules).flatMap((rule, index) => {
      const paths = ["spec", "rules", index, "http", "paths"];
      if (isUnknown(at(object.body, ...paths))) return hidden(paths);
      return listAt(object.body, ...paths).flatMap((_, item) =>
        ingressRoute(object, [...paths, item], [...paths, item, "backend"], nameAt(rule, "host") ?? ""),
      );
    }),
  ];
}

function gatewayRoutes(object: KubeObject): Route[] {
  const hosts = listAt(object.body, "spec", "hostnames");
  const host = hosts.some(isUnknown) ? UNKNOWN : hosts.join(", ");
  return listAt(object.body, "spec", "rules").flatMap((rule, index) =>
    listAt(rule, "backendRefs").flatMap((backend, item): Route[] => {
      const service = nameAt(backend, "name");
      if (
        !service ||
        (at(backend, "kind") ?? "Service") !== "Service" ||
        at(backend, "group") ||
        at(backend, "weight") === 0
      )
        return [];
      const place = ["spec", "rules", index, "backendRefs", item];
      const where = { rule: place.slice(0, 3), service: [...place, "name"], port: [...place, "port"] };
      const path = nameAt(rule, "matches", 0, "path", "value") ?? (object.kind === "HTTPRoute" ? "/" : undefined);
      return [
        {
          object,
          host,
          path,
          namespace: nameAt(backend, "namespace") ?? object.namespace,
          service,
          port: at(backend, "port") ?? null,
          isAction: false,
          at: where,
        },
      ];
    }),
  );
}

const routes = new WeakMap<KubeObject, Route[]>();

export function routesOf(object: KubeObject): Route[] {
  return cached(routes, object, () => (object.type === "Ingress" ? ingressRoutes(object) : gatewayRoutes(object)));
}

export function routesIn(contents: Contents): Route[] {
  return ["Ingress", ...GATEWAY_ROUTES]
    .flatMap((type) => contents.ofType(type).filter(({ owner }) => owner.mode === "managed"))
    .flatMap(routesOf);
}

export function ingressClass(ingress: KubeObject): Name | undefined {
  const name = nameAt(ingress.body, "spec", "ingressClassName");
  // The provider plans an omitted class as unknown.
  const omitted = name === undefined || (name === UNKNOWN && ingress.source.origin === "typed");
  return !omitted ? name : nameAt(ingress.annotation("kubernetes.io/ingress.class"));
}

/** The IngressClass that an Ingress names, if the plan has it. */
export function classDefinition(contents: Contents, ingress: KubeObject): KubeObject | undefined {
  const name = ingressClass(ingress);
  return typeof name === "string" ? contents.find("IngressClass", "", name) : undefined;
}

export function annotationKeysOf({ body }: KubeObject): string[] {
  return entriesAt(body, "metadata", "annotations").map(([key]) => key);
}

function isClassOfF5(contents: Contents, className: string | undefined): boolean {
  return contents
    .releasesOfChart("nginx-ingress")
    .some(
      ({ attributes, values }) =>
        installsF5(textAt(attributes, "chart"), textAt(attributes, "repository")) &&
        values.open.length === 0 &&
        (at(values.tree, ...F5_CLASS_VALUE) ?? F5_NGINX.usualClass) === className,
    );
}

/** `spec.controller` of the class of an Ingress, if the plan shows it. */
export function definedController(contents: Contents, ingress: KubeObject): string | undefined {
  const defined = textAt(classDefinition(contents, ingress)?.body, "spec", "controller");
  return defined ?? (isClassOfF5(contents, textAt(ingressClass(ingress))) ? F5_NGINX.definedAs : undefined);
}

export function controllerOf(contents: Contents, ingress: KubeObject): Controller | undefined {
  const className = ingressClass(ingress);
  if (isUnknown(className)) return undefined;
  const definedAs = definedController(contents, ingress);
  return controllerFor({ className, definedAs, annotationKeys: annotationKeysOf(ingress) });
}

/** How a message names a route: its host and path. */
export function routeLabel({ host, path }: Route): string {
  const known = (name: Name): string => (typeof name === "string" ? name : "");
  return path === undefined
    ? known(host)
      ? `"${known(host)}"`
      : "the default backend"
    : `"${known(host)}${known(path)}"`;
}
