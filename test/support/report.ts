import type {
  Change,
  Location,
  PlanReport,
  Report,
  ReportedFinding,
  ReportedRoute,
  Summary,
  SuppressedEntry,
} from "../../src/report/schema.js";
import { addSummaries, verdictOf, worstFirst } from "../../src/report/tally.js";

export function location(parts: Partial<Location> = {}): Location {
  return {
    file: "main.tf",
    repositoryFile: "infra/main.tf",
    line: 12,
    column: 3,
    endLine: 12,
    endColumn: 20,
    ...parts,
  };
}

/** Findings with different titles are different causes, and with different addresses different instances. */
export function finding(parts: Partial<ReportedFinding> = {}): ReportedFinding {
  const { title = 'Helm will split "hosts" at its comma', address = "helm_release.web" } = parts;
  return {
    rule: "helm-set-syntax",
    severity: "error",
    impact: "apply",
    plan: "prod",
    address,
    title,
    why: "Helm reads a comma as the start of another key.",
    evidence: [],
    fix: { text: "Escape the comma.", automatic: false },
    location: location(),
    related: [],
    fingerprint: `${title} ${address}`,
    group: title,
    ...parts,
  };
}

export function suppression(parts: Partial<SuppressedEntry> = {}): SuppressedEntry {
  const { rule, severity, plan, address, title } = finding();
  return { rule, severity, plan, address, title, by: "configuration", reason: "The chart joins it again.", ...parts };
}

export function change(parts: Partial<Change> = {}): Change {
  return {
    address: "helm_release.web",
    action: "update",
    diff: [{ path: "version", before: '"1"', after: '"2"' }],
    ...parts,
  };
}

export function route(parts: Partial<ReportedRoute> = {}): ReportedRoute {
  const target = { namespace: "shop", service: "web", port: "80" };
  return {
    address: "kubernetes_ingress_v1.web",
    host: "shop.example.com",
    path: "/",
    ...target,
    state: "ok",
    change: "added",
    ...parts,
  };
}

function summaryOf(changes: Change[]): Summary {
  const summary = addSummaries([]);
  for (const { action, imported, movedFrom } of changes) {
    if (action !== "no-op" && action !== "other") summary[action]++;
    if (imported) summary.import++;
    if (movedFrom) summary.move++;
  }
  return summary;
}

export function plan(parts: Partial<PlanReport> = {}): PlanReport {
  const { changes = [] } = parts;
  return {
    name: "prod",
    input: "plan",
    status: "complete",
    terraformVersion: "1.15.0",
    notices: [],
    summary: summaryOf(changes),
    changes,
    outputs: [],
    drift: [],
    routes: [],
    ...parts,
  };
}

export function report(parts: Partial<Report> = {}): Report {
  const { plans = [plan()], findings = [], unchecked = [] } = parts;
  return {
    formatVersion: 1,
    toolVersion: "0.1.0",
    verdict: verdictOf({ findings, unchecked }, { failOn: "error" }),
    summary: addSummaries(plans.map(({ summary }) => summary)),
    unchecked,
    suppressed: [],
    rules: [{ id: "helm-set-syntax", summary: "Helm misreads a set value.", page: "rules/helm/helm-set-syntax.md" }],
    plans,
    ...parts,
    findings: findings.toSorted(worstFirst),
  };
}

export function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

function releasesOf(text: string): NonNullable<PlanReport["releases"]> {
  const named = { kind: text, namespace: text, name: text };
  const topics = ["image", "host", "replicas", "config"] as const;
  const details = {
    notes: [text],
    highlights: topics.map((topic) => ({ topic, name: text, removed: [text], added: [`${text}!`] })),
    fields: [
      { parent: text, name: text, topic: "other" as const, before: text, after: `${text}\n${text}` },
      { parent: text, name: text, topic: "config" as const, lines: [{ change: "same" as const, text }] },
    ],
    folded: { versionLabels: 1, checksums: 1, schemas: 1 },
  };
  const version = { name: text, version: text, appVersion: text };
  const release = {
    address: text,
    name: text,
    namespace: text,
    chart: { before: version, after: version },
    notes: [text],
    unchanged: 1,
    objects: (["delete", "update", "create"] as const).map((action) => ({ ...named, ...details, action })),
    notCompared: [{ kind: text, name: text, paths: [text], mayRestart: true }],
  };
  return [
    { ...release, action: "upgrade" },
    { ...release, action: "install" },
    { ...release, action: "uninstall", gap: { side: "before", reason: text, remedy: text } },
  ];
}

/** A report that uses every section, with `text` in every string that a plan or a saved report controls. */
export function reportOf(text: string): Report {
  const place = location({ file: text, repositoryFile: text, label: text });
  const diff = [{ path: text, before: text, after: `${text}!`, forcesReplacement: true }];
  const about = { rule: text, plan: text, address: text };
  const changes = [
    change({ address: text, action: "delete", reason: text, deposed: text, movedFrom: text, diff }),
    change({ address: `${text}!`, action: "replace", forcedBy: [text], diff }),
    ...times(2, () => change({ address: text, overwritesDrift: [text], diff })),
    ...times(2, () => change({ address: text, action: "no-op", movedFrom: text, diff: [] })),
    change({ address: text, action: "delete", successor: { address: text, diff } }),
    change({ address: text, action: "delete", successor: { address: text, diff: [] } }),
  ];
  const routes = [route({ host: text, path: text, namespace: text, service: text, port: text, release: text })];
  const releases = releasesOf(text);
  const words = { title: text, why: text, evidence: [text], fix: { text, hcl: text, automatic: true } };
  const inOtherPlan = { plan: `${text}!`, evidence: [text, text], fix: { ...words.fix, text: `${text}!` } };
  return report({
    toolVersion: text,
    rules: [{ id: text, summary: text, page: text }],
    findings: [
      ...times(2, () => finding({ ...about, ...words, group: "a", location: place, related: [place] })),
      finding({ ...about, ...words, group: "a", address: `${text}!`, title: `word ${text}` }),
      finding({ ...about, ...words, ...inOtherPlan, group: "a", location: place }),
      finding({ ...about, ...words, group: "b", severity: "warning", location: undefined, attribute: text }),
    ],
    unchecked: [{ ...about, reason: text, remedy: text }],
    suppressed: [suppression({ ...about, title: text, reason: text, location: place })],
    plans: [
      plan({
        name: text,
        terraformVersion: text,
        notices: [text],
        changes,
        drift: changes,
        outputs: diff,
        routes,
        releases,
      }),
      plan({ name: `${text}!`, status: "errored", notices: [text] }),
    ],
  });
}
