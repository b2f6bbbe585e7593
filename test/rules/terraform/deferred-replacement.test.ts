import { replace, UNKNOWN } from "../../support/plan.js";
import { testRule } from "../table.js";

const needless = (address: string): string[] => [
  `warning: Apply will replace ${address} for a value that probably has not changed`,
];
const account = needless("module.app.kubernetes_service_account_v1.app");

testRule("deferred-replacement", [
  {
    name: "depends_on of a module",
    recorded: "terraform-deferred-data-forces-replacement",
    finds: account,
    line: 11,
    fix: "read the data outside module.app",
  },
  {
    name: "from the plan alone",
    recorded: "terraform-deferred-data-forces-replacement",
    options: { source: false },
    finds: account,
  },
  {
    name: "depends_on of an outer module",
    recorded: "terraform-deferred-data-outer-module",
    finds: needless("module.shop.kubernetes_secret_v1.signing_key"),
  },
  { name: "a deferred read that replaces nothing", recorded: "terraform-clean-deferred-data-harmless" },
  { name: "a read at plan time", recorded: "terraform-data-read-at-plan" },
  { name: "a value that has changed", recorded: "terraform-claim-replaced" },
  {
    name: "an unknown value from elsewhere",
    changes: [replace("aws_instance.web", { subnet_id: "subnet-a" }, { subnet_id: UNKNOWN })],
  },
]);
