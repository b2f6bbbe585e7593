import type { Readable } from "node:stream";
import type { Secrets } from "../redact/secrets.js";

/** What belongs to one run, so that two at once share nothing. */
export interface Run {
  /** Absolute. Relative paths start here, and reports show paths from here. */
  readonly cwd: string;
  readonly secrets: Secrets;
  readonly signal?: AbortSignal;
  /** Only the command has one. */
  readonly stdin?: () => Readable | undefined;
  /** Lists each folder once, because one folder can hold thousands of plans. */
  readonly hasSources: (directory: string) => boolean;
  progress(text: string): void;
}
