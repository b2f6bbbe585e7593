// The words in which a constraint says when it is broken. Each answers true, false or "not known".
import { isUnknown, unknownIn, type Value } from "../value/value.js";
import { type Field, numberOf, type Truth } from "./field.js";

/** An attribute that a test reads. */
export interface Read {
  readonly path: string;
  /** Absent for the resource that is being checked. */
  readonly type?: string;
}

export interface Test {
  readonly reads: readonly Read[];
  holds(field: Field): Truth;
}

export function someOf<T>(items: Iterable<T>, test: (item: T) => Truth): Truth {
  let result: Truth = false;
  for (const item of items) {
    const truth = test(item);
    if (truth) return true;
    if (truth === undefined) result = undefined;
  }
  return result;
}

function opposite(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function not(test: Test): Test {
  return { reads: test.reads, holds: (field) => opposite(test.holds(field)) };
}

export function any(...tests: Test[]): Test {
  return { reads: tests.flatMap(({ reads }) => reads), holds: (field) => someOf(tests, (test) => test.holds(field)) };
}

export function all(...tests: Test[]): Test {
  return not(any(...tests.map(not)));
}

/** Any question about the fields at some paths. */
export function ask(paths: readonly string[], question: (...fields: Field[]) => Truth): Test {
  return {
    reads: paths.map((path) => ({ path })),
    holds: (field) => question(...paths.map((path) => field.get(path))),
  };
}

/** A question about values. It is false if one of them is not set, and is asked only if all are fully known. */
export function where(paths: readonly string[], question: (...values: Value[]) => boolean): Test {
  return ask(paths, (...fields) => {
    const values = fields.map(({ value }) => value);
    if (!values.every((value) => value !== undefined)) return false;
    return unknownIn(values) ? undefined : question(...values);
  });
}

export function numbers(paths: readonly string[], question: (...numbers: number[]) => boolean): Test {
  return where(paths, (...values) => {
    const found = values.map(numberOf);
    return found.every((number) => number !== undefined) && question(...found);
  });
}

export const ALWAYS: Test = ask([], () => true);
export const IS_NEW: Test = { reads: [], holds: ({ isNew }) => isNew };

/** One of these arguments is set. For nested blocks, use `has` and `lacks`. */
export function set(...paths: string[]): Test {
  return ask(paths, (...fields) => someOf(fields, ({ isSet }) => isSet));
}

/** None of these arguments is set. */
export function unset(...paths: string[]): Test {
  return not(set(...paths));
}

export function is(path: string, ...values: (string | number | boolean)[]): Test {
  const texts = values.map(String);
  return where([path], (value) => texts.includes(String(value)));
}

/** It is set, and to something else. */
export function isNot(path: string, ...values: (string | number | boolean)[]): Test {
  const texts = values.map(String);
  return where([path], (value) => !texts.includes(String(value)));
}

export function on(path: string): Test {
  return is(path, true);
}

/** It is false, or not set. */
export function off(path: string): Test {
  return not(on(path));
}

export function matches(path: string, pattern: RegExp): Test {
  return where([path], (value) => pattern.test(String(value)));
}

/** It is set, and does not match. */
export function mismatches(path: string, pattern: RegExp): Test {
  return where([path], (value) => !pattern.test(String(value)));
}

export function longerThan(path: string, most: number): Test {
  return where([path], (value) => typeof value === "string" && value.length > most && [...value].length > most);
}

export function above(path: string, most: number): Test {
  return numbers([path], (number) => number > most);
}

/** Zero does not count, since providers write it for a number that is not set. */
export function outside(path: string, least: number, most = Number.POSITIVE_INFINITY): Test {
  return numbers([path], (number) => number !== 0 && (number < least || number > most));
}

export function exceeds(path: string, limit: string): Test {
  return numbers([path, limit], (number, most) => number > most);
}

export function differs(path: string, other: string): Test {
  return where([path, other], (a, b) => String(a) !== String(b));
}

export function count(path: string, question: (length: number) => boolean): Test {
  return ask([path], (field) => {
    const items = field.items();
    return items && question(items.length);
  });
}

export function has(path: string): Test {
  return count(path, (length) => length > 0);
}

export function lacks(path: string): Test {
  return not(has(path));
}

/** What a test reads, as seen from outside the block that it is asked about. */
export function readsBelow(block: string, reads: readonly Read[]): Read[] {
  return reads.map((read) => {
    if (read.type || read.path.startsWith("/")) return read;
    return { path: [block, read.path].filter(Boolean).join(".") };
  });
}

/** It holds for an item of a list. Its paths start at that item. */
export function some(path: string, test: Test): Test {
  return {
    reads: [{ path }, ...readsBelow(path, test.reads)],
    holds(field) {
      const items = field.get(path).items();
      return items && someOf(items, (item) => test.holds(item));
    },
  };
}

export function includes(path: string, ...values: string[]): Test {
  return some(path, is("", ...values));
}

/** Two items of a list have the same value at a path. */
export function repeats(list: string, path: string): Test {
  return {
    reads: readsBelow(list, [{ path }]),
    holds(field) {
      const values = field
        .get(list)
        .items()
        ?.map((item) => item.get(path).value);
      const known = values?.filter((value) => value !== undefined && !isUnknown(value)).map(String);
      return known && new Set(known).size < known.length;
    },
  };
}

/** The value is that of no item of a list. */
export function notAmong(path: string, list: string, member: string): Test {
  return {
    reads: [{ path }, ...readsBelow(list, [{ path: member }])],
    holds(field) {
      const { value } = field.get(path);
      const items = field.get(list).items();
      if (value === undefined) return false;
      if (isUnknown(value) || !items) return undefined;
      const isSame = where([member], (other) => String(other) === String(value));
      return opposite(someOf(items, (item) => isSame.holds(item)));
    },
  };
}

function readsOn(type: string, reads: readonly Read[]): Read[] {
  return reads.map((read) => ({ type, ...read }));
}

/** It holds for the resource that a path names. Its paths start at that resource. */
export function via(path: string, type: string, test: Test): Test {
  return {
    reads: [{ path }, ...readsOn(type, test.reads)],
    holds(field) {
      const reference = field.get(path);
      if (reference.value === undefined) return false;
      const target = reference.target(type);
      return target && test.holds(target);
    },
  };
}

/** A question about an attribute of this resource, and one of the resource that `reference` names. */
export function across(
  [path, reference, type, other]: readonly [path: string, reference: string, type: string, other: string],
  question: (own: Field, theirs: Field) => Truth,
): Test {
  return {
    reads: [{ path }, { path: reference }, { type, path: other }],
    holds(field) {
      const target = field.get(reference).target(type);
      return target && question(field.get(path), target.get(other));
    },
  };
}

/** It holds for a resource of the plan that names this one. */
export function usedBy(type: string, path: string, test: Test = ALWAYS): Test {
  return {
    reads: readsOn(type, [{ path }, ...test.reads]),
    holds(field) {
      const users = field.users(type, path);
      return users && someOf(users, (user) => test.holds(user));
    },
  };
}

/** It is one of these attributes of a resource of this type, and is unknown until apply. */
export function comesFrom(path: string, type: string, ...attributes: string[]): Test {
  return ask([path], ({ origin }) => origin?.type === type && attributes.includes(origin.attribute));
}

/** An update changes it from one known value to another. */
export function changes(path: string, question: (before: Value, after: Value) => boolean = () => true): Test {
  return ask([path], ({ isNew, isChanged, before, value }) => {
    if (isNew || !isChanged || value === undefined || before === undefined || before === null) return false;
    return unknownIn(value) ? undefined : question(before, value);
  });
}

/** It is new or changed. The cloud may have moved a value that stays, such as a group's size, on its own. */
export function changed(path: string): Test {
  return ask([path], ({ isChanged }) => isChanged);
}
