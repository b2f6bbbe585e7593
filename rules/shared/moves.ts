import { cached, indexBy } from "../../src/base/memo.js";
import { movesIn } from "../../src/graph/moves.js";
import { restsOnVariables } from "../../src/graph/unplanned.js";
import { identityOf } from "../../src/model/identity.js";
import type { Model } from "../../src/model/rule.js";
import { modulePrefix, parseAddress } from "../../src/plan/address.js";
import type { Resource } from "../../src/plan/plan.js";

export interface Move {
  readonly from: string;
  readonly to: string;
  /** It holds in every environment, and leaves nothing behind that moved along with it. */
  readonly safe: boolean;
  /** A `moved` block of the root module starts from that address already. */
  readonly taken: boolean;
}

/** The module instances that differ between two addresses which are otherwise alike. */
function renamedModule(old: string, next: string): { from: string; to: string } | undefined {
  const [a, b] = [parseAddress(old), parseAddress(next)];
  if (!a || !b || a.resource !== b.resource || a.key !== b.key) return undefined;
  const [from, to] = [[...a.modules], [...b.modules]];
  while (from.length > 1 && to.length > 1 && modulePrefix(from.slice(-1)) === modulePrefix(to.slice(-1))) {
    from.pop();
    to.pop();
  }
  return from.length > 0 && to.length > 0
    ? { from: modulePrefix(from).slice(0, -1), to: modulePrefix(to).slice(0, -1) }
    : undefined;
}

/** Whether one of the resources is destroyed in one block, and another is created in a different one. */
function changesBlock(resources: readonly Resource[]): boolean {
  const actions = new Set(resources.map(({ action }) => action));
  return actions.has("delete") && actions.has("create") && new Set(resources.map(({ block }) => block)).size > 1;
}

/** What a plan's renames have in common. */
class RenameContext {
  /** The actions in each module instance, at any depth. */
  readonly actions = new Map<string, Set<string>>();
  /** Something with no real name is destroyed and created under one label, as a generated password is when it moves. */
  readonly hasNameless: boolean;
  readonly movedFrom: ReadonlySet<string>;

  constructor(model: Model) {
    this.movedFrom = new Set(movesIn(model.graph.configuration.root).map(({ from }) => from));
    for (const { address, action } of model.resources) {
      const steps = parseAddress(address)?.modules ?? [];
      for (const depth of steps.keys())
        cached(this.actions, modulePrefix(steps.slice(0, depth + 1)).slice(0, -1), () => new Set()).add(action);
    }
    const nameless = model.resources.filter(
      (each) =>
        (each.action === "create" || each.action === "delete") &&
        !identityOf(model, each, each.action === "create" ? "after" : "before"),
    );
    const namesakes = [...indexBy(nameless, ({ block }) => block.split(".").slice(-2).join(".")).values()];
    this.hasNameless = namesakes.some(changesBlock);
  }

  only(module: string, action: string): boolean {
    return [...(this.actions.get(module) ?? [])].join() === action;
  }
}

const contexts = new WeakMap<Model, RenameContext>();

/** The `moved` block for a rename. A renamed module moves as a whole, with what has no name of its own. */
export function moveFor(model: Model, old: Resource, next: Resource): Move {
  const context = cached(contexts, model, () => new RenameContext(model));
  const module = renamedModule(old.address, next.address);
  const whole = module && context.only(module.from, "delete") && context.only(module.to, "create");
  const { from, to } = whole ? module : { from: old.address, to: next.address };
  // Terraform refuses a move from an address that exists, as one still declared may under other variables.
  const { graph } = model;
  const isGone =
    !graph.declaration(from) || old.reason === "delete_because_wrong_repetition" || !restsOnVariables(graph, from);
  return { from, to, safe: isGone && (whole === true || !context.hasNameless), taken: context.movedFrom.has(from) };
}
