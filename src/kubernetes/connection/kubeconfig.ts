// Judges the text of a kubeconfig. That holds credentials, so no result quotes any part of it.
import { at, isMap, listAt, textAt } from "../../value/value.js";
import { readYaml } from "../../value/yaml.js";
import type { ConnectionFault } from "../evidence.js";

const CLUSTERS_KEY = /\bclusters"?:/;
/** How SOPS writes each value that it encrypts. */
const ENCRYPTED_VALUE = "ENC[";

function isEncoded(text: string): boolean {
  return !CLUSTERS_KEY.test(text) && CLUSTERS_KEY.test(Buffer.from(text, "base64").toString());
}

/** A repository may instead hold an encrypted file or a placeholder, which the pipeline replaces. */
export function looksLikeKubeconfig(text: string): boolean {
  return !text.includes(ENCRYPTED_VALUE) && (CLUSTERS_KEY.test(text) || isEncoded(text));
}

function problemIn(text: string): string | undefined {
  if (text.trimStart().startsWith("<<")) return "it has the <<EOT marks that terraform output prints without -raw";
  if (isEncoded(text)) return "it is encoded in base64";
  const { value = null, error } = readYaml(text)[0] ?? {};
  if (error) return error.certain ? `on its line ${error.line}, ${error.message}` : undefined;
  return value === null || isMap(value) ? undefined : "it is not a YAML mapping";
}

export function syntaxFault(file: string, text: string): ConnectionFault | undefined {
  const problem = problemIn(text);
  return problem ? { kind: "unreadable-file", file, problem } : undefined;
}

function mayHaveContext(text: string | undefined, name: string): boolean {
  const document = text === undefined ? undefined : readYaml(text)[0];
  if (!document || document.error) return true;
  // Go takes a number or a boolean for a name in ways of its own.
  return listAt(document.value, "contexts").some(
    (each) => textAt(each, "name") === name || typeof at(each, "name") !== "string",
  );
}

/** The fault of a provider's kubeconfig files, by their names. A text that is not known is `undefined`. */
export function faultInFiles(
  texts: ReadonlyMap<string, string | undefined>,
  context: string | undefined,
): ConnectionFault | undefined {
  for (const [file, text] of texts) {
    const fault = text === undefined ? undefined : syntaxFault(file, text);
    if (fault) return fault;
  }
  if (!context || texts.size === 0 || [...texts.values()].some((text) => mayHaveContext(text, context)))
    return undefined;
  return { kind: "missing-context", context };
}
