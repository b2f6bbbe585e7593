import { isIP } from "node:net";
import { isCidr, withoutLeadingZeros } from "../../value/schema-formats.js";
import { between, type Check, malformed, outOfRange } from "./checks.js";
import type { Field } from "./field.js";

const LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const WORD = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;

export function isLabel(name: string): boolean {
  return name.length <= 63 && LABEL.test(name);
}

export function isSubdomain(name: string): boolean {
  return name.length <= 253 && (LABEL.test(name) || name.split(".").every((part) => LABEL.test(part)));
}

export function isQualified(key: string): boolean {
  const slash = key.indexOf("/");
  const name = key.slice(slash + 1);
  return name.length <= 63 && WORD.test(name) && (slash < 0 || isSubdomain(key.slice(0, slash)));
}

export function tidied(name: string, longest: number): string {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, longest)
    .replace(/^-|-$/g, "");
}

export function isLabelValue(value: string): boolean {
  return value === "" || (value.length <= 63 && WORD.test(value));
}

export function isDataKey(key: string): boolean {
  return /^[-\w.]{1,253}$/.test(key) && key !== "." && !key.startsWith("..");
}

/** 4 or 6, or 0 for a text that is no address. */
export function ipVersion(text: string): number {
  return text.includes("%") ? 0 : isIP(withoutLeadingZeros(text));
}

/** A form of text, with our words for it and the server's. */
export interface Syntax {
  test(text: string): boolean;
  readonly rule: string;
  wording(text: string): string;
  /** A valid text that is close to an invalid one. */
  suggest?(text: string): string;
}

/** An empty text passes where it stands for a field that is left out. */
export function matches(syntax: Syntax): Check {
  return (field) => {
    const { text } = field;
    if (text === undefined || (text === "" && field.parent?.schema?.properties) || syntax.test(text)) return;
    const suggestion = syntax.suggest?.(text);
    const fix = suggestion && syntax.test(suggestion) ? `Use "${suggestion}".` : undefined;
    malformed(field, syntax.rule, syntax.wording(text), fix);
  };
}

export function form(test: (text: string) => boolean, rule: string, wording: string): Check {
  return matches({ test, rule, wording: () => wording });
}

function unlessTooLong(text: string, longest: number, wording: string): string {
  return text.length > longest ? `must be no more than ${longest}` : wording;
}

export const DNS_LABEL: Syntax = {
  test: isLabel,
  rule: "That name must be at most 63 lower-case letters, digits and hyphens, with no hyphen at either end.",
  wording: (text) =>
    unlessTooLong(text, 63, isSubdomain(text) ? "must not contain dots" : "a lowercase RFC 1123 label must consist of"),
  suggest: (text) => tidied(text, 63),
};

export const SUBDOMAIN: Syntax = {
  test: isSubdomain,
  rule: "That name must be at most 253 lower-case letters, digits, hyphens and dots, with a letter or digit at each end.",
  wording: (text) => unlessTooLong(text, 253, "a lowercase RFC 1123 subdomain must consist of"),
  suggest: (text) => tidied(text, 253),
};

export const SERVICE_NAME: Syntax = {
  ...DNS_LABEL,
  wording: (text) => unlessTooLong(text, 63, "a DNS-1035 label must consist of"),
};

/** From Kubernetes 1.36, the name of a Service may start with a digit. */
export function isServiceName(name: string, minor: number): boolean {
  return isLabel(name) && (minor >= 36 || /^[a-z]/.test(name));
}

export const QUALIFIED: Syntax = {
  test: isQualified,
  rule: 'A key must be at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end. It may have a lower-case prefix such as "example.com/".',
  wording(text) {
    const [name = "", prefix, extra] = text.split("/").reverse();
    if (extra !== undefined) return "a qualified name must consist of";
    if (prefix !== undefined && !isSubdomain(prefix)) return "prefix part";
    return `name part ${unlessTooLong(name, 63, "must consist of")}`;
  },
};

export const LABEL_VALUE: Syntax = {
  test: isLabelValue,
  rule: 'A label\'s value must be at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.',
  wording: (text) => unlessTooLong(text, 63, "a valid label must be an empty string or consist of"),
};

export const DATA_KEY: Syntax = {
  test: isDataKey,
  rule: 'A data key can hold only letters, digits, "-", "_" and ".".',
  wording: (text) =>
    unlessTooLong(text, 253, /^[-\w.]+$/.test(text) ? "must not" : "a valid config key must consist of"),
};

export const dnsLabel: Check = matches(DNS_LABEL);
export const subdomain: Check = matches(SUBDOMAIN);
export const qualified: Check = matches(QUALIFIED);
export const labelValue: Check = matches(LABEL_VALUE);

export const pathSegment: Check = form(
  (text) => !/[/%]|^\.\.?$/.test(text),
  'No name may hold "/" or "%", or be "." or "..".',
  "may not",
);

export const domainAndPath: Check = form(
  (text) => isSubdomain(text.split("/")[0] ?? "") && /^[^/]+\/[-\w/.~%!$&'()*+,;=:]+$/.test(text),
  'That field takes a domain and a path, such as "example.com/controller".',
  "Invalid value",
);

export const ipAddress: Check = form(
  (text) => ipVersion(text) > 0,
  'That field takes an IP address, such as "10.0.0.1".',
  "must be a valid IP address",
);

export const CIDR: Syntax = {
  test: isCidr,
  rule: 'That field takes an address range with a prefix length, such as "10.0.0.0/8".',
  wording: () => "must be a valid CIDR",
  suggest: (text) => `${text}/${text.includes(":") ? 128 : 32}`,
};

export const noParentSteps: Check = form(
  (text) => !text.split("/").includes(".."),
  'That path cannot contain "..".',
  "must not contain '..'",
);

export const relativePath: Check = matches({
  test: (text) => !text.startsWith("/") && !text.split("/").includes(".."),
  rule: 'That path must be relative, and cannot contain "..".',
  wording: (text) => (text.startsWith("/") ? "must be a relative path" : "must not contain '..'"),
  suggest: (text) => text.replace(/^\/+/, ""),
});

export const portNumber: Check = between(1, 65535);

function portNameFault(name: string): string | undefined {
  if (name.length > 15) return "must be no more than 15 characters";
  if (/[^-a-z0-9]/.test(name)) return "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)";
  if (!/[a-z]/.test(name)) return "must contain at least one letter";
  if (name.includes("--")) return "must not contain consecutive hyphens";
  return LABEL.test(name) ? undefined : "must not begin or end with a hyphen";
}

export function portName(field: Field): void {
  const { text } = field;
  const wording = text && portNameFault(text);
  if (!wording) return;
  field.refuse({
    kind: "syntax",
    problem: `port name "${text}" is not valid`,
    rule: "A container port's name must be at most 15 lower-case letters, digits and single hyphens, with at least one letter.",
    fix: /^\d+$/.test(text) ? "Write the number without quotes." : "Use a shorter, plainer name.",
    wording,
  });
}

export function portNumberOrName(field: Field): void {
  portNumber(field);
  portName(field);
}

/** The number in a count or a percentage, and else NaN. */
export function countOrPercentOf(field: Field): number {
  return field.text === undefined ? field.number : Number(/^(\d+)%$/.exec(field.text)?.[1]);
}

export function countOrPercent(field: Field): void {
  if (field.number < 0) outOfRange(field, "0 or more", "must be greater than or equal to 0");
  if (field.text === undefined || !Number.isNaN(countOrPercentOf(field))) return;
  const fix = /^\d+$/.test(field.text) ? "Write the number without quotes." : undefined;
  malformed(field, 'That field takes a number, or a percentage such as "25%".', "a valid percent string must be", fix);
}

export function countOrShare(field: Field): void {
  countOrPercent(field);
  if (field.text && countOrPercentOf(field) > 100) outOfRange(field, "100% or less", "must not be greater than 100%");
}
