import { adoptionBy, deletesObject } from "../../src/catalog/effects.js";
import type { Release } from "../../src/helm/release.js";
import type { Cluster } from "../../src/kubernetes/cluster.js";
import type { History } from "../../src/kubernetes/evidence.js";
import {
  defineRule,
  type Finding,
  type Model,
  type Outcome,
  severityIf,
  unchecked,
  willIf,
} from "../../src/model/rule.js";
import { creates } from "../../src/plan/plan.js";
import { at } from "../../src/value/value.js";
import { importBlock } from "../shared/adoption.js";
import { fromCluster } from "../shared/live.js";

/** An operation that is younger than this may still be running, and be over before the apply. */
const MAY_RUN_MINUTES = 30;

function evidenceOf({ namespace, name }: Release, { revision, status }: History): string[] {
  return fromCluster(`release ${namespace}/${name} is at revision ${revision}, with status ${status}`);
}

/** Whether a plan of the run uninstalls the release that has the name today, or deletes its namespace. */
function isFreed(cluster: Cluster, { name, namespace }: Release): boolean {
  return [cluster, ...cluster.lookalikes].some(({ before }) => {
    const holders = before.releasesNamed(String(name)).filter((each) => each.namespace === namespace);
    const home = before.find("Namespace", "", String(namespace));
    return holders.some(({ resource }) => deletesObject(resource)) || (home !== undefined && deletesObject(home.owner));
  });
}

function taken({ before }: Cluster, release: Release, history: History): Finding | undefined {
  const { resource, attributes, label, name, namespace } = release;
  const isOver = history.status === "failed" || history.status === "uninstalled";
  if (isOver && at(attributes, "replace") === true) return undefined;
  const identity = { name: String(name), releaseNamespace: String(namespace) };
  return {
    title: `Apply will fail to install ${label}, because its name is taken in namespace "${namespace}"`,
    at: { address: resource.address, path: ["name"] },
    why: "The cluster has a release of that name, and Helm does not use a name twice in one namespace.",
    evidence: evidenceOf(release, history),
    fix:
      history.status === "deployed"
        ? {
            text: "Choose another name, or import the release:",
            hcl: importBlock(resource, identity),
            perInstance: true,
          }
        : { text: `Remove what is left of it: helm uninstall ${name} --namespace ${namespace}`, perInstance: true },
    key: "taken",
    // The offline rules know a name that another resource of the plan has.
    mayRepeat: before.releasesNamed(String(name)).some((each) => each.namespace === namespace),
  };
}

function stuck(release: Release, history: History): Finding | undefined {
  const { resource, label, name, namespace } = release;
  const isPending = history.status.startsWith("pending-");
  if (!isPending && history.installed) return undefined;
  const certain = !isPending || Date.now() - history.startedAt > MAY_RUN_MINUTES * 60_000;
  const command = `helm ${history.installed ? "rollback" : "uninstall"} ${name} --namespace ${namespace}`;
  return {
    severity: severityIf(certain),
    title: `Apply ${willIf(certain)} fail to upgrade ${label}, which is stuck in "${history.status}"`,
    at: { address: resource.address, path: ["name"] },
    why: isPending
      ? `The cluster shows an operation that has not ended, and Helm does not start a second one.${certain ? "" : " This assumes that it is not still running."}`
      : "The cluster has no deployed revision of it, and Helm needs one to upgrade from.",
    evidence: evidenceOf(release, history),
    fix: { text: `Make sure that no other Helm command is running on it, then run: ${command}`, perInstance: true },
    key: "stuck",
  };
}

function judge({ graph }: Model, cluster: Cluster, release: Release): Outcome | undefined {
  const { resource } = release;
  const history = cluster.live?.targets.get(resource);
  if (!history || history.state === "absent" || (creates(resource) && isFreed(cluster, release))) return undefined;
  if (history.state === "unanswered")
    return unchecked(resource.address, `Helm's record of it was not read, because ${history.reason}.`, history.remedy);
  const installs = creates(resource) && !adoptionBy(resource);
  const finding = installs ? taken(cluster, release, history.value) : stuck(release, history.value);
  const script = cluster.scripts
    .flatMap(({ address }) => graph.instancesOf(address))
    .find((each) => creates(each) && graph.waitsFor(resource, each) !== false);
  if (!finding || !script) return finding;
  return unchecked(
    resource.address,
    `Another release blocks it, but a provisioner of ${script.address} may remove that first.`,
  );
}

export const helmReleaseBlocked = defineRule({
  id: "helm-release-blocked",
  summary: "A release's name is taken in the cluster, or the release is stuck.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const cluster of model.clusters.all) {
      for (const release of cluster.live ? cluster.after.releases : []) {
        const outcome = judge(model, cluster, release);
        if (outcome) yield outcome;
      }
    }
  },
});
