import { relative } from "node:path";
import { cached, indexBy } from "../base/memo.js";
import { forwardSlashes } from "../base/paths.js";
import type { Baseline, BaselineEntry } from "../config/baseline.js";
import { formerAddresses } from "../graph/moves.js";
import { destroys, type Plan, type Resource } from "../plan/plan.js";
import type { Secrets } from "../redact/secrets.js";
import type { SuppressedEntry } from "../report/schema.js";
import type { Range } from "../source/syntax.js";
import { formatPath } from "../value/format.js";
import { textAt } from "../value/value.js";
import type { Analysis, Subject } from "./analyse.js";
import type { Comments } from "./comments.js";
import { digest } from "./findings.js";
import { follow, type Located, type Locations } from "./locate.js";
import type { RaisedFinding } from "./run-rules.js";

export interface BaselineOptions {
  readonly baseline?: Baseline;
  /** The folder of the baseline that this run writes, which suppresses all that a baseline can. */
  readonly newBaselineFolder?: string;
}

type Excuse = Pick<SuppressedEntry, "by" | "reason" | "location">;

/** Tells one destruction from another: which real object goes, and which attributes force that. */
function lossOf({ before, replacePaths = [] }: Resource, secrets: Secrets): string {
  const ids = [textAt(before, "id"), textAt(before, "uid"), textAt(before, "metadata", 0, "uid")];
  return digest(secrets.data(ids.join()), secrets.data(replacePaths.map(formatPath).sort().join()));
}

/** Decides which findings a comment, the configuration or the baseline silences. */
export class Suppressions {
  readonly suppressed: SuppressedEntry[] = [];
  /** Every finding that only a baseline could suppress. */
  readonly baselineEntries: BaselineEntry[] = [];
  private readonly destroyed = new Map<Plan, Map<string, Resource[]>>();

  constructor(
    private readonly analysis: Analysis,
    private readonly options: BaselineOptions,
    private readonly comments: Comments,
    private readonly locations: Locations,
  ) {}

  /** Whether a finding is suppressed. If it is, it is added to the list. */
  take(subject: Subject, raised: RaisedFinding, located: Located): boolean {
    const excuse =
      this.byComment(subject, raised, located) ?? this.byConfig(subject, raised) ?? this.byBaseline(subject, raised);
    if (!excuse) return false;
    const { secrets } = this.analysis.run;
    this.suppressed.push({
      rule: raised.rule.id,
      severity: raised.severity,
      plan: subject.plan.name,
      address: secrets.address(raised.address) || undefined,
      title: secrets.prose(raised.finding.title),
      ...excuse,
      reason: secrets.data(excuse.reason),
    });
    return true;
  }

  private byComment(
    subject: Subject,
    { rule, finding, address }: RaisedFinding,
    { ranges }: Located,
  ): Excuse | undefined {
    const elsewhere = (): Range[] =>
      [{ address }, ...(finding.related ?? [])].flatMap((pointer) => follow(subject, pointer).ranges);
    const found = this.comments.find(subject, rule.id, () => [...ranges, ...elsewhere()]);
    return found && { by: "comment", reason: found.reason, location: this.locations.of(found.comment.range) };
  }

  private byConfig({ config }: Subject, { rule, address }: RaisedFinding): Excuse | undefined {
    const reason = config.ignores(rule, address);
    return reason === undefined ? undefined : { by: "configuration", reason };
  }

  private byBaseline(subject: Subject, { rule, finding, address, severity }: RaisedFinding): Excuse | undefined {
    const { baseline, newBaselineFolder } = this.options;
    const folder = newBaselineFolder ?? baseline?.folder;
    if (folder === undefined || rule.stopsPlan) return undefined;
    const { secrets } = this.analysis.run;
    const isOnlyPlan = this.analysis.subjects.length === 1;
    const { numberInFile } = subject.plan;
    const path = forwardSlashes(relative(folder, subject.path)) + (numberInFile ? `#${numberInFile}` : "");
    const entry: BaselineEntry = {
      plan: subject.plan.name,
      rule: rule.id,
      address: secrets.address(address),
      key: secrets.data(finding.key ?? ""),
      severity,
      path,
      loss: rule.isAboutOneLoss ? this.lossAt(subject, address) : undefined,
    };
    this.baselineEntries.push(entry);
    const isExcused =
      newBaselineFolder !== undefined || baseline?.has(entry, formerAddresses(subject.graph, address), isOnlyPlan);
    return isExcused ? { by: "baseline", reason: "It is in the baseline." } : undefined;
  }

  private lossAt({ plan }: Subject, address: string): string | undefined {
    const destroyed = cached(this.destroyed, plan, () =>
      indexBy(plan.changes.filter(destroys), (each) => each.address),
    );
    const resource = destroyed.get(address)?.[0];
    return resource && lossOf(resource, this.analysis.run.secrets);
  }
}
