import { expect, test } from "vitest";
import type { ReportOrFailure } from "../../src/forge/body.js";
import { compare } from "../../src/forge/history.js";
import { type GitHub, sha, startGitHub } from "../support/github.js";
import { finding, location, plan, report, suppression, times } from "../support/report.js";
import { unfolded } from "../support/report-html.js";
import { post, runOn } from "./deliver.js";

const [comma, typo, port] = [finding(), finding({ title: "A typo" }), finding({ title: "A wrong port" })];

/** Pushes a commit for each result, numbered from 1, and gives the line that compares the last two. */
async function pushes(github: GitHub, ...results: ReportOrFailure[]): Promise<string | undefined> {
  for (const [index, result] of results.entries()) {
    github.push(sha(String(index + 1)));
    await post(github, result, runOn(sha(String(index + 1)), index + 1));
  }
  return unfolded(github.body)
    .match(/Since [^·\n]*/)?.[0]
    .trim();
}

test("says what is new and what is fixed, and a rerun changes nothing", async () => {
  const github = await startGitHub();
  const second = report({ findings: [typo, port] });
  expect(await pushes(github, report({ findings: [comma, typo] }), second)).toBe(
    "Since 1111111: 1 new finding, 1 fixed",
  );
  expect(github.body.match(/^#### .*/gm)).toEqual(["#### ❌ A typo", "#### ❌ A wrong port 🆕"]);
  expect(github.body).toMatch(/1 finding fixed.*\n\n- Helm will split/);

  const rerun = await post(github, second, runOn(sha("2"), 2));
  expect(rerun.outcome).toBe("unchanged");
  expect(rerun.summary()).toContain("1 fixed");
});

const before = report({ findings: [comma] });
const instances = times(40, (index) => finding({ address: `helm_release.web[${index}]` }));

test.each<{ name: string; results: ReportOrFailure[]; line?: string }>([
  { name: "the first report has no history", results: [before] },
  {
    name: "a moved line is not new",
    results: [before, report({ findings: [finding({ location: location({ line: 2 }) })] })],
  },
  {
    name: "more instances are not new",
    results: [report({ findings: instances.slice(30) }), report({ findings: instances })],
  },
  { name: "a suppressed finding is not fixed", results: [before, report({ suppressed: [suppression()] })] },
  {
    name: "an undecided finding is not fixed",
    results: [before, report({ unchecked: [{ ...comma, reason: "Unknown." }] })],
  },
  { name: "a failed plan fixes nothing", results: [before, report({ plans: [plan({ status: "errored" })] })] },
  {
    name: "a plan that was not run fixes nothing",
    results: [before, report({ plans: [plan({ name: "a" }), plan({ name: "b" })] })],
  },
  {
    name: "a finding outlives a failed plan",
    results: [before, report({ plans: [plan({ name: "log", input: "log" })] }), before],
  },
  {
    name: "history outlives a run that could not check",
    results: [before, { failure: "No plan." }, report()],
    line: "Since 1111111: 1 fixed",
  },
  {
    name: "a lone plan may change its path",
    results: [before, report({ plans: [plan({ name: "tmp/2" })] })],
    line: "Since 1111111: 1 fixed",
  },
  {
    name: "nothing is called new when there were too many to remember",
    results: times(2, () => report({ findings: times(500, (index) => finding({ title: `Fault ${index}` })) })),
  },
])("$name", async ({ results, line }) => {
  expect(await pushes(await startGitHub(), ...results)).toBe(line);
});

test("a finding of a rule that crashed is not called fixed", () => {
  const { latest } = compare(report({ findings: [finding()] }), "a");
  const failures = [{ message: "It crashed.", rule: finding().rule, plan: "prod" }];

  expect(compare(report({ failures }), "b", latest).history?.fixed).toEqual([]);
  expect(compare(report(), "b", latest).history?.fixed).toHaveLength(1);
});

test.each([
  { left: [], where: "`dev`, `test` and `prod`" },
  { left: ["prod"], where: "`dev` and `test`" },
])("a mistake that three plans share is fixed once, in $where", async ({ left, where }) => {
  const names = ["dev", "test", "prod"];
  const having = (faulty: string[]) =>
    report({ plans: names.map((name) => plan({ name })), findings: faulty.map((name) => finding({ plan: name })) });
  const github = await startGitHub();

  expect(await pushes(github, having(names), having(left))).toBe("Since 1111111: 1 fixed");
  expect(github.body).toContain(`at its comma · in ${where} · `);
});
