import * as z from "zod";
import type { Impact, Severity } from "../api/rule.js";
import type { Module } from "../graph/configuration.js";
import type { Graph } from "../graph/graph.js";
import type { Providers } from "../graph/providers.js";
import type { Step } from "../graph/trace.js";
import type { Release, Releases } from "../helm/release.js";
import type { Render } from "../helm/render.js";
import type { External } from "../kubernetes/backends.js";
import type { Clusters } from "../kubernetes/clusters.js";
import type { KubeObject } from "../kubernetes/object.js";
import type { Plan, Resource } from "../plan/plan.js";
import type { Range } from "../source/syntax.js";
import type { Path } from "../value/value.js";
import type { Fix } from "./fix.js";

export type { Edit, Fix } from "./fix.js";

/** What the apply will do. Rules only read it. */
export interface Model {
  readonly plan: Plan;
  /** The plan's managed resources or, with no plan, the Helm and Kubernetes ones that the sources describe. */
  readonly resources: readonly Resource[];
  readonly graph: Graph;
  readonly providers: Providers;
  readonly releases: Releases;
  readonly renders: ReadonlyMap<Release, Render>;
  /** The path that a release's `chart` names, for each release where that exists. */
  readonly localCharts: ReadonlyMap<Release, string>;
  readonly clusters: Clusters;
  readonly external: External;
  /** The inputs of the run that were not checked. Only the first plan of a run has them. */
  readonly unread: readonly Unread[];
  /** Whether a text is, or holds, a sensitive value. */
  isSecret(text: string): boolean;
  /** The same for values that are secret for sure, such as those of sensitive variables. */
  isDeclaredSecret(text: string): boolean;
  /** Whether a name, such as `password`, says that its value is a secret. */
  isSecretName(name: string): boolean;
}

/** A file or folder of the inputs that was not checked. */
export interface Unread {
  readonly path: string;
  readonly reason: string;
  readonly remedy?: string;
  /** It is certain that the user meant it to be checked, so the run exits 2. */
  readonly isFailure: boolean;
}

export type { Impact, Severity };

/** A place, given as a path. The engine finds its line. */
export interface Pointer {
  /** A resource instance, or anything else that a module declares. */
  readonly address: string;
  readonly path?: readonly Step[];
  /** Point at the argument itself, and do not follow its value. */
  readonly shallow?: boolean;
  /** Code that the rule has found itself, such as a block that Terraform refuses. It takes the place of a path. */
  readonly written?: { readonly range: Range; readonly module: Module };
  /** Where a log says it is, for when the sources cannot. */
  readonly logged?: { readonly file?: string; readonly line?: number };
  readonly label?: string;
  readonly sensitive?: boolean;
  /** The label of the Kubernetes object that it points into. */
  readonly object?: string;
  /** The field of a chart's object that it stands for, which further renders can trace to a value. */
  readonly rendered?: { readonly object: KubeObject; readonly path: Path; readonly related?: readonly Path[] };
}

export interface Finding {
  readonly kind?: "finding";
  readonly title: string;
  readonly why: string;
  readonly at: Pointer;
  readonly fix: Fix;
  /** The default is the address that it points at. */
  readonly address?: string;
  /** The defaults are the rule's. */
  readonly severity?: Severity;
  readonly impact?: Impact;
  readonly evidence?: readonly string[];
  readonly related?: readonly Pointer[];
  /** Tells it from the rule's other findings at one address. It goes into baselines, so it is a name and never a value. */
  readonly key?: string;
  /** Findings of one rule and severity with the same cause are shown as one. The default is the line that they point at. */
  readonly cause?: string;
  /** Drop it if another finding says why the plan failed there. */
  readonly fallback?: boolean;
  /** Terraform refuses how the block is written, so what other rules read from its source is not what was meant. */
  readonly isMalformed?: boolean;
  /** It comes from the cluster, and an offline rule may report the same fault. Then only one of them is shown. */
  readonly mayRepeat?: boolean;
}

export interface Unchecked {
  readonly kind: "unchecked";
  readonly address?: string;
  readonly reason: string;
  readonly remedy?: string;
}

export type Outcome = Finding | Unchecked;

export interface Rule<Options = unknown, Probed = unknown> {
  readonly id: string;
  readonly summary: string;
  /** The worst that its findings can be. */
  readonly severity: Severity;
  readonly impact: Impact;
  /** The path of a built-in rule's page in the package. */
  readonly page?: string;
  /** The page of a user's rule. */
  readonly url?: string;
  /** A user wrote it, so it may put a secret anywhere in its text. */
  readonly isCustom?: boolean;
  /** It also runs on sources alone. */
  readonly withoutPlan?: boolean;
  /** Its findings mean that the plan cannot be applied. No baseline excuses them, and `ignore` only by the rule's name. */
  readonly stopsPlan?: boolean;
  /** Its findings are about one destruction, so a baseline does not excuse another at the same address. */
  readonly isAboutOneLoss?: boolean;
  readonly options: z.ZodType<Options>;
  /** Keys at the top of the configuration that are added to its options. */
  readonly topLevelOptions?: z.ZodRawShape;
  /** Does work that must be awaited, such as rendering a chart again, and gives `check` the result. It runs only if the rule does. */
  probe?(model: Model, options: Options): Promise<Probed>;
  check(model: Model, options: Options, probed: Probed): Iterable<Outcome>;
}

const NO_OPTIONS = z.strictObject({});

export function defineRule<Options = object, Probed = undefined>(
  rule: Omit<Rule<Options, Probed>, "options"> & Partial<Pick<Rule<Options>, "options">>,
): Rule<Options, Probed> {
  return { options: NO_OPTIONS as z.ZodType as z.ZodType<Options>, ...rule };
}

export function unchecked(address: string | undefined, reason: string, remedy?: string): Unchecked {
  return { kind: "unchecked", address, reason, remedy };
}

/** An error where the evidence is complete, and else a warning. */
export function severityIf(certain: boolean): Severity {
  return certain ? "error" : "warning";
}

export function willIf(certain: boolean): string {
  return certain ? "will" : "will probably";
}

const SEVERITIES: readonly Severity[] = ["note", "warning", "error"];

export function isWorse(severity: Severity, than: Severity): boolean {
  return SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(than);
}
