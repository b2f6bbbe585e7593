// Whether a provider's settings will lead to a cluster when the plan is applied, which may be on another machine.
import { resolve, sep } from "node:path";
import { realPath } from "../../base/paths.js";
import type { Graph } from "../../graph/graph.js";
import type { Provider } from "../../graph/providers.js";
import type { Releases } from "../../helm/release.js";
import { applies, creates, type Resource } from "../../plan/plan.js";
import { textAt } from "../../value/value.js";
import type { Clusters } from "../clusters.js";
import type { ConnectionFault } from "../evidence.js";
import { isKubernetesType } from "../extract.js";
import { faultInFiles, looksLikeKubeconfig } from "./kubeconfig.js";
import { flavourOf, settingsOf } from "./settings.js";

const FILE_TYPES = ["local_file", "local_sensitive_file"];

export interface FoundFault {
  readonly fault: ConnectionFault;
  /** What shows it: a file that the plan writes, one beside the sources, or this machine under --live. */
  readonly from: "plan" | "sources" | "machine";
}

interface Facts {
  readonly graph: Graph;
  readonly releases: Releases;
  readonly clusters: Clusters;
}

function writerOf(graph: Graph, file: string): Resource | undefined {
  const { directory = sep } = graph.configuration;
  const writes = ({ after }: Resource): boolean => {
    const name = textAt(after, "filename");
    return name !== undefined && resolve(directory, name) === resolve(directory, file);
  };
  return graph
    .declarations("resource")
    .filter(({ type }) => FILE_TYPES.includes(type))
    .flatMap(({ address }) => graph.instancesOf(address))
    .find(writes);
}

function contentOf(graph: Graph, { address, after }: Resource): string | undefined {
  // A provisioner may change the file once it is written.
  if (graph.declaration(address)?.hasProvisioner) return undefined;
  const encoded = textAt(after, "content_base64");
  return encoded ? Buffer.from(encoded, "base64").toString() : textAt(after, "content");
}

/** Only a file in the root module's folder is read. One elsewhere holds the credentials of whoever runs this. */
function textBesideSources({ configuration: { sources, directory } }: Graph, file: string): string | undefined {
  if (!sources || directory === undefined || file.startsWith("~")) return undefined;
  const path = resolve(directory, file);
  if (!path.startsWith(resolve(directory) + sep) || !realPath(path).startsWith(realPath(directory) + sep))
    return undefined;
  const text = sources.file(path)?.text;
  return text !== undefined && looksLikeKubeconfig(text) ? text : undefined;
}

/** Whether all that a provider creates may wait for a change of another provider, which can write a kubeconfig. */
function mayBePrepared(graph: Graph, users: readonly Resource[]): boolean {
  const onePerBlock = (resources: readonly Resource[]): Resource[] => [
    ...new Map(resources.map((each) => [each.block, each])).values(),
  ];
  const isForeign = (each: Resource): boolean =>
    (applies(each) || each.action === "read") && !isKubernetesType(each.type);
  const foreign = onePerBlock(graph.plan.changes.filter(isForeign));
  return onePerBlock(users.filter(creates)).every((user) =>
    foreign.some((each) => graph.waitsFor(user, each) !== false),
  );
}

/** Whether something may only seem to be missing. */
function isDoubtful({ configuration }: Graph, fault: ConnectionFault): boolean {
  if (fault.kind !== "no-cluster" && fault.kind !== "missing-file") return false;
  const { root, sources, directory = sep } = configuration;
  // A plan alone shows no dynamic block of a provider, and the folder that a path starts from is a guess.
  if (!root.source) return true;
  // Terragrunt has the file in another folder than the sources.
  return fault.kind === "missing-file" && sources?.file(resolve(directory, fault.file)) !== undefined;
}

/** `users` are the resources of the provider. */
export function connectionFaultOf(
  { graph, releases, clusters }: Facts,
  provider: Provider,
  users: readonly [Resource, ...Resource[]],
): FoundFault | undefined {
  const settings = settingsOf(flavourOf(releases, users[0]), provider.settings, {});
  if (settings.state === "unanswered") return undefined;
  const judge = (from: FoundFault["from"], read: (file: string) => string | undefined): FoundFault | undefined => {
    const fault = faultInFiles(new Map(settings.files.map((file) => [file, read(file)])), settings.config_context);
    return fault && { fault, from };
  };
  if (settings.files.some((file) => writerOf(graph, file))) {
    return judge("plan", (file) => {
      const writer = writerOf(graph, file);
      return writer && contentOf(graph, writer);
    });
  }
  const diagnosis = clusters.of(users[0])?.live?.diagnosisOf(users[0]);
  if (diagnosis?.state === "usable") return undefined;
  const found: FoundFault | undefined =
    diagnosis?.state === "faulty"
      ? { fault: diagnosis.fault, from: "machine" }
      : judge("sources", (file) => textBesideSources(graph, file));
  return found && !isDoubtful(graph, found.fault) && !mayBePrepared(graph, users) ? found : undefined;
}
