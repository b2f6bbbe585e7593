import type { Field } from "../../src/api/field.js";
import type { KubernetesObject } from "../../src/api/plan.js";
import type { Finding } from "../../src/api/rule.js";
import { INGRESS_NGINX, NGINX } from "../../src/kubernetes/controllers.js";
import { defineViewRule } from "../../src/model/custom-rule.js";
import { hclString } from "../../src/value/format.js";
import { holds, ingressesServedBy, pathsOf, textIn } from "../shared/ingress-views.js";

const ESCAPE = /\\./gs;
/** The bound keeps the search fast on a path with many opening brackets. */
const CHARACTER_CLASS = /\[\^?\]?[^\]]{0,500}\]/g;
/** A plain `(`, or the start of a named group: `(?<name>`, `(?P<name>` or `(?'name'`. */
const CAPTURE_START = /\((?![?*])|\(\?P?<(?![=!])|\(\?'/g;
/** `$1` or `${1}`. */
const GROUP_REFERENCE = /\$\{?([1-9])/g;

/** Counts the capture groups of a pattern without running it. */
function groupsIn(pattern: string): number {
  return pattern.replace(ESCAPE, "").replace(CHARACTER_CLASS, "").match(CAPTURE_START)?.length ?? 0;
}

/** The path with its rest in the wanted group. */
function capturing(path: string, wanted: 1 | 2): string {
  const prefix = path.replace(/\/?(\(.*)?$/s, "");
  if (wanted === 1) return `${prefix}/?(.*)`;
  return prefix === "" ? "/()(.*)" : `${prefix}(/|$)(.*)`;
}

function fixFor(path: string, wanted: number): Finding["fix"] {
  if (wanted !== 1 && wanted !== 2) return { text: `Give the path ${wanted} groups.` };
  return {
    text: 'Move it to an Ingress with no rewrite, or add a capture group for the rest of the path, with the type "ImplementationSpecific":',
    hcl: `path = ${hclString(capturing(path, wanted))}`,
    perInstance: true,
  };
}

function emptyGroup(ingress: KubernetesObject, target: string, item: Field): Finding | undefined {
  const isLeftOut = item.get("path").read().state === "absent";
  const path = isLeftOut ? "/" : textIn(item.get("path"));
  if (path === undefined || item.get("backend", "resource").read().state === "known") return undefined;
  const used = [...target.matchAll(GROUP_REFERENCE)].map(([, digit]) => Number(digit));
  const [wanted, groups] = [Math.max(0, ...used), groupsIn(path)];
  if (groups >= wanted) return undefined;
  // One target may serve paths with more and fewer groups, and an exact path has no rest to lose.
  const certain = textIn(item.get("pathType")) !== "Exact" && used.every((group) => group > groups);
  return {
    kind: "finding",
    severity: certain ? "error" : "warning",
    title: `Every request under "${path}" will be rewritten with an empty $${wanted}`,
    at: item.get("path"),
    why: `The rewrite-target "${target}" of ${ingress.label} applies to all its paths, and this one has ${["no capture group", "one capture group"][groups] ?? "too few capture groups"}.`,
    fix: fixFor(path, wanted),
    key: path,
  };
}

export const nginxRewrite = defineViewRule({
  id: "nginx-rewrite",
  summary: "An ingress-nginx rewrite-target uses a capture group that a path lacks.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(plan) {
    for (const ingress of ingressesServedBy(plan, INGRESS_NGINX)) {
      const target = textIn(ingress.annotations.get(`${NGINX}rewrite-target`));
      // The controller ignores a canary's rewrite, and takes that of the main Ingress.
      if (target === undefined || holds(ingress.annotations.get(`${NGINX}canary`), true)) continue;
      for (const item of pathsOf(ingress)) {
        const finding = emptyGroup(ingress, target, item);
        if (finding) yield finding;
      }
    }
  },
});
