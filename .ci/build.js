// Bundles the command into dist/. One bundle starts in a third of the time that its modules take to load,
// and it lets a release tag run with nothing installed.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

process.chdir(join(import.meta.dirname, ".."));
const grammar = "node_modules/@tree-sitter-grammars/tree-sitter-hcl";

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { "tfplan-lint": "src/cli/main.ts", action: "src/cli/action/main.ts" },
  absWorkingDir: process.cwd(),
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minify: !process.env.TFPLAN_LINT_DEBUG,
  // A byte-order mark only ever picks UTF-8 or UTF-16, so the tables of legacy encodings stay out.
  alias: { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js" },
  metafile: true,
  logLevel: "warning",
  define: { BUNDLED: "true" },
  // What the CommonJS packages in the bundle expect.
  banner: {
    js: 'import{createRequire as makeRequire}from"node:module";const require=makeRequire(import.meta.url),__filename=import.meta.filename;',
  },
});
chmodSync("dist/tfplan-lint.js", 0o755);
copyFileSync("node_modules/web-tree-sitter/web-tree-sitter.wasm", "dist/web-tree-sitter.wasm");
copyFileSync(`${grammar}/tree-sitter-terraform.wasm`, "dist/tree-sitter-terraform.wasm");

const bundled = Object.keys(metafile.inputs).flatMap(
  (file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
const notices = [...new Set([...bundled, grammar])].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`, "utf8"))].join("\n\n");
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join("\n\n----------\n\n"));
