import { isTypo, nearest } from "../../src/base/nearest.js";
import { unparsedTemplate } from "../../src/helm/error-place.js";
import type { Release } from "../../src/helm/release.js";
import { sourceOf } from "../../src/helm/values.js";
import { formatPath, hclString, kindOf } from "../../src/value/format.js";
import { at, entriesAt, type Path } from "../../src/value/value.js";
import { type Cause, type Failed, type Reshaping, singleQuoted } from "./render-causes.js";

/** Why a render fails, the value to point at, and the fix. */
export interface Advice {
  readonly path?: Path;
  readonly why: string;
  readonly fix: string;
}

const TYPE_WORDS: Record<string, string> = {
  string: "a string",
  integer: "a whole number, with no quotes",
  number: "a number, with no quotes",
  boolean: "true or false, with no quotes",
  array: "a list",
  object: "a map",
};

function quoted(path: Path): string {
  return `"${formatPath(path)}"`;
}

function stringAdvice(release: Release, path: Path): string {
  const source = sourceOf(release.values, path);
  const how = source && "argument" in source ? 'type = "string" in its entry' : "quotes around it";
  return `Keep ${quoted(path)} a string, with ${how}.`;
}

/** The first problem in Helm's list. Helm 3.18 changed from `- a.b: ...` to `- at '/a/b': ...`. */
function firstProblem(release: Release, error: readonly string[]): { path: Path; problem: string } {
  const index = error.findIndex((line) => line.startsWith("- "));
  const [, slashed, dotted, problem = ""] = /^- (?:at '([^']*)'|([\w.()-]+)): (.*)/.exec(error[index] ?? "") ?? [];
  const steps = slashed?.split("/").slice(1) ?? dotted?.split(".").filter((step) => step !== "(root)") ?? [];
  // The line before names the chart. A subchart's values lie under its name.
  const owner = error[index - 1]?.replace(/:$/, "") ?? "";
  const { tree } = release.values;
  const path: (string | number)[] = at(tree, owner, ...steps.slice(0, 1)) === undefined ? [] : [owner];
  for (const step of steps)
    path.push(Array.isArray(at(tree, ...path)) ? Number(step) : step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return { path, problem };
}

export function schemaAdvice(release: Release, { error, chart }: Failed): Advice {
  const { path, problem } = firstProblem(release, error);
  const extra = /additional propert\w+ '?([^' ]+)/i.exec(problem)?.[1];
  if (extra) {
    const meant =
      nearest(
        extra,
        entriesAt(chart.yaml("values.yaml"), ...path).map(([key]) => key),
      ) ?? "";
    return {
      path: [...path, extra],
      why: `The chart's values.schema.json allows no ${quoted([...path, extra])}.`,
      fix: isTypo(extra, meant)
        ? `Rename it to ${quoted([...path, meant])}.`
        : "Remove it, or move it to where the chart's values.yaml has it.",
    };
  }
  const [, missing = /^(\S+) is required/.exec(problem)?.[1]] = /missing propert\w+ '([^']+)'/.exec(problem) ?? [];
  if (missing) {
    const wanted = quoted([...path, missing]);
    return { path, why: `The chart's values.schema.json requires ${wanted}.`, fix: `Set ${wanted}.` };
  }
  if (path.length === 0)
    return {
      why: "The values do not match the chart's values.schema.json.",
      fix: "Change the values as Helm's message says.",
    };
  const given = at(release.values.tree, ...path);
  if (given === undefined)
    return {
      why: `The chart's own default for ${quoted(path)} does not match its values.schema.json.`,
      fix: `Set ${quoted(path)} to a value that the schema allows.`,
    };
  const why = `${quoted(path)} breaks the chart's values.schema.json.`;
  const type = /(?:want|Expected:) (string|integer|number|boolean|array|object)/.exec(problem)?.[1];
  if (type === "string" && typeof given !== "object") return { path, why, fix: stringAdvice(release, path) };
  return {
    path,
    why,
    fix: type ? `Give it as ${TYPE_WORDS[type]}.` : "Change it to a value that Helm's message allows.",
  };
}

function reshapingAdvice(release: Release, path: Path, reshaping: Reshaping, isSecret: boolean): Advice {
  const value = at(release.values.tree, ...path) ?? null;
  if (reshaping === "quoted") {
    const example = isSecret ? "" : `, as in ${hclString(singleQuoted(String(value)))}`;
    return {
      path,
      why: `The chart prints ${quoted(path)} with no quotes, and YAML reads some of its characters as syntax.`,
      fix: `Put single quotes inside the value${example}. If the chart is yours, add | quote in the template instead.`,
    };
  }
  const why = `${quoted(path)} is a ${kindOf(value)}, and the chart needs a ${reshaping} there.`;
  if (reshaping === "string") return { path, why, fix: stringAdvice(release, path) };
  if (reshaping !== "list") return { path, why, fix: `Give it as ${TYPE_WORDS[reshaping]}.` };
  const source = sourceOf(release.values, path);
  const how = source && "argument" in source ? "with set_list" : "with [ ] around it";
  return { path, why, fix: `Give it as a list, ${how}.` };
}

/** The value that a template reads at the place of an error, if it names one in full. */
function valueRead(error: string, { line }: Cause): Path | undefined {
  const required =
    /\brequired\s+(?:"(?:[^"\\]|\\.)*"|\([^)]*\))\s+\$?\.Values\.([\w.]+)|\.Values\.([\w.]+)\s*\|\s*required\b/;
  const [, first, piped] = required.exec(line?.text ?? "") ?? [];
  const name = /at <\$?\.Values\.([\w.]+)>:\s+nil pointer/.exec(error)?.[1] ?? first ?? piped;
  // A subchart's values lie under its name.
  const subcharts = [...(line?.template.matchAll(/\/charts\/([^/]+)/g) ?? [])].map(([, each = ""]) => each);
  return name ? [...subcharts, ...name.split(".")] : undefined;
}

/** Advice for an error that is the chart's own mistake, whatever value leads to it. */
function chartFault(error: string, { culprit, line }: Cause): Advice | undefined {
  const lost =
    /at <\.(Release|Values|Chart|Capabilities|Files|Template)\b[^>]*>:\s+(?:can't evaluate field|nil pointer evaluating \S+ \{\}\.)\s*\1\b/;
  const root = lost.exec(error)?.[1];
  if (!root && !/^parse error at/.test(error)) return undefined;
  const place = line ? `line ${line.number} of ${line.template}` : "the template";
  if (!root)
    return {
      why: "The chart has a bug: a template cannot be parsed.",
      fix: `Correct ${place}, or use another version of the chart.`,
    };
  const reached = culprit ? ` Your value ${quoted(culprit)} is not wrong: it only makes that line run.` : "";
  return {
    path: culprit,
    why: `The chart has a bug: inside range, with or a helper, the dot is another value and has no .${root}.${reached}`,
    fix: `Write $.${root} on ${place}, or use a version of the chart that does.${culprit ? ` Until then, leave out ${quoted(culprit)}.` : ""}`,
  };
}

function culpritAdvice(release: Release, { chart }: Failed, error: string, path: Path): Advice {
  if (error.startsWith("execution error"))
    return {
      path,
      why: `The chart refuses these values, and renders without ${quoted(path)}.`,
      fix: `Do what the chart's message says, or leave out ${quoted(path)}.`,
    };
  const [given, preset] = [at(release.values.tree, ...path) ?? null, at(chart.yaml("values.yaml"), ...path) ?? null];
  if (preset !== null && kindOf(given) !== kindOf(preset))
    return {
      path,
      why: `${quoted(path)} is ${given === null ? "null" : `a ${kindOf(given)}`}, and the chart's default is a ${kindOf(preset)}.`,
      fix: `Give it as a ${kindOf(preset)}, in the form that the chart's values.yaml shows.`,
    };
  const effect = unparsedTemplate(error) ? "makes the chart print broken YAML" : "makes a template fail";
  return {
    path,
    why: `${quoted(path)} ${effect}. The chart renders without it.`,
    fix: `Give it in the form that the chart's values.yaml shows, or leave it out.`,
  };
}

export function templateAdvice(release: Release, render: Failed, cause: Cause, isSecret: boolean): Advice {
  const error = render.error.join("\n");
  const { culprit, reshaping, failsByDefault } = cause;
  if (/requires kubeVersion/.test(error))
    return {
      why: "The chart does not allow this version of Kubernetes.",
      fix: "Use a version of the chart that allows it.",
    };
  const fault = chartFault(error, cause);
  if (fault) return fault;
  const wanted = valueRead(error, cause);
  if (wanted) {
    const isOther = culprit && formatPath(culprit) !== formatPath(wanted);
    const why = `The chart needs ${quoted(wanted)}${isOther ? ` because of your value ${quoted(culprit)}` : ""}, and it has no value.`;
    return { path: culprit, why, fix: `Set ${quoted(wanted)}.` };
  }
  if (culprit && reshaping && !error.startsWith("execution error"))
    return reshapingAdvice(release, culprit, reshaping, isSecret);
  if (culprit) return culpritAdvice(release, render, error, culprit);
  if (error.startsWith("execution error"))
    return {
      why: "The chart refuses these values with a message of its own.",
      fix: "Do what the chart's message says.",
    };
  if (failsByDefault)
    return {
      why: "The chart fails in the same way with its own defaults, so none of your values causes this.",
      fix: "Correct the chart, or use another version of it. If that line reads a value with no default, set that value.",
    };
  return {
    why: "helm template fails with the values that the provider will send, and no single value was found to cause it.",
    fix: "Compare what the template reads with what tfplan-lint values shows.",
  };
}
