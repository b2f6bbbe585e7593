import * as z from "zod";
import { InputError } from "../base/errors.js";
import type { Value } from "../value/value.js";

// These check the envelope of each item. Attribute values pass through untouched, and unknown properties are ignored.
const value = z.custom<Value>().optional();
const text = z.string().nullish();

const change = z.object({
  actions: z.array(z.string()).min(1),
  before: value,
  after: value,
  /** Written by `shortenChange`. */
  after_is_before: value,
  after_unknown: value,
  before_sensitive: value,
  after_sensitive: value,
  replace_paths: z.array(z.array(z.unknown())).nullish(),
  importing: value,
});

const instance = {
  address: z.string().min(1),
  mode: text,
  type: text,
  index: z.union([z.string(), z.number()]).nullish(),
};

const anyChange = z.object({
  ...instance,
  previous_address: text,
  deposed: text,
  action_reason: text,
  change,
});

// A large plan has tens of thousands of changes, so their checks are compiled.
export const resourceChange = z.compile(anyChange);

/** Terraform 1.0 can leave the address out of a drift entry. */
export const driftChange = z.compile(anyChange.extend({ address: text, name: text, module_address: text }));

export const stateResource = z.object({ ...instance, deposed_key: text, values: value, sensitive_values: value });

export const list = z.array(z.unknown());

export const outputChange = change.partial();

export const header = z.object({
  format_version: text,
  terraform_version: text,
  errored: z.boolean().nullish(),
  complete: z.boolean().nullish(),
  deferred_changes: z
    .array(z.object({ reason: text, resource_change: z.object({ address: text }).nullish() }))
    .nullish(),
  action_invocations: z.array(z.object({ address: text })).nullish(),
});

const checkAddress = z.object({ kind: text, to_display: text });

export const check = z.object({
  address: checkAddress.nullish(),
  instances: z
    .array(
      z.object({ address: checkAddress, status: text, problems: z.array(z.object({ message: z.string() })).nullish() }),
    )
    .nullish(),
});

const position = z.object({ line: z.number(), column: z.number().optional() });

export const logLine = z.object({
  type: text,
  terraform: text,
  tofu: text,
  ui: text,
  change: z
    .object({
      resource: z.object({ addr: z.string(), resource_type: text }),
      previous_resource: z.object({ addr: z.string() }).nullish(),
      action: z.string(),
      importing: value,
    })
    .nullish(),
  diagnostic: z
    .object({
      severity: z.string(),
      summary: z.string(),
      detail: text,
      address: text,
      range: z.object({ filename: z.string(), start: position, end: position.nullish() }).nullish(),
      snippet: z
        .object({
          context: text,
          code: text,
          values: z.array(z.object({ traversal: z.string(), statement: z.string() })).nullish(),
        })
        .nullish(),
    })
    .nullish(),
});

export const REMEDY = "Run: terraform plan -out=tfplan && tfplan-lint tfplan";

export function validate<T>(schema: z.ZodType<T>, item: unknown, file: string, section: string): T {
  const result = schema.safeParse(item);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues as [z.core.$ZodIssue];
  const where = [section, ...path].filter((step) => step !== "").join(".");
  throw new InputError(
    `${file} is not as Terraform writes it (${where}: ${message}), so nothing was checked. ${REMEDY}`,
  );
}
