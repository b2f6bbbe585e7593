import { readFileSync } from "node:fs";
import { Ajv } from "ajv";

const { paths } = JSON.parse(readFileSync(`${import.meta.dirname}/schemas/github-openapi.json`, "utf8"));
const options = { strict: false, validateFormats: false };
const strictly = new Ajv(options);
const fromText = new Ajv({ ...options, coerceTypes: true });

export interface Operation {
  id: string;
  parameters: Record<string, any>;
}

/** The operation of GitHub's OpenAPI description that a request calls. Throws if the request does not conform. */
export function operationOf(method: string, path: string, query: URLSearchParams, body: unknown): Operation {
  for (const [template, methods] of Object.entries<any>(paths)) {
    const match = path.match(new RegExp(`^${template.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`));
    const operation = methods[method.toLowerCase()];
    if (!match || !operation) continue;

    const parameters = { ...match.groups, ...Object.fromEntries(query) };
    const declared: any[] = operation.parameters;
    operation.schema ??= {
      properties: Object.fromEntries(declared.map(({ name, schema }) => [name, schema])),
      required: declared.filter(({ required }) => required).map(({ name }) => name),
      additionalProperties: false,
    };
    if (!fromText.validate(operation.schema, parameters)) throw new Error(fromText.errorsText());
    const schema = operation.requestBody?.content["application/json"].schema;
    if (schema ? !strictly.validate(schema, body) : body !== undefined) throw new Error(strictly.errorsText());
    return { id: operation.operationId, parameters };
  }
  throw new Error(`${method} ${path} is not in the description`);
}
