import {
  ALWAYS,
  all,
  any,
  ask,
  changed,
  comesFrom,
  count,
  exceeds,
  has,
  is,
  isNot,
  matches,
  not,
  numbers,
  on,
  set,
  type Test,
  unset,
  via,
} from "../conditions.js";
import { type Constraint, type Row, rowsFor, SAME_QUOTA } from "../constraint.js";

import { groupsElsewhere, inOneZone, sharesZone } from "./placement.js";

const GROUP = "aws_lb_target_group";
const IS_HTTP = matches("protocol", /^HTTPS?$/i);
const IS_TRANSPORT = matches("protocol", /^(TCP|TLS|UDP|TCP_UDP|QUIC|TCP_QUIC)$/i);
const IS_APPLICATION = is("load_balancer_type", "application");
const ON_NETWORK = via("/load_balancer_arn", "aws_lb", is("load_balancer_type", "network"));

function actionRows(prefix: string, each: string): Row[] {
  const keeps = (path: string, unchanged: string): Test =>
    any(unset(`redirect.${path}`), is(`redirect.${path}`, unchanged));
  return [
    {
      id: `${prefix}-loop`,
      each,
      when: all(
        is("type", "redirect"),
        has("redirect"),
        keeps("protocol", "#{protocol}"),
        keeps("host", "#{host}"),
        keeps("port", "#{port}"),
        keeps("path", "/#{path}"),
      ),
      at: "redirect",
      why: "A redirect must change the protocol, the host, the port or the path.",
      fix: 'Set one of them, such as protocol = "HTTPS" with port = "443".',
      source: "elbv2 RedirectActionConfig",
    },
  ];
}

/** A rule's conditions have five values in all. */
const MANY_VALUES = ask(["condition"], (conditions) => {
  const lists = [
    "host_header.values",
    "path_pattern.values",
    "http_header.values",
    "http_request_method.values",
    "source_ip.values",
    "query_string",
  ];
  const sizes = conditions
    .items()
    ?.flatMap((condition) => lists.map((path) => condition.get(path).items()?.length ?? 0));
  return sizes && sizes.reduce((sum, size) => sum + size, 0) > 5;
});

export const LOAD_BALANCERS: readonly Constraint[] = [
  ...rowsFor("aws_lb", [
    {
      id: "lb-two-zones",
      when: all(
        IS_APPLICATION,
        any(
          count("subnets", (length) => length === 1),
          inOneZone("subnets"),
        ),
      ),
      at: "subnets",
      why: "An application load balancer needs subnets in at least two availability zones.",
      fix: "Add a subnet in another zone.",
      source: "elbv2 CreateLoadBalancerInput.Subnets",
      assumes: "it is not on an Outpost or in a Local Zone",
    },
    {
      id: "lb-zone-twice",
      when: all(not(inOneZone("subnets")), sharesZone("subnets")),
      at: "subnets",
      why: "A load balancer can have only one subnet in each availability zone.",
      fix: "Keep one subnet for each zone.",
      message: "More than 1 subnet cannot be specified for 1 availability zone",
      source: "moto elbv2/models.py",
    },
    {
      id: "lb-address",
      each: "subnet_mapping",
      when: all(is("/load_balancer_type", "application"), set("allocation_id")),
      at: "allocation_id",
      why: "An application load balancer, which is the default type, cannot have an Elastic IP address.",
      fix: 'Remove allocation_id, or set load_balancer_type = "network".',
      source: "elbv2 CreateLoadBalancerInput.SubnetMappings",
    },
    {
      id: "lb-group-vpc",
      when: groupsElsewhere("security_groups", "subnets"),
      at: "security_groups",
      why: "One of its security groups and its subnets are in different VPCs. A group with no vpc_id is created in the default VPC.",
      fix: "Set the group's vpc_id to the VPC of the subnets.",
      source: "elbv2 CreateLoadBalancerInput.SecurityGroups",
      assumes: "the group is not shared with that VPC",
    },
  ]),
  ...rowsFor(GROUP, [
    {
      id: "target-timeout",
      when: all(not(is("health_check.enabled", false)), exceeds("health_check.timeout", "health_check.interval")),
      at: "health_check.timeout",
      why: "A health check's timeout cannot be longer than its interval, which is 30 seconds by default.",
      fix: "Lower timeout, or raise interval.",
      message: "Health check timeout '...' must be smaller than the interval '...'",
      source: "moto elbv2/models.py",
    },
    {
      id: "target-timeout-equal",
      when: all(
        IS_HTTP,
        numbers(
          ["health_check.timeout", "health_check.interval"],
          (timeout, interval) => timeout > 0 && timeout === interval,
        ),
      ),
      at: "health_check.timeout",
      why: "With HTTP, a health check's timeout must be shorter than its interval.",
      fix: "Lower timeout, or raise interval.",
      message: "Health check timeout '...' must be smaller than the interval '...'",
      source: "moto elbv2/models.py",
    },
    {
      id: "target-check-off",
      when: all(isNot("target_type", "lambda"), is("health_check.enabled", false)),
      at: "health_check.enabled",
      why: "Health checks can be turned off only for a Lambda function.",
      fix: "Remove enabled = false.",
      source: "elbv2 CreateTargetGroupInput.HealthCheckEnabled",
    },
    {
      id: "target-matcher",
      when: all(IS_HTTP, not(is("protocol_version", "GRPC")), matches("health_check.matcher", /\b[15]\d\d\b/)),
      at: "health_check.matcher",
      why: "Behind an application load balancer, the healthy status codes must be from 200 to 499.",
      fix: "Use codes in that range.",
      source: "elbv2 Matcher.HttpCode",
    },
    {
      id: "target-geneve",
      when: all(is("protocol", "GENEVE"), isNot("port", 6081)),
      at: "port",
      why: "GENEVE must use the port 6081.",
      fix: "Set port = 6081.",
      source: "elbv2 CreateTargetGroupInput.Port",
    },
    {
      id: "target-cookie",
      when: all(IS_TRANSPORT, on("stickiness.enabled"), is("stickiness.type", "lb_cookie", "app_cookie")),
      at: "stickiness.type",
      why: "Cookies need HTTP.",
      fix: 'Use "source_ip".',
      source: "elbv2 TargetGroupAttribute.Key",
    },
    {
      id: "target-source-ip",
      when: all(IS_HTTP, on("stickiness.enabled"), is("stickiness.type", "source_ip")),
      at: "stickiness.type",
      why: "Stickiness by source address is only for network load balancers.",
      fix: 'Use "lb_cookie".',
      source: "elbv2 TargetGroupAttribute.Key",
    },
  ]),
  ...rowsFor("aws_lb_listener", [
    ...actionRows("listener", "default_action"),
    {
      id: "listener-application",
      when: all(IS_TRANSPORT, via("load_balancer_arn", "aws_lb", IS_APPLICATION)),
      at: "protocol",
      why: "An application load balancer, which is the default type, listens only with HTTP or HTTPS.",
      fix: 'Use one of those, or set load_balancer_type = "network" on the load balancer.',
      source: "elbv2 CreateListenerInput.Protocol",
    },
    {
      id: "listener-network",
      when: all(IS_HTTP, ON_NETWORK),
      at: "protocol",
      why: "A network load balancer does not listen with HTTP or HTTPS.",
      fix: 'Use "TCP" or "TLS".',
      source: "elbv2 CreateListenerInput.Protocol",
    },
    {
      id: "listener-no-certificate",
      when: all(matches("protocol", /^(HTTPS|TLS)$/i), unset("certificate_arn")),
      at: "certificate_arn",
      why: "An HTTPS or TLS listener needs a certificate.",
      fix: "Set certificate_arn.",
      source: "elbv2 CreateListenerInput.Certificates",
    },
    {
      id: "listener-extra-certificate",
      when: all(
        changed("protocol"),
        matches("protocol", /^(HTTP|TCP|UDP|TCP_UDP)$/i),
        set("certificate_arn", "ssl_policy"),
      ),
      at: "protocol",
      why: "Only an HTTPS or TLS listener takes a certificate or an SSL policy.",
      fix: "Change the protocol, or remove certificate_arn and ssl_policy.",
      source: "elbv2 CreateListenerInput.Certificates",
    },
    {
      id: "listener-port-twice",
      when: IS_HTTP,
      same: ["load_balancer_arn", "port"],
      at: "port",
      why: "A load balancer can have only one listener on each port.",
      fix: "Remove one of the listeners, and use listener rules to route by host or path.",
      message: "A listener with the specified port already exists.",
      source: "moto elbv2/exceptions.py",
    },
    {
      id: "listener-group-protocol",
      each: "default_action",
      when: any(
        all(matches("/protocol", /^HTTPS?$/i), via("target_group_arn", GROUP, IS_TRANSPORT)),
        all(matches("/protocol", /^(TCP|TLS|UDP|TCP_UDP)$/i), ON_NETWORK, via("target_group_arn", GROUP, IS_HTTP)),
      ),
      at: "target_group_arn",
      why: "An HTTP or HTTPS listener must forward to an HTTP or HTTPS target group. Other listeners cannot use such a group.",
      fix: "Change the protocol of the target group.",
      source: "elbv2 CreateTargetGroupInput.Protocol",
    },
    {
      id: "listener-network-action",
      each: "default_action",
      when: all(is("type", "redirect", "fixed-response"), ON_NETWORK),
      at: "type",
      why: "A network load balancer can only forward.",
      fix: "Use an application load balancer for a redirect or a fixed response.",
      source: "elbv2 Action.RedirectConfig",
    },
    {
      id: "listener-downgrade",
      each: "default_action",
      when: all(is("/protocol", "HTTPS"), is("redirect.protocol", "HTTP")),
      at: "redirect.protocol",
      why: "A listener cannot redirect from HTTPS to HTTP.",
      fix: 'Use "HTTPS".',
      source: "elbv2 RedirectActionConfig.Protocol",
    },
    {
      id: "listener-authentication",
      each: "default_action",
      when: all(is("/protocol", "HTTP"), matches("type", /^authenticate-/)),
      at: "type",
      why: "Only an HTTPS listener can authenticate users.",
      fix: "Move the action to an HTTPS listener.",
      source: "elbv2 Action.AuthenticateOidcConfig",
    },
  ]),
  ...rowsFor("aws_lb_listener_rule", [
    ...actionRows("listener-rule", "action"),
    {
      id: "listener-rule-priority",
      when: ALWAYS,
      same: ["listener_arn", "priority"],
      at: "priority",
      why: "Each rule of a listener must have a different priority.",
      fix: "Give one of the rules another priority.",
      source: "elbv2 CreateRuleInput.Priority",
    },
    {
      id: "listener-rule-values",
      when: MANY_VALUES,
      at: "condition",
      why: "The conditions of a rule can have at most five values in total.",
      fix: "Split the rule in two.",
      source: "elbv2 RuleCondition",
      assumes: SAME_QUOTA,
    },
  ]),
  ...rowsFor(
    ["aws_lb_target_group_attachment", "aws_alb_target_group_attachment"],
    [
      {
        id: "attachment-instance",
        when: all(
          any(comesFrom("target_id", "aws_instance", "id"), matches("target_id", /^i-[0-9a-f]+$/)),
          via("target_group_arn", GROUP, is("target_type", "ip")),
        ),
        at: "target_id",
        why: "A target group of type ip takes addresses, and this is the id of an instance.",
        fix: "Use the instance's private_ip.",
        source: "elbv2 TargetDescription.Id",
      },
      {
        id: "attachment-address",
        when: all(
          any(comesFrom("target_id", "aws_instance", "private_ip", "arn"), matches("target_id", /^[\d.]+$/)),
          via("target_group_arn", GROUP, is("target_type", "instance")),
        ),
        at: "target_id",
        why: "A target group of type instance, which is the default, takes the ids of instances.",
        fix: 'Use the id of the instance, or set target_type = "ip" on the group.',
        source: "elbv2 TargetDescription.Id",
      },
    ],
  ),
];
