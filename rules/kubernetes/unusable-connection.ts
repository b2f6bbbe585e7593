import type { Provider } from "../../src/graph/providers.js";
import { connectionFaultOf, type FoundFault } from "../../src/kubernetes/connection/faults.js";
import { isTrue } from "../../src/kubernetes/connection/settings.js";
import { providerName } from "../../src/kubernetes/locate.js";
import { defineRule, type Finding, severityIf, willIf } from "../../src/model/rule.js";
import { at, textAt } from "../../src/value/value.js";
import { settingPointer, untriedProviders } from "../shared/provider-users.js";

interface Problem extends Pick<Finding, "why" | "fix"> {
  readonly setting: string;
  /** What the provider will do, as in `find its kubeconfig`. */
  readonly failsTo: string;
  readonly certain: boolean;
}

const PEM_START = "-----BEGIN ";
const FILE_NAME = /^\S+\.(pem|crt|cer|cert|key)$/;

const ASSUMPTIONS: Record<FoundFault["from"], string> = {
  plan: "This plan has the file's content, and this assumes that nothing else replaces it.",
  sources: "This assumes that the apply gets the file as it is here.",
  machine: "This assumes that the apply has the files and the KUBE_* variables of this run.",
};

/** Other text that is not PEM may be an encrypted file, which the pipeline opens before Terraform reads it. */
function pemProblem({ settings }: Provider, setting: string): Problem | undefined {
  const text = textAt(settings, setting);
  if (!text || text.includes(PEM_START)) return undefined;
  const problem = (what: string, fix: string): Problem => ({
    setting,
    failsTo: `read its ${setting}`,
    certain: true,
    why: `It takes the text of a PEM file, and this is ${what}.`,
    fix: { text: fix },
  });
  if (FILE_NAME.test(text)) return problem("the name of a file", "Read the file with file().");
  const isEncoded = Buffer.from(text, "base64").includes(PEM_START);
  return isEncoded ? problem("that text in base64", "Decode it with base64decode().") : undefined;
}

function* tlsProblems(provider: Provider): Iterable<Problem> {
  const { settings } = provider;
  const host = textAt(settings, "host");
  const isInsecure = isTrue(String(at(settings, "insecure")));
  // The client ignores these settings without TLS, and an insecure host with no scheme gets none.
  if (host && !host.startsWith("https://") && (host.includes("://") || isInsecure)) return;
  // It also ignores a key that has no certificate.
  const ofClient = textAt(settings, "client_certificate") ? ["client_certificate", "client_key"] : [];
  for (const setting of ["cluster_ca_certificate", ...ofClient]) {
    const problem = pemProblem(provider, setting);
    if (problem) yield problem;
  }
  if (!isInsecure || !textAt(settings, "cluster_ca_certificate")) return;
  yield {
    setting: "insecure",
    failsTo: "connect with both insecure and cluster_ca_certificate",
    certain: true,
    why: 'The client says "specifying a root certificates file with the insecure flag is not allowed".',
    fix: { text: "Remove insecure." },
  };
}

function kubeconfigProblem({ settings }: Provider, { fault, from }: FoundFault): Problem | undefined {
  const setting = at(settings, "config_paths") ? "config_paths" : "config_path";
  const problem = (failsTo: string, cause: string, text: string): Problem => ({
    setting,
    failsTo,
    certain: false,
    why: `${cause} ${ASSUMPTIONS[from]}`,
    fix: { text },
  });
  switch (fault.kind) {
    // That is the matter of unconfigured-provider.
    case "no-cluster":
      return undefined;
    case "missing-file":
      return problem(
        `find its kubeconfig "${fault.file}"`,
        "The file does not exist, and nothing in this plan writes it first.",
        "Correct the path, or write the file before Terraform runs.",
      );
    case "unreadable-file":
      return problem(
        `read its kubeconfig "${fault.file}"`,
        `The file is not a kubeconfig in YAML: ${fault.problem}.`,
        "Correct the file, until kubectl config view --kubeconfig can read it.",
      );
    case "missing-context":
      return {
        ...problem(
          `find the context "${fault.context}"`,
          "Its kubeconfig has no context of that name.",
          "Use one of the names that kubectl config get-contexts prints for that file.",
        ),
        setting: "config_context",
      };
  }
}

export const unusableConnection = defineRule({
  id: "unusable-connection",
  summary: "A provider's kubeconfig or certificates cannot be used.",
  severity: "error",
  impact: "apply",

  *check(model) {
    for (const { provider, users, first } of untriedProviders(model)) {
      const found = connectionFaultOf(model, provider, users);
      const ofFiles = found && kubeconfigProblem(provider, found);
      const problems = ofFiles ? [ofFiles, ...tlsProblems(provider)] : tlsProblems(provider);
      for (const { setting, failsTo, certain, why, fix } of problems) {
        yield {
          severity: severityIf(certain),
          title: `Provider "${providerName(provider)}" ${willIf(certain)} fail to ${failsTo}`,
          address: first.address,
          at: { ...settingPointer(provider, setting, first), sensitive: setting === "client_key" },
          why,
          fix,
          key: setting,
        };
      }
    }
  },
});
