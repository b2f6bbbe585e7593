// Reaches the cluster of each provider, and makes sure that it is the right one.
import { cached } from "../base/memo.js";
import { isClusterType } from "../catalog/index.js";
import type { Graph } from "../graph/graph.js";
import type { Provider, Providers } from "../graph/providers.js";
import type { Releases } from "../helm/release.js";
import {
  type Environment,
  type Flavour,
  flavourOf,
  NAME_A_CONTEXT,
  settingsOf,
  settingsOfContext,
} from "../kubernetes/connection/settings.js";
import { type Diagnosis, type Unanswered, unanswered } from "../kubernetes/evidence.js";
import { objectsOf } from "../kubernetes/extract.js";
import { providerName } from "../kubernetes/locate.js";
import { creates, type Resource } from "../plan/plan.js";
import { textAt } from "../value/value.js";
import { Client } from "./client.js";
import { type Connection, connectionOf } from "./connection.js";
import type { Hide } from "./credentials.js";
import type { Deadline } from "./deadline.js";
import { Session } from "./session.js";

/** What is known of a plan before any cluster is asked. */
export interface OfflineFacts {
  readonly graph: Graph;
  readonly providers: Providers;
  readonly releases: Releases;
  readonly root: string;
}

/** The contexts that the user named, by provider. The one under "" is for each provider that names no cluster itself. */
export type Contexts = ReadonlyMap<string, string>;

/** A few objects may have been deleted since the plan was made, so one is not enough to go by. */
const WITNESSES = 5;

export const WRONG_CLUSTER = unanswered(
  "its cluster does not have the objects of the state, so it is the wrong cluster or the plan is old",
  "Run this with the same kubeconfig and variables as terraform plan.",
);

/** The new cluster that a provider takes its host from, or that all of its resources wait for. */
function plannedCluster(
  { graph, providers }: OfflineFacts,
  provider: Provider,
  users: readonly Resource[],
): Resource | undefined {
  const sources = providers.addressSources(provider).map(({ address }) => address);
  const isMeant = (cluster: Resource): boolean =>
    sources.includes(cluster.block) || users.every((user) => creates(user) && graph.waitsFor(user, cluster));
  return graph.plan.changes.find((each) => creates(each) && isClusterType(each.type) && isMeant(each));
}

function uidOf({ before }: Resource): string | undefined {
  return textAt(before, "metadata", 0, "uid") ?? textAt(before, "live_uid") ?? textAt(before, "uid");
}

/** Whether the cluster holds the very object of a resource. Gives `undefined` if that cannot be told. */
async function holds(session: Session, resource: Resource): Promise<boolean | undefined> {
  const [object] = objectsOf(resource, resource.before) ?? [];
  if (typeof object?.name !== "string" || typeof object.namespace !== "string") return undefined;
  if (session.serves(object.source.apiVersion, object.kind).state !== "present") return undefined;
  const found = await session.read(object.source.apiVersion, object.kind, object.namespace, object.name);
  if (found.state === "unanswered") return undefined;
  return found.state === "present" && textAt(found.value, "metadata", "uid") === uidOf(resource);
}

export class Contacts {
  private readonly sessions = new Map<string, Promise<Session | Unanswered>>();
  private readonly clients: Client[] = [];

  constructor(
    private readonly contexts: Contexts,
    private readonly env: Environment,
    private readonly deadline: Deadline,
    private readonly hide: Hide,
  ) {}

  /** `resources` are those of the provider, of which there is at least one. */
  async reach(
    basis: OfflineFacts,
    provider: Provider,
    resources: readonly [Resource, ...Resource[]],
  ): Promise<Session | Unanswered> {
    const { graph, providers } = basis;
    if (graph.plan.input !== "plan") return unanswered("there is no plan", "Pass the plan's JSON.");
    const made = plannedCluster(basis, provider, resources);
    if (made) return unanswered(`this plan creates the cluster, as ${made.address}`);
    const connection = this.connectionFor(basis, provider, flavourOf(basis.releases, resources[0]));
    if (connection.state === "unanswered") return connection;
    const session = await cached(this.sessions, JSON.stringify(connection), () => this.open(connection));
    if (session.state === "unanswered") return session;
    const witnesses = resources.filter((each) => uidOf(each) && providers.isCertain(each)).slice(0, WITNESSES);
    const answers = await Promise.all(witnesses.map((each) => holds(session, each)));
    return answers.includes(false) && !answers.includes(true) ? WRONG_CLUSTER : session;
  }

  /** Whether a provider's own settings lead to a cluster, with the variables and files of this machine. */
  diagnose(basis: OfflineFacts, provider: Provider, resources: readonly [Resource, ...Resource[]]): Diagnosis {
    const settings = settingsOf(flavourOf(basis.releases, resources[0]), provider.settings, this.env);
    if (settings.state === "unanswered") return { state: "undecided" };
    const own = connectionOf(settings, basis.root);
    if (own.state === "resolved") return { state: "usable" };
    // A user who names a context says that this machine lacks what the provider will have.
    const isReplaced = this.contexts.has(providerName(provider)) || this.contexts.has("");
    // In a pod, a provider that names no cluster uses the pod's own.
    const usesPod = own.fault?.kind === "no-cluster" && this.env.KUBERNETES_SERVICE_HOST;
    return own.fault && !isReplaced && !usesPod ? { state: "faulty", fault: own.fault } : { state: "undecided" };
  }

  close(): void {
    for (const client of this.clients) client.close();
  }

  private connectionFor({ root }: OfflineFacts, provider: Provider, flavour: Flavour): Connection | Unanswered {
    const ofContext = (name: string): Connection | Unanswered => connectionOf(settingsOfContext(name, this.env), root);
    const named = this.contexts.get(providerName(provider));
    if (named) return ofContext(named);
    const settings = settingsOf(flavour, provider.settings, this.env);
    const own = settings.state === "known" ? connectionOf(settings, root) : settings;
    const fallback = this.contexts.get("");
    return fallback && own.state === "unanswered" && own.remedy === NAME_A_CONTEXT ? ofContext(fallback) : own;
  }

  private open(connection: Connection): Promise<Session | Unanswered> {
    const client = new Client(connection, this.deadline, this.hide);
    this.clients.push(client);
    return Session.open(client, connection);
  }
}
