import { randomBytes } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { afterEach, describe, expect, test, vi } from "vitest";
import { lint } from "../../src/index.js";
import { CASES, type Files, folder, write } from "../support/files.js";
import { HAS_TERRAFORM, run } from "../support/terraform.js";

const TIME = "2026-01-02T03:04:05Z";
const recorded = (name: string) => readFileSync(join(CASES, "helm-comma-extra-keys", name), "utf8");
const MAIN = recorded("main.tf");
const PLAN = { ...JSON.parse(recorded("plan.json")), timestamp: TIME };

function archive(lock = "terraform", time = TIME): Uint8Array {
  return zipSync({
    tfplan: Buffer.from(`\xaa\x01\x14${time}`, "latin1"),
    "tfconfig/modules.json": strToU8('[{"Key":"","Dir":"."}]'),
    "tfconfig/m-/main.tf": strToU8(MAIN),
    ".terraform.lock.hcl": strToU8(`# This file is maintained automatically by "${lock} init".`),
  });
}

/** Makes shell scripts the only programs on PATH. */
function onPath(scripts: Record<string, string>): string {
  const bin = folder(Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${text}\n`])));
  for (const name of Object.keys(scripts)) chmodSync(join(bin, name), 0o755);
  vi.stubEnv("PATH", bin);
  return bin;
}

const check = (files: Files, plans = ["tfplan"]) =>
  lint({ plans, cwd: folder({ tfplan: archive(), ...files }), charts: false });
const EMPTY_PLAN = `echo '{"format_version":"1.2","resource_changes":[]}'`;
const ENCRYPTED = { meta: { "key_provider.pbkdf2.a": "e30=" }, encrypted_data: "AAAA", encryption_version: "v0" };
const madeAt = (time: string) => `echo '{"format_version":"1.2","timestamp":"${time}","resource_changes":[]}'`;

afterEach(() => void vi.unstubAllEnvs());

test.skipIf(!HAS_TERRAFORM)(
  "a real binary plan is shown, and brings a module that is gone",
  { timeout: 120_000 },
  async () => {
    const module = 'resource "terraform_data" "b" {}\n';
    const cwd = folder({ "a/main.tf": 'module "m" {\n  source = "../m"\n}\n', "m/main.tf": module });
    run(join(cwd, "a"), "terraform", "init");
    run(join(cwd, "a"), "terraform", "plan", "-out=my $plan");
    const before = readdirSync(cwd, { recursive: true });

    const named = await lint({ plans: ["a/my $plan"], cwd });
    expect(named.plans).toMatchObject([{ name: "a/my $plan", summary: { create: 1 }, notices: [] }]);
    expect(readdirSync(cwd, { recursive: true })).toEqual(before);

    write(cwd, { "a/plan.json": run(join(cwd, "a"), "terraform", "show", "-json", "my $plan") });
    rmSync(join(cwd, "m"), { recursive: true });
    expect((await lint({ plans: ["."], cwd })).plans).toMatchObject([
      { name: "a/plan.json", notices: [expect.stringContaining("own copy of m/main.tf")] },
    ]);
  },
);

test.each([[["tfplan"]], [["."]], [["tfplan", "plan.json"]]])("%s uses the JSON beside it, once", async (plans) => {
  onPath({});
  const report = await check({ "plan.json": PLAN, "main.tf": MAIN }, plans);

  expect(report.plans).toMatchObject([{ name: "plan.json", notices: [] }]);
  expect(report.findings).toMatchObject([{ location: { repositoryFile: "main.tf" }, fix: { automatic: true } }]);
});

test.each<Files>([{ "main.tf": `\n\n${MAIN}` }, {}])(
  "a file that differs or is missing comes from the snapshot (%#)",
  async (files) => {
    const { findings, plans } = await check({ "plan.json": PLAN, ...files });

    expect(findings).toMatchObject([{ location: { file: "main.tf", line: 13 }, fix: { automatic: false } }]);
    expect(findings[0]?.location?.repositoryFile).toBeUndefined();
    expect(plans[0]?.notices).toEqual([expect.stringContaining("own copy of main.tf")]);
  },
);

test("JSON that is left from an earlier plan is not used, and the lock file chooses the program", async () => {
  onPath({ tofu: EMPTY_PLAN, terraform: "exit 1" });
  const report = await check({ tfplan: archive("tofu"), "plan.json": { ...PLAN, timestamp: "2025-01-02T03:04:05Z" } });

  expect([report.plans.map(({ name }) => name), report.findings]).toEqual([["tfplan"], []]);
});

test("in a directory, a binary plan that is older than its JSON is not shown", async () => {
  onPath({});
  const report = await check({ "plan.json": { ...PLAN, timestamp: "2027-01-02T03:04:05Z" } }, ["."]);

  expect([report.plans.map(({ name }) => name), report.failures, report.unread]).toEqual([
    ["plan.json"],
    [],
    ["tfplan"],
  ]);
});

test("in a directory, JSON that is older than its binary plan is skipped, and the report says so", async () => {
  onPath({ terraform: EMPTY_PLAN });
  const old = { ...PLAN, timestamp: "2025-01-02T03:04:05Z" };
  const report = await check({ "plan.json": old, "prod.json": old }, ["."]);

  expect([report.plans.map(({ name }) => name).sort(), report.unread]).toEqual([
    ["prod.json", "tfplan"],
    ["plan.json"],
  ]);
});

test("later JSON of another name does not hide a binary plan", async () => {
  onPath({ terraform: EMPTY_PLAN });
  const cwd = folder({ "dev.tfplan": archive(), "plan.json": { ...PLAN, timestamp: "2027-01-02T03:04:05Z" } });
  const { plans } = await lint({ plans: ["."], cwd, charts: false });

  expect(plans.map(({ name }) => name).sort()).toEqual(["dev.tfplan", "plan.json"]);
});

test.each([[["tfplan"]], [["."]]])(
  "%s has tofu show an encrypted plan, and leaves an encrypted state",
  async (plans) => {
    onPath({ tofu: EMPTY_PLAN });
    const report = await check({ tfplan: ENCRYPTED, state: { serial: 1, lineage: "a", ...ENCRYPTED } }, plans);

    expect(report.plans).toMatchObject([{ name: "tfplan", input: "plan" }]);
  },
);

test.each([
  ["1.9.8", { "terraform1.9.8": EMPTY_PLAN, terraform: "exit 1" }],
  ["1.9.9", { "terraform1.9.8": "exit 1", terraform: EMPTY_PLAN }],
])("under Atlantis, version %s is run if it has a name of its own", async (version, programs) => {
  onPath(programs);
  vi.stubEnv("ATLANTIS_TERRAFORM_VERSION", version);
  expect((await check({})).plans).toHaveLength(1);
});

test("the wrapper of setup-terraform never sees the JSON", async () => {
  vi.stubEnv("TERRAFORM_CLI_PATH", onPath({ "terraform-bin": EMPTY_PLAN, terraform: "exit 1" }));
  expect((await check({})).plans).toHaveLength(1);
});

test.each([
  [undefined, "terraform is not on PATH"],
  ["Error: Failed to load plugin schemas", "its providers are not installed in this folder"],
  [
    "plan file was created by Terraform 1.5.7, but this\nis 1.15.5; plan files",
    "Terraform 1.5.7 made it, and the terraform on PATH is 1.15.5",
  ],
  ["Error: Something else\n\n  1: password = hunter2", "terraform show failed (Something else), so"],
])("a failure of show names its cause (%#)", async (stderr, cause) => {
  onPath(stderr ? { terraform: `echo '${stderr}' >&2; exit 1` } : {});
  await expect(check({})).rejects.toThrow(cause);
});

test("the run's signal stops the program", async () => {
  onPath({ terraform: "exec /bin/sleep 600" });
  const cwd = folder({ tfplan: archive() });
  await expect(lint({ plans: ["tfplan"], cwd, signal: AbortSignal.timeout(300) })).rejects.toThrow("timeout");
});

test("an archive that says it unpacks past the limit is refused", async () => {
  const bytes = Buffer.from(zipSync({ tfplan: randomBytes(1 << 20) }));
  // The unpacked size of the first entry, in the central directory.
  bytes.writeUInt32LE(600 << 20, bytes.lastIndexOf("PK\x01\x02") + 24);
  await expect(check({ tfplan: bytes })).rejects.toThrow("is over the limit of 512 MiB");
});

test.each([
  { name: "of the same plan is used", tofu: madeAt(TIME), checked: "plan.json", unread: [] },
  {
    name: "of an earlier plan is skipped",
    tofu: madeAt("2027-01-02T03:04:05Z"),
    checked: "tfplan",
    unread: ["plan.json"],
  },
  { name: "is no all-clear without the key", tofu: "exit 1", checked: "plan.json", unread: ["tfplan"] },
])("beside an encrypted plan, JSON $name", async ({ tofu, checked, unread }) => {
  onPath({ tofu });
  const report = await check({ tfplan: ENCRYPTED, "plan.json": PLAN }, ["."]);

  expect([report.plans.map(({ name }) => name), report.unread ?? []]).toEqual([[checked], unread]);
});

/** A unit with the cache folders `old` and `new`, of which `last` has the later file time. */
function unitWith(last: string, caches: Record<string, Files>, files: Files = {}): string {
  const all: Files = { "terragrunt.hcl": REMOTE, ...files };
  for (const [name, held] of Object.entries(caches)) {
    for (const [path, content] of Object.entries({ ".terragrunt-module-manifest": "", ...held }))
      all[`.terragrunt-cache/a/${name}/${path}`] = content;
  }
  const cwd = folder(all);
  utimesSync(join(cwd, ".terragrunt-cache/a", last, ".terragrunt-module-manifest"), 4e9, 4e9);
  return cwd;
}

const REMOTE = 'terraform {\n  source = "git::file:///new"\n}\n';
const EDITED = MAIN.replace("CN=wiki", "CN=other");
const SHOWN = `/bin/cat <<'END'\n${JSON.stringify(PLAN)}\nEND`;

describe.each(["old", "new"])("if the %s folder of a Terragrunt cache was copied last", (last) => {
  const checkUnit = (caches: Record<string, Files>, files: Files = {}, path = "tfplan") =>
    lint({ plans: [path], cwd: unitWith(last, caches, files), charts: false });
  const inNew = [{ location: { file: ".terragrunt-cache/a/new/main.tf" } }];

  test("the later plan is checked", async () => {
    onPath({ terraform: `case "$4" in */new/*) ${EMPTY_PLAN};; *) exit 1;; esac` });
    const report = await checkUnit({
      old: { "main.tf": MAIN, tfplan: archive() },
      new: { "main.tf": MAIN, tfplan: archive("terraform", "2027-01-02T03:04:05Z") },
    });

    expect([report.plans.map(({ name }) => name), report.unread]).toEqual([["tfplan"], []]);
  });

  test("the later encrypted plan is checked", async () => {
    onPath({ tofu: `case "$4" in */old/*) ${madeAt("2025-01-02T03:04:05Z")};; *) ${SHOWN}\n;; esac` });
    const held = { "main.tf": MAIN, tfplan: ENCRYPTED };
    const { plans, findings } = await checkUnit({ old: held, new: held });

    expect([plans, findings]).toMatchObject([[{ name: "tfplan" }], inNew]);
  });

  test.each<[string, Files, string]>([
    ["JSON", { "plan.json": PLAN }, EDITED],
    ["an encrypted plan", { tfplan: ENCRYPTED }, EDITED],
    ["a binary plan", { tfplan: archive("tofu") }, `# Only a comment differs.\n${MAIN}`],
  ])("the sources that match %s are read", async (_, files, old) => {
    onPath({ tofu: SHOWN });
    const caches = { old: { "main.tf": old }, new: { "main.tf": MAIN } };
    const { plans, findings } = await checkUnit(caches, files, Object.keys(files)[0]);

    expect([plans, findings]).toMatchObject([[{ notices: [] }], inNew]);
  });

  test("where both match, the copy of the unit's file decides, or else the report says that it is a guess", async () => {
    const withCopy = (old: string) => {
      const caches = {
        old: { "main.tf": MAIN, "terragrunt.hcl": old },
        new: { "main.tf": MAIN, "terragrunt.hcl": REMOTE },
      };
      return checkUnit(caches, { "plan.json": PLAN }, "plan.json");
    };

    expect(await withCopy(REMOTE.replace("new", "old"))).toMatchObject({ plans: [{ notices: [] }], findings: inNew });
    expect((await withCopy(REMOTE)).plans[0]?.notices).toEqual([expect.stringContaining(`a/${last} was read`)]);
  });

  test("an earlier plan never stands in silently for one that failed", async () => {
    onPath({ terraform: EMPTY_PLAN });
    const old = { "main.tf": MAIN, tfplan: archive() };

    await expect(checkUnit({ old, new: { "terragrunt.hcl": REMOTE } })).rejects.toThrow("tfplan does not exist");
    expect((await checkUnit({ old, new: {} })).unread).toEqual([".terragrunt-cache/a/new"]);
  });
});

test("in a folder of many plans, each binary plan finds the JSON of its own name", async () => {
  onPath({ terraform: EMPTY_PLAN });
  const files: Files = { "lone.tfplan": archive(), "other/lone.json": PLAN };
  for (const name of ["dev", "prod"]) Object.assign(files, { [`${name}.tfplan`]: archive(), [`${name}.json`]: PLAN });
  const { plans } = await lint({ plans: ["."], cwd: folder(files), charts: false });

  expect(plans.map(({ name }) => name).sort()).toEqual(["dev.json", "lone.tfplan", "other/lone.json", "prod.json"]);
});

test("JSON beside a plan with no time is trusted only in a directory, and other sources are reported", async () => {
  onPath({ terraform: EMPTY_PLAN });
  const stale = JSON.stringify({ ...PLAN, timestamp: undefined }).replaceAll("CN=wiki", "CN=other");
  const files = { tfplan: archive("terraform", ""), "plan.json": stale, "main.tf": MAIN };

  expect((await check(files)).plans).toMatchObject([{ name: "tfplan" }]);
  expect((await check(files, ["."])).plans).toMatchObject([
    { name: "plan.json", notices: [expect.stringContaining("Plan again")] },
  ]);
});
