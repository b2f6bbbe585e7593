import type { Rule } from "../src/model/rule.js";
import { addressRange } from "./cloud/address-range.js";
import { cloudConstraint } from "./cloud/cloud-constraint.js";
import { cloudRace } from "./cloud/cloud-race.js";
import { deletedInUse } from "./cloud/deleted-in-use.js";
import { invalidPolicy } from "./cloud/invalid-policy.js";
import { notOnOffer } from "./cloud/not-on-offer.js";
import { refusedChange } from "./cloud/refused-change.js";
import { workloadIdentity } from "./cloud/workload-identity.js";
import { helmChartShadowed } from "./helm/helm-chart-shadowed.js";
import { helmCrdTakeover } from "./helm/helm-crd-takeover.js";
import { helmDataLoss } from "./helm/helm-data-loss.js";
import { helmManifestUnstable } from "./helm/helm-manifest-unstable.js";
import { helmNoWorkload } from "./helm/helm-no-workload.js";
import { helmNumberRewritten } from "./helm/helm-number-rewritten.js";
import { helmQuotedFalse } from "./helm/helm-quoted-false.js";
import { helmReleaseBlocked } from "./helm/helm-release-blocked.js";
import { helmReleaseName } from "./helm/helm-release-name.js";
import { helmReleaseSize } from "./helm/helm-release-size.js";
import { helmRenderFailure } from "./helm/helm-render-failure.js";
import { helmSecretLeak } from "./helm/helm-secret-leak.js";
import { helmSetConflict } from "./helm/helm-set-conflict.js";
import { helmSetKey } from "./helm/helm-set-key.js";
import { helmSetSyntax } from "./helm/helm-set-syntax.js";
import { helmSetWo } from "./helm/helm-set-wo.js";
import { helmUnknownComma } from "./helm/helm-unknown-comma.js";
import { helmUnknownKey } from "./helm/helm-unknown-key/index.js";
import { helmValueType } from "./helm/helm-value-type.js";
import { helmValuesYaml } from "./helm/helm-values-yaml.js";
import { albAnnotation } from "./kubernetes/alb-annotation.js";
import { albTargetType } from "./kubernetes/alb-target-type.js";
import { backendPort } from "./kubernetes/backend-port.js";
import { droppedValue } from "./kubernetes/dropped-value.js";
import { dryRunRefused } from "./kubernetes/dry-run-refused.js";
import { embeddedDocument } from "./kubernetes/embedded-document.js";
import { execApiVersion } from "./kubernetes/exec-api-version.js";
import { existingObject } from "./kubernetes/existing-object.js";
import { fieldConflict } from "./kubernetes/field-conflict.js";
import { ignoredAnnotation } from "./kubernetes/ignored-annotation.js";
import { immutableField } from "./kubernetes/immutable-field.js";
import { invalidCustomResource } from "./kubernetes/invalid-custom-resource.js";
import { invalidObject } from "./kubernetes/invalid-object.js";
import { keptValue } from "./kubernetes/kept-value.js";
import { kubectlMultiDocument } from "./kubernetes/kubectl-multi-document.js";
import { manifestCrd } from "./kubernetes/manifest-crd.js";
import { missingBackend } from "./kubernetes/missing-backend.js";
import { missingGrant } from "./kubernetes/missing-grant.js";
import { missingKey } from "./kubernetes/missing-key.js";
import { missingOrder } from "./kubernetes/missing-order.js";
import { namespaceDeleted } from "./kubernetes/namespace-deleted.js";
import { nginxPath } from "./kubernetes/nginx-path.js";
import { nginxRewrite } from "./kubernetes/nginx-rewrite.js";

import { portlessBackend } from "./kubernetes/portless-backend.js";

import { quantityUnit } from "./kubernetes/quantity-unit.js";

import { removedApi } from "./kubernetes/removed-api.js";
import { requiredMetadata } from "./kubernetes/required-metadata.js";
import { rewrittenValue } from "./kubernetes/rewritten-value.js";
import { routeConflict } from "./kubernetes/route-conflict.js";
import { serviceSelector } from "./kubernetes/service-selector.js";
import { sharedFieldManager } from "./kubernetes/shared-field-manager.js";
import { twoOwners } from "./kubernetes/two-owners.js";
import { unconfiguredProvider } from "./kubernetes/unconfigured-provider.js";
import { unknownField } from "./kubernetes/unknown-field.js";
import { unusableConnection } from "./kubernetes/unusable-connection.js";
import { wrongNamespace } from "./kubernetes/wrong-namespace.js";
import { checkFailed } from "./terraform/check-failed.js";
import { dataLoss } from "./terraform/data-loss.js";
import { defaultProvider } from "./terraform/default-provider.js";
import { deferredReplacement } from "./terraform/deferred-replacement.js";
import { deletionGuard } from "./terraform/deletion-guard.js";
import { destructiveRename } from "./terraform/destructive-rename.js";
import { duplicateName } from "./terraform/duplicate-name.js";
import { fragileKeys } from "./terraform/fragile-keys.js";
import { planFailed } from "./terraform/plan-failed/index.js";
import { positionalKeys } from "./terraform/positional-keys.js";
import { protectedResource } from "./terraform/protected-resource.js";
import { providerUnknown } from "./terraform/provider-unknown.js";
import { replacementNameClash } from "./terraform/replacement-name-clash.js";
import { swappedMove } from "./terraform/swapped-move.js";
import { unknownKeys } from "./terraform/unknown-keys.js";

/** Every rule, by the folder that holds its file and its page. */
const RULES_BY_FOLDER: Readonly<Record<string, readonly Rule[]>> = {
  helm: [
    helmChartShadowed,
    helmCrdTakeover,
    helmDataLoss,
    helmManifestUnstable,
    helmNoWorkload,
    helmNumberRewritten,
    helmQuotedFalse,
    helmReleaseBlocked,
    helmReleaseName,
    helmReleaseSize,
    helmRenderFailure,
    helmSecretLeak,
    helmSetConflict,
    helmSetKey,
    helmSetSyntax,
    helmSetWo,
    helmUnknownComma,
    helmUnknownKey,
    helmValueType,
    helmValuesYaml,
  ],
  kubernetes: [
    albAnnotation,
    albTargetType,
    backendPort,
    droppedValue,
    dryRunRefused,
    embeddedDocument,
    execApiVersion,
    existingObject,
    fieldConflict,
    ignoredAnnotation,
    immutableField,
    invalidCustomResource,
    invalidObject,
    keptValue,
    kubectlMultiDocument,
    manifestCrd,
    missingBackend,
    missingGrant,
    missingKey,
    missingOrder,
    namespaceDeleted,
    nginxPath,
    nginxRewrite,
    portlessBackend,
    quantityUnit,
    removedApi,
    requiredMetadata,
    rewrittenValue,
    routeConflict,
    serviceSelector,
    sharedFieldManager,
    twoOwners,
    unconfiguredProvider,
    unknownField,
    unusableConnection,
    wrongNamespace,
  ],
  terraform: [
    checkFailed,
    dataLoss,
    defaultProvider,
    deferredReplacement,
    deletionGuard,
    destructiveRename,
    duplicateName,
    fragileKeys,
    planFailed,
    positionalKeys,
    protectedResource,
    providerUnknown,
    replacementNameClash,
    swappedMove,
    unknownKeys,
  ],
  cloud: [
    addressRange,
    cloudConstraint,
    cloudRace,
    deletedInUse,
    invalidPolicy,
    notOnOffer,
    refusedChange,
    workloadIdentity,
  ],
};

export const RULES: readonly (Rule & { readonly page: string })[] = Object.entries(RULES_BY_FOLDER).flatMap(
  ([folder, rules]) => rules.map((rule) => ({ ...rule, page: `rules/${folder}/${rule.id}.md` })),
);
