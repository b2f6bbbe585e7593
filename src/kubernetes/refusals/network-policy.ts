import { BlockList } from "node:net";
import { isCidr, withoutLeadingZeros } from "../../value/schema-formats.js";
import {
  all,
  among,
  atLeastOne,
  atMostItems,
  eachItem,
  forbidden,
  members,
  mismatch,
  notEmpty,
  type TypeChecks,
} from "./checks.js";
import type { Field } from "./field.js";
import { CIDR, ipVersion, matches, portNumber, portNumberOrName } from "./syntax.js";

function portRange(range: Field): void {
  const [first, last] = [range.get("port"), range.get("endPort")];
  if (first.isAbsent || first.text !== undefined)
    forbidden(last, "endPort needs a port that is a number.", "may not be specified when `port` is", first);
  if (last.number < first.number)
    mismatch(last, "A range may not end before it starts.", "must be greater than or equal to `port`", first);
}

function peer(field: Field): void {
  const block = field.get("ipBlock");
  if (!block.isSet) return;
  for (const name of ["podSelector", "namespaceSelector"])
    forbidden(
      field.get(name),
      "A peer with an ipBlock cannot also have a selector.",
      "may not specify both ipBlock and another peer",
      block,
    );
}

interface Range {
  readonly address: string;
  readonly bits: number;
  readonly family: "ipv4" | "ipv6";
}

function rangeOf({ text = "" }: Field): Range | undefined {
  if (!isCidr(text)) return undefined;
  const [address = "", bits] = text.split("/");
  return {
    address: withoutLeadingZeros(address),
    bits: Number(bits),
    family: ipVersion(address) === 4 ? "ipv4" : "ipv6",
  };
}

function exceptionsInside(block: Field): void {
  const outer = rangeOf(block.get("cidr"));
  if (!outer) return;
  for (const exception of block.get("except").items) {
    const inner = rangeOf(exception);
    const range = new BlockList();
    range.addSubnet(outer.address, outer.bits, outer.family);
    if (
      inner &&
      (inner.family !== outer.family || inner.bits <= outer.bits || !range.check(inner.address, inner.family))
    )
      mismatch(
        exception,
        "An exception must be a smaller range inside the cidr.",
        "must be a strict subset of `cidr`",
        block.get("cidr"),
      );
  }
}

export const NETWORK_POLICY_CHECKS: TypeChecks = {
  "v1.NetworkPolicySpec": members({
    policyTypes: all(atMostItems(2, "may not specify more than two policyTypes"), eachItem(among("Ingress", "Egress"))),
  }),
  "v1.NetworkPolicyPort": members({ port: all(notEmpty, portNumberOrName), endPort: portNumber }, portRange),
  "v1.NetworkPolicyPeer": all(atLeastOne(["podSelector", "namespaceSelector", "ipBlock"], "must specify a peer"), peer),
  "v1.IPBlock": members({ cidr: matches(CIDR), except: eachItem(matches(CIDR)) }, exceptionsInside),
};
