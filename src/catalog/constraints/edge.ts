import { isUnknown, type Value } from "../../value/value.js";
import {
  above,
  across,
  all,
  any,
  comesFrom,
  count,
  has,
  IS_NEW,
  is,
  lacks,
  longerThan,
  matches,
  mismatches,
  not,
  notAmong,
  off,
  repeats,
  set,
  some,
  type Test,
  unset,
  via,
  where,
} from "../conditions.js";
import { type Constraint, type Row, rowsFor } from "../constraint.js";

const ALL_METHODS = "DELETE,GET,HEAD,OPTIONS,PATCH,POST,PUT";

function methodsOtherThan(path: string, ...choices: string[]): Test {
  return where([path], (methods) => Array.isArray(methods) && !choices.includes(methods.map(String).sort().join()));
}

/** The ARN, or the resource that it comes from, is in another region than us-east-1. Other partitions have their own. */
function outsideVirginia(path: string, type: string): Test {
  return any(
    matches(path, /^arn:aws:[\w-]+:(?!us-east-1:)[\w-]+:/),
    via(path, type, mismatches("region", /^(us-east-1|cn-.*)$/)),
  );
}

function behaviourRows(prefix: string, each: string): Row[] {
  return [
    {
      id: `${prefix}-origin`,
      each,
      when: all(
        notAmong("target_origin_id", "/origin", "origin_id"),
        notAmong("target_origin_id", "/origin_group", "origin_id"),
      ),
      at: "target_origin_id",
      why: "No origin of the distribution has this origin_id.",
      fix: "Use the origin_id of one of the origins.",
      source: "cfn-lint E3057",
    },
    {
      id: `${prefix}-no-policy`,
      each,
      when: all(unset("cache_policy_id"), lacks("forwarded_values")),
      at: "cache_policy_id",
      why: "A cache behaviour needs a cache policy or forwarded_values.",
      fix: "Set cache_policy_id.",
      source: "cloudfront DefaultCacheBehavior.CachePolicyId",
    },
    {
      id: `${prefix}-two-policies`,
      each,
      when: all(set("cache_policy_id"), has("forwarded_values")),
      at: "forwarded_values",
      why: "A cache behaviour cannot have both a cache policy and forwarded_values.",
      fix: "Remove forwarded_values.",
      source: "cloudfront DefaultCacheBehavior.ForwardedValues",
      assumes: "the provider sends both",
    },
    {
      id: `${prefix}-methods`,
      each,
      when: methodsOtherThan("allowed_methods", "GET,HEAD", "GET,HEAD,OPTIONS", ALL_METHODS),
      at: "allowed_methods",
      why: "The choices are GET and HEAD, those two with OPTIONS, or all seven methods.",
      fix: "To allow POST, list GET, HEAD, OPTIONS, PUT, PATCH, POST and DELETE.",
      source: "cloudfront AllowedMethods",
    },
    {
      id: `${prefix}-cached`,
      each,
      when: methodsOtherThan("cached_methods", "GET,HEAD", "GET,HEAD,OPTIONS"),
      at: "cached_methods",
      why: "CloudFront caches GET and HEAD, with or without OPTIONS.",
      fix: 'Use ["GET", "HEAD"].',
      source: "cloudfront CachedMethods",
    },
    {
      id: `${prefix}-function`,
      each: `${each}.lambda_function_association`,
      when: any(mismatches("lambda_arn", /:\d+$/), comesFrom("lambda_arn", "aws_lambda_function", "arn")),
      at: "lambda_arn",
      why: "Lambda@Edge needs the ARN of a numbered version of the function.",
      fix: "Use its qualified_arn, and set publish = true on it.",
      source: "cloudfront LambdaFunctionAssociation.LambdaFunctionARN",
    },
  ];
}

const NOT_A_BUCKET = any(
  matches("domain_name", /\.s3-website[.-]/),
  mismatches("domain_name", /\.s3[\w.-]*\.amazonaws\.com(\.cn)?$|\.on\.aws$|\.media\w+\.|:\/\//),
  comesFrom("domain_name", "aws_lb", "dns_name"),
  comesFrom("domain_name", "aws_s3_bucket_website_configuration", "website_endpoint"),
  comesFrom("domain_name", "aws_s3_bucket", "website_endpoint"),
);

const AT_APEX = across(["name", "zone_id", "aws_route53_zone", "name"], ({ value: name }, { value: zone }) => {
  const plain = (text: Value | undefined): string => String(text).toLowerCase().replace(/\.$/, "");
  return typeof zone === "string" && !isUnknown(name) && (name === undefined || plain(name) === plain(zone));
});

const NAMES_GROUP = any(has("statement.managed_rule_group_statement"), has("statement.rule_group_reference_statement"));

export const EDGE: readonly Constraint[] = [
  ...rowsFor("aws_cloudfront_distribution", [
    ...behaviourRows("default-behaviour", "default_cache_behavior"),
    ...behaviourRows("behaviour", "ordered_cache_behavior"),
    {
      id: "origin-custom",
      each: "origin",
      when: all(NOT_A_BUCKET, lacks("custom_origin_config"), lacks("vpc_origin_config")),
      at: "domain_name",
      why: "An origin needs custom_origin_config, unless it is a bucket's REST endpoint. A bucket's website endpoint needs it too.",
      fix: "Add custom_origin_config, or use the bucket's bucket_regional_domain_name.",
      source: "cloudfront Origin.CustomOriginConfig",
    },
    {
      id: "origin-url",
      each: "origin",
      when: any(
        matches("domain_name", /[:/]/),
        comesFrom("domain_name", "aws_lambda_function_url", "function_url"),
        comesFrom("domain_name", "aws_apigatewayv2_api", "api_endpoint"),
        comesFrom("domain_name", "aws_api_gateway_stage", "invoke_url"),
      ),
      at: "domain_name",
      why: "An origin takes a domain name, and this is a URL.",
      fix: "Remove the scheme, and put a path in origin_path.",
      source: "cloudfront Origin.DomainName",
    },
    {
      id: "origin-ids",
      when: repeats("origin", "origin_id"),
      at: "origin",
      why: "Each origin of a distribution must have a different origin_id.",
      fix: "Rename one of the origins.",
      source: "cloudfront Origin.Id",
    },
    {
      id: "error-page-code",
      each: "custom_error_response",
      when: all(set("response_page_path"), not(above("response_code", 0))),
      at: "response_page_path",
      why: "An error page needs a response_code.",
      fix: "Set response_code.",
      source: "cloudfront CustomErrorResponse.ResponsePagePath",
    },
    {
      id: "error-code-page",
      each: "custom_error_response",
      when: all(above("response_code", 0), unset("response_page_path")),
      at: "response_page_path",
      why: "A response_code needs an error page.",
      fix: "Set response_page_path, or remove response_code.",
      source: "cloudfront CustomErrorResponse.ResponseCode",
    },
    {
      id: "aliases-certificate",
      when: all(
        set("aliases"),
        unset("viewer_certificate.acm_certificate_arn", "viewer_certificate.iam_certificate_id"),
      ),
      at: "aliases",
      why: "A distribution with its own domain names needs a certificate for them.",
      fix: "Set acm_certificate_arn and ssl_support_method in viewer_certificate.",
      source: "cloudfront ViewerCertificate.CloudFrontDefaultCertificate",
    },
    {
      id: "certificate-method",
      when: all(
        set("viewer_certificate.acm_certificate_arn", "viewer_certificate.iam_certificate_id"),
        unset("viewer_certificate.ssl_support_method"),
      ),
      at: "viewer_certificate.ssl_support_method",
      why: "Your own certificate needs ssl_support_method.",
      fix: 'Set ssl_support_method = "sni-only".',
      source: "cloudfront ViewerCertificate.ACMCertificateArn",
    },
    {
      id: "certificate-region",
      when: outsideVirginia("viewer_certificate.acm_certificate_arn", "aws_acm_certificate"),
      at: "viewer_certificate.acm_certificate_arn",
      why: "CloudFront takes only certificates from us-east-1.",
      fix: "Create the certificate in us-east-1.",
      source: "cloudfront ViewerCertificate.ACMCertificateArn",
    },
    {
      id: "distribution-web-acl",
      when: comesFrom("web_acl_id", "aws_wafv2_web_acl", "id"),
      at: "web_acl_id",
      why: "For a WAFv2 web ACL, web_acl_id takes the ARN and not the id.",
      fix: "Use the web ACL's arn.",
      source: "cloudfront DistributionConfig.WebACLId",
    },
    {
      id: "distribution-countries",
      each: "restrictions.geo_restriction",
      when: all(is("restriction_type", "whitelist", "blacklist"), unset("locations")),
      at: "locations",
      why: "A whitelist or a blacklist needs at least one country.",
      fix: 'Set locations, or set restriction_type = "none".',
      source: "cloudfront GeoRestriction.Items",
      assumes: "CloudFront refuses an empty list",
    },
  ]),
  ...rowsFor("aws_route53_record", [
    {
      id: "record-apex",
      when: all(is("type", "CNAME"), AT_APEX),
      at: "type",
      why: "A zone cannot have a CNAME record with the zone's own name.",
      fix: "Use an A record with an alias block.",
      source: "route53 ResourceRecordSet.Type",
    },
    {
      id: "record-cnames",
      when: all(
        is("type", "CNAME"),
        count("records", (length) => length > 1),
      ),
      at: "records",
      why: "A CNAME record can have only one value.",
      fix: "Keep one value, or use weighted records.",
      source: "route53 ResourceRecord.Value",
    },
    {
      id: "record-address",
      when: all(
        is("type", "A"),
        some(
          "records",
          any(
            mismatches("", /^\s*\d+(\.\d+){3}\s*$/),
            comesFrom("", "aws_lb", "dns_name"),
            comesFrom("", "aws_db_instance", "address", "endpoint"),
          ),
        ),
      ),
      at: "records",
      why: "An A record can hold only IPv4 addresses.",
      fix: "For a host name, use a CNAME record or an alias block.",
      source: "cfn-lint E3023",
    },
    {
      id: "record-mail",
      when: all(is("type", "MX"), some("records", mismatches("", /^\s*\d+\s+\S+\s*$/))),
      at: "records",
      why: "An MX value must be a priority and a host name.",
      fix: 'Write each as "10 mail.example.com".',
      source: "cfn-lint E3023",
    },
    {
      id: "record-text",
      when: all(is("type", "TXT", "SPF"), some("records", matches("", /^[^"\\]{256}/))),
      at: "records",
      why: "One string of a TXT record can have at most 255 characters.",
      fix: 'Split the value by putting \\"\\" after each 255 characters.',
      source: "cfn-lint E3023",
    },
    {
      id: "record-identifier",
      when: all(
        set("set_identifier"),
        off("multivalue_answer_routing_policy"),
        ...["weighted", "latency", "failover", "geolocation", "geoproximity", "cidr"].map((kind) =>
          lacks(`${kind}_routing_policy`),
        ),
      ),
      at: "set_identifier",
      why: "set_identifier is for a record with a routing policy.",
      fix: "Add a routing policy, or remove set_identifier.",
      source: "route53 ResourceRecordSet.SetIdentifier",
      assumes: "Route 53 does not ignore the identifier",
    },
    {
      id: "record-alias-zone",
      when: all(
        any(
          comesFrom("alias.name", "aws_lb", "dns_name"),
          comesFrom("alias.name", "aws_cloudfront_distribution", "domain_name"),
        ),
        comesFrom("alias.zone_id", "aws_route53_zone", "zone_id", "id"),
      ),
      at: "alias.zone_id",
      why: "An alias needs the zone id of its target, and this is your own zone.",
      fix: "Use the load balancer's zone_id, or the distribution's hosted_zone_id.",
      source: "route53 AliasTarget.HostedZoneId",
    },
  ]),
  ...rowsFor("aws_acm_certificate", [
    {
      id: "certificate-name",
      when: all(IS_NEW, longerThan("domain_name", 64)),
      at: "domain_name",
      why: "A certificate's main name can have at most 64 characters.",
      fix: "Use a shorter domain_name, and put the long one in subject_alternative_names.",
      source: "acm RequestCertificateRequest.DomainName",
    },
    {
      id: "certificate-wildcard",
      when: all(
        IS_NEW,
        any(matches("domain_name", /.\*|^\*[^.]/), some("subject_alternative_names", matches("", /.\*|^\*[^.]/))),
      ),
      at: "domain_name",
      why: "In the names of a certificate, * can only be the whole first label.",
      fix: "Write a wildcard as *.example.com, with one name for each level.",
      source: "acm DomainNameString",
    },
  ]),
  ...rowsFor("aws_wafv2_web_acl", [
    {
      id: "waf-region",
      when: all(is("scope", "CLOUDFRONT"), mismatches("region", /^(us-east-1|cn-.*)$/)),
      at: "scope",
      why: "A web ACL for CloudFront must be created in us-east-1.",
      fix: "Create it in us-east-1.",
      source: "wafv2 CreateWebACLRequest.Scope",
    },
    {
      id: "waf-priorities",
      when: repeats("rule", "priority"),
      at: "rule",
      why: "Each rule of a web ACL must have a different priority.",
      fix: "Give one of the rules another priority.",
      source: "wafv2 Rule.Priority",
    },
    {
      id: "waf-group-action",
      each: "rule",
      when: all(NAMES_GROUP, lacks("override_action")),
      at: "override_action",
      why: "A rule that names a rule group takes override_action, and not action.",
      fix: "Use override_action { none {} }.",
      source: "wafv2 Rule.Action",
    },
    {
      id: "waf-rule-action",
      each: "rule",
      when: all(not(NAMES_GROUP), lacks("action")),
      at: "action",
      why: "A rule that names no rule group takes action, and not override_action.",
      fix: "Use an action block, such as action { block {} }.",
      source: "wafv2 Rule.Action",
    },
  ]),
];
