import { toJson } from "../plan/format.js";
import { HOLE, textWithHoles } from "../plan/holes.js";
import { cached } from "../plan/memo.js";
import { applies } from "../plan/plan.js";
import { at, eachLeaf, isMap, isNumber, isUnknown, mapLeaves, type Path, type Value } from "../plan/value.js";
import type { Chart } from "./chart.js";
import { errorLines, type Result, runHelm } from "./command.js";
import { copy } from "./entries.js";
import { NO_HELM, type Obstacle } from "./find-chart.js";
import { parseOutput, printedAsFloat, type Rendered } from "./output.js";
import { isValidReleaseName, type Release } from "./release.js";
import { type UnreadKey, unreadCandidates } from "./unread.js";

/** What Helm is told about the cluster. */
export interface Capabilities {
  readonly version: string;
  readonly apiVersions: readonly string[];
  /** The user or the plan gave the version. */
  readonly versionKnown: boolean;
}

export type Render =
  | {
      readonly state: "rendered";
      readonly objects: readonly Rendered[];
      /** Absent where the objects come from the plan's `manifest`. */
      readonly chart?: Chart;
      /** False where a value that is unknown until apply may decide which objects there are. */
      readonly settled: boolean;
      readonly unreadKeys: readonly UnreadKey[];
    }
  | { readonly state: "failed"; readonly chart: Chart; readonly error: readonly string[] }
  | ({ readonly state: "unavailable"; readonly chart?: Chart; readonly quiet?: boolean } & Obstacle);

/** What only a live cluster can answer. */
export const ASKS_CLUSTER: RegExp = /\blookup\s+["$(.]|\.Capabilities\b/;

function unavailable(reason: string, remedy: string, chart?: Chart): Render {
  return { state: "unavailable", reason, remedy, chart };
}

/** Runs `helm template` once for each distinct input. */
export class Renderer {
  private readonly runs = new Map<string, Promise<Result>>();

  constructor(private readonly seconds: number) {}

  async render(release: Release, chart: Chart, capabilities: Capabilities): Promise<Render> {
    const { name, values, attributes } = release;
    if (values.failed || (typeof name === "string" && !isValidReleaseName(name))) {
      return {
        state: "unavailable",
        chart,
        quiet: true,
        reason: "its arguments are at fault",
        remedy: "Fix those first.",
      };
    }
    if (values.open.length > 0)
      return unavailable(
        `${values.open.join(" and ")} is not known until apply`,
        "Pass --source, or keep computed values apart from the rest.",
        chart,
      );
    if (release.resource.action === "update" && at(attributes, "reuse_values") === true) {
      return unavailable("reuse_values keeps values that only the cluster has", "Set reuse_values = false.", chart);
    }
    const run = (tree: Value, ...flags: string[]): Promise<Result> =>
      this.run(release, chart, capabilities, tree, flags);
    const unknowns: Path[] = [];
    const filled = mapLeaves(values.tree, (leaf, path) =>
      isUnknown(leaf) ? textWithHoles(leaf).replaceAll(HOLE, `${HOLE}${unknowns.push(path)}`) : leaf,
    );
    // An unknown value is tried as a string and as false. What both renders share does not depend on it.
    const other =
      unknowns.length > 0
        ? mapLeaves(values.tree, (leaf) => (isUnknown(leaf) ? (leaf.hints.parts ? textWithHoles(leaf) : false) : leaf))
        : undefined;

    let result = await run(filled);
    let flags: string[] = [];
    if (result.state === "failed") {
      const error = await this.certainError(
        release,
        chart,
        capabilities,
        result.stderr,
        unknowns,
        other === undefined ? undefined : await run(other),
      );
      if (error.length > 0) return { state: "failed", chart, error };
      const [first = "helm failed"] = errorLines(result.stderr);
      flags = ["--skip-schema-validation"];
      if (first.includes("schema")) result = await run(filled, ...flags);
      if (result.state === "failed") {
        return unavailable(
          `its render failed in a way that the real install may not (${first.slice(0, 200)})`,
          "Pass --kube-version and --api-versions, if it asks about the cluster.",
          chart,
        );
      }
    }
    if (result.state === "missing") return { state: "unavailable", chart, ...NO_HELM };
    if (result.state !== "ok")
      return unavailable(
        `its render took over ${this.seconds} s, or printed too much`,
        "Raise --render-timeout.",
        chart,
      );

    const objects = parseOutput(withWholeIntegers(release, result.stdout));
    if (!objects)
      return unavailable("its render holds YAML that tfplan-lint cannot read", "Check it with helm template.", chart);
    const { stdout } = result;
    const printed = (index: number): boolean =>
      [`${HOLE}${index + 1}`, Buffer.from(HOLE).toString("base64").slice(0, 12)].some((mark) => stdout.includes(mark));
    const settled =
      unknowns.every((_, index) => printed(index)) ||
      (other !== undefined && sameOutput(result, await run(other, ...flags)));
    const unreadKeys = await this.confirmUnread(chart, filled, stdout, (tree, ...more) => run(tree, ...flags, ...more));
    return { state: "rendered", objects, chart, settled, unreadKeys };
  }

  private run(
    { name, namespace, attributes }: Release,
    chart: Chart,
    capabilities: Capabilities,
    tree: Value,
    flags: string[],
  ): Promise<Result> {
    const args = [
      "template",
      `--namespace=${textWithHoles(namespace)}`,
      `--kube-version=${capabilities.version}`,
      `--api-versions=${capabilities.apiVersions.join(",")}`,
      "--no-hooks",
      at(attributes, "skip_crds") === true ? "--skip-crds" : "--include-crds",
      "--values=-",
      ...flags,
      "--",
      textWithHoles(name),
      chart.path,
    ];
    // YAML takes these characters for line ends or refuses them, unless they are escaped.
    const stdin = toJson(tree).replace(
      /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
      (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    return cached(this.runs, JSON.stringify([args, stdin]), () => runHelm(args, this.seconds, stdin));
  }

  /** The lines of Helm's error that the real install is certain to meet too. */
  private async certainError(
    release: Release,
    chart: Chart,
    capabilities: Capabilities,
    stderr: string,
    unknowns: Path[],
    other: Result | undefined,
  ): Promise<string[]> {
    const { resource, attributes, values } = release;
    const lines = errorLines(stderr);
    const text = lines.join("\n");
    if (!applies(resource) || attributes === resource.before) return [];
    if (/requires kubeVersion/.test(text)) return capabilities.versionKnown ? lines : [];
    if (/missing in charts\/ directory/.test(text)) return [];
    if (other && other.state !== "failed") return [];

    const shared = other ? lines.filter((line) => errorLines(other.stderr).includes(line)) : lines;
    if (/specifications of the schema/.test(text)) {
      const aboutUnknown = (line: string): boolean =>
        unknowns.some((path) => line.includes(path.join("/")) || line.includes(path.join(".")));
      const problems = shared.filter((line) => line.startsWith("- ") && !aboutUnknown(line));
      return problems.length > 0 ? [lines[0] ?? "", ...problems] : [];
    }
    if (shared.length < lines.length || text.includes(HOLE)) return [];
    // A number from `set` is an integer in the real install, but a float when it comes through stdin.
    if (/float64|incompatible types/.test(text) && integersFromSet(release).length > 0) return [];
    const templates = [...text.matchAll(/[\w.-]+(?:\/charts\/[\w.-]+)*\/templates\/[^\s:()"]+/g)].map(([name]) => name);
    if (templates.length === 0) return /Chart\.yaml|cannot load|validation: chart/.test(text) ? lines : [];
    const isFunctionMissing = /function "\w+" not defined/.test(text);
    const asksCluster =
      templates.some((name) => chart.uses(name, ASKS_CLUSTER)) || /\blookup\b|\.Capabilities/.test(toJson(values.tree));
    const asksHistory =
      resource.action === "update" &&
      templates.some((name) => chart.uses(name, /\.Release\.(IsInstall|IsUpgrade|Revision)/));
    return isFunctionMissing || asksCluster || asksHistory ? [] : lines;
  }

  private async confirmUnread(
    chart: Chart,
    tree: Value,
    output: string,
    run: (tree: Value, ...flags: string[]) => Promise<Result>,
  ): Promise<UnreadKey[]> {
    const confirmed: UnreadKey[] = [];
    for (const candidate of unreadCandidates(chart, tree).slice(0, 10)) {
      const without = copy(tree);
      const parent = at(without, ...candidate.path.slice(0, -1));
      if (isMap(parent)) delete parent[candidate.path.at(-1) ?? ""];
      const [changed, repeated] = await Promise.all([run(without), run(tree, "--skip-tests=false")]);
      if (changed.state !== "ok" || repeated.state !== "ok") continue;
      // Lines that differ between two equal runs hold random values.
      const [lines, changedLines, repeatedLines] = [output, changed.stdout, repeated.stdout].map((text) =>
        text.split("\n"),
      ) as [string[], string[], string[]];
      if (
        lines.length === changedLines.length &&
        lines.every((line, i) => line === changedLines[i] || line !== repeatedLines[i])
      )
        confirmed.push(candidate);
    }
    return confirmed;
  }
}

function sameOutput(a: Result, b: Result): boolean {
  return a.state === "ok" && b.state === "ok" && a.stdout === b.stdout;
}

function integersFromSet({ values }: Release): string[] {
  const integers: string[] = [];
  for (const { assignments, type } of values.entries) {
    for (const { value } of type === "literal" ? [] : assignments)
      eachLeaf(value, (leaf) => isNumber(leaf) && integers.push(String(leaf)));
  }
  return integers;
}

/** Undoes what passing through stdin did to the long integers of `set`, which the real install prints whole. */
function withWholeIntegers(release: Release, output: string): string {
  return integersFromSet(release).reduce(
    (text, digits) => (digits.length > 6 ? text.replaceAll(printedAsFloat(Number(digits)), digits) : text),
    output,
  );
}
