import type { Value } from "../../value/value.js";
import {
  above,
  all,
  any,
  ask,
  changed,
  count,
  exceeds,
  IS_NEW,
  is,
  isNot,
  lacks,
  longerThan,
  matches,
  mismatches,
  not,
  numbers,
  off,
  on,
  outside,
  set,
  unset,
  via,
  where,
} from "../conditions.js";
import { type Constraint, type Row, rowsFor } from "../constraint.js";
import { compareVersions, versionOf } from "../field.js";

import { inOneZone } from "./placement.js";

const MINUTES_IN_DAY = 24 * 60;
const IS_AURORA = matches("engine", /^aurora/);
const IS_MULTI_AZ_CLUSTER = is("engine", "mysql", "postgres");
const OPEN_SOURCE = is("engine", "mysql", "mariadb", "postgres");
/** It is made from nothing, and not from a snapshot, a backup or another database. */
const IS_FRESH_INSTANCE = all(
  IS_NEW,
  unset("snapshot_identifier", "replicate_source_db"),
  lacks("restore_to_point_in_time"),
  lacks("s3_import"),
);
const IS_FRESH_CLUSTER = all(
  IS_NEW,
  unset("snapshot_identifier", "replication_source_identifier", "global_cluster_identifier"),
  lacks("restore_to_point_in_time"),
  lacks("s3_import"),
);

/** The start and the length, in minutes, of `hh:mm-hh:mm` or `ddd:hh:mm-ddd:hh:mm`, as times of one day. */
function windowOf(text: Value): { start: number; length: number } {
  const [start = 0, end = 0] = [...String(text).matchAll(/(\d\d):(\d\d)/g)].map(
    ([, hours, minutes]) => Number(hours) * 60 + Number(minutes),
  );
  return { start, length: (end - start + MINUTES_IN_DAY) % MINUTES_IN_DAY };
}

function isShort(text: Value): boolean {
  const { length } = windowOf(text);
  return length > 0 && length < 30;
}

function overlap(a: Value, b: Value): boolean {
  const [first, second] = [windowOf(a), windowOf(b)];
  const gap = (second.start - first.start + MINUTES_IN_DAY) % MINUTES_IN_DAY;
  return gap < first.length || MINUTES_IN_DAY - gap < second.length;
}

/** What instances and clusters share, under their own names for the arguments. */
function sharedRows(
  prefix: string,
  shape: string,
  names: { backup: string; maintenance: string; user: string; password: string },
): Row[] {
  const { backup, maintenance, user, password } = names;
  return [
    {
      id: `${prefix}-windows`,
      when: where([backup, maintenance], overlap),
      at: backup,
      why: "The daily backup window cannot overlap the maintenance window.",
      fix: "Move one of the two windows.",
      source: `rds ${shape}.PreferredBackupWindow`,
    },
    {
      id: `${prefix}-short-window`,
      when: where([backup], isShort),
      at: backup,
      why: "The backup window must last at least 30 minutes.",
      fix: "Make the window longer.",
      source: `rds ${shape}.PreferredBackupWindow`,
    },
    {
      id: `${prefix}-user`,
      when: all(IS_NEW, mismatches(user, /^[A-Za-z]\w*$/)),
      at: user,
      why: "The master user's name must start with a letter, and can hold only letters, digits and underscores.",
      fix: "Remove the other characters, such as hyphens.",
      source: `rds ${shape}.MasterUsername`,
    },
    {
      id: `${prefix}-reserved-user`,
      when: all(IS_NEW, any(is(user, "rdsadmin"), all(matches("engine", /postgres/), is(user, "admin", "user")))),
      at: user,
      why: "The master user's name cannot be a word that the engine reserves.",
      fix: 'Use another name, such as "dbadmin".',
      source: `rds ${shape}.MasterUsername`,
      assumes: "the engine still reserves this word",
    },
    {
      id: `${prefix}-password`,
      when: all(changed(password), mismatches(password, /^[^/"@]{8,}$/)),
      at: password,
      isSecret: true,
      why: "The master password must have at least 8 characters, and no slash, double quote or @.",
      fix: "Use another password.",
      source: `rds ${shape}.MasterUserPassword`,
    },
    {
      id: `${prefix}-random-password`,
      when: via(
        password,
        "random_password",
        all(IS_NEW, on("special"), any(unset("override_special"), matches("override_special", /[/"@ ]/))),
      ),
      at: password,
      isSecret: true,
      why: "The master password cannot hold a slash, a double quote or @, and this random_password may generate one.",
      fix: 'Set override_special = "!#$%^*-_=+" on the random_password.',
      source: `rds ${shape}.MasterUserPassword`,
      assumes: "the generated password has one of those characters",
    },
    {
      id: `${prefix}-port`,
      when: outside("port", 1150, 65535),
      at: "port",
      why: "The port must be from 1150 to 65535.",
      fix: "Use a port in that range.",
      source: `rds ${shape}.Port`,
    },
  ];
}

const MONITORING_ROLE = {
  when: all(above("monitoring_interval", 0), unset("monitoring_role_arn")),
  at: "monitoring_role_arn",
  why: "Enhanced monitoring needs a role.",
  fix: "Set monitoring_role_arn, or set monitoring_interval = 0.",
  source: "rds CreateDBInstanceMessage.MonitoringRoleArn",
};

/** A parameter group's family, such as postgres16 or mysql8.0, against an engine and a version. */
function isOtherFamily(
  family: Value | undefined,
  engine: Value | undefined,
  version: Value | undefined,
): boolean | undefined {
  if (typeof family !== "string" || typeof engine !== "string") return undefined;
  const [, name, release] = /^((?:aurora-)?(?:postgres(?:ql)?|mysql|mariadb))([\d.]+)$/.exec(family) ?? [];
  if (!name || engine === "aurora") return undefined;
  // Aurora MySQL's versions go on with its own numbers after those of MySQL.
  return name !== engine.toLowerCase() || compareVersions(versionOf(release), versionOf(version)) !== 0;
}

function familyRow(id: string, path: string, type: string): Row {
  const when = ask([path, "engine", "engine_version"], (group, engine, version) => {
    const builtIn = typeof group.value === "string" ? /^default\.(.+)/.exec(group.value)?.[1] : undefined;
    if (!group.isSet) return group.isSet;
    return isOtherFamily(builtIn ?? group.target(type)?.get("family").value, engine.value, version.value);
  });
  return {
    id,
    when,
    at: path,
    why: "The parameter group's family is for another engine or major version.",
    fix: "Use a parameter group whose family matches engine and engine_version.",
    source: "rds CreateDBParameterGroupMessage.DBParameterGroupFamily",
  };
}

export const RDS: readonly Constraint[] = [
  ...rowsFor("aws_db_instance", [
    ...sharedRows("db", "CreateDBInstanceMessage", {
      backup: "backup_window",
      maintenance: "maintenance_window",
      user: "username",
      password: "password",
    }),
    familyRow("db-family", "parameter_group_name", "aws_db_parameter_group"),
    { ...MONITORING_ROLE, id: "db-monitoring-role" },
    {
      id: "db-monitoring-interval",
      when: all(IS_NEW, set("monitoring_role_arn"), not(above("monitoring_interval", 0))),
      at: "monitoring_role_arn",
      why: "A monitoring role needs a monitoring interval above 0.",
      fix: "Set monitoring_interval, or remove the role.",
      source: "rds CreateDBInstanceMessage.MonitoringInterval",
    },
    {
      id: "db-engine",
      when: mismatches(
        "engine",
        /^(aurora(-mysql|-postgresql)?|mysql|mariadb|postgres|(custom-)?(oracle|sqlserver|db2)-.+)$/i,
      ),
      at: "engine",
      why: "The engines are postgres, mysql, mariadb, and the editions of oracle-, sqlserver- and db2-.",
      fix: "Use one of those names. PostgreSQL is called postgres.",
      source: "rds CreateDBInstanceMessage.Engine",
    },
    {
      id: "db-name",
      when: all(IS_NEW, OPEN_SOURCE, mismatches("db_name", /^[A-Za-z]\w{0,63}$/)),
      at: "db_name",
      why: "A database's name must start with a letter, and can hold up to 64 letters, digits and underscores.",
      fix: "Use underscores in place of hyphens. The name of the instance goes in identifier.",
      source: "rds CreateDBInstanceMessage.DBName",
    },
    {
      id: "db-name-oracle",
      when: all(IS_FRESH_INSTANCE, matches("engine", /^oracle-/), longerThan("db_name", 8)),
      at: "db_name",
      why: "An Oracle database's name can have at most 8 characters.",
      fix: "Use a shorter name.",
      source: "rds CreateDBInstanceMessage.DBName",
    },
    {
      id: "db-name-sqlserver",
      when: all(IS_FRESH_INSTANCE, matches("engine", /^sqlserver-/), set("db_name")),
      at: "db_name",
      why: "A database name cannot be set for SQL Server.",
      fix: "Remove db_name.",
      source: "rds CreateDBInstanceMessage.DBName",
    },
    {
      id: "db-password-length",
      when: all(changed("password"), is("engine", "mysql", "mariadb"), longerThan("password", 41)),
      at: "password",
      isSecret: true,
      why: "MySQL and MariaDB take a master password of at most 41 characters.",
      fix: "Use a shorter password.",
      source: "rds CreateDBInstanceMessage.MasterUserPassword",
    },
    {
      id: "db-no-password",
      when: all(
        IS_FRESH_INSTANCE,
        not(IS_AURORA),
        unset("password", "password_wo_version"),
        off("manage_master_user_password"),
      ),
      at: "password",
      why: "A new database needs a master password.",
      fix: "Set manage_master_user_password = true, or set a password.",
      message: "The parameter MasterUserPassword must be provided and must not be blank.",
      source: "moto rds/models.py",
    },
    {
      id: "db-no-user",
      when: all(IS_FRESH_INSTANCE, not(IS_AURORA), unset("username")),
      at: "username",
      why: "A new database needs a master user.",
      fix: "Set username.",
      source: "rds CreateDBInstanceMessage.MasterUsername",
    },
    {
      id: "db-storage",
      when: all(
        IS_FRESH_INSTANCE,
        OPEN_SOURCE,
        any(
          all(is("storage_type", "gp3"), outside("allocated_storage", 20, 65536)),
          all(is("storage_type", "io1", "io2"), outside("allocated_storage", 100, 65536)),
        ),
      ),
      at: "allocated_storage",
      why: "Storage must be at least 20 GiB for gp3, and 100 GiB for io1 and io2. The limit is 65,536 GiB.",
      fix: "Use a size in that range.",
      source: "rds CreateDBInstanceMessage.AllocatedStorage",
    },
    {
      id: "db-max-storage",
      when: all(above("max_allocated_storage", 0), exceeds("allocated_storage", "max_allocated_storage")),
      at: "max_allocated_storage",
      why: "The limit for storage autoscaling cannot be below the storage itself.",
      fix: "Raise max_allocated_storage, or set it to 0.",
      message: "Max storage size must be greater than storage size",
      source: "moto rds/models.py",
    },
    {
      id: "db-no-iops",
      when: all(IS_FRESH_INSTANCE, is("storage_type", "io1", "io2"), unset("iops")),
      at: "iops",
      why: "Storage of type io1 or io2 needs a value for iops.",
      fix: "Set iops, or use gp3.",
      source: "rds CreateDBInstanceMessage.StorageType",
    },
    {
      id: "db-iops-ratio",
      when: all(
        is("storage_type", "io1"),
        numbers(["iops", "allocated_storage"], (iops, size) => iops > 50 * size),
      ),
      at: "iops",
      why: "Storage of type io1 gives at most 50 IOPS for each GiB.",
      fix: "Lower iops, or raise allocated_storage.",
      source: "rds CreateDBInstanceMessage.Iops",
    },
    {
      id: "db-gp3-iops",
      when: all(
        IS_FRESH_INSTANCE,
        OPEN_SOURCE,
        is("storage_type", "gp3"),
        outside("allocated_storage", 400),
        any(above("iops", 0), above("storage_throughput", 0)),
      ),
      at: "allocated_storage",
      why: "Below 400 GiB, gp3 storage has fixed IOPS and throughput, which cannot be set.",
      fix: "Remove iops and storage_throughput.",
      source: "rds CreateDBInstanceMessage.Iops",
      assumes: "RDS still has this threshold",
    },
    {
      id: "db-throughput",
      when: all(IS_NEW, above("storage_throughput", 0), isNot("storage_type", "gp3")),
      at: "storage_throughput",
      why: "The throughput can be set only for gp3 storage.",
      fix: "Remove storage_throughput, or use gp3.",
      source: "rds CreateDBInstanceMessage.StorageThroughput",
    },
    {
      id: "db-zone",
      when: all(IS_NEW, on("multi_az"), set("availability_zone")),
      at: "availability_zone",
      why: "An availability zone cannot be set for a Multi-AZ instance.",
      fix: "Remove availability_zone.",
      source: "rds CreateDBInstanceMessage.AvailabilityZone",
    },
    {
      id: "db-key",
      when: all(IS_FRESH_INSTANCE, set("kms_key_id"), off("storage_encrypted")),
      at: "storage_encrypted",
      why: "An instance with a KMS key must be encrypted.",
      fix: "Set storage_encrypted = true.",
      source: "rds CreateDBInstanceMessage.KmsKeyId",
      assumes: "RDS does not ignore the key",
    },
    {
      id: "db-timezone",
      when: all(IS_NEW, OPEN_SOURCE, set("timezone")),
      at: "timezone",
      why: "Only SQL Server and Db2 take a time zone here.",
      fix: "Set the time zone in a parameter group.",
      source: "rds CreateDBInstanceMessage.Timezone",
    },
    {
      id: "db-replica-backups",
      when: all(
        IS_NEW,
        via(
          "replicate_source_db",
          "aws_db_instance",
          all(is("engine", "mysql", "mariadb"), is("backup_retention_period", 0)),
        ),
      ),
      at: "replicate_source_db",
      why: "The source of a read replica needs automated backups.",
      fix: "Set backup_retention_period to 1 or more on the source.",
      source: "rds CreateDBInstanceMessage.BackupRetentionPeriod",
    },
  ]),
  ...rowsFor("aws_rds_cluster", [
    ...sharedRows("cluster", "CreateDBClusterMessage", {
      backup: "preferred_backup_window",
      maintenance: "preferred_maintenance_window",
      user: "master_username",
      password: "master_password",
    }),
    familyRow("cluster-family", "db_cluster_parameter_group_name", "aws_rds_cluster_parameter_group"),
    {
      id: "cluster-class",
      when: all(IS_NEW, IS_MULTI_AZ_CLUSTER, unset("db_cluster_instance_class")),
      at: "db_cluster_instance_class",
      why: "The engines mysql and postgres make a Multi-AZ cluster, which needs an instance class.",
      fix: "Set db_cluster_instance_class, or use aurora-mysql or aurora-postgresql.",
      source: "rds CreateDBClusterMessage.DBClusterInstanceClass",
    },
    {
      id: "cluster-storage",
      when: all(IS_FRESH_CLUSTER, IS_MULTI_AZ_CLUSTER, unset("allocated_storage")),
      at: "allocated_storage",
      why: "A Multi-AZ cluster needs a size for its storage.",
      fix: "Set allocated_storage.",
      source: "rds CreateDBClusterMessage.AllocatedStorage",
    },
    {
      id: "cluster-aurora-class",
      when: all(IS_NEW, IS_AURORA, set("db_cluster_instance_class")),
      at: "db_cluster_instance_class",
      why: "An Aurora cluster has no instance class of its own.",
      fix: "Set instance_class on each aws_rds_cluster_instance.",
      source: "cfn-lint E3693",
    },
    {
      id: "cluster-aurora-storage",
      when: all(IS_AURORA, isNot("storage_type", "aurora", "aurora-iopt1")),
      at: "storage_type",
      why: "Aurora's types of storage are aurora and aurora-iopt1.",
      fix: "Remove storage_type.",
      source: "cfn-lint E3693",
    },
    {
      id: "cluster-database",
      when: all(IS_NEW, mismatches("database_name", /^[A-Za-z]\w{0,63}$/)),
      at: "database_name",
      why: "A database's name must start with a letter, and can hold up to 64 letters, digits and underscores.",
      fix: "Use underscores in place of hyphens.",
      source: "rds CreateDBClusterMessage.DatabaseName",
    },
    {
      id: "cluster-backtrack",
      when: all(above("backtrack_window", 0), isNot("engine", "aurora", "aurora-mysql")),
      at: "backtrack_window",
      why: "Only Aurora MySQL can backtrack.",
      fix: "Remove backtrack_window.",
      source: "rds CreateDBClusterMessage.BacktrackWindow",
    },
    {
      id: "cluster-zones",
      when: all(
        IS_NEW,
        count("availability_zones", (length) => length > 3),
      ),
      at: "availability_zones",
      why: "A cluster takes at most three availability zones.",
      fix: "Give three zones, or remove the argument.",
      source: "rds CreateDBClusterMessage.AvailabilityZones",
    },
    {
      id: "cluster-no-password",
      when: all(
        IS_FRESH_CLUSTER,
        unset("master_password", "master_password_wo_version"),
        off("manage_master_user_password"),
      ),
      at: "master_password",
      why: "A new cluster needs a master password.",
      fix: "Set manage_master_user_password = true, or set a password.",
      message: "The parameter MasterUserPassword must be provided and must not be blank.",
      source: "moto rds/models.py",
    },
  ]),
  ...rowsFor("aws_rds_cluster_instance", [
    { ...MONITORING_ROLE, id: "member-monitoring-role" },
    {
      id: "member-not-aurora",
      when: all(IS_NEW, any(IS_MULTI_AZ_CLUSTER, via("cluster_identifier", "aws_rds_cluster", IS_MULTI_AZ_CLUSTER))),
      at: "cluster_identifier",
      why: "A Multi-AZ cluster makes its own instances. You can add instances only to an Aurora cluster.",
      fix: "Remove this resource, or use aurora-mysql or aurora-postgresql as the engine.",
      source: "https://github.com/cloudposse/terraform-aws-rds-cluster/issues/148",
    },
    {
      id: "member-serverless",
      when: all(
        is("instance_class", "db.serverless"),
        via("cluster_identifier", "aws_rds_cluster", lacks("serverlessv2_scaling_configuration")),
      ),
      at: "instance_class",
      why: "A serverless instance needs a range of capacity on its cluster.",
      fix: "Add serverlessv2_scaling_configuration to the cluster.",
      source: "rds ServerlessV2ScalingConfiguration",
      assumes: "RDS has no default range",
    },
  ]),
  ...rowsFor("aws_db_subnet_group", [
    {
      id: "db-subnet-zones",
      when: any(
        count("subnet_ids", (length) => length === 1),
        inOneZone("subnet_ids"),
      ),
      at: "subnet_ids",
      why: "A DB subnet group needs subnets in at least two availability zones.",
      fix: "Add a subnet in another zone.",
      source: "rds CreateDBSubnetGroup",
      assumes: "it is not in a Local Zone",
    },
  ]),
];
