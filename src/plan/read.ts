import type { Readable } from "node:stream";
import { causeOf, InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { Assembler } from "../value/assemble.js";
import { at } from "../value/value.js";
import { PlanDocument } from "./document.js";
import { textOf, withoutWrapperLines } from "./input.js";
import { PlanLog } from "./log.js";
import type { Plan } from "./plan.js";
import { REMEDY } from "./schema.js";

const SAVE_AGAIN = "Save it again, and check that the disk is not full.";

/** Reads plan JSON, several plans one after another, or a plan log. */
export async function readPlans(name: string, bytes: Readable): Promise<Plan[]> {
  const plans: Plan[] = [];
  let log: PlanLog | undefined;
  const assembler = new Assembler(() => {
    const document = new PlanDocument(name);
    return {
      child: (key, header) => document.section(key, header),
      take: (root) => {
        if (at(root, "@level") === undefined) plans.push(document.finish(root));
        else {
          log ??= new PlanLog(name);
          log.add(root);
        }
      },
    };
  });

  let head = "";
  let ended = false;
  try {
    for await (const text of withoutWrapperLines(name, textOf(bytes))) {
      if (head.length < 200) head = (head + text).trimStart().slice(0, 200);
      assembler.write(text);
    }
    ended = true;
    assembler.end();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const [cause, remedy] = explain(error as NodeJS.ErrnoException, head, ended && assembler.midDocument);
    throw new InputError(`${name} ${cause}, so nothing was checked. ${remedy}`);
  } finally {
    bytes.destroy();
  }
  return combined(name, plans, log);
}

function combined(name: string, plans: Plan[], log: PlanLog | undefined): Plan[] {
  const [first] = plans;
  if (!first) {
    if (log) return [log.finish()];
    throw new InputError(`${name} is empty, so nothing was checked. Look for an error from terraform show -json.`);
  }
  if (plans.length === 1) return [log ? { ...first, diagnostics: log.finish().diagnostics } : first];
  if (log)
    throw new InputError(`${name} mixes a log with several plans, so nothing was checked. Save each to its own file.`);
  return plans.map((plan, index) => ({ ...plan, name: `${name}#${index + 1}`, numberInFile: index + 1 }));
}

function explain(error: NodeJS.ErrnoException, head: string, cut: boolean): [string, string] {
  const limits = "See docs/limits.md.";
  if (error.code === "ENOENT") return ["does not exist", `Check the path. To make a plan, r${REMEDY.slice(1)}`];
  if (error.code?.startsWith("Z_")) return ["is a damaged or cut-off gzip file", SAVE_AGAIN];
  if (error.code) return [`cannot be read (${causeOf(error)})`, "Check the path and its permissions."];
  if (error.message.includes("maxDepth")) return [`nests deeper than the limit of ${LIMITS.nesting} levels`, limits];
  if (error.message.includes("maxPackedLength"))
    return [`holds a string over the limit of ${LIMITS.stringLength >> 20} MiB`, limits];
  if (!error.message.startsWith("Parser")) throw error;
  return explainText(head, cut);
}

function explainText(head: string, cut: boolean): [string, string] {
  if (head.startsWith("PK\x03\x04"))
    return ["is a zip file, or a binary plan in a pipe", "Pass the path of the plan's own file."];
  if (head.includes("\0")) return ["is binary, or UTF-16 with no byte-order mark", "Save the plan JSON as UTF-8."];
  if (cut) return ["is cut off before the end of its JSON", SAVE_AGAIN];
  if (/\d\d:\d\d:\d\d\.\d+\S* +\S*(STDOUT|STDERR|INFO|WARN|ERROR|DEBUG)|^time=/.test(head)) {
    return ["holds Terragrunt's log lines", "Pass -json, and do not redirect stderr into the file."];
  }
  if (/^\W?\d{4}-\d\d-\d\d[T ]\d\d:\d\d|^\W?\d\d:\d\d:\d\d/.test(head))
    return ["has a time before each line, as a CI log does", "Redirect terraform show -json to a file, and pass that."];
  if (/[╷│]|Error: /.test(head)) return ["holds an error message from Terraform and no plan", "Fix that error first."];
  if (head.startsWith("{"))
    return ["is not valid JSON, or has other output mixed in", "Save only the stdout of terraform show -json."];
  return ["is text, not plan JSON", REMEDY];
}
