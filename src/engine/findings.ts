import { hash } from "node:crypto";
import { cached } from "../base/memo.js";
import { STALE_SUPPRESSION } from "../config/suppressions.js";
import type { Finding, Pointer, Severity } from "../model/rule.js";
import { withoutLiterals } from "../redact/literals.js";
import type { Secrets } from "../redact/secrets.js";
import type { Location, ReportedFinding } from "../report/schema.js";
import { clip } from "../report/text.js";
import { formatPath } from "../value/format.js";
import type { Subject } from "./analyse.js";
import type { StaleComment } from "./comments.js";
import { editedLine, resolveEdit, type TextEdit } from "./edits.js";
import { follow, type Located, type Locations } from "./locate.js";
import type { RaisedFinding } from "./run-rules.js";
import { completeSnippets, type Draft } from "./snippets.js";

const LONGEST_EVIDENCE = 1000;

export function digest(...parts: unknown[]): string {
  return hash("sha256", parts.join("\0")).slice(0, 16);
}

function attributeOf({ path = [] }: Pointer): string | undefined {
  return formatPath(path.map((step) => (typeof step === "object" ? String(step.where.name) : step))) || undefined;
}

/** Turns what the rules find into the report's findings: located, redacted, and with their edits resolved. */
export class Findings {
  /** What `--fix` does for each finding that it can fix. */
  readonly edits = new Map<ReportedFinding, TextEdit>();
  private readonly keyDigests = new Map<string, string>();
  private readonly drafts = new Map<ReportedFinding, Draft>();

  constructor(
    private readonly secrets: Secrets,
    private readonly locations: Locations,
  ) {}

  ofResult(
    subject: Subject,
    { rule, finding, address, severity, impact }: RaisedFinding,
    located: Located,
  ): ReportedFinding {
    const { secrets } = this;
    const { at, fix } = finding;
    const edit = fix.edit && resolveEdit(subject, at, located.primary, fix.edit);
    const hcl = this.snippet(finding, located, edit);
    const shownAddress = secrets.address(address);
    const key = secrets.data(finding.key ?? "");
    const { location, related } = this.places(subject, finding, located);
    const reported: ReportedFinding = {
      rule: rule.id,
      severity,
      impact,
      plan: subject.plan.name,
      address: shownAddress || undefined,
      title: secrets.prose(finding.title),
      why: secrets.prose(finding.why),
      evidence: (finding.evidence ?? []).map((line) => clip(secrets.data(line), LONGEST_EVIDENCE)),
      fix: { text: secrets.prose(fix.text), hcl: hcl && secrets.prose(hcl), automatic: edit !== undefined },
      attribute: secrets.prose(attributeOf(at) ?? "") || undefined,
      location,
      related,
      keyDigest: key ? cached(this.keyDigests, key, () => digest(key)) : undefined,
      fingerprint: digest(rule.id, shownAddress, key),
      group: "",
    };
    if (edit) this.edits.set(reported, edit);
    this.drafts.set(reported, { reported, graph: subject.graph, address: at.address, place: located.primary, fix });
    return reported;
  }

  /** Finishes the fixes, once the findings have their groups and their order. */
  completeFixes(findings: readonly ReportedFinding[]): void {
    completeSnippets(
      findings.flatMap((finding) => this.drafts.get(finding) ?? []),
      this.secrets,
    );
  }

  /** Where the value is not written out in its entry, the edited line is better advice than the rule's code. */
  private snippet({ at, fix }: Finding, { primary, others }: Located, edit: TextEdit | undefined): string | undefined {
    if (!edit || edit.range.end === edit.range.start || !primary?.exact) return fix.hcl;
    const isWrittenOut = others.length === 0 && primary.exact.expression.kind === "literal";
    return isWrittenOut ? fix.hcl : this.secrets.data(withoutLiterals(editedLine(edit), at.sensitive ?? false));
  }

  private places(
    subject: Subject,
    { at, related = [] }: Finding,
    { primary, others }: Located,
  ): Pick<ReportedFinding, "location" | "related"> {
    const { locations } = this;
    const pointed: Location[] = [];
    for (const pointer of related) {
      const place = follow(subject, pointer).primary;
      if (place) pointed.push(locations.of(place.range, pointer.label, pointer.sensitive));
    }
    const around = others.map(({ range, label }) => locations.of(range, label, at.sensitive));
    // Sources that are there but differ from the plan have moved the lines that a log names.
    const logged =
      at.logged && subject.graph.configuration.staleFiles.size === 0 ? locations.logged(subject, at.logged) : undefined;
    const traced = primary && locations.of(primary.range, at.label, at.sensitive);
    const exact = traced && (!logged || at.path || logged.line === traced.line);
    const location = exact ? traced : (logged ?? around.pop());
    const isElsewhere = ({ file, line }: Location): boolean => line !== location?.line || file !== location.file;
    return { location, related: [...around, ...pointed].filter(isElsewhere) };
  }

  ofStaleComment({ subject, range, title, why }: StaleComment, severity: Severity): ReportedFinding {
    const location = this.locations.of(range);
    const { secrets } = this;
    const fingerprint = digest(STALE_SUPPRESSION.id, location.file, location.excerpt?.text);
    const fix = { text: "Correct the comment, or delete it.", automatic: false };
    const texts = { title: secrets.prose(title), why: secrets.prose(why), evidence: [] };
    return {
      rule: STALE_SUPPRESSION.id,
      severity,
      impact: "later",
      plan: subject.plan.name,
      ...texts,
      fix,
      location,
      related: [],
      fingerprint,
      group: digest(fingerprint, location.line),
    };
  }
}
