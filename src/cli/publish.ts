import { type Command, InvalidArgumentError, Option } from "commander";
import type { ReportOrFailure } from "../forge/body.js";
import type { Setting } from "../forge/connect.js";
import type { RunFlags } from "../forge/forge.js";
import { readRun } from "../forge/run.js";
import type { Suggestion } from "../forge/suggestions/suggestion.js";
import type { MarkdownContext } from "../report/markdown/index.js";
import type { Report } from "../report/schema.js";

export interface PublishOptions extends RunFlags {
  comment?: boolean;
  commentKey?: string;
  commentOn?: "always" | "changes" | "findings";
  jobSummary?: boolean;
  annotations?: boolean;
  runUrl?: string;
  artifactUrl?: string;
  docsUrl?: string;
}

const HELP_GROUP = "GitHub and GitLab:";
const DEFAULT_KEY = "default";

function matching(pattern: RegExp, expected: string): (value: string) => string {
  return (value) => {
    if (!pattern.test(value)) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };
}

/** The flags that say which comment is meant. */
const TARGET_FLAGS = ["--comment-key", "--forge", "--repository", "--pull-request", "--commit", "--run-url"];

function publishOptions(): Option[] {
  const url = matching(/^https?:\/\/\S{1,1000}$/, "an http or https URL");
  const number = matching(/^[1-9]\d{0,9}$/, "a pull request's number");
  return [
    new Option("--comment", "keep one comment on the pull request up to date; needs GITHUB_TOKEN or GITLAB_TOKEN"),
    new Option("--comment-key <key>", "identifies this comment among others on the pull request"),
    new Option(
      "--comment-on <when>",
      "when to create a comment (default: always); an old one is always updated",
    ).choices(["always", "changes", "findings"]),
    new Option("--forge <name>", "where to post (default: from the CI variables)").choices(["github", "gitlab"]),
    new Option("--repository <owner/name>", "the repository (default: from the CI variables)").argParser(
      matching(/^[\w.-]+(\/[\w.-]+)+$/, "owner/name"),
    ),
    new Option("--pull-request <number>", "the pull or merge request (default: from the event)").argParser((value) =>
      Number(number(value)),
    ),
    new Option("--commit <sha>", "the commit that was planned (default: the pull request's head)").argParser(
      matching(/^[\da-f]{7,64}$/, "a commit's hash"),
    ),
    new Option("--job-summary", "write the job summary (default: with --comment in GitHub Actions)"),
    new Option("--no-job-summary", "write no job summary"),
    new Option("--annotations", "annotate the source lines (default: with --comment in GitHub Actions)"),
    new Option("--no-annotations", "annotate nothing"),
    new Option("--run-url <url>", "link to this CI run").argParser(url),
    new Option("--artifact-url <url>", "link to the full report").argParser(url),
    new Option("--docs-url <url>", "link each rule to its page under this URL").argParser(url),
  ];
}

export function addPublishOptions(command: Command): Command {
  for (const option of publishOptions()) command.addOption(option.helpGroup(HELP_GROUP));
  return command;
}

export function addTargetOptions(command: Command): Command {
  for (const option of publishOptions()) if (TARGET_FLAGS.includes(option.long ?? "")) command.addOption(option);
  return command;
}

/** Only for the command that reads plans. A saved report may come from a fork, so it never gives suggestions. */
export function addSuggestionOptions(command: Command): Command {
  const description = "post each certain fix as a review suggestion on GitHub";
  return (
    command
      .addOption(new Option("--suggestions", description).helpGroup(HELP_GROUP))
      // For the Action, whose step that reads the plan has no token.
      .addOption(new Option("--save-suggestions <file>").hideHelp())
  );
}

/** The links that markdown can have in this run. */
export function linkContext(options: PublishOptions): MarkdownContext {
  const { forge, server, repository, commit, runUrl } = readRun(options);
  const docsUrl = options.docsUrl?.replace(/\/$/, "");
  return {
    forge,
    server,
    repository,
    commit,
    runUrl: options.runUrl ?? runUrl,
    artifactUrl: options.artifactUrl,
    docsUrl,
  };
}

/** Does nothing unless asked. Trouble with posting is a warning on stderr, never an exception. */
export function publish(report: Report, options: PublishOptions): Promise<void> {
  return send(report, options);
}

/** Replaces the last report with the reason why this run has none. */
export function publishFailure(message: string, options: PublishOptions): Promise<void> {
  return send({ failure: message }, options);
}

/** For a pipeline that runs nothing after a failed plan. It takes the last report down first, and creates no comment. */
export function markOutdated(options: PublishOptions): Promise<void> {
  const result = { failure: "The plan is still running, or it failed.", isPending: true };
  return send(result, { ...options, comment: true, jobSummary: false, annotations: false });
}

/** Posts the suggestions that are new, and removes those of earlier runs that no longer apply. */
export async function publishSuggestions(
  report: Report,
  suggestions: Suggestion[],
  options: PublishOptions,
): Promise<void> {
  const { suggest } = await import("../forge/suggestions/index.js");
  await suggest({ report, suggestions, key: options.commentKey || DEFAULT_KEY }, settingOf(options));
}

function settingOf(options: PublishOptions): Setting {
  const inActions = process.env.GITHUB_ACTIONS === "true";
  return { run: readRun(options), inActions, log: (line) => process.stderr.write(line) };
}

async function send(result: ReportOrFailure, options: PublishOptions): Promise<void> {
  const inActions = process.env.GITHUB_ACTIONS === "true";
  const { comment = false, jobSummary = comment, annotations = comment && inActions } = options;
  if (!comment && !jobSummary && !annotations) return;
  const { deliver } = await import("../forge/deliver.js");
  await deliver(result, {
    ...settingOf(options),
    context: linkContext(options),
    comment: comment ? { key: options.commentKey || DEFAULT_KEY, on: options.commentOn ?? "always" } : undefined,
    summaryFile: jobSummary ? process.env.GITHUB_STEP_SUMMARY : undefined,
    annotate: annotations,
  });
}
