// A typed resource has attributes that are both optional and computed. Where its block does not set one, Terraform
// keeps what the state has at that position. This finds those that differ from what a new object would get.
import { type Expanded, expandBlocks } from "../graph/blocks.js";
import type { Scope } from "../graph/scope.js";
import type { Body } from "../source/syntax.js";
import {
  along,
  at,
  isBlank,
  isMap,
  isUnknown,
  type Path,
  textAt,
  unknownIn,
  type Value,
  type ValueMap,
} from "../value/value.js";

interface Sticky {
  /** From the block that has it, through any blocks that occur once, to the attribute. */
  readonly names: readonly string[];
  /** The one name is that of a block, which is kept whole. */
  readonly isBlock?: boolean;
  /** What a new object gets, beside an empty value. */
  readonly fresh?: (block: Value) => string;
  /** The server's choice rests on a field that may have changed since, so only an inherited value is a fault. */
  readonly onlyIfInherited?: boolean;
}

function freshPullPolicy(container: Value): string {
  const [name = "", digest] = textAt(container, "image")?.split("/").at(-1)?.split("@") ?? [];
  const tag = name.split(":")[1] ?? (digest ? "" : "latest");
  return tag === "latest" ? "Always" : "IfNotPresent";
}

/** The only other workload with a `strategy` is the DaemonSet. */
function isDeployment(spec: Value): boolean {
  return at(spec, "progress_deadline_seconds") !== undefined;
}

const OF_CONTAINER: readonly Sticky[] = [
  { names: ["resources", "limits"] },
  { names: ["resources", "requests"] },
  { names: ["restart_policy"] },
  { names: ["termination_message_policy"], fresh: () => "File" },
  { names: ["image_pull_policy"], fresh: freshPullPolicy, onlyIfInherited: true },
];

/** By the type of the block. Those that a controller commonly sets are left out: replicas, node ports and classes. */
const STICKY = new Map<string, readonly Sticky[]>([
  ["container", OF_CONTAINER],
  ["init_container", OF_CONTAINER],
  ["port", [{ names: ["target_port"], fresh: (port) => String(at(port, "port")) }]],
  [
    "subject",
    [
      {
        names: ["api_group"],
        fresh: (subject) => (at(subject, "kind") === "ServiceAccount" ? "" : "rbac.authorization.k8s.io"),
      },
    ],
  ],
  [
    "spec",
    [
      { names: ["service_account_name"], fresh: () => "default" },
      { names: ["scheduler_name"], fresh: () => "default-scheduler" },
      { names: ["hostname"] },
      { names: ["node_name"] },
      { names: ["strategy", "type"], fresh: () => "RollingUpdate" },
      { names: ["persistent_volume_claim_retention_policy", "when_deleted"], fresh: () => "Retain" },
      { names: ["persistent_volume_claim_retention_policy", "when_scaled"], fresh: () => "Retain" },
      { names: ["strategy", "rolling_update", "max_surge"], fresh: (spec) => (isDeployment(spec) ? "25%" : "0") },
      { names: ["strategy", "rolling_update", "max_unavailable"], fresh: (spec) => (isDeployment(spec) ? "25%" : "1") },
      { names: ["image_pull_secrets"], isBlock: true },
      { names: ["readiness_gate"], isBlock: true },
      ...["scale_up", "scale_down"].flatMap((direction) => [
        { names: ["behavior", direction, "select_policy"], fresh: () => "Max" },
        { names: ["behavior", direction, "policy", "period_seconds"], fresh: () => "15" },
      ]),
      { names: ["external_traffic_policy"], fresh: () => "Cluster" },
      { names: ["internal_traffic_policy"], fresh: () => "Cluster" },
    ],
  ],
]);

const BLOCKS_TO_ENTER = [...STICKY.keys(), "template", "job_template"];

export interface KeptValue {
  readonly names: readonly string[];
  readonly path: Path;
  readonly value: Value;
  /** A whole block is absent from the configuration, and not only an attribute. */
  readonly lacksBlock: boolean;
}

/** A block of a resource, and the values that it keeps. */
export interface KeepingBlock {
  readonly path: Path;
  readonly block: Value;
  /** The name of the block that was at this position, if that was another one. */
  readonly inheritsFrom?: string;
  readonly values: readonly KeptValue[];
}

/** A block of the configuration. Most have no `dynamic` block, and then need no scope. */
interface Written {
  readonly body: Body;
  scope(): Scope | undefined;
}

/** Gives `undefined` if a `dynamic` block cannot be worked out. */
function nestedBlocks({ body, scope }: Written, type: string): Written[] | undefined {
  if (!body.blocks.some((block) => block.type === "dynamic" && block.labels[0] === type))
    return body.blocks.filter((block) => block.type === type).map((block) => ({ body: block.body, scope }));
  const outer = scope();
  const expanded = outer && expandBlocks(body, type, outer);
  if (!expanded || isUnknown(expanded)) return undefined;
  return expanded.map((each: Expanded) => ({ body: each.block.body, scope: () => each.scope }));
}

function omission(
  written: Written,
  [name = "", ...rest]: readonly string[],
  isBlock = false,
): "attribute" | "block" | undefined {
  if (written.body.attributes.has(name)) return undefined;
  if (rest.length === 0 && !isBlock) return "attribute";
  const blocks = nestedBlocks(written, name);
  if (!blocks) return undefined;
  // Inside any other block that is written, the provider has defaults of its own.
  if (blocks[0]) return name === "resources" ? omission(blocks[0], rest) : undefined;
  return "block";
}

/** The path of each attribute from its block. Every block on the way is a list of one. */
const STEPS = new Map<Sticky, Path>(
  [...STICKY.values()].flat().map((sticky) => [sticky, sticky.names.flatMap((name) => [0, name]).slice(1)]),
);

function differsFromFresh(value: Value, block: Value, { fresh }: Sticky): boolean {
  if (!fresh) return true;
  return String(value) !== fresh(block) && !["image", "port", "kind"].some((name) => isUnknown(at(block, name)));
}

function keptIn(written: Written, block: ValueMap, path: Path, isInherited: boolean): KeptValue[] {
  const kept: KeptValue[] = [];
  for (const sticky of STICKY.get(String(path.at(-2))) ?? []) {
    const { names, isBlock, onlyIfInherited } = sticky;
    // Most are not set, which their first step shows.
    if (isBlank(block[names[0] ?? ""])) continue;
    const steps = STEPS.get(sticky) ?? [];
    const value = along(block, steps) ?? null;
    if (isBlank(value) || unknownIn(value) || (onlyIfInherited && !isInherited)) continue;
    const omitted = differsFromFresh(value, block, sticky) && omission(written, names, isBlock);
    if (omitted) kept.push({ names, path: [...path, ...steps], value, lacksBlock: omitted === "block" });
  }
  return kept;
}

/** Whether a resource has any block that could keep a value. */
export function mayKeep(after: Value): boolean {
  return isMap(after) && BLOCKS_TO_ENTER.some((type) => !isBlank(after[type]));
}

/** `old` and `block` are the block at `path` before and after the apply. */
function addKeepers(
  written: Written,
  old: Value | undefined,
  block: Value | undefined,
  path: Path,
  keepers: KeepingBlock[],
): void {
  if (!isMap(block)) return;
  const was = textAt(old, "name");
  const is = textAt(block, "name");
  const inheritsFrom = is !== undefined && was !== is ? was : undefined;
  const values = keptIn(written, block, path, inheritsFrom !== undefined);
  if (values.length > 0) keepers.push({ path, block, inheritsFrom, values });
  for (const type of BLOCKS_TO_ENTER) {
    const blocks = block[type];
    if (!Array.isArray(blocks) || blocks.length === 0) continue;
    const nested = nestedBlocks(written, type);
    // The configuration in a plan leaves dynamic blocks out, which a different count shows.
    if (nested?.length !== blocks.length) continue;
    for (const [index, each] of nested.entries())
      addKeepers(each, at(old, type, index), blocks[index], [...path, type, index], keepers);
  }
}

/** The blocks of a resource that keep a value. `written` is the resource's configuration. */
export function keepersIn(written: Written, before: Value, after: Value): KeepingBlock[] {
  const keepers: KeepingBlock[] = [];
  addKeepers(written, before, after, [], keepers);
  return keepers;
}
