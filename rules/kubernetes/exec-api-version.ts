import type { Provider } from "../../src/graph/providers.js";
import { defineRule, severityIf, willIf } from "../../src/model/rule.js";
import { at, type Path, textAt } from "../../src/value/value.js";
import { clusterProviders, hasConnected, pathInBlock } from "../shared/provider-users.js";

const GROUP = "client.authentication.k8s.io";
const SUPPORTED = [`${GROUP}/v1beta1`, `${GROUP}/v1`];
/** The Kubernetes client dropped it in 1.24, so a provider from before 2022 still takes it. */
const REMOVED = `${GROUP}/v1alpha1`;

/** `exec` is a block, except from version 3 of the Helm provider, where it is an object. */
function versionPath({ settings }: Provider): Path {
  return Array.isArray(at(settings, "exec")) ? ["exec", 0, "api_version"] : ["exec", "api_version"];
}

export const execApiVersion = defineRule({
  id: "exec-api-version",
  summary: "A provider's exec block names a credential API that the client does not have.",
  severity: "error",
  impact: "apply",
  withoutPlan: true,

  *check(model) {
    for (const [provider, resources] of clusterProviders(model)) {
      const version = textAt(provider.settings, ...versionPath(provider));
      if (!version || SUPPORTED.includes(version) || !provider.declaration || hasConnected(model, resources)) continue;
      const certain = version !== REMOVED;
      yield {
        severity: severityIf(certain),
        title: `The ${provider.name} provider ${willIf(certain)} refuse the credential API "${version}"`,
        at: { address: provider.declaration.address, path: pathInBlock(provider, ...versionPath(provider)) },
        why: `${certain ? "There is no such API" : "Providers removed that API in 2022"}. The client says "exec plugin: invalid apiVersion".`,
        fix: {
          text: "Name the API that your credential command prints, which is usually:",
          hcl: `api_version = "${SUPPORTED[0]}"`,
        },
      };
    }
  },
});
