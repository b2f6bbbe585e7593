// The questions of one plan to its clusters, in two rounds: before its charts are rendered, and after.
import { indexBy } from "../base/memo.js";
import type { Provider } from "../graph/providers.js";
import type { Release } from "../helm/release.js";
import type { External } from "../kubernetes/backends.js";
import type { Cluster } from "../kubernetes/cluster.js";
import type { Environment } from "../kubernetes/connection/settings.js";
import {
  type Admission,
  type Contact,
  type Diagnosis,
  type Evidence,
  type History,
  type Lookup,
  type Unanswered,
  unanswered,
} from "../kubernetes/evidence.js";
import { isKubernetesType } from "../kubernetes/extract.js";
import { KubeObject } from "../kubernetes/object.js";
import { routesIn } from "../kubernetes/routes.js";
import { type UnsentAttribute, unsentAttributesOf } from "../kubernetes/unsent.js";
import { applies, creates, type Resource } from "../plan/plan.js";
import { at, listAt, textAt, type Value } from "../value/value.js";
import { additionOf } from "./additions.js";
import { Changes } from "./changes.js";
import { type Contacts, type OfflineFacts, WRONG_CLUSTER } from "./contacts.js";
import { DryRuns } from "./dry-runs.js";
import { newControls } from "./excuses.js";
import { historyOf } from "./history.js";
import { Session } from "./session.js";
import { lookupOf } from "./status.js";

function isDefaultClass(storageClass: Value): boolean {
  const keys = ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];
  return keys.some((key) => at(storageClass, "metadata", "annotations", key) === "true");
}

/** The namespace that `create_namespace` sends. */
function namespaceOf({ resource, namespace }: Release): KubeObject {
  const content = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels: { name: namespace } } };
  return new KubeObject({ owner: resource, origin: "chart", apiVersion: "v1", kind: "Namespace", content });
}

function sentObjects({ after, patches }: Cluster): KubeObject[] {
  const additions = patches.flatMap((resource) => additionOf(resource) ?? []);
  // An upgrade does not look at `crds/`.
  const isSent = ({ owner, isInCrdsFolder }: KubeObject): boolean => (isInCrdsFolder ? creates(owner) : applies(owner));
  return [...after.objects, ...after.hooks, ...additions].filter(isSent);
}

export class Inquiry {
  readonly contacts = new Map<Provider, Session | Unanswered>();
  readonly installed = new Map<Resource, Lookup<History>>();
  readonly targets = new Map<Resource, Lookup<History>>();
  private readonly diagnoses = new Map<Provider, Diagnosis>();

  constructor(
    private readonly basis: OfflineFacts,
    private readonly env: Environment,
  ) {}

  /** The first round: who the clusters are, what they serve, and what Helm has installed. */
  async open(contacts: Contacts, present: readonly Resource[]): Promise<void> {
    const { basis } = this;
    const relevant = present.filter(({ type, deposed }) => isKubernetesType(type) && !deposed);
    const byProvider = indexBy(relevant, (resource) => basis.providers.of(resource));
    await Promise.all(
      [...byProvider].map(async ([provider, resources]) => {
        this.diagnoses.set(provider, contacts.diagnose(basis, provider, resources));
        const contact = await contacts.reach(basis, provider, resources);
        const isRight = contact.state !== "reached" || (await this.readReleases(contact, provider, resources));
        this.contacts.set(provider, isRight ? contact : WRONG_CLUSTER);
      }),
    );
  }

  /** The second round: the objects that the model asks about, and the dry runs. */
  async ask(cluster: Cluster, external: External, hideSecretsIn: (object: Value) => void): Promise<Evidence> {
    const changes = new Changes(this.basis.graph, cluster);
    const dryRuns = new DryRuns(changes, external, this.targets, hideSecretsIn);
    const namespaces = await Promise.all(cluster.after.releases.map((release) => this.askNamespace(dryRuns, release)));
    const sent = [...namespaces.flatMap((each) => each ?? []), ...sentObjects(cluster)];
    const [answers, hasDefaultClass] = await Promise.all([
      Promise.all(sent.map((object) => this.askAdmission(dryRuns, object))),
      this.askDefaultClass(cluster, sent),
      this.readBackends(cluster),
    ]);
    const order = new Map(sent.map((object, index) => [object, index]));
    const placeOf = ({ object }: { object?: KubeObject }): number => (object ? (order.get(object) ?? 0) : -1);
    return {
      contactOf: (resource) => this.contactOf(resource),
      diagnosisOf: (resource) => this.diagnoses.get(this.basis.providers.of(resource)) ?? { state: "undecided" },
      installed: this.installed,
      targets: this.targets,
      admissions: new Map(answers.flatMap((each) => (each ? [each] : []))),
      // The answers come in any order, and a report must not.
      lacks: dryRuns.lacks.sort((a, b) => placeOf(a) - placeOf(b) || a.user.address.localeCompare(b.user.address)),
      definitions: dryRuns.definitions,
      hasDefaultClass,
      newControls: newControls(changes),
    };
  }

  private contactOf(resource: Resource): Contact {
    return this.contacts.get(this.basis.providers.of(resource)) ?? unanswered("it is not a Kubernetes provider");
  }

  private sessionOf(resource: Resource): Session | undefined {
    const contact = this.contactOf(resource);
    return contact instanceof Session ? contact : undefined;
  }

  /** Gives false if the cluster has none of the releases in the state. They have no UID to compare. */
  private async readReleases(session: Session, provider: Provider, resources: readonly Resource[]): Promise<boolean> {
    const { releases, providers } = this.basis;
    const driver = textAt(provider.settings, "helm_driver") ?? (this.env.HELM_DRIVER || "secret");
    const read = async (release: Release | undefined): Promise<Lookup<History> | undefined> => {
      if (!release) return undefined;
      const { name, namespace } = release;
      if (typeof name !== "string" || typeof namespace !== "string")
        return unanswered("its name or namespace is not known until apply");
      return historyOf(session.client, driver, namespace, name);
    };
    const found = await Promise.all(
      resources.map(async (resource) => {
        const installed = await read(releases.before.get(resource));
        const target = creates(resource) ? await read(releases.after.get(resource)) : installed;
        return { resource, installed, target };
      }),
    );
    const states = found
      .filter(({ resource }) => providers.isCertain(resource))
      .map(({ installed }) => installed?.state);
    if (states.includes("absent") && !states.includes("present")) return false;
    for (const { resource, installed, target } of found) {
      if (installed) this.installed.set(resource, installed);
      if (target && applies(resource)) this.targets.set(resource, target);
    }
    return true;
  }

  /** Helm stores its record in the release's namespace, whatever the chart holds. Gives the namespace if Helm creates it. */
  private async askNamespace(dryRuns: DryRuns, release: Release): Promise<KubeObject | undefined> {
    const { resource, namespace, attributes } = release;
    const session = creates(resource) ? this.sessionOf(resource) : undefined;
    if (!session || typeof namespace !== "string") return undefined;
    if ((await session.namespace(namespace)).state !== "absent") return undefined;
    if (at(attributes, "create_namespace") === true) return namespaceOf(release);
    dryRuns.lack({ what: "namespace", name: namespace }, resource);
    return undefined;
  }

  private async askAdmission(dryRuns: DryRuns, object: KubeObject): Promise<[KubeObject, Admission] | undefined> {
    const session = this.sessionOf(object.owner);
    return session && [object, await dryRuns.admission(session, object)];
  }

  /** Only a typed claim with no class needs the answer, as the provider cannot say that it wants none. */
  private async askDefaultClass({ after }: Cluster, sent: readonly KubeObject[]): Promise<boolean | undefined> {
    const lacksClass = ({ onlyIfEmpty, value }: UnsentAttribute): boolean => onlyIfEmpty && !textAt(value);
    const user = sent.find((object) => creates(object.owner) && unsentAttributesOf(object).some(lacksClass));
    const session = user && this.sessionOf(user.owner);
    if (!session) return undefined;
    const stored = lookupOf(await session.client.list(["apis", "storage.k8s.io", "v1", "storageclasses"]));
    if (stored.state !== "present") return undefined;
    const planned = after.ofType("StorageClass").map(({ body }) => body);
    return [...listAt(stored.value), ...planned].some(isDefaultClass);
  }

  private async readBackends({ after }: Cluster): Promise<void> {
    const reads: unknown[] = [];
    for (const { object, namespace, service, isAction } of routesIn(after)) {
      if (isAction || typeof namespace !== "string" || typeof service !== "string") continue;
      if (!after.find("Service", namespace, service))
        reads.push(this.sessionOf(object.owner)?.read("v1", "Service", namespace, service));
    }
    await Promise.all(reads);
  }
}
