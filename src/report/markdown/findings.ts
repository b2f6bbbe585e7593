import { type Cause, reachOf } from "../cause.js";
import type { ReportedFinding } from "../schema.js";
import { causesOf, type Severity } from "../tally.js";
import { clip, linesOf } from "../text.js";
import { code, fence, prose } from "./escape.js";
import { atMost, BARE, counted, dotted, fold, list, type Section, section, within } from "./layout.js";
import { inPlans, locationLink, ruleLink, rulePage, subject, type View } from "./view.js";

const ICONS: Record<Severity, string> = { error: "❌", warning: "⚠️", note: "💡" };

const WHEN: Record<ReportedFinding["impact"], string> = {
  plan: "stops the plan",
  apply: "stops the apply",
  silent: "goes wrong with no error",
  later: "breaks a later change",
};

/** Up to this many instances of a cause are listed with no fold. */
const FEW_INSTANCES = 5;

/** Errors open, then warnings and notes folded, then what the last push fixed. */
export function findings(view: View): Section[] {
  const causes = causesOf(view.report.findings);
  const bySeverity = (["error", "warning", "note"] as const).map((severity) => {
    const own = causes.filter(([first]) => first.severity === severity);
    const frame = severity === "error" ? BARE : fold(`${ICONS[severity]} <b>${counted(own.length, severity)}</b>`);
    return section(severity, frame, own, (cause) => entry(cause, view));
  });
  const fixed = view.history?.fixed ?? [];
  const frame = list(fold(`✅ <b>${counted(fixed.length, "finding")} fixed</b>`));
  return [
    ...bySeverity,
    section(
      "fixed finding",
      frame,
      fixed,
      ({ title, rule, plans = [] }) =>
        `- ${dotted([prose(title, view.width), inPlans(plans, view), ruleLink(rule, view)])}\n`,
    ),
  ];
}

function entry(cause: Cause, view: View): string {
  const [finding] = cause;
  const { plans, others } = reachOf(cause);
  const { severity, title, rule, why, location } = finding;
  const place = dotted([
    location && locationLink(location, view),
    subject(finding, others, view, plans),
    !location && finding.attribute && code(finding.attribute, view.width),
    rulePage(rule, view) ? ruleLink(rule, view) : code(`tfplan-lint explain ${rule}`, view.width),
  ]);
  return [
    `#### ${ICONS[severity]} ${prose(title, view.width)}${cause.some((each) => view.history?.added.has(each)) ? " 🆕" : ""}\n\n`,
    `${place}\n\n`,
    `**${when(finding)}.** ${prose(why, view.width * 5)}\n\n`,
    evidence(finding, view),
    related(finding, view),
    fix(finding, view),
    instances(cause, view),
  ].join("");
}

function when({ severity, impact }: ReportedFinding): string {
  if (severity === "note") return "Advice";
  const sentence = severity === "warning" ? `probably ${WHEN[impact]}` : WHEN[impact];
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

function evidence(finding: ReportedFinding, { width, lines }: View): string {
  if (finding.evidence.length === 0) return "";
  const shown = finding.evidence.flatMap(linesOf).map((line) => clip(line, width));
  return fence("text", atMost(shown, lines));
}

function related(finding: ReportedFinding, view: View): string {
  if (finding.related.length === 0) return "";
  const places = finding.related.map(
    (other) => `- ${locationLink(other, view)} ${prose(other.label ?? "", view.width)}`,
  );
  return `${atMost(places, view.lines / 4, "- ").join("\n")}\n\n`;
}

function fix({ fix: { text, hcl, automatic } }: ReportedFinding, view: View): string {
  const advice = `**Fix:** ${prose(text, view.width * 5)}\n\n`;
  const command = automatic ? "`tfplan-lint --fix` makes this change.\n\n" : "";
  if (!hcl) return advice + command;
  // Half a fix is worse than none, because it gets pasted.
  const isTooLong = hcl.length > view.width * view.lines;
  return advice + (isTooLong ? "_The code is in the full report._\n\n" : fence("hcl", linesOf(hcl))) + command;
}

function instances(cause: Cause, view: View): string {
  const [first, ...others] = cause;
  const inManyPlans = reachOf(cause).plans.length > 1;
  if (cause.length > FEW_INSTANCES) {
    const lines = cause.map(({ plan, address, title }) =>
      clip([inManyPlans && plan, address, title !== first.title && title].filter(Boolean).join(": "), view.width),
    );
    return within(fold(counted(cause.length, "instance")), fence("text", atMost(lines, view.lines)));
  }
  // The entry already names the plans.
  const items = others
    .filter(({ address, title }) => address !== first.address || title !== first.title)
    .map(({ plan, address, title }) =>
      dotted([
        address && code(address, view.width),
        inManyPlans && `in ${code(plan, view.width)}`,
        title !== first.title && prose(title, view.width),
      ]),
    );
  return items.length > 0 ? `The same for:\n${items.map((item) => `- ${item}\n`).join("")}\n` : "";
}
