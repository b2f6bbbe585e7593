// Compares one Kubernetes object with what it was. All that it gives is redacted.
import { once } from "../base/memo.js";
import type { KubeObject } from "../kubernetes/object.js";
import { withoutSecretKeys } from "../redact/keys.js";
import { redactedObject } from "../redact/objects.js";
import type { Secrets } from "../redact/secrets.js";
import { toYaml } from "../value/to-yaml.js";
import { at, entriesAt, isUnknown, newMap, unknownIn, type Value } from "../value/value.js";
import { type Difference, differences } from "./differences.js";
import { type Fact, factsOf, type Topic } from "./facts.js";
import { type Field, Fields } from "./fields.js";
import {
  type ChangedFact,
  changedFacts,
  type Highlight,
  highlightOfKey,
  highlightsOfFacts,
  highlightsOfRole,
  touches,
} from "./highlights.js";
import { type Fold, OBJECT_MATCHING, type Reading, readingOf, type Versions } from "./object-noise.js";
import { spelledDefaults } from "./server-defaults.js";

export interface ObjectDiff {
  readonly highlights: Highlight[];
  readonly fields: (Field & { readonly topic: Topic | "other" })[];
  readonly folded: Record<Fold, number>;
  /** The paths of the fields that may or may not change. */
  readonly notCompared: string[];
  /** How each difference within `spec.template` was read. */
  readonly inTemplate: ReadonlySet<Reading>;
}

const DATA_KEYS = new Set<unknown>(["data", "stringData", "binaryData"]);
const ROLES = new Set(["Role", "ClusterRole"]);

/** A Secret as the server stores it, so that a move between `stringData` and `data` is no change. */
function withMergedData(secret: Value): Value {
  const written = entriesAt(secret, "stringData");
  if (written.length === 0 || unknownIn(at(secret, "data"))) return secret;
  const encoded = written.map(([key, text]): [string, Value] => [
    key,
    typeof text === "string" ? Buffer.from(text).toString("base64") : text,
  ]);
  const data = newMap([...entriesAt(secret, "data"), ...encoded]);
  return newMap([...entriesAt(secret), ["stringData", null], ["data", data]]);
}

function storedBody({ type, body }: KubeObject): Value {
  return type === "Secret" ? withMergedData(body) : body;
}

/** What the object's own heading says, and the labels that every object of a new chart has. */
function isImplied({ steps: [top, key] }: Difference, old: KubeObject | undefined, next: KubeObject): boolean {
  if (top !== "metadata") return !old && (top === "apiVersion" || top === "kind");
  if (key === "namespace") return !old || old.namespace === next.namespace;
  return !old && (key === "name" || key === "labels");
}

function isDataKey({ steps }: Difference, { type }: KubeObject): boolean {
  return (type === "ConfigMap" || type === "Secret") && DATA_KEYS.has(steps[0]);
}

function topicOf(difference: Difference, object: KubeObject, facts: readonly ChangedFact[]): Topic | "other" {
  if (ROLES.has(object.type) && difference.steps[0] === "rules") return "rbac";
  if (difference.steps[0] === "metadata" && difference.steps[1] === "labels") return "other";
  if (isDataKey(difference, object)) return "config";
  return facts.find((fact) => touches(difference, fact))?.topic ?? "other";
}

/** A role's rules as permissions gained and lost, since charts often split and reorder the rules themselves. */
function fieldOfGrant({ name, removed, added }: Highlight): ObjectDiff["fields"][number] {
  const yaml = (targets: string[]): string | undefined =>
    targets.length > 0 ? toYaml(targets, { flow: targets.length <= 3 }).trimEnd() : undefined;
  return { parent: "rules", name, topic: "rbac", before: yaml(removed), after: yaml(added) };
}

export class ObjectComparer {
  constructor(
    private readonly versions: Versions,
    private readonly secrets: Secrets,
  ) {}

  /** With no `old`, all that the object holds is added. */
  compare(old: KubeObject | undefined, next: KubeObject): ObjectDiff {
    const [before, after] = [old && storedBody(old), storedBody(next)];
    const all = before === after ? [] : differences(before, after, OBJECT_MATCHING);
    const onlySpellsDefault = old && spelledDefaults(old, next);
    const read = all
      .filter((difference) => !isImplied(difference, old, next))
      .filter((difference) => !onlySpellsDefault?.(difference))
      .map((difference) => ({ difference, reading: readingOf(difference, this.versions) }));
    const having = (wanted: Reading): Difference[] =>
      read.filter(({ reading }) => reading === wanted).map(({ difference }) => difference);
    // Most objects of an upgrade change only in what is folded, and are never redacted.
    const redacted = once(() => ({
      before: before && redactedObject(before, this.secrets),
      after: redactedObject(after, this.secrets),
    }));
    const [oldSchemas, schemas] = [old?.source.schemas, next.source.schemas];
    const schemaChanges = having("schemas").length > 0 || (oldSchemas && schemas && oldSchemas.text !== schemas.text);
    const shown = having("shown");
    const inTemplate = read.filter(({ difference: { steps } }) => steps[0] === "spec" && steps[1] === "template");
    return {
      ...(shown.length > 0 ? this.describe(shown, old, next, redacted()) : { highlights: [], fields: [] }),
      folded: {
        versionLabels: having("versionLabels").length,
        checksums: having("checksums").length,
        schemas: schemaChanges ? 1 : 0,
      },
      notCompared: having("unknown").map((difference) => new Fields(redacted(), this.secrets).path(difference)),
      inTemplate: new Set(inTemplate.map(({ reading }) => reading)),
    };
  }

  private describe(
    shown: readonly Difference[],
    old: KubeObject | undefined,
    next: KubeObject,
    redacted: { before?: Value; after: Value },
  ): Pick<ObjectDiff, "highlights" | "fields"> {
    const oldFacts = old && redacted.before ? this.factsOf(old, redacted.before) : [];
    const facts = changedFacts(oldFacts, this.factsOf(next, redacted.after)).filter((fact) =>
      shown.some((difference) => touches(difference, fact)),
    );
    const texts = new Fields(redacted, this.secrets);
    const highlights = highlightsOfFacts(facts);
    const fields: ObjectDiff["fields"] = [];
    const rules = [at(redacted.before, "rules") ?? null, at(redacted.after, "rules") ?? null];
    const hasKnownRules = ROLES.has(next.type) && !unknownIn(rules);
    for (const difference of shown) {
      if (hasKnownRules && difference.steps[0] === "rules") continue;
      const field = { ...texts.of(difference), topic: topicOf(difference, next, facts) };
      fields.push(field);
      if (isDataKey(difference, next)) highlights.push(highlightOfKey(field, difference));
    }
    const grants = hasKnownRules ? highlightsOfRole(redacted.before, redacted.after) : [];
    return { highlights: [...highlights, ...grants], fields: [...fields, ...grants.map(fieldOfGrant)] };
  }

  /** A fact may quote a key, which a redacted object still has. */
  private factsOf(object: KubeObject, redacted: Value): Fact[] {
    return factsOf(object, withoutSecretKeys(redacted, this.secrets));
  }

  /** The highlights of an object that is created or deleted as a whole. */
  outline(object: KubeObject, side: "before" | "after", topics: readonly Topic[]): Highlight[] {
    const hasFacts = factsOf(object, object.body).some(({ topic }) => topics.includes(topic));
    const facts = hasFacts ? this.factsOf(object, redactedObject(object.body, this.secrets)) : [];
    // Many charts leave the user of a container to the kind of cluster, and an unknown one is no privilege to point out.
    const isShown = ({ topic, path }: Fact): boolean =>
      topics.includes(topic) && !(topic === "privilege" && isUnknown(at(object.body, ...path)));
    return highlightsOfFacts(facts.filter(isShown).map((fact) => ({ ...fact, side })));
  }
}
