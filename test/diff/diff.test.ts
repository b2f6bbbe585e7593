import { expect, test } from "vitest";
import { lint } from "../support/lint.js";
import { type change, create, destroy, plan, release, replace, UNKNOWN, update } from "../support/plan.js";

async function lines(item: ReturnType<typeof change>) {
  const { plans } = await lint(plan([item]), { charts: false });
  return plans[0]?.changes[0]?.diff.map(
    ({ path, before, after, forcesReplacement }) =>
      `${path}: ${before ?? "-"} > ${after ?? "-"}${forcesReplacement ? " !" : ""}`,
  );
}

test.each([
  [
    "only what changes",
    update("a_x.y", { a: 1, b: { c: "x", d: [] }, e: null }, { b: { c: "y", d: null }, e: "" }),
    ['b.c: "x" > "y"'],
  ],
  [
    "what a new resource sets",
    create("a_x.y", { a: 1, b: null, id: UNKNOWN }),
    ["a: - > 1", "id: - > (known after apply)"],
  ],
  ["what forces a replacement", replace("a_x.y", { name: "a" }, { name: "b" }), ['name: "a" > "b" !']],
  [
    "one insertion as one line",
    update("a_x.y", { l: ["a", "b", "c"] }, { l: ["new", "a", "b", "c"] }),
    ['l[0]: - > "new"'],
  ],
  [
    "an inserted item as one line, beside an item that changes",
    update(
      "a_x.y",
      {
        l: [
          { path: "/a", to: 1 },
          { path: "/b", to: 2 },
        ],
      },
      {
        l: [
          { path: "/new", to: 3, x: null },
          { path: "/a", to: 9 },
          { path: "/b", to: 2 },
        ],
      },
    ),
    ['l[0]: - > {"path":"/new","to":3}', "l[1].to: 1 > 9"],
  ],
  [
    "no secret of an inserted item",
    update(
      "a_x.y",
      { l: [{ name: "A", value: "1" }] },
      {
        l: [
          { name: "DB_PASSWORD", value: "hunter2hunter2" },
          { name: "A", value: "1" },
        ],
      },
    ),
    ['l[0]: - > {"name":"DB_PASSWORD","value":"(sensitive)"}'],
  ],
  [
    "a change of order",
    update("a_x.y", { l: [{ name: "a" }, { name: "b" }] }, { l: [{ name: "b" }, { name: "a" }] }),
    ["l: (items in one order) > (items in another order)"],
  ],
  ["inside JSON", update("a_x.y", { p: '{"a":[1],"b":2}' }, { p: '{"b":3,"a":[1]}' }), ["p.b: 2 > 3"]],
  ["inside YAML", update("a_x.y", { p: "l:\n- a\nk: 1\n" }, { p: "l:\n- a\n- b\nk: 1\n" }), ['p.l[1]: - > "b"']],
  [
    "a change of layout alone",
    update("a_x.y", { p: '{"a":1}' }, { p: '{ "a": 1 }' }),
    ["p: (same data) > (same data, written differently)"],
  ],
  ["text line by line", update("a_x.y", { s: "one\ntwo\n" }, { s: "one\n2\n" }), ['s: "two" > -', 's: - > "2"']],
  [
    "a marked value as sensitive",
    update("a_x.y", { v: "a" }, { v: "b" }, { sensitive: { v: true } }),
    ["v: (sensitive) > (sensitive)"],
  ],
  [
    "an unmarked password as sensitive",
    update("a_x.y", { c: '[{"name":"DB_PASSWORD","value":"a"}]' }, { c: '[{"name":"DB_PASSWORD","value":"b"}]' }),
    ["c[0].value: (sensitive) > (sensitive)"],
  ],
  [
    "Helm values key by key, wherever they are given",
    update("helm_release.r", release({ values: ["image:\n  tag: v1\nreplicas: 2\n"] }), {
      values: ["replicas: 2\n"],
      set: [{ name: "image.tag", value: "v2" }],
    }),
    ['values.image.tag: "v1" > "v2"'],
  ],
  [
    "no Helm value as removed when a document is unknown",
    update("helm_release.r", release({ values: ["a: 1\n"] }), { values: [UNKNOWN] }),
    ["values: - > (known after apply)"],
  ],
])("shows %s", async (_name, item, expected) => {
  expect(await lines(item)).toEqual(expected);
});

test("drift is what Terraform shows: only the paths that feed a change, of resources that the plan names exactly", async () => {
  const edited = (address: string) => update(address, { data: { a: 1, b: 1 } }, { data: { a: 2, b: 2 } });
  const drift = [
    ...["a_x.undone", "a_x.unrelated", "a_x.read", "a_x.whole", "a_x.sibling", 'a_x.each["k"]'].map(edited),
    ...["a_x.gone", "a_x.gone_and_read"].map((address) => destroy(address, { id: "i" })),
  ];
  const relevant = [
    { resource: "a_x.read", attribute: ["data", "a"] },
    { resource: "a_x.whole", attribute: [] },
    { resource: "a_x.sibling", attribute: ["data", "c"] },
    { resource: "a_x.each", attribute: [] },
    { resource: "a_x.gone_and_read", attribute: ["id"] },
  ];
  const changes = [update("a_x.undone", { data: { a: 2, b: 2 } }, { data: { a: 1, b: 1 } })];

  const report = await lint(plan(changes, { resource_drift: drift, relevant_attributes: relevant }));

  expect(report.plans[0]?.drift.map(({ address, diff }) => [address, ...diff.map(({ path }) => path)])).toEqual([
    ["a_x.read", "data.a"],
    ["a_x.whole", "data.a", "data.b"],
    ["a_x.gone_and_read", "id"],
  ]);
  expect(report.summary).toMatchObject({ update: 1, drift: 8 });
});

test("a change says where it overwrites an outside edit", async () => {
  const drift = [
    update("a_x.undone", { n: 1, kept: 1 }, { n: 2, kept: 2 }),
    update("a_x.beside", { data: { a: 1, b: 1 } }, { data: { a: 2, b: 1 } }),
    destroy("a_x.gone", { n: 1 }),
  ];
  const changes = [
    update("a_x.undone", { n: 2, kept: 2 }, { n: 1 }),
    update("a_x.beside", { data: { a: 2, b: 1 } }, { data: { a: 2, b: 3 } }),
    create("a_x.gone", { n: 1 }),
  ];

  const { plans } = await lint(plan(changes, { resource_drift: drift, relevant_attributes: [] }));

  expect(plans[0]?.changes.map(({ overwritesDrift, reason }) => overwritesDrift ?? reason)).toEqual([
    ["n"],
    undefined,
    "it was deleted outside Terraform",
  ]);
});

test("what the block does not set is left out, unless it may come from a dynamic block or really changes", async () => {
  const expressions = {
    size: { constant_value: 1 },
    peer: { references: [] },
    meta: [{ name: { constant_value: "n" } }],
  };
  const resources = ["new", "changed"].map((name) => ({ mode: "managed", type: "a_x", name, expressions }));
  const filledIn = { id: UNKNOWN, timeout: 300, meta: [{ name: "n", uid: UNKNOWN }] };
  const changes = [
    create("a_x.new", { size: 1, peer: UNKNOWN, rule: [{ port: 80 }], ...filledIn }),
    update("a_x.changed", { id: "i", timeout: 60 }, { id: UNKNOWN, timeout: 300 }),
    destroy("a_x.old", { size: 2, timeout: 300 }),
  ];

  const { plans } = await lint(plan(changes, { configuration: { root_module: { resources } } }));

  expect(plans[0]?.changes.map(({ diff }) => diff.map(({ path }) => path))).toEqual([
    ["meta[0].name", "peer", "rule[0].port", "size"],
    ["timeout"],
    ["size"],
  ]);
});

test("a computed map shows only the keys that no argument shows", async () => {
  const resources = [{ mode: "managed", type: "a_x", name: "y", expressions: { tags: { references: [] } } }];
  const before = { tags: { team: "a", old: "x" }, tags_all: { team: "a", old: "x", env: "dev" } };
  const changes = [update("a_x.y", before, { tags: { team: "b" }, tags_all: { team: "b", env: "prod" } })];

  const { plans } = await lint(plan(changes, { configuration: { root_module: { resources } } }));

  expect(plans[0]?.changes[0]?.diff.map(({ path }) => path)).toEqual(["tags.old", "tags.team", "tags_all.env"]);
});

test("a removed map is shown, even if another argument loses the same key", async () => {
  const resources = [{ mode: "managed", type: "a_x", name: "y", expressions: { notes: { references: [] } } }];
  const changes = [update("a_x.y", { notes: { team: "a" }, rules: { team: "a" } }, { notes: {}, rules: null })];

  const { plans } = await lint(plan(changes, { configuration: { root_module: { resources } } }));

  expect(plans[0]?.changes[0]?.diff.map(({ path }) => path)).toEqual(["notes.team", "rules.team"]);
});
