import { cached } from "../../src/base/memo.js";
import type { Cluster } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { type Verdict, verdictOn } from "../../src/kubernetes/refusals/index.js";
import { NEWEST_MINOR } from "../../src/kubernetes/schema/kinds.js";
import type { Model } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { at } from "../../src/value/value.js";
import { objectsAndHooksIn } from "./kubernetes.js";

/** The object that an update in place starts from, if the plan describes it exactly. */
export function updatedBy(cluster: Cluster, { owner, id }: KubeObject): KubeObject | undefined {
  // force_new asks for a replacement.
  if (owner.action !== "update" || at(owner.after, "force_new") === true) return undefined;
  return cluster.before.withId(id).find((each) => each.owner === owner && !each.source.doubtful);
}

/** Whether a cluster may have fields and values that the shipped schemas lack. */
export function isNewerThanSchemas({ minor = NEWEST_MINOR }: Cluster): boolean {
  return minor > NEWEST_MINOR;
}

export interface Judged extends Verdict {
  readonly cluster: Cluster;
  readonly object: KubeObject;
}

function judge(model: Model): Judged[] {
  const judged: Judged[] = [];
  const isUnplanned = model.plan.input !== "plan";
  for (const [cluster, object] of objectsAndHooksIn(model)) {
    const { owner, namespace } = object;
    if (!applies(owner)) continue;
    const declaration = object.source.typed && model.graph.configuration.byAddress.get(owner.block);
    const isNew = object.mayBePatch && typeof namespace === "string" && cluster.newNamespace(namespace) !== undefined;
    const verdict = verdictOn(
      { object, old: updatedBy(cluster, object), declaration, isNew, isUnplanned },
      cluster.minor,
    );
    if (verdict.refusals.length + verdict.unknownFields.length + verdict.skipped.length > 0)
      judged.push({ ...verdict, cluster, object });
  }
  return judged;
}

const byModel = new WeakMap<Model, Judged[]>();

/** What the API server makes of each object that the apply sends, where there is something to say. */
export function verdictsIn(model: Model): readonly Judged[] {
  return cached(byModel, model, () => judge(model));
}
