import { at, type Value, type Variable } from "../value/value.js";
import { type Assumptions, openApis, plainAssumptions, type Target } from "./assumptions.js";
import type { Chart } from "./chart.js";
import { errorLines, type HelmResult, type Unavailable } from "./command.js";
import { withDoubts } from "./doubt.js";
import { certainError } from "./failure.js";
import { integersFromSet, OutputReader, type Rendered, withWholeIntegers } from "./output.js";
import { isValidReleaseName, type Release } from "./release.js";
import type { TemplateRuns } from "./template-runs.js";
import { SKIP_SCHEMA, Trials } from "./trials.js";

/** Renders a release again, for a rule that tests what other values would do. */
export interface Repeat {
  /** The values that Helm got, with a stand-in for each unknown one. */
  readonly given: Value;
  /** One run of Helm. */
  run(values: Value, ...flags: string[]): Promise<HelmResult>;
  /** One run of Helm, parsed. Nothing in it is marked as in doubt, so its random fields look known. */
  objects(values: Value): Promise<readonly Rendered[] | undefined>;
  /** As many runs as it takes to mark what is in doubt. */
  render(values: Value): Promise<Render>;
}

export type Render =
  | {
      readonly state: "rendered";
      /** A field that depends on something which a render cannot know is unknown, and says why in `variesWith`. */
      readonly objects: readonly Rendered[];
      /** Absent where the objects come from the plan's `manifest`. */
      readonly chart?: Chart;
      /** False where a value that is unknown until apply may decide which objects there are. */
      readonly settled: boolean;
      /** The objects are those that Helm recorded in the cluster. */
      readonly isInstalled?: boolean;
      /** What may make the chart create objects that `objects` lacks, even among those in doubt. */
      readonly untested?: readonly Variable[];
      /** The custom APIs that the chart asks about, and that may or may not be served. */
      readonly openApis?: readonly string[];
      /** The chart renders only where those are served. */
      readonly needsApis?: boolean;
      /** The values schemas that were not applied, as Helm would have fetched a part of them. */
      readonly skippedSchemas?: readonly string[];
      readonly repeat?: Repeat;
      /** Where the objects come from the plan's `manifest`, this renders the chart itself. */
      fromChart?(): Promise<Render>;
    }
  | { readonly state: "failed"; readonly chart: Chart; readonly error: readonly string[]; readonly repeat: Repeat }
  | ({ readonly state: "unavailable"; readonly chart?: Chart; readonly quiet?: boolean } & Unavailable);

function unavailable(reason: string, remedy: string, chart: Chart): Render & { state: "unavailable" } {
  return { state: "unavailable", reason, remedy, chart };
}

/** Why the values of a release cannot be given to Helm. */
function withoutValues({ name, values, attributes, resource }: Release, chart: Chart): Render | undefined {
  if (values.failed || (typeof name === "string" && !isValidReleaseName(name)))
    return { ...unavailable("its arguments have errors", "Fix those first.", chart), quiet: true };
  if (values.open.length > 0)
    return unavailable(
      `${values.open.join(" and ")} is not known until apply`,
      "Pass --source, or keep computed values separate from the rest.",
      chart,
    );
  if (resource.action === "update" && at(attributes, "reuse_values") === true)
    return unavailable("reuse_values keeps values that only the cluster has", "Set reuse_values = false.", chart);
  return undefined;
}

/** A render, and how it was made. */
interface Attempt {
  readonly result: HelmResult;
  readonly assumed: Assumptions;
  readonly flags: readonly string[];
  /** The lines of its error that the real install is certain to meet too. */
  readonly error: readonly string[];
}

async function attempt(trials: Trials, assumed: Assumptions, flags: readonly string[]): Promise<Attempt> {
  const result = await trials.run(assumed, trials.filled.given, flags);
  const error = result.state === "failed" ? await certainError(trials, assumed, flags, result.stderr) : [];
  return { result, assumed, flags, error };
}

/** Renders under the plainest assumptions that do not make the chart fail. */
async function firstRender(trials: Trials): Promise<Attempt> {
  let last = await attempt(trials, plainAssumptions(trials.target), []);
  const doubtfulFailure = (): string | undefined =>
    last.result.state === "failed" && last.error.length === 0 ? last.result.stderr : undefined;
  // A stand-in can break the schema where the real value will not.
  if (doubtfulFailure()?.includes("schema")) last = await attempt(trials, last.assumed, [SKIP_SCHEMA]);
  if (doubtfulFailure() && trials.variables("failures").includes("apis")) {
    const served = await attempt(trials, { ...last.assumed, apis: true }, last.flags);
    if (served.result.state === "ok") return served;
  }
  return last;
}

/** Turns releases into objects. */
export class Renderer {
  private readonly reader = new OutputReader();

  constructor(private readonly runs: TemplateRuns) {}

  async render(release: Release, chart: Chart, target: Target, tree: Value = release.values.tree): Promise<Render> {
    const refusal = withoutValues(release, chart);
    if (refusal) return refusal;
    const trials = new Trials(this.runs, release, chart, target, tree);
    const { result, assumed, flags, error } = await firstRender(trials);
    const read = (each: HelmResult): Rendered[] | undefined =>
      each.state === "ok" ? this.reader.read(withWholeIntegers(release, each.stdout)) : undefined;
    const repeat: Repeat = {
      given: trials.filled.given,
      run: (values, ...more) => trials.run(assumed, values, [...flags, ...more]),
      objects: async (values) => read(await trials.run(assumed, values, flags)),
      render: (values) => this.render(release, chart, target, values),
    };
    if (error.length > 0) return { state: "failed", chart, error, repeat };
    if (result.state === "unavailable") return { ...result, chart };
    if (result.state === "failed") {
      const [first = "helm failed"] = errorLines(result.stderr);
      const lacking = /missing in charts\/ directory: (.*)/.exec(result.stderr)?.[1];
      if (lacking)
        return unavailable(
          `its chart lacks the dependency "${lacking}"`,
          "Run helm dependency build in the chart's folder, before both the plan and the lint.",
          chart,
        );
      return unavailable(
        `its render failed, but the real install may succeed ("${first.replaceAll('"', "'")}")`,
        "Pass --kube-version and --api-versions, if it asks about the cluster.",
        chart,
      );
    }
    const output = withWholeIntegers(release, result.stdout);
    if (/%!\w\(float64=/.test(output) && integersFromSet(release).length > 0)
      return unavailable(
        "its chart prints an integer from set, which our render can only pass as a float",
        "Turn on the provider's manifest experiment.",
        chart,
      );
    const first = this.reader.read(output);
    if (!first)
      return unavailable("its render holds YAML that tfplan-lint cannot read", "Check it with helm template.", chart);

    const { objects, untested } = await withDoubts(trials, assumed, { output, objects: first }, read);
    return {
      state: "rendered",
      objects,
      chart,
      settled: !untested.includes("value") && !objects.some(({ doubt }) => doubt?.includes("value")),
      untested,
      openApis: openApis(target, trials.asked()),
      needsApis: assumed.apis,
      skippedSchemas: (await this.runs.adaptationOf(chart)).skippedSchemas,
      repeat,
    };
  }
}
