import { SAME_QUOTA } from "../../src/catalog/constraint.js";
import { ID_IS_NO_ARN } from "../../src/catalog/identifiers.js";
import { POLICY_PLACES, type PolicyPlace } from "../../src/catalog/policies.js";
import { defineRule, type Finding, type Outcome, severityIf, unchecked, willIf } from "../../src/model/rule.js";
import { isUnknown, type Path, type Value, type ValueMap } from "../../src/value/value.js";
import { type Cloud, cloudOf, labelOf, verbOf } from "./cloud.js";
import type { CloudField } from "./field.js";
import { listOf, policyIn } from "./policy-document.js";
import { grammarFaults, type PolicyFault, statementsOf, textsOf } from "./policy-grammar.js";

/** The bucket of an ARN, and what follows it. */
const S3_ARN = /^arn:[\w-]+:s3:::([^/]+)(\/.*)?$/;
const OBJECT_ACTION = /^s3:(Get|Put|Delete)Object(Acl|Tagging|Version)?$/i;
const BUCKET_ACTION = /^s3:(ListBucket(Versions)?|GetBucket(Acl|Location|Policy))$/i;

function* tooLong(text: string | undefined, { longest, isAdjustable }: PolicyPlace): Generator<PolicyFault> {
  const length = text?.replace(/\s/g, "").length ?? 0;
  if (!longest || length <= longest) return;
  yield {
    id: "size",
    problem: "is too long",
    why: `It has ${length} characters without its white space, and the limit is ${longest}.`,
    fix: "Split it into several policies, or shorten its lists with wildcards.",
    path: [],
    assumes: isAdjustable && SAME_QUOTA,
  };
}

/** A resource that is the name or the URL of something that the apply creates. */
function* idsForArns(cloud: Cloud, statement: ValueMap, path: Path): Generator<PolicyFault> {
  for (const resource of listOf(statement.Resource).filter(isUnknown)) {
    const [start = resource] = resource.hints.parts ?? [];
    const source = isUnknown(start) ? cloud.sourceOf(start) : undefined;
    if (source?.attribute !== "id" || !ID_IS_NO_ARN.has(source.resource.type)) continue;
    yield {
      id: "arn",
      problem: `has the id of ${source.resource.address} as a resource`,
      why: 'A resource must be an ARN or "*", and this id is not an ARN.',
      fix: "Use the arn attribute.",
      path: [...path, "Resource"],
    };
  }
}

/** The bucket that a resource names, and whether it means objects in it. */
function bucketIn(cloud: Cloud, resource: Value): { name?: string; isObjects: boolean } | undefined {
  if (typeof resource === "string") {
    const [, name, key] = S3_ARN.exec(resource) ?? [];
    return name === undefined || /[*?$]/.test(name) ? undefined : { name, isObjects: key !== undefined };
  }
  const [start, next] = isUnknown(resource) ? (resource.hints.parts ?? [resource]) : [];
  const source = isUnknown(start) ? cloud.sourceOf(start) : undefined;
  const isObjects = typeof next === "string" && next.startsWith("/");
  if (source?.resource.type !== "aws_s3_bucket" || source.attribute !== "arn" || (next && !isObjects)) return undefined;
  return { name: cloud.fieldOf(source.resource).get("bucket").text, isObjects };
}

function* bucketFaults(cloud: Cloud, owner: CloudField, statement: ValueMap, at: Path): Generator<PolicyFault> {
  const path = [...at, "Resource"];
  const own = owner.get("bucket").text ?? owner.get("bucket").target("aws_s3_bucket")?.get("bucket").text;
  const buckets = listOf(statement.Resource).map((resource) => bucketIn(cloud, resource));
  const other = buckets.find((bucket) => own && bucket?.name && bucket.name !== own)?.name;
  if (other)
    yield {
      id: "other-bucket",
      problem: `names the bucket "${other}"`,
      why: `A bucket's policy can name only that bucket, which is "${own}".`,
      fix: "Use the arn attribute of the bucket itself.",
      path,
    };
  const actions = textsOf(statement, "Action");
  const fits = (isObjects: boolean): boolean =>
    buckets.length === 0 || buckets.some((bucket) => (bucket?.isObjects ?? isObjects) === isObjects);
  const stray = actions.find(
    (action) => (OBJECT_ACTION.test(action) && !fits(true)) || (BUCKET_ACTION.test(action) && !fits(false)),
  );
  if (stray)
    yield {
      id: "action-resource",
      problem: `has no resource that "${stray}" applies to`,
      why: "An action on objects needs the bucket's ARN with /* or a key after it, and an action on the bucket needs the ARN alone.",
      fix: "List both forms of the ARN.",
      path,
      assumes: "S3 still checks each action against the resources",
    };
}

function findingFor(field: CloudField, { path, kind }: PolicyPlace, fault: PolicyFault): Finding {
  const { resource } = field;
  const assumes =
    fault.assumes ?? (kind === "resource" ? "this service reads policies as strictly as IAM does" : undefined);
  return {
    key: `${path} ${fault.id}`,
    severity: severityIf(!assumes),
    title: `Apply ${willIf(!assumes)} fail to ${verbOf(resource)} ${labelOf(resource)}: its ${kind === "trust" ? "trust " : ""}policy ${fault.problem}`,
    at: field.pointer(undefined, ...fault.path),
    why: assumes ? `${fault.why} This assumes that ${assumes}.` : fault.why,
    fix: { text: fault.fix },
  };
}

function* outcomesFor(cloud: Cloud, field: CloudField, place: PolicyPlace): Generator<Outcome> {
  const document = policyIn(cloud, field);
  if (!document) {
    yield unchecked(field.resource.address, `Its ${place.path} is not known until apply, or is not a JSON object.`);
    return;
  }
  const faults = [...grammarFaults(document, place.kind), ...tooLong(field.text, place)];
  for (const [statement, path] of statementsOf(document)) {
    if (place.kind !== "resource") faults.push(...idsForArns(cloud, statement, path));
    if (place.kind === "bucket") faults.push(...bucketFaults(cloud, field.get("/"), statement, path));
  }
  // The first fault of each kind stands for the others, so that each finding has its own key.
  const firsts = faults.filter((fault) => faults.find(({ id }) => id === fault.id) === fault);
  for (const fault of firsts) yield findingFor(field, place, fault);
}

export const invalidPolicy = defineRule({
  id: "invalid-policy",
  summary: "A policy document breaks the grammar or the size limit of its kind.",
  severity: "error",
  impact: "apply",

  *check(model) {
    const cloud = cloudOf(model);
    for (const [type, places] of Object.entries(POLICY_PLACES)) {
      for (const resource of cloud.applied(type)) {
        const changed = places.flatMap((place) => resource.every(place.path).map((field) => ({ field, place })));
        // "{}" is how a policy argument is cleared.
        for (const { field, place } of changed)
          if (field.isChanged && field.text !== "{}") yield* outcomesFor(cloud, field, place);
      }
    }
  },
});
