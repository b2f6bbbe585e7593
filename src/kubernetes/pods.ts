import { along, at, listAt, type Path, textAt, type Value } from "../value/value.js";
import type { KubeObject } from "./object.js";

const TEMPLATE = ["spec", "template"];
const TEMPLATES = new Map<string, Path>([
  ["Pod", []],
  ["CronJob", ["spec", "jobTemplate", ...TEMPLATE]],
  ...["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job"].map(
    (kind): [string, Path] => [kind, TEMPLATE],
  ),
]);

export const WORKLOADS: readonly string[] = [...TEMPLATES.keys()];

/** Where a workload describes its pods. */
export function podPath(object: KubeObject): Path | undefined {
  return TEMPLATES.get(object.type);
}

export function containersOf(object: KubeObject): { container: Value; path: Path }[] {
  const pod = podPath(object);
  if (!pod) return [];
  const spec = at(along(object.body, pod), "spec");
  const containers: { container: Value; path: Path }[] = [];
  for (const list of ["initContainers", "containers"]) {
    for (const [index, container] of listAt(spec, list).entries())
      containers.push({ container, path: [...pod, "spec", list, index] });
  }
  return containers;
}

/** A key of a ConfigMap or Secret that a pod needs. */
export interface KeyReference {
  readonly kind: "ConfigMap" | "Secret";
  readonly name: Value | undefined;
  readonly key: Value | undefined;
  readonly path: Path;
  /** It is mounted by `subPath`. Without it the pod gets an empty folder, and without any other it does not start. */
  readonly mounted?: boolean;
}

function mountedKeys(object: KubeObject): KeyReference[] {
  const volumes = listAt(object.body, ...(podPath(object) ?? []), "spec", "volumes");
  if (volumes.length === 0) return [];
  return containersOf(object).flatMap(({ container, path }) =>
    listAt(container, "volumeMounts").flatMap((mount, index) => {
      const key = /^(?:\.\/)?([^/]+)$/.exec(textAt(mount, "subPath") ?? "")?.[1];
      const volume = key && volumes.find((each) => at(each, "name") === at(mount, "name"));
      const holder = at(volume, "configMap") ?? at(volume, "secret");
      if (!holder || at(holder, "items") || at(holder, "optional")) return [];
      const kind = at(volume, "configMap") ? "ConfigMap" : "Secret";
      const name = at(holder, "name") ?? at(holder, "secretName");
      return [{ kind, name, key, path: [...path, "volumeMounts", index, "subPath"], mounted: true }];
    }),
  );
}

export function requiredKeys(object: KubeObject): KeyReference[] {
  const references = mountedKeys(object);
  const add = (kind: KeyReference["kind"], holder: Value | undefined, key: Value | undefined, path: Path): void => {
    if (holder && !at(holder, "optional"))
      references.push({ kind, name: at(holder, "name") ?? at(holder, "secretName"), key, path });
  };
  for (const { container, path } of containersOf(object)) {
    for (const [index, variable] of listAt(container, "env").entries()) {
      for (const [kind, field] of [
        ["ConfigMap", "configMapKeyRef"],
        ["Secret", "secretKeyRef"],
      ] as const) {
        add(kind, at(variable, "valueFrom", field), at(variable, "valueFrom", field, "key"), [
          ...path,
          "env",
          index,
          "valueFrom",
          field,
          "key",
        ]);
      }
    }
  }
  const volumes = [...(podPath(object) ?? []), "spec", "volumes"];
  const holders = listAt(object.body, ...volumes).flatMap((volume, index) => [
    [...volumes, index],
    ...listAt(volume, "projected", "sources").map((_, source) => [...volumes, index, "projected", "sources", source]),
  ]);
  for (const path of holders) {
    for (const [kind, field] of [
      ["ConfigMap", "configMap"],
      ["Secret", "secret"],
    ] as const) {
      const holder = at(object.body, ...path, field);
      for (const [index, item] of listAt(holder, "items").entries())
        add(kind, holder, at(item, "key"), [...path, field, "items", index, "key"]);
    }
  }
  return references;
}
