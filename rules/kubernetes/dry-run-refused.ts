import { indexBy } from "../../src/base/memo.js";
import { listed, plural } from "../../src/base/words.js";
import { factsOf } from "../../src/catalog/index.js";
import { type Evidence, pathOfField, type Refused } from "../../src/kubernetes/evidence.js";
import { providerName } from "../../src/kubernetes/locate.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { fieldPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model, type Pointer, type Unchecked, unchecked } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { textAt } from "../../src/value/value.js";
import { admissionsIn, fromCluster } from "../shared/live.js";

function pointerTo(object: KubeObject, [field = ""]: readonly string[]): Pointer {
  if (factsOf(object.owner.type).patch) return { address: object.owner.address, object: object.label };
  const path = pathOfField(field);
  return fieldPointer(object, path, undefined, textAt(object.body, ...path));
}

function forceSetting({ owner: { type } }: KubeObject): string {
  if (type === "kubernetes_manifest") return "field_manager {\n  force_conflicts = true\n}";
  return factsOf(type).patch ? "force = true" : "force_conflicts = true";
}

function explain(object: KubeObject, { cause, fields }: Refused): Pick<Finding, "title" | "why" | "fix"> {
  const where = object.source.release ? " in the release's values or its chart" : "";
  const named = listed([...new Set(fields)]);
  if (cause === "conflict")
    return {
      title: `Apply will fail to change ${object.label}, because another field manager owns ${named}`,
      why: "The cluster refused a dry run of this server-side apply.",
      fix: { text: "Leave the field to its manager, or take it over:", hcl: forceSetting(object) },
    };
  if (cause === "denied")
    return {
      title: `The cluster's admission control will deny ${object.label}`,
      why: "The cluster denied a dry run of it, and nothing in this plan changes what denied it.",
      fix: { text: `Change the object${where} so that it meets that rule, or ask the rule's owner for an exception.` },
    };
  return {
    title: `The cluster will refuse ${object.label} as not valid`,
    why: "The cluster refused a dry run of it, and nothing in this plan removes the cause.",
    fix: { text: `Correct ${named || "the object"}${where}, as the cluster's answer says.` },
  };
}

function* unasked({ clusters, providers, resources }: Model): Iterable<Unchecked> {
  const byProvider = indexBy(resources, (each) => (clusters.contactOf(each) ? providers.of(each) : undefined));
  for (const [provider, users] of byProvider) {
    const user = users.find(applies) ?? users[0];
    const contact = clusters.contactOf(user);
    if (contact?.state !== "unanswered") continue;
    const reason = `The cluster of provider "${providerName(provider)}" was not asked, because ${contact.reason}.`;
    yield unchecked(user.address, reason, contact.remedy);
  }
}

/** One entry for each resource and reason, as a release has many objects. */
function* undecided(model: Model): Iterable<Unchecked> {
  const open = [...admissionsIn(model)].flatMap(([object, answer]) =>
    answer.state === "unanswered" ? [{ ...answer, object }] : [],
  );
  for (const group of indexBy(open, ({ object, reason }) => `${object.owner.address} ${reason}`).values()) {
    const [{ object, reason, remedy }] = group;
    const labels = group.map((each) => each.object.label);
    const subject = object.source.release ? listed(labels, 3) : "its object";
    yield unchecked(
      object.owner.address,
      `No dry run shows that the cluster admits ${subject}, because ${reason}.`,
      remedy,
    );
  }
}

/** What sends objects that could not be put to the cluster at all. */
function* unseen(model: Model): Iterable<Unchecked> {
  const { resources, releases, renders, clusters } = model;
  const asked = new Set([...admissionsIn(model)].map(([{ owner }]) => owner));
  for (const resource of resources) {
    if (!applies(resource) || clusters.contactOf(resource)?.state !== "reached") continue;
    const release = releases.after.get(resource);
    if (release ? renders.get(release)?.state === "unavailable" : !asked.has(resource))
      yield unchecked(resource.address, "No dry run was made, because the object that it sends is not known.");
  }
}

function* untestedControls({ newControls, admissions }: Evidence): Iterable<Unchecked> {
  const admitted = [...admissions].filter(([, { state }]) => state === "admitted");
  for (const [owner, [control]] of indexBy(newControls, (each) => each.owner)) {
    const isLocal = control.kind === "ResourceQuota";
    const others = admitted.filter(
      ([each]) => each.owner !== owner && (!isLocal || each.namespace === control.namespace),
    );
    if (others.length > 0)
      yield unchecked(
        owner.address,
        `This plan adds or changes ${control.label}, and ${plural(others.length, "dry run")} passed without that change.`,
      );
  }
}

export const dryRunRefused = defineRule({
  id: "dry-run-refused",
  summary: "The cluster refuses a dry run of what the apply will send.",
  severity: "error",
  impact: "apply",

  *check(model) {
    if (!model.clusters.all.some(({ live }) => live)) return;
    for (const [object, answer] of admissionsIn(model)) {
      if (answer.state !== "refused") continue;
      yield {
        ...explain(object, answer),
        at: pointerTo(object, answer.fields),
        evidence: fromCluster(answer.message),
        key: `${object.kind} ${object.name}`,
        // The offline rules know validation, which comes first. They know no policy and no field manager.
        mayRepeat: answer.cause === "invalid",
      };
    }
    yield* unasked(model);
    yield* undecided(model);
    yield* unseen(model);
    for (const { live } of model.clusters.all) if (live) yield* untestedControls(live);
  },
});
