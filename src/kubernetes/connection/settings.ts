// Which settings each provider connects with. The sources are helm/kubeConfig.go and helm/provider.go of
// hashicorp/helm 3.1, helm/structure_kubeconfig.go of 2.17, and kubernetes/provider.go of hashicorp/kubernetes 3.1
// and of alekc/kubectl 2.1.
import { delimiter } from "node:path";
import type { Releases } from "../../helm/release.js";
import type { Resource } from "../../plan/plan.js";
import { at, entriesAt, isMap, listAt, newMap, textAt, unknownIn, type Value } from "../../value/value.js";
import { type Unanswered, unanswered } from "../evidence.js";

export type Flavour = "helm-2" | "helm-3" | "kubernetes" | "kubectl";

export function flavourOf(releases: Releases, resource: Resource): Flavour {
  if (resource.type !== "helm_release") return resource.type === "kubectl_manifest" ? "kubectl" : "kubernetes";
  return (releases.after.get(resource) ?? releases.before.get(resource))?.major === 2 ? "helm-2" : "helm-3";
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** Each argument, and the variable that stands in for it where it is not set. */
const VARIABLES = {
  host: "KUBE_HOST",
  username: "KUBE_USER",
  password: "KUBE_PASSWORD",
  insecure: "KUBE_INSECURE",
  tls_server_name: "KUBE_TLS_SERVER_NAME",
  client_certificate: "KUBE_CLIENT_CERT_DATA",
  client_key: "KUBE_CLIENT_KEY_DATA",
  cluster_ca_certificate: "KUBE_CLUSTER_CA_CERT_DATA",
  config_context: "KUBE_CTX",
  config_context_auth_info: "KUBE_CTX_AUTH_INFO",
  config_context_cluster: "KUBE_CTX_CLUSTER",
  token: "KUBE_TOKEN",
  proxy_url: "KUBE_PROXY_URL",
} as const;

const ARGUMENTS = [...Object.keys(VARIABLES), "config_path", "config_paths", "load_config_file", "exec"];

/** A program that prints credentials, in the shape that a kubeconfig gives it. */
export interface Exec {
  readonly apiVersion?: string;
  readonly command: string;
  readonly args?: readonly string[] | null;
  readonly env?: readonly { readonly name: string; readonly value: string }[] | null;
  readonly provideClusterInfo?: boolean;
}

export interface Settings extends Partial<Readonly<Record<keyof typeof VARIABLES, string>>> {
  readonly state: "known";
  /** The kubeconfig files. The first that has an entry of some name wins. */
  readonly files: readonly string[];
  readonly exec?: Exec;
}

export const NAME_A_CONTEXT = "Name a kubeconfig context for it with --live-context.";

/** As Go's `strconv.ParseBool` reads it. */
export function isTrue(text: string | undefined): boolean {
  return ["1", "t", "true"].includes(text?.toLowerCase() ?? "");
}

/** An argument that is set wins over its variables, even if it is empty. */
function setting(given: Value, name: string, ...fallbacks: (string | undefined)[]): string | undefined {
  const value = at(given, name) ?? null;
  return value === null ? fallbacks.find(Boolean) : String(value) || undefined;
}

function pathsIn(list: string | undefined): string[] {
  return list?.split(delimiter).filter(Boolean) ?? [];
}

function execOf(given: Value): Exec | undefined {
  // It is a block, apart from helm 3, where it is an attribute.
  const exec = isMap(at(given, "exec")) ? at(given, "exec") : at(given, "exec", 0);
  const command = textAt(exec, "command");
  if (!command) return undefined;
  return {
    apiVersion: textAt(exec, "api_version"),
    command,
    args: listAt(exec, "args").map(String),
    env: entriesAt(exec, "env").map(([name, value]) => ({ name, value: String(value) })),
  };
}

function filesOf(flavour: Flavour, given: Value, env: Environment): string[] {
  const listed = listAt(given, "config_paths").map(String);
  const fromVariable = pathsIn(env.KUBE_CONFIG_PATHS);
  // Only kubectl knows KUBECONFIG, which it takes for one path, and only kubectl has a default.
  const fallbacks =
    flavour === "kubectl"
      ? [env.KUBE_CONFIG, env.KUBECONFIG, env.KUBE_CONFIG_PATH, "~/.kube/config"]
      : [env.KUBE_CONFIG_PATH];
  const path = setting(given, "config_path", ...fallbacks);
  const single = path ? [path] : [];
  if (flavour === "helm-3") return fromVariable.length > 0 ? fromVariable : [...single, ...listed];
  const loads = isTrue(setting(given, "load_config_file", env.KUBE_LOAD_CONFIG_FILE, "true"));
  if (flavour === "kubectl" && (!loads || execOf(given))) return [];
  return [single, listed, fromVariable].find((paths) => paths.length > 0) ?? [];
}

/** Helm provider 2 alone takes an empty text for no setting, so that its variable still counts. */
export function settingsAsRead(flavour: Flavour, written: Value): Value {
  if (flavour !== "helm-2" || !isMap(written)) return written;
  return newMap(entriesAt(written).filter(([, value]) => value !== ""));
}

/** `written` holds the provider's arguments, with those of helm's `kubernetes` on top. */
export function settingsOf(flavour: Flavour, written: Value, env: Environment): Settings | Unanswered {
  const given = settingsAsRead(flavour, written);
  const open = ARGUMENTS.find((name) => unknownIn(at(given, name)));
  if (open) return unanswered(`its ${open} cannot be computed from the plan and the sources`, NAME_A_CONTEXT);
  const texts = Object.entries(VARIABLES).map(([name, variable]) => [name, setting(given, name, env[variable])]);
  return { ...Object.fromEntries(texts), state: "known", files: filesOf(flavour, given, env), exec: execOf(given) };
}

/** A context that the user named. It is looked for where the `kubectl` command would. */
export function settingsOfContext(context: string, env: Environment): Settings {
  const files = pathsIn(env.KUBECONFIG);
  return { state: "known", files: files.length > 0 ? files : ["~/.kube/config"], config_context: context };
}
