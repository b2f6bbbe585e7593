import { cached } from "../base/memo.js";
import type { Path } from "../value/value.js";

/** The items at one path, and the paths that go on from it. */
class Branch<T> {
  readonly exact: T[] = [];
  readonly inside: T[] = [];
  readonly next = new Map<string | number, Branch<T>>();
}

/** Items by the path that each sets, in the order in which they were added. */
export class PathIndex<T> {
  private readonly root = new Branch<T>();

  add(path: Path, item: T): void {
    let branch = this.root;
    branch.inside.push(item);
    for (const step of path) {
      branch = cached(branch.next, step, () => new Branch<T>());
      branch.inside.push(item);
    }
    branch.exact.push(item);
  }

  private branchAt(path: Path): Branch<T> | undefined {
    let branch: Branch<T> | undefined = this.root;
    for (const step of path) branch = branch?.next.get(step);
    return branch;
  }

  at(path: Path): readonly T[] {
    return this.branchAt(path)?.exact ?? [];
  }

  atOrBelow(path: Path): readonly T[] {
    return this.branchAt(path)?.inside ?? [];
  }

  /** The last item at the path, and the last at each path above it. */
  lastAtOrAbove(path: Path): T[] {
    return [...path.keys()].flatMap((depth) => this.at(path.slice(0, depth + 1)).slice(-1));
  }
}
