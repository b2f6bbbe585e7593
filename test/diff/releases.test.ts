import { join } from "node:path";
import { create as createArchive } from "tar";
import { describe, expect, test } from "vitest";
import { fittedMarkdown, markdown } from "../../src/report/markdown/index.js";
import { releaseReview } from "../../src/report/terminal/releases.js";
import type { Attributes } from "../../src/testing/builders.js";
import { folder } from "../support/files.js";
import { HAS_HELM, lint } from "../support/lint.js";
import { create, destroy, plan, release, replace, UNKNOWN, update } from "../support/plan.js";
import { chart, chartUpgrade, deployment, object, releaseOf, upgrade } from "../support/releases.js";
import { times } from "../support/report.js";
import { foldsAreClosed, unfolded } from "../support/report-html.js";

async function reviewOf(input: string | object, options = {}) {
  const report = await lint(input, options);
  const found = report.plans[0]!.releases![0]!;
  const text = [...releaseReview(found, { width: 200, colour: false })].join("");
  return { ...found, report, text: text.replace(/(?<=\S) +/g, " "), comment: [...markdown(report)].join("") };
}

const compare = (before: Attributes[], after: Attributes[]) => reviewOf(plan([upgrade(before, after)]));
const config = (data: Attributes) => object("ConfigMap", "settings", { data });
const service = (ports: Attributes[]) => object("Service", "web", { spec: { ports } });
const ingress = (...paths: string[]) =>
  object("Ingress", "web", {
    spec: { rules: [{ host: "a.example.com", http: { paths: paths.map((path) => ({ path })) } }] },
  });
const claim = (storage: string) =>
  object("PersistentVolumeClaim", "data", { spec: { resources: { requests: { storage } } } });

test.each<[string, Attributes, Attributes, string]>([
  ["image", deployment(), deployment({ image: "example.com/web:2" }), "example.com/web 1 → 2"],
  ["host", ingress("/a", "/c"), ingress("/a", "/b", "/c"), "adds a.example.com/b"],
  ["port", service([{ name: "http", port: 80 }]), service([{ name: "http", port: 8080 }]), "http 80 → 8080"],
  ["replicas", deployment({}, { replicas: 3 }), deployment(), "3 → not set"],
  ["storage", claim("1Gi"), claim("2Gi"), "claim 1Gi → 2Gi"],
  ["privilege", deployment(), deployment({ securityContext: { privileged: true } }), "privileged container adds main"],
  [
    "config",
    config({ "policy.csv": "g, a\ng, b\n" }),
    config({ "policy.csv": "" }),
    "policy.csv loses all of its 2 lines",
  ],
  ["other", deployment(), deployment({ workingDir: "/srv" }), "+ workingDir: /srv"],
])("a change about %s is one field", async (topic, before, after, words) => {
  const { objects, text } = await compare([before], [after]);

  expect(objects[0]!.fields.map((field) => field.topic)).toEqual([topic]);
  expect(text).toContain(words);
});

const latest = { image: "example.com/web:latest" };

test.each<[string, Attributes, Attributes, boolean]>([
  ["the default pull policy", deployment(), deployment({ imagePullPolicy: "IfNotPresent" }), false],
  ["another pull policy", deployment(), deployment({ imagePullPolicy: "Always" }), true],
  [
    "a pull policy that is no default for latest",
    deployment(latest),
    deployment({ ...latest, imagePullPolicy: "IfNotPresent" }),
    true,
  ],
  [
    "TCP",
    deployment({ ports: [{ containerPort: 80 }] }),
    deployment({ ports: [{ containerPort: 80, protocol: "TCP" }] }),
    false,
  ],
  ["the default strategy", deployment(), deployment({}, { strategy: { type: "RollingUpdate" } }), false],
  ["a false that the server drops", deployment(), deployment({ stdin: false }), false],
  ["a false that it keeps", deployment(), deployment({ securityContext: { allowPrivilegeEscalation: false } }), true],
  ["one replica, which overrides an autoscaler", deployment(), deployment({}, { replicas: 1 }), true],
])("writing out %s, or leaving it out again", async (_name, plain, spelled, isChange) => {
  for (const { objects } of [await compare([plain], [spelled]), await compare([spelled], [plain])])
    expect(objects).toHaveLength(isChange ? 1 : 0);
});

test("each of several fields is judged by the defaults of its own container, on its own side", async () => {
  const pods = (...containers: Attributes[]) => deployment({}, { template: { spec: { containers } } });
  const [pinned, floating] = [
    { name: "pinned", image: "example.com/web:1" },
    { name: "floating", ...latest },
  ];
  const policy = { imagePullPolicy: "IfNotPresent" };

  const { objects } = await compare(
    [pods({ ...pinned, terminationMessagePolicy: "File" }, { ...floating, stdin: false })],
    [pods({ ...floating, ...policy }, { ...pinned, ...policy, tty: true })],
  );

  expect(
    objects[0]!.fields
      .filter(({ reordered }) => !reordered)
      .map(({ parent, name }) => `${parent} ${name}`)
      .sort(),
  ).toEqual(["spec.template.spec.containers[floating] imagePullPolicy", "spec.template.spec.containers[pinned] tty"]);
});

test.each([
  { kind: "Secret", names: ["a", "b"], mayDiffer: true },
  { kind: "Secret", names: ["a"], mayDiffer: false },
  { kind: "ConfigMap", names: ["a", "b"], mayDiffer: false },
])("the one diff of $kind $names says that values may differ: $mayDiffer", async ({ kind, names, mayDiffer }) => {
  const holding = (word: string) =>
    names.map((name) => object(kind, name, { data: { mode: kind === "Secret" ? btoa(word + name) : word } }));

  const { text, comment } = await compare(holding("earlier"), holding("later"));

  expect(
    comment
      .split("field by field")[1]!
      .split("</details>")[0]!
      .match(/```diff/g),
  ).toHaveLength(1);
  for (const output of [text, comment]) expect(output.includes("may differ between these objects")).toBe(mayDiffer);
});

test("a file shows only the lines around a change", async () => {
  const file = (word: string) => times(40, (index) => `line ${index === 20 ? word : index}\n`).join("");
  const { objects } = await compare([config({ file: file("old") })], [config({ file: file("new") })]);

  expect(objects[0]!.fields[0]!.lines!.map(({ change, text }) => `${change} ${text}`.trim())).toEqual([
    ...["gap", "same line 18", "same line 19", "removed line old"],
    ...["added line new", "same line 21", "same line 22"],
  ]);
});

describe("restarts", () => {
  const stamped = (version: string, spec: Attributes = {}) =>
    deployment({}, spec, { labels: { release: `app-${version}` }, annotations: { "checksum/config": version } });

  test("a version label and a checksum are counted, and still restart the pods", async () => {
    const { objects } = await compare([stamped("1.0.0")], [stamped("2.0.0")]);

    expect(objects).toMatchObject([{ restart: "folded", fields: [], folded: { versionLabels: 1, checksums: 1 } }]);
  });

  test.each<[string, Attributes, Attributes]>([
    ["the replicas", deployment({}, { replicas: 1 }), deployment({}, { replicas: 2 })],
    ["a paused workload", stamped("1.0.0", { paused: true }), stamped("2.0.0", { paused: true })],
    ["OnDelete", stamped("1.0.0"), stamped("2.0.0", { updateStrategy: { type: "OnDelete" } })],
  ])("none for %s", async (_, before, after) => {
    expect((await compare([before], [after])).objects.map(({ restart }) => restart)).toEqual([undefined]);
  });
});

test("what the server stores alike is no change", async () => {
  const { objects, unchanged } = await compare(
    [deployment({ resources: { limits: { memory: "1Gi" } } }), object("Secret", "a", { stringData: { a: "text" } })],
    [
      deployment({ resources: { limits: { memory: "1024Mi" } }, env: [], securityContext: {} }),
      object("Secret", "a", { data: { a: btoa("text") } }, { namespace: "default" }),
    ],
  );

  expect([objects, unchanged]).toEqual([[], 2]);
});

test("a renamed object is deleted, and its successor is compared with it", async () => {
  const { objects } = await compare([deployment()], [{ ...deployment(), metadata: { name: "site" } }]);

  expect(objects).toMatchObject([
    { action: "create", name: "site", replaces: "web", fields: [{ name: "name", before: "web", after: "site" }] },
    { action: "delete", name: "web" },
  ]);
});

test.each([
  ["install", create("helm_release.app", releaseOf([deployment()])), "create"],
  ["uninstall", destroy("helm_release.app", releaseOf([deployment()])), "delete"],
  ["reinstall", replace("helm_release.app", releaseOf([deployment()]), { name: "other" }), "recreate"],
])("an %s lists its objects, with no fields", async (action, change, fate) => {
  expect(await reviewOf(plan([change]))).toMatchObject({
    action,
    objects: [{ name: "web", action: fate, fields: [] }],
  });
});

describe("the comment", () => {
  test("is no all-clear when a release deletes an object, and names it outside any fold", async () => {
    const { comment } = await compare([config({})], []);

    expect(comment.split("\n")[0]).toBe("### ⚠️ `plan.json`: no problems found; Helm deletes 1 object");
    expect(unfolded(comment)).toContain("Deleted · ConfigMap settings");
  });

  test("says which side is missing, and how to get it", async () => {
    const old = release({ chart: "nowhere", repository: "https://charts.example.com", version: "1.0.0" });
    const change = update("helm_release.app", old, { version: "2.0.0", manifest: releaseOf([config({})]).manifest });
    const { comment, objects } = await reviewOf(plan([change]), { charts: true });

    expect(objects).toEqual([]);
    expect(unfolded(comment)).toMatch(/not compared, because the installed release was not rendered.*--pull-charts/);
  });

  test("keeps the findings and every summary when it drops fields", async () => {
    const files = (word: string) =>
      times(8, (index) => object("ConfigMap", `file-${index}`, { data: { a: `${word} ${index}\n`.repeat(100) } }));
    const changes = times(20, (index) =>
      upgrade([...files("old"), object("Service", `gone-${index}`)], files("new"), `app-${index}`),
    );
    const renamed = changes.map((change, index) =>
      JSON.parse(JSON.stringify(change).replaceAll("file-", `file-${index}-`)),
    );
    const report = await lint(plan([...renamed, upgrade([claim("1Gi")], [], "db")]));
    const comment = fittedMarkdown(report, 30_000);

    expect(Buffer.byteLength(comment)).toBeLessThanOrEqual(30_000);
    expect(foldsAreClosed(comment)).toBe(true);
    expect(comment).toMatch(/\d+ object diffs/);
    expect(comment.indexOf("Apply will delete")).toBeLessThan(comment.indexOf("Upgrade of release"));
    for (const index of changes.keys()) expect(unfolded(comment)).toContain(`Service gone-${index}\n`);
  });
});

describe.skipIf(!HAS_HELM)("with rendered charts", () => {
  const rendered = (old: Record<string, string>, next: Record<string, string>, change = chartUpgrade()) =>
    reviewOf(folder({ ...chart("old", "1.0.0", old), ...chart("new", "2.0.0", next), "plan.json": plan([change]) }));
  const settings = (data: string) => ({
    "templates/a.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n${data}`,
  });

  test("a random or looked-up field is no change, and hides no other line of its file", async () => {
    const data = (mode: string) => `  nonce: {{ randAlpha 20 }}
  found: {{ if lookup "v1" "Secret" "default" "a" }}present{{ else }}missing{{ end }}
  file: |
    id = {{ randAlpha 20 }}
    mode = ${mode}
`;
    const { objects, notCompared, text } = await rendered(settings(data("old")), settings(data("new")));

    expect(objects[0]!.fields.map(({ name }) => name)).toEqual(["file"]);
    expect(text.match(/^[-+] .*/gm)).toEqual(["- mode = old", "+ mode = new"]);
    expect(notCompared[0]!.paths).toEqual(["data.nonce", "data.found"]);
  });

  test("a value that is not known until apply is shown as such", async () => {
    const files = settings("  host: {{ .Values.host | quote }}\n");
    const set = (value: string | typeof UNKNOWN) => ({ set: [{ name: "host", value }] });
    const { objects } = await rendered(files, files, chartUpgrade(set("a.example.com"), set(UNKNOWN)));

    expect(objects[0]!.fields).toMatchObject([{ before: "a.example.com", after: "(known after apply)" }]);
  });

  test("a CRD's schema is counted in the templates, and not applied in crds/", async () => {
    const definition = (name: string, type: string) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${name}.example.com
spec:
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: ${type}
`;
    const files = (type: string) => ({
      "crds/a.yaml": definition("as", type),
      "templates/b.yaml": definition("bs", type),
    });
    const { objects } = await rendered(files("object"), files("string"));

    expect(objects).toMatchObject([{ action: "skip" }, { action: "update", fields: [], folded: { schemas: 1 } }]);
  });

  test("the old version of a local chart comes from the chart cache", async () => {
    const change = update("helm_release.app", release({ chart: "./new", version: "1.0.0" }), { version: "2.0.0" });
    const cwd = folder({
      ...chart("app", "1.0.0", settings("  mode: old\n")),
      ...chart("new", "2.0.0", settings("  mode: new\n")),
      "plan.json": plan([change]),
    });
    createArchive({ cwd, file: join(cwd, "app-1.0.0.tgz"), gzip: true, sync: true }, ["app"]);

    const { gap, text } = await reviewOf(cwd);
    expect(text).toContain("chart: app 1.0.0 → 2.0.0");
    expect(gap).toMatchObject({
      side: "before",
      remedy: expect.stringContaining("--chart-cache"),
    });
    expect((await reviewOf(cwd, { chartCache: "." })).text).toContain("mode old → new");
  });
});
