import { indexBy } from "../../src/base/memo.js";
import { isTypo } from "../../src/base/nearest.js";
import { listed } from "../../src/base/words.js";
import { sourceOf } from "../../src/helm/values.js";
import type { Contents } from "../../src/kubernetes/cluster.js";
import type { KubeObject } from "../../src/kubernetes/object.js";
import { fieldPointer, valuePointer } from "../../src/model/pointers.js";
import {
  defineRule,
  type Finding,
  type Outcome,
  type Pointer,
  severityIf,
  unchecked,
  willIf,
} from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { at, eachLeaf, isUnknown, type Path, type Value, type ValueMap } from "../../src/value/value.js";
import { type Cloud, cloudOf, labelOf } from "./cloud.js";
import type { CloudField } from "./field.js";
import { policyIn } from "./policy-document.js";
import { admits, allows, subjectOf, subjectsIn, trustsService } from "./trust.js";

const ROLE_ANNOTATION = "eks.amazonaws.com/role-arn";
const GOOGLE_ANNOTATION = "iam.gke.io/gcp-service-account";
const ASSOCIATION = "aws_eks_pod_identity_association";
/** The namespace and the name in `serviceAccount:PROJECT.svc.id.goog[NAMESPACE/NAME]`. */
const GOOGLE_MEMBER = /\.svc\.id\.goog\[(.+)\]$/;

interface Account {
  readonly object: KubeObject;
  readonly namespace: string;
  readonly name: string;
}

function accountsIn(contents: Contents): Account[] {
  return contents.ofType("ServiceAccount").flatMap((object) => {
    const { namespace, name } = object;
    return typeof namespace === "string" && typeof name === "string" ? [{ object, namespace, name }] : [];
  });
}

/** An annotation and where it is written. A render loses what an unknown value refers to, so the release's values say. */
function annotationOf({ object }: Account, key: string): { value: Value; at: Pointer } | undefined {
  const value = object.annotation(key);
  const { release } = object.source;
  if (value === undefined) return undefined;
  if (!release || !isUnknown(value))
    return { value, at: fieldPointer(object, ["metadata", "annotations", key], undefined, String(value)) };
  const paths: Path[] = [];
  eachLeaf(release.values.tree, (leaf, path) => path.at(-1) === key && isUnknown(leaf) && paths.push([...path]));
  const [path, ...others] = paths;
  if (!path || others.length > 0) return undefined;
  const source = sourceOf(release.values, path);
  const given =
    source && "argument" in source && isUnknown(source.value) ? source.value : at(release.values.tree, ...path);
  return { value: given ?? value, at: valuePointer(release, path, "value") };
}

function whyRefused(trust: ValueMap, subject: string): { why: string; fix: string } {
  const named = subjectsIn(trust);
  if (named.length === 0)
    return {
      why: "Its trust policy does not allow sts:AssumeRoleWithWebIdentity.",
      fix: `Let the cluster's OIDC provider assume the role, for the subject "${subject}".`,
    };
  const why = `Its token has the subject "${subject}", and the trust policy allows only ${listed(named.map((each) => `"${each.subject}"`))}.`;
  const isLiteralStar = named.some((each) => each.subject.includes("*") && !each.operator.includes("Like"));
  if (isLiteralStar)
    return {
      why: `${why} StringEquals does not treat * as a wildcard.`,
      fix: "Use StringLike for a subject with a wildcard.",
    };
  return {
    why,
    fix: `Put "${subject}" in the trust policy, or give the service account the name that the policy has.`,
  };
}

/** An ARN that is put together by hand can name a role that the apply creates, if the AWS account is the same. */
function newRoleNamed(roles: ReadonlyMap<string, readonly CloudField[]>, arn: Value): CloudField | undefined {
  const name = typeof arn === "string" ? /:role\/(?:.*\/)?([^/]+)$/.exec(arn)?.[1] : undefined;
  const [role, ...others] = roles.get(name ?? "") ?? [];
  return others.length === 0 ? role : undefined;
}

function roleOutcome(
  cloud: Cloud,
  account: Account,
  newRoles: ReadonlyMap<string, readonly CloudField[]>,
): Outcome | undefined {
  const { object, namespace, name } = account;
  const annotation = annotationOf(account, ROLE_ANNOTATION);
  if (!annotation) return undefined;
  const named = cloud.follow(annotation.value, "aws_iam_role");
  const role = named ?? newRoleNamed(newRoles, annotation.value);
  if (!role || !(applies(object.owner) || applies(role.resource))) return undefined;
  const policy = role.get("assume_role_policy");
  const trust = policyIn(cloud, policy);
  const subject = subjectOf(namespace, name);
  const isAdmitted = trust && admits(trust, subject);
  if (!trust || isAdmitted === undefined)
    return unchecked(object.owner.address, `The trust policy of ${role.resource.address} is not known until apply.`);
  if (isAdmitted) return undefined;
  const { why, fix } = whyRefused(trust, subject);
  const isCertain = object.checkable && named !== undefined;
  return {
    key: `role ${namespace}/${name}`,
    severity: severityIf(isCertain),
    title: `Pods with ${object.label} ${willIf(isCertain)} fail to assume ${labelOf(role.resource)}`,
    address: object.owner.address,
    at: annotation.at,
    related: [policy.pointer("the trust policy")],
    why: named ? why : `${why} This assumes that the ARN is in the AWS account of this role.`,
    fix: { text: fix },
  };
}

/** What each Google service account admits, as `NAMESPACE/NAME`. A member that is not known is `undefined`. */
function googleMembers(cloud: Cloud): Map<CloudField | undefined, { member?: string; field: CloudField }[]> {
  const kinds = [
    ["google_service_account_iam_member", "member"],
    ["google_service_account_iam_binding", "members"],
  ] as const;
  const grants = kinds.flatMap(([type, path]) =>
    [...cloud.all(type)]
      .filter((grant) => grant.get("role").text === "roles/iam.workloadIdentityUser")
      .flatMap((grant) => grant.every(path)),
  );
  const members = new Map<CloudField | undefined, { member?: string; field: CloudField }[]>();
  for (const field of grants) {
    const id = field.get("/service_account_id");
    const owner = cloud.follow(id.text?.split("/").at(-1) ?? id.value, "google_service_account");
    const text = field.text ?? (isUnknown(field.value) ? field.value.hints.parts?.at(-1) : undefined);
    members.set(owner, [...(members.get(owner) ?? []), { member: GOOGLE_MEMBER.exec(String(text))?.[1], field }]);
  }
  return members;
}

function* googleFindings(cloud: Cloud, accounts: readonly Account[]): Generator<Finding> {
  const members = googleMembers(cloud);
  for (const account of members.size > 0 ? accounts : []) {
    const { object, namespace, name } = account;
    const annotation = annotationOf(account, GOOGLE_ANNOTATION);
    const owner = annotation && cloud.follow(annotation.value, "google_service_account");
    const own = (owner && members.get(owner)) ?? [];
    const mayAdmit = [...own, ...(members.get(undefined) ?? [])].some(
      ({ member }) => !member || member === `${namespace}/${name}`,
    );
    const isApplied = applies(object.owner) || own.some(({ field }) => field.isChanged);
    if (!owner || own.length === 0 || mayAdmit || !isApplied) continue;
    yield {
      key: `google ${namespace}/${name}`,
      severity: "warning",
      title: `Pods with ${object.label} will probably fail to act as ${owner.resource.address}`,
      address: object.owner.address,
      at: annotation.at,
      related: own.slice(0, 1).map(({ field }) => field.pointer("the binding")),
      why: `Its Workload Identity bindings name only ${listed(own.map(({ member }) => `"${member}"`))}. This assumes that it has no binding outside this plan.`,
      fix: {
        text: `End the member with "[${namespace}/${name}]", or give the service account the name that the binding has.`,
      },
    };
  }
}

function untrustedAssociation(cloud: Cloud, association: CloudField): Finding | undefined {
  const role = association.get("role_arn").target("aws_iam_role");
  const trust = role && policyIn(cloud, role.get("assume_role_policy"));
  const isMissing = (action: string): boolean =>
    !!trust && allows(trust, action, trustsService("pods.eks.amazonaws.com")) === false;
  const needsTags = association.get("disable_session_tags").value !== true;
  const missing = ["sts:AssumeRole", ...(needsTags ? ["sts:TagSession"] : [])].filter(isMissing);
  if (!role || missing.length === 0 || !(association.isChanged || role.isChanged)) return undefined;
  return {
    key: "association trust",
    severity: "warning",
    title: `Pod Identity will probably fail to assume ${labelOf(role.resource)}`,
    at: association.get("role_arn").pointer(),
    related: [role.get("assume_role_policy").pointer("the trust policy")],
    why: `Its trust policy does not allow ${listed(missing)} for the service pods.eks.amazonaws.com.`,
    fix: { text: "Allow sts:AssumeRole and sts:TagSession for that service." },
  };
}

function isNearMiss(account: Account, namespace: string, name: string): boolean {
  if (account.namespace !== namespace) return account.name === name;
  // Charts put the release's name before their own.
  const [shorter = "", longer = ""] = [account.name, name].sort((a, b) => a.length - b.length);
  return isTypo(account.name, name) || longer.endsWith(`-${shorter}`) || longer.startsWith(`${shorter}-`);
}

function* associationFindings(cloud: Cloud, accounts: readonly Account[]): Generator<Finding> {
  const nameOf = (association: CloudField): string =>
    `${association.get("namespace").text}/${association.get("service_account").text}`;
  const associated = new Set([...cloud.all(ASSOCIATION)].map(nameOf));
  const present = indexBy(accounts, ({ namespace, name }) => `${namespace}/${name}`);
  const spare = accounts.filter(
    ({ object, namespace, name }) => !associated.has(`${namespace}/${name}`) && !object.annotation(ROLE_ANNOTATION),
  );
  for (const association of cloud.all(ASSOCIATION)) {
    const untrusted = untrustedAssociation(cloud, association);
    if (untrusted) yield untrusted;
    const [namespace, name] = [association.get("namespace").text, association.get("service_account").text];
    if (!namespace || !name || present.has(nameOf(association)) || mayHideAccount(cloud, namespace)) continue;
    const meant = spare.find((account) => isNearMiss(account, namespace, name));
    if (!meant || !(association.isChanged || applies(meant.object.owner))) continue;
    yield {
      key: "association account",
      severity: "warning",
      title: `Pods with ${meant.object.label} will probably get no role`,
      at: association.get(meant.namespace === namespace ? "service_account" : "namespace").pointer(),
      related: [fieldPointer(meant.object, ["metadata", "name"], "the service account", meant.name)],
      why: `The association is for "${namespace}/${name}", and this plan has no such service account. This assumes that nothing else creates it.`,
      fix: { text: `Set namespace = "${meant.namespace}" and service_account = "${meant.name}".` },
    };
  }
}

function mayHideAccount({ model }: Cloud, namespace: string): boolean {
  return model.clusters.all.some(
    ({ after }) =>
      after.unidentified("ServiceAccount", namespace).length > 0 ||
      after.releasesIn(namespace).some((release) => after.unrendered.has(release)),
  );
}

export const workloadIdentity = defineRule({
  id: "workload-identity",
  summary: "A cloud role does not allow the service account that is meant to use it.",
  severity: "error",
  impact: "silent",

  *check(model) {
    const cloud = cloudOf(model);
    const accounts = model.clusters.all.flatMap(({ after }) => accountsIn(after));
    const newRoles = indexBy(cloud.applied("aws_iam_role"), (role) => (role.isNew ? role.get("name").text : undefined));
    yield* accounts.flatMap((account) => roleOutcome(cloud, account, newRoles) ?? []);
    yield* googleFindings(cloud, accounts);
    yield* associationFindings(cloud, accounts);
  },
});
