import {
  all,
  among,
  forbidden,
  members,
  mismatch,
  needs,
  notNegative,
  required,
  since,
  type TypeChecks,
} from "./checks.js";
import type { Field } from "./field.js";
import { labels } from "./metadata.js";
import { hasLabelsOf, selectsOwnPods } from "./selectors.js";
import { countOrPercent, countOrPercentOf, countOrShare, dnsLabel } from "./syntax.js";

function runsForever(spec: Field): void {
  const pod = spec.get("template", "spec");
  const policy = pod.get("restartPolicy");
  if (policy.is("Never", "OnFailure"))
    mismatch(policy, "The pods of this kind must have the restartPolicy Always.", 'supported values: "Always"');
  forbidden(
    pod.get("activeDeadlineSeconds"),
    "The pods of this kind cannot have a deadline.",
    "activeDeadlineSeconds in",
  );
}

function selectsSomething(spec: Field): void {
  const selector = spec.get("selector");
  if (selector.isSet && selector.get("matchExpressions").isEmpty)
    required(selector.get("matchLabels"), "A workload's selector may not be empty.", "empty selector is invalid");
}

const counts = members({ replicas: notNegative, minReadySeconds: notNegative });
const keepsPodsRunning = all(counts, selectsSomething, selectsOwnPods, runsForever);

function progressDeadline(spec: Field): void {
  const [deadline, ready] = [spec.get("progressDeadlineSeconds"), spec.get("minReadySeconds")];
  if (deadline.number <= (ready.isAbsent ? 0 : ready.number))
    mismatch(
      deadline,
      "The deadline must be longer than minReadySeconds.",
      "must be greater than minReadySeconds",
      ready,
    );
}

function deploymentStrategy(strategy: Field): void {
  const type = strategy.get("type");
  if (type.is("Recreate"))
    forbidden(
      strategy.get("rollingUpdate"),
      "The strategy Recreate cannot have rollingUpdate.",
      "may not be specified when strategy `type` is 'Recreate'",
      type,
    );
}

function canProgress(update: Field): void {
  const [unavailable, surge] = [update.get("maxUnavailable"), update.get("maxSurge")];
  countOrShare(unavailable);
  if (countOrPercentOf(unavailable) === 0 && countOrPercentOf(surge) === 0)
    mismatch(unavailable, "With both at 0, no pod could ever be replaced.", "be 0 when", surge);
}

function daemonSetStrategy(strategy: Field): void {
  const update = strategy.get("rollingUpdate");
  if (!strategy.get("type").is("RollingUpdate") || !update.isSet) return;
  const [unavailable, surge] = [update.get("maxUnavailable"), update.get("maxSurge")];
  countOrShare(surge);
  canProgress(update);
  if (countOrPercentOf(unavailable) > 0 && countOrPercentOf(surge) > 0)
    mismatch(
      surge,
      "A DaemonSet with maxSurge above 0 needs maxUnavailable: 0.",
      "may not be set when maxUnavailable is non-zero",
      unavailable,
    );
}

const ONLY_ROLLING = "only allowed for updateStrategy 'RollingUpdate'";

function statefulSetStrategy(strategy: Field): void {
  const [type, update] = [strategy.get("type"), strategy.get("rollingUpdate")];
  if (!type.is("OnDelete")) return;
  forbidden(update, "The strategy OnDelete cannot have rollingUpdate.", ONLY_ROLLING, type);
  // With no type, the server added a rollingUpdate of its own, and a patch that does not name it leaves it there.
  const old = strategy.reading.old?.get("spec", "updateStrategy");
  const hadDefault = old && !old.isUnknown && !old.written("type") && old.get("rollingUpdate").isAbsent;
  if (!hadDefault || strategy.written("rollingUpdate") !== undefined || strategy.reading.origin === "typed") return;
  type.refuse({
    kind: "mismatch",
    problem: "updateStrategy.type becomes OnDelete while the server's default rollingUpdate stays",
    rule: "The strategy OnDelete cannot have rollingUpdate, and this update does not remove the one that the server added.",
    fix: "Set updateStrategy.rollingUpdate to null too.",
    wording: ONLY_ROLLING,
  });
}

function replicationController(spec: Field): void {
  labels(spec.get("selector"));
  hasLabelsOf(spec.get("selector"), spec.get("template", "metadata", "labels"));
}

export const WORKLOAD_CHECKS: TypeChecks = {
  "v1.Deployment": needs("spec"),
  "v1.DeploymentSpec": members({ revisionHistoryLimit: notNegative }, keepsPodsRunning, progressDeadline),
  "v1.DeploymentStrategy": deploymentStrategy,
  "v1.RollingUpdateDeployment": members({ maxSurge: countOrPercent }, canProgress),
  "v1.DaemonSet": needs("spec"),
  "v1.DaemonSetSpec": members({ revisionHistoryLimit: notNegative }, keepsPodsRunning),
  "v1.DaemonSetUpdateStrategy": daemonSetStrategy,
  "v1.StatefulSet": needs("spec"),
  "v1.StatefulSetSpec": members({ serviceName: since(33, dnsLabel) }, keepsPodsRunning),
  "v1.StatefulSetUpdateStrategy": statefulSetStrategy,
  "v1.RollingUpdateStatefulSetStrategy": members({ partition: notNegative }),
  "v1.StatefulSetOrdinals": members({ start: notNegative }),
  "v1.StatefulSetPersistentVolumeClaimRetentionPolicy": members({
    whenDeleted: among("Retain", "Delete"),
    whenScaled: among("Retain", "Delete"),
  }),
  "v1.ReplicaSet": needs("spec"),
  "v1.ReplicaSetSpec": all(needs("template"), keepsPodsRunning),
  "v1.ReplicationControllerSpec": all(needs("template"), counts, runsForever, replicationController),
};
