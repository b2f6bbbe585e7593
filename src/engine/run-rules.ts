import { cached } from "../base/memo.js";
import { ANY_KEY } from "../graph/blocks.js";
import { restsOnVariables } from "../graph/unplanned.js";
import {
  type Finding,
  type Impact,
  isWorse,
  type Outcome,
  type Rule,
  type Severity,
  type Unchecked,
} from "../model/rule.js";
import { blockAddress } from "../plan/address.js";
import type { Secrets } from "../redact/secrets.js";
import type { Subject } from "./analyse.js";
import { withoutRepeats } from "./confirmations.js";
import type { Run } from "./run.js";

/** A finding with its defaults filled in and the configuration applied. */
export interface RaisedFinding {
  readonly rule: Rule;
  readonly finding: Finding;
  readonly address: string;
  readonly severity: Severity;
  readonly impact: Impact;
}

export interface Outcomes {
  readonly raised: RaisedFinding[];
  readonly unchecked: (Unchecked & { rule: Rule })[];
  /** The rules that threw, each with what it threw. What they found until then is kept. */
  readonly crashes: { rule: Rule; error: unknown }[];
}

export function runs({ plan, config }: Subject, rule: Rule): boolean {
  return config.severityOf(rule) !== "off" && (plan.input === "plan" || rule.withoutPlan === true);
}

const conditionals = new WeakMap<Subject, Set<string>>();

/** Whether a block has a `count` or `for_each` that the sources alone do not settle. */
function isConditional(subject: Subject, address: string): boolean {
  const unsettled = (): Set<string> =>
    new Set(subject.resources.filter(({ key }) => key === ANY_KEY).map((resource) => resource.address));
  return cached(conditionals, subject, unsettled).has(address);
}

function withDefaults(subject: Subject, rule: Rule, finding: Finding): RaisedFinding {
  const address = finding.address ?? finding.at.address;
  const impact = finding.impact ?? rule.impact;
  let severity = finding.severity && !isWorse(finding.severity, rule.severity) ? finding.severity : rule.severity;
  // With no plan, a variable's default is only a guess at its value.
  const guessed =
    subject.plan.input !== "plan" &&
    (impact !== "plan" || subject.plan.input === "sources") &&
    severity === "error" &&
    (restsOnVariables(subject.graph, address) || isConditional(subject, address));
  if (guessed) severity = "warning";
  const configured = subject.config.severityOf(rule);
  const why = guessed
    ? `${finding.why} With no plan, this assumes that the block is used, and that the variables keep their defaults.`
    : finding.why;
  return {
    rule,
    finding: guessed ? { ...finding, why } : finding,
    address,
    impact,
    severity: configured && configured !== "off" ? configured : severity,
  };
}

/** Our own sentences put what comes from a plan in quotes, where redaction is strict. A user's rule need not. */
function strictlyRedacted(outcome: Outcome, secrets: Secrets): Outcome {
  const hide = (text: string): string => secrets.data(text);
  if (outcome.kind === "unchecked")
    return { ...outcome, reason: hide(outcome.reason), remedy: outcome.remedy && hide(outcome.remedy) };
  const { title, why, fix } = outcome;
  return {
    ...outcome,
    title: hide(title),
    why: hide(why),
    fix: { ...fix, text: hide(fix.text), hcl: fix.hcl && hide(fix.hcl) },
  };
}

function identityOf(outcome: Outcome): string {
  if (outcome.kind === "unchecked") return `${outcome.address} ${outcome.reason}`;
  return `${outcome.address ?? outcome.at.address} ${outcome.key} ${outcome.title}`;
}

async function runRule(subject: Subject, rule: Rule, secrets: Secrets): Promise<Outcomes> {
  const outcomes: Outcomes = { raised: [], unchecked: [], crashes: [] };
  const seen = new Set<string>();
  try {
    const options = subject.config.optionsOf(rule);
    for (const given of rule.check(subject, options, rule.probe && (await rule.probe(subject, options)))) {
      const identity = identityOf(given);
      if (seen.has(identity)) continue;
      seen.add(identity);
      const outcome = rule.isCustom ? strictlyRedacted(given, secrets) : given;
      if (outcome.kind === "unchecked") outcomes.unchecked.push({ ...outcome, rule });
      else outcomes.raised.push(withDefaults(subject, rule, outcome));
    }
  } catch (error) {
    outcomes.crashes.push({ rule, error });
  }
  return outcomes;
}

/** A finding that only says that the plan failed gives way to one that says why. */
function withoutFallbacks(raised: RaisedFinding[]): RaisedFinding[] {
  const explaining = raised.filter(
    ({ impact, severity, finding }) => impact === "plan" && severity === "error" && !finding.fallback,
  );
  const explained = new Set(explaining.flatMap(({ address }) => ["", blockAddress(address)]));
  return raised.filter(({ finding, address }) => !finding.fallback || !explained.has(blockAddress(address)));
}

/** What the apply would do with a block says nothing while the block cannot be read as it was meant. */
function withoutMisreadings(raised: RaisedFinding[]): RaisedFinding[] {
  const malformed = new Set(raised.filter(({ finding }) => finding.isMalformed).map(({ address }) => address));
  if (malformed.size === 0) return raised;
  return raised.filter(({ impact, address }) => impact !== "apply" || !malformed.has(blockAddress(address)));
}

export async function runRules(subject: Subject, rules: readonly Rule[], run: Run): Promise<Outcomes> {
  const running = rules.filter((rule) => runs(subject, rule));
  const each = await Promise.all(running.map((rule) => runRule(subject, rule, run.secrets)));
  run.signal?.throwIfAborted();
  const raised = each.flatMap((outcomes) => outcomes.raised);
  // A user's rule may be about anything, so its finding never stands in for a built-in one.
  const builtIn = withoutRepeats(withoutFallbacks(withoutMisreadings(raised.filter(({ rule }) => !rule.isCustom))));
  return {
    raised: [...builtIn, ...raised.filter(({ rule }) => rule.isCustom)],
    unchecked: each.flatMap(({ unchecked }) => unchecked),
    crashes: each.flatMap(({ crashes }) => crashes),
  };
}
