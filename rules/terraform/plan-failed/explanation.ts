import type { Fix, Model, Pointer } from "../../../src/model/rule.js";
import type { Diagnostic } from "../../../src/plan/plan.js";
import type { Range } from "../../../src/source/syntax.js";
import type { Site } from "./site.js";

/** One of Terraform's errors, with the code that it is about. */
export interface Failure {
  readonly model: Model;
  readonly diagnostic: Diagnostic;
  readonly site: Site;
}

/** The cause of an error, and the way out. */
export interface Explanation {
  /** The end of the title. */
  readonly cause: string;
  readonly why: string;
  readonly fix: Fix;
  /** The code to underline, if that is not what Terraform underlines. */
  readonly range?: Range;
  /** The place, if it is in another block or file. */
  readonly at?: Pointer;
  readonly evidence?: readonly string[];
  readonly related?: readonly Pointer[];
  /** The fix also gives this block this member, so an error about its absence says nothing new. */
  readonly supplies?: { readonly block: Range | undefined; readonly name: string };
}
