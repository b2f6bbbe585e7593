import { evaluate } from "../../../src/evaluate/evaluate.js";
import type { Declaration } from "../../../src/graph/configuration.js";
import { scopeOf } from "../../../src/graph/scope.js";
import type { Expression } from "../../../src/source/syntax.js";
import { UNKNOWN, type Value } from "../../../src/value/value.js";
import type { Failure } from "./explanation.js";

/** The value of an expression at a site, in the first instance of its module. */
export function valueAt({ model: { graph }, site }: Failure, expression: Expression): Value {
  const [instance] = graph.moduleInstances(site.module, "planned");
  return instance ? evaluate(expression, scopeOf(instance)) : UNKNOWN;
}

/** All that the value of an expression comes from, however indirectly. */
export function sourcesOf({ model: { graph }, site }: Failure, expression: Expression): Declaration[] {
  return [...graph.dependencies.valuePaths(graph.dependencies.inputs(site.module, expression)).keys()];
}
