/** A Terragrunt unit. Terragrunt copies its module into a cache, copies the unit's files over that, and plans there. */
export interface Unit {
  readonly folder: string;
  /** Its `terragrunt.hcl`, then the files that it includes, in order of precedence. */
  readonly files: readonly string[];
  /** The root module's real folder. For a remote module, that is its copy in the cache. */
  readonly root: string;
  /** The folder in the cache where the plan was made, if it is still there. */
  readonly cache?: string;
  /** Another folder in the cache fits the plan as well. */
  readonly isCacheGuessed?: boolean;
}

/** One module's configuration files, as a binary plan holds them. */
export interface PlannedModule {
  /** Its call names joined with dots, or nothing for the root. */
  readonly key: string;
  /** From the folder that the plan was made in. */
  readonly directory: string;
  readonly texts: ReadonlyMap<string, string>;
}

/** Where a plan's sources are, if that is more than the folder of its root module. */
export interface Layout {
  readonly unit?: Unit;
  readonly snapshot?: readonly PlannedModule[];
}
