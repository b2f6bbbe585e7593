// Writes data/kubernetes/kinds.json and schemas.json from the discovery and OpenAPI documents of real API servers.
// It starts them one at a time with the lab, on LAB_PORT (default 16543). The same servers give the same files.
// For a new version of Kubernetes, add it to MINORS below, and set NEWEST_MINOR in src/kubernetes/schema/kinds.ts.
import { readApiServer } from "./lib/api-server.js";
import { writeData } from "./lib/data-file.js";
import { mergeSchemas } from "./lib/merge-schemas.js";

const MINORS = [29, 30, 31, 32, 33, 34];

const { kinds, types } = mergeSchemas(new Map(MINORS.map((minor) => [minor, readApiServer(minor)])));
writeData("kinds.json", kinds, 1);
writeData("schemas.json", types, 2);
console.log(`Wrote ${kinds.length} kinds and ${Object.keys(types).length} types.`);
