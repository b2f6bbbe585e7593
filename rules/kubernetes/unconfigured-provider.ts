import { hasSettings, type Provider } from "../../src/graph/providers.js";
import { connectionFaultOf } from "../../src/kubernetes/connection/faults.js";
import { flavourOf, settingsAsRead } from "../../src/kubernetes/connection/settings.js";
import { defineRule, type Finding, type Model } from "../../src/model/rule.js";
import { at, isBlank, textAt } from "../../src/value/value.js";
import { clusterProviders, settingPointer, type UntriedProvider, untriedProviders } from "../shared/provider-users.js";

type Explanation = Pick<Finding, "at" | "related" | "why" | "fix">;

/** The settings that say which cluster a provider reaches. A context does so only with a kubeconfig. */
const SERVER_SETTINGS = ["host", "config_path", "config_paths"];
const ADDRESS_SETTINGS = [...SERVER_SETTINGS, "config_context"];

function hasAny({ settings }: Provider, names: readonly string[]): boolean {
  return names.some((name) => !isBlank(at(settings, name)));
}

/** With no settings, the kubectl provider uses the current context of ~/.kube/config. */
function reachesByDefault({ name }: Provider, sibling: Provider): boolean {
  const isUsual = textAt(sibling.settings, "config_path")?.endsWith("/.kube/config") ?? false;
  return name === "kubectl" && isUsual && !hasAny(sibling, ["host", "config_context"]);
}

function isUnconfigured({ graph, releases }: Model, { provider, first }: UntriedProvider): boolean {
  const { name, alias, declaration } = provider;
  if (alias || (declaration && hasSettings(declaration))) return false;
  // A plan alone does not show a dynamic kubernetes block.
  if (declaration && !graph.configuration.root.source && flavourOf(releases, first) === "helm-2") return false;
  // A provider that has other configurations is the matter of default-provider.
  return !graph
    .declarations("provider")
    .some((each) => each.name.split(".")[1] === name && each !== declaration && hasSettings(each));
}

function besideSibling({ provider, first }: UntriedProvider, sibling: Provider): Explanation {
  return {
    at: { address: first.address },
    related: sibling.declaration && [{ address: sibling.declaration.address, label: "is configured" }],
    why: `Only the ${sibling.name} provider is configured, and providers share no settings. Unless KUBE_* variables name the cluster, ${provider.name} connects to localhost or another cluster.`,
    fix: { text: `Give provider "${provider.name}" the same address and credentials as provider "${sibling.name}".` },
  };
}

function withEmptyPath({ graph, releases }: Model, { provider, first }: UntriedProvider): Explanation | undefined {
  const settings = settingsAsRead(flavourOf(releases, first), provider.settings);
  if (at(settings, "config_path") !== "" || hasAny(provider, SERVER_SETTINGS)) return undefined;
  const pointer = settingPointer(provider, "config_path", first);
  // As in `var.in_cluster ? "" : var.kubeconfig`, where the provider is meant to use its pod's service account.
  if (graph.trace(pointer.address, pointer.path ?? []).some(({ chosen }) => chosen)) return undefined;
  return {
    at: pointer,
    why: "It has no host, and its config_path is empty, which also turns off KUBE_CONFIG_PATH. This assumes that the apply runs outside the cluster, without KUBE_HOST or KUBE_CONFIG_PATHS.",
    fix: { text: "Give config_path the path of a kubeconfig. To leave it to KUBE_CONFIG_PATH, make it null." },
  };
}

function onThisMachine(model: Model, { provider, users, first }: UntriedProvider): Explanation | undefined {
  if (connectionFaultOf(model, provider, users)?.fault.kind !== "no-cluster") return undefined;
  return {
    at: settingPointer(provider, "config_path", first),
    why: "Its settings and the KUBE_* variables of this run lead to no server. This assumes that the apply has the same files and variables, and runs outside the cluster.",
    fix: {
      text: "Set host, or set config_path to a kubeconfig that has a current context. The kubernetes and helm providers read neither KUBECONFIG nor ~/.kube/config by themselves.",
    },
  };
}

function explain(model: Model, untried: UntriedProvider, sibling: Provider | undefined): Explanation | undefined {
  const { provider, first } = untried;
  if (sibling && isUnconfigured(model, untried) && !reachesByDefault(provider, sibling))
    return besideSibling(untried, sibling);
  if (model.clusters.of(first)?.live?.diagnosisOf(first).state === "usable") return undefined;
  return withEmptyPath(model, untried) ?? onThisMachine(model, untried);
}

export const unconfiguredProvider = defineRule({
  id: "unconfigured-provider",
  summary: "A provider's settings name no cluster.",
  severity: "warning",
  impact: "apply",

  *check(model) {
    const sibling = [...clusterProviders(model).keys()].find((each) => !each.alias && hasAny(each, ADDRESS_SETTINGS));
    for (const untried of untriedProviders(model)) {
      const { provider, first } = untried;
      const explanation = explain(model, untried, sibling);
      if (!explanation) continue;
      yield {
        ...explanation,
        title: `The ${provider.name} provider will probably not reach the cluster of ${first.address}`,
        address: first.address,
        key: provider.name,
      };
    }
  },
});
