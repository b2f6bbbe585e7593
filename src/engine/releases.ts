// What each changed Helm release does to the cluster, for the report.
import { once } from "../base/memo.js";
import { listed } from "../base/words.js";
import type { Versions } from "../diff/object-noise.js";
import { diffRelease } from "../diff/release.js";
import type { Release } from "../helm/release.js";
import type { Render } from "../helm/render.js";
import { fatesOf } from "../kubernetes/fates.js";
import type { Model } from "../model/rule.js";
import type { Resource } from "../plan/plan.js";
import type { Secrets } from "../redact/secrets.js";
import type { ReportedRelease } from "../report/schema.js";
import { at, isBlank, textAt } from "../value/value.js";

const ACTIONS: Partial<Record<Resource["action"], ReportedRelease["action"]>> = {
  create: "install",
  update: "upgrade",
  replace: "reinstall",
  delete: "uninstall",
};

interface Side {
  readonly release: Release;
  readonly render: Render | undefined;
}

type ChartVersion = ReportedRelease["chart"]["after"];

function chartOf({ release, render }: Side, secrets: Secrets): ChartVersion {
  const file = render?.chart?.yaml("Chart.yaml");
  const shown = (text: string | undefined): string | undefined => text && secrets.prose(text);
  return {
    name: shown(textAt(file, "name") ?? release.chartName) ?? "",
    version: shown(textAt(file, "version") ?? textAt(release.attributes, "version")),
    appVersion: shown(textAt(file, "appVersion")),
  };
}

function versionsOf(before: ChartVersion, after: ChartVersion): Versions {
  const pairs: [string, string][] = [];
  for (const key of ["version", "appVersion"] as const) {
    const [old, next] = [before?.[key], after?.[key]];
    if (old && next && old !== next) pairs.push([old, next]);
  }
  return pairs;
}

function gapIn(side: "before" | "after", render: Render | undefined, secrets: Secrets): ReportedRelease["gap"] {
  if (render?.state === "rendered") return undefined;
  if (render?.state !== "unavailable") return { side, reason: "its chart fails to render" };
  return { side, reason: secrets.prose(render.reason), remedy: render.remedy && secrets.prose(render.remedy) };
}

function assumptions(old: Side, next: Side): string[] {
  const [oldChart, nextChart] = [old.render?.chart, next.render?.chart];
  const notes: string[] = [];
  if (oldChart?.local && oldChart.path === nextChart?.path)
    notes.push("Both sides use today's files of the local chart, so an edit to those files does not show here.");
  if (!oldChart !== !nextChart)
    notes.push(
      "One side is the provider's manifest. It has hashes in place of secrets, so secrets may show as changed.",
    );
  if (!isBlank(at(next.release.attributes, "set_wo")))
    notes.push("The state holds no write-only values, so what they set may show as changed.");
  return notes;
}

function hookNotes({ clusters }: Model, release: Release, secrets: Secrets): string[] {
  const jobs = (clusters.of(release.resource)?.after.hooks ?? [])
    .filter(({ source, type }) => source.release === release && (type === "Job" || type === "Pod"))
    .map(({ kind, name }) => `${kind} "${name}"`);
  return jobs.length > 0 ? [secrets.prose(`Hooks run ${listed(jobs)}. What they change does not show here.`)] : [];
}

function reportedRelease(model: Model, resource: Resource, secrets: Secrets): ReportedRelease | undefined {
  const [old, next] = [model.releases.before, model.releases.after].map((side): Side | undefined => {
    const release = side.get(resource);
    return release && { release, render: model.renders.get(release) };
  });
  const [action, current] = [ACTIONS[resource.action], next ?? old];
  if (!action || !current) return undefined;
  const gap = (next && gapIn("after", next.render, secrets)) ?? (old && gapIn("before", old.render, secrets));
  const chart = { before: old && chartOf(old, secrets), after: next && chartOf(next, secrets) };
  // With no old Chart.yaml, the name is that of the chart's folder, which would read as a change.
  const isSameChart = !old?.render?.chart && old?.release.chartName === next?.release.chartName;
  if (isSameChart && chart.before && chart.after) chart.before.name = chart.after.name;
  // Worked out when a renderer asks. SARIF and annotations never do.
  const diff = once(() => diffRelease(fatesOf(model, resource) ?? [], versionsOf(chart.before, chart.after), secrets));
  return {
    address: secrets.address(resource.address),
    name: secrets.value(String(current.release.name)),
    namespace: secrets.value(String(current.release.namespace)),
    action,
    chart,
    gap,
    notes: [
      ...(old && next && !gap ? assumptions(old, next) : []),
      ...(next ? hookNotes(model, next.release, secrets) : []),
    ],
    get objects(): ReportedRelease["objects"] {
      return diff().objects;
    },
    get unchanged(): number {
      return diff().unchanged;
    },
    get notCompared(): ReportedRelease["notCompared"] {
      return diff().notCompared;
    },
  };
}

export function reportedReleases(
  model: Model,
  secrets: Secrets,
  isWanted: (release: Release) => boolean,
): ReportedRelease[] {
  const { plan, resources, releases } = model;
  return (plan.input === "plan" ? resources : []).flatMap((resource) => {
    const release = releases.after.get(resource) ?? releases.before.get(resource);
    return (release && isWanted(release) && reportedRelease(model, resource, secrets)) || [];
  });
}
