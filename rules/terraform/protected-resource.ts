import * as z from "zod";
import { isTypo, nearest } from "../../src/base/nearest.js";
import { defineRule, type Model, type Unchecked, unchecked } from "../../src/model/rule.js";
import { AddressPatterns } from "../../src/plan/pattern.js";
import { destroys, type Resource } from "../../src/plan/plan.js";
import { formatPath } from "../../src/value/format.js";

function patternsCovering(protections: AddressPatterns, { address, previousAddress }: Resource): string[] {
  return [...protections.covering(address), ...(previousAddress ? protections.covering(previousAddress) : [])];
}

/** One configuration often serves several plans, so a pattern that covers nothing counts only if it nearly does. */
function* misspeltPatterns({ resources }: Model, protections: AddressPatterns): Iterable<Unchecked> {
  const used = new Set(resources.flatMap((resource) => patternsCovering(protections, resource)));
  const blocks = [...new Set(resources.map(({ block }) => block))];
  for (const pattern of protections.patterns) {
    if (used.has(pattern)) continue;
    const steps = pattern.split(".");
    const isClose = (block: string): boolean =>
      steps.every((step, index) => step === "*" || isTypo(step, block.split(".")[index] ?? ""));
    const meant = nearest(pattern, blocks.filter(isClose));
    if (meant)
      yield unchecked(
        undefined,
        `"${pattern}" under protect matches no resource, but is close to ${meant}.`,
        "Correct the pattern.",
      );
  }
}

export const protectedResource = defineRule<{ protect?: string[] | null }>({
  id: "protected-resource",
  summary: "The plan destroys a resource that your configuration protects.",
  severity: "error",
  impact: "silent",
  isAboutOneLoss: true,
  topLevelOptions: {
    protect: z
      .array(z.string().min(1))
      .nullish()
      .describe("Addresses of resources that must never be destroyed or replaced."),
  },

  *check(model, { protect }) {
    if (!protect) return;
    const protections = new AddressPatterns(protect);
    yield* misspeltPatterns(model, protections);
    for (const resource of model.resources) {
      const { address, action, replacePaths: [path] = [], deposed } = resource;
      if (!destroys(resource) || deposed) continue;
      if (patternsCovering(protections, resource).length === 0) continue;
      yield {
        title: `Apply will ${action === "replace" ? "replace" : "destroy"} ${address}, which must never be destroyed`,
        at: { address, path, shallow: true },
        why: `It matches protect in your configuration.${path ? ` A change to ${formatPath(path)} forces the replacement.` : ""}`,
        fix: {
          text: "Undo the change, or use a moved or removed block. If you want to delete it, remove it from protect.",
        },
      };
    }
  },
});
