import { execFile } from "node:child_process";
import type { RequestOptions } from "node:https";
import type { ConnectionOptions } from "node:tls";
import { promisify } from "node:util";
import { KubeConfig, type User } from "@kubernetes/client-node";
import type { Exec } from "../kubernetes/connection/settings.js";
import { type Unanswered, unanswered } from "../kubernetes/evidence.js";
import { parseJson } from "../value/assemble.js";
import { textAt } from "../value/value.js";
import type { Connection } from "./connection.js";

export interface Credentials {
  readonly state: "ready";
  readonly headers: Readonly<Record<string, string>>;
  readonly tls: ConnectionOptions;
}

/** Takes a credential that no output may hold. */
export type Hide = (secret: string) => void;

/** The library would run the command in our own folder, with no time limit, and without KUBERNETES_EXEC_INFO. */
async function runExec(exec: Exec, { cluster, root }: Connection, signal: AbortSignal): Promise<User | Unanswered> {
  const about = { server: cluster.server, "certificate-authority-data": cluster.caData };
  const spec = { interactive: false, cluster: exec.provideClusterInfo ? about : undefined };
  const env = {
    ...process.env,
    ...Object.fromEntries(exec.env?.map(({ name, value }) => [name, value]) ?? []),
    KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: exec.apiVersion, kind: "ExecCredential", spec }),
  };
  const command = `its exec command "${exec.command}"`;
  let output: string;
  try {
    const running = promisify(execFile)(exec.command, exec.args ?? [], { cwd: root, env, signal });
    running.child.stdin?.end();
    output = (await running).stdout;
  } catch (error) {
    // What the command printed may hold credentials that we cannot recognise.
    const { code } = error as { code?: string | number };
    return unanswered(
      `${command} failed (${typeof code === "number" ? "exit code " : ""}${code})`,
      "Run it by hand to see why.",
    );
  }
  const printed = parseJson(output);
  const [token, certificate, key] = ["token", "clientCertificateData", "clientKeyData"].map((name) =>
    textAt(printed, "status", name),
  );
  if (!token && !certificate) return unanswered(`${command} printed no credentials`);
  const [certData, keyData] = [certificate, key].map((pem) => pem && Buffer.from(pem).toString("base64"));
  return { name: "user", token, certData, keyData };
}

/** Go's client runs the command only where nothing else identifies the user. */
export function usesExec({ exec, token, username, certData, certFile }: User): boolean {
  return Boolean(exec) && !token && !username && !certData && !certFile;
}

export async function credentialsOf(
  connection: Connection,
  hide: Hide,
  signal: AbortSignal,
): Promise<Credentials | Unanswered> {
  const { cluster, user: stored } = connection;
  const user = usesExec(stored) ? await runExec(stored.exec, connection, signal) : { ...stored, exec: undefined };
  if ("reason" in user) return user;
  const config = new KubeConfig();
  config.loadFromClusterAndUser({ ...cluster, proxyUrl: undefined }, user);
  const options: RequestOptions = {};
  try {
    await config.applyToHTTPSOptions(options);
  } catch (error) {
    const { code = "its auth provider failed" } = error as NodeJS.ErrnoException;
    return unanswered(`its credentials cannot be read (${code})`);
  }
  const { ca, cert, key, servername, rejectUnauthorized, auth } = options;
  const headers = { ...options.headers } as Record<string, string>;
  if (auth) headers.Authorization = `Basic ${Buffer.from(auth).toString("base64")}`;
  if (stored.impersonateUser) headers["Impersonate-User"] = stored.impersonateUser;
  for (const secret of [headers.Authorization?.replace(/^\w+ /, ""), user.password, key])
    if (secret) hide(String(secret));
  return { state: "ready", headers, tls: { ca, cert, key, servername, rejectUnauthorized } };
}
