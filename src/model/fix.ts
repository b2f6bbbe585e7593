import type { Scope } from "../graph/scope.js";
import type { Expression, Range } from "../source/syntax.js";

/** The expression that a finding points at. */
export interface EditTarget {
  readonly expression: Expression;
  readonly range: Range;
  readonly scope: Scope;
  /** It is in a loop, or in a module that other callers may use, so the new text must be right for any input. */
  readonly shared: boolean;
}

/** New HCL for an expression, or for a part of it. */
export interface Rewrite {
  readonly range: Range;
  readonly text: string;
}

interface InPlace {
  /** The arguments beside it that decide what it means. Shared code is only edited if they are constants or absent. */
  readonly dependsOn?: readonly string[];
}

/** A change that `--fix` makes, if the sources allow it. All but `append` act on what the finding points at. */
export type Edit =
  /** Gives a literal string another value. */
  | (InPlace & { readonly kind: "replace"; readonly from: string; readonly to: string })
  | (InPlace & { readonly kind: "rewrite"; rewrite(target: EditTarget): Rewrite | undefined })
  /** Adds an argument beside it, unless one of that name is there. */
  | (InPlace & { readonly kind: "add-argument"; readonly name: string; readonly hcl: string })
  /** Replaces code that Terraform refuses. The rule has checked that the file is as the log quotes it. */
  | (Rewrite & { readonly kind: "correct"; readonly sensitive: boolean; readonly hidden: readonly Range[] })
  /** Adds a block to the root module. */
  | { readonly kind: "append"; readonly hcl: string };

export interface Fix {
  readonly text: string;
  /** Code to paste at the line. It is left out if the instances of that line need different code. */
  readonly hcl?: string;
  /** It spells out a value of this instance, so it is also left out if the line serves others. */
  readonly perInstance?: boolean;
  /** Whole blocks to add for this instance, such as `moved`. Those of a group of findings are shown together. */
  readonly blocks?: readonly string[];
  /** Blocks that the group needs once, whichever of its findings are reported. Give each finding the same array. */
  readonly groupBlocks?: readonly string[];
  readonly edit?: Edit;
}
