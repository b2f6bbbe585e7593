import { isTypo, nearName } from "../../base/nearest.js";
import {
  all,
  among,
  forbidden,
  malformed,
  members,
  mismatch,
  needs,
  notEmpty,
  notNegative,
  required,
  type TypeChecks,
  uniqueItems,
} from "./checks.js";
import { scheduleFault } from "./cron.js";
import type { Field } from "./field.js";
import { selectsOwnPods } from "./selectors.js";
import { domainAndPath, qualified } from "./syntax.js";

function restartPolicy(job: Field): void {
  const policy = job.get("template", "spec", "restartPolicy");
  if (policy.is("Always")) {
    policy.refuse({
      kind: "mismatch",
      problem: "pods have the restartPolicy Always",
      rule: "Always is the default, but the pods of a Job must be able to end.",
      fix: 'Set restartPolicy to "Never" or "OnFailure".',
      wording: 'values: "OnFailure", "Never"',
    });
  }
  const failures = job.get("podFailurePolicy");
  if (!failures.isSet) return;
  if (policy.is("OnFailure"))
    mismatch(
      policy,
      "A podFailurePolicy needs the restartPolicy Never.",
      'only "Never" is supported when podFailurePolicy is specified',
      failures,
    );
  if (job.get("podReplacementPolicy").is("TerminatingOrFailed"))
    mismatch(
      job.get("podReplacementPolicy"),
      "A podFailurePolicy needs the policy Failed.",
      'supported values: "Failed"',
      failures,
    );
}

function indexes(job: Field): void {
  const [mode, perIndex, failed] = [
    job.get("completionMode"),
    job.get("backoffLimitPerIndex"),
    job.get("maxFailedIndexes"),
  ];
  const completions = job.get("completions");
  // The server gives no defaults to the template in a CronJob.
  const lacksCompletions =
    completions.isAbsent ||
    (job.enclosing("v1.CronJobSpec") && !completions.isUnknown && (job.written("completions") ?? null) === null);
  if (mode.is("Indexed") && lacksCompletions) {
    const [rule, wording] = ["An Indexed Job needs completions.", "when completion mode is Indexed"];
    completions.refuse(
      { kind: "required", problem: `${completions.name} is missing`, rule, fix: "Set completions.", wording },
      mode,
    );
  }
  if (mode.is("NonIndexed")) {
    for (const field of [perIndex, failed, job.get("successPolicy")])
      forbidden(field, "That is only for an Indexed Job.", "requires indexed completion mode", mode);
  }
  if (failed.isSet) required(perIndex, "maxFailedIndexes needs it.", "when maxFailedIndexes is specified");
  if (failed.number > completions.number)
    mismatch(
      failed,
      "The number of failed indexes cannot be above completions.",
      "must be less than or equal to completions",
      completions,
    );
}

/** The labels that the server puts on the pods of a Job. */
const OWN_LABELS = /^(batch\.kubernetes\.io\/)?(job-name|controller-uid)$/;

function selector(job: Field): void {
  const [manual, chosen] = [job.get("manualSelector"), job.get("selector")];
  if (job.enclosing("v1.CronJobSpec")) {
    const rule = "The Jobs of a CronJob get their selector from the server.";
    forbidden(chosen, rule, "`selector` will be auto-generated");
    if (manual.is(true)) forbidden(manual, rule, "manualSelector: Unsupported value");
  } else if (manual.is(true)) {
    if (chosen.isAbsent && !job.reading.old) required(chosen, "manualSelector needs a selector.");
    selectsOwnPods(job);
  } else if (manual.isNot(true) && chosen.get("matchLabels").items.some(({ key }) => !OWN_LABELS.test(String(key)))) {
    forbidden(
      chosen,
      "A Job gets its selector from the server, unless manualSelector is true.",
      "`selector` not auto-generated",
      manual,
    );
  }
}

function schedule(field: Field): void {
  const { text } = field;
  if (!text) return;
  if (text.includes("TZ")) {
    // A CronJob that already has a zone in its schedule may keep one.
    if (field.reading.minor < 29 || field.reading.old?.get("spec", "schedule").text?.includes("TZ")) return;
    malformed(
      field,
      "A schedule cannot contain a time zone.",
      "cannot use TZ or CRON_TZ in schedule",
      "Move the zone to spec.timeZone.",
    );
    return;
  }
  const fault = scheduleFault(text);
  const rule =
    "A schedule must have five fields: minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-6).";
  if (fault) malformed(field, rule, fault, 'Write it like "30 2 * * 1-5".');
}

/** A zone as the runtime's database spells it, which ignores case. */
function knownZone(name: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function timeZone(field: Field): void {
  const { text } = field;
  if (!text) return;
  const known = /^[A-Za-z]/.test(text) ? knownZone(text) : undefined;
  const hasWrongCase = known !== text && known?.toLowerCase() === text.toLowerCase();
  if (known && !hasWrongCase) return;
  const zones = Intl.supportedValuesOf("timeZone");
  const closest = known ?? zones.find((zone) => zone.endsWith(`/${text}`)) ?? nearName(text, zones) ?? "Etc/UTC";
  const mayBeNew = /^[A-Z][a-z]+\/[A-Z][\w/-]+$/.test(text) && !isTypo(text, closest);
  field.refuse({
    kind: "syntax",
    problem: `timeZone is ${field.shown}`,
    rule: "A time zone must be a name from the IANA database, with the same capital letters.",
    fix: `Use a name such as "${closest}".`,
    wording: "timeZone: Invalid value",
    assumption: mayBeNew ? "This assumes that the zone is not newer than this version of Node.js." : undefined,
  });
}

function exitCodes(requirement: Field): void {
  const values = requirement.get("values").items;
  for (const [index, code] of values.entries()) {
    const previous = values[index - 1];
    if (code.is(0) && requirement.get("operator").is("In"))
      mismatch(
        code,
        "Exit code 0 means success, so the operator In cannot list it.",
        "must not be 0 for the In operator",
      );
    if (previous && previous.number > code.number)
      mismatch(code, "Exit codes must be listed from low to high.", "must be ordered", previous);
  }
  const [name, pod] = [requirement.get("containerName"), requirement.enclosing("v1.JobSpec")?.get("template", "spec")];
  const { text } = name;
  if (
    text !== undefined &&
    ["containers", "initContainers"].every((list) => pod?.get(list).hasNoItemWith("name", text))
  )
    mismatch(name, "The pod has no container of that name.", "must be one of the container or initContainer names");
}

function failureRule(rule: Field): void {
  const [codes, conditions, action] = [rule.get("onExitCodes"), rule.get("onPodConditions"), rule.get("action")];
  const text = "A rule needs exactly one of onExitCodes and onPodConditions.";
  if (codes.isSet)
    forbidden(conditions, text, "specifying both OnExitCodes and OnPodConditions is not supported", codes);
  if (codes.isAbsent) required(conditions, text, "specifying one of OnExitCodes and OnPodConditions is required");
  const perIndex = rule.enclosing("v1.JobSpec")?.get("backoffLimitPerIndex");
  if (action.is("FailIndex") && perIndex?.isAbsent)
    mismatch(action, "FailIndex needs backoffLimitPerIndex.", "requires the backoffLimitPerIndex to be set", perIndex);
}

export const JOB_CHECKS: TypeChecks = {
  "v1.Job": needs("spec"),
  "v1.JobTemplateSpec": needs("spec"),
  "v1.JobSpec": members(
    {
      parallelism: notNegative,
      completions: notNegative,
      activeDeadlineSeconds: notNegative,
      backoffLimit: notNegative,
      backoffLimitPerIndex: notNegative,
      maxFailedIndexes: notNegative,
      ttlSecondsAfterFinished: notNegative,
      managedBy: domainAndPath,
    },
    restartPolicy,
    indexes,
    selector,
  ),
  "v1.PodFailurePolicyRule": failureRule,
  "v1.PodFailurePolicyOnExitCodesRequirement": members({ values: uniqueItems() }, exitCodes),
  "v1.PodFailurePolicyOnPodConditionsPattern": members({
    type: qualified,
    status: among("True", "False", "Unknown", ""),
  }),
  "v1.CronJob": needs("spec"),
  "v1.CronJobSpec": members({
    schedule,
    timeZone: all(notEmpty, timeZone),
    startingDeadlineSeconds: notNegative,
    successfulJobsHistoryLimit: notNegative,
    failedJobsHistoryLimit: notNegative,
  }),
};
