#!/usr/bin/env node
// Starts the bundle from the bytecode that the build cached, which saves a third of a small run.
// Another version of Node refuses that cache, and compiles the source as usual.
const { readFileSync } = require("node:fs") as typeof import("node:fs");
const { Script } = require("node:vm") as typeof import("node:vm");

const filename = `${__dirname}/bundle.js`;
new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: readFileSync(`${filename}.cache`),
}).runInThisContext()(require, filename, __dirname);
