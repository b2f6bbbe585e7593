import { entry, installs, sets } from "../inputs.js";
import { testRule } from "../table.js";

const fails = (name: string, of = "app"): string[] => [`error: Apply will fail to parse "${name}" of release "${of}"`];
const reaches = (severity: string, effect: string): string[] => [
  `${severity}: "key" will reach release "app" ${effect}`,
];
const correct = [
  "a\\,b",
  "{a,b}",
  "{10.0.0.0/8,172.16.0.0/12}",
  "arn:aws:iam::111122223333:role/dns",
  "postgres://db:5432/app?ssl=on&pool=5",
  "--kubelet-insecure-tls",
  "0 */6 * * *",
  "$(POD_NAME)",
  "app\\.example\\.com",
  "x{1}",
  "c2VjcmV0==",
  "",
];

testRule("helm-set-syntax", [
  {
    name: "a list of subnets",
    changes: sets("key", "subnet-a,subnet-b"),
    finds: fails("key"),
    fix: String.raw`"subnet-a\\,subnet-b"`,
  },
  { name: "provider 2 gets a block", changes: sets("key", "a,b", "", 2), finds: fails("key"), fix: "set {" },
  { name: "the string type does not protect it", changes: sets("key", "a,b", "string"), finds: fails("key") },
  {
    name: "through nested modules",
    recorded: "terraform-comma-through-nested-modules",
    finds: fails("config.noProxy", "proxy"),
    line: 7,
  },
  {
    name: "a sensitive value",
    recorded: "helm-sensitive-comma",
    finds: fails("auth.password", "dashboard"),
    fix: "replace(var.admin_password, ",
    why: "will print the sensitive value",
  },
  {
    name: "a distinguished name",
    changes: sets("key", "CN=app,OU=ops"),
    finds: reaches("warning", "cut at its first comma"),
  },
  {
    name: "two settings packed on purpose",
    changes: sets("image.tag", "1,image.pullPolicy=Always"),
    finds: ['note: "image.tag" will reach release "app" cut at its first comma'],
  },
  {
    name: "a backslash in a list item",
    changes: installs({ set_list: [{ name: "key", value: ["^\\d+$"] }] }),
    finds: reaches("warning", "missing a backslash"),
    fix: String.raw`["^\\\\d+$"]`,
  },
  { name: "a trailing comma", changes: sets("key", "a,"), finds: reaches("note", "cut at its first comma") },
  { name: "a JSON object", changes: sets("key", '{"a":1}'), finds: reaches("error", "as a list of fragments") },
  {
    name: "an empty map",
    changes: sets("key", "{}"),
    finds: reaches("warning", "as a list of one empty string"),
    fix: "in values",
  },
  { name: "a Go template", changes: sets("key", "{{ .Release.Name }}-db"), finds: fails("key") },
  {
    name: "a regular expression",
    changes: sets("key", "^/orders/\\d+$"),
    finds: reaches("warning", "missing a backslash"),
    fix: String.raw`"^/orders/\\\\d+$"`,
  },
  { name: "a Windows path", changes: sets("key", "C:\\data"), finds: reaches("warning", "missing a backslash") },
  {
    name: "a comma in an item of set_list",
    changes: installs({ set_list: [{ name: "key", value: ["--zones=a,b"] }] }),
    finds: reaches("warning", "split into more items"),
  },
  {
    name: "an empty set_list",
    changes: installs({ set_list: [{ name: "key", value: [] }] }),
    finds: reaches("warning", "as a list of one empty string"),
  },
  { name: "a plain set_list", changes: installs({ set_list: [{ name: "key", value: ["a", "b"] }] }) },
  { name: "literal keeps commas", changes: sets("key", "a,b", "literal") },
  {
    name: "literal drops a comment",
    changes: sets("key", "pass #word", "literal"),
    finds: reaches("warning", "cut short"),
    fix: "jsonencode(",
  },
  {
    name: "literal rewrites a number",
    changes: sets("key", "1.10", "literal"),
    finds: reaches("warning", "rewritten"),
  },
  { name: "literal fails on a colon", changes: sets("key", "a: b", "literal"), finds: fails("key") },
  { name: "the advice, applied", recorded: "helm-set-commas-fixed" },
  {
    name: "values that are right as they are",
    changes: installs({ set: correct.map((value, index) => entry(`key${index}`, value)) }),
  },
]);
