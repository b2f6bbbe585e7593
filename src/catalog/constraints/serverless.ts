import { isMap, isUnknown, type Value } from "../../value/value.js";
import {
  above,
  across,
  all,
  any,
  ask,
  comesFrom,
  exceeds,
  has,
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
  set,
  some,
  type Test,
  unset,
  via,
  where,
} from "../conditions.js";
import { type Constraint, type Row, rowsFor, SAME_QUOTA } from "../constraint.js";
import { numberOf } from "../field.js";

import { groupsElsewhere } from "./placement.js";

const RESERVED_VARIABLES = [
  "_HANDLER",
  "_X_AMZN_TRACE_ID",
  "AWS_ACCESS_KEY",
  "AWS_ACCESS_KEY_ID",
  "AWS_DEFAULT_REGION",
  "AWS_EXECUTION_ENV",
  "AWS_LAMBDA_FUNCTION_MEMORY_SIZE",
  "AWS_LAMBDA_FUNCTION_NAME",
  "AWS_LAMBDA_FUNCTION_VERSION",
  "AWS_LAMBDA_INITIALIZATION_TYPE",
  "AWS_LAMBDA_LOG_GROUP_NAME",
  "AWS_LAMBDA_LOG_STREAM_NAME",
  "AWS_LAMBDA_RUNTIME_API",
  "AWS_REGION",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  "LAMBDA_RUNTIME_DIR",
  "LAMBDA_TASK_ROOT",
];
const VARIABLES = "environment.variables";

/** A question about the entries of a map, whose values need not be known. */
function entries(path: string, question: (entries: [string, Value][]) => boolean): Test {
  return ask([path], ({ value }) =>
    isUnknown(value) ? undefined : isMap(value) && question(Object.entries(value).filter(([, item]) => item !== null)),
  );
}

function knownLength(pairs: [string, Value][]): number {
  return pairs.reduce((sum, [key, value]) => sum + key.length + (typeof value === "string" ? value.length : 0), 0);
}

function isQueue(path: string): Test {
  return any(matches(path, /^arn:[\w-]+:sqs:/), comesFrom(path, "aws_sqs_queue", "arn"));
}

function isFifoQueue(path: string): Test {
  return any(matches(path, /^arn:[\w-]+:sqs:.*\.fifo$/), via(path, "aws_sqs_queue", on("fifo_queue")));
}

function isStandardQueue(path: string): Test {
  return any(matches(path, /^arn:[\w-]+:sqs:[^.]*$/), via(path, "aws_sqs_queue", off("fifo_queue")));
}

const SOURCE = "event_source_arn";
const IS_STREAM = any(
  matches(SOURCE, /^arn:[\w-]+:(kinesis|dynamodb):/),
  comesFrom(SOURCE, "aws_kinesis_stream", "arn"),
  comesFrom(SOURCE, "aws_dynamodb_table", "stream_arn"),
);
const SLOWER_THAN_QUEUE = across(
  ["function_name", SOURCE, "aws_sqs_queue", "visibility_timeout_seconds"],
  (name, visibility) => {
    const [timeout, hidden] = [
      numberOf(name.target("aws_lambda_function")?.get("timeout").value),
      numberOf(visibility.value),
    ];
    return timeout === undefined || hidden === undefined ? undefined : timeout > hidden;
  },
);

function scheduleRows(prefix: string, source: string): Row[] {
  const at = "schedule_expression";
  const fieldsOf = (text: Value): string[] => /^cron\((.*)\)$/.exec(String(text))?.[1]?.trim().split(/\s+/) ?? [];
  const hasOneOpenDay = (fields: string[]): boolean => (fields[2] === "?") !== (fields[4] === "?");
  return [
    {
      id: `${prefix}-form`,
      when: mismatches(at, /^\s*(cron|rate|at) ?\(.*\)\s*$/),
      at,
      why: "A schedule must be written inside cron() or rate().",
      fix: 'Write it as "cron(0 8 * * ? *)" or "rate(5 minutes)".',
      source,
    },
    {
      id: `${prefix}-cron-fields`,
      when: where([at], (text) => ![0, 6].includes(fieldsOf(text).length)),
      at,
      why: "A cron expression must have six fields here: minute, hour, day of the month, month, day of the week and year.",
      fix: 'Write it as "cron(0 8 * * ? *)".',
      source,
    },
    {
      id: `${prefix}-cron-days`,
      when: where([at], (text) => fieldsOf(text).length === 6 && !hasOneOpenDay(fieldsOf(text))),
      at,
      why: "Either the day of the month or the day of the week must be a question mark.",
      fix: 'Write it as "cron(0 8 * * ? *)" or "cron(0 8 ? * MON *)".',
      source,
    },
  ];
}

const TOTAL_PERIOD = ["period", "evaluation_periods"];

export const SERVERLESS: readonly Constraint[] = [
  ...rowsFor("aws_lambda_function", [
    {
      id: "function-reserved",
      when: entries(VARIABLES, (pairs) => pairs.some(([key]) => RESERVED_VARIABLES.includes(key))),
      at: VARIABLES,
      why: "Lambda sets some environment variables itself, such as AWS_REGION, AWS_DEFAULT_REGION and AWS_ACCESS_KEY_ID. You cannot set them.",
      fix: "Remove the variable, or give it another name.",
      message:
        "the environment variables you have provided contains reserved keys that are currently not supported for modification",
      source: "cfn-lint E3663",
    },
    {
      id: "function-variable-name",
      when: entries(VARIABLES, (pairs) => pairs.some(([key]) => /[^\w]|^\d/.test(key))),
      at: VARIABLES,
      why: "The name of an environment variable must start with a letter, and can hold only letters, digits and underscores.",
      fix: "Use underscores in place of hyphens and dots.",
      source: "lambda EnvironmentVariableName",
    },
    {
      id: "function-variables-size",
      when: entries(VARIABLES, (pairs) => knownLength(pairs) > 4096),
      at: VARIABLES,
      why: "A function's environment variables can take at most 4 KB in total.",
      fix: "Keep large values in Parameter Store or in the package.",
      source: "lambda Environment",
      assumes: SAME_QUOTA,
    },
    {
      id: "function-description",
      when: longerThan("description", 256),
      at: "description",
      why: "A function's description can have at most 256 characters.",
      fix: "Shorten it.",
      source: "lambda Description",
    },
    {
      id: "function-image",
      when: all(is("package_type", "Image"), set("handler", "runtime", "layers")),
      at: "package_type",
      why: "A function from an image cannot have a handler, runtime or layers.",
      fix: "Remove those. Use image_config to choose the command.",
      source: "cfn-lint E3685",
    },
    {
      id: "function-log-level",
      when: all(
        is("logging_config.log_format", "Text"),
        set("logging_config.application_log_level", "logging_config.system_log_level"),
      ),
      at: "logging_config.log_format",
      why: "Log levels need the log format JSON.",
      fix: 'Set log_format = "JSON".',
      source: "cfn-lint E3696",
    },
    {
      id: "function-file-system",
      when: all(has("file_system_config"), lacks("vpc_config")),
      at: "vpc_config",
      why: "A function that mounts a file system must be in a VPC.",
      fix: "Add a vpc_config block with the subnets of the mount targets.",
      source: "lambda CreateFunctionRequest.FileSystemConfigs",
      assumes: "Lambda still needs a VPC for this",
    },
    {
      id: "function-access-point",
      when: any(
        comesFrom("file_system_config.arn", "aws_efs_file_system", "arn"),
        matches("file_system_config.arn", /:file-system\/fs-\w+$/),
      ),
      at: "file_system_config.arn",
      why: "A function needs an access point, and this is the file system itself.",
      fix: "Use the arn of an aws_efs_access_point.",
      source: "lambda FileSystemConfig.Arn",
    },
    {
      id: "function-group-vpc",
      when: groupsElsewhere("vpc_config.security_group_ids", "vpc_config.subnet_ids"),
      at: "vpc_config.security_group_ids",
      why: "One of its security groups and its subnets are in different VPCs. A group with no vpc_id is created in the default VPC.",
      fix: "Set the group's vpc_id to the VPC of the subnets.",
      source: "lambda VpcConfig",
      assumes: "the group is not shared with that VPC",
    },
    {
      id: "function-trust",
      when: via("role", "aws_iam_role", mismatches("assume_role_policy", /lambda\.amazonaws\.com|"\*"/)),
      at: "role",
      why: "The role's trust policy does not let Lambda assume it.",
      fix: 'Add the principal Service = "lambda.amazonaws.com" to the role\'s assume_role_policy.',
      message: "The role defined for the function cannot be assumed by Lambda.",
      source: "moto awslambda/models.py",
    },
  ]),
  ...rowsFor("aws_lambda_event_source_mapping", [
    {
      id: "mapping-no-position",
      when: all(IS_NEW, IS_STREAM, unset("starting_position")),
      at: "starting_position",
      why: "Lambda needs to know where in a stream to start.",
      fix: 'Set starting_position = "LATEST" or "TRIM_HORIZON".',
      source: "lambda CreateEventSourceMappingRequest.StartingPosition",
    },
    {
      id: "mapping-queue-position",
      when: all(isQueue(SOURCE), set("starting_position")),
      at: "starting_position",
      why: "A starting position cannot be set for a queue.",
      fix: "Remove starting_position.",
      source: "cfn-lint E3634",
    },
    {
      id: "mapping-table",
      when: any(comesFrom(SOURCE, "aws_dynamodb_table", "arn"), matches(SOURCE, /:dynamodb:.*:table\/[^/]+$/)),
      at: SOURCE,
      why: "Lambda reads a table's stream, and this is the table itself.",
      fix: "Use the table's stream_arn.",
      source: "lambda CreateEventSourceMappingRequest.EventSourceArn",
    },
    {
      id: "mapping-window",
      when: all(isStandardQueue(SOURCE), above("batch_size", 10), not(above("maximum_batching_window_in_seconds", 0))),
      at: "batch_size",
      why: "A batch of more than 10 messages needs a batching window.",
      fix: "Set maximum_batching_window_in_seconds to 1 or more.",
      source: "lambda CreateEventSourceMappingRequest.MaximumBatchingWindowInSeconds",
    },
    {
      id: "mapping-fifo-batch",
      when: all(isFifoQueue(SOURCE), above("batch_size", 10)),
      at: "batch_size",
      why: "A batch from a FIFO queue can have at most 10 messages.",
      fix: "Lower batch_size.",
      source: "lambda CreateEventSourceMappingRequest.BatchSize",
    },
    {
      id: "mapping-visibility",
      when: SLOWER_THAN_QUEUE,
      at: SOURCE,
      why: "The queue's visibility timeout, which is 30 seconds by default, is shorter than the function's timeout.",
      fix: "Raise visibility_timeout_seconds on the queue.",
      source: "cfn-lint E3505",
    },
  ]),
  ...rowsFor("aws_lambda_permission", [
    {
      id: "permission-twice",
      when: unset("qualifier"),
      same: ["function_name", "statement_id"],
      at: "statement_id",
      why: "Each permission of a function must have a different statement id.",
      fix: "Give one of them another statement_id.",
      source: "lambda AddPermissionRequest.StatementId",
    },
  ]),
  ...rowsFor("aws_cloudwatch_event_rule", [
    ...scheduleRows("event-rule", "cfn-lint E3027"),
    {
      id: "event-rule-rate",
      when: all(
        matches("schedule_expression", /^rate\(/),
        mismatches("schedule_expression", /^rate\((1 (minute|hour|day)|([2-9]|[1-9]\d+) (minutes|hours|days))\)$/),
      ),
      at: "schedule_expression",
      why: "A rate must be a whole number of minutes, hours or days. The unit is singular after 1, and plural after other numbers.",
      fix: 'Write it as "rate(1 hour)" or "rate(5 minutes)".',
      source: "cfn-lint E3027",
    },
    {
      id: "event-rule-bus",
      when: all(set("schedule_expression"), mismatches("event_bus_name", /(^|\/)default$/)),
      at: "event_bus_name",
      why: "Only the default event bus runs rules on a schedule.",
      fix: "Remove event_bus_name, or use aws_scheduler_schedule.",
      source: "events PutRuleRequest.ScheduleExpression",
      assumes: "EventBridge still has this limit",
    },
  ]),
  ...rowsFor(
    "aws_scheduler_schedule",
    scheduleRows("scheduler", "scheduler CreateScheduleInput.ScheduleExpression").slice(0, 2),
  ),
  ...rowsFor("aws_cloudwatch_event_target", [
    {
      id: "event-target-fifo",
      when: all(isFifoQueue("arn"), lacks("sqs_target")),
      at: "sqs_target",
      why: "A FIFO queue needs a message group.",
      fix: "Add sqs_target with a message_group_id.",
      message: "Parameter(s) SqsParameters must be specified for target",
      source: "moto events/models.py",
    },
    {
      id: "event-target-role",
      when: all(
        unset("role_arn"),
        any(
          has("ecs_target"),
          matches("arn", /^arn:[\w-]+:states:/),
          comesFrom("arn", "aws_sfn_state_machine", "arn", "id"),
        ),
      ),
      at: "role_arn",
      why: "EventBridge needs a role to start an ECS task or a state machine.",
      fix: "Set role_arn.",
      source: "events PutTargets",
      assumes: "the rule gives it no role in another way",
    },
    {
      id: "event-target-bus",
      when: all(
        IS_NEW,
        is("event_bus_name", "default"),
        via("rule", "aws_cloudwatch_event_rule", all(IS_NEW, mismatches("event_bus_name", /(^|\/)default$/))),
      ),
      at: "event_bus_name",
      why: "Its rule is on another event bus, and the target looks on the default one.",
      fix: "Set event_bus_name to that of the rule.",
      source: "events PutTargetsRequest.EventBusName",
      assumes: "the default bus has no rule of the same name",
    },
  ]),
  ...rowsFor("aws_sqs_queue", [
    {
      id: "queue-dead-letter-type",
      when: any(
        all(on("fifo_queue"), isStandardQueue("redrive_policy.deadLetterTargetArn")),
        all(off("fifo_queue"), isFifoQueue("redrive_policy.deadLetterTargetArn")),
      ),
      at: "redrive_policy",
      why: "A queue and its dead-letter queue must both be FIFO, or both standard.",
      fix: "Give the dead-letter queue the same fifo_queue.",
      source: "cfn-lint E3502",
    },
    {
      id: "queue-dead-letter-url",
      when: any(
        comesFrom("redrive_policy.deadLetterTargetArn", "aws_sqs_queue", "id", "url"),
        mismatches("redrive_policy.deadLetterTargetArn", /^arn:/),
      ),
      at: "redrive_policy",
      why: "deadLetterTargetArn takes an ARN. A queue's id is its URL.",
      fix: "Use the queue's arn.",
      source: "sqs CreateQueueRequest.Attributes",
    },
    {
      id: "queue-fifo-settings",
      when: all(IS_NEW, off("fifo_queue"), set("deduplication_scope", "fifo_throughput_limit")),
      at: "fifo_queue",
      why: "deduplication_scope and fifo_throughput_limit are only for FIFO queues.",
      fix: "Remove them, or make the queue FIFO.",
      source: "cfn-lint E3501",
    },
  ]),
  ...rowsFor("aws_sns_topic_subscription", [
    {
      id: "subscription-fifo",
      when: all(
        isFifoQueue("endpoint"),
        any(mismatches("topic_arn", /\.fifo$/), via("topic_arn", "aws_sns_topic", off("fifo_topic"))),
      ),
      at: "endpoint",
      why: "A FIFO queue can subscribe only to a FIFO topic.",
      fix: "Make the topic FIFO, or use a standard queue.",
      message: "FIFO SQS Queues can not be subscribed to standard SNS topics",
      source: "moto sns/models.py",
    },
    {
      id: "subscription-queue-url",
      when: all(
        is("protocol", "sqs"),
        any(comesFrom("endpoint", "aws_sqs_queue", "id", "url"), mismatches("endpoint", /^arn:/)),
      ),
      at: "endpoint",
      why: "A subscription needs the queue's ARN. A queue's id is its URL.",
      fix: "Use the queue's arn.",
      source: "sns SubscribeInput.Endpoint",
    },
    {
      id: "subscription-role",
      when: all(is("protocol", "firehose"), unset("subscription_role_arn")),
      at: "subscription_role_arn",
      why: "SNS needs a role to write to Firehose.",
      fix: "Set subscription_role_arn.",
      source: "sns SubscribeInput.Attributes",
    },
  ]),
  ...rowsFor("aws_cloudwatch_metric_alarm", [
    {
      id: "alarm-week",
      when: numbers(TOTAL_PERIOD, (period, periods) => period * periods > (period < 3600 ? 86400 : 604800)),
      at: "evaluation_periods",
      why: "An alarm can evaluate at most seven days. If its period is under an hour, the limit is one day.",
      fix: "Lower period or evaluation_periods.",
      source: "cloudwatch PutMetricAlarmInput.Period",
    },
    {
      id: "alarm-datapoints",
      when: all(above("evaluation_periods", 0), exceeds("datapoints_to_alarm", "evaluation_periods")),
      at: "datapoints_to_alarm",
      why: "An alarm cannot need more data points than it evaluates.",
      fix: "Lower datapoints_to_alarm, or raise evaluation_periods.",
      source: "cloudwatch PutMetricAlarmInput.DatapointsToAlarm",
    },
    {
      id: "alarm-no-period",
      when: all(set("metric_name"), not(above("period", 0))),
      at: "period",
      why: "An alarm on one metric needs a period.",
      fix: "Set period, in seconds.",
      source: "cloudwatch PutMetricAlarmInput.Period",
    },
    {
      id: "alarm-no-result",
      when: all(has("metric_query"), not(some("metric_query", on("return_data")))),
      at: "metric_query",
      why: "One query of an alarm must return the value to watch.",
      fix: "Set return_data = true on that query.",
      source: "cloudwatch MetricDataQuery",
    },
    {
      id: "alarm-two-results",
      when: all(
        unset("threshold_metric_id"),
        ask(
          ["metric_query"],
          (queries) => (queries.items() ?? []).filter((query) => query.get("return_data").value === true).length > 1,
        ),
      ),
      at: "metric_query",
      why: "Only one query of an alarm can return the value to watch.",
      fix: "Keep return_data = true on one query.",
      source: "cloudwatch MetricDataQuery",
    },
    {
      id: "alarm-query-id",
      each: "metric_query",
      when: mismatches("id", /^[a-z]\w*$/),
      at: "id",
      why: "A query's id must start with a lower-case letter, and can hold only letters, digits and underscores.",
      fix: 'Use an id such as "errors".',
      source: "cloudwatch MetricDataQuery.Id",
    },
    {
      id: "alarm-band",
      when: all(
        is(
          "comparison_operator",
          "LessThanLowerOrGreaterThanUpperThreshold",
          "LessThanLowerThreshold",
          "GreaterThanUpperThreshold",
        ),
        unset("threshold_metric_id"),
      ),
      at: "comparison_operator",
      why: "This operator is for an alarm on an anomaly detection band.",
      fix: "Set threshold_metric_id, or use an operator such as GreaterThanThreshold.",
      source: "cloudwatch PutMetricAlarmInput.ComparisonOperator",
    },
  ]),
  ...rowsFor("aws_cloudwatch_log_metric_filter", [
    {
      id: "filter-default",
      each: "metric_transformation",
      when: all(set("default_value"), set("dimensions")),
      at: "default_value",
      why: "A metric with dimensions cannot have a default value.",
      fix: "Remove default_value.",
      source: "logs MetricTransformation.dimensions",
      assumes: "CloudWatch Logs still has this limit",
    },
  ]),
  ...rowsFor("aws_api_gateway_rest_api", [
    {
      id: "api-body",
      when: matches("body", /^\s*"[^"]*\\n/),
      at: "body",
      why: "The body is one JSON string, and not an OpenAPI document. This happens when jsonencode is given text.",
      fix: "Give the text as it is, without jsonencode.",
      source: "apigateway PutRestApiRequest.body",
    },
  ]),
  ...rowsFor("aws_api_gateway_method", [
    {
      id: "method-authorizer",
      when: all(is("authorization", "CUSTOM", "COGNITO_USER_POOLS"), unset("authorizer_id")),
      at: "authorizer_id",
      why: "This type of authorization needs an authorizer.",
      fix: "Set authorizer_id.",
      source: "apigateway PutMethodRequest.authorizerId",
    },
  ]),
  ...rowsFor("aws_api_gateway_integration", [
    {
      id: "integration-method",
      when: all(isNot("type", "MOCK"), unset("integration_http_method")),
      at: "integration_http_method",
      why: "An integration needs an HTTP method for its backend, unless its type is MOCK.",
      fix: 'Set integration_http_method. For Lambda it is "POST".',
      message: "Enumeration value for HttpMethod must be non-empty",
      source: "moto apigateway/exceptions.py",
    },
    {
      id: "integration-uri",
      when: all(
        is("type", "AWS", "AWS_PROXY"),
        any(comesFrom("uri", "aws_lambda_function", "arn"), matches("uri", /^arn:[\w-]+:lambda:/)),
      ),
      at: "uri",
      why: "API Gateway needs the function's invoke ARN, and not its ordinary ARN.",
      fix: "Use the function's invoke_arn.",
      message: "AWS ARN for integration must contain path or action",
      source: "moto apigateway/exceptions.py",
    },
  ]),
  ...rowsFor("aws_api_gateway_stage", [
    {
      id: "stage-name",
      when: mismatches("stage_name", /^[\w-]+$/),
      at: "stage_name",
      why: "A stage's name can hold only letters, digits, hyphens and underscores.",
      fix: "Remove the other characters, such as dots.",
      source: "apigateway CreateStageRequest.stageName",
    },
  ]),
  ...rowsFor("aws_apigatewayv2_integration", [
    {
      id: "http-integration-type",
      when: all(
        is("integration_type", "AWS", "HTTP", "MOCK"),
        via("api_id", "aws_apigatewayv2_api", is("protocol_type", "HTTP")),
      ),
      at: "integration_type",
      why: "An HTTP API can have only proxy integrations.",
      fix: 'Use "AWS_PROXY" or "HTTP_PROXY".',
      source: "apigatewayv2 CreateIntegrationInput.IntegrationType",
    },
    {
      id: "http-payload",
      when: all(is("payload_format_version", "2.0"), isNot("integration_type", "AWS_PROXY")),
      at: "payload_format_version",
      why: "The payload format 2.0 is only for Lambda proxy integrations.",
      fix: 'Use "1.0".',
      source: "apigatewayv2 CreateIntegrationInput.PayloadFormatVersion",
    },
  ]),
];
