import {
  above,
  all,
  any,
  changed,
  changes,
  IS_NEW,
  is,
  matches,
  not,
  off,
  outside,
  type Test,
  unset,
} from "./conditions.js";
import { type Constraint, rowsFor } from "./constraint.js";
import { compareVersions, numberOf, versionOf } from "./field.js";

function goesDown(path: string): Test {
  return changes(path, (before, after) => compareVersions(versionOf(after), versionOf(before)) < 0);
}

function shrinks(path: string): Test {
  return changes(path, (before, after) => (numberOf(after) ?? 0) > 0 && Number(after) < Number(before));
}

/** The major version is one number for PostgreSQL from 10 on, Oracle and SQL Server, and two for MySQL and MariaDB. */
function raisesMajor(length: number): Test {
  return changes(
    "engine_version",
    (before, after) => compareVersions(versionOf(after).slice(0, length), versionOf(before)) > 0,
  );
}

function minorsUp(question: (steps: number) => boolean): Test {
  return changes("version", (before, after) =>
    question((versionOf(after)[1] ?? Number.NaN) - (versionOf(before)[1] ?? Number.NaN)),
  );
}

const SAME_ENGINE = not(changes("engine"));
const NEW_MAJOR = any(raisesMajor(1), all(matches("engine", /mysql|mariadb/), raisesMajor(2)));
const MODES = ["CONFIG_MAP", "API_AND_CONFIG_MAP", "API"];

const LOWER_VERSION = {
  when: all(SAME_ENGINE, goesDown("engine_version")),
  at: "engine_version",
  why: "The engine's version cannot go down. An automatic minor upgrade may have raised it since you wrote this.",
  fix: "Use the version that it has now, or give only the major version.",
};
const MAJOR_SWITCH = {
  at: "engine_version",
  why: "A new major version needs allow_major_version_upgrade.",
  fix: "Set allow_major_version_upgrade = true.",
};
const SHRINKS = {
  why: "A volume can grow, but not shrink.",
  fix: "Keep the old size, or copy the data to a new, smaller volume.",
  source: "ec2 ModifyVolumeRequest.Size",
};

/** Updates that the provider plans in place, and that the API refuses. */
export const REFUSED_CHANGES: readonly Constraint[] = [
  ...rowsFor("aws_db_instance", [
    {
      ...LOWER_VERSION,
      id: "db-version-down",
      source: "https://github.com/ministryofjustice/cloud-platform-environments/pull/25904",
    },
    {
      id: "db-gp3-iops-change",
      when: all(
        not(IS_NEW),
        is("engine", "mysql", "mariadb", "postgres"),
        is("storage_type", "gp3"),
        outside("allocated_storage", 400),
        any(...["iops", "storage_throughput"].map((path) => all(changed(path), above(path, 0)))),
      ),
      at: "allocated_storage",
      why: "Below 400 GiB, gp3 storage has fixed IOPS and throughput, which cannot be set.",
      fix: "Remove iops and storage_throughput.",
      message: "You can't specify IOPS or storage throughput for engine postgres and a storage size less than 400.",
      source: "https://github.com/ministryofjustice/cloud-platform-environments/pull/25800",
      assumes: "RDS still has this threshold",
    },
    {
      ...MAJOR_SWITCH,
      id: "db-major",
      when: all(NEW_MAJOR, off("allow_major_version_upgrade"), off("blue_green_update.enabled")),
      source: "rds ModifyDBInstanceMessage.AllowMajorVersionUpgrade",
    },
    {
      id: "db-storage-down",
      when: all(shrinks("allocated_storage"), off("blue_green_update.enabled")),
      at: "allocated_storage",
      why: "The storage of a database can grow, but not shrink.",
      fix: "Keep the old size, or move the data to a new instance.",
      source: "rds ModifyDBInstanceMessage.AllocatedStorage",
    },
  ]),
  ...rowsFor("aws_rds_cluster", [
    { ...LOWER_VERSION, id: "cluster-version-down", source: "rds ModifyDBClusterMessage.EngineVersion" },
    {
      ...MAJOR_SWITCH,
      id: "cluster-major",
      when: all(NEW_MAJOR, off("allow_major_version_upgrade"), unset("global_cluster_identifier")),
      source: "rds ModifyDBClusterMessage.AllowMajorVersionUpgrade",
    },
  ]),
  ...rowsFor("aws_ebs_volume", [{ ...SHRINKS, id: "volume-size-down", when: shrinks("size"), at: "size" }]),
  ...rowsFor("aws_instance", [
    {
      ...SHRINKS,
      id: "root-size-down",
      when: shrinks("root_block_device.volume_size"),
      at: "root_block_device.volume_size",
    },
  ]),
  ...rowsFor("aws_msk_cluster", [
    {
      id: "kafka-storage-down",
      when: shrinks("broker_node_group_info.storage_info.ebs_storage_info.volume_size"),
      at: "broker_node_group_info.storage_info.ebs_storage_info.volume_size",
      why: "A broker's volume can grow, but not shrink. Autoscaling may have raised it since you wrote this.",
      fix: "Use the size that it has now, or add it to ignore_changes.",
      source: "kafka UpdateBrokerStorageRequest.TargetBrokerEBSVolumeInfo",
      assumes: "MSK still cannot shrink a volume",
    },
  ]),
  ...rowsFor("aws_eks_cluster", [
    {
      id: "eks-version-skip",
      when: minorsUp((steps) => steps > 1),
      at: "version",
      why: "The control plane can go up only one minor version at a time.",
      fix: "Upgrade to each minor version in a separate apply.",
      message: "Unsupported Kubernetes minor version update",
      source: "https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2607",
    },
    {
      id: "eks-version-down",
      when: minorsUp((steps) => steps < 0),
      at: "version",
      why: "The control plane cannot go back to an older version, except in a rollback. EKS may have upgraded it since you wrote this.",
      fix: "Use the version that the cluster has now.",
      source: "eks UpdateClusterVersionRequest.version",
      assumes: "this is not a rollback that EKS allows",
    },
    {
      id: "eks-mode-back",
      when: changes(
        "access_config.authentication_mode",
        (before, after) => MODES.indexOf(String(after)) !== MODES.indexOf(String(before)) + 1,
      ),
      at: "access_config.authentication_mode",
      why: "The authentication mode can change only from CONFIG_MAP to API_AND_CONFIG_MAP, and from there to API.",
      fix: "Keep the mode, or change it to the next one in that order.",
      source: "eks UpdateAccessConfigRequest.authenticationMode",
      assumes: "EKS still has this order",
    },
  ]),
  ...rowsFor("aws_eks_access_entry", [
    {
      id: "access-node-update",
      when: all(not(IS_NEW), changed("kubernetes_groups"), matches("user_name", /^system:/)),
      at: "user_name",
      why: "To change kubernetes_groups, the provider also sends the user name that EKS chose. EKS refuses a user name that starts with system:.",
      fix: "Remove kubernetes_groups, even if it is an empty list. EKS sets the groups of an entry for nodes.",
      message: "The username must not begin with system:",
      source: "https://github.com/aws-ia/terraform-aws-eks-blueprints/issues/2004",
      assumes: "the provider still sends the user name in each update",
    },
  ]),
  ...rowsFor("aws_ecs_service", [
    {
      id: "service-code-deploy",
      when: all(
        is("deployment_controller.type", "CODE_DEPLOY"),
        not(changes("deployment_controller.type")),
        not(IS_NEW),
        changed("task_definition"),
      ),
      at: "task_definition",
      why: "With the controller CODE_DEPLOY, only a deployment of CodeDeploy can change the task definition.",
      fix: "Add task_definition to ignore_changes, and deploy with CodeDeploy.",
      source: "ecs UpdateService",
    },
  ]),
  ...rowsFor("aws_cognito_user_pool", [
    {
      id: "pool-attribute-removed",
      when: changes(
        "schema",
        (before, after) => Array.isArray(before) && Array.isArray(after) && after.length < before.length,
      ),
      at: "schema",
      why: "An attribute of a user pool can be added, but not removed.",
      fix: "Keep the schema block of the attribute.",
      source: "cognito-idp AddCustomAttributes",
      assumes: "Cognito still cannot remove one",
    },
  ]),
];
