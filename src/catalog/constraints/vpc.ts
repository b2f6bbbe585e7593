import {
  ALWAYS,
  above,
  across,
  all,
  any,
  ask,
  exceeds,
  is,
  isNot,
  mismatches,
  not,
  off,
  on,
  outside,
  repeats,
  set,
  unset,
  via,
} from "../conditions.js";
import { type Constraint, type Row, rowsFor, SAME_QUOTA } from "../constraint.js";
import { areApart } from "./placement.js";

const GROUP_TEXT = /^[a-zA-Z0-9 ._\-:/()#,@[\]+=&;{}!$*]*$/;
const GROUP_CHARACTERS = "letters, digits, spaces and ._-:/()#,@[]+=&;{}!$*";

/** What holds for a rule of a security group, in each of the ways to write one. */
function groupRules(prefix: string, protocol: string, each?: string): Row[] {
  const isIcmp = is(protocol, "icmp", "1", "icmpv6", "58");
  const hasPorts = is(protocol, "tcp", "udp", "6", "17");
  const rows: Row[] = [
    {
      id: "icmp-range",
      when: all(isIcmp, any(above("from_port", 255), above("to_port", 255))),
      at: "to_port",
      why: "With ICMP, from_port is the type and to_port is the code, and neither can be above 255.",
      fix: "Set both to -1 to allow all of ICMP.",
      source: "ec2 IpPermission.ToPort",
    },
    {
      id: "icmp-code",
      when: all(isIcmp, is("from_port", -1), above("to_port", 0)),
      at: "to_port",
      why: "A rule for all ICMP types must also be for all codes.",
      fix: "Set to_port = -1.",
      source: "ec2 IpPermission.ToPort",
    },
    {
      id: "ports",
      when: all(
        hasPorts,
        any(exceeds("from_port", "to_port"), outside("from_port", 0, 65535), outside("to_port", 0, 65535)),
      ),
      at: "to_port",
      why: "TCP and UDP need a range of ports within 0 to 65535, with from_port as its start and to_port as its end.",
      fix: "Give the lower port first. For all ports, use 0 and 65535.",
      source: "ec2 IpPermission.FromPort",
      assumes: "EC2 does not correct the range",
    },
    {
      id: "description",
      when: mismatches("description", GROUP_TEXT),
      at: "description",
      why: `A rule's description can hold only ${GROUP_CHARACTERS}`,
      fix: "Remove the other characters, such as an apostrophe or >.",
      source: "ec2 IpRange.Description",
    },
  ];
  return rows.map((row) => ({ ...row, id: `${prefix}-${row.id}`, each }));
}

const SAME_RULE = {
  when: ALWAYS,
  why: "A security group cannot have the same rule twice, even with another description.",
  fix: "Remove one of the two rules.",
  message: "InvalidPermission.Duplicate",
  source: "https://github.com/terraform-aws-modules/terraform-aws-security-group/issues/351",
};
const RULE_KEY = ["security_group_id", "type", "protocol", "from_port", "to_port"];
const VPC_RULE_KEY = ["security_group_id", "ip_protocol", "from_port", "to_port"];

const ROUTE_TARGETS = [
  "gateway_id",
  "nat_gateway_id",
  "transit_gateway_id",
  "vpc_peering_connection_id",
  "vpc_endpoint_id",
  "network_interface_id",
  "egress_only_gateway_id",
  "carrier_gateway_id",
  "local_gateway_id",
  "core_network_arn",
];
const IS_GATEWAY = any(is("vpc_endpoint_type", "Gateway"), unset("vpc_endpoint_type"));

export const VPC: readonly Constraint[] = [
  ...rowsFor("aws_security_group", [
    {
      id: "group-description",
      when: mismatches("description", GROUP_TEXT),
      at: "description",
      why: `A security group's description can hold only ${GROUP_CHARACTERS}`,
      fix: "Remove the other characters, such as an apostrophe or >.",
      source: "ec2 CreateSecurityGroupRequest.Description",
    },
    {
      id: "group-name",
      when: mismatches("name", GROUP_TEXT),
      at: "name",
      why: `A security group's name can hold only ${GROUP_CHARACTERS}`,
      fix: "Remove the other characters.",
      source: "ec2 CreateSecurityGroupRequest.GroupName",
    },
    ...groupRules("ingress", "protocol", "ingress").filter(({ id }) => id !== "ingress-description"),
    ...groupRules("egress", "protocol", "egress").filter(({ id }) => id !== "egress-description"),
  ]),
  ...rowsFor("aws_security_group_rule", [
    ...groupRules("rule", "protocol").filter(({ id }) => id !== "rule-description"),
    { ...SAME_RULE, id: "rule-twice", same: [...RULE_KEY, "cidr_blocks"], at: "cidr_blocks" },
    {
      ...SAME_RULE,
      id: "rule-twice-for-group",
      same: [...RULE_KEY, "source_security_group_id"],
      at: "source_security_group_id",
    },
  ]),
  ...rowsFor(
    ["aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"],
    [
      ...groupRules("vpc-rule", "ip_protocol"),
      {
        id: "vpc-rule-no-ports",
        when: all(is("ip_protocol", "tcp", "udp", "6", "17"), any(unset("from_port"), unset("to_port"))),
        at: "from_port",
        why: "A rule for TCP or UDP needs a range of ports.",
        fix: "Set from_port and to_port.",
        source: "ec2 IpPermission.IpProtocol",
      },
      { ...SAME_RULE, id: "vpc-rule-twice", same: [...VPC_RULE_KEY, "cidr_ipv4"], at: "cidr_ipv4" },
      {
        ...SAME_RULE,
        id: "vpc-rule-twice-for-group",
        same: [...VPC_RULE_KEY, "referenced_security_group_id"],
        at: "referenced_security_group_id",
      },
    ],
  ),
  ...rowsFor("aws_route_table", [
    {
      id: "route-targets",
      each: "route",
      when: ask(ROUTE_TARGETS, (...targets) => targets.filter(({ isSet }) => isSet).length > 1),
      at: "",
      why: "A route must have exactly one target, such as gateway_id or nat_gateway_id.",
      fix: "Keep one target, and set the others to null.",
      source: "ec2 CreateRoute",
    },
    {
      id: "route-no-target",
      each: "route",
      when: unset(...ROUTE_TARGETS),
      at: "",
      why: "A route needs a target, such as gateway_id or nat_gateway_id.",
      fix: "Give the route a target.",
      source: "ec2 CreateRoute",
    },
    {
      id: "route-destinations",
      when: repeats("route", "cidr_block"),
      at: "route",
      why: "A route table can have only one route for each destination.",
      fix: "Remove one of the routes with the same cidr_block.",
      message: "The route identified by ... already exists",
      source: "moto ec2/exceptions.py",
    },
  ]),
  ...rowsFor("aws_route", [
    {
      id: "route-twice",
      when: ALWAYS,
      same: ["route_table_id", "destination_cidr_block"],
      at: "destination_cidr_block",
      why: "A route table can have only one route for each destination.",
      fix: "Remove one of the routes, or put it in another table.",
      message: "The route identified by ... already exists",
      source: "moto ec2/exceptions.py",
    },
    {
      id: "route-other-vpc",
      when: across(["gateway_id", "route_table_id", "aws_route_table", "vpc_id"], (gateway, vpc) =>
        areApart(gateway.target("aws_internet_gateway")?.get("vpc_id"), vpc),
      ),
      at: "gateway_id",
      why: "The internet gateway and the route table are in different VPCs.",
      fix: "Use the gateway of the table's VPC.",
      source: "ec2 CreateRouteRequest.GatewayId",
    },
  ]),
  ...rowsFor("aws_route_table_association", [
    {
      id: "subnet-two-tables",
      when: ALWAYS,
      same: ["subnet_id"],
      at: "subnet_id",
      why: "A subnet can be associated with only one route table.",
      fix: "Remove one of the associations, or correct its subnet.",
      message: "Resource ... is already associated.",
      source: "cfn-lint E3022",
    },
  ]),
  ...rowsFor("aws_internet_gateway", [
    {
      id: "two-gateways",
      when: ALWAYS,
      same: ["vpc_id"],
      at: "vpc_id",
      why: "A VPC can have only one internet gateway.",
      fix: "Remove one of the gateways.",
      source: "ec2 AttachInternetGateway",
      assumes: SAME_QUOTA,
    },
  ]),
  ...rowsFor("aws_nat_gateway", [
    {
      id: "nat-private-address",
      when: all(is("connectivity_type", "private"), set("allocation_id")),
      at: "allocation_id",
      why: "A private NAT gateway cannot have an Elastic IP address.",
      fix: "Remove allocation_id, or make the gateway public.",
      source: "ec2 CreateNatGatewayRequest.AllocationId",
    },
    {
      id: "nat-public-address",
      when: all(not(is("connectivity_type", "private")), set("subnet_id"), unset("allocation_id")),
      at: "allocation_id",
      why: "A public NAT gateway in a subnet needs an Elastic IP address.",
      fix: "Set allocation_id to the id of an aws_eip.",
      source: "ec2 CreateNatGateway",
      assumes: "EC2 does not choose an address itself",
    },
    {
      id: "nat-shared-address",
      when: ALWAYS,
      same: ["allocation_id"],
      at: "allocation_id",
      why: "Only one NAT gateway can use an Elastic IP address.",
      fix: "Give each gateway its own aws_eip.",
      source: "ec2 CreateNatGatewayRequest.AllocationId",
    },
  ]),
  ...rowsFor("aws_vpc_endpoint", [
    {
      id: "endpoint-gateway-subnets",
      when: all(IS_GATEWAY, set("subnet_ids", "security_group_ids")),
      at: "vpc_endpoint_type",
      why: "A Gateway endpoint, which is the default type, cannot have subnets or security groups.",
      fix: 'Set vpc_endpoint_type = "Interface", or use route_table_ids.',
      source: "ec2 CreateVpcEndpointRequest.SubnetIds",
    },
    {
      id: "endpoint-gateway-dns",
      when: all(IS_GATEWAY, on("private_dns_enabled")),
      at: "private_dns_enabled",
      why: "Private DNS is only for Interface endpoints, and the default type is Gateway.",
      fix: 'Set vpc_endpoint_type = "Interface", or remove private_dns_enabled.',
      source: "ec2 CreateVpcEndpointRequest.PrivateDnsEnabled",
    },
    {
      id: "endpoint-interface-tables",
      when: all(is("vpc_endpoint_type", "Interface"), set("route_table_ids")),
      at: "route_table_ids",
      why: "Route tables are only for Gateway endpoints.",
      fix: "Use subnet_ids in place of route_table_ids.",
      source: "ec2 CreateVpcEndpointRequest.RouteTableIds",
    },
    {
      id: "endpoint-vpc-dns",
      when: all(
        on("private_dns_enabled"),
        via("vpc_id", "aws_vpc", any(off("enable_dns_hostnames"), is("enable_dns_support", false))),
      ),
      at: "private_dns_enabled",
      why: "Private DNS needs a VPC with both DNS support and DNS host names.",
      fix: "Set enable_dns_hostnames = true and enable_dns_support = true on the VPC.",
      source: "ec2 CreateVpcEndpointRequest.PrivateDnsEnabled",
    },
  ]),
  ...rowsFor("aws_network_acl_rule", [
    {
      id: "acl-rule-number",
      when: outside("rule_number", 1, 32766),
      at: "rule_number",
      why: "A rule's number must be from 1 to 32766.",
      fix: "Use a lower number.",
      source: "ec2 CreateNetworkAclEntryRequest.RuleNumber",
    },
    {
      id: "acl-rule-twice",
      when: ALWAYS,
      same: ["network_acl_id", "egress", "rule_number"],
      at: "rule_number",
      why: "Each rule of a network ACL must have a different number, in each direction.",
      fix: "Give one of the rules another number.",
      message: "The network acl entry identified by ... already exists.",
      source: "moto ec2/exceptions.py",
    },
  ]),
  ...rowsFor("aws_flow_log", [
    {
      id: "flow-log-role",
      when: all(is("log_destination_type", "cloud-watch-logs"), unset("iam_role_arn")),
      at: "iam_role_arn",
      why: "A flow log needs a role to write to CloudWatch Logs, which is the default destination.",
      fix: 'Set iam_role_arn, or set log_destination_type = "s3" for a bucket.',
      source: "ec2 CreateFlowLogsRequest.DeliverLogsPermissionArn",
    },
    {
      id: "flow-log-traffic",
      when: all(set("vpc_id", "subnet_id", "eni_id"), unset("traffic_type")),
      at: "traffic_type",
      why: "A flow log of a VPC, a subnet or an interface needs a type of traffic.",
      fix: 'Set traffic_type = "ALL".',
      source: "ec2 CreateFlowLogsRequest.TrafficType",
    },
    {
      id: "flow-log-interval",
      when: all(set("transit_gateway_id", "transit_gateway_attachment_id"), isNot("max_aggregation_interval", 60)),
      at: "max_aggregation_interval",
      why: "A flow log of a transit gateway must have an interval of 60 seconds, and the provider's default is 600.",
      fix: "Set max_aggregation_interval = 60.",
      source: "ec2 CreateFlowLogsRequest.MaxAggregationInterval",
    },
  ]),
];
