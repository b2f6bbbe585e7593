// A provider that needs its cluster while planning, and does not know where that is.
import { chainFrom } from "../../../src/graph/chain.js";
import type { Provider } from "../../../src/graph/providers.js";
import { at, isBlank, type Origin } from "../../../src/value/value.js";
import { chainDetails } from "../../shared/chain.js";
import type { Explanation, Failure } from "./explanation.js";
import { targetFirst } from "./recipes.js";

/** What the Kubernetes provider says when it has no address: for a manifest, and for anything else. */
const NO_ADDRESS = /cannot create REST client: no client config|^Get "http:\/\/localhost\/.*connection refused/m;
const ADDRESS_SETTINGS = ["host", "config_path", "config_paths"];

function notCreatedYet({ model }: Failure, provider: Provider, origin: Origin, need: string): Explanation | undefined {
  const chain = chainFrom(model.graph, origin, "planned");
  const block = chain.find(({ declaration }) => declaration.kind === "resource")?.declaration.address ?? "";
  // With only a log, every attribute looks unknown. Its list of changes says which resources are really new.
  const [created, another] = model.graph.instancesOf(block).filter(({ action }) => action === "create");
  if (!created || !provider.declaration) return undefined;
  const address = another ? block : created.address;
  const details = chainDetails(`provider ${provider.name}`, chain);
  return {
    cause: `its provider is configured from ${address}, which does not exist yet`,
    why: `${need} But the provider's settings are not known until ${address} is applied, so depends_on cannot help.`,
    evidence: details.evidence,
    related: [{ address: provider.declaration.address, label: "the provider's settings" }, ...(details.related ?? [])],
    fix: targetFirst(
      model,
      "Keep the cluster and the objects in it in separate root modules. Until then, apply in two steps, of which this is the first:",
      address,
    ),
  };
}

export function noCluster(failure: Failure): Explanation | undefined {
  const { model, site, diagnostic } = failure;
  const { declaration } = site;
  if (!declaration || !NO_ADDRESS.test(`${diagnostic.summary}\n${diagnostic.detail}`)) return undefined;
  const { type, address: block } = declaration;
  const provider = model.providers.of({ address: diagnostic.address ?? block, block, type });
  if (provider.name !== "kubernetes") return undefined;
  const need = `Terraform must reach the cluster to plan this ${type}.`;
  const unknown = model.providers.unknownSetting(provider);
  if (unknown) return notCreatedYet(failure, provider, unknown.origin, need);
  if (!ADDRESS_SETTINGS.every((name) => isBlank(at(provider.settings, name)))) return undefined;
  // Without the plan, a variable that looks blank may have had a value.
  const inputs = provider.declaration ? model.graph.dependencies.inputsOf(provider.declaration) : [];
  if (model.plan.input !== "plan" && inputs.length > 0) return undefined;
  return {
    cause: "the kubernetes provider has no cluster",
    why: `${need} The provider has no host and no config_path. Unlike kubectl, it does not read KUBECONFIG or ~/.kube/config by itself.`,
    related: provider.declaration && [{ address: provider.declaration.address, label: "the provider's settings" }],
    fix: {
      text: "Give the provider's block a host and credentials, or the path of your kubeconfig file:",
      hcl: 'config_path = "~/.kube/config"',
    },
  };
}
