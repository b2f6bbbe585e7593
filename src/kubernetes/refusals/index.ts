import type { KubeObject } from "../object.js";
import { podPath } from "../pods.js";
import { data } from "./data.js";
import { ingress } from "./ingress.js";
import { metadata, names, size } from "./metadata.js";
import { service } from "./service.js";
import type { Refusal } from "./syntax.js";
import { workload } from "./workload.js";

/** What the API server of Kubernetes 1.34 refuses in an object, among the parts that are known. */
export function* refusalsOf(object: KubeObject): Iterable<Refusal> {
  yield* names(object);
  yield* metadata(object);
  yield* size(object);
  yield* data(object);
  if (object.type === "Service") yield* service(object);
  if (object.type === "Ingress") yield* ingress(object);
  if (podPath(object)) yield* workload(object);
}
