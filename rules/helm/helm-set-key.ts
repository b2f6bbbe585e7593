import { cached } from "../../src/base/memo.js";
import { applyEntry } from "../../src/helm/entries.js";
import { setName } from "../../src/helm/escape.js";
import type { Release } from "../../src/helm/release.js";
import type { Failure, Parsed } from "../../src/helm/set-parser.js";
import { type AppliedEntry, entriesByPath } from "../../src/helm/values.js";
import { entryPointer } from "../../src/model/pointers.js";
import { defineRule, type Finding, type Model, type Severity, severityIf } from "../../src/model/rule.js";
import { formatPath } from "../../src/value/format.js";
import { at, type Path, type Value } from "../../src/value/value.js";
import { entriesIn, entryHcl, escapingHcl, spellsOutInstance, valueHcl } from "../shared/helm.js";

/** Maps from strings to strings, whose keys often hold dots. */
const FLAT_MAP = /(annotations|labels|selector)$/i;
const DOMAIN_END = /^(io|com|org|net|sh|aws|cloud|dev|ai|co)(\/|$)/;
/** The first words of well-known keys that are often left outside the escapes. */
const KEY_START =
  /^(service\.(beta|alpha)|(nginx|alb|traefik)\.ingress|external-dns\.alpha|(app|node|topology)\.kubernetes|eks\.amazonaws)\./;
/** Charts that nest on purpose name the object next. */
const OBJECT_WORD = /^(deployment|pods?|statefulset|daemonset|config|secret|common|all)$/i;

interface Fault {
  readonly meant: Path;
  readonly severity: Severity;
  readonly title: string;
  readonly why: string;
  readonly certain?: boolean;
  /** What to do, where escaping the dots is not enough. */
  readonly advice?: string;
}

/** `podAnnotations\.example\.com/key`, where the dot that should nest is escaped too. */
function gluedFault(path: Path): Fault | undefined {
  const glued = path.findIndex((step) => /^\w*(annotations|labels|nodeSelector)\..*\//i.test(String(step)));
  // Inside such a map, `labels.example.com/team` is an ordinary key.
  if (glued < 0 || FLAT_MAP.test(String(path[glued - 1]))) return undefined;
  const rest = path.slice(glued).join(".");
  return {
    meant: [...path.slice(0, glued), ...rest.split(/\.(.*)/s, 2)],
    severity: "warning",
    title: "will be one key, outside its map",
    why: "The dot after the map's name is escaped too, so nothing nests there.",
  };
}

/** Where the flat map is, or -1. In `selector.matchLabels` it is the second of the two. */
function flatMapIn(steps: string[], from: number): number {
  const first = steps.findIndex((step, index) => index >= from && FLAT_MAP.test(step));
  if (first < 0) return first;
  const inner = FLAT_MAP.test(steps[first + 1] ?? "") && !DOMAIN_END.exec(steps[first + 2] ?? "")?.[2];
  return inner ? flatMapIn(steps, first + 1) : first;
}

/** Endings of a domain that are also common names of values. */
const AMBIGUOUS_DOMAIN_END = /^(dev|co|ai|aws|cloud)$/;

/** Whether the steps below a flat map start like a well-known key, have a `prefix/name`, or spell a domain. */
function looksLikeOneKey(steps: readonly string[], domainEnd: string | undefined, hasSlash: boolean): boolean {
  const below = steps.slice(1);
  if (below.length > 0 && KEY_START.test(steps.join("."))) return true;
  if (below.some((step) => /^[a-z]+\/./.test(step))) return true;
  return domainEnd !== undefined && (hasSlash || !AMBIGUOUS_DOMAIN_END.test(domainEnd));
}

/** Where a key starts that its dots have split, and whether nothing else can have been meant. */
function splitKey(path: Path): { start: number; certain: boolean } | undefined {
  const steps = path.map(String);
  const tail = path.findLastIndex((step) => typeof step === "number") + 1;
  const container = flatMapIn(steps, tail);
  const first = container < 0 ? tail : container + 1;
  const end = steps.findIndex((step, index) => index > first && DOMAIN_END.test(step));
  const slash = [steps.at(-1), steps[end]].some((step) => step?.includes("/"));
  if (container < 0) return end >= 0 && slash ? { start: end - 1, certain: false } : undefined;

  const [word = "", ...below] = steps.slice(first);
  const key = steps.slice(first).join(".");
  const namesObject = OBJECT_WORD.test(word) && !key.startsWith("config.linkerd");
  // `annotations.pod.checksum/config`
  if (namesObject && below.length === 1 && end < 0) return undefined;
  if (!looksLikeOneKey(steps.slice(first), steps[end], slash)) return undefined;
  const nested = namesObject && end > first + 1;
  return { start: nested ? first + 1 : first, certain: slash && !nested };
}

function dotsFault(path: Path): Fault | undefined {
  const split = splitKey(path);
  if (!split) return undefined;
  const { start, certain } = split;
  const why =
    "Each dot in a name starts a nested key, so the key becomes maps inside maps. The chart then fails, or prints them as the text of the wrong key.";
  return {
    meant: [...path.slice(0, start), path.slice(start).join(".")],
    severity: severityIf(certain),
    title: "will be split into nested maps",
    why,
    certain,
  };
}

function quotesFault(name: string, path: Path | undefined): Fault | undefined {
  if (path ? !path.some((step) => /^["']|["']$/.test(String(step))) : !/\[["']/.test(name)) return undefined;
  const steps = [...name.matchAll(/\[(\d+)\]|"([^"]*)"|'([^']*)'|((?:[^.[\]"'\\]|\\.)+)/g)];
  const meant = steps.map(([, index, ...texts]) => (index ? Number(index) : texts.join("").replace(/\\(.)/g, "$1")));
  return {
    meant,
    severity: "error",
    title: path ? "will keep the quotes in its name" : "will fail to parse",
    why: "Quotes are ordinary characters in a name. Only a backslash protects a dot.",
    advice: "Remove the quotes, and escape the dots that belong to the key:",
  };
}

function literalFault({ name }: AppliedEntry, path: Path | undefined, defaults: Value | undefined): Fault | undefined {
  const isFileName = /^[\w-]+\.(ini|ya?ml|json|conf|toml|properties)$/.test(name);
  if (!path || !/[.[]/.test(name) || isFileName || at(defaults, name) !== undefined) return undefined;
  return {
    meant: path,
    severity: "warning",
    title: "will be one top-level key that the chart does not read",
    why: 'With type = "literal" the name is not split, so nothing nests.',
  };
}

const firstHoles = new WeakMap<Value[], number>();

function* gaps(release: Release, entry: AppliedEntry, reported: Set<string>): Iterable<Finding> {
  const { values } = release;
  const path = entry.assignments[0]?.path ?? [];
  if (values.open.length > 0) return;
  for (const [depth, step] of path.entries()) {
    const list = at(values.tree, ...path.slice(0, depth));
    if (typeof step !== "number" || step === 0 || !Array.isArray(list)) continue;
    const hole = cached(firstHoles, list, () => list.indexOf(null));
    const skipped = [...path.slice(0, depth), hole];
    const missing = formatPath(skipped);
    if (hole < 0 || hole > step || reported.has(missing)) continue;
    reported.add(missing);
    if (entriesByPath(values).at(skipped).length > 0) continue;
    yield {
      severity: "warning",
      title: `"${missing}" will reach ${release.label} as null`,
      at: entryPointer(release, entry, "name"),
      why: `"${entry.name}" skips that index. An index does not add to the chart's default list: it replaces the list.`,
      fix: { text: "Number the items from 0 with no gap, and repeat any default item that you want to keep." },
      key: missing,
    };
  }
}

function unparsedName(release: Release, entry: AppliedEntry, { message }: Failure): Finding {
  return {
    impact: "apply",
    title: `Apply will fail to parse the name "${entry.name}" of ${release.label}`,
    at: entryPointer(release, entry, "name"),
    why: `Helm says: ${message}.`,
    fix: { text: 'Escape each ".", ",", "=" and "[" that is part of a key with a backslash, which is "\\\\" in HCL.' },
    key: entry.name,
  };
}

/** `a.b.`, `a..b` or `.a`. The parser drops the value, and fails if that leaves the map above it empty. */
function emptyKey(release: Release, entry: AppliedEntry): Finding {
  const { name, failure } = entry;
  // Values that are not known yet may fill that map.
  const fails = failure?.kind === "syntax" && release.values.open.length === 0;
  const cause = "A dot at the start or the end of a name, or beside another dot, makes an empty key.";
  return {
    severity: severityIf(fails),
    impact: fails ? "apply" : "silent",
    title: fails
      ? `Apply will fail to parse the name "${name}" of ${release.label}`
      : `The value of "${name}" will not reach ${release.label}`,
    at: entryPointer(release, entry, "name"),
    why: fails ? `${cause} Helm says: ${failure.message}.` : `${cause} Helm stores nothing under an empty key.`,
    fix: { text: 'Add the missing key, or remove the extra dot. If the dot is part of a key, write "\\\\." in HCL.' },
    key: name,
  };
}

/** Words with one dot between each two, which always parse. */
const PLAIN_NAME = /^[\w-]+(\.[\w-]+)*$/;

/** What the name does on its own, whatever the value and the other entries are. */
function parseName(entry: AppliedEntry, { major }: Release): Parsed {
  const [first] = entry.assignments;
  if (first && entry.type !== "literal" && PLAIN_NAME.test(entry.name)) return { assignments: [first] };
  return applyEntry({ ...entry, value: "x", type: "" }, major);
}

function nameFault(name: string, path: Path | undefined): Fault | undefined {
  return quotesFault(name, path) ?? (path && (gluedFault(path) ?? dotsFault(path)));
}

/** Whether a name has no fault in any release. Most names occur in many, so `known` holds those found so far. */
function isSound(entry: AppliedEntry, release: Release, known: Set<string>): boolean {
  if (entry.type === "literal") return false;
  const key = `${release.major} ${entry.name}`;
  if (known.has(key)) return true;
  const { assignments, failure } = parseName(entry, release);
  const path = failure ? undefined : assignments[0]?.path;
  if (!path || path.includes("") || nameFault(entry.name, path)) return false;
  known.add(key);
  return true;
}

function judge(model: Model, release: Release, entry: AppliedEntry): Finding | undefined {
  const { name, type } = entry;
  const { assignments, failure } = parseName(entry, release);
  const path = failure ? undefined : assignments[0]?.path;
  if (type === "literal") {
    const fault = literalFault(entry, path, model.renders.get(release)?.chart?.yaml("values.yaml"));
    return fault && misplaced(model, release, entry, fault, path);
  }
  const fault = nameFault(name, path);
  if (fault) return misplaced(model, release, entry, fault, path);
  // An empty name is a common way to switch an entry off.
  if (name !== "" && assignments[0]?.path.includes("")) return emptyKey(release, entry);
  return failure?.kind === "syntax" ? unparsedName(release, entry, failure) : undefined;
}

function misplaced(model: Model, release: Release, entry: AppliedEntry, fault: Fault, path: Path | undefined): Finding {
  const { name, type, argument } = entry;
  const corrected = setName(fault.meant);
  const value = valueHcl(model, release, entry);
  const hcl =
    type === "literal"
      ? entryHcl(release, argument, corrected, escapingHcl(value), "string")
      : entryHcl(release, argument, corrected, value, type);
  const advice = fault.advice ?? "Escape the dots that belong to the key:";
  const got = type === "literal" ? [name] : path;
  return {
    severity: fault.severity,
    impact: path ? "silent" : "apply",
    title: `"${type === "literal" ? name : fault.meant.at(-1)}" of ${release.label} ${fault.title}`,
    at: entryPointer(release, entry, "name"),
    why: fault.why,
    evidence: [`meant      ${formatPath(fault.meant)}`, ...(got ? [`Helm gets  ${formatPath(got)}`] : [])],
    fix: {
      text: type === "literal" ? "Remove that type, and escape the value:" : advice,
      hcl,
      perInstance: spellsOutInstance(model, release, entry),
      edit: fault.certain ? { kind: "replace", from: name, to: corrected, dependsOn: ["type"] } : undefined,
    },
    key: name,
  };
}

export const helmSetKey = defineRule({
  id: "helm-set-key",
  summary: "Dots, quotes or an index in a set name put the value under another key.",
  severity: "error",
  impact: "silent",
  withoutPlan: true,

  *check(model) {
    const soundNames = new Set<string>();
    const reported = new Map<Release, Set<string>>();
    for (const [release, entry] of entriesIn(model)) {
      const finding = isSound(entry, release, soundNames) ? undefined : judge(model, release, entry);
      if (finding) yield finding;
      else if (entry.name.includes("["))
        yield* gaps(
          release,
          entry,
          cached(reported, release, () => new Set()),
        );
    }
  },
});
