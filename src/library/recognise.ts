import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { ENCRYPTED_START } from "../plan/archive.js";
import { textOf } from "../plan/input.js";

// Tells, from a file's name and its first lines, whether it is meant to be a plan.

/** What the start of a file looks like. */
export type Content = "plan" | "binary plan" | "plan text" | "failure text" | "empty" | "other";

const HEAD_BYTES = 8192;
const EXTENSIONS = /(\.(jsonl?|ndjson|gz|out|txt|bin|binary|log))+$/;
/** No one saves a plan under these, and they make up most of a repository. */
const NEVER_A_PLAN = /\.(tf|tofu|tfvars)(\.json)?$|\.(hcl|tfstate|backup|md|ya?ml|tpl|tftpl|sh|go|py|[cm]?[jt]sx?)$/i;
/** The keys that plan JSON starts with, as Terraform writes it or with its keys sorted. */
const PLAN_KEY = String.raw`\{\s*"(format_version|terraform_version|applyable|resource_changes|planned_values)"\s*:`;
const SORTED_PLAN = String.raw`\{\s*"(checks|complete|configuration)"[^]*"(provider_config|root_module|to_display)"`;
const LOG_LINE = String.raw`\{\s*"@level"[^\n]*"(terraform|tofu)\.ui"`;
/** Terragrunt and CI systems put a time before each line. */
const LINE_PREFIX = String.raw`([^\n{]*\d\d:\d\d:\d\d[^\n{]*)?`;
const PLAN_JSON = new RegExp(`^${LINE_PREFIX}(${PLAN_KEY}|${SORTED_PLAN}|${LOG_LINE})`, "m");
const PLAN_TEXT = /(Terraform|OpenTofu) (will perform|used the selected)|Your infrastructure matches the config/;
const FAILURE_TEXT = /Planning failed\.|│.{0,20} (\S+m)?Error: |^Error: .*\n\s*\n\s+on \S+ line \d|^::error::/m;

export function mayBePlan(path: string): boolean {
  return !NEVER_A_PLAN.test(path);
}

export function isJsonName(path: string): boolean {
  return /\.(jsonl?|ndjson)(\.gz)?$/i.test(path);
}

function wordsOf(path: string): string[] {
  return basename(path).toLowerCase().replace(EXTENSIONS, "").split(/[._-]/).filter(Boolean);
}

/** `tfplan`, `prod.tfplan` and `plan.json` can be nothing else. `backup-plan.json` can. */
export function isNamedAsPlan(path: string): boolean {
  const words = wordsOf(path);
  return words.at(-1) === "tfplan" || words.join() === "plan";
}

export function mentionsPlan(path: string): boolean {
  return wordsOf(path).some((word) => word === "plan" || word === "tfplan");
}

/** What a name says besides "plan": `prod` for both `prod.tfplan` and `plan-prod.json`, and nothing for `plan.json`. */
export function unitOf(path: string): string {
  const generic = ["plan", "tfplan", "log", "tf", "terraform", "tofu"];
  return wordsOf(path)
    .filter((word) => !generic.includes(word))
    .join("-");
}

async function headOf(path: string): Promise<string> {
  const bytes = createReadStream(path, { highWaterMark: HEAD_BYTES });
  let head = "";
  try {
    for await (const text of textOf(bytes)) {
      head += text;
      if (head.length >= HEAD_BYTES / 4) break;
    }
  } finally {
    bytes.destroy();
  }
  return head.slice(0, HEAD_BYTES);
}

export async function contentOf(path: string): Promise<Content> {
  const head = await headOf(path);
  if (head.trim() === "") return "empty";
  // A saved plan is a zip archive whose first entry is called tfplan.
  if (head.startsWith("PK\x03\x04"))
    return head.slice(0, 60).includes("tfplan") || isNamedAsPlan(path) ? "binary plan" : "other";
  if (head.startsWith(ENCRYPTED_START) && head.includes('"encrypted_data"')) return "binary plan";
  // A tar archive can hold a plan's text too, after a header that is padded with zeros.
  if (head.includes("\0\0\0\0")) return "other";
  if (PLAN_JSON.test(head)) return "plan";
  if (FAILURE_TEXT.test(head)) return "failure text";
  return PLAN_TEXT.test(head) ? "plan text" : "other";
}
