// The API server's answer to one custom resource, under one CustomResourceDefinition.

import { once } from "../../base/memo.js";
import { listed } from "../../base/words.js";
import { formatPath, SENSITIVE, toJson } from "../../value/format.js";
import type { ProblemKind, SchemaProblem } from "../../value/schema-check.js";
import { isUnknown, type Path, type Value } from "../../value/value.js";
import type { KubeObject } from "../object.js";
import { sentBody } from "../refusals/reading.js";
import { admit, servedNames, servedVersion } from "./admit.js";
import type { CelEvaluator, Verdict } from "./cel.js";
import { type RuleSite, ruleSites } from "./rule-sites.js";
import { serverPath, shownValue, type Wording, wordingOf } from "./wording.js";

export interface Fault extends Wording {
  readonly kind: ProblemKind | "version" | "rule" | "transition";
  readonly path: Path;
  /** Tells it from other faults at one path. It comes from the CRD, and never from the object. */
  readonly name: string;
}

export interface Answer {
  /** `server` is the server's whole message for the field. */
  readonly faults: Fault[];
  /** Why something was not checked. Each completes a sentence about the object. */
  readonly gaps: string[];
}

const GAPS = {
  unknown: "it needs a value that is not known until apply",
  time: "it takes too long",
  unsupported: "tfplan-lint cannot evaluate it",
};

/** Equal for a problem of the stored object that an update leaves as it is, wherever its item has moved in a list. */
function signatureOf({ kind, path, value }: SchemaProblem): string {
  return toJson([kind, path.filter((step) => typeof step === "string"), value ?? null]);
}

/** `kubernetes_manifest` converts between strings, numbers and booleans as the schema asks. */
function isConverted({ source }: KubeObject, { kind, schema, value }: SchemaProblem): boolean {
  const wantsScalar = schema.type !== "object" && schema.type !== "array";
  return (
    source.origin === "manifest" && kind === "type" && wantsScalar && (typeof value !== "object" || value === null)
  );
}

function unservedVersion({ kind, source }: KubeObject, served: readonly string[]): Fault {
  return {
    kind: "version",
    name: "version",
    path: ["apiVersion"],
    problem: "names a version that is not served",
    fix:
      served.length > 0
        ? `Use a version that the CRD serves: ${listed(served)}. Its fields may differ.`
        : "Change the CRD so that it serves this version.",
    server: `no matches for kind "${kind}" in version "${source.apiVersion}"`,
  };
}

function brokenRule({ rule, path, isTransition }: RuleSite, message: string): Fault {
  // A fieldPath with brackets names a key of a map. The finding then points at the field that has the rule.
  const below = rule.fieldPath?.includes("[") ? [] : (rule.fieldPath?.split(".").slice(1) ?? []);
  const expression = rule.rule.trim().replace(/\s+/g, " ");
  return {
    kind: isTransition ? "transition" : "rule",
    name: expression,
    path: [...path, ...below],
    problem: isTransition ? "changes in a way that its CRD forbids" : "breaks a rule of its CRD",
    fix: isTransition
      ? `Keep the old value, or replace the object. The rule is: ${expression}`
      : `Change it so that this is true: ${expression}`,
    server: `${serverPath([...path, ...below])}: Invalid value: ${message}`,
  };
}

/** Judges the custom resources of one plan. */
export class CustomResourceJudge {
  private readonly evaluator = once(async (): Promise<CelEvaluator> => new (await import("./cel.js")).CelEvaluator());

  constructor(private readonly isSecret: (text: string) => boolean) {}

  /** `stored` is absent for a create, and unknown for an update of an object that we have not seen. */
  async answer(object: KubeObject, stored: Value | undefined, definition: KubeObject): Promise<Answer> {
    const name = object.source.apiVersion.split("/")[1] ?? "";
    const served = servedNames(definition.body);
    if (served && !served.includes(name)) return { faults: [unservedVersion(object, served)], gaps: [] };
    const version = servedVersion(definition.fullBody, name);
    if (version === "unreadable")
      return {
        faults: [],
        gaps: ["was not checked against its CRD, whose schema is not valid or not known until apply"],
      };

    const { value, dropped, problems } = admit(sentBody(object), version, stored !== undefined);
    const old = stored === undefined || isUnknown(stored) ? undefined : admit(stored, version, true);
    // The server lets an update keep what was wrong before.
    const excused = new Set(old?.problems.map(signatureOf));
    const refused = problems.filter((problem) => !excused.has(signatureOf(problem)) && !isConverted(object, problem));
    const stray = dropped.filter((field) => field.value !== null);
    const answer: Answer = { faults: [...refused, ...stray].map((problem) => this.faultOf(problem)), gaps: [] };
    // A rule relies on the types of the schema, so the server too runs none on an object that breaks those.
    if (problems.some(({ kind }) => kind === "type") || refused.length > 0) return answer;
    for (const site of ruleSites(version.schema, value, old?.value ?? stored)) {
      // An unknown status is a controller's, and not the plan's.
      if (site.path[0] === "status" && version.hasStatusEndpoint) continue;
      this.add(answer, site, (await this.evaluator()).judge(site));
    }
    return answer;
  }

  private add({ faults, gaps }: Answer, site: RuleSite, verdict: Verdict): void {
    if (verdict.state === "broken")
      faults.push(brokenRule(site, this.isSecret(verdict.message) ? SENSITIVE : verdict.message));
    if (verdict.state === "undecided")
      gaps.push(
        `has a rule on ${formatPath(site.path) || "the whole object"} that was not checked, as ${GAPS[verdict.cause]}`,
      );
  }

  private faultOf(problem: SchemaProblem): Fault {
    const { kind, path, value } = problem;
    const wording = wordingOf(problem, this.isSecret(String(value)) ? SENSITIVE : shownValue(value));
    return { ...wording, kind, name: kind, path, server: `${serverPath(path)}: ${wording.server}` };
  }
}
