import { cached, once } from "../base/memo.js";
import { isComputed } from "../catalog/index.js";
import { withOtherAttributes } from "../evaluate/collections.js";
import { referencesInBody } from "../evaluate/references.js";
import { formatKey, type InstanceKey, parseAddress } from "../plan/address.js";
import { type Plan, type Resource, statusOf } from "../plan/plan.js";
import {
  isMap,
  isUnknown,
  mapLeaves,
  newMap,
  UNKNOWN,
  Unknown,
  unknownIn,
  type Value,
  type ValueMap,
} from "../value/value.js";
import { evaluateBody } from "./blocks.js";
import type { Declaration } from "./configuration.js";
import type { Dependencies } from "./dependencies.js";
import type { World } from "./instance.js";
import type { Placeholders } from "./placeholders.js";
import type { Scope } from "./scope.js";

/** A resource as its block alone describes it. */
function described(declaration: Declaration, scope: Scope, isNew: boolean): Value {
  if (!declaration.exact) return UNKNOWN;
  const other = (attribute: string): Value =>
    isNew && isComputed(declaration.type, attribute)
      ? new Unknown({ origin: { block: declaration.address, attribute }, direct: true })
      : UNKNOWN;
  const finish = (map: ValueMap): ValueMap =>
    withOtherAttributes(newMap(Object.entries(map).filter(([, value]) => value !== null)), other);
  const value = evaluateBody(declaration.block.body, scope, finish);
  value.id ??= other("id");
  return value;
}

/** Why Terraform defers reading a data source while a managed resource has a change pending. */
export interface Deferral {
  readonly resource: Declaration;
  /** The data source or module call whose `depends_on` names it. Absent for a direct reference. */
  readonly through?: Declaration;
}

export function deferralsOf(data: Declaration, dependencies: Dependencies): Deferral[] {
  const deferrals: Deferral[] = [];
  for (const through of [data, ...data.module.calls]) {
    for (const resource of dependencies.explicit(through)) deferrals.push({ resource, through });
  }
  for (const { target } of referencesInBody(data.block.body)) {
    const resource = data.module.declarations.get(target);
    if (resource) deferrals.push({ resource });
  }
  return deferrals.filter(({ resource }) => resource.kind === "resource");
}

/** The world that the plan describes. */
export class PlannedWorld implements World {
  readonly hidesSensitive = false;
  readonly samples = false;
  private readonly stamped = new WeakMap<Resource, Value>();
  readonly instances = once(() => {
    const live = [...this.plan.unplanned, ...this.plan.changes].filter(
      ({ after, deposed }) => after !== null && !deposed,
    );
    return new Map(live.map((resource) => [resource.address, resource]));
  });
  private readonly keys = once(() => {
    const index = new Map<string, Set<InstanceKey>>();
    for (const address of this.instances().keys()) {
      const { modules = [], resource = "", key } = parseAddress(address) ?? {};
      let prefix = "";
      for (const step of modules) {
        cached(index, `${prefix}module.${step.name}`, () => new Set()).add(step.key);
        prefix += `module.${step.name}${formatKey(step.key)}.`;
      }
      cached(index, prefix + resource, () => new Set()).add(key);
    }
    return index;
  });
  private readonly whole = once(() => this.plan.input === "plan" && statusOf(this.plan) === "complete");

  constructor(
    private readonly plan: Plan,
    private readonly variables: ValueMap,
    /** Absent where a plan shows the value of every variable. */
    private readonly placeholders: Placeholders | undefined,
  ) {}

  rootVariable(variable: Declaration, scope: Scope): Value | undefined {
    // The plan shows its default in place of its value, and the apply gets a value of its own.
    if (this.plan.input === "plan" && variable.isTrue("ephemeral")) return UNKNOWN;
    const given = this.variables[variable.name.slice("var.".length)];
    return given === undefined ? this.placeholders?.defaultOf(variable, scope) : given;
  }

  plannedKeys(address: string): InstanceKey[] | undefined {
    const keys = this.plan.input === "plan" ? this.keys().get(address) : undefined;
    if (!keys) return this.whole() ? [] : undefined;
    return [...keys].sort((a, b) => (typeof a === "number" && typeof b === "number" ? a - b : 0));
  }

  resource(declaration: Declaration, address: string, scope: Scope): Value {
    const resource = this.instances().get(address);
    if (!resource || !isMap(resource.after) || this.plan.input !== "plan") {
      if (resource?.action === "read") return new Unknown({ origin: { block: declaration.address } });
      return described(
        declaration,
        scope,
        declaration.kind === "resource" && (resource?.action === "create" || this.plan.input === "sources"),
      );
    }
    const { after, block } = resource;
    return cached(this.stamped, resource, () => {
      if (!unknownIn(after)) return after;
      return mapLeaves(after, (leaf, path) =>
        isUnknown(leaf)
          ? new Unknown({ origin: { block, instance: address, attribute: String(path[0]) }, direct: true })
          : leaf,
      );
    });
  }
}

/** The world of a first plan: the same variables, and nothing in the state. */
export class FreshWorld implements World {
  readonly samples = true;

  constructor(
    private readonly planned: PlannedWorld,
    private readonly dependencies: Dependencies,
    readonly hidesSensitive: boolean,
    /** Whether a block has instances, and so something to create. */
    private readonly isUsed: (declaration: Declaration) => boolean,
  ) {}

  rootVariable(variable: Declaration, scope: Scope): Value | undefined {
    return this.planned.rootVariable(variable, scope);
  }

  plannedKeys(address: string): InstanceKey[] | undefined {
    return this.planned.plannedKeys(address);
  }

  resource(declaration: Declaration, address: string, scope: Scope): Value {
    if (declaration.kind === "resource") return described(declaration, scope, true);
    if (declaration.kind !== "data" || !declaration.exact) return UNKNOWN;
    const configured = evaluateBody(declaration.block.body, scope);
    const { origin, inferred } = unknownIn(configured)?.hints ?? {};
    const waits = deferralsOf(declaration, this.dependencies).some(({ resource }) => this.isUsed(resource));
    if (!waits && (!origin || inferred || origin.sensitive)) return this.planned.resource(declaration, address, scope);
    // What a deferred data source's nested blocks hold beyond their arguments is not known.
    const value = newMap(
      Object.entries(configured).filter(([name, item]) => item !== null && declaration.argument(name)),
    );
    const later = (attribute: string): Value =>
      attribute in configured
        ? UNKNOWN
        : new Unknown({ origin: { block: declaration.address, attribute }, direct: true });
    value.id ??= later("id");
    return withOtherAttributes(value, later);
  }
}
