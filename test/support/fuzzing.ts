/** Quick and repeatable, unless `npm run fuzz` asks for more. */
export const FUZZING = { numRuns: Number(process.env.FUZZ_RUNS ?? 200), seed: Number(process.env.FUZZ_SEED ?? 1) };
