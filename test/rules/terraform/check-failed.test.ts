import { testRule } from "../table.js";

testRule("check-failed", [
  { name: "a check block", recorded: "terraform-check-block-fails", finds: ["warning: check.quorum fails"], line: 18 },
  {
    name: "a precondition",
    recorded: "terraform-precondition-fails",
    finds: ['error: A condition of module.queue["sms"].kubernetes_config_map_v1.this fails'],
    line: 19,
  },
  {
    name: "from the plan alone",
    recorded: "terraform-check-block-fails",
    options: { source: false },
    finds: ["warning: check.quorum fails"],
  },
  { name: "sources alone evaluate no condition", recorded: "terraform-check-block-fails", options: { plan: false } },
  { name: "another error", recorded: "terraform-prevent-destroy" },
]);
