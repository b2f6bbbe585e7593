import { readFileSync, statSync } from "node:fs";
import { decodeBuffer } from "encoding-sniffer";
import * as z from "zod";
import { causeOf, InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { parseJson } from "../value/assemble.js";

/** One module's configuration files, as they were planned. */
export interface ArchivedModule {
  /** Its call names joined with dots, or nothing for the root. */
  readonly key: string;
  /** From the folder that the plan was made in. */
  readonly directory: string;
  readonly texts: ReadonlyMap<string, string>;
}

/** What a binary plan tells with no help from the program that made it. */
export interface Archive {
  /** The text of its `.terraform.lock.hcl`. */
  readonly lock?: string;
  /** The same as in its JSON. Absent before Terraform 1.5. */
  readonly timestamp?: string;
  readonly modules: readonly ArchivedModule[];
  /** Only OpenTofu can open it, so it tells nothing. */
  readonly isEncrypted?: boolean;
}

/** How an encrypted OpenTofu plan starts. An encrypted state starts with its serial. */
export const ENCRYPTED_START = '{"meta":{';

const PLAN = "tfplan";
const LOCK = ".terraform.lock.hcl";
const SOURCES = "tfconfig/";
/** Field 21 of the plan's protocol buffer, with a length of 20. Only scalar fields follow it. */
const TIMESTAMP_FIELD = Buffer.from([0xaa, 0x01, 20]);
const manifest = z.array(z.object({ Key: z.string(), Dir: z.string() }));

function textOf(bytes: Uint8Array): string {
  return decodeBuffer(Buffer.from(bytes), { transportLayerEncodingLabel: "utf-8" });
}

function timestampIn({ buffer, byteOffset, length }: Uint8Array): string | undefined {
  const plan = Buffer.from(buffer, byteOffset, length);
  const start = plan.lastIndexOf(TIMESTAMP_FIELD) + TIMESTAMP_FIELD.length;
  const text = plan.toString("latin1", start, start + 20);
  return z.iso.datetime().safeParse(text).success ? text : undefined;
}

function modulesIn(entries: Record<string, Uint8Array>): ArchivedModule[] {
  const list = entries[`${SOURCES}modules.json`];
  if (!list) return [];
  const names = Object.keys(entries);
  return manifest.parse(parseJson(textOf(list))).map(({ Key, Dir }) => {
    const prefix = `${SOURCES}m-${Key}/`;
    const texts = new Map<string, string>();
    for (const name of names) {
      if (name.startsWith(prefix)) texts.set(name.slice(prefix.length), textOf(entries[name] as Uint8Array));
    }
    return { key: Key, directory: Dir, texts };
  });
}

/** Reads a binary plan, which is a zip archive, in memory. Its states are not unpacked. */
export async function readArchive(path: string, name: string): Promise<Archive> {
  const { unzipSync } = await import("fflate");
  const refuse = (problem: string, remedy: string): InputError =>
    new InputError(`${name} is a binary plan that ${problem}, so nothing was checked. ${remedy}`);
  const checkSize = (bytes: number): void => {
    if (bytes > LIMITS.archiveBytes)
      throw refuse(`is over the limit of ${LIMITS.archiveBytes >> 20} MiB`, "Pass the output of terraform show -json.");
  };
  let unpacked = 0;
  try {
    checkSize(statSync(path).size);
    const bytes = readFileSync(path);
    if (bytes.toString("latin1", 0, ENCRYPTED_START.length) === ENCRYPTED_START)
      return { modules: [], isEncrypted: true };
    const entries = unzipSync(bytes, {
      filter: (entry) => {
        if (entry.name !== PLAN && entry.name !== LOCK && !entry.name.startsWith(SOURCES)) return false;
        unpacked += entry.originalSize;
        checkSize(unpacked);
        return true;
      },
    });
    const [plan, lock] = [entries[PLAN], entries[LOCK]];
    if (!plan) throw new InputError(`${name} is a zip file, not a plan, so nothing was checked. Unpack it first.`);
    return { lock: lock && textOf(lock), timestamp: timestampIn(plan), modules: modulesIn(entries) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw refuse(
      `cannot be unpacked (${error instanceof z.ZodError ? "its list of modules is damaged" : causeOf(error)})`,
      "Save it again.",
    );
  }
}
