import { resolve } from "node:path";
import { pairsOf } from "../evaluate/collections.js";
import { splitReference } from "../evaluate/references.js";
import { type Block, type Expression, type Range, splitTraversal, textOf } from "../source/syntax.js";
import { at, isMap, isUnknown, type Value } from "../value/value.js";
import type { Declaration, Module } from "./configuration.js";
import { agrees } from "./refine.js";
import { type Scope, scopeOf } from "./scope.js";
import {
  entriesByKey,
  indexOf,
  nestedBlock,
  oncePerScope,
  positionIn,
  roundOf,
  type Step,
  valueIn,
} from "./trace-lookup.js";
import { rangeInYaml } from "./trace-yaml.js";

export type { Step };

/** A place in the sources that a value passes through. */
export interface Place {
  readonly range: Range;
  readonly module: Module;
  /** Set where the whole of the wanted value is this expression. */
  readonly exact?: { readonly expression: Expression; readonly scope: Scope };
  /** The variables and locals between the resource and here. */
  readonly through: readonly Declaration[];
  /** It only defines a name that the place before it uses. */
  readonly definition?: boolean;
  /** The loop variables between the resource and here. */
  readonly reads: readonly ElementRead[];
  /** A condition or a computed key on the way picked it, so other inputs may lead elsewhere. */
  readonly chosen: boolean;
}

/** A value's way through the variable of a `for`, a `dynamic` block or a `for_each`. */
export interface ElementRead {
  readonly name: string;
  /** Where the variable is read. */
  readonly range: Range;
  readonly module: Module;
  /** From the variable down to the value. */
  readonly path: readonly Step[];
  /** In a set the key and the value are one thing, and these are all the names for it. */
  readonly namesInSet?: readonly string[];
}

/** A last step that asks for the key of the member just named, in place of its value. */
const KEY: Step = { where: {} };
const TRANSPARENT = new Set(["tolist", "tomap", "tostring", "sensitive", "nonsensitive", "[*]"]);
const CODECS = new Set(["yamlencode", "jsonencode", "yamldecode", "jsondecode"]);

/** Only names that refer to each other in a circle go this far. */
const LONGEST_CHAIN = 50;

/** An attribute, or an entry of a file of variables. */
interface Holder {
  readonly range?: Range;
  readonly expression: Expression;
}

/** Follows a path from a block back to where each part of it was written. */
class Tracer {
  /** From the resource outward. Each entry is the most exact place in one stretch of code. */
  readonly places: Place[] = [];
  private through: Declaration[] = [];
  private definition = false;
  private chosen = false;
  private reads: ElementRead[] = [];
  /** The next place starts a new stretch of code. */
  private jumped = true;

  /** A shallow trace stops at the argument, and does not follow its value. */
  constructor(private readonly shallow: boolean) {}

  private mark(range: Range | undefined, scope: Scope, expression?: Expression): void {
    if (!range) return;
    const { through, definition, reads, chosen } = this;
    const exact = expression && { expression, scope };
    if (!this.jumped) this.places.pop();
    this.places.push({ range, module: scope.instance.module, exact, through, definition, reads, chosen });
    this.jumped = false;
  }

  block(block: Block, scope: Scope, path: readonly Step[]): void {
    this.mark(block.header, scope);
    const name = path[0];
    const step = path[1];
    if (typeof name !== "string") return;
    const attribute = block.body.attributes.get(name);
    if (attribute) {
      this.mark(attribute.range, scope);
      if (!this.shallow) this.expression(attribute.expression, scope, path.slice(1));
      return;
    }
    const first = block.body.blocks.find(({ type, labels }) => type === name || labels[0] === name);
    this.mark(first?.header, scope);
    const found = step === undefined ? undefined : nestedBlock(block.body, name, scope, step);
    if (found) this.block(found.block, found.scope, path.slice(2));
  }

  private expression(expression: Expression, scope: Scope, path: readonly Step[]): void {
    if (path.length === 0) this.mark(expression.range, scope, expression);
    if (this.through.length > LONGEST_CHAIN) return;
    if (expression.kind === "name" || expression.kind === "get") this.reference(expression, scope, path);
    else if (expression.kind === "call") this.call(expression, scope, path);
    else if (expression.kind === "if") this.branch(expression, scope, path);
    else this.member(expression, scope, path);
  }

  private branch({ condition, yes, no }: Expression & { kind: "if" }, scope: Scope, path: readonly Step[]): void {
    const holds = valueIn(condition, scope);
    if (typeof holds !== "boolean") return;
    this.chosen = true;
    this.expression(holds ? yes : no, scope, path);
  }

  /** Goes one step into a collection that is written out. */
  private member(expression: Expression, scope: Scope, path: readonly Step[]): void {
    const step = path[0];
    if (step === undefined) return;
    const rest = path.slice(1);
    const { kind, range } = expression;
    if (kind === "object") this.entry(expression, scope, step, rest);
    else if (kind === "for") this.round(expression, scope, step, rest);
    else if (kind === "tuple") this.item(expression.items[indexOf(expression, scope, step)], scope, rest);
    else if ((kind === "literal" || kind === "template") && range && textOf(range).startsWith("<<"))
      this.mark(rangeInYaml(range, path), scope);
  }

  private entry(object: Expression & { kind: "object" }, scope: Scope, step: Step, rest: readonly Step[]): void {
    if (typeof step !== "string") {
      // JSON syntax writes a single nested block as an object.
      this.expression(object, scope, rest);
      return;
    }
    const entry = entriesByKey(object, scope).get(step);
    if (!entry) return;
    this.mark(entry.range, scope);
    if (rest[0] === KEY) this.expression(entry.key, scope, []);
    else this.expression(entry.value, scope, rest);
  }

  private item(item: Expression | undefined, scope: Scope, rest: readonly Step[]): void {
    if (!item) return;
    this.mark(item.range, scope);
    this.expression(item, scope, rest[0] === KEY ? [] : rest);
  }

  private round(loop: Expression & { kind: "for" }, scope: Scope, step: Step, rest: readonly Step[]): void {
    const round = loop.grouped ? undefined : roundOf(loop, scope, step);
    if (!round) return;
    if (rest[0] === KEY) this.expression(loop.key ?? loop.value, round, []);
    else this.expression(loop.value, round, rest);
  }

  private call({ name, args, spread }: Expression & { kind: "call" }, scope: Scope, path: readonly Step[]): void {
    const [first, second] = args;
    if (!first || spread) return;
    if (passesThrough(name, path[0])) this.expression(first, scope, path);
    else if (name === "try" || name === "coalesce") this.firstUsable(args, scope, path);
    else if (name === "lookup" && second) this.lookup(first, second, scope, path);
    else if (name === "merge") this.merge(args, scope, path);
    else if (name === "concat") this.concat(args, scope, path);
    else if (name === "file" || name === "templatefile") this.file(first, scope, path);
  }

  private firstUsable(args: readonly Expression[], scope: Scope, path: readonly Step[]): void {
    const used = args.find((arg) => {
      const value = valueIn(arg, scope);
      return value !== null && value !== "" && !isUnknown(value);
    });
    if (!used) return;
    this.chosen = true;
    this.expression(used, scope, path);
  }

  private lookup(map: Expression, key: Expression, scope: Scope, path: readonly Step[]): void {
    const name = valueIn(key, scope);
    if (typeof name !== "string" || at(valueIn(map, scope), name) === undefined) return;
    this.chosen ||= key.kind !== "literal";
    this.expression(map, scope, [name, ...path]);
  }

  private merge(maps: readonly Expression[], scope: Scope, path: readonly Step[]): void {
    const [step] = path;
    if (typeof step !== "string") return;
    const holder = maps.findLast((map) => at(valueIn(map, scope), step) !== undefined);
    if (holder) this.expression(holder, scope, path);
  }

  private concat(lists: readonly Expression[], scope: Scope, [step, ...rest]: readonly Step[]): void {
    if (step === undefined) return;
    let wanted = step;
    for (const list of lists) {
      const items = valueIn(list, scope);
      if (!Array.isArray(items)) return;
      if (indexOf(list, scope, wanted) >= 0) {
        this.expression(list, scope, [wanted, ...rest]);
        return;
      }
      if (typeof wanted === "number") wanted -= items.length;
    }
  }

  private file(name: Expression, scope: Scope, path: readonly Step[]): void {
    if (path.length === 0) return;
    const { sources, directory } = scope.instance.module.configuration;
    const relative = valueIn(name, scope);
    const file = typeof relative === "string" && directory ? sources?.file(resolve(directory, relative)) : undefined;
    this.jumped = true;
    if (file) this.mark(rangeInYaml({ file, start: 0, end: file.text.length }, path), scope);
  }

  private reference(expression: Expression, scope: Scope, path: readonly Step[]): void {
    const named = splitReference(expression, scope.bindings);
    const chain = splitTraversal(expression);
    const keys = named?.keys ?? chain.keys;
    const steps = keys
      .map((key) => (key.kind === "literal" ? key.value : valueIn(key, scope)))
      .filter((key) => typeof key === "string" || typeof key === "number");
    if (steps.length < keys.length) return;
    this.chosen ||= keys.some(({ kind }) => kind !== "literal");
    const whole = [...steps, ...path];
    if (named) this.declaration(named.target, scope, whole, path.length === 0);
    else if (chain.root.kind === "name") this.element(chain.root.name, expression.range, scope, whole);
    else this.expression(chain.root, scope, whole);
  }

  /** Goes from the variable of a loop to the element that it stands for. */
  private element(name: string, range: Range | undefined, scope: Scope, path: readonly Step[]): void {
    const element = scope.bindings.get(name)?.element;
    if (!element) return;
    const { collection, key } = element;
    const [part, ...rest] = element.part === "pair" ? path : [element.part, ...path];
    const items = valueIn(collection, element.scope);
    // A position is written nowhere, and the order of a set is not the order in which it was written.
    if (typeof key === "number" && (part === "key" || isSetOfObjects(collection, items))) return;
    const names = [...scope.bindings.keys()].filter(
      (each) => scope.bindings.get(each)?.element?.collection === collection,
    );
    const namesInSet = typeof key === "string" && Array.isArray(items) ? names : undefined;
    if (range) this.reads = [...this.reads, { name, range, module: scope.instance.module, path, namesInSet }];
    this.jumped = true;
    this.expression(collection, element.scope, [key, ...(part === "key" ? [KEY] : rest)]);
  }

  private declaration(target: string, scope: Scope, path: readonly Step[], whole: boolean): void {
    const { instance } = scope;
    const declaration = instance.module.declarations.get(target);
    if (!declaration?.exact) return;
    const { kind } = declaration;
    const passed = kind === "variable" && instance.module.call?.block.body.attributes.get(variableName(declaration));
    if (passed && instance.caller) {
      this.follow(declaration, passed, instance.caller, path);
      return;
    }
    const own = scopeOf(instance);
    // A Terragrunt unit's input is to the root module what an argument is to a called one.
    this.definition ||= whole && !(kind === "variable" && writtenValue(declaration, own).isInput);
    if (kind === "local") this.follow(declaration, declaration.block.body.attributes.get("value"), own, path);
    else if (kind === "variable") this.follow(declaration, writtenValue(declaration, own).holder, own, path);
    else if (kind === "module") this.output(declaration, own, path);
  }

  private output(call: Declaration, { instance }: Scope, path: readonly Step[]): void {
    const key = call.repetition ? path[0] : undefined;
    const [output, ...rest] = call.repetition ? path.slice(1) : path;
    const child = typeof key === "object" ? undefined : instance.child(call.name, key);
    const value = child?.module.declarations.get(`output.${output}`)?.block.body.attributes.get("value");
    if (child) this.follow(call, value, scopeOf(child), rest);
  }

  private follow(declaration: Declaration, holder: Holder | undefined, scope: Scope, path: readonly Step[]): void {
    if (!holder) return;
    this.through = [...this.through, declaration];
    this.jumped = true;
    this.mark(holder.range, scope);
    this.expression(holder.expression, scope, path);
  }
}

/** Whether what a step picks of a function's result is written in its first argument. */
function passesThrough(name: string, step: Step | undefined): boolean {
  if (name === "toset") return typeof step !== "number";
  // Encoded text as a whole is not written anywhere, though its members are.
  if (CODECS.has(name)) return step !== undefined;
  return TRANSPARENT.has(name);
}

function isSetOfObjects(collection: Expression, items: Value): boolean {
  return collection.kind === "call" && collection.name === "toset" && Array.isArray(items) && items.some(isMap);
}

function variableName({ name }: Declaration): string {
  return name.slice("var.".length);
}

/** The default of a variable, or its entry in a file of variables or a unit's inputs, unless -var or the environment gave another value. */
const writtenValue = oncePerScope((variable: Declaration, scope): { holder?: Holder; isInput?: boolean } => {
  const { instance } = scope;
  const { sources, directory } = instance.module.configuration;
  const files = !instance.caller && directory ? sources?.variableFiles(directory) : undefined;
  const input = instance.caller ? undefined : sources?.inputs().get(variableName(variable));
  const holder = files?.get(variableName(variable)) ?? input ?? variable.block.body.attributes.get("default");
  return holder && sameValue(valueIn(holder.expression, scope), instance.resolve(variable.name))
    ? { holder, isInput: holder === input }
    : {};
});

/** Whether a written value became the given one, allowing for defaults and for the order of a set. */
function sameValue(written: Value, given: Value | undefined): boolean {
  if (Array.isArray(written) && Array.isArray(given)) {
    return (
      written.length === given.length &&
      written.every((item, index) => sameValue(item, given[index]) || positionIn(given, item) >= 0)
    );
  }
  if (isMap(written) && isMap(given))
    return pairsOf(written).every(([key, item]) => key in given && sameValue(item, given[key]));
  return agrees(written, given);
}

export function trace(block: Block, scope: Scope, path: readonly Step[], shallow: boolean): Place[] {
  const tracer = new Tracer(shallow);
  tracer.block(block, scope, path);
  return tracer.places;
}
