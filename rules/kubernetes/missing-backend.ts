import type { Release } from "../../src/helm/release.js";
import type { Absence } from "../../src/kubernetes/backends.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { type Route, routeLabel } from "../../src/kubernetes/routes.js";
import { backendsIn } from "../../src/model/backends.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, severityIf, unchecked, willIf } from "../../src/model/rule.js";
import type { Resource } from "../../src/plan/plan.js";
import { hclString } from "../../src/value/format.js";
import { fromCluster } from "../shared/live.js";

type Explanation = Pick<Finding, "why" | "fix" | "related">;

function explainNoMatch(nearest: string | undefined, { namespace }: Route, isFromCluster?: boolean): Explanation {
  const hint = nearest ? ` The nearest is "${nearest}".` : "";
  const text =
    "Correct the name. If something else deploys it later, list it under external.services in .tfplan-lint.yaml.";
  return {
    why: isFromCluster
      ? `Neither the cluster nor the plan has that Service in namespace "${namespace}".${hint}`
      : `This plan creates namespace "${namespace}", and no Service or release there fits the name.${hint}`,
    fix: { text },
  };
}

function explainRemoval({ address, action }: Resource, { object }: Route): Explanation {
  const why =
    action === "delete"
      ? `This plan destroys ${address}, which deletes the Service.`
      : `After this plan's change, ${address} no longer creates it.`;
  return { why, fix: { text: `Remove the route from ${object.label}, or point it at a Service that stays.` } };
}

function explainOtherNamespace(meant: KubeObject | Release, { object }: Route): Explanation {
  const isIngress = object.kind === "Ingress";
  return {
    why: `That name belongs to ${meant.label} in namespace "${meant.namespace}". ${isIngress ? "An Ingress can use only Services in its own namespace" : "A backend with no namespace uses the route's namespace"}.`,
    fix: {
      text: isIngress
        ? "Move the Ingress to that namespace:"
        : "Name that namespace in the backend, and allow it there with a ReferenceGrant:",
      hcl: `namespace = ${hclString(String(meant.namespace))}`,
      perInstance: true,
    },
  };
}

function resourceOf(maker: KubeObject | Release): Resource {
  return "owner" in maker ? maker.owner : maker.resource;
}

function explain(absence: Absence & { readonly isFromCluster?: boolean }, route: Route): Explanation {
  if (absence.cause === "nothing") return explainNoMatch(absence.nearest, route, absence.isFromCluster);
  if (absence.cause === "removed") return explainRemoval(resourceOf(absence.by), route);
  const { meant } = absence;
  const { address } = resourceOf(meant);
  const related = [{ address, label: `creates ${meant.label}` }];
  if (absence.cause === "namespace") return { ...explainOtherNamespace(meant, route), related };
  const why =
    absence.cause === "typo"
      ? `The namespace has no such Service, but it has "${meant.name}".`
      : `The chart of ${address} calls its Service "${meant.name}".`;
  return {
    why,
    fix: { text: "Use that name:", perInstance: true, hcl: `name = ${hclString(String(meant.name))}` },
    related,
  };
}

export const missingBackend = defineRule({
  id: "missing-backend",
  summary: "A route points at a Service that will not exist.",
  severity: "error",
  impact: "silent",

  *check(model) {
    for (const [route, verdict] of backendsIn(model)) {
      const { object, service, namespace } = route;
      if (verdict.state === "undecided") yield unchecked(object.owner.address, verdict.reason, verdict.remedy);
      if (verdict.state !== "missing") continue;
      yield {
        severity: severityIf(verdict.certain),
        title: `${object.label} ${willIf(verdict.certain)} send ${routeLabel(route)} to a missing Service "${service}"`,
        at: fieldPointer(object, route.at.service, undefined, String(service)),
        ...explain(verdict, route),
        evidence: verdict.isFromCluster ? fromCluster(`Service ${namespace}/${service} was not found`) : [],
        key: `${namespace}/${service}`,
      };
    }
  },
});
