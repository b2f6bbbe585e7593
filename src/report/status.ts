import type { PlanReport } from "./schema.js";

export type Shortfall = "errored" | "partial" | "log" | "sources";

/** Why finding nothing in a plan would not mean that it is clean. */
export function shortfallOf({ status, input }: PlanReport): Shortfall | undefined {
  if (status === "errored") return status;
  if (input !== "plan") return input;
  return status === "partial" ? status : undefined;
}

/** An import, a move or a new output is a change too. */
export function hasChanges({ summary, outputs, changes }: PlanReport): boolean {
  const { unchanged, drift, ...actions } = summary;
  return changes.length > 0 || outputs.length > 0 || Object.values(actions).some((count) => count > 0);
}
