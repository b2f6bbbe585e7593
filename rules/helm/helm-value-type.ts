import { indexBy } from "../../src/base/memo.js";
import { withValue } from "../../src/helm/culprit.js";
import type { Release } from "../../src/helm/release.js";
import type { Repeat } from "../../src/helm/render.js";
import { sourceOf } from "../../src/helm/values.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { nonStrings } from "../../src/kubernetes/strings.js";
import { valuePointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { formatPath, hclString, kindOf } from "../../src/value/format.js";
import { at, eachLeaf, equal, isNumber, type Path, type Value } from "../../src/value/value.js";
import { FieldTracer } from "../shared/field-tracer.js";
import { entryHcl, isSecretEntry, spellsOutInstance, valueHcl } from "../shared/helm.js";
import { objectsAndHooksIn } from "../shared/kubernetes.js";

/** What makes a field a string: a string value, quotes inside the value, or only a change to the template. */
type Cure = "string" | "quotes" | "template";

function quotesFix(model: Model, release: Release, path: Path): Finding["fix"] {
  const source = sourceOf(release.values, path);
  const entry = source && "argument" in source && source.argument !== "set_list" ? source : undefined;
  const secret = entry ? isSecretEntry(model, entry) : source?.sensitive;
  const quoted = `"${secret ? "..." : at(release.values.tree, ...path)}"`;
  const text =
    "The chart prints the value without quotes, even if it is a string. Quote the field in its template, or put the quotes inside the value";
  if (!entry) return { text: `${text}. In YAML that is '${quoted}', and in yamlencode ${hclString(quoted)}.` };
  const hcl = entryHcl(
    release,
    entry.argument,
    entry.name,
    hclString(quoted),
    entry.type === "literal" ? "literal" : "",
  );
  return { text: `${text}:`, hcl, perInstance: true };
}

function stringFix(model: Model, release: Release, path: Path, certain: boolean): Finding["fix"] {
  const entry = sourceOf(release.values, path);
  if (!entry || !("argument" in entry) || entry.argument === "set_list" || entry.type === "literal")
    return { text: "Give it in values as a quoted string, or pass it through tostring in yamlencode." };
  return {
    text: "Turn off type conversion for this entry:",
    hcl: entryHcl(release, entry.argument, entry.name, valueHcl(model, release, entry), "string"),
    perInstance: spellsOutInstance(model, release, entry),
    edit: certain ? { kind: "add-argument", name: "type", hcl: '"string"', dependsOn: ["name", "value"] } : undefined,
  };
}

/** A field of a rendered object that must be a string, and is not. */
interface Mistyped {
  readonly object: KubeObject;
  readonly field: Path;
  readonly value: Value;
  /** The release's value that it comes from. */
  readonly path: Path | undefined;
  /** The same, where the names alone show it. The finding's key is made of this. */
  readonly named: Path | undefined;
}

/** The value behind a rendered field: an equal one, under the same key if there are several. */
function originByName(release: Release, field: Path, value: Value): Path | undefined {
  const candidates: Path[] = [];
  eachLeaf(
    release.values.tree,
    (leaf, path) => (equal(leaf, value) || leaf === String(value)) && candidates.push([...path]),
  );
  const endsLike = (length: number): Path[] =>
    candidates.filter((path) => formatPath(path.slice(-length)) === formatPath(field.slice(-length)));
  return (
    endsLike(2)[0] ??
    endsLike(1)[0] ??
    (candidates.length === 1 && typeof value !== "boolean" ? candidates[0] : undefined)
  );
}

async function mistypedIn(model: Model, release: Release, object: KubeObject): Promise<Mistyped[]> {
  const found: Mistyped[] = [];
  for (const { path: field, value } of nonStrings(object)) {
    const named = originByName(release, field, value);
    const origin = named ? undefined : await FieldTracer.of(model, object)?.originOf(field);
    const isOwn = origin?.from === "values" && String(at(release.values.tree, ...origin.path)) === String(value);
    found.push({ object, field, value, named, path: isOwn ? origin.path : named });
  }
  return found;
}

/** Tries each cure on all the fields of a release at once, so it takes at most two renders. */
async function curesOf(fields: readonly Mistyped[], repeat: Repeat): Promise<Map<Mistyped, Cure>> {
  const cures = new Map(fields.map((each): [Mistyped, Cure] => [each, "template"]));
  for (const cure of ["string", "quotes"] as const) {
    const open = fields.filter((each) => each.path && cures.get(each) === "template");
    let values = repeat.given;
    for (const { path = [], value } of open)
      values = withValue(values, path, cure === "string" ? `${value}` : `"${value}"`);
    const others = (open.length > 0 && (await repeat.objects(values))) || [];
    for (const each of open) {
      const { kind, name } = each.object;
      const alike = others.filter(({ value }) => at(value, "kind") === kind);
      const same = alike.find(({ value }) => at(value, "metadata", "name") === name) ?? alike[0];
      if (at(same?.value, ...each.field) === String(each.value)) cures.set(each, cure);
    }
  }
  return cures;
}

/** With no `cure`, the objects come from the plan and nothing could be tried. */
function fixFor(model: Model, release: Release, { object, field, path }: Mistyped, cure?: Cure): Finding["fix"] {
  if (!path || cure === "template") {
    const template = object.source.template || "the chart's template";
    const reason = path ? "No value can make it a string." : "None of the release's values was found to cause it.";
    return { text: `${reason} In ${template}, quote ${formatPath(field.slice(-2))}, for example with "| quote".` };
  }
  if (cure === "quotes" || typeof at(release.values.tree, ...path) === "string") return quotesFix(model, release, path);
  return stringFix(model, release, path, cure === "string" && path.at(-1) === field.at(-1));
}

async function findingsOf(model: Model, release: Release, objects: readonly KubeObject[]): Promise<Finding[]> {
  const fields = (await Promise.all(objects.map((object) => mistypedIn(model, release, object)))).flat();
  const render = model.renders.get(release);
  const cures = render?.state === "rendered" && render.repeat ? await curesOf(fields, render.repeat) : undefined;
  return fields.map((each) => {
    const { object, field, value, path, named } = each;
    return {
      title: `"${formatPath(path ?? field.slice(-2))}" will reach ${object.label} as a ${kindOf(value)}`,
      at: path ? valuePointer(release, path, "value") : { address: release.resource.address },
      why: `The chart prints it unquoted into ${formatPath(field)}, which takes only a string.`,
      fix: fixFor(model, release, each, cures?.get(each)),
      key: formatPath(named ?? field.slice(-2)),
    };
  });
}

function needsString(path: Path): boolean {
  const [list, parent, key] = [path.at(-3), path.at(-2), path.at(-1)];
  return /(annotations|labels|nodeSelector)$/i.test(String(parent))
    ? key !== "enabled"
    : key === "value" && /(env|envVars|tolerations)$/i.test(String(list));
}

export const helmValueType = defineRule({
  id: "helm-value-type",
  summary: "A boolean or a number reaches a field that takes only a string.",
  severity: "error",
  impact: "apply",
  withoutPlan: true,

  async probe(model): Promise<Finding[]> {
    const objects = [...objectsAndHooksIn(model)].map(([, object]) => object).filter(({ owner }) => applies(owner));
    const byRelease = [...indexBy(objects, ({ source }) => source.release)];
    return (await Promise.all(byRelease.map(([release, own]) => findingsOf(model, release, own)))).flat();
  },

  *check(model, _options, rendered) {
    yield* rendered;
    for (const release of model.releases.after.values()) {
      if (model.renders.get(release)?.state === "rendered" || !applies(release.resource)) continue;
      const suspects: [Path, Value][] = [];
      eachLeaf(
        release.values.tree,
        (leaf, path) =>
          (typeof leaf === "boolean" || isNumber(leaf)) && needsString(path) && suspects.push([[...path], leaf]),
      );
      for (const [path, value] of suspects) {
        yield {
          severity: "note",
          title: `"${formatPath(path)}" will reach ${release.label} as a ${kindOf(value)}`,
          at: valuePointer(release, path, "value"),
          why: "Kubernetes takes only a string there. That is harmless if the chart quotes it, which only a render shows.",
          fix: stringFix(model, release, path, false),
          key: formatPath(path),
        };
      }
    }
  },
});
