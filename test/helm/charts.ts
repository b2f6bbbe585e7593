import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { create as createArchive } from "tar";
import { type Files, folder } from "../support/files.js";
import { create, plan, release } from "../support/plan.js";

type Attributes = Parameters<typeof release>[0];

/** A plan that creates these releases, by name. */
export function planOf(releases: Record<string, Attributes>, top?: Record<string, unknown>) {
  const changes = Object.entries(releases).map(([name, each]) =>
    create(`helm_release.${name}`, release({ name, ...each })),
  );
  return plan(changes, top);
}

/** A chart that renders only when `host` is set. Its error names it, which shows that it was the one rendered. */
export function chartFiles(name: string, prefix = name): Files {
  return {
    [`${prefix}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.2.3\n`,
    [`${prefix}/values.yaml`]: "replicaCount: 1\n",
    [`${prefix}/templates/config.yaml`]: `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-${name}
data:
  replicas: {{ .Values.replicaCount | quote }}
  host: {{ required "${name} needs a host" .Values.host | quote }}
`,
  };
}

export function archive(name: string, more: Files = {}): Buffer {
  const cwd = folder({ ...chartFiles(name), ...more });
  createArchive({ cwd, file: join(cwd, "chart.tgz"), gzip: true, sync: true }, [name]);
  return readFileSync(join(cwd, "chart.tgz"));
}

/** Keeps Helm away from the settings, logins and caches of whoever runs the tests. */
export function emptyHome(): Record<string, string | undefined> & { HOME: string } {
  const HOME = folder();
  const unset = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "DOCKER_CONFIG"];
  return { HOME, ...Object.fromEntries(unset.map((name) => [name, undefined])) };
}

export interface Call {
  args: string[];
  stdin: string;
  env: Record<string, string>;
}

/** A `helm` that records its calls and renders nothing, and then runs `script`. */
export function standInHelm(script = "") {
  const bin = folder({
    helm: `#!${process.execPath}
const fs = require("node:fs");
const call = { args: process.argv.slice(2), stdin: fs.readFileSync(0, "utf8"), env: process.env };
fs.appendFileSync(__filename + ".calls", JSON.stringify(call) + "\\n");
${script}`,
    "package.json": { type: "commonjs" },
  });
  chmodSync(join(bin, "helm"), 0o755);
  const log = join(bin, "helm.calls");
  return {
    env: { ...emptyHome(), PATH: bin + delimiter + process.env.PATH },
    calls: (): Call[] =>
      existsSync(log)
        ? readFileSync(log, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
  };
}
