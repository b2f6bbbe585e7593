import { inspect } from "node:util";
import { cached } from "../base/memo.js";
import type { BaselineEntry } from "../config/baseline.js";
import { STALE_SUPPRESSION } from "../config/suppressions.js";
import type { Rule } from "../model/rule.js";
import { blockAddress } from "../plan/address.js";
import type { Secrets } from "../redact/secrets.js";
import type { Failure, Report, ReportedFinding, UncheckedEntry } from "../report/schema.js";
import { addSummaries, type Threshold, verdictOf, worstFirst } from "../report/tally.js";
import { clip } from "../report/text.js";
import type { Analysis, Subject } from "./analyse.js";
import { Comments } from "./comments.js";
import type { TextEdit } from "./edits.js";
import { digest, Findings } from "./findings.js";
import { follow, Locations } from "./locate.js";
import { planReport } from "./plan-report.js";
import { type Outcomes, type RaisedFinding, runRules } from "./run-rules.js";
import { type BaselineOptions, Suppressions } from "./suppress.js";

export interface CheckOptions extends Threshold, BaselineOptions {
  readonly rules: readonly Rule[];
  readonly toolVersion: string;
}

export interface Checked {
  readonly report: Report;
  /** What `--fix` does for each finding that it can fix. */
  readonly edits: ReadonlyMap<ReportedFinding, TextEdit>;
  /** Every finding that only a baseline could suppress. */
  readonly entries: readonly BaselineEntry[];
  /** What the rules that crashed threw. It is not redacted. */
  readonly errors: readonly unknown[];
}

const LONGEST_CAUSE = 1000;

/** A rule can throw anything, and an error's message can be empty or no text. */
function thrownText(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error);
  return typeof error.message === "string" && error.message !== "" ? error.message : String(error.name);
}

/** The findings of one rule at one line of a block. */
interface Cause {
  /** How many each instance has so far. */
  readonly counts: Map<string, number>;
  /** The group of an instance's first finding, its second, and so on. */
  readonly digests: string[];
}

/** Gives the instances of a block one group, and the findings of one instance each their own. */
class Groups {
  private readonly causes = new Map<string, Cause>();

  constructor(private readonly secrets: Secrets) {}

  of({ rule, severity, location }: ReportedFinding, { address, finding }: RaisedFinding): string {
    if (finding.cause !== undefined) return digest(rule, severity, this.secrets.data(finding.cause));
    const line = location?.line ?? finding.at.path?.[0];
    const cause = [rule, severity, blockAddress(address), location?.file, line].join();
    const { counts, digests } = cached(this.causes, cause, (): Cause => ({ counts: new Map(), digests: [] }));
    const ordinal = counts.get(address) ?? 0;
    counts.set(address, ordinal + 1);
    digests[ordinal] ??= digest(cause, ordinal);
    return digests[ordinal];
  }
}

/** Runs the rules, then locates, suppresses and redacts what they find. */
class Checker {
  private readonly findings: ReportedFinding[] = [];
  private readonly unchecked: UncheckedEntry[] = [];
  private readonly failures: Failure[] = [];
  private readonly errors: unknown[] = [];
  private readonly secrets: Secrets;
  private readonly made: Findings;
  private readonly comments: Comments;
  private readonly suppressions: Suppressions;

  constructor(
    private readonly analysis: Analysis,
    private readonly options: CheckOptions,
  ) {
    this.secrets = analysis.run.secrets;
    const locations = new Locations(this.secrets, analysis.run.cwd);
    this.made = new Findings(this.secrets, locations);
    this.comments = new Comments(options.rules, new Date().toISOString().slice(0, 10));
    this.suppressions = new Suppressions(analysis, options, this.comments, locations);
  }

  async run(): Promise<Checked> {
    const { subjects, run } = this.analysis;
    for (const subject of subjects) {
      const outcomes = await runRules(subject, this.options.rules, run);
      this.addFindings(subject, outcomes);
      this.addUnchecked(subject, outcomes);
      this.addFailures(subject, outcomes);
      this.comments.review(subject, outcomes);
    }
    for (const comment of this.comments.stale()) {
      const severity = comment.subject.config.severityOf(STALE_SUPPRESSION) ?? "note";
      if (severity !== "off") this.findings.push(this.made.ofStaleComment(comment, severity));
    }
    const { errors, made, suppressions } = this;
    made.completeFixes(this.findings.sort(worstFirst));
    return { report: this.report(), edits: made.edits, entries: suppressions.baselineEntries, errors };
  }

  private addFindings(subject: Subject, outcomes: Outcomes): void {
    const groups = new Groups(this.secrets);
    for (const raised of outcomes.raised) {
      const located = follow(subject, raised.finding.at);
      if (this.suppressions.take(subject, raised, located)) continue;
      const finding = this.made.ofResult(subject, raised, located);
      finding.group = groups.of(finding, raised);
      this.findings.push(finding);
    }
  }

  private addUnchecked({ config, plan }: Subject, outcomes: Outcomes): void {
    const { secrets } = this;
    for (const { rule, address, reason, remedy } of outcomes.unchecked) {
      if (config.ignores(rule, address) !== undefined) continue;
      this.unchecked.push({
        rule: rule.id,
        plan: plan.name,
        address: address && secrets.address(address),
        reason: secrets.prose(reason),
        remedy: remedy && secrets.prose(remedy),
      });
    }
  }

  private addFailures({ plan, unread }: Subject, { crashes }: Outcomes): void {
    for (const { reason, remedy, isFailure } of unread)
      if (isFailure) this.failures.push({ message: this.secrets.prose(remedy ? `${reason} ${remedy}` : reason) });
    for (const { rule, error } of crashes) {
      const cause = clip(this.secrets.data(thrownText(error)), LONGEST_CAUSE);
      const remedy = rule.isCustom
        ? "Fix the rule, or turn it off."
        : "Report this, and turn the rule off until it is fixed.";
      const message = `The rule ${rule.id} crashed on ${plan.name} (${cause}), so the check is incomplete. ${remedy}`;
      this.failures.push({ message, rule: rule.id, plan: plan.name });
      this.errors.push(error);
    }
  }

  private report(): Report {
    const { findings, unchecked, failures, options, secrets } = this;
    const { suppressed } = this.suppressions;
    const { subjects } = this.analysis;
    const plans = subjects.map((subject) => planReport(subject, options.rules, secrets));
    const named = new Set([findings, unchecked, suppressed].flatMap((list) => list.map(({ rule }) => rule)));
    const rules: Pick<Rule, "id" | "summary" | "page" | "url">[] = [...options.rules, STALE_SUPPRESSION];
    const unread = subjects.flatMap((subject) => subject.unread.map(({ path }) => secrets.prose(path)));
    return {
      formatVersion: 1,
      toolVersion: options.toolVersion,
      verdict: failures.length > 0 ? "fail" : verdictOf({ findings, unchecked }, options),
      summary: addSummaries(plans.map(({ summary }) => summary)),
      findings,
      unchecked,
      suppressed,
      failures,
      unread,
      rules: rules
        .filter(({ id }) => named.has(id))
        .map(({ id, summary, page = "", url }) => ({ id, summary, page, url })),
      plans,
    };
  }
}

export function check(analysis: Analysis, options: CheckOptions): Promise<Checked> {
  return new Checker(analysis, options).run();
}
