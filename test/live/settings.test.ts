// Where each provider would connect. Nothing here opens a connection.
import { expect, test } from "vitest";
import { type Environment, type Flavour, settingsOf } from "../../src/kubernetes/connection/settings.js";
import { connectionOf } from "../../src/live/connection.js";
import { UNKNOWN, type Value } from "../../src/value/value.js";
import { folder } from "../support/files.js";
import { useEnvironment } from "./cluster.js";

const kubeconfig = (name: string) => ({
  "current-context": name,
  contexts: [{ name, context: { cluster: name, user: name } }],
  clusters: [{ name, cluster: { server: `https://${name}.invalid` } }],
  users: [{ name, user: { token: name } }],
});

function outcome(flavour: Flavour, given: Value, env: Environment): string {
  const root = folder({
    a: kubeconfig("a"),
    b: kubeconfig("b"),
    ".kube/config": kubeconfig("home"),
    broken: "token: [Xk29",
  });
  useEnvironment({ HOME: root });
  const settings = settingsOf(flavour, given, env);
  const connection = settings.state === "known" ? connectionOf(settings, root) : settings;
  return connection.state === "resolved"
    ? `${connection.cluster.server} as ${connection.user.token}`
    : connection.reason;
}

const NONE = "its settings name no cluster";
const from = (name: string) => `https://${name}.invalid as ${name}`;

test.for<[Flavour, Value, Environment, string]>([
  ["kubernetes", null, {}, NONE],
  ["kubernetes", null, { KUBECONFIG: "a" }, NONE],
  ["helm-2", null, { KUBECONFIG: "a" }, NONE],
  ["helm-3", { token: "t" }, { KUBECONFIG: "a" }, NONE],
  ["kubectl", null, {}, from("home")],
  ["kubectl", null, { KUBECONFIG: "a", KUBE_CONFIG_PATH: "b" }, from("a")],
  ["kubectl", { config_paths: ["a"] }, {}, from("home")],
  ["kubectl", { load_config_file: false }, { KUBECONFIG: "a" }, NONE],
  ["kubectl", null, { KUBE_LOAD_CONFIG_FILE: "0" }, NONE],
  ["kubectl", { exec: [{ command: "login" }] }, { KUBECONFIG: "a" }, NONE],
  ["kubernetes", { config_path: "~/.kube/config" }, { KUBE_CONFIG_PATH: "b" }, from("home")],
  ["kubernetes", { config_paths: ["a"] }, { KUBE_CONFIG_PATH: "b" }, from("b")],
  ["helm-2", { config_path: "" }, { KUBE_CONFIG_PATH: "b" }, from("b")],
  ["helm-3", { config_path: "" }, { KUBE_CONFIG_PATH: "b" }, NONE],
  ["helm-2", { config_path: "a" }, { KUBE_CONFIG_PATHS: "b" }, from("a")],
  ["helm-3", { config_path: "a" }, { KUBE_CONFIG_PATHS: "b" }, from("b")],
  ["helm-3", { config_path: "a", config_paths: ["b"], config_context: "b" }, {}, from("b")],
  ["helm-2", { config_path: "a", config_paths: ["b"], config_context: "b" }, {}, 'its kubeconfig has no context "b"'],
  ["kubernetes", { config_paths: ["none", "a", "b"] }, { KUBE_CTX_AUTH_INFO: "b" }, "https://a.invalid as b"],
  [
    "kubernetes",
    { host: "https://own.invalid" },
    { KUBE_CONFIG_PATH: "a", KUBE_HOST: "b" },
    "https://own.invalid as a",
  ],
  ["kubernetes", { host: "own.invalid", token: "t" }, {}, "http://own.invalid as undefined"],
  [
    "kubernetes",
    { host: UNKNOWN },
    { KUBE_CONFIG_PATH: "a" },
    "its host cannot be computed from the plan and the sources",
  ],
  ["kubernetes", { config_path: "none" }, {}, 'its kubeconfig "none" does not exist'],
  [
    "kubernetes",
    { config_path: "broken" },
    {},
    'its kubeconfig "broken" cannot be read (it is not a kubeconfig in YAML)',
  ],
])("%s with %j and %j", ([flavour, given, env, expected]) => {
  expect(outcome(flavour, given, env)).toBe(expected);
});
