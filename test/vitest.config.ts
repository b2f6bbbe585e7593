import { defineConfig } from "vitest/config";

import { skipped } from "./support/skipped.js";

const ALL = ["test/**/*.test.ts"];

/** What `npm test` leaves to `npm run test:slow`, so that it stays well under five minutes on two cores. */
const SLOW = [
  // act, Terragrunt and a real API server
  "test/action/action.test.ts",
  "test/library/terragrunt.test.ts",
  "test/live/{reads,runs,strain}.test.ts",
  "test/rules/helm/helm-release-blocked.test.ts",
  "test/rules/kubernetes/dry-run-refused.test.ts",
  // Generated inputs
  "test/**/*.property.test.ts",
  "test/report/markdown-safety.test.ts",
  // Many runs of the built command
  "test/cli/{adoption,outputs}.test.ts",
  "test/forge/docs.test.ts",
];

// With no SUITE, every test runs.
const { SUITE } = process.env;

export default defineConfig({
  test: {
    root: `${import.meta.dirname}/..`,
    include: SUITE === "slow" ? SLOW : ALL,
    exclude: SUITE === "quick" ? SLOW : [],
    globalSetup: ["test/support/one-build.ts", "test/live/api-server.ts"],
    testTimeout: process.env.FUZZ_RUNS ? 0 : 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    // Runs share no state, so each worker loads the sources once and not once for each file.
    isolate: false,
    reporters: ["default", skipped],
  },
});
