import { cached } from "../base/memo.js";
import { isTypo, nearest, nearName } from "../base/nearest.js";
import type { Release } from "../helm/release.js";
import { mayEqual } from "../value/holes.js";
import { at, isUnknown, listAt, unknownIn, type Value } from "../value/value.js";
import type { Cluster, Contents } from "./cluster.js";
import { KubeObject } from "./object.js";
import { isGuessAt, isNamedAfter, likelyMaker } from "./release-names.js";
import type { Route } from "./routes.js";

/** Why a backend's Service will not exist. */
export type Absence =
  | { readonly cause: "removed"; readonly by: KubeObject | Release }
  | { readonly cause: "typo" | "chart-name"; readonly meant: KubeObject }
  | { readonly cause: "namespace"; readonly meant: KubeObject | Release }
  | { readonly cause: "nothing"; readonly nearest: string | undefined };

type NearMiss = Extract<Absence, { meant: unknown }>;

export type Verdict =
  | { readonly state: "found"; readonly service?: KubeObject }
  | {
      readonly state: "wrong-port";
      readonly service: KubeObject;
      readonly ports: readonly Value[];
      /** The Service is in a cluster that is only taken to be the route's. */
      readonly isInOtherPlan?: boolean;
      /** The Service is in no plan, and was read from the real cluster. */
      readonly isFromCluster?: boolean;
    }
  | ({ readonly state: "missing"; readonly certain: boolean; readonly isFromCluster?: boolean } & Absence)
  | { readonly state: "undecided"; readonly reason: string; readonly remedy?: string };

/** What the user says exists outside the plan. */
export interface External {
  hasService(namespace: string, name: string): boolean;
  hasNamespace(name: string): boolean;
  /** Whether the cluster serves a custom kind. */
  hasKind(apiVersion: string, kind: string): boolean;
}

/** Custom kinds that are known not to make Services or pods. */
const INERT =
  /Route$|Monitor$|Rule$|Policy$|Issuer$|Secret(Store|ProviderClass)?$|^(Certificate|Middleware|BackendConfig|FrontendConfig|ManagedCertificate|ReferenceGrant|VirtualService|TargetGroupBinding|ScaledObject)$/;
/** Custom kinds that deploy anything, anywhere. */
const DEPLOYERS = [
  "Application.argoproj.io",
  "ApplicationSet.argoproj.io",
  "HelmRelease.helm.toolkit.fluxcd.io",
  "Kustomization.kustomize.toolkit.fluxcd.io",
  "HelmChart.helm.cattle.io",
];
const DECLARE =
  "If it comes from elsewhere, list it under external.services in .tfplan-lint.yaml, or pass that plan too.";

const RENDER = "Make its chart available, so that it can be rendered.";

const operators = new WeakMap<Contents, Map<string, KubeObject | null>>();

/** A custom resource whose operator may add objects to a namespace. */
export function operatorIn(contents: Contents, namespace: string): KubeObject | undefined {
  const find = (): KubeObject | null =>
    contents.within(namespace).find(({ builtIn, kind }) => !builtIn && !INERT.test(kind)) ??
    DEPLOYERS.map((type) => contents.ofType(type)[0]).find(Boolean) ??
    null;
  const byNamespace = cached(operators, contents, () => new Map<string, KubeObject | null>());
  return cached(byNamespace, namespace, find) ?? undefined;
}

function undecided(reason: string, remedy?: string): Verdict {
  return { state: "undecided", reason, remedy };
}

function judgePort(service: KubeObject, { port }: Route): Verdict {
  const spec = at(service.body, "spec");
  const ports = listAt(spec, "ports");
  if (port === null || at(spec, "type") === "ExternalName") return { state: "found", service };
  const field = /^\d+$/.test(String(port)) ? "port" : "name";
  const offered = ports.map((each) => at(each, field) ?? null);
  if (offered.some((each) => String(each) === String(port)) && !isUnknown(port)) return { state: "found", service };
  if (
    isUnknown(port) ||
    isUnknown(at(spec, "ports")) ||
    unknownIn(offered) ||
    service.source.doubtful ||
    (service.mayBePatch && ports.length === 0)
  ) {
    return undecided(`The ports of ${service.label}, or the one asked for, are not known until apply.`);
  }
  return { state: "wrong-port", service, ports };
}

/** The other clusters that may be this one. Two plans that both own a namespace are for different clusters. */
export function suppliers(cluster: Cluster, namespace: string): Cluster[] {
  const owns = ({ after }: Cluster): boolean => after.find("Namespace", "", namespace)?.owner.mode === "managed";
  return [cluster, ...cluster.lookalikes.filter((other) => !(owns(cluster) && owns(other)))];
}

function removal({ before, after }: Cluster, namespace: string, name: string): KubeObject | Release | undefined {
  const service = before.find("Service", namespace, name);
  if (service) return service;
  const stays = (release: Release): boolean =>
    after.releasesNamed(String(release.name)).some((other) => other.namespace === release.namespace);
  return before
    .releasesIn(namespace)
    .find(
      (release) =>
        release.resource.action !== "no-op" &&
        before.unrendered.has(release) &&
        isNamedAfter(release, name) &&
        !stays(release),
    );
}

/** Among more names than this, one is always near by chance. So none is offered, and the finding is less certain. */
const MOST_NAMES = 500;

function comparable<T>(named: readonly T[]): readonly T[] {
  return named.length > MOST_NAMES ? [] : named;
}

function nearMiss({ after }: Cluster, namespace: string, name: string): NearMiss | undefined {
  const services = comparable(after.ofType("Service", namespace)).filter(
    (service) => typeof service.name === "string" && service.checkable,
  );
  const closest = (candidates: KubeObject[]): KubeObject | undefined => {
    const best = nearest(
      name,
      candidates.map((each) => String(each.name)),
    );
    return candidates.find((each) => each.name === best);
  };
  const guessed = closest(
    services.filter((each) => each.source.release && isGuessAt(each.source.release, String(each.name), name)),
  );
  if (guessed) return { cause: "chart-name", meant: guessed };
  const elsewhere =
    after.named("Service", name)[0] ?? after.releasesNamed(name).find((release) => after.unrendered.has(release));
  if (elsewhere) return { cause: "namespace", meant: elsewhere };
  const misspelt = closest(services.filter((each) => isTypo(name, String(each.name))));
  return misspelt && { cause: "typo", meant: misspelt };
}

/** A Service that a route names, and that no plan of the run describes. */
interface Sought {
  readonly cluster: Cluster;
  readonly route: Route;
  readonly namespace: string;
  readonly name: string;
  /** How a message names it. */
  readonly label: string;
  /** What the clusters that may supply it hold after the apply. */
  readonly sources: readonly Contents[];
  /** The releases of its namespace whose objects are not all known. */
  readonly unrendered: readonly Release[];
}

/** Why the Service may be in the plan after all. */
function hiddenInPlan({ cluster, namespace, name, label, sources, unrendered }: Sought): Verdict | undefined {
  const maker = likelyMaker(unrendered, name);
  if (maker) return undecided(`${label} may come from ${maker.label}, whose objects are not all known.`, RENDER);
  const hook = sources.map((contents) => contents.findHook("Service", namespace, name)).find(Boolean);
  if (hook) return undecided(`${label} comes from a hook of ${hook.owner.address}, which may delete it again.`);
  const unnamed = sources.flatMap((contents) => contents.unidentified("Service", namespace));
  const vague =
    unnamed.find((each) => mayEqual(each.name, name))?.owner ?? sources.flatMap(({ unreadable }) => unreadable)[0];
  if (vague) return undecided(`${label} may be the object of ${vague.address}, which is not known until apply.`);
  if (!cluster.complete)
    return undecided(`${label} is not in this plan, which leaves resources out.`, "Lint a complete plan.");
  return undefined;
}

/** What can add Services to a namespace that no plan shows. */
interface Outsiders {
  readonly operator: KubeObject | undefined;
  /** The unrendered releases of other namespaces whose values name this one. */
  readonly visitors: readonly (KubeObject | Release)[];
  readonly script: { readonly address: string } | undefined;
}

function fromOutsider(
  { name, label }: Sought,
  { operator, visitors, script }: Outsiders,
  miss: NearMiss | undefined,
): Verdict | undefined {
  if (operator && (typeof operator.name !== "string" || name.includes(operator.name) || miss?.cause !== "chart-name"))
    return undecided(`${label} may be made by the operator of ${operator.label}.`, DECLARE);
  // Such a release explains a name, unless the plan shows where else the name came from.
  if (visitors[0] && (!miss || visitors.includes(miss.meant)))
    return undecided(`${label} may come from ${visitors[0].label}, whose values name that namespace.`, RENDER);
  if (script && !miss) return undecided(`${label} may come from a provisioner of ${script.address}.`, DECLARE);
  return undefined;
}

/** `whole` says that the plan shows all that it puts in the namespace. */
function neverMade(sought: Sought, miss: NearMiss | undefined, whole: boolean, external: External): Verdict {
  const { cluster, route, namespace, name, label, unrendered } = sought;
  const isExternal = external.hasNamespace(namespace);
  if (cluster.newNamespace(namespace) && !isExternal) {
    if (miss) return { state: "missing", certain: whole, ...miss };
    const others = comparable([...cluster.after.ofType("Service", namespace), ...unrendered]);
    const names = others.flatMap((each) => (typeof each.name === "string" ? each.name : []));
    return { state: "missing", certain: false, cause: "nothing", nearest: nearName(name, names) };
  }
  // In a namespace that may hold anything, only a name that was plainly taken from this plan counts.
  const mayBeNew = cluster.namespaceMakers(namespace).length > 0 && !isExternal;
  if (miss && (mayBeNew || (miss.cause === "chart-name" && route.object.owner.action !== "no-op")))
    return { state: "missing", certain: false, ...miss };
  return undecided(`${label} is not in the plan, and its namespace may hold more than the plan shows.`, DECLARE);
}

function judgeAbsence(sought: Sought, external: External): Verdict {
  const { cluster, route, namespace, name, sources, unrendered } = sought;
  const operator = sources.map((contents) => operatorIn(contents, namespace)).find(Boolean);
  const visitors = sources.flatMap((contents) => contents.releasesReaching(namespace));
  const [script] = cluster.scripts;
  const whole = unrendered.length + visitors.length === 0 && !script && !operator && !route.object.source.doubtful;
  const by = removal(cluster, namespace, name);
  if (by && operator?.owner.action !== "create")
    return { state: "missing", certain: whole && "kind" in by, cause: "removed", by };
  const miss = nearMiss(cluster, namespace, name);
  return fromOutsider(sought, { operator, visitors, script }, miss) ?? neverMade(sought, miss, whole, external);
}

/** What the real cluster shows of a Service that no plan describes, under --live. */
function judgeSeen(sought: Sought, offline: Verdict): Verdict | undefined {
  const { cluster, route, namespace, name } = sought;
  const contact = cluster.live?.contactOf(route.object.owner);
  const seen = contact?.state === "reached" ? contact.seen("v1", "Service", namespace, name) : undefined;
  if (!seen || (offline.state === "missing" && offline.cause === "removed")) return undefined;
  if (seen.state === "unanswered")
    return offline.state === "undecided"
      ? undecided(`${sought.label} is not in the plan, and was not read as ${seen.reason}.`, seen.remedy)
      : undefined;
  return seen.state === "present" ? judgePresent(sought, seen.value) : judgeAbsent(sought, offline);
}

/** The cluster has the Service. Its ports count, unless something unread in the plan may change them. */
function judgePresent(sought: Sought, content: Value): Verdict | undefined {
  const { route } = sought;
  const source = { owner: route.object.owner, origin: "manifest", apiVersion: "v1", kind: "Service", content } as const;
  const verdict = judgePort(new KubeObject(source), route);
  if (verdict.state === "wrong-port")
    return hiddenInPlan(sought) === undefined ? { ...verdict, isFromCluster: true } : undefined;
  return verdict.state === "found" ? { state: "found" } : verdict;
}

/** The cluster lacks the Service, so it is missing unless this apply may still bring it. */
function judgeAbsent(sought: Sought, offline: Verdict): Verdict | undefined {
  const { cluster, route, namespace, name, sources } = sought;
  const mayArrive =
    hiddenInPlan(sought) !== undefined ||
    cluster.scripts.length > 0 ||
    sources.some((contents) => operatorIn(contents, namespace) ?? contents.releasesReaching(namespace)[0]);
  if (mayArrive) return undefined;
  if (offline.state === "missing") return { ...offline, isFromCluster: true };
  const miss = nearMiss(cluster, namespace, name) ?? { cause: "nothing", nearest: undefined };
  const certain = sought.unrendered.length === 0 && !route.object.source.doubtful;
  return { state: "missing", certain, isFromCluster: true, ...miss };
}

/** Several plans may each have the Service, as environments do. Then the port is wrong only if it is wrong in all. */
function judgeSupplied(services: readonly KubeObject[], route: Route): Verdict | undefined {
  const verdicts = services.map((service) => judgePort(service, route));
  const verdict = verdicts.find(({ state }) => state !== "wrong-port") ?? verdicts[0];
  return verdict?.state === "wrong-port" ? { ...verdict, isInOtherPlan: true } : verdict;
}

/** Whether a route's Service and port exist after the apply. Absent from the plan is not absent from the cluster. */
export function judgeBackend(cluster: Cluster, route: Route, external: External): Verdict {
  const { service: name, namespace } = route;
  if (route.isAction) return { state: "found" };
  if (typeof name !== "string" || typeof namespace !== "string")
    return undecided("A backend's name or namespace is not known until apply.");
  const own = cluster.after.find("Service", namespace, name);
  if (own) return judgePort(own, route);

  const sources = suppliers(cluster, namespace).map(({ after }) => after);
  const supplied = sources.flatMap((contents) => contents.find("Service", namespace, name) ?? []);
  const verdict = judgeSupplied(supplied, route);
  if (verdict) return verdict;
  if (external.hasService(namespace, name) || (namespace === "default" && name === "kubernetes"))
    return { state: "found" };

  const unrendered = sources.flatMap((contents) =>
    contents.releasesIn(namespace).filter((release) => contents.unrendered.has(release)),
  );
  const sought = { cluster, route, namespace, name, label: `Service "${namespace}/${name}"`, sources, unrendered };
  const offline = hiddenInPlan(sought) ?? judgeAbsence(sought, external);
  return judgeSeen(sought, offline) ?? offline;
}
