import {
  ALWAYS,
  above,
  all,
  any,
  ask,
  count,
  has,
  IS_NEW,
  is,
  isNot,
  lacks,
  matches,
  mismatches,
  not,
  numbers,
  off,
  on,
  repeats,
  set,
  unset,
} from "../conditions.js";
import { type Constraint, type Row, rowsFor } from "../constraint.js";
import { compareVersions, numberOf, versionOf } from "../field.js";

/** The parameter group is for another engine or major version. Families are called redis6.x, redis7 or valkey8. */
const OTHER_CACHE_FAMILY = ask(["parameter_group_name", "engine", "engine_version"], (group, engine, version) => {
  if (!group.isSet) return group.isSet;
  const builtIn = typeof group.value === "string" ? /^default\.(.+)/.exec(group.value)?.[1] : undefined;
  const family = builtIn ?? group.target("aws_elasticache_parameter_group")?.get("family").value;
  const [, name, major] = /^(redis|valkey|memcached)(\d+)/.exec(String(family)) ?? [];
  if (!name) return undefined;
  const isOtherEngine = typeof engine.value === "string" && engine.value.toLowerCase() !== name;
  return isOtherEngine || compareVersions([Number(major)], versionOf(version.value)) !== 0;
});
const CACHE_FAMILY = {
  when: OTHER_CACHE_FAMILY,
  at: "parameter_group_name",
  why: "The parameter group's family is for another engine or major version.",
  fix: "Use a parameter group whose family matches engine and engine_version.",
  source: "https://github.com/hashicorp/terraform/pull/11269",
};

const HAS_CAPACITY = any(above("read_capacity", 0), above("write_capacity", 0));

function projectionRows(prefix: string, each: string): Row[] {
  return [
    {
      id: `${prefix}-include`,
      each,
      when: all(is("projection_type", "INCLUDE"), unset("non_key_attributes")),
      at: "non_key_attributes",
      why: "The projection INCLUDE needs the attributes to include.",
      fix: "Set non_key_attributes, or use KEYS_ONLY.",
      source: "dynamodb Projection.ProjectionType",
    },
    {
      id: `${prefix}-extra`,
      each,
      when: all(isNot("projection_type", "INCLUDE"), set("non_key_attributes")),
      at: "non_key_attributes",
      why: "Only the projection INCLUDE takes a list of attributes.",
      fix: "Remove non_key_attributes, or use INCLUDE.",
      source: "dynamodb Projection.ProjectionType",
      assumes: "DynamoDB does not ignore the list",
    },
  ];
}

const ZONE_AWARE = on("cluster_config.zone_awareness_enabled");
const SUBNETS_FOR_ZONES = ask(
  ["vpc_options.subnet_ids", "cluster_config.zone_awareness_config.availability_zone_count"],
  (subnets, zones) => {
    const [given, wanted] = [subnets.items()?.length, numberOf(zones.value ?? 2)];
    return given === undefined || wanted === undefined ? undefined : given > 0 && given !== wanted;
  },
);

export const DATA_STORES: readonly Constraint[] = [
  ...rowsFor("aws_elasticache_replication_group", [
    { ...CACHE_FAMILY, id: "cache-group-family" },
    {
      id: "cache-token",
      when: all(IS_NEW, set("auth_token"), off("transit_encryption_enabled"), unset("global_replication_group_id")),
      at: "transit_encryption_enabled",
      why: "An auth token needs encryption in transit.",
      fix: "Set transit_encryption_enabled = true.",
      source: "elasticache CreateReplicationGroupMessage.AuthToken",
    },
    {
      id: "cache-failover",
      when: all(
        IS_NEW,
        on("automatic_failover_enabled"),
        unset(
          "num_cache_clusters",
          "num_node_groups",
          "replicas_per_node_group",
          "global_replication_group_id",
          "cluster_mode",
          "parameter_group_name",
        ),
        lacks("node_group_configuration"),
      ),
      at: "num_cache_clusters",
      why: "Automatic failover needs at least two nodes, and the default is one.",
      fix: "Set num_cache_clusters = 2.",
      source: "elasticache CreateReplicationGroupMessage.NumCacheClusters",
    },
    {
      id: "cache-shards",
      when: all(above("num_node_groups", 1), off("automatic_failover_enabled")),
      at: "automatic_failover_enabled",
      why: "A group with several shards needs automatic failover.",
      fix: "Set automatic_failover_enabled = true.",
      source: "elasticache CreateReplicationGroupMessage.AutomaticFailoverEnabled",
    },
    {
      id: "cache-shards-parameters",
      when: all(IS_NEW, above("num_node_groups", 1), matches("parameter_group_name", /^default\.[a-z]+[\d.x]+$/)),
      at: "parameter_group_name",
      why: "Several shards need a parameter group with cluster mode on.",
      fix: "Add .cluster.on to the name of the default group.",
      source: "elasticache CreateReplicationGroupMessage.CacheParameterGroupName",
      assumes: "the provider does not choose the other group itself",
    },
    {
      id: "cache-nodes",
      when: all(IS_NEW, above("num_cache_clusters", 6)),
      at: "num_cache_clusters",
      why: "A group with one shard can have at most six nodes.",
      fix: "Use fewer nodes, or several shards.",
      source: "elasticache CreateReplicationGroupMessage.NumCacheClusters",
    },
    {
      id: "cache-zones",
      when: all(
        IS_NEW,
        ask(["preferred_cache_cluster_azs", "num_cache_clusters"], (zones, nodes) => {
          const given = zones.items()?.length;
          return given !== undefined && given > 0 && given !== (numberOf(nodes.value) ?? given);
        }),
      ),
      at: "preferred_cache_cluster_azs",
      why: "The list must have one availability zone for each node.",
      fix: "Make the list as long as num_cache_clusters.",
      source: "elasticache CreateReplicationGroupMessage.PreferredCacheClusterAZs",
    },
    {
      id: "cache-tiering",
      when: all(IS_NEW, on("data_tiering_enabled"), mismatches("node_type", /^cache\.r\dgd\./)),
      at: "data_tiering_enabled",
      why: "Data tiering needs nodes with local storage, such as cache.r6gd.",
      fix: "Remove data_tiering_enabled, or change node_type.",
      source: "elasticache CreateReplicationGroupMessage.DataTieringEnabled",
    },
  ]),
  ...rowsFor("aws_elasticache_cluster", [
    { ...CACHE_FAMILY, id: "cache-cluster-family" },
    {
      id: "memcached-snapshots",
      when: all(is("engine", "memcached"), above("snapshot_retention_limit", 0)),
      at: "snapshot_retention_limit",
      why: "Memcached has no snapshots.",
      fix: "Remove snapshot_retention_limit.",
      source: "elasticache CreateCacheClusterMessage.SnapshotRetentionLimit",
    },
  ]),
  ...rowsFor("aws_dynamodb_table", [
    ...projectionRows("global-index", "global_secondary_index"),
    ...projectionRows("local-index", "local_secondary_index"),
    {
      id: "table-no-capacity",
      when: all(
        IS_NEW,
        set("hash_key"),
        is("billing_mode", "PROVISIONED"),
        unset("restore_source_name", "restore_source_table_arn"),
        not(all(above("read_capacity", 0), above("write_capacity", 0))),
      ),
      at: "billing_mode",
      why: "The billing mode PROVISIONED, which is the default, needs read_capacity and write_capacity.",
      fix: 'Set both, or set billing_mode = "PAY_PER_REQUEST".',
      message: "ReadCapacityUnits and WriteCapacityUnits must both be specified when BillingMode is PROVISIONED",
      source: "dynamodb CreateTableInput.ProvisionedThroughput",
    },
    {
      id: "table-index-capacity",
      each: "global_secondary_index",
      when: all(IS_NEW, is("/billing_mode", "PROVISIONED"), not(HAS_CAPACITY)),
      at: "read_capacity",
      why: "Each global index of a provisioned table needs its own capacity.",
      fix: "Set read_capacity and write_capacity on the index.",
      source: "dynamodb GlobalSecondaryIndex.ProvisionedThroughput",
    },
    {
      id: "table-local-index",
      when: all(IS_NEW, set("hash_key"), has("local_secondary_index"), unset("range_key")),
      at: "range_key",
      why: "A local index needs a table that has a sort key.",
      fix: "Give the table a range_key, or use a global index.",
      source: "dynamodb CreateTableInput.LocalSecondaryIndexes",
      assumes: "DynamoDB still demands this",
    },
    {
      id: "table-local-indexes",
      when: count("local_secondary_index", (length) => length > 5),
      at: "local_secondary_index",
      why: "A table can have at most five local indexes.",
      fix: "Make some of them global.",
      source: "dynamodb CreateTableInput.LocalSecondaryIndexes",
    },
    {
      id: "table-index-names",
      when: repeats("global_secondary_index", "name"),
      at: "global_secondary_index",
      why: "Each index of a table must have a different name.",
      fix: "Rename one of the indexes.",
      source: "dynamodb GlobalSecondaryIndex.IndexName",
    },
  ]),
  ...rowsFor(
    ["aws_opensearch_domain", "aws_elasticsearch_domain"],
    [
      {
        id: "search-zone-subnets",
        when: all(ZONE_AWARE, SUBNETS_FOR_ZONES),
        at: "vpc_options.subnet_ids",
        why: "With zone awareness, a domain needs one subnet for each zone, and the default is two zones.",
        fix: "Give as many subnets as availability_zone_count.",
        source: "opensearch VPCOptions.SubnetIds",
      },
      {
        id: "search-one-subnet",
        when: all(
          not(ZONE_AWARE),
          count("vpc_options.subnet_ids", (length) => length > 1),
        ),
        at: "vpc_options.subnet_ids",
        why: "Without zone awareness, a domain is in one zone, and can have only one subnet.",
        fix: "Give one subnet, or set zone_awareness_enabled = true.",
        source: "opensearch VPCOptions.SubnetIds",
      },
      {
        id: "search-zone-nodes",
        when: all(ZONE_AWARE, is("cluster_config.instance_count", 1)),
        at: "cluster_config.instance_count",
        why: "Zone awareness needs more than one data node, and the default is one.",
        fix: "Set instance_count to a multiple of the number of zones.",
        source: "opensearch ClusterConfig.InstanceCount",
      },
      {
        id: "search-masters",
        when: all(on("cluster_config.dedicated_master_enabled"), is("cluster_config.dedicated_master_count", 1)),
        at: "cluster_config.dedicated_master_count",
        why: "A domain cannot have just one dedicated master.",
        fix: "Use three.",
        source: "opensearch ClusterConfig.DedicatedMasterCount",
      },
      {
        id: "search-access-control",
        when: all(
          IS_NEW,
          on("advanced_security_options.enabled"),
          any(
            off("encrypt_at_rest.enabled"),
            off("node_to_node_encryption.enabled"),
            is("domain_endpoint_options.enforce_https", false),
          ),
        ),
        at: "advanced_security_options",
        why: "Fine-grained access control needs encryption at rest, encryption between nodes, and HTTPS.",
        fix: "Enable encrypt_at_rest, node_to_node_encryption and enforce_https.",
        source: "opensearch AdvancedSecurityOptionsInput",
        assumes: "OpenSearch does not turn them on itself",
      },
    ],
  ),
  ...rowsFor("aws_efs_file_system", [
    {
      id: "efs-throughput",
      when: all(is("throughput_mode", "provisioned"), not(above("provisioned_throughput_in_mibps", 0))),
      at: "provisioned_throughput_in_mibps",
      why: "The throughput mode provisioned needs a throughput.",
      fix: 'Set provisioned_throughput_in_mibps, or use "elastic".',
      source: "efs CreateFileSystemRequest.ThroughputMode",
    },
    {
      id: "efs-key",
      when: all(IS_NEW, set("kms_key_id"), off("encrypted")),
      at: "encrypted",
      why: "A file system with a KMS key must be encrypted.",
      fix: "Set encrypted = true.",
      source: "efs CreateFileSystemRequest.KmsKeyId",
    },
    {
      id: "efs-max-io",
      when: all(is("performance_mode", "maxIO"), set("availability_zone_name")),
      at: "performance_mode",
      why: "The mode maxIO does not work in a single zone.",
      fix: 'Use "generalPurpose".',
      source: "efs CreateFileSystemRequest.PerformanceMode",
    },
  ]),
  ...rowsFor("aws_efs_mount_target", [
    {
      id: "efs-two-targets",
      when: ALWAYS,
      same: ["file_system_id", "subnet_id"],
      at: "subnet_id",
      why: "A file system can have only one mount target in each availability zone.",
      fix: "Use a subnet in another zone.",
      source: "efs CreateMountTarget",
    },
  ]),
  ...rowsFor("aws_msk_cluster", [
    {
      id: "kafka-brokers",
      when: ask(["number_of_broker_nodes", "broker_node_group_info.client_subnets"], (brokers, subnets) => {
        const [nodes, zones] = [numberOf(brokers.value), subnets.items()?.length];
        return nodes && zones ? nodes % zones !== 0 : undefined;
      }),
      at: "number_of_broker_nodes",
      why: "The number of brokers must be a multiple of the number of subnets.",
      fix: "Change the number of brokers or of subnets.",
      source: "kafka BrokerNodeGroupInfo.ClientSubnets",
      assumes: "MSK still needs the same number of brokers in each subnet",
    },
  ]),
  ...rowsFor("aws_backup_plan", [
    {
      id: "backup-cold",
      each: "rule.lifecycle",
      when: numbers(["cold_storage_after", "delete_after"], (cold, end) => cold > 0 && end > 0 && end < cold + 90),
      at: "delete_after",
      why: "A backup must stay in cold storage for at least 90 days.",
      fix: "Set delete_after to at least cold_storage_after + 90.",
      source: "backup Lifecycle.DeleteAfterDays",
    },
  ]),
];
