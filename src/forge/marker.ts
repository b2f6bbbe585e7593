import { createHash } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as z from "zod";

const snapshot = z.object({
  commit: z.string(),
  /** Whether the report was about one plan, whose name may then change between runs. */
  single: z.boolean(),
  /** Whether there were more causes than the marker has room for. */
  truncated: z.boolean(),
  /** `plan`, `address` and `instances` are digests. */
  causes: z.array(
    z.object({
      rule: z.string(),
      title: z.string(),
      plan: z.string(),
      address: z.string(),
      instances: z.array(z.string()),
      /** Equal for the causes in several plans that were shown as one. Absent for a cause in one plan. */
      shared: z.string().optional(),
    }),
  ),
});

const state = z.object({
  commit: z.string().optional(),
  order: z.number().optional(),
  /** Of what the comment says, apart from the links that every run changes. */
  digest: z.string().optional(),
  /** The findings of the last commit that was checked, and of the one before it. */
  latest: snapshot.optional(),
  earlier: snapshot.optional(),
});

export type Snapshot = z.infer<typeof snapshot>;
export type CommentState = z.infer<typeof state>;

export function digest(text: string, length: number): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, length);
}

export function pack(value: object): string {
  return deflateRawSync(JSON.stringify(value)).toString("base64");
}

/** Nothing for text that `pack` did not make from such a value. Anyone who can edit a comment can damage it. */
export function unpack<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    const json = inflateRawSync(Buffer.from(text, "base64"), { maxOutputLength: 2 ** 20 });
    return schema.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

/** Any key becomes one short word that cannot end the marker. */
function opening(key: string): string {
  return `<!-- tfplan-lint key=${/^(?!.*--)[\w./-]{1,100}$/.test(key) ? key : `~${digest(key, 22).replaceAll("-", "+")}`} `;
}

/** The last line of a comment, where no text from a plan can be. */
export function marker(key: string, value: CommentState): string {
  return `${opening(key)}${pack(value)} -->`;
}

/** The state in a comment with this key's marker. State that cannot be read is empty: the comment is still ours. */
export function readMarker(key: string, body: string): CommentState | undefined {
  const line = body.trimEnd().split("\n").at(-1) ?? "";
  const start = opening(key);
  if (!line.startsWith(start) || !line.endsWith(" -->")) return undefined;
  return unpack(line.slice(start.length, -" -->".length), state) ?? {};
}
