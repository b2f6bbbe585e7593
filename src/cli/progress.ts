import { inert } from "../report/text.js";

const QUIET_MILLISECONDS = 500;
let shown = false;

/** One line on a terminal that says what a long run is doing. No text clears it. */
export function progress(text = ""): void {
  const { stderr } = process;
  if (!stderr.isTTY || (text ? performance.now() < QUIET_MILLISECONDS : !shown)) return;
  shown = text !== "";
  stderr.write(`\r\x1b[K${inert(text).slice(0, (stderr.columns || 80) - 1)}`);
}
