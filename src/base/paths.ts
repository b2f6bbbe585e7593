import { existsSync, realpathSync, statSync } from "node:fs";
import { relative } from "node:path";

export function forwardSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}

/** A path as reports show it, which is relative to the run's working directory. */
export function shownPath(cwd: string, path: string): string {
  return forwardSlashes(relative(cwd, path)) || ".";
}

export function isDirectory(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The same for every path that leads to one file. A pipe such as `/dev/fd/63` has no real path, and keeps its own. */
export function realPath(path: string): string {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() || stats?.isDirectory() ? realpathSync(path) : path;
}

/**
 * The path that a file in Terragrunt's cache would have in its unit. The cache's folder names are hashes, which differ
 * from one checkout to the next.
 */
export function withoutTerragruntCache(path: string): string {
  return path.replace(/\.terragrunt-cache[/\\].*[/\\]/, "");
}
