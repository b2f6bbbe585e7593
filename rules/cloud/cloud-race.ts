import { indexBy } from "../../src/base/memo.js";
import { PREREQUISITES, type Prerequisite } from "../../src/catalog/prerequisites.js";
import { defineRule, type Outcome, unchecked } from "../../src/model/rule.js";
import { orderFix } from "../shared/order-fix.js";
import { type Cloud, cloudOf, labelOf } from "./cloud.js";
import type { CloudField } from "./field.js";
import { contains, rangeOf } from "./ranges.js";

/** The same for two resources of one account and region that agree at their paths. */
function keyOf(cloud: Cloud, field: CloudField, path?: string, part?: RegExp): string | undefined {
  const whole = path === undefined ? "" : field.get(path).identity;
  const name = part ? part.exec(whole ?? "")?.[1] : whole;
  if (name === undefined) return undefined;
  return [cloud.model.providers.of(field.resource).id, field.get("region").text, name].join("\0");
}

function covers(maker: CloudField, user: CloudField, path: string): boolean {
  const [outer, inner] = [rangeOf(maker.get(path)), rangeOf(user.get(path))];
  return outer !== undefined && inner !== undefined && contains(outer, inner);
}

function judge(cloud: Cloud, row: Prerequisite, user: CloudField, makers: readonly CloudField[]): Outcome | undefined {
  const { graph } = cloud.model;
  const { resource } = user;
  const maker = makers[0]?.resource;
  const answers = makers.map((each) => graph.waitsFor(resource, each.resource));
  if (!maker || answers.includes(true)) return undefined;
  if (answers.includes(undefined))
    return unchecked(
      resource.address,
      `It is not known whether it waits for ${maker.address}, because the plan leaves out locals and dynamic blocks.`,
      "Pass --source.",
    );
  const isBackwards = graph.waitsFor(maker, resource) === true;
  const order = isBackwards
    ? "that one waits for this resource"
    : "no reference links the two. A first apply can fail, and a second pass";
  return {
    key: row.needs,
    title: `Apply will probably fail to create ${labelOf(resource)}: it does not wait for ${labelOf(maker)}`,
    at: user.get(row.range ?? row.link?.[0] ?? "").pointer(),
    related: [{ address: maker.address, label: "has to exist first" }],
    why: `AWS needs ${maker.address} first. This apply creates both, and ${order}.`,
    evidence: [`Source: ${row.source}`],
    fix: isBackwards
      ? { text: `Reverse the dependency, so that this waits for ${maker.address}.` }
      : orderFix(resource, maker, false),
  };
}

function* races(cloud: Cloud, row: Prerequisite): Generator<Outcome> {
  const { link, part, range } = row;
  const created = [...cloud.applied(row.needs)].filter(({ resource }) => resource.action === "create");
  if (created.length === 0) return;
  const byKey = indexBy(created, (maker) => keyOf(cloud, maker, link?.[1]));
  for (const user of cloud.applied(row.type)) {
    const key = user.isNew ? keyOf(cloud, user, link?.[0], part) : undefined;
    if (key === undefined) continue;
    const makers = (byKey.get(key) ?? []).filter((maker) => !range || covers(maker, user, range));
    const outcome = judge(cloud, row, user, makers);
    if (outcome) yield outcome;
  }
}

export const cloudRace = defineRule({
  id: "cloud-race",
  summary: "An AWS resource does not wait for a new one that it needs.",
  severity: "warning",
  impact: "apply",

  *check(model) {
    for (const row of PREREQUISITES) yield* races(cloudOf(model), row);
  },
});
