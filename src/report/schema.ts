import * as z from "zod";

const count = z.int().nonnegative();
const position = z.int().positive();

const summary = z.object({
  create: count,
  update: count,
  replace: count,
  delete: count,
  import: count,
  move: count,
  forget: count,
  read: count,
  unchanged: count,
  drift: count,
});

const location = z.object({
  /** Relative to the working directory, with forward slashes. */
  file: z.string(),
  /** Relative to the repository's root. Absent for a file that is not part of it, such as a downloaded module's. */
  repositoryFile: z.string().optional(),
  line: position,
  column: position,
  endLine: position,
  /** Exclusive. */
  endColumn: position,
  label: z.string().optional(),
  /** The first line of the range, and which of its characters to mark. */
  excerpt: z.object({ text: z.string(), start: count, length: count }).optional(),
});

const finding = z.object({
  rule: z.string(),
  severity: z.enum(["error", "warning", "note"]),
  /** When it bites: it stops the plan, stops the apply, goes wrong with no error, or waits for a later change. */
  impact: z.enum(["plan", "apply", "silent", "later"]),
  /** The `name` of an entry in `plans`. */
  plan: z.string(),
  /** The resource instance. Absent for a finding about the plan as a whole. */
  address: z.string().optional(),
  title: z.string(),
  why: z.string(),
  /** Lines to show as they are, in a fixed-width font. */
  evidence: z.array(z.string()),
  /** `automatic` means that `--fix` makes the change. */
  fix: z.object({ text: z.string(), hcl: z.string().optional(), automatic: z.boolean() }),
  /** The path of the attribute at fault, such as `set[0].value`. */
  attribute: z.string().optional(),
  location: location.optional(),
  related: z.array(location),
  /** Tells it from the rule's other findings at its address. Unlike `fingerprint`, it does not depend on the address. */
  keyDigest: z.string().optional(),
  /** Identifies the finding within its plan from run to run, wherever its lines move. */
  fingerprint: z.string(),
  /** Equal for the instances of one cause within a plan. */
  group: z.string(),
});

const unchecked = z.object({
  rule: z.string(),
  plan: z.string(),
  address: z.string().optional(),
  reason: z.string(),
  remedy: z.string().optional(),
});

const suppressed = z.object({
  rule: z.string(),
  severity: finding.shape.severity,
  plan: z.string(),
  address: z.string().optional(),
  title: z.string(),
  by: z.enum(["comment", "configuration", "baseline"]),
  reason: z.string(),
  /** Where the comment is. */
  location: location.optional(),
});

/** `before` and `after` are display text: JSON, `(sensitive)` or `(known after apply)`. Absent means not set. */
const difference = z.object({
  path: z.string(),
  before: z.string().optional(),
  after: z.string().optional(),
  forcesReplacement: z.boolean().optional(),
});

const change = z.object({
  address: z.string(),
  /** `no-op` is listed only with a move or an import. */
  action: z.enum(["create", "update", "replace", "delete", "forget", "read", "no-op", "other"]),
  movedFrom: z.string().optional(),
  imported: z.boolean().optional(),
  /** The key of an old object that an unfinished replacement left behind. */
  deposed: z.string().optional(),
  /** Terraform's reason in a few words, such as "tainted" or "no longer in the configuration". */
  reason: z.string().optional(),
  /** The attributes that force a replacement. */
  forcedBy: z.array(z.string()).optional(),
  diff: z.array(difference),
  /** For a destroy: the new resource that creates the same real object again, and how it differs from this one. */
  successor: z.object({ address: z.string(), diff: z.array(difference) }).optional(),
  /** The attributes in which it overwrites an edit made outside Terraform. */
  overwritesDrift: z.array(z.string()).optional(),
});

const route = z.object({
  address: z.string(),
  namespace: z.string(),
  host: z.string(),
  path: z.string(),
  service: z.string(),
  port: z.string(),
  /** The address of the release that creates the Service. */
  release: z.string().optional(),
  state: z.enum(["ok", "broken", "unchecked"]),
  change: z.enum(["added", "removed", "changed", "unchanged"]),
});

const topic = z.enum([
  "image",
  "host",
  "port",
  "replicas",
  "resources",
  "storage",
  "rbac",
  "selector",
  "privilege",
  "config",
]);

/** One thing that a reviewer must see, in a few words. */
const highlight = z.object({
  topic,
  /** What it is within the topic: a container, a port, a key, or the verbs of a role. */
  name: z.string(),
  removed: z.array(z.string()),
  added: z.array(z.string()),
  /** For a text of several lines, in place of its values. */
  lines: z.object({ removed: count, added: count, emptied: z.boolean() }).optional(),
});

/** `before` and `after` are YAML, of one line or more. Absent means not set. */
const field = z.object({
  /** Such as `spec.template.spec.containers[server]`. A list's item is given by its name, or else by its index. */
  parent: z.string(),
  /** The rest of the path, such as `env[PORT].value`. */
  name: z.string(),
  topic: z.enum([...topic.options, "other"]),
  before: z.string().optional(),
  after: z.string().optional(),
  /** For a text of several lines, in place of `before` and `after`. A `gap` stands for unchanged lines. */
  lines: z.array(z.object({ change: z.enum(["added", "removed", "same", "gap"]), text: z.string() })).optional(),
  /** It is a list whose items change places. */
  reordered: z.boolean().optional(),
});

const releaseObject = z.object({
  kind: z.string(),
  /** Only where it has one, and that is not the release's. */
  namespace: z.string().optional(),
  name: z.string(),
  /**
   * `recreate` is deleted and created again. `keep` leaves the release and stays in the cluster. `skip` differs in the
   * chart's `crds/` folder, which an upgrade does not apply.
   */
  action: z.enum(["create", "update", "recreate", "delete", "keep", "skip"]),
  /** The cluster, or a value that is not known yet, may decide otherwise. */
  uncertain: z.boolean().optional(),
  /** The name of the deleted object that this new one follows. Its fields are compared with that one's. */
  replaces: z.string().optional(),
  /** Its pods are replaced. `folded` means that only a version label or a checksum causes that. */
  restart: z.enum(["changed", "folded"]).optional(),
  /** Whole sentences on effects that the fields do not show. */
  notes: z.array(z.string()),
  highlights: z.array(highlight),
  fields: z.array(field),
  /** The changes that `fields` leaves out. */
  folded: z.object({ versionLabels: count, checksums: count, schemas: count }),
});

const chartVersion = z.object({ name: z.string(), version: z.string().optional(), appVersion: z.string().optional() });

/** What a change to a Helm release does to the cluster. */
const release = z.object({
  address: z.string(),
  name: z.string(),
  namespace: z.string(),
  action: z.enum(["install", "upgrade", "reinstall", "uninstall"]),
  chart: z.object({ before: chartVersion.optional(), after: chartVersion.optional() }),
  /** Why the objects are not known, if a side could not be rendered. */
  gap: z.object({ side: z.enum(["before", "after"]), reason: z.string(), remedy: z.string().optional() }).optional(),
  /** Whole sentences on what the comparison assumes, and on hooks. */
  notes: z.array(z.string()),
  objects: z.array(releaseObject),
  /** How many objects stay as they are. */
  unchanged: count,
  /** The fields that are random, looked up or depend on the cluster. In a pod template, they may cause a restart. */
  notCompared: z.array(
    z.object({ kind: z.string(), name: z.string(), paths: z.array(z.string()), mayRestart: z.boolean() }),
  ),
});

/** How much of a plan the rules could see. */
const coverage = z.object({
  /** The Helm releases that exist after the apply. */
  releases: z.object({
    total: count,
    rendered: count,
    /** How many lack something that the user could supply: a working helm, the chart, or the installed version's chart. */
    missing: z.object({ helm: count, chart: count, "old-chart": count }),
  }),
  /** The Kubernetes objects of typed resources, manifests and rendered charts. */
  objects: z.object({ total: count, checked: count }),
  resources: z.object({
    changed: count,
    /** The changed resources of a type that no rule knows. Only the checks for every type ran on them. */
    generalOnly: count,
    /** Those types, commonest first. */
    types: z.array(z.object({ type: z.string(), count })),
    /** The changed resources of a type that the cloud rules know. Absent if there are none. */
    cloud: count.optional(),
  }),
  /** Only under --live. */
  live: z
    .object({
      /** Each cluster, by the providers that use it. */
      clusters: z.array(z.object({ providers: z.array(z.string()), asked: z.boolean() })),
      /** The objects that the apply sends to the clusters that were asked, and how many of them got a verdict. */
      objects: z.object({ total: count, answered: count }),
    })
    .optional(),
});

/** Something that kept the run from checking all that it was asked to. */
const failure = z.object({ message: z.string(), rule: z.string().optional(), plan: z.string().optional() });

const plan = z.object({
  /** The input's path, which is unique within a report. */
  name: z.string(),
  /** What was read: plan JSON, only the log of a plan, or only sources. */
  input: z.enum(["plan", "log", "sources"]),
  /** `partial` is a targeted plan, or one with deferred changes. */
  status: z.enum(["complete", "errored", "partial"]),
  terraformVersion: z.string().optional(),
  tool: z.enum(["terraform", "opentofu"]).optional().describe("The program that made the plan."),
  /** Whole sentences on what limits this run, such as missing or stale sources. */
  notices: z.array(z.string()),
  summary,
  coverage: coverage.optional(),
  changes: z.array(change),
  outputs: z.array(difference),
  /** What changed outside Terraform and feeds a planned change, as in Terraform's own output. */
  drift: z.array(change),
  routes: z.array(route),
  /** The Helm releases that change. A new one is listed only if it was rendered. */
  releases: z.array(release).optional(),
});

/** The JSON report. Every string in it is already redacted, and none is escaped. */
export const reportSchema = z.object({
  formatVersion: z.literal(1),
  toolVersion: z.string(),
  /** `fail` when the run exits 1 or 2. */
  verdict: z.enum(["pass", "fail"]),
  summary,
  /** Worst first. */
  findings: z.array(finding),
  unchecked: z.array(unchecked),
  suppressed: z.array(suppressed),
  /** Rules that crashed, and plans that could not be read. With any, the run exits 2. */
  failures: z.array(failure).optional(),
  /** The files and folders of the inputs that were not checked. `unchecked` or `failures` says why. */
  unread: z.array(z.string()).optional(),
  /** Each rule that the lists above name. A user's own rule has an empty `page`, and may have a `url`. */
  rules: z.array(z.object({ id: z.string(), summary: z.string(), page: z.string(), url: z.string().optional() })),
  plans: z.array(plan),
});

export type Report = z.infer<typeof reportSchema>;
export type PlanReport = z.infer<typeof plan>;
export type Summary = z.infer<typeof summary>;
export type ReportedFinding = z.infer<typeof finding>;
export type Location = z.infer<typeof location>;
export type UncheckedEntry = z.infer<typeof unchecked>;
export type SuppressedEntry = z.infer<typeof suppressed>;
export type Change = z.infer<typeof change>;
export type Difference = z.infer<typeof difference>;
export type ReportedRoute = z.infer<typeof route>;
export type Coverage = z.infer<typeof coverage>;
export type Failure = z.infer<typeof failure>;
export type ReportedRelease = z.infer<typeof release>;
export type ReleaseObject = z.infer<typeof releaseObject>;
export type Highlight = z.infer<typeof highlight>;
export type ObjectField = z.infer<typeof field>;
