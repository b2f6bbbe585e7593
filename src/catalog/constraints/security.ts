import {
  all,
  any,
  comesFrom,
  IS_NEW,
  includes,
  is,
  isNot,
  longerThan,
  matches,
  mismatches,
  notAmong,
  on,
  repeats,
  some,
  unset,
} from "../conditions.js";
import { type Constraint, rowsFor } from "../constraint.js";

const IAM_NAME = /^[\w+=,.@-]+$/;
const IAM_PATH = /^\/([!-~]+\/)?$/;
const OAUTH = "allowed_oauth_flows";

export const SECURITY: readonly Constraint[] = [
  ...rowsFor("aws_iam_role", [
    {
      id: "role-description",
      when: matches("description", /[^\t\n\r -~¡-ÿ]/),
      at: "description",
      why: "A role's description can hold only Latin-1 characters. Long dashes, arrows and curly quotes are not allowed.",
      fix: "Use plain ASCII.",
      source: "iam roleDescriptionType",
    },
  ]),
  ...rowsFor(
    ["aws_iam_role", "aws_iam_user", "aws_iam_group", "aws_iam_policy", "aws_iam_instance_profile"],
    [
      {
        id: "iam-path",
        when: mismatches("path", IAM_PATH),
        at: "path",
        why: "A path must start and end with a slash, and cannot hold spaces.",
        fix: 'Write it as "/team/".',
        source: "iam CreateRoleRequest.Path",
      },
    ],
  ),
  ...rowsFor("aws_iam_user", [
    {
      id: "user-name",
      when: longerThan("name", 64),
      at: "name",
      why: "A user's name can have at most 64 characters.",
      fix: "Shorten it.",
      source: "iam userNameType",
    },
  ]),
  ...rowsFor(
    ["aws_iam_user_policy", "aws_iam_group_policy"],
    [
      {
        id: "inline-policy-name",
        when: mismatches("name", IAM_NAME),
        at: "name",
        why: "A policy's name can hold only letters, digits and _+=,.@-",
        fix: "Remove the other characters, such as spaces.",
        source: "iam policyNameType",
      },
    ],
  ),
  ...rowsFor(
    ["aws_iam_role_policy_attachment", "aws_iam_instance_profile", "aws_iam_role_policy"],
    [
      {
        id: "role-by-arn",
        when: any(matches("role", /^arn:/), comesFrom("role", "aws_iam_role", "arn")),
        at: "role",
        why: "This takes the role's name, and not its ARN.",
        fix: "Use the role's name attribute.",
        source: "iam AttachRolePolicyRequest.RoleName",
      },
    ],
  ),
  ...rowsFor("aws_kms_key", [
    {
      id: "key-rotation",
      when: all(on("enable_key_rotation"), isNot("customer_master_key_spec", "SYMMETRIC_DEFAULT")),
      at: "enable_key_rotation",
      why: "Only a symmetric encryption key can rotate automatically.",
      fix: "Remove enable_key_rotation.",
      source: "kms EnableKeyRotation",
    },
    {
      id: "key-usage",
      when: any(
        all(matches("customer_master_key_spec", /^(ECC_|HMAC_|ML_DSA)/), is("key_usage", "ENCRYPT_DECRYPT")),
        all(is("customer_master_key_spec", "SYMMETRIC_DEFAULT"), isNot("key_usage", "ENCRYPT_DECRYPT")),
      ),
      at: "key_usage",
      why: "The key's usage must fit its type: encryption for a symmetric key, signing or key agreement for an elliptic curve key, and MACs for an HMAC key. The default is a symmetric key for encryption.",
      fix: "Set key_usage and customer_master_key_spec so that they fit.",
      source: "kms CreateKeyRequest.KeyUsage",
    },
  ]),
  ...rowsFor("aws_ssm_parameter", [
    {
      id: "parameter-slash",
      when: matches("name", /^(?!arn:)[^/]+\//),
      at: "name",
      why: "A name that contains a slash must start with a slash.",
      fix: "Put a slash at the start.",
      source: "ssm PutParameterRequest.Name",
    },
    {
      id: "parameter-characters",
      when: mismatches("name", /^arn:|^\s*[\w./-]+\s*$/),
      at: "name",
      why: "A parameter's name can hold only letters, digits and _.-/",
      fix: "Remove the other characters.",
      source: "ssm PutParameterRequest.Name",
    },
    {
      id: "parameter-reserved",
      when: all(IS_NEW, matches("name", /^\/?(aws|ssm)/i)),
      at: "name",
      why: "A parameter's name cannot start with aws or ssm.",
      fix: "Put another word first.",
      source: "ssm PutParameterRequest.Name",
    },
    {
      id: "parameter-size",
      when: all(
        any(unset("tier"), is("tier", "Standard")),
        any(longerThan("value", 4096), longerThan("insecure_value", 4096)),
      ),
      at: "tier",
      why: "A standard parameter holds at most 4 KB.",
      fix: 'Set tier = "Advanced".',
      source: "ssm PutParameterRequest.Tier",
      assumes: "the account's default tier is Standard",
    },
  ]),
  ...rowsFor("aws_ecr_repository", [
    {
      id: "repository-name",
      when: matches("name", /[^a-z0-9._/-]|^[^a-z0-9]|[^a-z0-9]$/),
      at: "name",
      why: "A repository's name can hold only lower-case letters and digits, with . _ - or / between them.",
      fix: "Use lower case, and remove the other characters.",
      source: "ecr RepositoryName",
    },
  ]),
  ...rowsFor("aws_ecr_lifecycle_policy", [
    {
      id: "ecr-priorities",
      when: repeats("policy.rules", "rulePriority"),
      at: "policy",
      why: "Each rule must have a different rulePriority.",
      fix: "Give one of the rules another priority.",
      source: "ecr PutLifecyclePolicy",
      assumes: "ECR still demands this",
    },
    {
      id: "ecr-tagged",
      each: "policy.rules",
      when: all(is("selection.tagStatus", "tagged"), unset("selection.tagPrefixList", "selection.tagPatternList")),
      at: "selection",
      why: "A rule for tagged images must list the tags.",
      fix: 'Add tagPatternList = ["*"], or use the tagStatus "any".',
      source: "ecr PutLifecyclePolicy",
      assumes: "ECR still demands this",
    },
  ]),
  ...rowsFor("aws_cognito_user_pool_client", [
    {
      id: "client-credentials",
      when: all(includes(OAUTH, "client_credentials"), includes(OAUTH, "code", "implicit")),
      at: OAUTH,
      why: "client_credentials must be a client's only flow.",
      fix: "Make a second client for the other flows.",
      source: "cognito-idp CreateUserPoolClientRequest.AllowedOAuthFlows",
    },
    {
      id: "client-callback",
      when: some("callback_urls", matches("", /^http:\/\/(?!(localhost|127\.0\.0\.1|\[::1\])([:/?]|$))/)),
      at: "callback_urls",
      why: "A callback URL must use HTTPS, unless it is on localhost.",
      fix: "Use https://.",
      source: "cognito-idp CreateUserPoolClientRequest.CallbackURLs",
    },
    {
      id: "client-default-redirect",
      when: notAmong("default_redirect_uri", "callback_urls", ""),
      at: "default_redirect_uri",
      why: "The default redirect must be one of the callback URLs.",
      fix: "Add it to callback_urls.",
      source: "cognito-idp CreateUserPoolClientRequest.DefaultRedirectURI",
    },
    {
      id: "client-flows",
      when: all(
        some("explicit_auth_flows", matches("", /^ALLOW_/)),
        some("explicit_auth_flows", mismatches("", /^ALLOW_/)),
      ),
      at: "explicit_auth_flows",
      why: "Flows that start with ALLOW_ cannot be mixed with the older ones.",
      fix: "Use only those that start with ALLOW_.",
      source: "cognito-idp CreateUserPoolClientRequest.ExplicitAuthFlows",
    },
  ]),
];
