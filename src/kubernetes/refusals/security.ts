import {
  all,
  among,
  between,
  eachItem,
  forbidden,
  malformed,
  members,
  mismatch,
  required,
  type TypeChecks,
  uniqueItems,
} from "./checks.js";
import type { Field } from "./field.js";
import { form, relativePath } from "./syntax.js";

const id = between(0, 2 ** 31 - 1);

function escalation(context: Field): void {
  const allowed = context.get("allowPrivilegeEscalation");
  if (!allowed.is(false)) return;
  const rule = "A container with those rights cannot have allowPrivilegeEscalation: false.";
  const privileged = context.get("privileged");
  if (privileged.is(true))
    mismatch(privileged, rule, "cannot set `allowPrivilegeEscalation` to false and `privileged` to true", allowed);
  for (const capability of context.get("capabilities", "add").items) {
    if (capability.is("CAP_SYS_ADMIN"))
      mismatch(
        capability,
        rule,
        "cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN",
        allowed,
      );
  }
}

function unmaskedProc(mount: Field): void {
  const hostUsers = mount.enclosing("v1.PodSpec")?.get("hostUsers");
  if (mount.is("Unmasked") && hostUsers?.isNot(false))
    mismatch(mount, "Unmasked needs hostUsers: false.", "`hostUsers` must be false to use `Unmasked`", hostUsers);
}

function localProfile(profile: Field): void {
  const [type, file] = [profile.get("type"), profile.get("localhostProfile")];
  const rule = "A profile needs a localhostProfile if its type is Localhost. Otherwise it cannot have one.";
  if (type.is("Localhost") && file.isAbsent) required(file, rule, "type is Localhost");
  if (type.is("RuntimeDefault", "Unconfined") && file.isSet) mismatch(file, rule, "can only be set when", type);
}

const sysctlName = form(
  (text) => text.length <= 253 && text.split(/[./]/).every((part) => /^[a-z0-9]([-_a-z0-9]*[a-z0-9])?$/.test(part)),
  'A sysctl\'s name must be lower-case words joined by "." or "/".',
  "must have at most 253 characters and match regex",
);

function sysctlOfPod(name: Field): void {
  const hostNetwork = name.enclosing("v1.PodSpec")?.get("hostNetwork");
  if (hostNetwork?.is(true) && /^net[./]/.test(name.text ?? ""))
    mismatch(
      name,
      "A pod on the host's network may not set network sysctls.",
      "may not be specified when 'hostNetwork' is true",
      hostNetwork,
    );
}

const LINUX_ONLY = [
  "appArmorProfile",
  "seLinuxOptions",
  "seccompProfile",
  "runAsUser",
  "runAsGroup",
  "fsGroup",
  "fsGroupChangePolicy",
  "sysctls",
  "supplementalGroups",
  "capabilities",
  "readOnlyRootFilesystem",
  "privileged",
  "allowPrivilegeEscalation",
  "procMount",
];

function fitsSystem(context: Field): void {
  const system = context.enclosing("v1.PodSpec")?.get("os", "name");
  if (system?.is("linux"))
    forbidden(
      context.get("windowsOptions"),
      "That is only for Windows.",
      "windows options cannot be set for a linux pod",
      system,
    );
  if (!system?.is("windows")) return;
  for (const name of LINUX_ONLY)
    forbidden(context.get(name), "That is only for Linux.", "cannot be set for a windows pod", system);
}

function hostProcess(field: Field): void {
  const hostNetwork = field.enclosing("v1.PodSpec")?.get("hostNetwork");
  if (field.is(true) && hostNetwork?.isNot(true))
    mismatch(
      field,
      "A host process needs the host's network.",
      "hostNetwork must be true if pod contains any hostProcess containers",
      hostNetwork,
    );
}

const APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";

function appArmorAnnotation(annotation: Field, pod: Field): void {
  const container = String(annotation.key).slice(APP_ARMOR.length);
  if (["containers", "initContainers"].every((list) => pod.get(list).hasNoItemWith("name", container)))
    mismatch(annotation, `The pod has no container named "${container}".`, "container not found");
  if (annotation.text && !/^(runtime\/default$|unconfined$|localhost\/)/.test(annotation.text))
    malformed(
      annotation,
      'A profile must be "runtime/default", "unconfined" or "localhost/" and a name.',
      "invalid AppArmor profile name",
    );
}

/** The annotations that came before the fields for security profiles. */
export function profileAnnotations(template: Field): void {
  for (const annotation of template.get("metadata", "annotations").items) {
    const key = String(annotation.key);
    if (key.startsWith(APP_ARMOR)) appArmorAnnotation(annotation, template.get("spec"));
    const isSeccomp =
      key === "seccomp.security.alpha.kubernetes.io/pod" ||
      key.startsWith("container.seccomp.security.alpha.kubernetes.io/");
    if (
      isSeccomp &&
      annotation.text !== undefined &&
      !/^((runtime|docker)\/default$|unconfined$|localhost\/)/.test(annotation.text)
    )
      malformed(
        annotation,
        'A profile must be "runtime/default", "unconfined" or "localhost/" and a path.',
        "must be a valid seccomp profile",
      );
  }
}

export const SECURITY_CHECKS: TypeChecks = {
  "v1.SecurityContext": members({ runAsUser: id, runAsGroup: id, procMount: unmaskedProc }, escalation, fitsSystem),
  "v1.PodSecurityContext": members(
    {
      runAsUser: id,
      runAsGroup: id,
      fsGroup: id,
      supplementalGroups: eachItem(id),
      sysctls: uniqueItems("name"),
      seLinuxChangePolicy: among("Recursive", "MountOption"),
    },
    fitsSystem,
  ),
  "v1.SeccompProfile": members({ localhostProfile: relativePath }, localProfile),
  "v1.AppArmorProfile": localProfile,
  "v1.Sysctl": members({ name: all(sysctlName, sysctlOfPod) }),
  "v1.WindowsSecurityContextOptions": members({ hostProcess }),
};
