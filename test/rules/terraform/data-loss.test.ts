import { destroy, replace, update } from "../../support/plan.js";
import type { Attributes } from "../inputs.js";
import { type Change, testRule } from "../table.js";

const orders = { identifier: "orders", storage_encrypted: false };
const database = (before: Attributes = {}, reason?: string): Change[] => [
  replace("aws_db_instance.orders", { ...orders, ...before }, reason ? {} : { storage_encrypted: true }, { reason }),
];
const loses = (subject: string, severity = "error"): string =>
  `${severity}: Apply will replace ${subject}, and lose its data`;
const ORDERS = 'the database "orders"';
const queue = [replace("rabbitmq_queue.jobs", { name: "a" }, { name: "b" })];

testRule("data-loss", [
  {
    name: "claims",
    recorded: "terraform-claim-replaced",
    finds: [loses('PersistentVolumeClaim "default/postgres-data"'), loses('PersistentVolumeClaim "default/uploads"')],
    line: 9,
  },
  {
    name: "an item that is taken out of a list, whose place the next one takes",
    changes: [
      replace("aws_s3_bucket.all[0]", { bucket: "old" }, { bucket: "logs" }),
      destroy("aws_s3_bucket.all[1]", { bucket: "logs" }),
    ],
  },
  { name: "a namespace", recorded: "terraform-namespace-replaced", finds: [loses('Namespace "ledger-prod"')] },
  {
    name: "a database",
    changes: database(),
    finds: [loses(ORDERS)],
    why: "storage_encrypted",
    fix: "Keep the old value",
  },
  {
    name: "a bucket",
    changes: [replace("google_storage_bucket.logs", { name: "logs", location: "EU" }, { location: "US" })],
    finds: [loses('the bucket "logs"')],
  },
  {
    name: "a volume with no name",
    changes: [replace("azurerm_managed_disk.data", { zone: "1" }, { zone: "2" })],
    finds: [loses("the volume azurerm_managed_disk.data")],
  },
  {
    name: "tainted",
    changes: database({}, "replace_because_tainted"),
    finds: [loses(ORDERS, "warning")],
    fix: "Untaint it",
  },
  {
    name: "asked for with -replace",
    changes: database({}, "replace_by_request"),
    finds: [loses(ORDERS, "note")],
    fix: "without -replace",
  },
  {
    name: "replace_triggered_by",
    changes: database({}, "replace_by_triggers"),
    finds: [loses(ORDERS)],
    fix: "Remove the trigger",
  },
  {
    name: "a type of your own",
    changes: queue,
    options: { config: { rules: { "data-loss": { options: { types: ["rabbitmq_queue"] } } } } },
    finds: [loses("rabbitmq_queue.jobs")],
  },
  { name: "a type that holds no data", changes: queue },
  { name: "a read replica", changes: database({ replicate_source_db: "primary" }) },
  {
    name: "an Azure replica",
    changes: [
      replace("azurerm_postgresql_flexible_server.read", { name: "read", create_mode: "Replica" }, { name: "read2" }),
    ],
  },
  {
    name: "a database that is abandoned",
    changes: [replace("google_sql_database.app", { name: "a", deletion_policy: "ABANDON" }, { name: "b" })],
  },
  { name: "a plain removal", recorded: "terraform-clean-claim-removed" },
  { name: "an update", changes: [update("aws_db_instance.orders", orders, { instance_class: "db.m7g.large" })] },
]);
