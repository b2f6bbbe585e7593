import { CommanderError } from "commander";
import { reportFailure } from "./failure.js";
import { createProgram } from "./program.js";

// A failed write reaches its own callback. Without a listener it would also crash the process.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else reportFailure(error);
  });
