import { hclString } from "../value/format.js";

export type InstanceKey = string | number | undefined;

export interface ModuleStep {
  readonly name: string;
  readonly key: InstanceKey;
}

export interface Address {
  readonly modules: readonly ModuleStep[];
  /** `type.name` or `data.type.name`. Empty in the address of a module. */
  readonly resource: string;
  readonly key: InstanceKey;
}

const STEP = /([^.[\]"]+)(?:\[(\d+|"[^"\\]*(?:\\.[^"\\]*)*"|\*)\])?(?:\.(?!$)|$)/sy;

/** Decodes the escapes of a quoted HCL string. */
function unquote(quoted: string): string {
  if (!/[\\{]/.test(quoted)) return quoted.slice(1, -1);
  const simple: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
  return quoted.slice(1, -1).replace(/\\(u[\da-f]{4}|U000[\da-f]{5}|.)|\$\$\{|%%\{/gis, (all, code?: string) => {
    if (code === undefined) return all.slice(1);
    return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (simple[code] ?? code);
  });
}

/** Splits a dotted name whose steps may have keys. A key may hold dots and brackets. */
export function parseSteps(text: string): ModuleStep[] | undefined {
  const steps: ModuleStep[] = [];
  STEP.lastIndex = 0;
  while (STEP.lastIndex < text.length) {
    const [, name, key] = STEP.exec(text) ?? [];
    if (name === undefined) return undefined;
    steps.push({
      name,
      key: key === undefined || key === "*" ? undefined : key[0] === '"' ? unquote(key) : Number(key),
    });
  }
  return steps;
}

export function parseAddress(text: string): Address | undefined {
  const steps = parseSteps(text);
  if (!steps) return undefined;
  const modules: ModuleStep[] = [];
  while (steps[0]?.name === "module" && steps[1]) {
    modules.push(steps[1]);
    steps.splice(0, 2);
  }
  return { modules, resource: steps.map(({ name }) => name).join("."), key: steps.at(-1)?.key };
}

export function formatKey(key: InstanceKey): string {
  return key === undefined ? "" : `[${typeof key === "string" ? hclString(key) : key}]`;
}

/** What a module instance puts before its addresses, such as `module.a["x"].`. */
export function modulePrefix(modules: readonly ModuleStep[]): string {
  return modules.map(({ name, key }) => `module.${name}${formatKey(key)}.`).join("");
}

/** An address with no instance keys, which names a block of the configuration. */
export function blockAddress(address: string): string {
  return address.replace(/\[(?:\d+|"[^"\\]*(?:\\.[^"\\]*)*"|\*)\]/gs, "");
}
