import { create, UNKNOWN } from "../../support/plan.js";
import { type Attributes, applies, deployment, named } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const reader = (optional?: boolean): Change[] =>
  applies({
    web: deployment(
      "web",
      { app: "web" },
      {
        containers: [
          {
            name: "main",
            env: [{ name: "URL", valueFrom: { configMapKeyRef: { name: "settings", key: "url", optional } } }],
          },
        ],
      },
    ),
  });
const settings = (data: Attributes[string], more?: Attributes): Change =>
  create("kubernetes_config_map_v1.settings", { ...named("settings", "shop", more), data });
const stuck = (will: string): string => `The pods of Deployment "shop/web" ${will} not start without the key "url"`;

testRule("missing-key", [
  {
    name: "a Secret",
    recorded: "kubernetes-secret-key-missing",
    finds: ['error: The pods of Deployment "default/reports" will not start without the key "db-password"'],
    line: 45,
  },
  {
    name: "another case",
    changes: [...reader(), settings({ URL: "a" })],
    finds: [`error: ${stuck("will")}`],
    why: 'The nearest is "URL"',
  },
  {
    name: "a targeted plan",
    changes: [...reader(), settings({ uri: "a" })],
    top: { complete: false },
    finds: [`warning: ${stuck("will probably")}`],
  },
  { name: "the key is there", changes: [...reader(), settings({ url: "a" })] },
  { name: "an optional key", changes: [...reader(true), settings({ uri: "a" })] },
  { name: "a ConfigMap from elsewhere", changes: reader() },
  {
    name: "another resource adds it",
    changes: [
      ...reader(),
      settings({ uri: "a" }),
      create("kubernetes_config_map_v1_data.more", { ...named("settings"), data: { url: "a" } }),
    ],
  },
  {
    name: "data that is not known until apply",
    changes: [...reader(), settings(UNKNOWN)],
    unchecked: ['not known whether ConfigMap "shop/settings" will have the key "url"'],
  },
  {
    name: "an empty placeholder",
    changes: [...reader(), settings(null)],
    unchecked: ['not known whether ConfigMap "shop/settings" will have the key "url"'],
  },
  {
    name: "a controller fills it",
    changes: [
      ...reader(),
      settings({ uri: "a" }, { annotations: { "replicator.v1.mittwald.de/replicate-from": "default/settings" } }),
    ],
    unchecked: ['not known whether ConfigMap "shop/settings" will have the key "url"'],
  },
]);
