import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { cli } from "../support/cli.js";
import { CASES, folder } from "../support/files.js";
import { create, plan, release, UNKNOWN } from "../support/plan.js";
import { planOf } from "./charts.js";

const values = (input: object, ...args: string[]) =>
  cli(folder({ "plan.json": input }), ["values", "plan.json", ...args]);

const layered = planOf({
  app: {
    values: ["image:\n  name: nginx\n  tag: old\nport: 80\n", "port: 8080\n"],
    set: [
      { name: "image.tag", value: "1.10" },
      { name: "hosts[1]", value: "yes" },
    ],
    set_list: [{ name: "args", value: ["-v", "2"] }],
  },
});

test("the YAML says which argument each value came from, and quotes what YAML 1.1 would change", async () => {
  expect((await values(layered)).stdout).toBe(`---
# helm_release.app
image:
  name: nginx # values[0]
  tag: "1.10" # set
port: 8080 # values[1]
hosts:
  - null
  - "yes" # set
args:
  - -v # set_list
  - 2 # set_list
`);
});

test("the JSON is one object from address to tree", async () => {
  expect(JSON.parse((await values(layered, "--format=json")).stdout)).toEqual({
    "helm_release.app": { image: { name: "nginx", tag: "1.10" }, port: 8080, hosts: [null, "yes"], args: ["-v", 2] },
  });
});

test("with the sources, the YAML gives the line of each value", async () => {
  const { stdout } = await cli(join(CASES, "helm-number-env"), ["values", "plan.json"]);
  expect(stdout).toContain("name: PORT # set at main.tf:13\n");
  expect(stdout).toContain("value: 8080 # set at main.tf:18\n");
});

describe.each(["yaml", "json"])("as %s", (format) => {
  /** The first release's tree, and all that was printed. */
  async function shown(input: object, ...args: string[]) {
    const { code, stdout, stderr } = await values(input, ...args, `--format=${format}`);
    const tree = format === "json" ? Object.values(JSON.parse(stdout))[0] : parse(stdout.split(/^---$/m)[1] ?? "");
    return { code, tree, stdout, all: stdout + stderr };
  }

  test("an unknown value is marked, and hides no known one", async () => {
    const set = [
      { name: "db.host", value: UNKNOWN },
      { name: "db.port", value: "5432" },
    ] as const;
    const { tree, all } = await shown(planOf({ app: { set: [...set], values: [UNKNOWN, "a: 1"] } }));
    expect(tree).toEqual({ a: 1, db: { host: "(known after apply)", port: 5432 } });
    expect(all).toContain("values[0] is not known until apply");
  });

  test("sensitive values are marked, wherever they are given", async () => {
    const attributes = release({
      values: ["licence: fake-Licence-1\n"],
      set: [
        { name: "dsn", value: "fake-Dsn-22" },
        { name: "mode", value: "fast" },
      ],
      set_sensitive: [{ name: "pin", value: "42" }],
    });
    const sensitive = { values: [true], set: [{ value: true }, {}] };
    const { tree } = await shown(plan([create("helm_release.app", attributes, { sensitive })]));
    expect(tree).toEqual({ licence: "(sensitive)", dsn: "(sensitive)", mode: "fast", pin: "(sensitive)" });
  });

  test("a secret number stays hidden when YAML rewrites it", async () => {
    const input = planOf({
      app: { values: ["account: 12345678901234567891"], set_sensitive: [{ name: "b", value: "12345678901234567891" }] },
    });
    expect((await shown(input)).tree).toEqual({ account: "(sensitive)", b: "(sensitive)" });
  });

  test.each(["Qx1,Qy2=Qz3", "Qx1,Qy2", "Qx1,Qy2[0]", "Qx1,auth.Qy2.Qz3=", "{Qx1}Qy2=Qz3"])(
    "no piece of the secret %s is printed",
    async (value) => {
      const { all } = await shown(planOf({ app: { set_sensitive: [{ name: "auth.key", value }] } }));
      expect(all).toContain("helm_release.app");
      expect(all).not.toContain("Q");
    },
  );

  test("an address picks its releases", async () => {
    const { tree, stdout } = await shown(
      planOf({ a: { values: ["k: 1"] }, b: { values: ["k: 2"] } }),
      "helm_release.b",
    );
    expect(tree).toEqual({ k: 2 });
    expect(stdout).not.toContain("helm_release.a");
  });

  test("a release that fails to parse does not hide the others", async () => {
    const input = planOf({ bad: { set: [{ name: "hosts", value: "a,b" }] }, good: { values: ["colour: blue"] } });
    const { code, tree, stdout, all } = await shown(input);
    expect({ code, tree }).toEqual({ code: 0, tree: null });
    expect(all).toContain('The set entry "hosts" does not parse.');
    expect(stdout).toContain("blue");
  });

  test("an integer keeps every digit through set, and is a float through values", async () => {
    const input = planOf({
      app: { values: ["rounded: 9007199254740993"], set: [{ name: "whole", value: "-9223372036854775807" }] },
    });
    expect((await shown(input)).stdout).toMatch(/rounded"?: ?9007199254740992\b.*whole"?: ?-9223372036854775807\b/s);
  });

  test("__proto__ and constructor are ordinary keys", async () => {
    const input = planOf({
      app: { values: ["__proto__: {a: 1}"], set: [{ name: "constructor.__proto__", value: "2" }] },
    });
    expect(JSON.stringify((await shown(input)).tree)).toBe('{"__proto__":{"a":1},"constructor":{"__proto__":2}}');
  });
});

test("an address that matches nothing is an error that names the nearest", async () => {
  const { code, stderr } = await values(layered, "helm_release.ap");
  expect(code).toBe(2);
  expect(stderr).toContain("Did you mean helm_release.app?");
});
