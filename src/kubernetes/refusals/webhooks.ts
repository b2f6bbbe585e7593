// What makes the API server call another one: admission webhooks and aggregated APIs.
import {
  all,
  among,
  between,
  eachItem,
  exactlyOne,
  malformed,
  members,
  mismatch,
  needs,
  required,
  type TypeChecks,
  uniqueItems,
} from "./checks.js";
import type { Field } from "./field.js";
import { form, isLabel, isSubdomain, portNumber, qualified } from "./syntax.js";

const webhookName = form(
  (text) => isSubdomain(text) && text.split(".").length >= 3,
  'A webhook\'s name must be a domain of at least three parts, such as "pods.example.com".',
  "name: Invalid value",
);

const url = form(
  // Go's parser ignores a "?" or "#" with nothing after it.
  (text) => /^https:\/\/[^/@?#]+(\/[^?#]*)?\??#?$/i.test(text),
  'A webhook\'s URL must start with "https://", and cannot have a user, query or fragment.',
  "url: Invalid value",
);

const servicePath = form(
  (text) => text === "/" || (text.startsWith("/") && text.slice(1).replace(/\/$/, "").split("/").every(isSubdomain)),
  'That path must start with "/". Each part can hold only lower-case letters, digits, hyphens and dots.',
  "path: Invalid value",
);

function reviewVersions(list: Field): void {
  const versions = list.items;
  for (const version of versions) {
    if (version.text !== undefined && !(isLabel(version.text) && /^[a-z]/.test(version.text)))
      malformed(version, 'A version must be a name such as "v1".', "a DNS-1035 label must consist of");
  }
  const [first] = versions;
  if (first && versions.every((version) => version.isNot("v1", "v1beta1")))
    malformed(
      first,
      "The server supports only v1 and v1beta1.",
      "must include at least one of v1, v1beta1",
      'Add "v1".',
    );
}

function wildcardAlone(list: Field): void {
  const wildcard = list.items.find((item) => item.is("*"));
  if (wildcard && list.items.length > 1)
    mismatch(wildcard, '"*" must be the only item in this list.', "if '*' is present, must not specify other");
}

function notBlank(item: Field): void {
  if (item.is("")) malformed(item, "That item may not be empty.", "Required value");
}

function resourceWildcards(list: Field): void {
  const { items } = list;
  const everything = items.find((item) => item.is("*/*"));
  if (everything && items.length > 1)
    mismatch(
      everything,
      '"*/*" must be the only item in this list.',
      "if '*/*' is present, must not specify other resources",
    );
  // Of the resources with no subresource, the server compares only the last with "*".
  const last = items.findLast((item) => !item.text?.includes("/"));
  if (last?.isNot("*") && items.some((item) => item.is("*")))
    mismatch(
      last,
      '"*" covers that resource already.',
      "if '*' is present, must not specify other resources without subresources",
    );
}

const webhook = members({
  name: webhookName,
  sideEffects: among("None", "NoneOnDryRun"),
  reinvocationPolicy: among("Never", "IfNeeded"),
  timeoutSeconds: between(1, 30, "the timeout value must be between 1 and 30 seconds"),
  admissionReviewVersions: all(uniqueItems(), reviewVersions),
  matchConditions: all(uniqueItems("name"), eachItem(members({ name: qualified }))),
});

function apiServiceName(service: Field): void {
  const [name, version, group] = [
    service.get("metadata", "name"),
    service.get("spec", "version"),
    service.get("spec", "group"),
  ];
  if (name.text && version.text && group.text && name.text !== `${version.text}.${group.text}`)
    mismatch(
      name,
      "An APIService must be named after its version and group.",
      'must be `spec.version+"."+spec.group`',
      version,
      group,
    );
}

function apiServiceSpec(spec: Field): void {
  required(spec.get("version"), undefined, "spec.version: Invalid value");
  if (spec.get("version").isNot("v1")) required(spec.get("group"));
  const service = spec.get("service");
  if (service.isSet) members({ port: portNumber }, needs("name", "namespace"))(service);
  const skipsVerifying = spec.get("insecureSkipTLSVerify");
  if (skipsVerifying.is(true) && spec.get("caBundle").isFilled)
    mismatch(
      skipsVerifying,
      "With a caBundle, the certificate is always verified.",
      "may not be true if caBundle is present",
      spec.get("caBundle"),
    );
}

const configuration = members({ webhooks: uniqueItems("name") });

export const WEBHOOK_CHECKS: TypeChecks = {
  "v1.APIService": all(needs("spec"), apiServiceName),
  "v1.APIServiceSpec": members(
    {
      groupPriorityMinimum: between(1, 20000, "must be positive and less than 20000"),
      versionPriority: between(1, 1000, "must be positive and less than 1000"),
    },
    apiServiceSpec,
  ),
  "v1.MutatingWebhookConfiguration": configuration,
  "v1.ValidatingWebhookConfiguration": configuration,
  "v1.MutatingWebhook": webhook,
  "v1.ValidatingWebhook": webhook,
  "v1.WebhookClientConfig": members(
    { url, service: members({ port: portNumber, path: servicePath }) },
    exactlyOne(["url", "service"], "exactly one of url or service is required"),
  ),
  "v1.RuleWithOperations": members(
    {
      operations: all(wildcardAlone, eachItem(among("*", "CREATE", "UPDATE", "DELETE", "CONNECT"))),
      apiGroups: wildcardAlone,
      apiVersions: all(wildcardAlone, eachItem(notBlank)),
      resources: all(resourceWildcards, eachItem(notBlank)),
      scope: among("*", "Cluster", "Namespaced"),
    },
    needs("operations", "apiGroups", "apiVersions", "resources"),
  ),
};
