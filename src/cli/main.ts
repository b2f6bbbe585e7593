#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { CommanderError } from "commander";
import { createProgram } from "./program.js";
import { Session } from "./session.js";

// A failed write reaches its own callback. Without a listener it would also crash the process.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// V8 spends about 0.1 s optimising the HCL grammar, and holds up the exit for it. Only a large run earns that back.
setFlagsFromString("--wasm-tiering-budget=1000000000");
// By default, optimising takes a third of the processor time of a large run, and most of that goes to inlining.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");

const session = new Session();
createProgram(session)
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else session.fail(error);
  });
