// What IAM and the services that read policies refuse in a document.
import { nearName } from "../../src/base/nearest.js";
import { CONDITION_OPERATORS, type PolicyKind } from "../../src/catalog/policies.js";
import { entriesAt, isBlank, isMap, isUnknown, type Path, type Value, type ValueMap } from "../../src/value/value.js";
import { listOf } from "./policy-document.js";

export interface PolicyFault {
  /** Goes into baselines. */
  readonly id: string;
  /** Completes "its policy ...". */
  readonly problem: string;
  readonly why: string;
  readonly fix: string;
  /** Within the document. */
  readonly path: Path;
  /** What has to hold for the apply to fail, if that is not certain. */
  readonly assumes?: string;
}

const DOCUMENT_KEYS = ["Version", "Id", "Statement"];
const STATEMENT_KEYS = [
  "Sid",
  "Effect",
  "Action",
  "NotAction",
  "Resource",
  "NotResource",
  "Principal",
  "NotPrincipal",
  "Condition",
];
const PRINCIPAL_KEYS = ["AWS", "Service", "Federated", "CanonicalUser"];
const OPERATORS = new Set(CONDITION_OPERATORS.map((operator) => operator.toLowerCase()));

function isIdentity(kind: PolicyKind): boolean {
  return kind === "managed" || kind === "inline";
}

function has(statement: ValueMap, key: string): boolean {
  return !isBlank(statement[key]) || !isBlank(statement[`Not${key}`]);
}

export function textsOf(statement: ValueMap, ...keys: string[]): string[] {
  return keys.flatMap((key) => listOf(statement[key])).filter((item) => typeof item === "string");
}

function* unknownKeys(map: ValueMap, known: readonly string[]): Generator<PolicyFault> {
  for (const key of Object.keys(map)) {
    if (known.includes(key)) continue;
    yield {
      id: "key",
      problem: `has the unknown element "${key}"`,
      why: `The elements here are ${known.join(", ")}.`,
      fix: `Use ${nearName(key, known) ?? "one of those"}, or remove it.`,
      path: [key],
    };
  }
}

function* missingElements(statement: ValueMap, kind: PolicyKind): Generator<PolicyFault> {
  const needed = ["Effect", "Action"];
  if (isIdentity(kind) || kind === "bucket") needed.push("Resource");
  if (!isIdentity(kind)) needed.push("Principal");
  for (const key of needed) {
    if (has(statement, key)) continue;
    yield {
      id: `no-${key}`,
      problem: `has a statement with no ${key}`,
      why: `Each statement of this kind of policy needs ${key}. An empty list counts as none.`,
      fix: `Give the statement its ${key}, or leave the statement out when the list is empty.`,
      path: [],
    };
  }
}

function* extraElements(statement: ValueMap, kind: PolicyKind): Generator<PolicyFault> {
  const isGiven = (key: string): boolean => !isBlank(statement[key]) && !isUnknown(statement[key]);
  if (isIdentity(kind) && (isGiven("Principal") || isGiven("NotPrincipal")))
    yield {
      id: "principal",
      problem: "has a Principal",
      why: "This kind of policy cannot have a Principal. It applies to the user, group or role that it is attached to.",
      fix: "Remove Principal. To say who may assume a role, use its assume_role_policy.",
      path: ["Principal"],
    };
  if (kind === "trust" && (isGiven("Resource") || isGiven("NotResource")))
    yield {
      id: "resource",
      problem: "has a Resource",
      why: "A trust policy says only who may assume the role.",
      fix: "Remove Resource. Permissions go in a policy that is attached to the role.",
      path: ["Resource"],
    };
  for (const key of ["Action", "Resource", "Principal"]) {
    if (isGiven(key) && isGiven(`Not${key}`))
      yield {
        id: `both-${key}`,
        problem: `has a statement with both ${key} and Not${key}`,
        why: "A statement can have only one of the two.",
        fix: "Remove one of them.",
        path: [`Not${key}`],
      };
  }
}

function* wrongValues(statement: ValueMap, kind: PolicyKind): Generator<PolicyFault> {
  for (const effect of textsOf(statement, "Effect").filter((text) => text !== "Allow" && text !== "Deny"))
    yield {
      id: "effect",
      problem: `has the effect "${effect}"`,
      why: "The effect must be Allow or Deny, with a capital letter.",
      fix: "Use one of those.",
      path: ["Effect"],
    };
  if (isIdentity(kind) || kind === "trust") {
    for (const sid of textsOf(statement, "Sid").filter((text) => /[^A-Za-z0-9]/.test(text)))
      yield {
        id: "sid",
        problem: `has the Sid "${sid}"`,
        why: "In IAM, a Sid can hold only letters and digits.",
        fix: "Remove the other characters, such as spaces and hyphens.",
        path: ["Sid"],
      };
  }
  for (const action of textsOf(statement, "Action", "NotAction")) {
    if (!/^\*$|^[^:\s]+:[^:]+$/.test(action))
      yield {
        id: "action",
        problem: `has the action "${action}"`,
        why: "An action must be a service, a colon and a name.",
        fix: 'Write each action on its own, as in "s3:GetObject".',
        path: ["Action"],
      };
    else if (kind === "trust" && !/^(sts:|\*)/i.test(action))
      yield {
        id: "trust-action",
        problem: `has the action "${action}"`,
        why: "A trust policy can have only sts actions.",
        fix: 'Use "sts:AssumeRole". Permissions go in a policy that is attached to the role.',
        path: ["Action"],
      };
  }
}

function* wrongResources(statement: ValueMap, kind: PolicyKind): Generator<PolicyFault> {
  if (!isIdentity(kind) && kind !== "bucket") return;
  for (const resource of textsOf(statement, "Resource", "NotResource")) {
    if (!/^(\*$|arn:|\$\{)/.test(resource))
      yield {
        id: "arn",
        problem: `has the resource "${resource}"`,
        why: 'A resource must be an ARN or "*".',
        fix: "Use the arn attribute of the resource.",
        path: ["Resource"],
      };
    else if (/^arn:[\w-]+:iam:[a-z]/.test(resource))
      yield {
        id: "iam-region",
        problem: `has the resource "${resource}"`,
        why: "An IAM ARN cannot have a region.",
        fix: "Leave the region empty, as in arn:aws:iam::111122223333:role/app.",
        path: ["Resource"],
      };
  }
}

function whyNoPrincipal(identifier: string): string | undefined {
  if (identifier === "*") return undefined;
  if (identifier.includes("*"))
    return "A principal cannot hold a wildcard. Use the account as the principal, with a condition on aws:PrincipalArn.";
  if (identifier.endsWith(".amazonaws.com")) return "A service goes under Service, and not under AWS.";
  if (/^arn:[\w-]+:iam::\d+:(group|instance-profile|policy)\//.test(identifier))
    return "In IAM, only an account, a user or a role can be a principal.";
  return undefined;
}

function* wrongPrincipals({ Principal: principal }: ValueMap): Generator<PolicyFault> {
  const path = ["Principal"];
  if ((typeof principal === "string" && principal !== "*") || Array.isArray(principal))
    yield {
      id: "principal-form",
      problem: "has a Principal with no type",
      why: 'A Principal must be "*", or a map from a type to its principals.',
      fix: "Write it as { AWS = ... } or { Service = ... }.",
      path,
    };
  if (!isMap(principal)) return;
  for (const fault of unknownKeys(principal, PRINCIPAL_KEYS)) yield { ...fault, id: "principal-type", path };
  for (const identifier of textsOf(principal, "AWS")) {
    const why = whyNoPrincipal(identifier);
    if (why)
      yield {
        id: "principal-value",
        problem: `has the principal "${identifier}"`,
        why,
        fix: "Correct the principal.",
        path,
      };
  }
}

function* wrongConditions({ Condition: condition }: ValueMap): Generator<PolicyFault> {
  for (const [operator] of entriesAt(condition)) {
    const plain = operator.replace(/^For(AllValues|AnyValue):|IfExists$/gi, "");
    if (OPERATORS.has(plain.toLowerCase())) continue;
    yield {
      id: "operator",
      problem: `has the condition operator "${operator}"`,
      why: "The first level of a Condition holds operators, and this is not one.",
      fix: `Use an operator such as ${nearName(plain, CONDITION_OPERATORS) ?? "StringEquals"}.`,
      path: ["Condition", operator],
    };
  }
}

function* statementFaults(statement: ValueMap, kind: PolicyKind): Generator<PolicyFault> {
  const misspelt = [...unknownKeys(statement, STATEMENT_KEYS)];
  // A misspelt element is also a missing one, and one finding is enough.
  yield* misspelt.length > 0 ? misspelt : missingElements(statement, kind);
  yield* extraElements(statement, kind);
  yield* wrongValues(statement, kind);
  yield* wrongResources(statement, kind);
  if (!isIdentity(kind)) yield* wrongPrincipals(statement);
  yield* wrongConditions(statement);
}

function* documentFaults(document: ValueMap, kind: PolicyKind): Generator<PolicyFault> {
  const misspelt = [...unknownKeys(document, DOCUMENT_KEYS)];
  yield* misspelt;
  if (misspelt.length > 0) return;
  const version = document.Version ?? undefined;
  const versions: (Value | undefined)[] = kind === "managed" ? ["2012-10-17"] : ["2012-10-17", "2008-10-17", undefined];
  if (!isUnknown(version) && !versions.includes(version))
    yield {
      id: "version",
      problem: version ? `has the Version "${version}"` : "has no Version",
      why: "Version is the version of the policy language, and not a date that you choose. A managed policy must state the current one.",
      fix: 'Set Version = "2012-10-17".',
      path: ["Version"],
    };
  if (isBlank(document.Statement))
    yield {
      id: "empty",
      problem: "has no statement",
      why: "A policy needs at least one statement.",
      fix: "Create the resource only when there is a statement, for example with count.",
      path: [],
    };
  const sids = listOf(document.Statement).flatMap((statement) => (isMap(statement) ? textsOf(statement, "Sid") : []));
  const repeated = isIdentity(kind) && sids.find((sid, index) => sid !== "" && sids.indexOf(sid) !== index);
  if (repeated)
    yield {
      id: "sid-twice",
      problem: `has the Sid "${repeated}" twice`,
      why: "Each statement of a policy must have a different Sid.",
      fix: "Rename one of the statements.",
      path: ["Statement"],
    };
}

/** The statements of a document, each with its path. */
export function statementsOf({ Statement: statements }: ValueMap): [ValueMap, Path][] {
  return listOf(statements).flatMap((statement, index): [ValueMap, Path][] =>
    isMap(statement) ? [[statement, Array.isArray(statements) ? ["Statement", index] : ["Statement"]]] : [],
  );
}

export function* grammarFaults(document: ValueMap, kind: PolicyKind): Generator<PolicyFault> {
  yield* documentFaults(document, kind);
  for (const [statement, path] of statementsOf(document)) {
    for (const fault of statementFaults(statement, kind)) yield { ...fault, path: [...path, ...fault.path] };
  }
}
