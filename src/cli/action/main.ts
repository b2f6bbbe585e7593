import { workflowCommand } from "../../report/annotations.js";
import { lintStep } from "./lint.js";
import { publishStep } from "./publish.js";

try {
  if (process.argv[2] === "lint") lintStep();
  else process.exitCode = await publishStep();
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  process.stderr.write(workflowCommand("error", message, { title: "tfplan-lint" }));
  process.exitCode = 2;
}
