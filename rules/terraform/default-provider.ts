import type { Declaration } from "../../src/graph/configuration.js";
import { hasSettings } from "../../src/graph/providers.js";
import { indexBy } from "../../src/plan/memo.js";
import { defineRule, listed } from "../../src/rule/index.js";

const CLUSTER_PROVIDERS = new Set(["helm", "kubernetes", "kubectl"]);

function aliasOf({ name }: Declaration): string {
  return name.split(".")[2] ?? "";
}

export const defaultProvider = defineRule({
  id: "default-provider",
  summary: "A module falls back to the default provider, where an aliased one was meant.",
  severity: "warning",
  impact: "silent",

  *check({ graph, providers, resources }) {
    const aliased = indexBy(
      graph.declarations("provider").filter((each) => aliasOf(each) && !each.module.call),
      ({ name }) => name.split(".")[1],
    );
    if (aliased.size === 0) return;
    const used = new Set(graph.declarations("resource", "data").map((each) => graph.dependencies.providerOf(each)));
    const reported = new Set<string>();
    for (const resource of resources) {
      const { name, alias, declaration } = providers.of(resource);
      const aliases = aliased.get(name);
      if (!aliases || alias || resource.after === null || declaration?.module.call) continue;
      const call = /^module\.[^.]+/.exec(resource.block)?.[0];
      const passed = call ? graph.declaration(call)?.argument("providers") : undefined;
      const explicit =
        passed?.kind === "object" && passed.entries.some(({ key }) => key.kind === "literal" && key.value === name);
      const namesake = aliases.find((each) => !used.has(each) && call?.split(/[._-]/).includes(aliasOf(each)));
      // Other providers are commonly configured through the environment, with an alias for a second region.
      const unconfigured =
        CLUSTER_PROVIDERS.has(name) &&
        !(declaration && hasSettings(declaration)) &&
        (call !== undefined || !declaration?.exact);
      const subject = `${call ?? resource.block} ${name}`;
      if (explicit || !(namesake || unconfigured) || reported.has(subject)) continue;
      reported.add(subject);
      const meant = `${name}.${aliasOf(namesake ?? aliases[0])}`;
      yield {
        // What is already there has been going to the default cluster all along.
        severity: namesake || resource.before === null ? "warning" : "note",
        address: resource.address,
        title: `${call ?? resource.address} will use the default ${name} provider`,
        at: { address: call ?? resource.address },
        why: namesake
          ? `It is given no provider, and nothing uses ${meant}, which it is named after.`
          : `Only ${listed(aliases.map((each) => `${name}.${aliasOf(each)}`))} ${aliases.length > 1 ? "are" : "is"} configured, so the default goes wherever the environment points.`,
        fix: { text: "Name the provider:", hcl: call ? `providers = { ${name} = ${meant} }` : `provider = ${meant}` },
      };
    }
  },
});
