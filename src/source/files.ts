import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { decodeBuffer } from "encoding-sniffer";
import { globSync } from "tinyglobby";
import * as z from "zod";
import { HclParser, type ParsedFile } from "./hcl.js";
import { parseJsonFile } from "./json.js";
import type { Attribute, Block, Expression, SourceFile } from "./syntax.js";

const LARGEST_FILE = 16 * 1024 * 1024;
const CONFIGURATION = /^[^.#].*\.(tf|tofu)(\.json)?$/;
const manifest = z.object({ Modules: z.array(z.object({ Key: z.string(), Dir: z.string() })) });

/** The files of one module. */
export interface SourceModule {
  readonly files: readonly ParsedFile[];
  /** With override files applied. */
  readonly blocks: readonly Block[];
}

/** The text of a regular file of a sane size, whatever its byte-order mark. */
export function readText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LARGEST_FILE) return undefined;
    return decodeBuffer(readFileSync(path), { transportLayerEncodingLabel: "utf-8" });
  } catch {
    return undefined;
  }
}

function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory).sort();
  } catch {
    return [];
  }
}

export function hasSources(directory: string): boolean {
  return namesIn(directory).some((name) => CONFIGURATION.test(name));
}

function overridden(base: Block, override: Block): Block {
  const typeOf = (block: Block): string | undefined => (block.type === "dynamic" ? block.labels[0] : block.type);
  const replaced = new Set(override.body.blocks.map(typeOf));
  const attributes = new Map([...base.body.attributes, ...override.body.attributes]);
  return {
    ...base,
    body: {
      attributes,
      blocks: [...base.body.blocks.filter((block) => !replaced.has(typeOf(block))), ...override.body.blocks],
    },
  };
}

function remembered<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as V;
}

/** Reads each file once, however many plans and module calls use it. */
export class Sources {
  private readonly parsed = new Map<string, ParsedFile>();
  private readonly texts = new Map<string, SourceFile | undefined>();
  private readonly templates = new Map<SourceFile, Expression | undefined>();
  private readonly variables = new Map<string, Map<string, Attribute>>();

  private constructor(private readonly parser: HclParser) {}

  static async create(large = false): Promise<Sources> {
    return new Sources(await HclParser.create(large));
  }

  /** OpenTofu reads `x.tofu` in place of `x.tf`, and Terraform does not read it at all. */
  module(directory: string, tofu: boolean): SourceModule | undefined {
    const all = namesIn(directory).filter((name) => CONFIGURATION.test(name));
    const twin = (name: string): string => name.replace(/\.tf(\.json)?$/, ".tofu$1");
    const names = all.filter((name) => (twin(name) === name ? tofu : !tofu || !all.includes(twin(name))));
    if (names.length === 0) return undefined;

    const files = names.map((name) => this.parse(join(directory, name)));
    const isOverride = ({ file }: ParsedFile): boolean => /(^|_)override\.(tf|tofu)/.test(basename(file.path));
    const idOf = ({ type, labels, body }: Block): string => {
      const alias = type === "provider" ? body.attributes.get("alias")?.expression : undefined;
      return [type, ...labels, alias?.kind === "literal" ? alias.value : ""].join(" ");
    };
    const blocks = files.flatMap((file) => (isOverride(file) ? [] : (file.body?.blocks ?? [])));
    for (const override of files.filter(isOverride).flatMap(({ body }) => body?.blocks ?? [])) {
      const index = override.labels.length > 0 ? blocks.findIndex((block) => idOf(block) === idOf(override)) : -1;
      const base = blocks[index];
      if (base) blocks[index] = overridden(base, override);
      else blocks.push(override);
    }
    return { files, blocks };
  }

  /** The entries of the variable files that Terraform loads unasked, later ones winning. */
  variableFiles(directory: string): Map<string, Attribute> {
    return remembered(this.variables, directory, () => {
      const names = namesIn(directory);
      const loaded = [/^terraform\.tfvars(\.json)?$/, /\.auto\.tfvars(\.json)?$/].flatMap((pattern) =>
        names.filter((name) => pattern.test(name)),
      );
      return new Map(loaded.flatMap((name) => [...(this.parse(join(directory, name)).body?.attributes ?? [])]));
    });
  }

  /** Where `terraform init` put each module, by its call names joined with dots. */
  installedModules(root: string): Map<string, string> {
    const text = readText(resolve(root, process.env.TF_DATA_DIR ?? ".terraform", "modules", "modules.json"));
    try {
      return new Map(manifest.parse(JSON.parse(text ?? "")).Modules.map(({ Key, Dir }) => [Key, resolve(root, Dir)]));
    } catch {
      return new Map();
    }
  }

  file(path: string): SourceFile | undefined {
    return remembered(this.texts, path, () => {
      const text = readText(path);
      return text === undefined ? undefined : { path, text };
    });
  }

  template(file: SourceFile): Expression | undefined {
    return remembered(this.templates, file, () => this.parser.template(file.text));
  }

  glob(directory: string, pattern: string): string[] | undefined {
    return existsSync(directory)
      ? globSync(pattern, { cwd: directory, dot: true, expandDirectories: false }).sort()
      : undefined;
  }

  private parse(path: string): ParsedFile {
    return remembered(this.parsed, path, () => {
      const file = this.file(path);
      if (!file) return { file: { path, text: "" }, comments: () => [] };
      return path.endsWith(".json") ? parseJsonFile(this.parser, file) : this.parser.parse(file);
    });
  }
}
