import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { format, lint } from "../../src/index.js";
import { cli } from "../support/cli.js";
import { CASES, folder, ROOT } from "../support/files.js";
import { create, plan } from "../support/plan.js";

const cwd = join(CASES, "helm-set-commas");

test("it gives what the command prints, and touches nothing of the process", async () => {
  const printed = await cli(cwd, ["plan.json", "--no-charts", "--format=json"]);
  const writes = [vi.spyOn(process.stdout, "write"), vi.spyOn(process.stderr, "write")];
  onTestFinished(() => void vi.restoreAllMocks());
  const before = [process.cwd(), process.exitCode, { ...process.env }];

  const report = await lint({ plans: ["plan.json"], cwd, charts: false });

  expect(report).toStrictEqual(JSON.parse(printed.stdout));
  expect([...format(report, "json")].join("")).toBe(printed.stdout);
  expect([process.cwd(), process.exitCode, { ...process.env }]).toEqual(before);
  for (const write of writes) expect(write).not.toHaveBeenCalled();
});

test("two runs at once share neither secrets nor folders", async () => {
  const text = "MadeUp9Xshared";
  const secret = folder({ "plan.json": plan([create("a_b.c", { note: text }, { sensitive: { note: true } })]) });
  const open = folder({ "plan.json": plan([create("a_b.d", { note: text })]) });

  const reports = await Promise.all([secret, open].map((each) => lint({ plans: ["plan.json"], cwd: each })));

  expect(reports.map((report) => JSON.stringify(report).includes(text))).toEqual([false, true]);
});

test.each([
  [{ plans: ["absent.json"] }, "absent.json does not exist"],
  [{ plans: ["-"] }, "Nothing is piped"],
  [{ plans: "plan.json" }, "plans"],
  [{ plans: ["plan.json"], failsOn: "error" }, "failsOn"],
  [{ plans: ["plan.json"], config: { rules: { "data-los": "off" } } }, 'Did you mean "data-loss"'],
])("%j is refused", async (options, cause) => {
  await expect(lint({ cwd, ...(options as any) })).rejects.toThrow(cause);
});

test("a signal stops it", async () => {
  const stop = new AbortController();
  const running = lint({ plans: ["plan.json"], cwd, signal: stop.signal });
  stop.abort(new Error("enough"));

  await expect(running).rejects.toThrow("enough");
});

test("the package loads each dependency that it declares, and no other", () => {
  const code = readdirSync(join(ROOT, "dist"))
    .filter((name) => name.endsWith(".js") && !name.startsWith("action"))
    .map((name) => readFileSync(join(ROOT, "dist", name), "utf8"));
  const imports = code.flatMap((text) => [
    ...text.matchAll(/(?:^import .*|^\} from |import\()"((?:@[\w-]+\/)?[\w.-]+)[/"]/gm),
  ]);

  // These are declared only to keep `@octokit/rest` on versions that accept Node 20.
  const pinned = ["@octokit/core", "@octokit/graphql", "@octokit/request"];

  expect([...new Set(imports.map(([, name]) => name))].filter((name) => name !== ".").sort()).toEqual(
    Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).dependencies)
      .filter((name) => !pinned.includes(name))
      .sort(),
  );
});
