import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { cached } from "../base/memo.js";
import { forwardSlashes, realPath, shownPath } from "../base/paths.js";
import type { Place } from "../graph/trace.js";
import type { Pointer } from "../model/rule.js";
import { withoutLiterals } from "../redact/literals.js";
import type { Secrets } from "../redact/secrets.js";
import type { Location } from "../report/schema.js";
import { positionOf, type Range, type SourceFile } from "../source/syntax.js";
import type { Subject } from "./analyse.js";

const LONGEST_EXCERPT = 240;

/** Where a pointer leads in the sources. */
export interface Located {
  /** The line to edit. */
  readonly primary?: Place;
  readonly others: readonly { range: Range; label: string }[];
  /** Everywhere that a comment can suppress it from. */
  readonly ranges: readonly Range[];
}

export function follow({ graph }: Subject, { address, path = [], shallow, written }: Pointer): Located {
  const places: Place[] = written
    ? [{ ...written, through: [], reads: [], chosen: false }]
    : graph.trace(address, path, shallow);
  const primary =
    places.findLast(({ definition, module }) => !definition && !module.downloaded) ??
    places.findLast(({ definition }) => !definition);
  const ranges = places.map(({ range }) => range);
  let userCall: Range | undefined;
  for (const { block, module } of graph.declaration(address)?.module.calls ?? []) {
    if (!block.header) continue;
    ranges.push(block.header);
    if (!module.downloaded) userCall ??= block.header;
  }
  const others: { range: Range; label: string }[] = [];
  const first = places[0];
  const last = places.at(-1);
  if (first && first !== primary) others.push({ range: first.range, label: "used here" });
  if (last?.definition) others.push({ range: last.range, label: "the value comes from here" });
  if (userCall && (!primary || primary.module.downloaded))
    others.push({ range: userCall, label: "your call of the module" });
  return { primary, others, ranges };
}

/** Turns ranges into the report's locations, with redacted excerpts. */
export class Locations {
  private readonly repositories = new Map<string, string>();
  private readonly realPaths = new Map<string, string>();
  private readonly made = new Map<SourceFile, Map<string, Location>>();

  constructor(
    private readonly secrets: Secrets,
    private readonly cwd: string,
  ) {}

  of(range: Range, label?: string, sensitive = false): Location {
    const { file, start, end } = range;
    const inFile = cached(this.made, file, () => new Map<string, Location>());
    return cached(inFile, `${start} ${end} ${sensitive} ${label}`, () => {
      const [from, to] = [positionOf(file, start), positionOf(file, end)];
      const ending = { endLine: to.line, endColumn: to.column };
      return {
        ...this.paths(file.path, file.isSnapshot),
        ...from,
        ...ending,
        label: label && this.secrets.prose(label),
        excerpt: this.excerpt(range, from.column - 1, sensitive),
      };
    });
  }

  /** A log names a line as it was when the plan was made. */
  logged({ root }: Subject, { file, line }: NonNullable<Pointer["logged"]>): Location | undefined {
    return file && line
      ? { ...this.paths(resolve(root, file)), line, column: 1, endLine: line, endColumn: 1 }
      : undefined;
  }

  private excerpt({ file: { text }, start, end }: Range, column: number, sensitive: boolean): Location["excerpt"] {
    const lineEnd = text.indexOf("\n", start);
    const line = text.slice(start - column, lineEnd < 0 ? undefined : lineEnd).trimEnd();
    const redact = (part: string): string => this.secrets.data(withoutLiterals(part, sensitive));
    const shown = redact(line);
    const after = line.slice(column + end - start);
    const from = shown === line ? column : Math.min(redact(line.slice(0, column)).length, shown.length);
    const length = shown.length - from - (shown.endsWith(after) ? after.length : 0);
    const cut = shown.length > LONGEST_EXCERPT ? Math.max(0, from - LONGEST_EXCERPT / 4) : 0;
    const kept = shown.slice(cut, cut + LONGEST_EXCERPT);
    return { text: kept, start: from - cut, length: Math.max(Math.min(length, kept.length - from + cut), 1) };
  }

  /** A snapshot's lines are not those of the repository's file, so nothing may link to them. */
  private paths(path: string, isSnapshot = false): Pick<Location, "file" | "repositoryFile"> {
    // Environments often link to one file.
    const real = cached(this.realPaths, path, () => realPath(path));
    const inside = forwardSlashes(relative(this.repositoryOf(dirname(real)), real));
    const foreign =
      inside.startsWith("../") || isAbsolute(inside) || /(^|\/)\.(terraform|terragrunt-cache)\//.test(inside);
    return { file: shownPath(this.cwd, path), repositoryFile: foreign || isSnapshot ? undefined : inside };
  }

  private repositoryOf(directory: string): string {
    return cached(this.repositories, directory, () => {
      // A downloaded module can be a clone of its own.
      if (existsSync(join(directory, ".git")) && !/[/\\]\.terra(form|grunt-cache)[/\\]/.test(directory))
        return directory;
      return dirname(directory) === directory
        ? realPath(process.env.GITHUB_WORKSPACE ?? process.env.CI_PROJECT_DIR ?? this.cwd)
        : this.repositoryOf(dirname(directory));
    });
  }
}
