import { formatPath } from "../../src/plan/format.js";
import { destroys } from "../../src/plan/plan.js";
import { defineRule } from "../../src/rule/index.js";

export const protectedResource = defineRule({
  id: "protected-resource",
  summary: "The plan destroys a resource that your configuration protects.",
  severity: "error",
  impact: "silent",

  *check(model) {
    for (const resource of model.resources) {
      const { address, previousAddress = address, action, replacePaths: [path] = [], deposed } = resource;
      if (!destroys(resource) || deposed) continue;
      if (!model.isProtected(address) && !model.isProtected(previousAddress)) continue;
      yield {
        title: `Apply will ${action === "replace" ? "replace" : "destroy"} ${address}, which must never be destroyed`,
        at: { address, path, shallow: true },
        why: `It matches protect in your configuration.${path ? ` A change to ${formatPath(path)} forces the replacement.` : ""}`,
        fix: {
          text: "Undo the change, or use a moved or removed block. If it is meant to go, take it out of protect.",
        },
      };
    }
  },
});
