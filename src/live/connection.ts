// Lays a provider's settings over its kubeconfig files, as Go's client does.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { type Cluster, KubeConfig, type User } from "@kubernetes/client-node";
import { syntaxFault } from "../kubernetes/connection/kubeconfig.js";
import { type Exec, isTrue, NAME_A_CONTEXT, type Settings } from "../kubernetes/connection/settings.js";
import { type ConnectionFault, type Unanswered, unanswered } from "../kubernetes/evidence.js";
import { readText } from "../source/files.js";

export interface Connection {
  readonly state: "resolved";
  readonly cluster: Cluster;
  readonly user: User;
  /** The folder that Terraform ran in, where an `exec` command runs too. */
  readonly root: string;
}

export interface Unconnected extends Unanswered {
  /** Absent where the provider may do better than we can. */
  readonly fault?: ConnectionFault;
}

type Entries = Pick<KubeConfig, "clusters" | "users" | "contexts" | "currentContext">;

/** A command with a folder in its name is relative to the file that names it. */
function withCommandFrom(folder: string, user: User): User {
  const exec: Exec | undefined = user.exec;
  return exec?.command?.includes("/") ? { ...user, exec: { ...exec, command: resolve(folder, exec.command) } } : user;
}

function readFiles(files: readonly string[], root: string): Entries | Unconnected {
  const all: Entries = { clusters: [], users: [], contexts: [], currentContext: "" };
  for (const file of files) {
    const path = resolve(root, file.replace(/^~(?=$|[/\\])/, homedir));
    if (!existsSync(path)) {
      if (files.length > 1) continue;
      return {
        ...unanswered(`its kubeconfig "${file}" does not exist`, NAME_A_CONTEXT),
        fault: { kind: "missing-file", file },
      };
    }
    const config = new KubeConfig();
    try {
      config.loadFromFile(path, { onInvalidEntry: "filter" });
    } catch (error) {
      // A parser's message quotes the file, which holds credentials.
      const { code } = error as NodeJS.ErrnoException;
      const fault = code ? undefined : syntaxFault(file, readText(path) ?? "");
      return {
        ...unanswered(`its kubeconfig "${file}" cannot be read (${code ?? "it is not a kubeconfig in YAML"})`),
        fault,
      };
    }
    all.clusters.push(...config.clusters);
    all.users.push(...config.users.map((user) => withCommandFrom(dirname(path), user)));
    all.contexts.push(...config.contexts);
    all.currentContext ||= config.currentContext;
  }
  return all;
}

function encoded(pem: string | undefined): string | undefined {
  return pem && Buffer.from(pem).toString("base64");
}

function serverOf({ host, cluster_ca_certificate, client_certificate, insecure }: Settings): string | undefined {
  if (!host || host.includes("://")) return host;
  return `${cluster_ca_certificate || client_certificate || isTrue(insecure) ? "https" : "http"}://${host}`;
}

function clusterOf(settings: Settings, server: string, stored: Cluster | undefined): Cluster {
  const given = { caData: encoded(settings.cluster_ca_certificate), skipTLSVerify: isTrue(settings.insecure) };
  const { caData, caFile, skipTLSVerify }: Partial<Cluster> =
    given.caData || given.skipTLSVerify ? given : { ...stored };
  return {
    name: "cluster",
    server,
    caData,
    caFile,
    skipTLSVerify: skipTLSVerify === true || server.startsWith("http:"),
    tlsServerName: settings.tls_server_name ?? (settings.host ? undefined : stored?.tlsServerName),
    proxyUrl: stored?.proxyUrl ?? settings.proxy_url,
  };
}

function userOf(settings: Settings, stored: User | undefined): User {
  const given = {
    token: settings.token,
    username: settings.username,
    password: settings.password,
    certData: encoded(settings.client_certificate),
    keyData: encoded(settings.client_key),
    exec: settings.exec,
  };
  return { ...stored, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value)), name: "user" };
}

export function connectionOf(settings: Settings, root: string): Connection | Unconnected {
  const entries = readFiles(settings.files, root);
  if ("reason" in entries) return entries;
  const wanted = settings.files.length > 0 ? settings.config_context : undefined;
  const context = entries.contexts.find(({ name }) => name === (wanted ?? entries.currentContext));
  if (wanted && !context)
    return {
      ...unanswered(`its kubeconfig has no context "${wanted}"`),
      fault: { kind: "missing-context", context: wanted },
    };
  const cluster = entries.clusters.find(({ name }) => name === (settings.config_context_cluster ?? context?.cluster));
  const user = entries.users.find(({ name }) => name === (settings.config_context_auth_info ?? context?.user));
  const server = serverOf(settings) ?? cluster?.server;
  if (!server) return { ...unanswered("its settings name no cluster", NAME_A_CONTEXT), fault: { kind: "no-cluster" } };
  if (!/^https?:/.test(server) || !URL.canParse(server)) return unanswered("its host is not an HTTP or HTTPS address");
  return {
    state: "resolved",
    cluster: clusterOf(settings, server, cluster),
    // Go's client sends no credentials without TLS.
    user: server.startsWith("http:") ? { name: "user" } : userOf(settings, user),
    root,
  };
}
