import { statSync } from "node:fs";
import { COMMAND } from "./cli.js";

/**
 * Test files run side by side on one build. One that rebuilds it, as npx and npm pack do through `prepare`,
 * would fail another at random. This fails the run every time, and says why.
 */
export default function setup() {
  const builtAt = () => statSync(COMMAND, { throwIfNoEntry: false })?.mtimeMs;
  const before = builtAt();
  return () => {
    if (builtAt() === before) return;
    process.exitCode = 1;
    throw new Error("dist/ was rebuilt while the tests ran. A test that builds must do so in a copy of the project.");
  };
}
