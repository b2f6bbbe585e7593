import { InputError, NotAPlanError, PlanLookAlikeError } from "../base/errors.js";
import { cached } from "../base/memo.js";
import { KEEP, type Shape } from "../value/assemble.js";
import { toMask, withUnknowns } from "../value/mask.js";
import { at, entriesAt, isMap, listAt, newMap, textAt, type Value, type ValueMap } from "../value/value.js";
import type { Check, Drift, OutputChange, Plan, Resource } from "./plan.js";
import { fromState, toDrift, toResource } from "./resource.js";
import * as schema from "./schema.js";
import { shortenChange } from "./shorten.js";

const SKIP_CONTENT: Shape = { child: () => undefined };

const LEADING_ADDRESS = /^\{\s*"address":\s*("(?:[^"\\\p{Cc}]|\\["\\]){1,2000}")/u;
const LARGE_AND_UNUSED = new Set(["planned_values", "values", "resources", "outputs"]);

/** JSON that people pass by mistake, by a key that gives it away. Some of it stands for a plan that cannot be read. */
const LOOK_ALIKES: [key: string, what: string, error: typeof InputError][] = [
  ["lineage", "a state file", NotAPlanError],
  ["encrypted_data", "an encrypted OpenTofu plan", PlanLookAlikeError],
  ["remote_plan_format", "a bookmark of a remote plan", PlanLookAlikeError],
  ["error_count", "the output of terraform validate", NotAPlanError],
  ["provider_schemas", "a provider schema", NotAPlanError],
  ["formatVersion", "a tfplan-lint report (tfplan-lint report reads those)", NotAPlanError],
  ["format_version", "a state (terraform show -json was run with no plan file)", PlanLookAlikeError],
];

/** Collects one top-level JSON value, item by item. The order of its keys does not matter. */
export class PlanDocument {
  private readonly changes: Resource[] = [];
  private readonly planned = new Set<string>();
  private readonly state: Resource[] = [];
  private readonly drift: Drift[] = [];
  private readonly failedChecks: Check[] = [];
  private readonly relevant = new Map<string, string[][]>();

  constructor(private readonly file: string) {}

  section(key: string, header: ValueMap): Shape | undefined {
    this.checkVersion(header);
    if (key === "resource_changes") return each((item) => this.addChange(item), shortenChange);
    if (key === "resource_drift") return each((item) => this.addDrift(item), shortenChange);
    if (key === "checks") return each((item) => this.addCheck(item));
    if (key === "relevant_attributes") return each((item) => this.addRelevant(item));
    if (key === "prior_state") return only("values", only("root_module", this.stateModule()));
    return LARGE_AND_UNUSED.has(key) ? SKIP_CONTENT : KEEP;
  }

  finish(root: Value): Plan {
    const top = isMap(root) ? root : newMap();
    if (!isMap(top.planned_values) && top.resource_changes === undefined) {
      const [, what = "JSON", Failure = NotAPlanError] = LOOK_ALIKES.find(([key]) => key in top) ?? [];
      throw new Failure(`${this.file} is ${what}, not a plan, so nothing was checked. ${schema.REMEDY}`);
    }
    this.checkVersion(top);
    const header = schema.validate(schema.header, top, this.file, "");
    return {
      name: this.file,
      input: "plan",
      terraformVersion: header.terraform_version ?? undefined,
      timestamp: textAt(top, "timestamp"),
      changes: this.changes,
      unplanned: this.state.filter(({ address }) => !this.planned.has(address)),
      drift: this.drift,
      relevant: "relevant_attributes" in top || header.format_version === "1.2" ? this.relevant : undefined,
      deferred: (header.deferred_changes ?? []).map(({ reason, resource_change }) => ({
        address: resource_change?.address ?? "",
        reason: reason ?? "unknown",
      })),
      invocations: (header.action_invocations ?? []).flatMap(({ address }) => address ?? []),
      outputs: entriesAt(top, "output_changes").map(([name, item]) => this.output(name, item)),
      variables: newMap(entriesAt(top, "variables").map(([name, item]) => [name, at(item, "value") ?? null])),
      configuration: top.configuration,
      failedChecks: this.failedChecks,
      errored: header.errored ?? undefined,
      complete: header.complete ?? undefined,
    };
  }

  private checkVersion(header: ValueMap): void {
    const version = textAt(header, "format_version");
    if (version !== undefined && !/^[01](\.|$)/.test(version)) {
      const cause = `has format version ${version.slice(0, 20)}, and this release reads 0.x and 1.x`;
      throw new InputError(`${this.file} ${cause}, so nothing was checked. Upgrade tfplan-lint.`);
    }
    const changes = header.resource_changes ?? null;
    if (changes !== null) schema.validate(schema.list, changes, this.file, "resource_changes");
  }

  private addChange(item: Value): void {
    const resource = toResource(schema.validate(schema.resourceChange, item, this.file, "resource_changes[]"));
    this.changes.push(resource);
    this.planned.add(resource.address);
  }

  private addDrift(item: Value): void {
    this.drift.push(toDrift(schema.validate(schema.driftChange, item, this.file, "resource_drift[]")));
  }

  private addRelevant(item: Value): void {
    cached(this.relevant, textAt(item, "resource") ?? "", () => []).push(listAt(item, "attribute").map(String));
  }

  private addCheck(item: Value): void {
    const { address, instances } = schema.validate(schema.check, item, this.file, "checks[]");
    for (const instance of instances ?? []) {
      if (instance.status !== "fail") continue;
      this.failedChecks.push({
        address: instance.address.to_display ?? address?.to_display ?? "",
        kind: address?.kind ?? "",
        messages: (instance.problems ?? []).map(({ message }) => message),
      });
    }
  }

  /** The state repeats each planned resource, so only the others are built. */
  private stateModule(): Shape {
    const isPlanned = (item: Value): boolean => this.planned.has(textAt(item, "address") ?? "");
    const resource: Shape = {
      skips: (text) => this.planned.has(JSON.parse(LEADING_ADDRESS.exec(text)?.[1] ?? "null")),
    };
    const module: Shape = {
      child: (key) => {
        if (key === "child_modules") return { child: () => module };
        return key === "resources" ? { child: () => resource } : KEEP;
      },
      take: (content) => {
        for (const item of listAt(content, "resources")) {
          if (isPlanned(item) || textAt(item, "address") === undefined) continue;
          const parsed = schema.validate(schema.stateResource, item, this.file, "prior_state");
          if (!parsed.deposed_key) this.state.push(fromState(parsed, textAt(content, "address")));
        }
      },
    };
    return module;
  }

  private output(name: string, item: Value): OutputChange {
    const change = schema.validate(schema.outputChange, item, this.file, "output_changes");
    return {
      name,
      before: change.before ?? null,
      after: withUnknowns(change.after, toMask(change.after_unknown)),
      sensitive: (toMask(change.before_sensitive) ?? toMask(change.after_sensitive)) !== undefined,
    };
  }
}

function each(take: (item: Value) => void, shorten?: Shape["shorten"]): Shape {
  const item: Shape = { take, shorten };
  return { child: () => item };
}

function only(wanted: string, shape: Shape): Shape {
  return { child: (key) => (key === wanted ? shape : undefined) };
}
