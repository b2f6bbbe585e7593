import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { statusOf } from "../../src/plan/plan.js";
import { readPlans } from "../../src/plan/read.js";
import { toJson } from "../../src/value/format.js";
import { at, isUnknown } from "../../src/value/value.js";
import { CASES } from "../support/files.js";
import { FUZZING } from "../support/fuzzing.js";
import { lint } from "../support/lint.js";
import { change, create, destroy, keep, plan, replace, UNKNOWN, update } from "../support/plan.js";

function read(content: string | Buffer | object, chunkSize = 1 << 16) {
  const bytes = Buffer.isBuffer(content)
    ? content
    : Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, i) =>
    bytes.subarray(i * chunkSize, (i + 1) * chunkSize),
  );
  return readPlans("plan.json", Readable.from(chunks));
}

const first = async (content: string | object) => (await read(content))[0]!;

test("every action is counted once, and a replacement only as one", async () => {
  const report = await lint(
    plan([
      create("a_x.new", {}),
      update("a_x.changed", { n: 1 }, { n: 2 }),
      replace("a_x.replaced", { n: 1 }, { n: 2 }),
      change("a_x.replaced_first", ["create", "delete"], {}, {}),
      change("a_x.replaced_and_kept", ["forget", "create"], {}, {}),
      destroy("a_x.replaced_first", {}, { deposed: "0a1b" }),
      change("a_x.forgotten", ["forget"], {}, null, { reason: "delete_because_no_resource_config" }),
      change("data.a_x.later", ["read"], null, {}),
      keep("a_x.imported", {}, { importing: true }),
      keep("a_x.moved", {}, { previousAddress: "a_x.old" }),
      keep("a_x.same", {}),
      change("a_x.odd", ["transmute"], {}, {}),
    ]),
  );

  expect(report.summary).toEqual({
    create: 1,
    update: 1,
    replace: 3,
    delete: 1,
    forget: 1,
    read: 1,
    import: 1,
    move: 1,
    unchanged: 1,
    drift: 0,
  });
  expect(report.unchecked.map(({ address }) => address)).toEqual(["a_x.odd"]);
});

test("a value is known, unknown or absent", async () => {
  const { after } = (
    await first(plan([create("a_x.y", { known: null, unknown: UNKNOWN, list: ["a", UNKNOWN, null] })]))
  ).changes[0]!;

  expect([at(after, "known"), at(after, "absent"), at(after, "list", 2)]).toEqual([null, undefined, null]);
  expect([at(after, "unknown"), at(after, "unknown", "below"), at(after, "list", 1)].map(isUnknown)).toEqual([
    true,
    true,
    true,
  ]);
});

test("masks that mark nothing are no marks", async () => {
  const { changes } = await first(
    plan([
      create("a_x.y", {}, { sensitive: { a: [{}, false], b: {} } }),
      create("a_x.z", {}, { sensitive: { a: [false, true] } }),
    ]),
  );

  expect(changes.map(({ sensitive }) => JSON.stringify(sensitive))).toEqual([undefined, '{"a":{"1":true}}']);
});

test("numbers keep their digits, and __proto__ is an ordinary key", async () => {
  const values = '{"big":12345678901234567890123,"third":0.33333333333333333333333,"__proto__":{"constructor":1}}';
  const text = JSON.stringify(plan([create("a_x.y", { here: 0 })])).replace('{"here":0}', values);

  expect(toJson((await first(text)).changes[0]!.after)).toBe(values);
});

test("Terraform 0.12 leaves the module and the key out of addresses in the state", async () => {
  const resources = [{ address: "data.a_x.y", mode: "data", type: "a_x", index: 0, values: {} }];
  const state = { values: { root_module: { child_modules: [{ resources, address: "module.m" }] } } };

  expect((await first(plan([], { format_version: "0.1", prior_state: state }))).unplanned[0]?.address).toBe(
    "module.m.data.a_x.y[0]",
  );
});

test.each([
  [{}, "complete"],
  [{ errored: true }, "errored"],
  [{ complete: false }, "partial"],
  [
    { complete: undefined, deferred_changes: [{ reason: "unknown", resource_change: { address: "a_x.y" } }] },
    "partial",
  ],
])("%j is %s", async (top, status) => {
  expect(statusOf(await first(plan([], top)))).toBe(status);
});

describe("files as pipelines save them", () => {
  const clean = readFileSync(join(CASES, "stack-release-renamed-service-kept/plan.json"), "utf8");
  const sortKeys = (_key: string, value: unknown) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const pretty = JSON.stringify(JSON.parse(clean), null, 2);
  const essence = async (content: string | Buffer, chunkSize?: number) =>
    (await read(content, chunkSize)).map(({ changes, unplanned, drift, variables }) =>
      JSON.parse(JSON.stringify([changes, unplanned, drift, variables])),
    );

  test.each([
    ["a byte-order mark", `\ufeff${clean}`],
    ["UTF-16 from PowerShell", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le").swap16()],
    ["pretty-printed with CRLF", pretty.replaceAll("\n", "\r\n")],
    ["sorted keys", JSON.stringify(JSON.parse(clean), sortKeys)],
    ["gzip", gzipSync(clean)],
    [
      "the setup-terraform wrapper",
      `[command]/opt/terraform-bin show -json tfplan\n${clean}\n::debug::stdout: ${clean.trim()}%0A\n::debug::exitcode: 0`,
    ],
  ])("%s", async (_name, content) => {
    const expected = await essence(clean);

    expect(await essence(content)).toEqual(expected);
    expect(await essence(content, 37)).toEqual(expected);
  });

  test("one plan a line, from Terragrunt", async () => {
    expect((await read(clean + clean)).map(({ name }) => name)).toEqual(["plan.json#1", "plan.json#2"]);
  });
});

test("an item too large to hold whole is streamed", async () => {
  const rules = Array.from({ length: 40_000 }, (_, index) => ({ cidr: `10.0.0.${index}/32`, ports: [80] }));

  expect(JSON.parse(toJson((await first(plan([create("a_x.y", { rules })]))).changes[0]!.after))).toEqual({ rules });
});

test("a change is read the same with Terraform's spacing, where parts of it are cut unread, and with any other", async () => {
  const key = fc.constantFrom("a", "before", "after", "after_unknown", "x_identity", "after_sensitive", "true");
  const nested = (leaf: fc.Arbitrary<unknown>) =>
    fc.letrec((tie) => ({
      any: fc.oneof({ maxDepth: 2 }, leaf, fc.array(tie("any"), { maxLength: 2 }), tie("map")),
      map: fc.dictionary(key, tie("any"), { maxKeys: 3 }),
    })).map;
  const [value, mask] = [nested(fc.constantFrom(1, null, '"after":{}', "]")), nested(fc.boolean())];
  const changes = fc
    .record({ before: value, other: value, isSame: fc.boolean(), unknown: mask, old: mask, next: mask })
    .map(({ before, other, isSame, unknown, old, next }) => ({
      address: "a_x.this",
      change: {
        actions: ["update"],
        before,
        after: isSame ? before : other,
        after_unknown: unknown,
        before_sensitive: old,
        after_sensitive: next,
        replace_paths: [["a"]],
        after_identity: other,
      },
    }));

  await fc.assert(
    fc.asyncProperty(changes, fc.integer({ min: 20, max: 400 }), async (item, chunkSize) => {
      const document = { format_version: "1.2", resource_drift: [item], resource_changes: [item] };

      expect(await read(document, chunkSize)).toEqual(await read(JSON.stringify(document, null, 1)));
    }),
    FUZZING,
  );
});
