import {
  all,
  atMostOne,
  between,
  type Check,
  exactlyOne,
  members,
  needs,
  notNegativeAmount,
  outOfRange,
  type TypeChecks,
  unique,
} from "./checks.js";
import { partName } from "./containers.js";
import type { Field } from "./field.js";
import { labelsAndAnnotations } from "./metadata.js";
import { form, isSubdomain, noParentSteps, relativePath } from "./syntax.js";

export const SEVERAL_SOURCES = "may not specify more than 1 volume type";

function oneSource(volume: Field): void {
  const sources = volume.items.map(({ key }) => String(key)).filter((key) => key !== "name");
  atMostOne(sources, SEVERAL_SOURCES)(volume);
}

function fileMode(mode: Field): void {
  if (!(mode.number < 0 || mode.number > 0o777)) return;
  const digits = String(mode.number);
  const fix = /^[0-7]{3}$/.test(digits)
    ? `Write ${Number.parseInt(digits, 8)}, which is 0${digits} in octal.`
    : undefined;
  outOfRange(
    mode,
    "a number from 0 to 511, which is 0777 in octal",
    "must be a number between 0 and 0777 (octal)",
    fix,
  );
}

const filePath = all(
  relativePath,
  form((text) => !text.startsWith(".."), 'That path cannot start with "..".', "must not start with '..'"),
);

function distinctFiles(sources: Field): void {
  const lists = ["secret", "configMap", "downwardAPI"].flatMap((type) => sources.each(type, "items"));
  unique(
    lists.flatMap((items) => items.each("path")),
    "conflicting duplicate paths",
  );
}

export const driverName: Check = form(
  (text) => text.length <= 63 && isSubdomain(text.toLowerCase()),
  "A driver's name must be at most 63 letters, digits, hyphens and dots.",
  "Invalid value",
);

const partition = members({ partition: between(0, 255) });

export const VOLUME_CHECKS: TypeChecks = {
  "v1.Volume": members({ name: partName("volume") }, oneSource),
  "v1.HostPathVolumeSource": members({ path: noParentSteps }),
  "v1.EmptyDirVolumeSource": members({ sizeLimit: notNegativeAmount }),
  "v1.SecretVolumeSource": members({ defaultMode: fileMode }, needs("secretName")),
  "v1.ConfigMapVolumeSource": members({ defaultMode: fileMode }, needs("name")),
  "v1.KeyToPath": members({ path: filePath, mode: fileMode }),
  "v1.DownwardAPIVolumeSource": members({ defaultMode: fileMode }),
  "v1.DownwardAPIVolumeFile": members(
    { path: filePath, mode: fileMode },
    exactlyOne(["fieldRef", "resourceFieldRef"], "fieldRef and resourceFieldRef"),
  ),
  "v1.ProjectedVolumeSource": members({ defaultMode: fileMode, sources: distinctFiles }),
  "v1.VolumeProjection": atMostOne(["secret", "configMap", "downwardAPI", "serviceAccountToken"], SEVERAL_SOURCES),
  "v1.SecretProjection": needs("name"),
  "v1.ConfigMapProjection": needs("name"),
  "v1.ServiceAccountTokenProjection": members({
    path: filePath,
    expirationSeconds: between(600, 2 ** 32, "may not specify a duration"),
  }),
  "v1.NFSVolumeSource": members({
    path: form((text) => text.startsWith("/"), 'That path must start with "/".', "must be an absolute path"),
  }),
  "v1.CSIVolumeSource": members({
    driver: driverName,
    nodePublishSecretRef: (secret) => secret.isSet && needs("name")(secret),
  }),
  "v1.EphemeralVolumeSource": needs("volumeClaimTemplate"),
  "v1.PersistentVolumeClaimTemplate": members({ metadata: labelsAndAnnotations }),
  "v1.AWSElasticBlockStoreVolumeSource": partition,
  "v1.GCEPersistentDiskVolumeSource": partition,
};
