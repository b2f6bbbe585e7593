// A kubernetes_manifest that the provider refuses while it plans.
import { currentApi, isBuiltIn, removedIn } from "../../../src/kubernetes/apis.js";
import { builtInKind, builtInKinds } from "../../../src/kubernetes/schema/kinds.js";
import type { Fix, Pointer } from "../../../src/model/rule.js";
import { textOf } from "../../../src/source/syntax.js";
import { isMap, textAt, type Value } from "../../../src/value/value.js";
import { corrected, valueRange } from "./code.js";
import type { Explanation, Failure } from "./explanation.js";
import { literalText } from "./hidden.js";
import { targetFirst } from "./recipes.js";
import { resourceTypeAt } from "./site.js";
import { meantBy } from "./spelling.js";

interface Manifest {
  readonly failure: Failure;
  readonly value: Value | undefined;
  readonly kind: string | undefined;
  /** Points into it, wherever it is written. */
  at(...path: string[]): Pointer;
}

function missingField({ failure, value, kind }: Manifest, field: string): Explanation {
  const explanation = {
    cause: `its manifest has no ${field}`,
    why: "A manifest must have apiVersion, kind and metadata, spelt as in Kubernetes YAML.",
  };
  const other = isMap(value) ? meantBy(field, Object.keys(value)) : undefined;
  const written = failure.site.attribute?.expression;
  const range =
    other && written?.kind === "object"
      ? written.entries.find(({ key }) => literalText(key) === other)?.key.range
      : undefined;
  if (range)
    return {
      ...explanation,
      range,
      fix: corrected(failure, { text: `Rename ${other} to ${field}:`, range, write: () => field, isCertain: true }),
    };
  const api = field === "apiVersion" && kind ? currentApi(kind) : undefined;
  let fix: Fix = { text: `Add ${field} at the top level of the manifest.` };
  if (other) fix = { text: `Rename ${other} to ${field} in the manifest.` };
  else if (api)
    fix = {
      text: `Add it at the top level of the manifest. For the ${kind} of Kubernetes itself, it is:`,
      hcl: `apiVersion = "${api}"`,
    };
  return { ...explanation, fix };
}

function undecoded(failure: Failure): Explanation | undefined {
  const range = failure.site.attribute && valueRange(failure.site.attribute);
  if (!range) return undefined;
  const end = textOf(range).startsWith("<<") ? "\n)" : ")";
  return {
    cause: "its manifest is text, not an object",
    why: "kubernetes_manifest takes a Terraform object, and does not read YAML itself.",
    fix: corrected(failure, {
      text: "Decode the text, which must hold one document:",
      range,
      write: (copy) => `yamldecode(${copy(range)}${end}`,
    }),
  };
}

/** A kind of Kubernetes itself, in an API that does not have it. What needs a CRD is for another rule. */
function wrongApi({ value, kind, at }: Manifest): Explanation | undefined {
  const apiVersion = textAt(value, "apiVersion");
  if (!apiVersion || !kind || !isBuiltIn(apiVersion)) return undefined;
  const [gone, current] = [removedIn(apiVersion, kind), currentApi(kind)];
  const useCurrent = {
    text: "Use the current API, and check that the other fields fit it:",
    hcl: `apiVersion = "${current}"`,
    perInstance: true,
  };
  if (gone !== undefined) {
    const fix = current ? useCurrent : { text: "Remove the object, as its kind has no successor." };
    return {
      cause: `the cluster does not serve ${kind} in "${apiVersion}"`,
      why: `Kubernetes stopped serving it in 1.${gone}.`,
      at: at("apiVersion"),
      fix,
    };
  }
  // A cluster that is older than an API does not serve it either.
  if (builtInKind(apiVersion, kind)) return undefined;
  const cause = `"${apiVersion}" has no kind ${kind}`;
  if (current)
    return { cause, why: `Kubernetes serves ${kind} in "${current}".`, at: at("apiVersion"), fix: useCurrent };
  const meant = meantBy(
    kind,
    builtInKinds().flatMap((each) => (each.apiVersion === apiVersion ? each.kind : [])),
  );
  if (!meant) return undefined;
  return {
    cause,
    why: `It has ${meant}, which is spelt almost the same.`,
    at: at("kind"),
    fix: { text: "Correct the kind:", hcl: `kind = "${meant}"`, perInstance: true },
  };
}

function missingNamespace({ failure: { model }, at }: Manifest, name: string): Explanation {
  const [namespace] = model.clusters.all.flatMap(({ after }) => after.named("Namespace", name));
  const creator = namespace?.owner.action === "create" ? namespace.owner.address : undefined;
  const dryRun =
    "This kind has no schema, so kubernetes_manifest sends the object to the cluster as a dry run while planning.";
  const shared = { cause: `the namespace "${name}" does not exist yet`, at: at("metadata", "namespace") };
  if (!creator)
    return {
      ...shared,
      why: dryRun,
      fix: { text: `Create the namespace "${name}" before the plan, or name one that exists.` },
    };
  return {
    ...shared,
    why: `${dryRun} ${creator} creates the namespace only during the apply, so depends_on cannot help.`,
    related: [{ address: creator, label: "creates the namespace" }],
    fix: targetFirst(
      model,
      "Create the namespace first, then plan again. To need only one apply, use kubectl_manifest or a small local chart for this object:",
      creator,
    ),
  };
}

function wrongScope({ failure, kind = "this kind", at }: Manifest): Explanation | undefined {
  const { summary } = failure.diagnostic;
  if (summary === "Namespace required") {
    return {
      cause: "its manifest has no namespace",
      why: `Each object of ${kind} is in a namespace. Unlike kubectl, kubernetes_manifest has no default for it.`,
      at: at("metadata"),
      fix: {
        text: 'Add namespace to the metadata of the manifest. kubectl would use "default", or the namespace of its context.',
      },
    };
  }
  if (summary !== "Cluster level resource cannot take namespace") return undefined;
  return {
    cause: "its manifest must not have a namespace",
    why: `An object of ${kind} belongs to the whole cluster. kubectl ignores its namespace, but kubernetes_manifest refuses it.`,
    at: at("metadata", "namespace"),
    fix: { text: "Remove namespace from the metadata of the manifest." },
  };
}

export function refusedManifest(failure: Failure): Explanation | undefined {
  const { model, site, diagnostic } = failure;
  const { summary, detail, address } = diagnostic;
  if (resourceTypeAt(site) !== "kubernetes_manifest" || !address) return undefined;
  const value = model.graph.configured(address, "manifest");
  const kind = textAt(value, "kind");
  const at = (...path: string[]): Pointer => ({ address, path: ["manifest", ...path], logged: diagnostic });
  const manifest = { failure, value, kind, at };

  const [, field, fault] = /^'(\w+)' attribute key is (missing|not allowed)/.exec(detail) ?? [];
  if (field && fault === "missing") return missingField(manifest, field);
  if (field === "status")
    return {
      cause: "its manifest has a status",
      why: "Only the cluster writes the status of an object, so the provider refuses one.",
      at: at("status"),
      fix: { text: "Remove status from the manifest." },
    };
  if (detail.startsWith("can't unmarshal tftypes.String into")) return undecoded(failure);
  if (summary.startsWith("API did not recognize GroupVersionKind")) return wrongApi(manifest);
  const namespace = summary.startsWith("Dry-run failed")
    ? /namespaces "([^"]+)" not found/.exec(detail)?.[1]
    : undefined;
  return namespace ? missingNamespace(manifest, namespace) : wrongScope(manifest);
}
