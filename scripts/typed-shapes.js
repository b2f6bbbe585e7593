// Writes data/kubernetes/typed-*.json, which say what each attribute of a typed resource becomes in the API.
// It joins the provider's schema with schemas.json, and needs `lab env`.
// It stops at an attribute that matches no field: add that one to lib/typed-exceptions.js.
import { writeData } from "./lib/data-file.js";
import { kindOf, Shapes } from "./lib/join-typed.js";
import { PROVIDER_VERSIONS, readProviderSchema } from "./lib/provider-schema.js";
import { NOT_OBJECTS, PROVIDER_SETTINGS } from "./lib/typed-exceptions.js";

/** The members that either version has. Where both have one, the newer describes it. */
function merge(older = {}, newer = {}) {
  const members = { ...older, ...newer };
  for (const [name, member] of Object.entries(members)) {
    if (member.members) members[name] = { ...member, members: merge(older[name]?.members, newer[name]?.members) };
  }
  return members;
}

const resources = {};
for (const version of PROVIDER_VERSIONS) {
  for (const [type, members] of Object.entries(readProviderSchema(version))) {
    if (!NOT_OBJECTS.includes(type)) resources[type] = merge(resources[type], members);
  }
}

const shapes = new Shapes();
const types = {};
for (const type of Object.keys(resources).sort()) {
  const { apiVersion, kind, schema } = kindOf(type);
  types[type] = { apiVersion, kind, shape: shapes.add(resources[type], schema, PROVIDER_SETTINGS) };
}
writeData("typed-kinds.json", types, 1);
writeData("typed-shapes.json", shapes.byName, 2);
console.log(`Wrote ${Object.keys(types).length} resource types and ${Object.keys(shapes.byName).length} shapes.`);
