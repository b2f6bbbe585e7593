import { join } from "node:path";
import { expect, test } from "vitest";
import { mergedSettings } from "../../src/config/extends.js";
import { loadConfig } from "../../src/config/load.js";
import { allRules } from "../../src/library/rules.js";
import { type Files, folder } from "../support/files.js";

const OWN = ".tfplan-lint.yaml";

function load(files: Files) {
  const cwd = folder(files);
  return loadConfig(join(cwd, OWN), allRules([]), cwd);
}

test("paths and packages nest, a later one wins, and a shared base is applied once", () => {
  const config = load({
    [OWN]: "extends: ['@acme/lint', ./ci/b.yaml]\nrules: {fragile-keys: error}\nexternal: {namespaces: [own]}",
    [`node_modules/@acme/lint/${OWN}`]: "extends: base/all.yml\nrules: {data-loss: note, fragile-keys: off}",
    "node_modules/@acme/lint/package.json": { main: "index.js" },
    "node_modules/@acme/lint/index.js": "throw new Error('never run')",
    "node_modules/base/all.yml": "rules: {data-loss: error}\nexternal: {namespaces: [base]}",
    "ci/b.yaml": "extends: base/all.yml\nignore: [{rule: data-loss, reason: shared}]",
  });

  expect(["data-loss", "fragile-keys"].map((id) => config.severityOf({ id }))).toEqual(["note", "error"]);
  expect(["own", "base", "other"].map((name) => config.hasNamespace(name))).toEqual([true, true, false]);
  expect(config.ignores({ id: "data-loss" }, "a.b")).toBe("shared");
});

test("a rule's severity and each of its options merge alone, and lists are joined", () => {
  const base = { rules: { a: { severity: "note", options: { x: [1], y: 1 } }, b: false }, protect: ["p"], ignore: [1] };
  const over = { rules: { a: { options: { x: [2] } }, b: { options: { z: 1 } } }, protect: ["q", "p"], ignore: null };

  expect(mergedSettings(base, over)).toEqual({
    rules: { a: { severity: "note", options: { x: [2], y: 1 } }, b: { severity: "off", options: { z: 1 } } },
    protect: ["q", "p"],
    ignore: [1],
  });
});

test.each<[string, Files, string]>([
  [
    "./a.yaml",
    { "a.yaml": "\nrules:\n  data-los: off" },
    'a.yaml:3: "data-los" is not a rule. Did you mean "data-loss"?',
  ],
  ["./a.yaml", { "a.yaml": `\nextends: ./${OWN}` }, `a.yaml:2: extends has a cycle: ${OWN} → a.yaml → ${OWN}.`],
  ["./a.yaml", {}, `${OWN}:2: "./a.yaml" does not exist.`],
  ["./a.js", { "a.js": "" }, `${OWN}:2: "./a.js" is not a YAML file`],
  ["a.yaml", { "a.yaml": "" }, 'For the file, write "./a.yaml".'],
  ["https://example.com/a.yaml", {}, "is a URL, and nothing is downloaded."],
  ["acme", {}, `${OWN}:2: "acme" is not in node_modules. Install the package.`],
  ["acme", { "node_modules/acme/index.js": "" }, `"acme" has no ${OWN}.`],
])("a bad %s is refused with its file and line (%#)", (name, files, message) => {
  expect(() => load({ [OWN]: `extends:\n  - ${name}\n`, ...files })).toThrow(message);
});
