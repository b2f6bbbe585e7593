import type * as z from "zod";
import { InputError } from "../base/errors.js";
import { newMap, UNKNOWN, type Value } from "../value/value.js";
import { type Action, type Diagnostic, emptyPlan, type Plan, type Resource } from "./plan.js";
import { identityOf } from "./resource.js";
import { logLine, validate } from "./schema.js";

const ACTIONS = new Map<string, Action>([
  ["create", "create"],
  ["update", "update"],
  ["replace", "replace"],
  ["delete", "delete"],
  ["read", "read"],
  ["remove", "forget"],
  ["noop", "no-op"],
  ["move", "no-op"],
  ["import", "no-op"],
]);

type Line = z.infer<typeof logLine>;

function toDiagnostic({
  severity,
  summary,
  detail,
  address,
  range,
  snippet,
}: NonNullable<Line["diagnostic"]>): Diagnostic {
  return {
    severity,
    summary,
    detail: detail ?? "",
    address: address ?? undefined,
    file: range?.filename,
    line: range?.start.line,
    column: range?.start.column,
    end: range?.end ?? undefined,
    context: snippet?.context ?? undefined,
    code: snippet?.code ?? undefined,
    values: snippet?.values ?? [],
  };
}

function toResource(change: NonNullable<Line["change"]>): Resource {
  const action = ACTIONS.get(change.action) ?? "other";
  return {
    ...identityOf({ address: change.resource.addr, type: change.resource.resource_type }),
    action,
    actions: [action],
    before: action === "create" ? null : UNKNOWN,
    after: action === "delete" || action === "forget" ? null : UNKNOWN,
    sensitive: undefined,
    previousAddress: change.previous_resource?.addr,
    importing: change.action === "import" || Boolean(change.importing),
  };
}

/** Collects the lines of `terraform plan -json`, which has actions and diagnostics but no values. */
export class PlanLog {
  private readonly changes: Resource[] = [];
  private readonly diagnostics: Diagnostic[] = [];
  private version: string | undefined;
  private tool: Plan["tool"];
  private finished = false;

  constructor(private readonly file: string) {}

  add(item: Value): void {
    const { type, terraform, tofu, ui, change, diagnostic } = validate(logLine, item, this.file, "a log line");
    if (type === "version" && ui && !/^[01]\./.test(ui)) {
      throw new InputError(
        `${this.file} is a log of a format that this release cannot read, so nothing was checked. Upgrade tfplan-lint.`,
      );
    }
    this.version ??= terraform ?? tofu ?? undefined;
    if (type === "version") this.tool = tofu ? "opentofu" : "terraform";
    this.finished ||= type === "change_summary" || diagnostic?.severity === "error";
    if (diagnostic) this.diagnostics.push(toDiagnostic(diagnostic));
    if (type === "planned_change" && change) this.changes.push(toResource(change));
  }

  finish(): Plan {
    if (!this.finished) {
      throw new InputError(
        `${this.file} is a plan log that stops before the plan's result, so nothing was checked. Run terraform plan -json again and keep all of its output.`,
      );
    }
    const { changes, diagnostics } = this;
    return {
      ...emptyPlan(this.file, "log", newMap()),
      terraformVersion: this.version,
      tool: this.tool,
      changes,
      diagnostics,
    };
  }
}
