// Writes data/aws/offerings.json from the data that cfn-lint ships. Usage: aws-offerings.js CONDA_PREFIX
// `fixtures/lab/with-aws true` makes a conda environment with cfn-lint, in `cloud` of the lab's folder.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { layOut } from "./lib/data-file.js";

const prefix = process.argv[2];
const DATA = join(import.meta.dirname, "../data/aws");

function find(pattern) {
  const [path] = globSync(pattern, { cwd: prefix, absolute: true });
  if (!path) throw new Error(`${prefix} has no ${pattern}. Give a conda environment that has cfn-lint.`);
  return path;
}

const readJson = (pattern) => JSON.parse(readFileSync(find(pattern), "utf8"));
const read = (name) => readJson(`lib/python3*/site-packages/cfnlint/data/${name}.json`);
const extension = (name) => read(`schemas/extensions/${name}`);
const sorted = (items) => [...new Set(items)].sort();

/** What any region offers. */
function anywhere(name) {
  return sorted(Object.values(extension(name)).flatMap((region) => region.enum ?? []));
}

/** For each engine, the values that some case of a schema lists. */
function byEngine(cases, valuesOf) {
  const engines = {};
  for (const each of cases) {
    const engine = each.if.properties.Engine?.const;
    if (engine) engines[engine] = sorted([...(engines[engine] ?? []), ...(valuesOf(each) ?? [])]);
  }
  return engines;
}

function databases() {
  const versions = byEngine(
    extension("aws_rds_dbinstance/engine_version").allOf,
    (each) => each.then.properties.EngineVersion?.enum,
  );
  const retired = byEngine(
    extension("aws_rds_dbinstance/engine_version_deprecated").allOf,
    (each) => each.if.properties.EngineVersion.enum,
  );
  const regions = Object.values(extension("aws_rds_dbinstance/dbinstanceclass_enum"));
  const classes = byEngine(
    regions.flatMap((region) => region.allOf ?? []),
    (each) => each.then.properties.DBInstanceClass?.enum,
  );
  const engines = {};
  for (const [engine, all] of Object.entries(versions)) {
    const gone = retired[engine] ?? [];
    engines[engine] = { versions: all.filter((version) => !gone.includes(version)), classes: classes[engine] ?? [] };
  }
  return engines;
}

function fargateSizes() {
  const sizes = {};
  for (const { properties } of extension("aws_ecs_taskdefinition/fargate_cpu_memory").then.anyOf) {
    const { enum: listed, minimum, maximum, multipleOf } = properties.Memory.then;
    const steps = () =>
      Array.from({ length: (maximum - minimum) / multipleOf + 1 }, (_, step) => minimum + step * multipleOf);
    sizes[properties.Cpu.then.enum[0]] = listed ?? steps();
  }
  return sizes;
}

/** AWS often postpones a date that has not come yet, so only those that have passed are kept. */
function blockedRuntimes(date) {
  const blocked = Object.entries(read("AdditionalSpecs/LmbdRuntimeLifecycle")).filter(
    ([, runtime]) => runtime["create-block"] <= date,
  );
  return Object.fromEntries(blocked.map(([name, runtime]) => [name, runtime["create-block"]]));
}

const { timestamp, version } = readJson("conda-meta/cfn-lint-*.json");
// conda gives the time of a build in seconds or in milliseconds.
const date = new Date(timestamp < 1e11 ? timestamp * 1000 : timestamp).toISOString().slice(0, 10);
const offerings = {
  date,
  source: `cfn-lint ${version}`,
  blockedRuntimes: blockedRuntimes(date),
  cacheTypes: anywhere("aws_elasticache_cachecluster/cachenodetype_enum"),
  databases: databases(),
  fargateSizes: fargateSizes(),
  instanceTypes: anywhere("aws_ec2_instance/instancetype_enum"),
};
writeFileSync(join(DATA, "offerings.json"), `${layOut(offerings, 2)}\n`);
copyFileSync(find("lib/python3*/site-packages/cfn_lint-*/licenses/LICENSE"), join(DATA, "LICENSE-MIT-0"));
