import type { Config } from "../config/config.js";
import { Graph } from "../graph/graph.js";
import { type Provider, Providers } from "../graph/providers.js";
import { instancesFromSource } from "../graph/unplanned.js";
import { localChart } from "../helm/find-chart.js";
import { type Release, type Releases, releasesOf } from "../helm/release.js";
import type { Render } from "../helm/render.js";
import { groupOf, minorOf } from "../kubernetes/apis.js";
import type { External } from "../kubernetes/backends.js";
import { Clusters, linkClusters } from "../kubernetes/clusters.js";
import type { Contact } from "../kubernetes/evidence.js";
import { isKubernetesType } from "../kubernetes/extract.js";
import type { Model, Unread } from "../model/rule.js";
import type { Plan, Resource } from "../plan/plan.js";
import { isSecretName } from "../redact/names.js";
import { Sources } from "../source/files.js";
import type { Layout } from "../source/layout.js";
import { textAt } from "../value/value.js";
import { Live, type LiveOptions, type Outline } from "./live.js";
import { collectOpenNames } from "./open-values.js";
import { type RenderOptions, Renders } from "./renders.js";
import type { Run } from "./run.js";
import { collectRendered, collectSecrets } from "./secrets.js";

export interface Input extends Layout {
  readonly plan: Plan;
  /** The plan's file, or its folder if it has none. */
  readonly path: string;
  /** The folder that Terraform ran in, or the best guess at it. */
  readonly root: string;
  readonly config: Config;
}

export interface AnalysisOptions extends RenderOptions, LiveOptions {
  readonly source: boolean;
}

/** One plan of a run, with all that is known about it. */
export interface Subject extends Model, Input {
  /** The run's working directory. */
  readonly cwd: string;
  unread: readonly Unread[];
  readonly renders: Map<Release, Render>;
  /** Sources were looked for. */
  readonly wantsSources: boolean;
}

export interface Analysis {
  readonly subjects: readonly Subject[];
  readonly run: Run;
  /** Frees the parsed sources, and deletes downloaded charts. */
  close(): void;
}

function localChartsOf({ after }: Releases, root: string): Map<Release, string> {
  const paths = new Map<Release, string>();
  for (const release of after.values()) {
    const path = textAt(release.attributes, "repository") && localChart(release, root);
    if (path) paths.set(release, path);
  }
  return paths;
}

function externalOf(config: Config, apiVersions: readonly string[] = []): External {
  return {
    hasService: (namespace, name) => config.hasService(namespace, name),
    hasNamespace: (name) => config.hasNamespace(name),
    hasKind: (apiVersion, kind) =>
      config.hasType(`${kind}.${groupOf(apiVersion)}`) ||
      apiVersions.includes(apiVersion) ||
      apiVersions.includes(`${apiVersion}/${kind}`),
  };
}

/** With no plan, the Helm and Kubernetes resources that the sources describe. */
function resourcesOf(graph: Graph): readonly Resource[] {
  if (graph.plan.input === "plan") return graph.plan.changes;
  const described = graph.declarations("resource").filter(({ type }) => isKubernetesType(type));
  return described.flatMap((declaration) => instancesFromSource(graph, declaration));
}

interface PlanOutline extends Outline {
  readonly input: Input;
  readonly all: readonly Resource[];
}

function outlineOf(input: Input, sources: Sources | undefined): PlanOutline {
  const { plan, root } = input;
  const graph = new Graph(plan, sources?.laidOut(root, input), root);
  const all = resourcesOf(graph);
  // What a failed or targeted plan skips is still in the cluster.
  const present = [...all, ...plan.unplanned];
  return { input, root, graph, all, present, providers: new Providers(graph), releases: releasesOf(graph, present) };
}

function subjectOf(
  { input, root, graph, all, present, providers, releases }: PlanOutline,
  contacts: ReadonlyMap<Provider, Contact> | undefined,
  options: AnalysisOptions,
  run: Run,
): Subject {
  return {
    ...input,
    cwd: run.cwd,
    graph,
    providers,
    releases,
    resources: all.filter(({ mode }) => mode === "managed"),
    renders: new Map(),
    localCharts: options.source || options.charts ? localChartsOf(releases, root) : new Map(),
    clusters: new Clusters(graph, providers, present, minorOf(options.kubeVersion), contacts),
    external: externalOf(input.config, options.apiVersions),
    unread: [],
    wantsSources: options.source,
    isSecret: (text) => run.secrets.touches(text),
    isDeclaredSecret: (text) => run.secrets.touchesDeclared(text),
    isSecretName,
  };
}

/** Works out, once, what each plan's apply will do. */
export async function analyse(inputs: readonly Input[], options: AnalysisOptions, run: Run): Promise<Analysis> {
  const sources =
    options.source && inputs.some(({ root, snapshot }) => snapshot || run.hasSources(root))
      ? await Sources.create()
      : undefined;
  const renderer = new Renders(options, run);
  const close = (): void => {
    renderer.close();
    sources?.close();
  };
  let live: Live | undefined;
  try {
    const outlines = inputs.map((input) => outlineOf(input, sources));
    live = await Live.start(outlines, options, run);
    const subjects = outlines.map((outline, index) =>
      subjectOf(outline, live?.inquiries[index]?.contacts, options, run),
    );
    for (const subject of subjects) collectSecrets(run.secrets, subject);
    await renderer.fill(subjects.filter(({ plan }) => plan.input === "plan"));
    for (const subject of subjects) await collectRendered(run.secrets, subject);
    live?.addRecords(subjects);
    for (const { clusters, releases, renders } of subjects) clusters.addReleases(releases, renders);
    linkClusters(subjects.map(({ clusters }) => clusters));
    await live?.ask(subjects);
    for (const subject of subjects) collectOpenNames(run.secrets, subject);
    return { subjects, run, close };
  } catch (error) {
    close();
    throw error;
  } finally {
    live?.close();
  }
}
