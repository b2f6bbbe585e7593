import { expect, test } from "vitest";
import { typed } from "../../live/table.js";
import { folder } from "../../support/files.js";
import { lint } from "../../support/lint.js";
import { create, plan, UNKNOWN, update } from "../../support/plan.js";
import { type Attributes, CHARTS, configMapChart, installs, object } from "../inputs.js";
import { type Row, testRule } from "../table.js";

const BROKEN = "a: 1\n  b: 2\n";
const ROLE = "- rolearn: arn:aws:iam::111122223333:role/nodes\n  username: system:node:{{EC2PrivateDNSName}}\n";
const ROLES = 'The IAM authenticator of EKS will not be able to use "mapRoles" of ConfigMap "kube-system/aws-auth"';

const refused = (key: string, holder = 'ConfigMap "shop/app"') => [
  `warning: The program that reads "${key}" of ${holder} will probably refuse it`,
];

/** With `why`, the text is faulty. */
function file(name: string, key: string, text: string, why?: string): Row {
  const changes = [create("kubernetes_config_map_v1.app", typed("shop", "app", { data: { [key]: text } }))];
  return { name, changes, why, finds: why ? refused(key) : [] };
}

function auth(data: Attributes, type = "kubernetes_config_map_v1", namespace = "kube-system"): Row["changes"] {
  return [create(`${type}.auth`, typed(namespace, "aws-auth", { data }))];
}

function roles(name: string, mapRoles: string, why?: string): Row {
  return { name, changes: auth({ mapRoles }), why, finds: why ? [`error: ${ROLES}`] : [] };
}

function rolesOfNewRole(name: string, expression: string, why?: string): Row {
  return {
    name,
    changes: [create("aws_iam_role.a", { arn: UNKNOWN }), ...(auth({ mapRoles: UNKNOWN }) ?? [])],
    hcl: `resource "aws_iam_role" "a" {}\nresource "kubernetes_config_map_v1" "auth" {\n  data = { mapRoles = ${expression} }\n}`,
    why,
    finds: why ? [`error: ${ROLES}`] : [],
  };
}

testRule("embedded-document", [
  { name: "a stray bar", recorded: "kubernetes-aws-auth-stray-bar", finds: [`error: ${ROLES}`], why: "one string" },
  { name: "without it", recorded: "kubernetes-aws-auth-stray-bar-fixed" },
  roles("roles that do not parse", `${ROLE}   groups: []\n`, "not valid YAML on its line"),
  roles("one role with no list", "rolearn: a\n", "It is a map, and must be a list"),
  roles("one group with no list", `${ROLE}  groups: system:masters\n`, "Its [0].groups is a string"),
  roles("a user among the roles", `${ROLE}- userarn: a\n`, "Its entry [1] has no rolearn"),
  roles("keys in another case, null and an unknown key", "- roleARN: a\n  groups:\n  note: b\n"),
  roles("no roles", '""\n'),
  roles("an empty map for no roles", "{}\n"),
  rolesOfNewRole("a stray bar before an unknown ARN", '"|\\n  - rolearn: ${aws_iam_role.a.arn}\\n"', "one string"),
  rolesOfNewRole("an unknown ARN under the wrong key", "yamlencode([{ role_arn = aws_iam_role.a.arn }])", "no rolearn"),
  rolesOfNewRole("an unknown ARN", '"- rolearn: ${aws_iam_role.a.arn}\\n  groups: [a]\\n"'),
  { name: "unknown roles", changes: auth({ mapRoles: UNKNOWN }), unchecked: ["not known until apply"] },
  {
    name: "only the data",
    changes: auth({ mapRoles: "a" }, "kubernetes_config_map_v1_data"),
    finds: [`error: ${ROLES}`],
  },
  { name: "that name in another namespace", changes: auth({ mapRoles: "a" }, undefined, "shop") },
  {
    name: "YAML where kube-dns takes JSON",
    changes: [
      create(
        "kubernetes_config_map_v1.dns",
        typed("kube-system", "kube-dns", { data: { upstreamNameservers: "- 10.0.0.2" } }),
      ),
    ],
    finds: ['error: kube-dns will not be able to use "upstreamNameservers" of ConfigMap "kube-system/kube-dns"'],
  },
  {
    name: "a priority with no list",
    changes: [
      create(
        "kubernetes_config_map_v1.a",
        typed("shop", "cluster-autoscaler-priority-expander", { data: { priorities: "10: spot" } }),
      ),
    ],
    finds: [
      'error: The cluster autoscaler will not be able to use "priorities" of ConfigMap "shop/cluster-autoscaler-priority-expander"',
    ],
  },

  file("bad indentation", "a.yaml", BROKEN, "not valid YAML on its line"),
  file("in a later document", "a.yml", `a: 1\n---\n${BROKEN}`, "not valid YAML"),
  file("beside a template in a string", "a.yaml", `text: "{{ $labels.pod }}"\n${BROKEN}`, "not valid YAML"),
  file("another extension", "a.yaml.tpl", BROKEN),
  file("tags, repeated keys and anchors", "a.yaml", "a: !include b\na: &c [1]\nd: *c\ne: .inf\n"),
  file("a template's lines", "a.yaml", "a:\n{{- if .B }}\n  b: 1\n{{- end }}\n"),
  file("a placeholder", "a.yaml", "a: @HOST@\n"),
  file("an empty file", "a.json", "\n"),
  file("a missing comma", "a.json", '{\n"a": "http://b"\n"c": 1}', "not valid JSON on its line 3"),
  file("an unquoted host", "a.json", '{"a": db.internal}', "not valid JSON"),
  file("comments and a byte-order mark", "a.json", '\uFEFF{ // "one\n"a": 1 /* two */ }'),
  file("a value on each line", "a.json", '{"a": 1}\n{"a": 2}\n'),
  file("placeholders in JSON", "a.json", '{"a": ${PORT}, "b": SIZE}'),
  file("a template with quotes", "a.json", '{"a": "{{ env "host" }}"}'),
  {
    ...file("a trailing comma", "a.json", '{"a": [1,],}'),
    finds: ['note: The program that reads "a.json" of ConfigMap "shop/app" may refuse it'],
  },
  file("a stand-in", "a.json", "changeme"),
  file("a path in Vault", "a.json", "vault:secret/data/shop#key"),
  file("YAML in place of JSON", "a.json", "a: 1\n", "not valid JSON"),
  file("a fault after a comment", "a.json", '// one\n{"a" 1}', "not valid JSON"),
  ...["#{Port}#", "<port>", "((port))", "NaN"].map((value) => file(value, "a.json", `{"a": ${value}}`)),
  file("a property of Maven", "a.yaml", "a: @project.version@\n"),
  file("a template in square brackets", "a.yaml", "a:\n[[ if .b ]]\n  c: 1\n[[ end ]]\n"),
  file("deep nesting", "a.yaml", "[".repeat(150)),
  file("an encrypted file", "a.yaml", `\0GITCRYPT\0${BROKEN}`),
  file("JSON that is encoded twice", "a.json", JSON.stringify('{"a": 1}'), "one quoted string"),
  file("JSON that is a plain string", "a.json", '"text"'),
  {
    name: "a text that does not change",
    changes: [
      update("kubernetes_config_map_v1.app", typed("shop", "app", { data: { "a.yaml": BROKEN } }), {
        data: { "a.yaml": BROKEN, b: "" },
      }),
    ],
  },
  {
    name: "a typed Secret in base64",
    changes: [create("kubernetes_secret_v1.app", typed("shop", "app", { data: { "a.json": btoa('{"a": 1}') } }))],
    finds: refused("a.json", 'Secret "shop/app"'),
    why: "in base64",
  },
  {
    name: "the data of a manifest, which is in base64",
    changes: [
      create(
        "kubectl_manifest.app",
        object(
          "v1",
          "Secret",
          { name: "app", namespace: "shop" },
          { data: { "a.json": btoa("{}"), "b.yaml": btoa(BROKEN) } },
        ),
      ),
    ],
    finds: refused("b.yaml", 'Secret "shop/app"'),
  },
  {
    name: "a chart",
    changes: installs({}),
    files: configMapChart("a.json: {{ .Values.settings | quote }}", "settings: { a: 1 }"),
    options: CHARTS,
    finds: refused("a.json", 'ConfigMap "default/settings"'),
  },
]);

test.for(["kubernetes_secret_v1", "kubernetes_secret_v1_data"])("the text of a %s is not printed", async (type) => {
  const text = '{"motto": plainwords here}';
  const { findings } = await lint(
    folder({
      "main.tf": `resource "${type}" "app" {\n  data = { "a.json" = file("a.json") }\n}\n`,
      "a.json": text,
      "plan.json": plan([create(`${type}.app`, typed("shop", "app", { data: { "a.json": text } }))]),
    }),
  );

  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toMatch(/motto|plainwords/);
});

test("the keys of a sensitive document are not printed", async () => {
  const data = { priorities: "plainwords: spot" };
  const map = create("kubernetes_config_map_v1.a", typed("shop", "cluster-autoscaler-priority-expander", { data }));
  const { findings } = await lint(folder({ "plan.json": plan([map]) }));

  expect(findings.map(({ why }) => why)).toEqual(["One of its values is a string, and must be a list."]);
});

test("a text that is too large for the cluster is not parsed", async () => {
  const data = { "a.yaml": `${BROKEN}#${"a".repeat(2 ** 20)}` };
  const root = folder({ "plan.json": plan([create("kubernetes_config_map_v1.a", typed("shop", "a", { data }))]) });

  expect((await lint(root, { rule: "embedded-document" })).findings).toEqual([]);
});
