import { listed } from "../../src/base/words.js";
import type { Declaration } from "../../src/graph/configuration.js";
import { identityOf } from "../../src/model/identity.js";
import { defineRule, type Finding, type Model, severityIf } from "../../src/model/rule.js";
import { formatKey } from "../../src/plan/address.js";
import { destroys, type Resource } from "../../src/plan/plan.js";
import { at, eachLeaf, equal, isBlank, isUnknown, type Path } from "../../src/value/value.js";
import { movedBlock } from "../shared/adoption.js";
import { hclOf } from "../shared/expressions.js";
import { familiesIn, type Member } from "../shared/positions.js";
import { stableKeys } from "../shared/stable-keys.js";

const SHIFTS_SHOWN = 10;

interface Shift {
  /** What each instance stood for before, and stands for after. */
  readonly before: ReadonlyMap<Member, string | undefined>;
  readonly after: ReadonlyMap<Member, string | undefined>;
}

function namesOf(members: Member[], name: (resource: Resource, side: "before" | "after") => string | undefined): Shift {
  const side = (which: "before" | "after"): Map<Member, string | undefined> =>
    new Map(members.map((member) => [member, name(member.resource, which)]));
  return { before: side("before"), after: side("after") };
}

/** The instances that take over what another position held. */
function takeovers({ before, after }: Shift): [from: Member, to: Member][] {
  const holders = new Map([...before].map(([member, name]) => [name, member]));
  return [...after].flatMap(([to, name]): [Member, Member][] => {
    const from = name === undefined || before.get(to) === name ? undefined : holders.get(name);
    return from && after.get(from) !== name ? [[from, to]] : [];
  });
}

/** With no name to go by, an attribute whose distinct values all slide along as the list grows or shrinks. */
function slidingAttribute(members: Member[]): Shift | undefined {
  const changed = members.filter(({ resource }) => resource.action === "update" || resource.action === "replace");
  const [first] = changed;
  // In a list that keeps its length, a slide cannot be told from a promotion of each value to the next place.
  if (!first || !members.some(({ resource }) => resource.action === "create" || resource.action === "delete"))
    return undefined;
  const paths: Path[] = [];
  eachLeaf(first.resource.after, (leaf, path) => {
    const old = at(first.resource.before, ...path);
    if (typeof leaf === "string" && !isBlank(old) && !isUnknown(old) && !equal(old, leaf)) paths.push([...path]);
  });
  for (const path of paths) {
    const shift = namesOf(members, (resource, side) =>
      [at(resource[side], ...path)].find((value) => typeof value === "string"),
    );
    const held = [...shift.before.values()].filter((name) => name !== undefined);
    const moves = takeovers(shift);
    const moved = new Set(moves.flat());
    const explained = changed.every((member) => moved.has(member));
    if (new Set(held).size === held.length && moves.length > 0 && explained) return shift;
  }
  return undefined;
}

/** Each instance whose item stays in the list, with the instance that has that item now. */
function survivors({ before, after }: Shift): [old: Member, now: Member][] {
  const holders = new Map([...after].map(([member, name]) => [name, member]));
  return [...before].flatMap(([old, name]): [Member, Member][] => {
    const now = name === undefined ? undefined : holders.get(name);
    return now ? [[old, now]] : [];
  });
}

/** The other blocks of a module with the same `count` or `for_each`. They shift too, though their values may not show it. */
function repeatedAlike({ graph }: Model, address: string): string[] {
  const own = graph.declaration(address);
  const textOf = (each: Declaration | undefined): string | undefined => hclOf(each?.argument(each.repetition ?? ""));
  const siblings = textOf(own) ? [...(own?.module.declarations.values() ?? [])] : [];
  return siblings
    .filter((each) => each !== own && each.kind !== "data" && textOf(each) === textOf(own))
    .map((each) => address.slice(0, -(own?.name.length ?? 0)) + each.name);
}

function fixFor(model: Model, shift: Shift, sample: Member, nameOf: (member: Member) => string): Finding["fix"] {
  const kept = survivors(shift);
  const others = repeatedAlike(model, sample.repeated);
  const stable = stableKeys(model.graph, sample, nameOf(sample), others);
  const keys = kept.map(([, now]) => stable?.keyAt(now.index));
  const exact = keys.every((key) => key !== undefined && !model.isSecret(key)) ? stable : undefined;
  const blocks = [sample.repeated, ...others].flatMap((repeated) =>
    kept.map(([old], index) =>
      movedBlock(
        repeated + old.instance.slice(old.repeated.length),
        repeated + formatKey(exact ? keys[index] : nameOf(old)),
      ),
    ),
  );
  const swaps = (exact?.swaps ?? []).map(({ from, to }) => `${to} for ${from}`);
  const using = swaps.length > 0 ? `, with ${swaps.join(" and ")}` : "";
  const too = others.length > 0 ? `, and those of ${listed(others)} likewise` : "";
  const caution = exact?.keepsPosition ? "Values that use the position will still change when the list shifts. " : "";
  return {
    text: `${caution}Key the instances by name${using}${too}, and add the moved blocks to the root module:`,
    hcl: exact?.hcl ?? "for_each = { for item in ... : item.name => item }",
    blocks,
  };
}

function report(model: Model, shift: Shift, named: boolean): Finding {
  const moves = takeovers(shift);
  const [[from, to]] = moves as [[Member, Member]];
  const secret =
    !named &&
    (to.resource.sensitive !== undefined || [...shift.before.values()].some((name) => model.isSecret(name ?? "")));
  const keyOf = (member: Member): string => {
    if (secret) return `name-${member.index}`;
    return (named ? identityOf(model, member.resource, "before")?.name : shift.before.get(member)) ?? "";
  };
  const destroyed = moves.some(([each]) => destroys(each.resource)) && named;
  const names = listed(moves.map(([each]) => `"${keyOf(each)}"`));
  const argument =
    model.graph.declaration(to.repeated)?.repetition ?? (to.instance.endsWith('"]') ? "for_each" : "count");
  return {
    severity: severityIf(destroyed),
    impact: destroyed ? "apply" : "silent",
    address: (destroyed || to.resource.action === "create" ? from : to).resource.address,
    title: destroyed
      ? `Apply will destroy and recreate ${names}, because a list shifted`
      : `Apply will give ${names} to another instance, because a list shifted`,
    at: { address: to.repeated, path: [argument] },
    why: `${to.repeated} is keyed by position, so adding or removing an item moves every later item to another key.`,
    evidence: moves
      .slice(0, SHIFTS_SHOWN)
      .map(
        ([a, b]) => `"${keyOf(a)}"  ${a.instance.slice(a.repeated.length)} → ${b.instance.slice(b.repeated.length)}`,
      ),
    fix: fixFor(model, shift, from, keyOf),
  };
}

export const positionalKeys = defineRule({
  id: "positional-keys",
  summary: "A shifted list destroys or rewrites the instances that are keyed by position.",
  severity: "error",
  impact: "apply",
  isAboutOneLoss: true,

  *check(model) {
    const found = new Map<string, Finding>();
    for (const members of familiesIn(model).values()) {
      const [first] = members;
      const changes = members.some(({ resource }) => resource.before !== null && resource.action !== "no-op");
      if (!first || members.length < 2 || !changes) continue;
      const byName = namesOf(members, (resource, side) => identityOf(model, resource, side)?.key);
      const named = takeovers(byName).length > 0;
      const shift = named ? byName : slidingAttribute(members);
      // The resources of a repeated module all shift for one cause.
      if (shift && found.get(first.repeated)?.severity !== "error")
        found.set(first.repeated, report(model, shift, named));
    }
    yield* found.values();
  },
});
