import { pipeline, Readable } from "node:stream";
import { DecodeStream } from "encoding-sniffer";
import { InputError } from "../base/errors.js";

/** From 128 KiB, V8 gives each string memory pages of its own, which takes longer than to decode it. */
const PIECE = 104 << 10;

function* piecesOf(chunk: Buffer): Iterable<Buffer> {
  for (let start = 0; start < chunk.length; start += PIECE) yield chunk.subarray(start, start + PIECE);
}

/** The text of a plan file, whether or not it is gzipped. */
export async function* textOf(bytes: Readable): AsyncIterable<string> {
  const chunks: AsyncIterableIterator<Buffer> = bytes[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  async function* all(): AsyncIterable<Buffer> {
    yield* piecesOf(first.value);
    for await (const chunk of chunks) yield* piecesOf(chunk);
  }
  const unzip = first.value[0] === 0x1f ? [(await import("node:zlib")).createGunzip({ chunkSize: 1 << 16 })] : [];
  const text = new DecodeStream({ transportLayerEncodingLabel: "utf-8" });
  // A failure anywhere in the pipeline destroys `text`, and so surfaces below.
  pipeline([Readable.from(all(), { highWaterMark: 1 }), ...unzip, text], () => {});
  yield* text;
}

const WRAPPER_LINE = /\n(?:\[command\]|::)/;
const LONGEST_PREFIX = "\n::error::".length;

/** Drops the lines that the `setup-terraform` wrapper adds, a chunk at a time. No line of JSON starts as they do. */
class WrapperFilter {
  /** The start of a line that is still too short to judge. */
  private pending = "\n";
  private isInWrapperLine = false;
  private isEmptySoFar = true;

  constructor(private readonly name: string) {}

  *write(chunk: string): Iterable<string> {
    let rest = this.pending + chunk;
    this.pending = "";
    while (rest) rest = this.isInWrapperLine ? this.skipLine(rest) : yield* this.keepUntilWrapperLine(rest);
  }

  end(): string {
    return this.pending.split(WRAPPER_LINE)[0] ?? "";
  }

  private skipLine(text: string): string {
    const end = text.indexOf("\n");
    this.isInWrapperLine = end < 0;
    return end < 0 ? "" : text.slice(end);
  }

  /** Yields the text to keep, and returns what follows it. */
  private *keepUntilWrapperLine(text: string): Generator<string, string> {
    const lastLine = text.indexOf("\n", text.length - LONGEST_PREFIX + 1);
    const undecided = lastLine < 0 ? text.length : lastLine;
    const start = text.includes("\n") ? text.search(WRAPPER_LINE) : -1;
    const isFound = start >= 0 && start < undecided;
    const kept = text.slice(0, isFound ? start : undecided);
    this.isEmptySoFar &&= kept.trim() === "";
    yield kept;
    if (!isFound) {
      this.pending = text.slice(undecided);
      return "";
    }
    if (this.isEmptySoFar && text.startsWith("\n::error::", start)) {
      throw new InputError(
        `${this.name} holds the error of a failed terraform command and no plan, so nothing was checked. Fix that command first.`,
      );
    }
    this.isInWrapperLine = true;
    return text.slice(start + 1);
  }
}

export async function* withoutWrapperLines(name: string, text: AsyncIterable<string>): AsyncIterable<string> {
  const filter = new WrapperFilter(name);
  for await (const chunk of text) yield* filter.write(chunk);
  yield filter.end();
}
