import { listed } from "../../base/words.js";
import type { Location, Report, ReportedFinding } from "../schema.js";
import { urlPath } from "../text.js";
import { code } from "./escape.js";

/** What changed since the commit that was reported before this one. */
export interface History {
  since: string;
  /** The instances of each cause that is new. */
  added: ReadonlySet<ReportedFinding>;
  /** Each cause that is gone, with the plans that it is gone from. */
  fixed: { rule: string; title: string; plans?: string[] }[];
}

/** What a report does not know about itself. It comes from the run, never from a saved report. */
export interface MarkdownContext {
  /** The default is GitHub. */
  forge?: "github" | "gitlab";
  /** Such as `https://github.com`. */
  server?: string;
  /** `owner/name`, or on GitLab `group/subgroup/name`. */
  repository?: string;
  commit?: string;
  runUrl?: string;
  artifactUrl?: string;
  /** The URL that the paths of rule pages are relative to. */
  docsUrl?: string;
  history?: History;
}

/** How much of one item is shown: the characters of a name or value, and the lines of a list. */
export interface Detail {
  width: number;
  lines: number;
}

export interface View extends MarkdownContext, Detail {
  report: Report;
}

export function link(text: string, url: string | undefined): string {
  return url ? `[${text}](${url.replace(/[\s<>\\|]/g, encodeURIComponent).replace(/[()]/g, "\\$&")})` : text;
}

function repositoryUrl({ forge, server, repository }: MarkdownContext, path: string): string | undefined {
  return server && repository && `${server}/${repository}/${forge === "gitlab" ? "-/" : ""}${path}`;
}

export function commitLink(commit: string, context: MarkdownContext): string {
  return link(code(commit.slice(0, 7)), repositoryUrl(context, `commit/${commit}`));
}

export function locationLink({ file, repositoryFile, line, endLine }: Location, view: View): string {
  const path = repositoryFile && urlPath(repositoryFile);
  const last = view.forge === "gitlab" ? endLine : `L${endLine}`;
  const lines = endLine > line ? `L${line}-${last}` : `L${line}`;
  const url = path && view.commit && repositoryUrl(view, `blob/${view.commit}/${path}#${lines}`);
  return link(code(`${repositoryFile ?? file}:${line}`, view.width), url);
}

export function rulePage(id: string, { report, docsUrl }: View): string | undefined {
  const rule = report.rules.find((each) => each.id === id);
  if (rule?.url && /^https?:\/\/\S{1,500}$/.test(rule.url)) return rule.url;
  const page = docsUrl && urlPath(rule?.page ?? "");
  return page && `${docsUrl}/${page}`;
}

export function ruleLink(id: string, view: View): string {
  return link(code(id, view.width), rulePage(id, view));
}

export function hasManyPlans({ report }: View): boolean {
  return report.plans.length > 1;
}

/** Names some plans, if the report has several. */
export function inPlans(plans: string[], view: View): string | false {
  return hasManyPlans(view) && plans.length > 0 && `in ${listed(plans.map((name) => code(name, view.width)))}`;
}

/** Which resource an entry is about, how many others share it, and in which plan if there are several. */
export function subject(
  { address, plan }: { address?: string; plan: string },
  others: number,
  view: View,
  plans = [plan],
): string {
  return [address && code(address, view.width), others > 0 && `and **${others} more**`, inPlans(plans, view)]
    .filter(Boolean)
    .join(" ");
}
