import { listed } from "../../src/base/words.js";
import { CONTROLLERS, type Controller } from "../../src/kubernetes/controllers.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { annotationKeysOf, controllerOf, definedController, ingressClass } from "../../src/kubernetes/routes.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule } from "../../src/model/rule.js";
import { toJson } from "../../src/value/format.js";
import { objectsIn } from "../shared/kubernetes.js";

function reads({ annotations }: Controller, key: string): boolean {
  return annotations.some((prefix) => key.startsWith(prefix));
}

/** A chart may ship annotations for a controller that the user never chose. */
function isWrittenByUser({ source: { release } }: KubeObject, key: string): boolean {
  return !release || toJson(release.values.tree).includes(key);
}

export const ignoredAnnotation = defineRule({
  id: "ignored-annotation",
  summary: "The annotations of an Ingress are for a controller that its class does not use.",
  severity: "warning",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const [{ after }, ingress] of objectsIn(model, "Ingress")) {
      const [className, controller] = [ingressClass(ingress), controllerOf(after, ingress)];
      const keys = annotationKeysOf(ingress);
      // An Ingress that also has its own controller's annotations is written to suit both.
      if (typeof className !== "string" || !controller || keys.some((key) => reads(controller, key))) continue;
      for (const other of CONTROLLERS) {
        const ignored = keys.filter((key) => reads(other, key) && isWrittenByUser(ingress, key));
        if (ignored[0] === undefined) continue;
        yield {
          // The name of a class only suggests its controller.
          severity: definedController(after, ingress) ? "warning" : "note",
          title: `The controller of ${ingress.label} will probably ignore ${listed(
            ignored.map((key) => `"${key}"`),
            3,
          )}`,
          at: fieldPointer(ingress, ["metadata", "annotations", ignored[0]]),
          why: `The class "${className}" ${definedController(after, ingress) ? "belongs" : "usually belongs"} to ${controller.name}, but these annotations are for ${other.name}.`,
          fix: {
            text: `Use the annotations that start with "${controller.annotations[0]}", or name a class of ${other.name}.`,
          },
          key: ingress.label,
        };
        break;
      }
    }
  },
});
