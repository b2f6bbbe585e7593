import { create, release } from "../../support/plan.js";
import { type Attributes, entry, sets } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const secret = (argument: string, name: string, more: Attributes = {}): Change[] => [
  create("helm_release.app", release({ [argument]: [entry(name, "fakePass4417")], ...more }), {
    sensitive: { [argument]: [{ value: true }] },
  }),
];
const prints = (path: string, name: string): string =>
  `warning: This plan prints the sensitive "${path}" of release "${name}"`;
const later = (path: string): string[] => [`note: The next change to release "app" will print its sensitive "${path}"`];

testRule("helm-secret-leak", [
  {
    name: "an upgrade with provider 3",
    recorded: "helm-secret-in-metadata",
    finds: [
      prints("auth.password", "crm"),
      prints("auth.password", "wiki"),
      prints('secretFiles["license.key"]', "erp"),
    ],
    fix: "Rotate it",
  },
  {
    name: "an upgrade with provider 2",
    recorded: "helm-secret-in-metadata-blocks",
    finds: [
      prints("secretFiles.dsn", "crm"),
      prints("users[0].password", "warehouse"),
      prints('secretFiles["license.key"]', "erp"),
    ],
  },
  { name: "a new release leaks only later", changes: secret("set", "auth.password"), finds: later("auth.password") },
  {
    name: "set_sensitive with an index",
    changes: secret("set_sensitive", "env[0].value"),
    finds: later("env[0].value"),
  },
  { name: "set_sensitive with a plain name", changes: secret("set_sensitive", "datadog.apiKey") },
  { name: "set_wo_revision blanks the metadata", changes: secret("set", "auth.password", { set_wo_revision: 1 }) },
  { name: "the name of a Secret", changes: sets("auth.existingSecret", "postgres-password") },
  {
    name: "only the repository's password is sensitive",
    changes: [
      create("helm_release.app", release({ repository_password: "fakeToken9023", values: ["replicas: 2"] }), {
        sensitive: { repository_password: true },
      }),
    ],
  },
]);
