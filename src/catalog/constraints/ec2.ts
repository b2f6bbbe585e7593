import type { Value } from "../../value/value.js";
import {
  ALWAYS,
  above,
  across,
  all,
  any,
  changed,
  comesFrom,
  exceeds,
  has,
  IS_NEW,
  is,
  lacks,
  matches,
  mismatches,
  outside,
  set,
  some,
  type Test,
  unset,
  via,
} from "../conditions.js";
import { type Constraint, type Row, rowsFor, SAME_QUOTA } from "../constraint.js";
import type { Field, Truth } from "../field.js";

import { groupsElsewhere } from "./placement.js";

/** In GiB. */
const VOLUME_SIZES = {
  gp2: [1, 16384],
  gp3: [1, 65536],
  io1: [4, 16384],
  io2: [4, 65536],
  st1: [125, 16384],
  sc1: [125, 16384],
  standard: [1, 1024],
} as const;
const VOLUME_IOPS = { gp3: [3000, 80000], io1: [100, 64000], io2: [100, 256000] } as const;

/** What holds for an EBS volume, whether it is a resource or a block. */
function volumeRows(prefix: string, [type, size]: readonly [string, string], each?: string): Row[] {
  const sizes = Object.entries(VOLUME_SIZES).map(([name, [least, most]]) =>
    all(is(type, name), outside(size, least, most)),
  );
  const rates = Object.entries(VOLUME_IOPS).map(([name, [, most]]) => all(is(type, name), above("iops", most)));
  return [
    {
      id: `${prefix}-size`,
      each,
      when: any(...sizes),
      at: size,
      why: "The allowed sizes in GiB are 1 to 1,024 for standard, 125 to 16,384 for st1 and sc1, 1 to 16,384 for gp2, 4 to 16,384 for io1, and up to 65,536 for gp3 and io2.",
      fix: "Change the size or the type of the volume.",
      source: "ec2 CreateVolumeRequest.Size",
    },
    {
      id: `${prefix}-iops`,
      each,
      when: any(...rates),
      at: "iops",
      why: "The limit on IOPS is 80,000 for gp3, 64,000 for io1 and 256,000 for io2.",
      fix: "Lower iops, or change the type of the volume.",
      source: "ec2 CreateVolumeRequest.Iops",
      assumes: SAME_QUOTA,
    },
  ];
}

function templateOf(test: Test): Test {
  return any(
    via("launch_template.id", "aws_launch_template", test),
    via("launch_template.name", "aws_launch_template", test),
  );
}

/** It holds for the launch template of a group. A version that is given by its number may be an older one. */
export function withTemplate(test: Test): Test {
  return all(
    has("launch_template"),
    any(templateOf(all(IS_NEW, test)), all(is("launch_template.version", "$Latest"), templateOf(test))),
  );
}

export const GROUPS_BESIDE_INTERFACE: Test = all(
  has("network_interfaces"),
  set("vpc_security_group_ids", "security_group_names"),
);
const IS_SIMPLE = any(is("policy_type", "SimpleScaling"), unset("policy_type"));

export const EC2: readonly Constraint[] = [
  ...rowsFor("aws_ebs_volume", [
    ...volumeRows("volume", ["type", "size"]),
    {
      id: "volume-key",
      when: all(IS_NEW, set("kms_key_id"), is("encrypted", false)),
      at: "encrypted",
      why: "A volume with a KMS key must be encrypted.",
      fix: "Set encrypted = true.",
      source: "ec2 CreateVolumeRequest.KmsKeyId",
    },
  ]),
  ...rowsFor("aws_volume_attachment", [
    {
      id: "attachment-zone",
      when: any(
        across(["volume_id", "instance_id", "aws_instance", "availability_zone"], (volume, zone) =>
          inOtherZone(volume, zone.value),
        ),
        across(["volume_id", "instance_id", "aws_instance", "subnet_id"], (volume, subnet) =>
          inOtherZone(volume, subnet.target("aws_subnet")?.get("availability_zone").value),
        ),
      ),
      at: "volume_id",
      why: "A volume attaches only to an instance in its own availability zone.",
      fix: "Set the volume's availability_zone to that of the instance.",
      source: "ec2 AttachVolumeRequest.VolumeId",
    },
    {
      id: "attachment-device",
      when: ALWAYS,
      same: ["instance_id", "device_name"],
      at: "device_name",
      why: "Each volume of an instance must have a different device name.",
      fix: "Use another device name, such as the next letter.",
      source: "ec2 AttachVolumeRequest.Device",
      assumes: "the other volume is still attached",
    },
  ]),
  ...rowsFor("aws_instance", [
    ...volumeRows("instance-root", ["volume_type", "volume_size"], "root_block_device"),
    ...volumeRows("instance-volume", ["volume_type", "volume_size"], "ebs_block_device"),
    {
      id: "instance-boot-type",
      when: is("root_block_device.volume_type", "st1", "sc1"),
      at: "root_block_device.volume_type",
      why: "An instance cannot boot from a volume of type st1 or sc1.",
      fix: "Use gp3.",
      source: "ec2 CreateVolumeRequest.VolumeType",
    },
    {
      id: "instance-group-ids",
      when: all(
        IS_NEW,
        unset("subnet_id"),
        some("security_groups", any(matches("", /^sg-[0-9a-f]+$/), comesFrom("", "aws_security_group", "id"))),
      ),
      at: "security_groups",
      why: "With no subnet_id, security_groups takes the names of groups, and not their ids.",
      fix: "Use vpc_security_group_ids.",
      source: "ec2 RunInstancesRequest.SecurityGroups",
    },
    {
      id: "instance-group-vpc",
      when: groupsElsewhere("vpc_security_group_ids", "subnet_id"),
      at: "vpc_security_group_ids",
      why: "One of its security groups and its subnet are in different VPCs. A group with no vpc_id is created in the default VPC.",
      fix: "Set the group's vpc_id to the VPC of the subnet.",
      source: "ec2 RunInstancesRequest.SecurityGroupIds",
      assumes: "the group is not shared with that VPC",
    },
  ]),
  ...rowsFor("aws_launch_template", [
    ...volumeRows("template-volume", ["volume_type", "volume_size"], "block_device_mappings.ebs"),
    {
      id: "template-user-data",
      when: mismatches("user_data", /^[A-Za-z0-9+/=_\s-]*$/),
      at: "user_data",
      isSecret: true,
      why: "A launch template takes its user data in base64, and the provider does not encode it.",
      fix: "Wrap the value in base64encode(), or use filebase64().",
      source: "ec2 RequestLaunchTemplateData.UserData",
    },
  ]),
  ...rowsFor("aws_autoscaling_group", [
    {
      id: "group-template-groups",
      when: withTemplate(GROUPS_BESIDE_INTERFACE),
      at: "launch_template",
      why: "Its launch template has both network_interfaces and security groups of its own.",
      fix: "In the template, move the groups to security_groups inside network_interfaces.",
      source: "ec2 RequestLaunchTemplateData.SecurityGroupIds",
    },
    {
      id: "group-template-image",
      when: withTemplate(unset("image_id")),
      at: "launch_template",
      why: "Its launch template has no image.",
      fix: "Set image_id in the template.",
      source: "autoscaling CreateAutoScalingGroupType.LaunchTemplate",
      assumes: "the group uses the version of the template that this plan makes",
    },
    {
      id: "group-sizes",
      when: exceeds("min_size", "max_size"),
      at: "min_size",
      why: "min_size cannot be above max_size.",
      fix: "Raise max_size, or lower min_size.",
      source: "autoscaling CreateAutoScalingGroupType.DesiredCapacity",
    },
    {
      id: "group-desired",
      when: all(
        changed("desired_capacity"),
        above("desired_capacity", 0),
        any(exceeds("desired_capacity", "max_size"), exceeds("min_size", "desired_capacity")),
      ),
      at: "desired_capacity",
      why: "The desired capacity must be from min_size to max_size.",
      fix: "Change desired_capacity or the limits.",
      source: "autoscaling CreateAutoScalingGroupType.DesiredCapacity",
    },
    {
      id: "group-no-zone",
      when: all(IS_NEW, unset("vpc_zone_identifier", "availability_zones"), withTemplate(lacks("network_interfaces"))),
      at: "vpc_zone_identifier",
      why: "A group needs subnets or availability zones.",
      fix: "Set vpc_zone_identifier to the ids of its subnets.",
      message: "At least one Availability Zone or VPC Subnet is required.",
      source: "moto autoscaling/models.py",
    },
    {
      id: "group-lifetime",
      when: outside("max_instance_lifetime", 86400),
      at: "max_instance_lifetime",
      why: "The lifetime is in seconds, and must be 0 or at least 86,400.",
      fix: "Use at least one day.",
      source: "autoscaling CreateAutoScalingGroupType.MaxInstanceLifetime",
    },
  ]),
  ...rowsFor("aws_autoscaling_schedule", [
    {
      id: "schedule-recurrence",
      when: mismatches("recurrence", /^\s*\S+(\s+\S+){4}\s*$/),
      at: "recurrence",
      why: "A recurrence must be a Unix cron expression with five fields. EventBridge's form with six does not work here.",
      fix: 'Write it as "0 8 * * MON-FRI", with no year and no cron().',
      source: "autoscaling PutScheduledUpdateGroupActionType.Recurrence",
    },
  ]),
  ...rowsFor("aws_autoscaling_policy", [
    {
      id: "scaling-adjustment-type",
      when: all(any(IS_SIMPLE, is("policy_type", "StepScaling")), unset("adjustment_type")),
      at: "adjustment_type",
      why: "A simple or step policy needs a type of adjustment. The default policy_type is SimpleScaling.",
      fix: "Set adjustment_type, or set the policy_type that you mean.",
      source: "autoscaling PutScalingPolicyType.AdjustmentType",
    },
    {
      id: "scaling-target",
      when: all(is("policy_type", "TargetTrackingScaling"), lacks("target_tracking_configuration")),
      at: "target_tracking_configuration",
      why: "A target tracking policy needs its target.",
      fix: "Add a target_tracking_configuration block.",
      source: "autoscaling PutScalingPolicyType.TargetTrackingConfiguration",
    },
    {
      id: "scaling-label",
      each: "target_tracking_configuration.predefined_metric_specification",
      when: all(is("predefined_metric_type", "ALBRequestCountPerTarget"), unset("resource_label")),
      at: "resource_label",
      why: "ALBRequestCountPerTarget needs to know the target group.",
      fix: "Set resource_label to the arn_suffix of the load balancer, a slash, and the arn_suffix of the target group.",
      source: "autoscaling PutScalingPolicyType.TargetTrackingConfiguration",
    },
    {
      id: "scaling-step-bounds",
      each: "step_adjustment",
      when: unset("metric_interval_lower_bound", "metric_interval_upper_bound"),
      at: "metric_interval_lower_bound",
      why: "A step needs a lower or an upper bound.",
      fix: "Set metric_interval_lower_bound = 0 to scale out, or metric_interval_upper_bound = 0 to scale in.",
      source: "autoscaling StepAdjustment",
    },
  ]),
  ...rowsFor("aws_appautoscaling_policy", [
    {
      id: "app-scaling-type",
      when: all(is("policy_type", "StepScaling"), lacks("step_scaling_policy_configuration")),
      at: "policy_type",
      why: "A policy of type StepScaling, which is the default, needs step_scaling_policy_configuration.",
      fix: 'Set policy_type = "TargetTrackingScaling", or add the block.',
      source: "application-autoscaling PutScalingPolicyRequest.StepScalingPolicyConfiguration",
    },
  ]),
  ...rowsFor("aws_appautoscaling_target", [
    {
      id: "app-scaling-service",
      when: all(is("service_namespace", "ecs"), mismatches("resource_id", /^service\/[^/:]+\/[^/:]+$/)),
      at: "resource_id",
      why: "An ECS service must be written as service/CLUSTER/SERVICE, with names and not ARNs.",
      fix: "Use the name attributes of the cluster and the service. Their ids are ARNs.",
      source: "application-autoscaling RegisterScalableTargetRequest.ResourceId",
    },
  ]),
];

function inOtherZone(volume: Field, zone: Value | undefined): Truth {
  const own = volume.target("aws_ebs_volume")?.get("availability_zone").value;
  return typeof own === "string" && typeof zone === "string" ? own !== zone : undefined;
}
