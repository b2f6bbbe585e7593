import { routesOf } from "../../src/kubernetes/routes.js";
import { hclString } from "../../src/plan/format.js";
import { defineRule, severityIf } from "../../src/rule/index.js";
import { fieldPointer, NGINX, nginxIngresses } from "../../src/rule/kubernetes.js";

/** Counts the capture groups of a pattern without running it. */
function groupsIn(pattern: string): number {
  const bare = pattern.replace(/\\./gs, "").replace(/\[\^?\]?[^\]]{0,500}\]/g, "");
  return bare.match(/\((?![?*])|\(\?P?<(?![=!])|\(\?'/g)?.length ?? 0;
}

export const nginxRewrite = defineRule({
  id: "nginx-rewrite",
  summary: "An ingress-nginx rewrite-target uses a capture group that a path lacks.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    for (const [, ingress] of nginxIngresses(model)) {
      const target = ingress.annotation(`${NGINX}rewrite-target`);
      const wanted =
        typeof target === "string"
          ? Math.max(0, ...[...target.matchAll(/\$\{?(\d)/g)].map(([, digit]) => Number(digit)))
          : 0;
      for (const { path, at, pathType } of routesOf(ingress)) {
        if (typeof path !== "string" || groupsIn(path) >= wanted) continue;
        const prefix = path.replace(/\/?(\(.*)?$/s, "");
        const suggestion = wanted === 1 ? `${prefix}/?(.*)` : prefix === "" ? "/()(.*)" : `${prefix}(/|$)(.*)`;
        yield {
          severity: severityIf(pathType !== "Exact"),
          title: `Every request under "${path}" will be rewritten with an empty $${wanted}`,
          at: fieldPointer(ingress, [...at.rule, "path"], undefined, path),
          why: `The rewrite-target "${target}" of ${ingress.label} applies to all its paths, and this one has ${["no capture group", "one capture group"][groupsIn(path)] ?? "too few capture groups"}.`,
          fix:
            wanted > 2
              ? { text: `Give the path ${wanted} groups.` }
              : {
                  text: "Capture the rest of the path, or move it to an Ingress with no rewrite:",
                  hcl: `path = ${hclString(suggestion)}`,
                },
          key: path,
        };
      }
    }
  },
});
