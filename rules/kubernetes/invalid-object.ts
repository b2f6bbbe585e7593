import { refusalsOf } from "../../src/kubernetes/refusals/index.js";
import { formatPath } from "../../src/plan/format.js";
import { applies } from "../../src/plan/plan.js";
import { textAt } from "../../src/plan/value.js";
import { defineRule } from "../../src/rule/index.js";
import { fieldPointer, objectsAndHooksIn } from "../../src/rule/kubernetes.js";

export const invalidObject = defineRule({
  id: "invalid-object",
  summary: "The API server refuses an object's name, labels, ports or selector.",
  severity: "error",
  impact: "apply",
  withoutPlan: true,

  *check(model) {
    for (const [, object] of objectsAndHooksIn(model)) {
      if (!applies(object.owner)) continue;
      for (const { path, problem, rule, fix } of refusalsOf(object)) {
        const ofRelease = object.source.release && path.join() === "metadata,name";
        yield {
          title: `The API server will refuse ${object.label}, as its ${problem}`,
          at: ofRelease
            ? { address: object.owner.address, path: ["name"] }
            : fieldPointer(object, path, undefined, textAt(object.body, ...path)),
          why: rule,
          fix: { text: fix },
          key: `${object.source.release ? `${object.label} ` : ""}${formatPath(path)}`,
        };
      }
    }
  },
});
