import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { decodeBuffer } from "encoding-sniffer";
import { globSync } from "tinyglobby";
import * as z from "zod";
import { causeOf } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { cached, once } from "../base/memo.js";
import { HclParser, type ParsedFile, unparsed } from "./hcl.js";
import { parseJsonFile } from "./json.js";
import type { Layout } from "./layout.js";
import { mergedBlocks } from "./overrides.js";
import { UnusableFileError } from "./problem.js";
import type { Attribute, Block, Expression, SourceFile } from "./syntax.js";
import { inputsIn, isGenerated } from "./terragrunt.js";

export const CONFIGURATION_FILE = /^[^.#].*\.(tf|tofu)(\.json)?$/;
const manifest = z.object({ Modules: z.array(z.object({ Key: z.string(), Dir: z.string() })) });

/** The files of one module. */
export interface SourceModule {
  readonly files: readonly ParsedFile[];
  /** With override files applied. */
  readonly blocks: readonly Block[];
}

function isMissing(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === "ENOENT" || code === "ENOTDIR";
}

/** The text of a file, or `undefined` if there is none. One that cannot be used throws an `UnusableFileError`. */
export function readText(path: string, name: string = path): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new UnusableFileError(name, { kind: "unreadable", cause: "it is not a regular file" });
    if (stats.size > LIMITS.fileBytes) throw new UnusableFileError(name, { kind: "too-large" });
    return decodeBuffer(readFileSync(path), { transportLayerEncodingLabel: "utf-8" });
  } catch (error) {
    if (isMissing(error)) return undefined;
    if (error instanceof UnusableFileError) throw error;
    throw new UnusableFileError(name, { kind: "unreadable", cause: causeOf(error) });
  }
}

/** The files in a folder, or why it cannot be listed. A missing folder has none. */
function listFiles(directory: string): { names: string[]; cause?: string } {
  try {
    const files = readdirSync(directory, { withFileTypes: true }).filter((entry) => !entry.isDirectory());
    return { names: files.map(({ name }) => name).sort() };
  } catch (error) {
    return { names: [], cause: isMissing(error) ? undefined : causeOf(error) };
  }
}

export function hasSources(directory: string): boolean {
  return listFiles(directory).names.some((name) => CONFIGURATION_FILE.test(name));
}

/** OpenTofu reads `x.tofu` in place of `x.tf`, and Terraform does not read it at all. */
function configurationFiles(names: readonly string[], tofu: boolean): string[] {
  const all = names.filter((name) => CONFIGURATION_FILE.test(name));
  return all.filter((name) => {
    const tofuName = name.replace(/\.tf(\.json)?$/, ".tofu$1");
    return name === tofuName ? tofu : !(tofu && all.includes(tofuName));
  });
}

/** What all plans of a run share, so that each file is read and parsed once. */
class Store {
  readonly texts = new Map<string, SourceFile | UnusableFileError | undefined>();
  /** By path and text. */
  readonly snapshots = new Map<string, SourceFile>();
  readonly parsed = new Map<SourceFile | string, ParsedFile>();
  readonly templates = new Map<SourceFile, Expression | undefined>();
  readonly realPaths = new Map<string, string>();

  constructor(readonly parser: HclParser) {}
}

/** The files that Terraform read for a plan, each under the path where a person edits it. */
export class Sources {
  private readonly modules = new Map<string, SourceModule | undefined>();
  private readonly variables = new Map<string, Map<string, Attribute>>();
  /** The planned texts, by folder and name. */
  private readonly snapshot = new Map<string, ReadonlyMap<string, string>>();
  /** The entries of a Terragrunt unit's `inputs`. */
  readonly inputs = once(() => inputsIn(this.unitFiles()));

  private constructor(
    private readonly store: Store,
    private readonly root = "",
    private readonly layout: Layout = {},
  ) {
    // Terragrunt's local modules are read where they really are, and its downloaded ones in the cache.
    for (const { directory, texts } of layout.snapshot ?? []) {
      for (const folder of [root, layout.unit?.cache ?? root]) this.snapshot.set(resolve(folder, directory), texts);
    }
  }

  static async create(): Promise<Sources> {
    return new Sources(new Store(await HclParser.create()));
  }

  /** The same files, as one plan saw them. */
  laidOut(root: string, { unit, snapshot }: Layout): Sources {
    return unit || snapshot ? new Sources(this.store, root, { unit, snapshot }) : this;
  }

  /** Whether a Terragrunt unit uses the root module from elsewhere, as other units can with other inputs. */
  get isRootShared(): boolean {
    const { unit } = this.layout;
    return unit !== undefined && unit.root !== unit.folder;
  }

  unitFiles(): ParsedFile[] {
    return this.layout.unit?.files.map((path) => this.parsed(path, this.read(path))) ?? [];
  }

  /** Frees the parser's memory, which no garbage collector sees. No block may be read after this. */
  close(): void {
    this.store.parser.close();
  }

  module(directory: string, tofu: boolean): SourceModule | undefined {
    return cached(this.modules, `${tofu} ${directory}`, () => {
      const { names, cause } = this.list(directory);
      if (cause) return { files: [unparsed({ path: directory, text: "" }, { kind: "unreadable", cause })], blocks: [] };
      const files = configurationFiles(names, tofu).map((name) => this.parse(join(directory, name)));
      return files.length > 0 ? { files, blocks: mergedBlocks(files) } : undefined;
    });
  }

  /** Whether two paths lead to one folder, perhaps through a link. */
  isSameFolder(a: string, b: string): boolean {
    const real = (path: string): string =>
      cached(this.store.realPaths, path, () => (existsSync(path) ? realpathSync.native(path) : path));
    return real(a) === real(b);
  }

  /** The variable files that Terraform loads without being asked. Later ones win. */
  parsedVariableFiles(directory: string): ParsedFile[] {
    const { names } = this.listOnDisk(directory);
    const plain = names.filter((name) => /^terraform\.tfvars(\.json)?$/.test(name));
    const automatic = names.filter((name) => /\.auto\.tfvars(\.json)?$/.test(name));
    return [...plain, ...automatic].map((name) => this.parse(join(directory, name)));
  }

  /** The entries of those files. */
  variableFiles(directory: string): Map<string, Attribute> {
    return cached(this.variables, directory, () => {
      const entries = this.parsedVariableFiles(directory).flatMap(({ body }) => [...(body?.attributes ?? [])]);
      return new Map(entries);
    });
  }

  /** Where `terraform init` put each module, by its call names joined with dots. */
  installedModules(root: string): Map<string, string> {
    const { unit, snapshot } = this.layout;
    const folder = unit?.cache ?? root;
    if (snapshot) return new Map(snapshot.map(({ key, directory }) => [key, resolve(folder, directory)]));
    const file = this.file(resolve(folder, process.env.TF_DATA_DIR ?? ".terraform", "modules", "modules.json"));
    try {
      const { Modules } = manifest.parse(JSON.parse(file?.text ?? ""));
      return new Map(Modules.map(({ Key, Dir }) => [Key, resolve(folder, Dir)]));
    } catch {
      // Missing or damaged, the remedy is `terraform init`, which the report gives for each module that is not found.
      return new Map();
    }
  }

  /** A file that an expression reads. If it is missing or cannot be used, that expression is unknown. */
  file(path: string): SourceFile | undefined {
    const file = this.read(this.realPlace(path));
    return file instanceof UnusableFileError ? undefined : file;
  }

  template(file: SourceFile): Expression | undefined {
    return cached(this.store.templates, file, () => this.store.parser.template(file.text));
  }

  glob(directory: string, pattern: string): string[] | undefined {
    const folders = this.layersOf(directory).filter((folder) => existsSync(folder));
    const names = folders.flatMap((cwd) => globSync(pattern, { cwd, dot: true, expandDirectories: false }));
    return folders.length > 0 ? [...new Set(names)].sort() : undefined;
  }

  parse(path: string): ParsedFile {
    const real = this.realPlace(path);
    const file = this.read(real);
    const text = this.snapshot.get(dirname(path))?.get(basename(path));
    if (text === undefined || (!(file instanceof UnusableFileError) && file?.text === text))
      return this.parsed(real, file);
    return this.parsed(
      real,
      cached(this.store.snapshots, `${real}\0${text}`, () => ({ path: real, text, isSnapshot: true })),
    );
  }

  /** Where what Terraform saw at a path can come from. Terragrunt copies the unit's files over the module's. */
  private layersOf(path: string): string[] {
    const { unit } = this.layout;
    if (!unit || !`${path}${sep}`.startsWith(this.root + sep)) return [path];
    return [join(unit.folder, relative(this.root, path)), path];
  }

  /** The copy in Terragrunt's cache of a path in the root module. */
  private inCache(path: string): string | undefined {
    const cache = this.layout.unit?.cache;
    return cache && resolve(cache, relative(this.root, path));
  }

  private isGenerated(path: string): boolean {
    const file = this.read(path);
    return !(file instanceof UnusableFileError) && isGenerated(file?.text ?? "");
  }

  private realPlace(path: string): string {
    if (!this.layout.unit) return path;
    const copy = this.inCache(path);
    if (copy && this.isGenerated(copy)) return copy;
    return [...this.layersOf(path), copy].find((each) => each && existsSync(each)) ?? path;
  }

  private list(directory: string): { names: string[]; cause?: string } {
    const planned = this.snapshot.get(directory);
    return planned ? { names: [...planned.keys()].sort() } : this.listOnDisk(directory);
  }

  private listOnDisk(directory: string): { names: string[]; cause?: string } {
    const layers = this.layersOf(directory).map(listFiles);
    const names = new Set(layers.flatMap((layer) => layer.names));
    // The rest of the cache is copies, which can be out of date.
    const copy = this.inCache(directory);
    for (const name of copy ? listFiles(copy).names : []) {
      if (copy && /\.(tf|tofu|tfvars)$/.test(name) && this.isGenerated(join(copy, name))) names.add(name);
    }
    return { names: [...names].sort(), cause: layers.at(-1)?.cause };
  }

  private read(path: string): SourceFile | UnusableFileError | undefined {
    return cached(this.store.texts, path, () => {
      try {
        const text = readText(path);
        return text === undefined ? undefined : { path, text };
      } catch (error) {
        if (error instanceof UnusableFileError) return error;
        throw error;
      }
    });
  }

  private parsed(path: string, file: SourceFile | UnusableFileError | undefined): ParsedFile {
    const { parser, parsed } = this.store;
    if (file instanceof UnusableFileError)
      return cached(parsed, path, () => unparsed({ path, text: "" }, file.problem));
    return cached(parsed, file ?? path, () => {
      if (!file) return unparsed({ path, text: "" }, { kind: "unreadable", cause: "it is a link to a missing file" });
      return path.endsWith(".json") ? parseJsonFile(parser, file) : parser.parse(file);
    });
  }
}
