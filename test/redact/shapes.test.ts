import { expect, test } from "vitest";
import { json } from "../../src/report/json.js";
import { folder } from "../support/files.js";
import { lint } from "../support/lint.js";
import { create, plan } from "../support/plan.js";

const printed = async (input: string | object) => [...json(await lint(input, { charts: false }))].join("");

test.each([
  ["hunter", "login with hunter now", "login with (sensitive) now"],
  [4821377, "pin 4821377!", "pin (sensitive)!"],
  ["first line\nsecond line", "first line\n  second line", "(sensitive)\\\\n  (sensitive)"],
  ["test", "a-test-case.test", "a-test-case.test"],
])("the sensitive variable %j inside %j", async (secret, derived, shown) => {
  const top = {
    variables: { v: { value: secret } },
    configuration: { root_module: { variables: { v: { sensitive: true } } } },
  };

  expect(await printed(plan([create("terraform_data.d", { input: derived })], top))).toContain(shown);
});

test.each([
  ['set = [{ name = "k", value = local.k }]', 'locals {\n  k = sensitive("Head4711x,Tail4711x")\n}\n'],
  ['set_sensitive = [{ name = "a.io/b.c[x]", value = 4711 }]', ""],
])("with sources alone, %s keeps its secret", async (argument, more) => {
  const text = await printed(folder({ "main.tf": `resource "helm_release" "a" {\n  ${argument}\n}\n${more}` }));

  expect(text).toContain('"excerpt"');
  expect(text).not.toContain("4711");
});
