import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { Command } from "commander";
import { globSync } from "tinyglobby";
import { addPublishOptions, type PublishOptions } from "../cli/publish.js";
import { workflowCommand } from "../report/annotations.js";
import { booleanInput, flagsFrom, input, listInput } from "./runner.js";

/** What the user calls the thing that this step checks, with the matrix values that tell it from its siblings. */
export function label(): string {
  const name = input("name") || listInput("plan").join(" ") || input("plan-log") || listInput("reports").join(" ");
  const matrix = Object.values(JSON.parse(input("matrix") || "null") ?? {});
  const values = matrix.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
  return [...new Set([name, ...values])].join(" ");
}

export function artifactName(): string {
  if (!booleanInput("artifact")) return "";
  const identity = [process.env.GITHUB_JOB, input("comment-key"), label()].join("\0");
  const hash = createHash("sha256").update(identity).digest("hex").slice(0, 8);
  const words = (input("comment-key") || label()).match(/[a-z\d]+/gi) ?? [];
  // A rerun that downloads "tfplan-lint-*" must not merge the merged report in again.
  const prefix = input("reports") ? "merged-tfplan-lint" : "tfplan-lint";
  return input("artifact-name") || `${prefix}-${words.join("-").slice(0, 60)}-${hash}`;
}

/** The flags that decide the links, which the markdown file needs too. */
function linkFlags(): string[] {
  const [repository, ref] = [input("action-repository"), input("action-ref")];
  const server = process.env.GITHUB_SERVER_URL ?? "https://github.com";
  return [
    ...flagsFrom("pull-request"),
    ...(repository && ref ? [`--docs-url=${server}/${repository}/blob/${ref}`] : []),
  ];
}

export function publishOptions(): PublishOptions {
  const command = addPublishOptions(new Command())
    .exitOverride()
    .configureOutput({ writeErr: () => {} });
  return {
    ...command.parse([...linkFlags(), ...flagsFrom("comment-on")], { from: "user" }).opts<PublishOptions>(),
    comment: booleanInput("comment"),
    commentKey: input("comment-key") || label(),
    jobSummary: true,
    // The jobs that saved the reports have annotated the same lines.
    annotations: !input("reports"),
  };
}

/** Saved reports may come from a fork, so only a step that reads the plan makes suggestions. */
export function wantsSuggestions(): boolean {
  if (!input("suggestions") || !booleanInput("suggestions")) return false;
  if (!input("reports")) return true;
  const advice = 'Saved reports give no suggestions. Set "suggestions" in the job that checks the plan.';
  process.stderr.write(workflowCommand("warning", advice, { title: "The suggestions were not posted" }));
  return false;
}

/** The command's arguments, apart from its outputs. */
export function commandLine(outputs: string[]): string[] {
  const common = [...outputs, ...linkFlags(), ...flagsFrom("fail-on"), ...listInput("args")];
  if (input("reports")) {
    if (input("plan")) throw new Error('Set the input "plan" or "reports", not both.');
    return ["report", ...common, "--", ...listInput("reports").flatMap(savedReports)];
  }
  const [plans, log] = [listInput("plan"), input("plan-log")];
  if (plans.length === 0 && !log) throw new Error('Set the input "plan" to the file that "terraform plan -out" saved.');
  // Some failures of "terraform plan" leave no plan to show, and then the log is all there is.
  const isLogOnly = log !== "" && plans.every(isMissing);
  const sources = isLogOnly ? ["--", log] : [...flagsFrom("plan-log"), "--", ...plans];
  const rules = listInput("rules").map((module) => `--rules=${module}`);
  const live = input("live") && booleanInput("live") ? ["--live"] : [];
  return [...common, ...rules, ...live, ...flagsFrom("source", "name"), ...sources];
}

function savedReports(pattern: string): string[] {
  const files = globSync(pattern, { dot: true, expandDirectories: false }).sort();
  if (files.length === 0) throw new Error(`No saved report matches ${pattern}, so nothing was checked.`);
  return files;
}

function isMissing(plan: string): boolean {
  const stats = statSync(plan, { throwIfNoEntry: false });
  return stats ? stats.isFile() && stats.size === 0 : globSync(plan, { dot: true }).length === 0;
}
