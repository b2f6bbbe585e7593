import { type Cause, reachOf, variantsOf } from "../cause.js";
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
    evidence(finding.evidence, view),
    related(finding, view),
    fix(finding, view),
    variants(cause, view),
    instances(cause, view),
  ].join("");
}

function when({ severity, impact }: ReportedFinding): string {
  if (severity === "note") return "Advice";
  const sentence = severity === "warning" ? `probably ${WHEN[impact]}` : WHEN[impact];
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

function evidence(texts: string[], { width, lines }: View): string {
  if (texts.length === 0) return "";
  const shown = texts.flatMap(linesOf).map((line) => clip(line, width));
  return fence("text", atMost(shown, lines));
}

function related(finding: ReportedFinding, view: View): string {
  if (finding.related.length === 0) return "";
  const places = finding.related.map(
    (other) => `- ${locationLink(other, view)} ${prose(other.label ?? "", view.width)}`,
  );
  return `${atMost(places, view.lines / 4, "- ").join("\n")}\n\n`;
}

/** Half a fix is worse than none, because it gets pasted. */
function fittingCode({ fix: { hcl } }: ReportedFinding, { width, lines }: View): string | undefined {
  return hcl && hcl.length <= width * lines ? hcl : undefined;
}

function fix(finding: ReportedFinding, view: View): string {
  const { text, hcl, automatic } = finding.fix;
  const advice = `${automatic ? "**Fix** (or run `tfplan-lint --fix`):" : "**Fix:**"} ${prose(text, view.width * 5)}\n\n`;
  if (!hcl) return advice;
  return advice + (fittingCode(finding, view) ? fence("hcl", linesOf(hcl)) : "_The code is in the full report._\n\n");
}

/** The evidence and the fix of other plans. Their titles are in the list of instances. */
function variants(cause: Cause, view: View): string {
  const all = variantsOf(cause).filter((variant) => variant.fix || variant.evidence.length > 0);
  if (all.length === 0) return "";
  const items = all.map((variant) => {
    const advice = variant.fix ? ` ${prose(variant.fix, view.width * 2)}` : "";
    const lead = variant.fix ? "**Fix**" : "Details";
    return `${lead} ${inPlans(variant.plans, view)}:${advice}\n\n${evidence(variant.evidence, view)}`;
  });
  const text = `${atMost(items, view.lines / 4)
    .join("")
    .trimEnd()}\n\n`;
  // Another fix stays in sight, as the first one may be wrong for that plan.
  const isOpen = all.length <= FEW_INSTANCES && all.some((variant) => variant.fix);
  return isOpen ? text : within(fold("What differs in the other plans"), text);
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
  // The entry already names the plans, and code such as moved blocks names the instances.
  const inCode = new Set(fittingCode(first, view)?.split(/\s+/));
  const items = others
    .filter(
      ({ plan, address }) => !(plan === first.plan && address && address !== first.address && inCode.has(address)),
    )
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
