import { resolve } from "node:path";
import { once } from "../base/memo.js";
import type { Providers } from "../graph/providers.js";
import { Chart } from "../helm/chart.js";
import { Helm } from "../helm/command.js";
import { ChartFinder, type ChartOptions } from "../helm/find-chart.js";
import { manifestOf } from "../helm/output.js";
import type { Release } from "../helm/release.js";
import { type Render, Renderer } from "../helm/render.js";
import { TemplateRuns } from "../helm/template-runs.js";
import { asksApis } from "../helm/variables.js";
import { at, textAt } from "../value/value.js";
import type { Run } from "./run.js";
import { type Surroundings, Targets } from "./targets.js";

export interface RenderOptions extends ChartOptions {
  readonly charts: boolean;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  /** In seconds. */
  readonly renderTimeout: number;
}

/** The releases of one plan. */
export interface RenderJob extends Surroundings {
  readonly providers: Providers;
  /** The folder that Terraform ran in. */
  readonly root: string;
  readonly renders: Map<Release, Render>;
}

const CHARTS_OFF: Render = {
  state: "unavailable",
  reason: "charts are turned off",
  remedy: "Remove --no-charts.",
  missing: "chart",
};

/** Renders every release that a run needs, on both sides of the apply. */
export class Renders {
  private readonly finder: ChartFinder;
  private readonly runs: TemplateRuns;
  private readonly renderer: Renderer;
  private readonly count = { started: 0, done: 0 };

  constructor(
    private readonly options: RenderOptions,
    private readonly run: Run,
  ) {
    const helm = new Helm(options.renderTimeout, run.signal);
    const { chartCache, pullCharts } = options;
    this.finder = new ChartFinder({ chartCache: chartCache && resolve(run.cwd, chartCache), pullCharts }, helm);
    this.runs = new TemplateRuns(helm, pullCharts === true);
    this.renderer = new Renderer(this.runs);
  }

  async fill(jobs: readonly RenderJob[]): Promise<void> {
    await Promise.all(jobs.map((job) => this.fillOne(job)));
  }

  /** Deletes the charts that were downloaded or copied. Nothing can be rendered again after this. */
  close(): void {
    this.finder.close();
    this.runs.close();
  }

  private async fillOne(job: RenderJob): Promise<void> {
    const { releases, renders } = job;
    const wanted: Release[] = [];
    for (const release of new Set([...releases.after.values(), ...releases.before.values()])) {
      const objects = manifestOf(release);
      const fromChart = once(async () => {
        const found = await this.chartOf(job, release);
        return found instanceof Chart ? this.render(release, found, new Targets(job, this.options)) : found;
      });
      const planned = objects && { objects, settled: true, fromChart: this.options.charts ? fromChart : undefined };
      renders.set(release, planned ? { state: "rendered", ...planned } : CHARTS_OFF);
      if (!objects && this.options.charts) wanted.push(release);
    }
    if (wanted.length === 0) return;

    const charts = new Map<Release, Chart>();
    const find = async (release: Release): Promise<void> => {
      const found = await this.chartOf(job, release);
      if (found instanceof Chart) charts.set(release, found);
      else renders.set(release, found);
    };
    await Promise.all(wanted.map(find));

    const targets = new Targets(job, this.options);
    const renderAll = async (isWanted: (chart: Chart, release: Release) => boolean): Promise<void> => {
      const some = [...charts].filter(([release, chart]) => isWanted(chart, release));
      await Promise.all(
        some.map(async ([release, chart]) => renders.set(release, await this.render(release, chart, targets))),
      );
    };
    // Charts install CRDs too. So those that ask about APIs go last, and again if one of them answers another's question.
    await renderAll((chart) => !asksApis(chart));
    targets.addRendered(renders);
    await renderAll(asksApis);
    targets.addRendered(renders);
    await renderAll((_, release) => targets.nowSettles(release, renders.get(release)));
  }

  private async render(release: Release, chart: Chart, targets: Targets): Promise<Render> {
    this.count.started++;
    const render = await this.renderer.render(release, chart, targets.of(release));
    this.run.progress(`Rendering charts: ${++this.count.done} of ${this.count.started}`);
    return render;
  }

  /** The chart to render, or why there is none. */
  private async chartOf({ root, providers, releases }: RenderJob, release: Release): Promise<Chart | Render> {
    const { resource, attributes } = release;
    const version = textAt(attributes, "version");
    const installed = releases.after.get(resource) !== release;
    const providerCache = textAt(providers.of(resource).settings, "repository_cache");
    const isOldVersion = installed && resource.after !== null && version !== textAt(resource.after, "version");
    const found = await this.finder.find(release, { root, providerCache, isOldVersion });
    const isOldLocal = installed && found instanceof Chart && found.local;
    const chart = (isOldLocal && (await this.finder.findPackaged(found, version))) || found;
    if (!(chart instanceof Chart)) return { ...chart, state: "unavailable" };
    if (installed && chart.local && version && chart.version !== version) {
      return {
        state: "unavailable",
        reason: `its local chart is no longer at version ${version}`,
        remedy: "Run helm package on the old version of the chart, and pass the archive's folder as --chart-cache.",
      };
    }
    if (at(attributes, "postrender", "binary_path") ?? at(attributes, "postrender", 0, "binary_path")) {
      return {
        state: "unavailable",
        chart,
        reason: "it has a post-renderer, which tfplan-lint never runs",
        remedy: "Turn on the provider's manifest experiment.",
      };
    }
    return chart;
  }
}
