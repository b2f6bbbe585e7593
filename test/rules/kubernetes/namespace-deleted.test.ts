import { change, create, destroy, keep, replace, UNKNOWN } from "../../support/plan.js";
import { named, object, SHOP, service } from "../inputs.js";
import { testRule } from "../table.js";

const deleted = destroy("kubernetes_namespace_v1.shop", SHOP);
const stays = keep("kubectl_manifest.web", service("web"));
const lost = ['error: Apply will delete namespace "shop", which Service "shop/web" needs'];

testRule("namespace-deleted", [
  {
    name: "under a release",
    recorded: "kubernetes-namespace-destroyed",
    finds: ['error: Apply will delete namespace "research", which release "lab" needs'],
    line: 4,
  },
  { name: "under an unchanged object", changes: [deleted, stays], finds: lost },
  {
    name: "replaced under an unchanged object",
    changes: [replace("kubernetes_namespace_v1.shop", SHOP, {}), stays],
    finds: lost,
    why: "replaces",
  },
  {
    name: "replaced with its objects",
    changes: [replace("kubernetes_namespace_v1.shop", SHOP, {}), replace("kubectl_manifest.web", service("web"), {})],
  },
  { name: "destroyed with its objects", changes: [deleted, destroy("kubectl_manifest.web", service("web"))] },
  { name: "only forgotten", changes: [change("kubernetes_namespace_v1.shop", ["forget"], SHOP, null), stays] },
  {
    name: "apply_only",
    changes: [
      destroy("kubectl_manifest.shop", { ...object("v1", "Namespace", { name: "shop" }), apply_only: true }),
      stays,
    ],
  },
  { name: "an object elsewhere", changes: [deleted, keep("kubernetes_config_map_v1.web", named("web", "default"))] },
  {
    name: "an object whose namespace is not known",
    changes: [deleted, create("kubernetes_config_map_v1.web", named("web", UNKNOWN))],
  },
]);
