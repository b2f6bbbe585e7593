import { factsOf } from "../../src/catalog/index.js";
import { documentsIn, type EmbeddedDocument } from "../../src/kubernetes/documents/find.js";
import { judgeDocuments, type Verdict } from "../../src/kubernetes/documents/judge.js";
import { targetOf } from "../../src/kubernetes/patches.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Outcome, type Pointer, severityIf, unchecked } from "../../src/model/rule.js";
import { formatPath, kindOf } from "../../src/value/format.js";
import type { Path } from "../../src/value/value.js";

type Fault = Exclude<Verdict, { kind: "undecided" }>;

const TYPE_NAMES = new Map([
  ["array", "list"],
  ["object", "map"],
]);

function partAt(path: Path | undefined): string {
  if (!path) return "One of its values";
  return path.length > 0 ? `Its ${formatPath(path)}` : "It";
}

function explain({ format }: EmbeddedDocument, fault: Fault): { why: string; fix: string } {
  const encode = `${format.toLowerCase()}encode`;
  switch (fault.kind) {
    case "syntax": {
      const where = fault.line ? ` on its line ${fault.line}` : "";
      return {
        why: `It is not valid ${format}${where}${fault.cause ? `: ${fault.cause}` : ""}.`,
        fix: `Correct the text, or build it with ${encode}.`,
      };
    }
    case "trailing-comma":
      return {
        why: "It has a comma before a closing bracket, which only some JSON parsers accept.",
        fix: "Remove the comma.",
      };
    case "block-string":
      return {
        why: 'Its first line is "|" or ">", which makes all the rest one string.',
        fix: "Remove that line. If yamlencode wrote it, give that function a value, and not text that is YAML already.",
      };
    case "quoted":
      return {
        why: "It is one quoted string that holds the document.",
        fix: `Do not pass text to ${encode} that is encoded already.`,
      };
    case "base64":
      return {
        why: "The program gets the document in base64, as it was encoded once too often.",
        fix: "Remove one base64encode or b64enc.",
      };
    case "type": {
      const expected = TYPE_NAMES.get(fault.expected ?? "") ?? fault.expected;
      return {
        why: `${partAt(fault.path)} is a ${kindOf(fault.value)}, and must be a ${expected}.`,
        fix: `Write a ${expected} there.`,
      };
    }
    case "missing-key":
      return {
        why: `Its entry [${fault.index}] has no ${fault.key}, so it is for nobody.`,
        fix: `Put the ARN under the key ${fault.key}.`,
      };
  }
}

function pointerTo({ owner, object, field, key }: EmbeddedDocument): Pointer {
  if (object) return fieldPointer(object, [field, key]);
  return { address: owner.address, path: [field, key], sensitive: factsOf(owner.type).patch?.kind === "Secret" };
}

function outcomeOf(document: EmbeddedDocument, verdict: Verdict): Outcome {
  const { owner, object, key, reader } = document;
  const holder = object?.label ?? targetOf(owner, owner.after) ?? owner.address;
  const subject = `"${key}" of ${holder}`;
  if (verdict.kind === "undecided")
    return unchecked(
      owner.address,
      `Key ${subject} is not known until apply, or uses YAML that tfplan-lint cannot read.`,
    );
  const { why, fix } = explain(document, verdict);
  const isNote = verdict.kind === "trailing-comma";
  return {
    severity: isNote ? "note" : severityIf(reader !== undefined),
    title: reader
      ? `${reader.program} will not be able to use ${subject}`
      : `The program that reads ${subject} ${isNote ? "may" : "will probably"} refuse it`,
    at: pointerTo(document),
    why: reader ? why : `${why} This assumes that it is read as it is, as ${document.format}.`,
    fix: { text: fix },
    key: object?.source.release ? `${object.id} ${key}` : key,
  };
}

export const embeddedDocument = defineRule({
  id: "embedded-document",
  summary: "A ConfigMap or Secret holds YAML or JSON that cannot be read.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  probe({ graph, clusters }) {
    return judgeDocuments(clusters.all.flatMap((cluster) => [...documentsIn(graph, cluster)]));
  },

  *check(_model, _options, verdicts) {
    for (const [document, verdict] of verdicts) yield outcomeOf(document, verdict);
  },
});
