package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.kubeversion.DeclaredKubeVersionLimit;
import dev.jolm.engine.kubeversion.KubeUpgradeCheck;
import java.util.Optional;

/** Which versions of Kubernetes a bundle runs on. */
final class KubeVersionRules {
    private KubeVersionRules() {}

    static void check(BundleUnderCheck bundle, Optional<Version> target, BundleFindingReporter bundleFindings) {
        new RemovedApiRules(target, minimum(bundle, target, bundleFindings), bundleFindings).check(bundle);
        maximum(
                bundle.annotation(DeclaredKubeVersionLimit.OPERATOR_HUB).text(),
                target,
                bundle.annotation(DeclaredKubeVersionLimit.OPERATOR_HUB).location(),
                bundleFindings);
    }

    /** Checks what a catalog's {@code olm.csv.metadata} says of a bundle whose CSV is not at hand. */
    static void check(
            JsonNode csvMetadata,
            Optional<Version> target,
            SourceLocation location,
            BundleFindingReporter bundleFindings) {
        Version.tolerant(Json.text(csvMetadata.path("minKubeVersion")))
                .ifPresent(least -> requireMinimum(least.core(), target, location, bundleFindings));
        maximum(
                Json.text(csvMetadata.path("annotations").path(DeclaredKubeVersionLimit.OPERATOR_HUB)),
                target,
                location,
                bundleFindings);
    }

    private static void maximum(
            String annotation,
            Optional<Version> target,
            SourceLocation location,
            BundleFindingReporter bundleFindings) {
        if (!annotation.isBlank()) {
            maximum(
                    DeclaredKubeVersionLimit.OPERATOR_HUB,
                    DeclaredKubeVersionLimit.ofAnnotation(annotation),
                    target,
                    location,
                    bundleFindings);
        }
    }

    /** @param limit empty if the value that {@code key} declares is not understood */
    static void maximum(
            String key,
            Optional<DeclaredKubeVersionLimit> limit,
            Optional<Version> target,
            SourceLocation location,
            BundleFindingReporter bundleFindings) {
        if (limit.isEmpty()) {
            bundleFindings.add(
                    CheckRule.VERSION_RANGE,
                    location,
                    key + " is not a known version, and sets no maximum",
                    "use a quoted major and minor version");
            return;
        }
        target.filter(limit.get()::isExceededBy)
                .ifPresent(version -> bundleFindings.add(
                        CheckRule.MAX_KUBE_VERSION_EXCEEDED,
                        location,
                        "the bundle supports Kubernetes only up to "
                                + KubeUpgradeCheck.minor(limit.get().maximum()) + " ("
                                + limit.get().source() + "), and the target is " + KubeUpgradeCheck.minor(version),
                        "choose a newer release, or test the operator on that version and raise the maximum"));
    }

    private static Optional<Version> minimum(
            BundleUnderCheck bundle, Optional<Version> target, BundleFindingReporter bundleFindings) {
        ManifestField field = bundle.source().at("/spec/minKubeVersion");
        String text = bundle.spec().minKubeVersion();
        if (text.isEmpty()) {
            bundleFindings.add(
                    CheckRule.MIN_KUBE_VERSION_ABSENT,
                    field,
                    "the CSV has no spec.minKubeVersion, so it is offered to every cluster",
                    "set it to the oldest Kubernetes that you test with");
            return Optional.empty();
        }
        Optional<Version> least = Version.tolerant(text).map(Version::core);
        if (least.isEmpty()) {
            bundleFindings.add(
                    CheckRule.MIN_KUBE_VERSION_INVALID,
                    field,
                    "spec.minKubeVersion \"" + text + "\" is not a version",
                    "use three numbers, such as 1.30.0");
            return least;
        }
        if (Version.strict(text).isEmpty()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_MIN_KUBE_VERSION,
                    field,
                    "jolm reads spec.minKubeVersion \"" + text + "\" as " + least.get()
                            + ", but upstream OLM needs three parts and no v",
                    "use " + least.get());
        }
        requireMinimum(least.get(), target, field.location(), bundleFindings);
        return least;
    }

    private static void requireMinimum(
            Version least, Optional<Version> target, SourceLocation location, BundleFindingReporter bundleFindings) {
        target.filter(version -> version.compareTo(least) < 0)
                .ifPresent(version -> bundleFindings.add(
                        CheckRule.MIN_KUBE_VERSION_TOO_HIGH,
                        location,
                        "spec.minKubeVersion is " + least + ", and the target is " + version,
                        "upgrade the cluster, choose an older release, or lower the field"));
    }
}
