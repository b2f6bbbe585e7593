import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addEvidenceOptions, rulesOption } from "./evidence.js";
import { lint } from "./lint.js";
import { addOutputOptions, deliverFailure, type OutputOptions } from "./output.js";
import { addSuggestionOptions, addTargetOptions, markOutdated } from "./publish.js";
import type { Session } from "./session.js";

const EXAMPLES = `
Examples:
  terraform plan -out=tfplan
  tfplan-lint tfplan                        check a plan
  tfplan-lint tfplan --fix                  fix what is certain
  tfplan-lint tfplan --plan-log log.jsonl   explain a failed plan
  tfplan-lint plans/ --output markdown=report.md
                                            check every plan in a folder
  tfplan-lint main.tf                       check the sources, with no plan
  tfplan-lint values tfplan                 show what Helm will receive

Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 could not check.`;

function format(...choices: [string, ...string[]]): Option {
  return new Option("--format <format>", "what to print").choices(choices).default(choices[0]);
}

/** A run that could not check must not leave an old, green comment standing. */
function publishing<Options extends OutputOptions>(
  session: Session,
  action: (session: Session, args: string[], options: Options) => Promise<void>,
): (args: string[], options: Options) => Promise<void> {
  return (args, options) =>
    action(session, args, options).catch((error) => deliverFailure(session, session.fail(error), options));
}

export function createProgram(session: Session): Command {
  const program = new Command("tfplan-lint")
    .description("Tells you what terraform apply will break.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .showSuggestionAfterError()
    .addHelpText("after", EXAMPLES);

  addSuggestionOptions(addOutputOptions(addEvidenceOptions(program)))
    .argument("[plans...]", "a plan (binary or JSON), a plan log, a directory, a glob, a .tf file, or - for stdin")
    .option("--name <name>", "what the report calls the plan (default: its path)")
    .addOption(rulesOption())
    .option("--baseline <file>", "fail only on findings that are not in this file")
    .option("--write-baseline <file>", "save today's findings as a baseline")
    .option("--fix", "edit the sources where the fix is certain")
    .option("--fix-dry-run", "print the diff of --fix instead of the report")
    .action(publishing(session, lint));

  addEvidenceOptions(program.command("values <plan> [address]"))
    .description("print the merged values of each Helm release")
    .addOption(format("yaml", "json"))
    .action(async (plan, address, options) => (await import("./inspect.js")).values(session, plan, address, options));

  addEvidenceOptions(program.command("diff <plan> [address]"))
    .description("print what each Helm release changes in the cluster")
    .addOption(format("terminal", "json"))
    .action(async (plan, address, options) => (await import("./releases.js")).diff(session, plan, address, options));

  addEvidenceOptions(program.command("render <plan> [address]"))
    .description("print the objects of each Helm release as YAML")
    .option("--before", "print the installed releases, and not the planned ones")
    .action(async (plan, address, options) => (await import("./releases.js")).render(session, plan, address, options));

  addEvidenceOptions(program.command("routes <plans...>"))
    .description("print every route, with the broken ones marked")
    .addOption(format("terminal", "json"))
    .action(async (plans, options) => (await import("./inspect.js")).routes(session, plans, options));

  addOutputOptions(program.command("report <reports...>"), "each report's own verdict")
    .description("merge saved JSON reports, and print or post them")
    .action(
      publishing(session, async (_, reports, options: OutputOptions) =>
        (await import("./report.js")).report(session, reports, options),
      ),
    );

  addTargetOptions(program.command("mark-outdated"))
    .description("before a plan, take the last report out of the comment")
    .action((options) => markOutdated(options));

  program
    .command("rules")
    .description("list the rules")
    .addOption(rulesOption())
    .addOption(format("terminal", "json"))
    .action(async (options) => (await import("./rules.js")).listRules(options));

  program
    .command("explain <rule>")
    .description("print a rule's page")
    .addOption(rulesOption())
    .action(async (id, options) => (await import("./rules.js")).explain(id, options));
  return program;
}
