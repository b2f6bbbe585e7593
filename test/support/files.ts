import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const ROOT = join(import.meta.dirname, "../..");
export const CASES = join(ROOT, "fixtures/cases");

/** Anything but text and bytes is written as JSON. */
export type Files = Record<string, string | Uint8Array | object>;

export function write(directory: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(
      join(directory, name),
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
  return directory;
}

/** A folder that lasts as long as the test. */
export function folder(files: Files = {}): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "tfplan-lint-test-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return write(directory, files);
}

/** A copy of a recorded case, with some files added or replaced. */
export function copyOf(name: string, files: Files = {}): string {
  const directory = folder();
  cpSync(join(CASES, name), directory, { recursive: true });
  return write(directory, files);
}
