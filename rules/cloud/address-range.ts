import { cached, indexBy } from "../../src/base/memo.js";
import { listed } from "../../src/base/words.js";
import { NETWORKING, type Networking } from "../../src/catalog/networks.js";
import { defineRule, type Finding, type Outcome, severityIf, unchecked, willIf } from "../../src/model/rule.js";
import { isUnknown } from "../../src/value/value.js";
import { type Cloud, cloudOf, labelOf, verbOf } from "./cloud.js";
import type { CloudField } from "./field.js";
import { type AddressRange, contains, overlaps, rangeOf } from "./ranges.js";

function networkOf(member: CloudField, { network, within, parent }: Networking, path = parent): CloudField | undefined {
  const target = member.get(path).target(network);
  const isByName = member.get(path).text === target?.get("name").text;
  const isElsewhere = within && isByName && member.get(within).text !== target?.get(within).text;
  return isElsewhere ? undefined : target;
}

/** The same for the subnets of one network, whether or not the plan has that network. */
function networkKey(cloud: Cloud, subnet: CloudField, facts: Networking): string | undefined {
  const known = networkOf(subnet, facts)?.resource.address;
  const names = [facts.parent, ...(facts.within ? [facts.within] : [])].map((path) => subnet.get(path).identity);
  return (
    known ??
    (names.includes(undefined) ? undefined : [cloud.model.providers.of(subnet.resource).id, ...names].join(" "))
  );
}

function fieldsOf(resource: CloudField, { ranges }: Networking): CloudField[] {
  return ranges.flatMap((path) => resource.every(path));
}

/** A list's items move when one is added, so a range is new only if the state has it nowhere in the resource. */
function isNew({ field }: AddressRange): boolean {
  return field.isNew || (field.isChanged && !JSON.stringify(field.resource.before).includes(`"${field.text}"`));
}

function failure(
  { field }: AddressRange,
  problem: string,
  isCertain = true,
): Pick<Finding, "title" | "at" | "severity"> {
  const { resource } = field;
  return {
    severity: severityIf(isCertain),
    title: `Apply ${willIf(isCertain)} fail to ${verbOf(resource)} ${labelOf(resource)}: ${field.shown} ${problem}`,
    at: field.pointer(),
  };
}

function wrongSize(range: AddressRange, { prefixes: [shortest, longest] }: Networking): Finding | undefined {
  if (range.prefix >= shortest && range.prefix <= longest) return undefined;
  return {
    ...failure(range, range.prefix > longest ? "is too small" : "is too large"),
    key: "size",
    why: `A subnet's prefix must be from /${shortest} to /${longest}.`,
    fix: { text: "Use a prefix in that range." },
  };
}

/** All the IPv4 ranges of a network, unless some are not known. */
function spaceOf(network: CloudField, facts: Networking): AddressRange[] | undefined {
  const additions = facts.addition ? network.users(facts.addition, facts.parent) : [];
  if (!facts.space || !additions) return undefined;
  const owners = [network, ...additions].map((owner) => owner.every(facts.space ?? ""));
  const isKnown = owners.every((fields) => fields.length > 0 && fields.every(({ text }) => text));
  return isKnown ? owners.flat().flatMap((field) => rangeOf(field) ?? []) : undefined;
}

function outsideNetwork(
  range: AddressRange,
  network: CloudField,
  space: readonly AddressRange[],
  facts: Networking,
): Finding | undefined {
  if (space.some((outer) => contains(outer, range))) return undefined;
  const isCertain = network.isNew || !facts.addition;
  const assumption = isCertain ? "" : " This assumes that no range was added to it outside this plan.";
  return {
    ...failure(range, "is outside its network", isCertain),
    key: "outside",
    related: space.slice(0, 1).map(({ field }) => field.pointer("the network's range")),
    why: `A subnet must be within the ranges of its network, and ${network.resource.address} has ${listed(space.map(({ field }) => field.shown ?? ""))}.${assumption}`,
    fix: { text: "Use a range within those, for example from cidrsubnet(), or add the range to the network." },
  };
}

function* singleFaults(cloud: Cloud, facts: Networking): Generator<Outcome> {
  const spaces = new Map<CloudField, { ranges?: AddressRange[] }>();
  for (const subnet of cloud.applied(facts.subnet)) {
    const fields = fieldsOf(subnet, facts);
    if (fields.some(({ value }) => isUnknown(value) && value.hints.origin))
      yield unchecked(subnet.resource.address, "Its address range is not known until apply.");
    const network = networkOf(subnet, facts);
    const space = network && cached(spaces, network, () => ({ ranges: spaceOf(network, facts) })).ranges;
    for (const range of fields.flatMap((field) => rangeOf(field) ?? []).filter(isNew)) {
      const finding = wrongSize(range, facts) ?? (network && space && outsideNetwork(range, network, space, facts));
      if (finding) yield finding;
    }
  }
}

function* overlapping(cloud: Cloud, facts: Networking): Generator<Finding> {
  for (const subnets of indexBy(cloud.all(facts.subnet), (subnet) => networkKey(cloud, subnet, facts)).values()) {
    const ranges = subnets.flatMap((subnet) => fieldsOf(subnet, facts)).flatMap((field) => rangeOf(field) ?? []);
    for (const [outer, inner] of overlaps(ranges)) {
      const [range, other] = isNew(inner) ? [inner, outer] : [outer, inner];
      if (!isNew(range)) continue;
      yield {
        ...failure(range, `overlaps ${other.field.shown}`),
        key: `overlap ${other.field.resource.address}`,
        related: [other.field.pointer("the other range")],
        why: `The ranges of one network's subnets cannot overlap, and the other one belongs to ${other.field.resource.address}.`,
        fix: {
          text: "Use a free range. cidrsubnets() divides a network into parts of different sizes that never overlap.",
        },
      };
    }
  }
}

function* overlappingPeers(cloud: Cloud, facts: Networking): Generator<Finding> {
  if (!facts.peering) return;
  const [type, ownPath, otherPath] = facts.peering;
  for (const peering of cloud.applied(type)) {
    const [own, other] = [ownPath, otherPath].map((path) => networkOf(peering, facts, path));
    if (!peering.isNew || !own || !other || own === other) continue;
    const [clash] = overlaps([own, other].flatMap((network) => spaceOf(network, facts) ?? []));
    // Azure can peer chosen subnets only.
    if (!clash || peering.get("peer_complete_virtual_networks_enabled").value === false) continue;
    yield {
      key: "peering",
      title: `Apply will fail to create ${labelOf(peering.resource)}: ${clash[1].field.shown} overlaps ${clash[0].field.shown}`,
      at: peering.get(otherPath).pointer(),
      related: clash.map(({ field }) => field.pointer("one of the ranges")),
      why: "Two networks can be peered only if their ranges do not overlap.",
      fix: { text: "Give one of the networks another range." },
    };
  }
}

export const addressRange = defineRule({
  id: "address-range",
  summary: "A subnet is outside its network, has a wrong size, or overlaps another.",
  severity: "error",
  impact: "apply",

  *check(model) {
    const cloud = cloudOf(model);
    for (const facts of NETWORKING) {
      yield* singleFaults(cloud, facts);
      yield* overlapping(cloud, facts);
      yield* overlappingPeers(cloud, facts);
    }
  },
});
