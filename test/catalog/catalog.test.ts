import { expect, test } from "vitest";
import { factsOf, isComputed, SECTIONS } from "../../src/catalog/index.js";
import { testRule } from "../rules/table.js";
import { create, destroy, replace } from "../support/plan.js";

const ENTRIES = SECTIONS.flatMap(({ prefix, types }) =>
  Object.entries(types).map(([type, entry]) => ({ prefix, type, ...entry })),
);

test("every type that holds data has an identity", () => {
  expect(ENTRIES.filter(({ holds, identity }) => holds && !identity).map(({ type }) => type)).toEqual([]);
});

test("each name has one entry, in the section of its provider", () => {
  const names = ENTRIES.flatMap(({ type, aliases = [] }) => [type, ...aliases]);
  expect(names).toEqual([...new Set(names)]);
  expect(ENTRIES.filter(({ type, prefix }) => !type.startsWith(`${prefix}_`))).toEqual([]);
});

test("a type with no entry has its provider's conventions, and no other provider's", () => {
  expect(factsOf("google_anything").guards).toContainEqual({ path: ["deletion_policy"], on: "PREVENT", off: "DELETE" });
  expect(factsOf("acme_anything").guards).toBeUndefined();
  expect(factsOf("constructor").identity).toBeUndefined();
});

test("an entry adds to the attributes that every type computes", () => {
  expect(["id", "metadata", "name"].map((name) => isComputed("helm_release", name))).toEqual([true, true, false]);
  expect(isComputed("kubernetes_service_v1", "metadata")).toBe(false);
});

const ARN = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/web/1";
const ACCOUNT = { account_id: "ci", project: "shop" };
const REUSING = { ...ACCOUNT, create_ignore_already_exists: true };

testRule("destructive-rename", [
  {
    name: "a data warehouse",
    changes: [
      destroy("aws_redshift_cluster.old", { cluster_identifier: "sales" }),
      create("aws_redshift_cluster.new", { cluster_identifier: "sales" }),
    ],
    finds: ['warning: Apply will probably delete aws_redshift_cluster "sales"'],
  },
  {
    name: "a type that gives way to its alias, and is imported by its id",
    changes: [destroy("aws_alb.web", { name: "web", id: ARN }), create("aws_lb.web", { name: "web" })],
    finds: ['warning: Apply will probably delete aws_lb "web"'],
    fix: `id = "${ARN}"`,
  },
]);

testRule("duplicate-name", [
  {
    name: "two creates that fail on a taken name",
    changes: [create("google_service_account.a", ACCOUNT), create("google_service_account.b", ACCOUNT)],
    finds: ['warning: Apply will probably fail to create google_service_account "ci" twice'],
  },
  {
    name: "two creates that reuse what is there",
    changes: [create("google_service_account.a", REUSING), create("google_service_account.b", REUSING)],
  },
]);

const renamedTable = (more: object) =>
  replace("google_bigquery_table.sales", { table_id: "a", ...more }, { table_id: "b", ...more });

testRule("data-loss", [
  {
    name: "a table",
    changes: [renamedTable({ view: [] })],
    finds: ['error: Apply will replace the table "a", and lose its data'],
  },
  { name: "a view", changes: [renamedTable({ view: [{ query: "select 1" }] })] },
]);
