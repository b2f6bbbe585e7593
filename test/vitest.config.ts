import { defineConfig } from "vitest/config";

import { skipped } from "./support/skipped.js";

export default defineConfig({
  test: {
    root: `${import.meta.dirname}/..`,
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/one-build.ts",
    testTimeout: process.env.FUZZ_RUNS ? 0 : 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    reporters: ["default", skipped],
  },
});
