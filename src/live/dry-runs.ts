// Puts each object that the apply sends to the cluster.

import { cached, indexBy, once } from "../base/memo.js";
import { CURRENT_MINOR, isBuiltIn, minorOf } from "../kubernetes/apis.js";
import type { External } from "../kubernetes/backends.js";
import {
  type Admission,
  type History,
  type Lookup,
  type Need,
  type ServedKind,
  type Unanswered,
  type UnmetNeed,
  unanswered,
} from "../kubernetes/evidence.js";
import { ownedObjects } from "../kubernetes/extract.js";
import type { KubeObject } from "../kubernetes/object.js";
import { schemaOf } from "../kubernetes/schema/built-in.js";
import { creates, type Resource } from "../plan/plan.js";
import type { Schema } from "../value/schema.js";
import { at, listAt, textAt, type Value } from "../value/value.js";
import { isAddition } from "./additions.js";
import { bodyOf } from "./bodies.js";
import type { Changes } from "./changes.js";
import type { Reply } from "./client.js";
import { excuseFor } from "./excuses.js";
import type { Session } from "./session.js";
import { existsAlready, lacksNamespace, refusalOf } from "./status.js";
import { Suppliers } from "./supply.js";
import { mayBeLeftOut } from "./typed-doubts.js";
import {
  adopts,
  applyRequest,
  createRequest,
  type ObjectToSend,
  releaseOwning,
  serverSideOptions,
  updateRequest,
} from "./writes.js";

const ADMITTED: Admission = { state: "admitted" };
const UNKNOWN_PARTS = unanswered("a part of it is not known until apply");

/** Where an object goes, and as what. */
interface Place extends Omit<ObjectToSend, "body"> {
  readonly state: "placed";
  /** A hook, or a CRD from `crds/`. Helm creates these, and never updates them. */
  readonly isUnowned: boolean;
}

function schemaIn(definition: Value, apiVersion: string): Schema | undefined {
  const version = listAt(definition, "spec", "versions").find((each) => apiVersion.endsWith(`/${at(each, "name")}`));
  return at(version, "schema", "openAPIV3Schema") as Schema | undefined;
}

export class DryRuns {
  readonly lacks: UnmetNeed[] = [];
  readonly definitions = new Map<string, Value>();
  private readonly supply: Suppliers;
  private readonly hooks: ReadonlySet<KubeObject>;
  private readonly manifests = new Map<Resource, ReadonlyMap<string, readonly KubeObject[]>>();

  constructor(
    private readonly changes: Changes,
    private readonly external: External,
    private readonly histories: ReadonlyMap<Resource, Lookup<History>>,
    /** Takes an object that a message of the server may quote. */
    private readonly hideSecretsIn: (object: Value) => void,
  ) {
    this.supply = new Suppliers(changes);
    this.hooks = new Set(changes.cluster.after.hooks);
  }

  /** Records that the cluster lacks something, unless it may be there by the time that it is needed. */
  lack(need: Need, user: Resource, object?: KubeObject): Admission {
    const isNamespace = need.what === "namespace";
    const what = isNamespace ? `namespace "${need.name}"` : `the kind ${need.kind}`;
    // Helm stores its record before it creates anything, so a chart cannot bring its release's namespace.
    const maker = this.supply.maker(need, object ? undefined : user);
    if (maker) return unanswered(`${what} is not there until ${maker.address} adds it`);
    const hidden = this.supply.hiddenMaker(need, user);
    if (hidden) return unanswered(`${what} is not there, and ${hidden.address} may add it`);
    if (isNamespace ? this.external.hasNamespace(need.name) : this.external.hasKind(need.apiVersion, need.kind))
      return unanswered(`${what} is not there yet, though it is listed as external`);
    this.lacks.push({ need, user, object, unless: this.supply.foreignMaker(user) });
    return { state: "blocked" };
  }

  async admission(session: Session, object: KubeObject): Promise<Admission> {
    if (object.source.doubtful) return unanswered("the render cannot tell whether the chart creates it");
    const place = await this.place(session, object);
    if (place.state !== "placed") return place;
    const { served, namespace, isUnowned, schema } = place;
    const body = bodyOf(object, { graph: this.changes.graph, namespace, isUnowned, schema });
    const parcel = body && { ...place, body };
    // Most objects are new and get through, which takes this one request.
    const isPosted = parcel && this.isNew(place) && !serverSideOptions(object);
    const created = isPosted ? await session.client.dryRun(createRequest(parcel)) : undefined;
    if (created?.state === "ok") return ADMITTED;
    if (created && lacksNamespace(created))
      return this.lack({ what: "namespace", name: namespace }, object.owner, object);

    const current: Lookup<Value> =
      typeof object.name === "string"
        ? await session.read(served.apiVersion, served.kind, namespace, object.name)
        : { state: "absent" };
    if (current.state === "unanswered") return current;
    if (current.state === "present" && !this.isMadeAnew(place, current.value))
      return this.update(session, place, parcel, current.value);
    if (isAddition(object)) return unanswered("the object that it adds to is not there yet, or will be recreated");
    return parcel ? this.create(session, parcel, current.state === "present", created) : UNKNOWN_PARTS;
  }

  private async place(session: Session, object: KubeObject): Promise<Place | Admission> {
    const { owner, kind, source } = object;
    const served = session.serves(source.apiVersion, kind);
    if (served.state === "unanswered") return served;
    if (served.state === "absent") {
      if (object.builtIn && this.changes.cluster.minor !== minorOf(session.version))
        return unanswered(`the cluster does not serve ${kind} today, and will run another version`);
      return this.lack({ what: "kind", apiVersion: source.apiVersion, kind }, owner, object);
    }
    const namespace = served.value.namespaced ? object.namespace || "default" : "";
    if (typeof namespace !== "string") return unanswered("its namespace is not known until apply");
    if (namespace && (await session.namespace(namespace)).state === "absent")
      return this.lack({ what: "namespace", name: namespace }, owner, object);
    const schema = await this.schemaFor(session, object, served.value);
    if (typeof schema !== "function") return schema;
    const isUnowned = this.hooks.has(object) || object.isInCrdsFolder || (source.origin === "chart" && !source.release);
    return { state: "placed", object, served: served.value, namespace, schema, isUnowned };
  }

  private async schemaFor(
    session: Session,
    { type }: KubeObject,
    served: ServedKind,
  ): Promise<Place["schema"] | Unanswered> {
    const { apiVersion, kind } = served;
    if (isBuiltIn(apiVersion)) return once(() => schemaOf(apiVersion, kind, minorOf(session.version) ?? CURRENT_MINOR));
    const definition = await session.definition(served);
    if (definition.state === "unanswered") return definition;
    if (definition.state === "absent")
      return unanswered(`an extension server handles "${apiVersion}", and may treat a dry run as a real write`);
    this.definitions.set(type, definition.value);
    return () => schemaIn(definition.value, apiVersion);
  }

  /** The object as its resource last sent it, from the state or from Helm's record. */
  private previous({ object, namespace }: Place): KubeObject | undefined {
    const { owner, id, source } = object;
    const { release } = source;
    if (!release) return this.changes.cluster.before.withId(id).find((each) => each.owner === owner);
    const manifest = cached(this.manifests, owner, () => {
      const history = this.histories.get(owner);
      const upgrades = owner.action === "update" || at(owner.after, "upgrade_install") === true;
      const objects = (upgrades && history?.state === "present" && history.value.installed?.objects) || [];
      const owned = ownedObjects(release, { state: "rendered", objects, settled: true });
      return indexBy(owned, ({ type, name }) => `${type} ${name}`);
    });
    return manifest.get(`${object.type} ${object.name}`)?.find((each) => !namespace || each.namespace === namespace);
  }

  private isNew(place: Place): boolean {
    const { owner, source } = place.object;
    return source.origin === "chart" ? place.isUnowned || !this.previous(place) : creates(owner);
  }

  /** Whether the object that is there today is out of the way before this one is created. */
  private isMadeAnew({ object, namespace, isUnowned }: Place, current: Value): boolean {
    const { changes } = this;
    if (isUnowned) return true;
    const owners = listAt(current, "metadata", "ownerReferences");
    return Boolean(
      changes.deletion(object.kind, namespace, object.name) ??
        changes.deletion("Namespace", "", namespace) ??
        owners.find((each) => changes.deletion(textAt(each, "kind") ?? "", namespace, at(each, "name"))),
    );
  }

  private async create(
    session: Session,
    parcel: ObjectToSend,
    isThere: boolean,
    sent: Reply | undefined,
  ): Promise<Admission> {
    const { object, namespace } = parcel;
    // An apply would meet the object that is there today.
    const options = isThere ? undefined : serverSideOptions(object);
    const reply =
      sent ?? (await session.client.dryRun(options ? applyRequest(parcel, options) : createRequest(parcel)));
    // The server looks for the name last, after validation and admission.
    if (isThere && existsAlready(reply)) return ADMITTED;
    if (lacksNamespace(reply)) return this.lack({ what: "namespace", name: namespace }, object.owner, object);
    return this.judge(session, parcel, reply);
  }

  private async update(
    session: Session,
    place: Place,
    parcel: ObjectToSend | undefined,
    current: Value,
  ): Promise<Admission> {
    const { object } = place;
    const history = this.histories.get(object.owner);
    const isUpgrade = object.source.release && object.owner.action === "update";
    if (isUpgrade && history?.state === "unanswered") return history;
    if (this.isNew(place) && !adopts(object, current)) return this.taken(object, current);
    if (!parcel) return UNKNOWN_PARTS;
    const request = updateRequest(parcel, current, this.previous(place)?.fullBody);
    if (!request) return ADMITTED;
    return this.judge(session, parcel, await session.client.dryRun(request), current);
  }

  private taken(object: KubeObject, current: Value): Admission {
    const { changes } = this;
    const { owner, name, source } = object;
    if (source.release && [source.release.name, source.release.namespace].some((each) => typeof each !== "string"))
      return unanswered("it is there already, and the name of its release is not known until apply");
    // Helm adopts an object once another resource has marked it as the release's own.
    const sharer = changes
      .named(String(name))
      .find((each) => each.id === object.id && each.owner !== owner && each.owner.action === "update");
    const marker = source.release && (changes.patchOf(name, owner) ?? sharer?.owner);
    const helper = marker ?? changes.scriptBefore(owner);
    if (helper) return unanswered(`it is there already, and ${helper.address} may change its owner or delete it`);
    if (at(current, "metadata", "deletionTimestamp")) return unanswered("an object of that name is being deleted");
    return { state: "taken", release: releaseOwning(current) };
  }

  private async judge(session: Session, parcel: ObjectToSend, reply: Reply, current?: Value): Promise<Admission> {
    if (reply.state !== "refused") return reply.state === "ok" ? ADMITTED : reply;
    this.hideSecretsIn(parcel.body);
    if (current) this.hideSecretsIn(current);
    const refusal = refusalOf(reply);
    if (refusal.state === "unanswered") return refusal;
    if (mayBeLeftOut(this.changes.graph, parcel, refusal))
      return unanswered("the cluster refuses a field that the provider may leave out");
    const excuse = await excuseFor(this.changes, session, parcel, refusal);
    return excuse ? unanswered(`the cluster refuses it today, but ${excuse.address} may change that`) : refusal;
  }
}
