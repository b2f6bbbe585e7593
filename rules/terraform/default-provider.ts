import { indexBy } from "../../src/base/memo.js";
import { listed } from "../../src/base/words.js";
import type { Declaration } from "../../src/graph/configuration.js";
import { hasSettings, type Provider, providersGivenTo } from "../../src/graph/providers.js";
import { defineRule, type Finding, type Model } from "../../src/model/rule.js";
import type { Resource } from "../../src/plan/plan.js";

const CLUSTER_PROVIDERS = new Set(["helm", "kubernetes", "kubectl"]);

/** A block that gets the default provider with nothing to say that it should. */
interface Fallback {
  /** The resource, then the calls around it, innermost first. */
  readonly blocks: readonly [Declaration, ...Declaration[]];
  readonly provider: Provider;
  readonly aliases: readonly [Declaration, ...Declaration[]];
}

interface Suspicion {
  readonly block: Declaration;
  /** The provider to give it, as its module calls that. */
  readonly meant: string;
  readonly why: string;
  /** Whether it is likely for a new object, for one that has gone to the default all along too, or for neither. */
  readonly likely: "always" | "when new" | "never";
}

/** The resources and data sources of each provider. */
type Users = ReadonlyMap<Declaration, readonly Declaration[]>;

function nameOf({ name }: Declaration): string {
  return name.slice("provider.".length);
}

function namesake({ blocks, aliases }: Fallback, users: Users): Suspicion | undefined {
  const block = blocks.at(-1);
  const words = block?.kind === "module" ? block.name.split(/[._-]/) : [];
  const alias = aliases.find((each) => !users.has(each) && words.includes(each.name.split(".")[2] ?? ""));
  if (!block || !alias) return undefined;
  const why = `It is given no provider. Its name suggests ${nameOf(alias)}, which nothing uses.`;
  return { block, meant: nameOf(alias), why, likely: "always" };
}

function unconfigured(
  { blocks, provider: { name, declaration }, aliases }: Fallback,
  users: Users,
): Suspicion | undefined {
  const block = blocks.at(-1);
  const isConfigured = declaration && (hasSettings(declaration) || (blocks.length === 1 && declaration.exact));
  // Other providers are commonly configured through the environment, with an alias for a second region.
  if (!block || isConfigured || !CLUSTER_PROVIDERS.has(name)) return undefined;
  const why = `Only ${listed(aliases.map(nameOf))} ${aliases.length > 1 ? "are" : "is"} configured, so the default uses the cluster that the environment names.`;
  // An alias that serves only the root module's own resources is a second cluster, beside the modules' one.
  const isAside = blocks.length > 1 && aliases.every((alias) => users.get(alias)?.every(({ module }) => !module.call));
  return { block, meant: nameOf(aliases[0]), why, likely: isAside ? "never" : "when new" };
}

/** A module that is given only an alias still inherits the default, and so does all that is in it. */
function bypassed({ blocks, provider: { name } }: Fallback): Suspicion | undefined {
  const aliasGiven = ({ module }: Declaration): string | undefined =>
    providersGivenTo(module.call).find((each) => each.startsWith(`${name}.`));
  const block = CLUSTER_PROVIDERS.has(name) ? blocks.find(aliasGiven) : undefined;
  const meant = block && aliasGiven(block);
  if (!block || !meant) return undefined;
  const { children, call } = block.module;
  const directory = children.get(block.name)?.directory;
  const twin = [...children.values()].find(
    (each) => directory && each.directory === directory && providersGivenTo(each.call).includes(name),
  );
  const why = `${call?.address} is given only ${meant}, and still inherits the default.${twin ? ` ${twin.call?.address}, which calls the same module, is given a provider.` : ""}`;
  return { block, meant, why, likely: twin ? "when new" : "never" };
}

function fallbackOf(
  { graph, providers }: Model,
  resource: Resource,
  aliased: ReadonlyMap<string, Fallback["aliases"]>,
): Fallback | undefined {
  const provider = providers.of(resource);
  if (provider.alias || provider.declaration?.module.call || resource.after === null) return undefined;
  const aliases = aliased.get(provider.name);
  const own = graph.declaration(resource.address);
  if (!aliases || !own) return undefined;
  const blocks: Fallback["blocks"] = [own, ...own.module.calls];
  const isNamed = blocks.some((block) => providersGivenTo(block).includes(provider.name));
  return isNamed ? undefined : { blocks, provider, aliases };
}

function findingOf(resource: Resource, { blocks, provider }: Fallback, suspicion: Suspicion): Finding {
  const { block, meant, why, likely } = suspicion;
  const isOwn = block === blocks[0];
  const subject = isOwn ? resource.address : block.address;
  return {
    severity: likely === "always" || (likely === "when new" && resource.before === null) ? "warning" : "note",
    address: resource.address,
    title: `${subject} will use the default ${provider.name} provider`,
    at: { address: subject },
    why,
    fix: {
      text: "Name the provider:",
      hcl: isOwn ? `provider = ${meant}` : `providers = { ${provider.name} = ${meant} }`,
    },
  };
}

export const defaultProvider = defineRule({
  id: "default-provider",
  summary: "A module falls back to the default provider, where an aliased one was meant.",
  severity: "warning",
  impact: "silent",

  *check(model) {
    const { graph, resources } = model;
    const aliased = indexBy(
      graph.declarations("provider").filter((each) => nameOf(each).includes(".") && !each.module.call),
      ({ name }) => name.split(".")[1],
    );
    if (aliased.size === 0) return;
    const users = indexBy(graph.declarations("resource", "data"), (each) => graph.dependencies.providerOf(each));
    const reported = new Set<string>();
    // A module that has objects already has been using the default all along, so those speak for it.
    for (const resource of resources.toSorted((a, b) => Number(a.before === null) - Number(b.before === null))) {
      const fallback = fallbackOf(model, resource, aliased);
      if (!fallback) continue;
      const suspicion = namesake(fallback, users) ?? unconfigured(fallback, users) ?? bypassed(fallback);
      const id = `${suspicion?.block.address} ${fallback.provider.name}`;
      if (!suspicion || reported.has(id)) continue;
      reported.add(id);
      yield findingOf(resource, fallback, suspicion);
    }
  },
});
