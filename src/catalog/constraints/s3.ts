import { isMap } from "../../value/value.js";
import {
  all,
  any,
  ask,
  changed,
  has,
  IS_NEW,
  is,
  isNot,
  lacks,
  mismatches,
  not,
  off,
  on,
  outside,
  repeats,
  set,
  some,
  type Test,
  unset,
  usedBy,
  via,
} from "../conditions.js";
import { type Constraint, rowsFor } from "../constraint.js";
import { numberOf } from "../field.js";

const BUCKET = "aws_s3_bucket";
const OWNERSHIP = "aws_s3_bucket_ownership_controls";
const BLOCK = "aws_s3_bucket_public_access_block";

/** An address such as 192.168.5.4 is no name, and neither is one with two dots in a row. */
const BUCKET_NAME = /^(?!\d+(\.\d+){3}$)(?!.*\.\.)[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/;

/** A new bucket blocks public access, until a resource says otherwise. */
function blocksPublic(setting: string): Test {
  return via("bucket", BUCKET, any(usedBy(BLOCK, "bucket", on(setting)), all(IS_NEW, not(usedBy(BLOCK, "bucket")))));
}

const IS_PUBLIC = some(
  "policy.Statement",
  all(
    is("Effect", "Allow"),
    unset("Condition"),
    ask(["Principal"], ({ value }) => value === "*" || (isMap(value) && value.AWS === "*")),
  ),
);
const ALLOWS_ACLS = usedBy(OWNERSHIP, "bucket", not(is("rule.object_ownership", "BucketOwnerEnforced")));
const IS_UNVERSIONED = all(
  IS_NEW,
  off("object_lock_enabled"),
  off("versioning.enabled"),
  not(usedBy("aws_s3_bucket_versioning", "bucket", is("versioning_configuration.status", "Enabled"))),
);

const EXPIRES_FIRST = ask(["expiration.days", "transition"], (expiration, transitions) => {
  const end = numberOf(expiration.value);
  return !!end && transitions.items()?.some((transition) => (numberOf(transition.get("days").value) ?? 0) >= end);
});

export const S3: readonly Constraint[] = [
  ...rowsFor(BUCKET, [
    {
      id: "bucket-name",
      when: all(IS_NEW, mismatches("bucket", BUCKET_NAME)),
      at: "bucket",
      why: "A bucket's name must have 3 to 63 lower-case letters, digits, dots and hyphens. It must start and end with a letter or a digit.",
      fix: "Use lower case, and hyphens in place of underscores.",
      message: "InvalidBucketName",
      source: "https://github.com/RhinoSecurityLabs/cloudgoat/issues/98",
    },
    {
      id: "bucket-prefix",
      when: all(IS_NEW, mismatches("bucket_prefix", /^[a-z0-9][a-z0-9.-]*$/)),
      at: "bucket_prefix",
      why: "A bucket's name can hold only lower-case letters, digits, dots and hyphens.",
      fix: "Use lower case, and hyphens in place of underscores.",
      message: "InvalidBucketName",
      source: "https://github.com/RhinoSecurityLabs/cloudgoat/issues/98",
    },
  ]),
  ...rowsFor("aws_s3_bucket_acl", [
    {
      id: "acl-disabled",
      when: via(
        "bucket",
        BUCKET,
        any(
          usedBy(OWNERSHIP, "bucket", is("rule.object_ownership", "BucketOwnerEnforced")),
          all(IS_NEW, not(ALLOWS_ACLS)),
        ),
      ),
      at: "acl",
      why: "ACLs are turned off on this bucket, as they are on every new one.",
      fix: 'Remove this resource, or make it depend on an aws_s3_bucket_ownership_controls with object_ownership = "BucketOwnerPreferred".',
      message: "AccessControlListNotSupported",
      source: "s3 PutBucketAcl",
    },
    {
      id: "acl-public",
      when: all(is("acl", "public-read", "public-read-write", "authenticated-read"), blocksPublic("block_public_acls")),
      at: "acl",
      why: "The bucket blocks public ACLs, as every new one does.",
      fix: "Make it depend on an aws_s3_bucket_public_access_block with block_public_acls = false.",
      source: "s3 PublicAccessBlockConfiguration.BlockPublicAcls",
      assumes: "the block is in place when the ACL is sent",
    },
  ]),
  ...rowsFor("aws_s3_bucket_policy", [
    {
      id: "policy-public",
      when: all(IS_PUBLIC, blocksPublic("block_public_policy")),
      at: "policy",
      why: "The policy is public, and the bucket blocks public policies. Every new bucket does that.",
      fix: "Make it depend on an aws_s3_bucket_public_access_block with block_public_policy = false.",
      source: "s3 PublicAccessBlockConfiguration.BlockPublicPolicy",
      assumes: "the block is in place when the policy is sent",
    },
  ]),
  ...rowsFor("aws_s3_bucket_replication_configuration", [
    {
      id: "replication-source",
      when: via("bucket", BUCKET, IS_UNVERSIONED),
      at: "bucket",
      why: "Replication needs versioning on the source bucket.",
      fix: "Make it depend on an aws_s3_bucket_versioning for the bucket.",
      source: "s3 PutBucketReplication",
      assumes: "nothing else turns versioning on",
    },
    {
      id: "replication-destination",
      each: "rule",
      when: via("destination.bucket", BUCKET, IS_UNVERSIONED),
      at: "destination.bucket",
      why: "Replication needs versioning on the destination bucket.",
      fix: "Make it depend on an aws_s3_bucket_versioning for that bucket.",
      source: "s3 PutBucketReplication",
      assumes: "nothing else turns versioning on",
    },
    {
      id: "replication-markers",
      each: "rule",
      when: all(has("filter"), lacks("delete_marker_replication")),
      at: "delete_marker_replication",
      why: "A rule with a filter must say whether delete markers are replicated.",
      fix: 'Add delete_marker_replication { status = "Disabled" }.',
      source: "s3 PutBucketReplication",
    },
  ]),
  ...rowsFor("aws_s3_bucket_lifecycle_configuration", [
    {
      id: "lifecycle-ids",
      when: repeats("rule", "id"),
      at: "rule",
      why: "Each lifecycle rule must have a different id.",
      fix: "Rename one of the rules.",
      source: "s3 LifecycleRule.ID",
    },
    {
      id: "lifecycle-order",
      each: "rule",
      when: EXPIRES_FIRST,
      at: "expiration.days",
      why: "Objects must expire after they move to another storage class.",
      fix: "Raise the days of the expiration, or remove the transition.",
      source: "s3 LifecycleRule.Expiration",
      assumes: "S3 still checks the order",
    },
    {
      id: "lifecycle-no-action",
      each: "rule",
      when: all(
        ...[
          "expiration",
          "transition",
          "noncurrent_version_expiration",
          "noncurrent_version_transition",
          "abort_incomplete_multipart_upload",
        ].map(lacks),
      ),
      at: "",
      why: "A lifecycle rule needs at least one action.",
      fix: "Add an expiration or a transition, or remove the rule.",
      source: "s3 PutBucketLifecycleConfiguration",
    },
  ]),
  ...rowsFor("aws_s3_bucket_server_side_encryption_configuration", [
    {
      id: "encryption-key",
      each: "rule.apply_server_side_encryption_by_default",
      when: all(is("sse_algorithm", "AES256"), changed("kms_master_key_id"), set("kms_master_key_id")),
      at: "kms_master_key_id",
      why: "The algorithm AES256 uses no KMS key.",
      fix: 'Set sse_algorithm = "aws:kms", or remove the key.',
      source: "s3 ServerSideEncryptionByDefault.KMSMasterKeyID",
    },
  ]),
  ...rowsFor("aws_s3_bucket_cors_configuration", [
    {
      id: "cors-method",
      each: "cors_rule",
      when: some("allowed_methods", isNot("", "GET", "PUT", "HEAD", "POST", "DELETE")),
      at: "allowed_methods",
      why: "S3 allows only the methods GET, PUT, HEAD, POST and DELETE.",
      fix: "Remove the others. S3 answers OPTIONS on its own.",
      message: "Found unsupported HTTP method in CORS config.",
      source: "s3 CORSRule.AllowedMethods",
    },
  ]),
  ...rowsFor("aws_s3_bucket_intelligent_tiering_configuration", [
    {
      id: "tiering-days",
      each: "tiering",
      when: any(outside("days", 90, 730), all(is("access_tier", "DEEP_ARCHIVE_ACCESS"), outside("days", 180))),
      at: "days",
      why: "The archive tier must start after 90 to 730 days, and the deep archive tier after 180 to 730.",
      fix: "Use a number in that range.",
      source: "s3 Tiering.Days",
    },
  ]),
];
