// The tests' side of the API server of api-server.ts. All test files share it, so each test has its own namespace.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Agent, fetch } from "undici";
import { expect, inject, onTestFinished, vi } from "vitest";
import { parseAllDocuments, stringify } from "yaml";
import { builtInKind } from "../../src/kubernetes/schema/kinds.js";
import { CASES, folder } from "../support/files.js";
import type { ApiServer } from "./api-server.js";

export const HAS_API_SERVER =
  spawnSync("sh", ["-c", "command -v kube-apiserver && command -v etcd && command -v openssl"]).status === 0;

export type Kube = Record<string, any>;

/** Leaves the test with no way to a cluster, apart from these variables. */
export function useEnvironment(variables: Record<string, string>): void {
  for (const name of Object.keys(process.env)) if (/^(KUBE|HELM_DRIVER)/.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: folder(), ...variables })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Helm's record of one revision. */
export function record(
  namespace: string,
  name: string,
  { version = 1, status = "deployed", objects = [], config = {} }: Kube = {},
): Kube {
  const manifest = objects.map((each: Kube) => `---\n# Source: app/templates/all.yaml\n${stringify(each)}`).join("");
  const packed = gzipSync(JSON.stringify({ name, namespace, version, info: { status }, manifest, config }));
  return {
    apiVersion: "v1",
    kind: "Secret",
    type: "helm.sh/release.v1",
    metadata: {
      namespace,
      name: `sh.helm.release.v1.${name}.v${version}`,
      labels: { owner: "helm", name, status, version: String(version) },
    },
    stringData: { release: packed.toString("base64") },
  };
}

/** A release as Helm leaves it: its record, and its objects with the marks of ownership. */
export function installed(namespace: string, name: string, revision: Kube): Kube[] {
  const labels = { "app.kubernetes.io/managed-by": "Helm" };
  const annotations = { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace };
  const owned = (each: Kube) => ({ ...each, metadata: { ...each.metadata, namespace, labels, annotations } });
  return [record(namespace, name, revision), ...(revision.objects ?? []).map(owned)];
}

export class TestCluster {
  readonly ca: string;
  private readonly dispatcher: Agent;

  private constructor(readonly server: ApiServer) {
    this.ca = readFileSync(join(server.folder, "certs/apiserver.crt"), "utf8");
    this.dispatcher = new Agent({ connect: { ca: this.ca } });
  }

  /** Points the providers' variables at the cluster. When the test ends, the audit log must show no write by us. */
  static async use(user = "admin"): Promise<TestCluster> {
    const response = await fetch(inject("apiServerStarter"));
    if (!response.ok) throw new Error(await response.text());
    const cluster = new TestCluster((await response.json()) as ApiServer);
    const path = join(folder({ kubeconfig: cluster.kubeconfig({ token: `${user}-token` }) }), "kubeconfig");
    useEnvironment({ KUBE_CONFIG_PATH: path });
    onTestFinished(() =>
      expect(cluster.requests().filter((each) => !/^(get|list) |[?&]dryRun=All(&|$)/.test(each))).toEqual([]),
    );
    return cluster;
  }

  kubeconfig(user: Kube, server = this.server.url): Kube {
    return {
      "current-context": "test",
      contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
      clusters: [{ name: "test", cluster: { server, "certificate-authority-data": btoa(this.ca) } }],
      users: [{ name: "test", user }],
    };
  }

  /** What the product has sent so far, by the server's own audit log, each as a verb and a URI. */
  requests(): string[] {
    const lines = readFileSync(join(this.server.folder, "audit.log"), "utf8").split("\n").slice(0, -1);
    const ours = lines.filter((line) => line.includes('"userAgent":"tfplan-lint"')).map((line) => JSON.parse(line));
    return ours.map(({ verb, requestURI }) => `${verb} ${requestURI}`);
  }

  /** Applies an object as the field manager `tuner`. `end` is a subresource and a query, such as `/status?`. */
  async send(object: Kube, end = "?"): Promise<Kube> {
    const { apiVersion, kind, metadata } = object;
    const plural = builtInKind(apiVersion, kind)?.plural ?? `${kind.toLowerCase()}s`;
    const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
    const path = `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${scope}/${plural}/${metadata.name}`;
    const response = await fetch(`${this.server.url}${path}${end}fieldManager=tuner`, {
      method: "PATCH",
      headers: { authorization: "Bearer admin-token", "content-type": "application/apply-patch+yaml" },
      body: JSON.stringify(object),
      dispatcher: this.dispatcher,
    });
    return (await response.json()) as Kube;
  }

  async add(...objects: Kube[]): Promise<Kube[]> {
    const stored: Kube[] = [];
    for (const object of objects) {
      stored.push(await this.send(object));
      expect(stored.at(-1)).toMatchObject({ kind: object.kind });
      if (object.kind === "ResourceQuota") await this.send(object, "/status?");
    }
    return stored;
  }

  /** The server takes a moment to enforce a new policy, webhook or CRD. This waits until a dry run shows a message. */
  async untilRefused(object: Kube, message: string): Promise<void> {
    const probe = async () => (await this.send(object, "?dryRun=All&")).message;
    await expect.poll(probe, { timeout: 30_000, interval: 100 }).toContain(message);
  }

  /** Adds what a recorded case had in its cluster. A document of the kind `Release` stands for a release of Helm. */
  async prepare(name: string, namespace: string): Promise<void> {
    await this.add({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
    const file = join(CASES, name, "cluster.yaml");
    const text = existsSync(file) ? readFileSync(file, "utf8").replaceAll("default", namespace) : "";
    for (const object of parseAllDocuments(text).map((document) => document.toJS())) {
      // A claim can be enlarged only once it is bound.
      if (object.status) await this.send(object, "/status?");
      await this.add(...(object.kind === "Release" ? installed(object.namespace, object.name, object) : [object]));
    }
  }
}
