import { destroy, replace } from "../../support/plan.js";
import { type Change, testRule } from "../table.js";

/** The list loses "a", so "b" moves from the second place to the first. */
const shifted = (prefix = "", [first, second] = ["0", "1"]): Change[] => [
  replace(`aws_iam_user.all[${first}]`, { name: `${prefix}a` }, { name: `${prefix}b` }),
  destroy(`aws_iam_user.all[${second}]`, { name: `${prefix}b` }),
];
const byText = shifted("", ['"0"', '"1"']);
const hcl = (repetition: string, users: string): string =>
  `resource "aws_iam_user" "all" {\n  ${repetition}\n}\nlocals {\n  on = true\n  users = ${users}\n}`;
const COUNT = "count = length(local.users)";
const recreates = (names: string): string[] => [
  `error: Apply will destroy and recreate ${names}, because a list shifted`,
];
const hands = (names: string): string[] => [
  `warning: Apply will give ${names} to another instance, because a list shifted`,
];
const finds = recreates('"b"');
const TO_B = 'to   = aws_iam_user.all["b"]';

testRule("positional-keys", [
  {
    name: "index keys over objects",
    recorded: "terraform-namespace-index-keys",
    finds: recreates('"payments" and "reports"'),
    line: 10,
    fix: ["for_each = { for v in var.namespaces : v.name => v }", 'to   = kubernetes_namespace.namespaces["payments"]'],
  },
  {
    name: "a counted module",
    recorded: "terraform-module-count-shift",
    finds: recreates('"orders" and "search"'),
    fix: ["for_each = toset(var.services)", "each.value for var.services[count.index]"],
  },
  {
    name: "values that slide in place",
    recorded: "terraform-count-shift-rewrites-in-place",
    finds: hands('"hooli" and "stark"'),
    fix: ["for_each = toset(var.customers)", "random_uuid.account[each.key] for random_uuid.account[count.index]"],
  },
  {
    name: "index keys made in a local",
    recorded: "terraform-module-index-keys-shift",
    finds: hands('"maria" and "tomas"'),
    fix: "in local.users : item",
  },
  {
    name: "the keys are the items, and not the names made of them",
    hcl: hcl(COUNT, '["b"]'),
    changes: shifted("ci-"),
    finds: recreates('"ci-b"'),
    fix: ["for_each = toset(local.users)", TO_B],
  },
  {
    name: "the attribute that gives the name",
    hcl: hcl(COUNT, '[{ id = "7", login = "b" }]'),
    changes: shifted(),
    finds,
    fix: ["{ for item in local.users : item.login => item }", TO_B],
  },
  {
    name: "a block that uses count.index for more than its item",
    hcl: hcl(`${COUNT}\n  name = local.users[count.index]\n  path = "/\${count.index}/"`, '["b"]'),
    changes: shifted(),
    finds,
    fix: ["for_each = { for index, item in local.users : item => index }", "each.value for count.index", TO_B],
  },
  {
    name: "a block that uses each.key as a position",
    hcl: hcl("for_each = { for i, user in local.users : i => user }\n  path = each.key", '["b"]'),
    changes: byText,
    finds,
    fix: ["user => { key = tostring(index), value = user }", "each.value.key for each.key"],
  },
  {
    name: "a count behind a switch",
    hcl: hcl("count = local.on ? length(local.users) : 0", '["b"]'),
    changes: shifted(),
    finds,
    fix: "{ for item in local.users : item => item if local.on }",
  },
  {
    name: "a value and a condition are kept",
    hcl: hcl(
      "for_each = { for i, user in local.users : tostring(i) => user.team if user.active }",
      '[{ name = "b", team = "x", active = true }]',
    ),
    changes: byText,
    finds,
    fix: ["{ for user in local.users : user.name => user.team if user.active }", TO_B],
  },
  {
    name: "items that nothing tells apart",
    hcl: hcl(COUNT, "[[1]]"),
    changes: shifted(),
    finds,
    fix: ["for item in ... :", TO_B],
  },
  { name: "no sources", changes: shifted(), finds, fix: ["for item in ... :", TO_B] },
  { name: "the advice, applied", recorded: "terraform-namespace-index-keys-fixed" },
  { name: "an append, and the last item removed", recorded: "terraform-list-append-and-real-removal" },
  { name: "relabelled, renamed and appended", recorded: "terraform-clean-counted-relabel-rename-append" },
  { name: "values swapped on purpose", recorded: "terraform-clean-counted-values-swapped" },
  {
    name: "a fleet that shrinks and gets a new image",
    changes: [replace("aws_instance.web[0]", { ami: "a" }, { ami: "b" }), destroy("aws_instance.web[1]", { ami: "a" })],
  },
]);
