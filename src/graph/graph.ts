import { cached, indexBy, once } from "../base/memo.js";
import { evaluate } from "../evaluate/evaluate.js";
import { referencesIn } from "../evaluate/references.js";
import { givenVariables } from "../evaluate/variable.js";
import { blockAddress, type ModuleStep, parseAddress } from "../plan/address.js";
import { type Plan, type Resource, statusOf } from "../plan/plan.js";
import type { Sources } from "../source/files.js";
import { cloneMap, isMap, isUnknown, unknownIn, type Value, type ValueMap } from "../value/value.js";
import { ANY_KEY, configuredNames, evaluateMember, instanceScope } from "./blocks.js";
import { Configuration, type Declaration, type Module } from "./configuration.js";
import { Dependencies } from "./dependencies.js";
import { ModuleInstance } from "./instance.js";
import { Placeholders } from "./placeholders.js";
import { refine } from "./refine.js";
import { type Scope, scopeOf } from "./scope.js";
import { type BlockInstance, Switches } from "./switches.js";
import { type Place, type Step, trace } from "./trace.js";
import { FreshWorld, PlannedWorld } from "./worlds.js";

export type WorldName = "planned" | "fresh";

/** The plan joined to its configuration: what depends on what, what is known, and where it is written. */
export class Graph {
  readonly configuration: Configuration;
  readonly dependencies: Dependencies;
  private readonly roots: Record<WorldName, ModuleInstance>;
  private readonly switches = new Map<WorldName, Switches>();
  private readonly moduleInstancesIn = {
    planned: new Map<Module, ModuleInstance[]>(),
    fresh: new Map<Module, ModuleInstance[]>(),
  };
  private readonly placeholders: Placeholders;
  private readonly planned: PlannedWorld;
  /** A trace keeps what it works out by scope, so each address gets one. */
  private readonly tracedScopes = new Map<string, Scope | undefined>();
  private readonly declared = new Map<string, Declaration | undefined>();
  private readonly refined = new Map<Resource, Value>();
  private readonly blocks = once(() => indexBy([...this.plan.changes, ...this.plan.unplanned], ({ block }) => block));

  constructor(
    readonly plan: Plan,
    sources?: Sources,
    directory?: string,
  ) {
    this.configuration = new Configuration(plan, sources, directory);
    this.dependencies = new Dependencies(this.configuration);
    const variables = givenVariables(plan.variables);
    this.placeholders = new Placeholders(this.configuration, this.dependencies);
    this.planned = new PlannedWorld(plan, variables, plan.input === "plan" ? undefined : this.placeholders);
    const succeeded = plan.input === "plan" && statusOf(plan) === "complete";
    const fresh = new FreshWorld(
      this.planned,
      this.dependencies,
      !succeeded,
      ({ address }) => !succeeded || this.instancesOf(address).length > 0,
    );
    const { root } = this.configuration;
    this.roots = {
      planned: new ModuleInstance(this.planned, root),
      fresh: new ModuleInstance(fresh, root),
    };
    if (plan.input === "plan" || directory === undefined) return;
    for (const file of sources?.parsedVariableFiles(directory) ?? []) {
      if (file.problem) this.configuration.files.add(file);
      for (const [name, { expression }] of file.body?.attributes ?? [])
        variables[name] = evaluate(expression, scopeOf(this.roots.planned));
    }
  }

  /** The block behind an address, with or without instance keys. */
  declaration(address: string): Declaration | undefined {
    return cached(this.declared, address, () => this.configuration.byAddress.get(blockAddress(address)));
  }

  declarations(...kinds: Declaration["kind"][]): Declaration[] {
    return [...this.configuration.byAddress.values()].filter(({ kind }) => kinds.includes(kind));
  }

  /** Everything that the plan or the state has for a block. */
  instancesOf(block: string): readonly Resource[] {
    return this.blocks().get(block) ?? [];
  }

  movedFrom(address: string): string | undefined {
    return this.planned.instances().get(address)?.previousAddress;
  }

  waitsFor(later: Resource, earlier: Resource): boolean | undefined {
    const { byAddress } = this.configuration;
    return this.dependencies.waitsFor(byAddress.get(later.block), byAddress.get(earlier.block));
  }

  /** Every instance of a module whose keys can be worked out and, from sources alone, one for those that may exist. */
  moduleInstances(module: Module, world: WorldName): readonly ModuleInstance[] {
    const { call } = module;
    if (!call) return [this.roots[world]];
    return cached(this.moduleInstancesIn[world], module, () =>
      this.blockInstances(call, world).flatMap(({ parent, key }) => parent.child(call.name, key) ?? []),
    );
  }

  /** The instances of a block in every instance of its module. */
  blockInstances(declaration: Declaration, world: WorldName): BlockInstance[] {
    return this.moduleInstances(declaration.module, world).flatMap((parent): BlockInstance[] => {
      if (this.plan.input === "sources") {
        const switches = cached(
          this.switches,
          world,
          () => new Switches(this.roots[world], this.dependencies, this.placeholders),
        );
        return switches.instancesOf(parent, declaration);
      }
      const keys = parent.keysOf(declaration);
      if (!isUnknown(keys)) return keys.map((key) => ({ parent, key }));
      return declaration.kind === "module" ? [] : [{ parent, key: ANY_KEY }];
    });
  }

  moduleAt(modules: readonly ModuleStep[], world: WorldName = "planned"): ModuleInstance | undefined {
    return modules.reduce<ModuleInstance | undefined>(
      (parent, { name, key }) => parent?.child(`module.${name}`, key),
      this.roots[world],
    );
  }

  /** The scope in which the arguments of a resource instance, or of a module call, are evaluated. */
  scopeAt(address: string, world: WorldName = "planned"): Scope | undefined {
    const declaration = this.declaration(address);
    const parsed = declaration && parseAddress(address);
    if (!declaration || !parsed) return undefined;
    const call = declaration.kind === "module";
    const instance = this.moduleAt(call ? parsed.modules.slice(0, -1) : parsed.modules, world);
    return instance && instanceScope(declaration, call ? parsed.modules.at(-1)?.key : parsed.key, scopeOf(instance));
  }

  /** An argument as the configuration gives it, which is the only trace of a write-only one. */
  configured(address: string, name: string): Value | undefined {
    const body = this.declaration(address)?.block.body;
    const scope = body && configuredNames(body).includes(name) ? this.scopeAt(address) : undefined;
    return body && scope ? evaluateMember(body, name, scope) : undefined;
  }

  /** The values that an argument refers to, which is all that the plan alone shows of it. */
  referencedValues(address: string, name: string): Value[] {
    const [expression, scope] = [this.declaration(address)?.argument(name), this.scopeAt(address)];
    return expression && scope
      ? referencesIn(expression).map((reference) => evaluate(reference.expression, scope))
      : [];
  }

  /** A resource after the apply, with the known parts of whatever the plan hides. */
  after(resource: Resource): Value {
    const { after, action } = resource;
    if (!this.configuration.root.source || action === "no-op" || !isMap(after)) return after;
    return cached(this.refined, resource, () => this.withKnownParts(resource.address, after));
  }

  private withKnownParts(address: string, after: ValueMap): Value {
    const unknown = Object.keys(after).filter((name) => unknownIn(after[name]));
    const declaration = unknown.length > 0 ? this.declaration(address) : undefined;
    const hidden = unknown.filter((name) => declaration?.writes(name));
    if (hidden.length === 0 || !declaration?.exact) return after;
    const refined = cloneMap(after);
    for (const name of hidden) refined[name] = refine(after[name] ?? null, this.configured(address, name));
    return refined;
  }

  /** The places that an attribute's value passes through, from its block outward. */
  trace(address: string, path: readonly Step[], shallow = false): Place[] {
    const declaration = this.declaration(address);
    const scope = declaration?.exact ? cached(this.tracedScopes, address, () => this.scopeAt(address)) : undefined;
    return declaration && scope ? trace(declaration.block, scope, path, shallow) : [];
  }
}
