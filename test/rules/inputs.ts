// What the rows of the rules' tables are made of.

import type { Files } from "../support/files.js";
import { change, create, manifest, release } from "../support/plan.js";
import type { Change } from "./table.js";

export type Attributes = Parameters<typeof create>[1];
type Json = Attributes[string];

export const CHARTS = { charts: true };

/** A new release called "app". */
export function installs(attributes: Attributes, provider: 2 | 3 = 3): Change[] {
  return [create("helm_release.app", release(attributes, provider))];
}

export function entry(name: string, value: Json, type = ""): Attributes {
  return { name, value, type };
}

/** A new release with one `set` entry. */
export function sets(name: string, value: Json, type = "", provider: 2 | 3 = 3): Change[] {
  return installs({ set: [entry(name, value, type)] }, provider);
}

/** The block of that release. `body` starts on line 4. */
export function releaseHcl(body: string): string {
  return `resource "helm_release" "app" {\n  name = "app"\n  chart = "./chart"\n${body}\n}\n`;
}

/** The chart that those releases name. */
export function chart(template: string, values = "{}"): Files {
  return {
    "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
    "chart/values.yaml": values,
    "chart/templates/main.yaml": template,
  };
}

/** A chart of one ConfigMap, "settings". */
export function configMapChart(data: string, values?: string): Files {
  return chart(`apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  ${data}\n`, values);
}

/** The attributes of a `kubectl_manifest`, by default in the namespace "shop". */
export function object(apiVersion: string, kind: string, metadata: Attributes, rest: Attributes = {}): Attributes {
  return manifest({ apiVersion, kind, metadata: { namespace: "shop", ...metadata }, ...rest });
}

/** The `metadata` block of a typed resource. */
export function named(name: Json, namespace: Json = "shop", more: Attributes = {}): Attributes {
  return { metadata: [{ name, namespace, ...more }] };
}

export const SHOP: Attributes = { metadata: [{ name: "shop" }] };
export const newShop: Change = create("kubernetes_namespace_v1.shop", SHOP);

export function service(name: string, spec: Attributes = {}, annotations?: Attributes): Attributes {
  return object("v1", "Service", { name, annotations }, { spec: { ports: [{ name: "http", port: 80 }], ...spec } });
}

export function deployment(name: string, labels: Attributes, pod: Attributes = {}): Attributes {
  const template = { metadata: { labels }, spec: { containers: [{ name: "main", image: "nginx" }], ...pod } };
  return object("apps/v1", "Deployment", { name }, { spec: { selector: { matchLabels: labels }, template } });
}

export interface IngressPath {
  path?: string;
  pathType?: string;
  service?: string;
  port?: number | string;
}

export interface Ingress extends IngressPath {
  className?: string;
  host?: string;
  annotations?: Attributes;
  /** The paths after the first. */
  more?: IngressPath[];
}

export function ingress(name: string, options: Ingress = {}): Attributes {
  const { className = "nginx", host = "shop.test", annotations, more = [] } = options;
  const paths = [options, ...more].map(({ path = "/", pathType = "Prefix", service: backend = "web", port = 80 }) => ({
    path,
    pathType,
    backend: { service: { name: backend, port: typeof port === "number" ? { number: port } : { name: port } } },
  }));
  const spec = { ingressClassName: className, rules: [{ host, http: { paths } }] };
  return object("networking.k8s.io/v1", "Ingress", { name, annotations }, { spec });
}

/** Creates each `kubectl_manifest` under its name. */
export function applies(manifests: Record<string, Attributes>): Change[] {
  return Object.entries(manifests).map(([name, attributes]) => create(`kubectl_manifest.${name}`, attributes));
}

/** A replacement under `create_before_destroy`. */
export function createsFirst(address: string, before: Attributes, changed: Attributes = {}): Change {
  return change(address, ["create", "delete"], before, { ...before, ...changed });
}
