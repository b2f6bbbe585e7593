import { record } from "../../live/cluster.js";
import { testRule } from "../../live/table.js";
import { create, destroy, release, replace, update } from "../../support/plan.js";

const namespace = "releases";
const cluster = [
  record(namespace, "live"),
  record(namespace, "failed", { status: "failed" }),
  record(namespace, "stuck"),
  record(namespace, "stuck", { version: 2, status: "pending-upgrade" }),
  record(namespace, "rolled-back", { version: 9, status: "pending-upgrade" }),
  record(namespace, "rolled-back", { version: 10 }),
  record(namespace, "leaving", { status: "uninstalling" }),
];
const within = { namespace, cluster };
const named = (name: string, more = {}) => release({ name, namespace, ...more });
const install = (name: string, more = {}) => [create("helm_release.app", named(name, more))];
const upgrade = (name: string) => [update("helm_release.app", named(name), { version: "2.0.0" })];
const taken = (name: string) => [
  `error: Apply will fail to install release "${name}", because its name is taken in namespace "releases"`,
];

testRule("helm-release-blocked", [
  { name: "a taken name", ...within, changes: install("live"), finds: taken("live"), fix: 'id = "releases/live"' },
  { name: "a free name", ...within, changes: install("free") },
  { name: "the same name in another namespace", ...within, changes: install("live", { namespace: "kube-system" }) },
  { name: "upgrade_install takes the release over", ...within, changes: install("live", { upgrade_install: true }) },
  {
    name: "a failed install keeps its name",
    ...within,
    changes: install("failed"),
    finds: taken("failed"),
    fix: "helm uninstall",
  },
  { name: "replace takes the name of a failed release", ...within, changes: install("failed", { replace: true }) },
  {
    name: "replace does not take that of a deployed one",
    ...within,
    changes: install("live", { replace: true }),
    finds: taken("live"),
  },
  {
    name: "a replacement frees its own name",
    ...within,
    changes: [replace("helm_release.app", named("live"), { chart: "other" })],
  },
  {
    name: "a replacement moves to a taken name",
    ...within,
    changes: [replace("helm_release.app", named("failed"), { name: "live" })],
    finds: taken("live"),
  },
  {
    name: "the plan uninstalls the holder",
    ...within,
    changes: [...install("live"), destroy("helm_release.old", named("live"))],
  },
  {
    name: "an upgrade that began just now may still end",
    ...within,
    changes: upgrade("stuck"),
    finds: ['warning: Apply will probably fail to upgrade release "stuck", which is stuck in "pending-upgrade"'],
    fix: "helm rollback stuck --namespace releases",
  },
  {
    name: "no deployed revision",
    ...within,
    changes: upgrade("leaving"),
    finds: ['error: Apply will fail to upgrade release "leaving", which is stuck in "uninstalling"'],
  },
  { name: "only the last revision counts", ...within, changes: upgrade("rolled-back") },
  { name: "a failed release can be upgraded", ...within, changes: upgrade("failed") },
  {
    name: "records that may not be read",
    ...within,
    user: "nobody",
    changes: install("live"),
    unchecked: ['may not list "secrets"'],
  },
]);
