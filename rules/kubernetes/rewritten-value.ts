import type { KubeObject } from "../../src/kubernetes/object.js";
import { type Rewrite, rewritesOf } from "../../src/kubernetes/rewrites.js";
import { NEWEST_MINOR } from "../../src/kubernetes/schema/kinds.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Fix, severityIf, willIf } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { formatPath, hclString, toJson } from "../../src/value/format.js";
import { at, entriesAt, isUnknown, listAt, type Path, type Value } from "../../src/value/value.js";
import { objectsIn } from "../shared/kubernetes.js";

/** What `computed_fields` is when it is not set. */
const COMPUTED_BY_DEFAULT = ["metadata.labels", "metadata.annotations"];

function computedFields({ owner }: KubeObject): string[] {
  const given = at(owner.after, "computed_fields");
  return Array.isArray(given) ? listAt(given).map(String) : COMPUTED_BY_DEFAULT;
}

function sizeOf(members: Value | undefined): number {
  return listAt(members).length + entriesAt(members).length;
}

/** Whether the provider promises Terraform that the value will come back as it is written. */
function isPromised(object: KubeObject, rewrite: Rewrite): boolean {
  const { after } = object.owner;
  const { path } = rewrite;
  // With no plan, only the argument says. The plan's `object` is exact: a computed field is unknown, or as it is stored.
  if (!at(after, "object", "kind")) {
    const written = formatPath(path);
    return (
      !isUnknown(at(after, "computed_fields")) && !computedFields(object).some((field) => written.startsWith(field))
    );
  }
  const planned = at(after, "object", ...path) ?? null;
  if (planned === null || isUnknown(planned)) return false;
  if (rewrite.kind === "respelled") return String(planned) === rewrite.from;
  if (rewrite.kind === "data-source") return true;
  if (rewrite.kind === "extended") return sizeOf(planned) === sizeOf(at(object.body, ...path));
  return toJson(planned) === toJson(at(object.body, ...path) ?? null);
}

function listAsComputed(object: KubeObject, path: Path): Fix {
  const fields = [...computedFields(object), formatPath(path)].map(hclString);
  return { text: "Let the server change that field:", hcl: `computed_fields = [${fields.join(", ")}]` };
}

function describe(object: KubeObject, rewrite: Rewrite): { does: string; fix: Fix } {
  switch (rewrite.kind) {
    case "respelled": {
      const { from, to } = rewrite;
      // The server stores 1.7Gi in thousandths of a byte, which nobody can read.
      const isUnreadable = from.endsWith("Gi") && to.endsWith("m");
      const fix: Fix = {
        text: isUnreadable ? `Round it to a whole number of Mi, or write "${to}".` : `Write "${to}".`,
        perInstance: true,
        edit: {
          kind: "rewrite",
          rewrite: ({ expression, range }) =>
            expression.kind === "literal" && String(expression.value) === from
              ? { range, text: hclString(to) }
              : undefined,
        },
      };
      return { does: `stores "${from}" as "${to}"`, fix };
    }
    case "dropped":
      return {
        does: `does not store ${toJson(rewrite.value)} in this field`,
        fix: { text: "Remove the field, or set it to null. The server treats both like the empty value." },
      };
    case "string-data":
      return {
        does: "moves stringData into data",
        fix: { text: "Put the keys in data, and wrap each value in base64encode. Or use kubernetes_secret_v1." },
      };
    case "data-source":
      return {
        does: "drops a dataSource that is not a claim or a VolumeSnapshot, and the volume starts empty",
        fix: {
          text: 'For a VolumeSnapshot, write the apiGroup "snapshot.storage.k8s.io", with no version. For a claim, leave apiGroup out. Put any other source in dataSourceRef.',
        },
      };
    case "line-breaks":
      return { does: "removes the line breaks from base64 text", fix: { text: "Write the text on one line." } };
    case "extended":
      return { does: `adds ${rewrite.adds}`, fix: listAsComputed(object, rewrite.path) };
  }
}

function findingOf(object: KubeObject, rewrite: Rewrite): Finding {
  const { does, fix } = describe(object, rewrite);
  const field = formatPath(rewrite.path);
  const certain = !(rewrite.kind === "extended" && rewrite.byAdmission);
  return {
    severity: severityIf(certain),
    title: `Apply ${willIf(certain)} fail, because the server rewrites ${field} of ${object.label}`,
    at: fieldPointer(object, rewrite.path),
    why: `The server ${does}. kubernetes_manifest expects what it sent, so Terraform says "Provider produced inconsistent result after apply".`,
    fix,
    key: field,
  };
}

export const rewrittenValue = defineRule({
  id: "rewritten-value",
  summary: "The server rewrites a value of a kubernetes_manifest, which then fails.",
  severity: "error",
  impact: "apply",
  withoutPlan: true,

  *check(model) {
    for (const [{ minor = NEWEST_MINOR }, object] of objectsIn(model)) {
      if (object.source.origin !== "manifest" || !applies(object.owner)) continue;
      for (const rewrite of rewritesOf(object, minor))
        if (isPromised(object, rewrite)) yield findingOf(object, rewrite);
    }
  },
});
