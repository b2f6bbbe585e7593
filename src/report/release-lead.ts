// The lead of a release's review: what a reviewer must see, as rows that any format can print.
import { plural } from "../base/words.js";
import { objectName, TOPIC_ORDER, TOPICS } from "./releases.js";
import type { Highlight, ReleaseObject, ReportedRelease } from "./schema.js";
import { groupsOf } from "./tally.js";
import { clip } from "./text.js";

/** How a format writes text from a plan: a name or a value, and a sentence. */
export interface Quoting {
  value(text: string): string;
  sentence(text: string): string;
  /** The most names in a list of objects that a release deletes or creates. */
  readonly mostNames: number;
}

/** Some objects, and what happens to each of them. */
export interface LeadEntry {
  /** A line for each kind. */
  readonly objects: string[];
  readonly lines: string[];
}

export interface LeadRow {
  readonly title: string;
  /** Something is lost or interrupted. */
  readonly isGrave?: boolean;
  readonly entries: LeadEntry[];
}

// The fields hold everything, so the lead stays short enough to read.
const MOST_VALUES = 4;
const MOST_LINES = 6;
const MOST_SHARING = 3;
const LONGEST_VALUE = 160;

const FATES: Record<
  Exclude<ReleaseObject["action"], "update">,
  { title: string; isGrave?: boolean; meaning?: string }
> = {
  delete: { title: "Deleted", isGrave: true },
  recreate: { title: "Recreated", isGrave: true, meaning: "Deleted with the old release, then created again." },
  keep: { title: "Left behind", meaning: "Stays in the cluster, and Helm no longer manages it." },
  create: { title: "Created" },
  skip: {
    title: "Not applied",
    meaning: "New or changed in the chart's crds folder, which Helm does not upgrade. Apply it yourself.",
  },
};

type Named = Pick<ReleaseObject, "kind" | "namespace" | "name">;

export class ReleaseLead {
  constructor(private readonly quoting: Quoting) {}

  rows(release: ReportedRelease): LeadRow[] {
    const { objects } = release;
    const ofFate = (action: keyof typeof FATES): LeadRow => ({
      ...FATES[action],
      entries: this.ofFate(objects, action),
    });
    const rows = [
      ...(["delete", "recreate", "keep"] as const).map(ofFate),
      { title: "Restarts", entries: this.restarts(release) },
      ...TOPIC_ORDER.map((topic) => ({ title: TOPICS[topic].title, entries: this.ofTopic(objects, topic) })),
      ...(["create", "skip"] as const).map(ofFate),
    ];
    return rows.filter(({ entries }) => entries.length > 0);
  }

  /** A line for each kind. */
  names(objects: readonly Named[], most: number): string[] {
    return groupsOf(objects, ({ kind }) => kind).map((group) => {
      const names = this.values(group.map(objectName), most);
      return `${this.quoting.sentence(group[0].kind)} ${names}`;
    });
  }

  private values(texts: readonly string[], most = MOST_VALUES): string {
    const shown = texts.length > most + 1 ? texts.slice(0, most) : texts;
    const quoted = shown.map((text) => this.quoting.value(clip(text || '""', LONGEST_VALUE))).join(", ");
    return shown.length < texts.length ? `${quoted} and ${texts.length - most} more` : quoted;
  }

  private ofFate(objects: readonly ReleaseObject[], action: keyof typeof FATES): LeadEntry[] {
    const { meaning } = FATES[action];
    const successors = new Map(objects.map((each) => [`${each.kind} ${each.replaces}`, each]));
    const remarks = ({ kind, name, notes, uncertain }: ReleaseObject): string[] => [
      ...(action === "delete" && successors.has(`${kind} ${name}`) ? ["Created again under a new name."] : []),
      ...(uncertain ? ["Not certain: the chart asks the cluster, or uses a value that is not known yet."] : []),
      ...(meaning ? [meaning] : []),
      ...notes,
    ];
    const own = objects.filter((object) => object.action === action);
    return groupsOf(own, (object) => remarks(object).join()).map((group) => ({
      objects: this.names(group, action === "skip" ? MOST_VALUES : this.quoting.mostNames),
      lines: remarks(group[0]).map((text) => this.quoting.sentence(text)),
    }));
  }

  private restarts({ objects, notCompared }: ReportedRelease): LeadEntry[] {
    const remarks = ({ restart, notes }: ReleaseObject): string[] => [
      ...(restart === "folded" ? ["Only a version label or a checksum changes in the pods."] : []),
      ...notes,
    ];
    const rolling = objects.filter(
      ({ action, restart, notes }) => action === "update" && (restart || notes.length > 0),
    );
    const entries = groupsOf(rolling, (object) => remarks(object).join()).map((group) => ({
      objects: this.names(group, this.quoting.mostNames),
      lines: remarks(group[0]).map((text) => this.quoting.sentence(text)),
    }));
    const unsure = notCompared.filter(({ mayRestart }) => mayRestart);
    if (unsure.length === 0) return entries;
    const lines = ["Not certain: it depends on a field that could not be compared."];
    return [...entries, { objects: this.names(unsure, this.quoting.mostNames), lines }];
  }

  /** Objects that change alike share an entry. */
  private ofTopic(objects: readonly ReleaseObject[], topic: Highlight["topic"]): LeadEntry[] {
    const entries = objects.flatMap((object) =>
      object.highlights
        .filter((each) => each.topic === topic)
        .map((each) => ({ object, line: this.line(each, object) })),
    );
    const lines = groupsOf(entries, ({ line }) => line).map((group) => ({
      line: group[0].line,
      owners: [...new Set(group.map(({ object }) => object))],
    }));
    const ownersKey = (owners: ReleaseObject[]): string =>
      owners.map((each) => `${each.kind} ${objectName(each)}`).join();
    return groupsOf(lines, ({ owners }) => ownersKey(owners)).map((group) => {
      const shown = group.length > MOST_LINES + 1 ? group.slice(0, MOST_LINES) : group;
      const rest = shown.length < group.length ? [`and ${group.length - shown.length} more`] : [];
      return {
        objects: this.names(group[0].owners, MOST_SHARING),
        lines: [...shown.map(({ line }) => line), ...rest],
      };
    });
  }

  private line(highlight: Highlight, { kind }: ReleaseObject): string {
    const { topic, name, removed, added, lines } = highlight;
    if (kind === "Role" || kind === "ClusterRole")
      return `${added.length > 0 ? "gains" : "loses"} ${this.quoting.value(name)} on ${this.values([...added, ...removed])}`;
    if (topic === "image") return this.images(removed.map(withShortDigest), added.map(withShortDigest));
    if (topic === "replicas" && removed.length !== added.length)
      return `${this.quoting.sentence(name)} ${this.values(removed) || "not set"} → ${this.values(added) || "not set"}`.trim();
    const change = lines ? lineCounts(lines) : this.change(removed, added);
    return `${topic === "config" ? this.quoting.value(name) : this.quoting.sentence(name)} ${change}`.trim();
  }

  /** Where only the tag changes, the repository is given once. */
  private images(removed: readonly string[], added: readonly string[]): string {
    const [old, next] = [removed, added].map((images) => (images.length === 1 ? IMAGE.exec(images[0] ?? "") : null));
    if (!old || !next || old[1] !== next[1]) return this.change(removed, added);
    return `${this.values([old[1] ?? ""])} ${this.change([old[2] ?? ""], [next[2] ?? ""])}`;
  }

  private change(removed: readonly string[], added: readonly string[]): string {
    const [old, next] = [this.values(removed), this.values(added)];
    if (removed.length === 1 && added.length === 1) return removed[0] === added[0] ? "changes" : `${old} → ${next}`;
    return [old && `removes ${old}`, next && `adds ${next}`].filter(Boolean).join("; ");
  }
}

/** A repository, then a tag with or without a digest. */
const IMAGE = /^([^@]+):([^/:@]+(?:@.*)?)$/;

function withShortDigest(image: string): string {
  return image.replace(/(@sha256:[\da-f]{12})[\da-f]+$/, "$1…");
}

function lineCounts({ removed, added, emptied }: NonNullable<Highlight["lines"]>): string {
  if (emptied) return `loses all of its ${plural(removed, "line")}`;
  const counts = [removed > 0 && `removes ${plural(removed, "line")}`, added > 0 && `adds ${plural(added, "line")}`];
  return counts.filter(Boolean).join("; ");
}
