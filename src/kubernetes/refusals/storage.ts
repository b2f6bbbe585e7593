import {
  among,
  atLeastOne,
  atMostOne,
  between,
  eachItem,
  forbidden,
  members,
  mismatch,
  needs,
  positiveAmount,
  required,
  type TypeChecks,
  uniqueItems,
} from "./checks.js";
import type { Field } from "./field.js";
import {
  dnsLabel,
  form,
  isQualified,
  isSubdomain,
  matches,
  noParentSteps,
  QUALIFIED,
  qualified,
  SUBDOMAIN,
  subdomain,
} from "./syntax.js";
import { driverName, SEVERAL_SOURCES } from "./volumes.js";

function accessModes(spec: Field): void {
  const modes = spec.get("accessModes");
  required(modes, "It needs at least one access mode.");
  eachItem(among("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"))(modes);
  const single = modes.items.find((mode) => mode.is("ReadWriteOncePod"));
  const other = modes.items.find((mode) => mode.isNot("ReadWriteOncePod"));
  if (single && other)
    mismatch(single, "ReadWriteOncePod stands alone.", "may not use ReadWriteOncePod with other access modes", other);
}

function size(storage: Field): void {
  required(storage, "It needs a size.");
  positiveAmount("must be greater than zero")(storage);
}

function dataSource(source: Field): void {
  const kind = source.get("kind");
  if (source.get("apiGroup").isEmpty && kind.isFilled && kind.isNot("PersistentVolumeClaim"))
    mismatch(
      kind,
      "A source needs its apiGroup, unless it is a PersistentVolumeClaim.",
      "must be 'PersistentVolumeClaim' when referencing the default apiGroup",
      source.get("apiGroup"),
    );
}

function volumeSource(spec: Field): void {
  const properties = Object.entries(spec.schema?.properties ?? {});
  const sources = properties.filter(([, { goType }]) => goType?.endsWith("VolumeSource")).map(([name]) => name);
  atLeastOne(sources, "must specify a volume type")(spec);
  atMostOne(sources, SEVERAL_SOURCES)(spec);
  if (spec.get("local").isSet)
    required(
      spec.get("nodeAffinity"),
      "A local volume needs to name its nodes.",
      "Local volume requires node affinity",
    );
  for (const amount of spec.get("capacity").items) {
    if (amount.key !== "storage")
      forbidden(amount, "A volume's capacity can have only the key storage.", "spec.capacity: Unsupported value");
  }
}

function parameterNames(parameters: Field): void {
  forbidden(parameters.get(""), "Every parameter needs a name.", "field can not be empty");
}

const driverObjectName = matches({ ...SUBDOMAIN, test: (text) => isSubdomain(text.toLowerCase()) });

export const STORAGE_CHECKS: TypeChecks = {
  "v1.PersistentVolumeClaim": needs("spec"),
  "v1.PersistentVolumeClaimSpec": members(
    { storageClassName: subdomain, volumeAttributesClassName: subdomain },
    accessModes,
    (spec) => size(spec.get("resources", "requests", "storage")),
  ),
  "v1.TypedObjectReference": members({ apiGroup: subdomain }, dataSource),
  "v1.PersistentVolume": needs("spec"),
  "v1.PersistentVolumeSpec": members(
    { storageClassName: subdomain, volumeAttributesClassName: subdomain },
    accessModes,
    volumeSource,
    (spec) => size(spec.get("capacity", "storage")),
  ),
  "v1.VolumeNodeAffinity": needs("required"),
  "v1.LocalVolumeSource": members({ path: noParentSteps }),
  "v1.CSIPersistentVolumeSource": members({ driver: driverName }),
  "v1.SecretReference": (secret) => {
    if (secret.enclosing("v1.CSIPersistentVolumeSource") && secret.key !== "nodeStageSecretRef")
      members({ name: subdomain, namespace: dnsLabel }, needs("name", "namespace"))(secret);
  },
  "v1.StorageClass": members({
    provisioner: form((text) => isQualified(text.toLowerCase()), QUALIFIED.rule, "provisioner: Invalid value"),
    reclaimPolicy: among("Delete", "Retain", ""),
    parameters: parameterNames,
  }),
  "v1.TopologySelectorTerm": members({ matchLabelExpressions: uniqueItems("key") }),
  "v1.TopologySelectorLabelRequirement": members({ key: qualified, values: uniqueItems() }),
  "v1.CSIDriver": (driver) => driverObjectName(driver.get("metadata", "name")),
  "v1.TokenRequest": members({ expirationSeconds: between(600, 2 ** 32, "may not specify a duration") }),
  "v1.CSIDriverSpec": members({
    fsGroupPolicy: among("None", "File", "ReadWriteOnceWithFSType"),
    volumeLifecycleModes: eachItem(among("Persistent", "Ephemeral")),
  }),
};
