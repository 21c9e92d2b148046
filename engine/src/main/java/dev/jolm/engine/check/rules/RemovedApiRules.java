package dev.jolm.engine.check.rules;

import dev.jolm.api.Gvk;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Version;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds APIs that a bundle ships or requires and that Kubernetes has removed. */
final class RemovedApiRules {
    /** Removed APIs that a CSV can require, other than those a bundle can ship, by the release that removed them. */
    private static final Map<String, List<String>> NATIVE_APIS = Map.of(
            "1.16", List.of("apps/v1beta1", "apps/v1beta2"),
            "1.22",
                    List.of(
                            "admissionregistration.k8s.io/v1beta1",
                            "apiregistration.k8s.io/v1beta1",
                            "authentication.k8s.io/v1beta1",
                            "authorization.k8s.io/v1beta1",
                            "extensions/v1beta1"),
            "1.25",
                    List.of(
                            "autoscaling/v2beta1",
                            "batch/v1beta1",
                            "discovery.k8s.io/v1beta1",
                            "events.k8s.io/v1beta1",
                            "node.k8s.io/v1beta1",
                            "policy/v1beta1"),
            "1.26", List.of("autoscaling/v2beta2", "flowcontrol.apiserver.k8s.io/v1beta1"),
            "1.29", List.of("flowcontrol.apiserver.k8s.io/v1beta2"),
            "1.32", List.of("flowcontrol.apiserver.k8s.io/v1beta3"));
    /** Kubernetes 1.22 removed these from v1beta1, a version that their groups have since used for other kinds. */
    private static final List<String> NATIVE_KINDS = List.of(
            "Ingress.v1beta1.networking.k8s.io",
            "IngressClass.v1beta1.networking.k8s.io",
            "CertificateSigningRequest.v1beta1.certificates.k8s.io",
            "Lease.v1beta1.coordination.k8s.io",
            "StorageClass.v1beta1.storage.k8s.io",
            "CSIDriver.v1beta1.storage.k8s.io",
            "CSINode.v1beta1.storage.k8s.io",
            "VolumeAttachment.v1beta1.storage.k8s.io");

    private final Optional<Version> target;
    private final Optional<Version> minimum;
    private final BundleFindingReporter bundleFindings;

    /** @param minimum the bundle's minKubeVersion, used if the target is unknown */
    RemovedApiRules(Optional<Version> target, Optional<Version> minimum, BundleFindingReporter bundleFindings) {
        this.target = target;
        this.minimum = minimum;
        this.bundleFindings = bundleFindings;
    }

    void check(BundleUnderCheck bundle) {
        for (BundleUnderCheck.Manifest object : bundle.others()) {
            RemovedApi.of(object.gvk())
                    .ifPresent(removed -> report(
                            object.source().get("apiVersion"),
                            object.describe() + " uses " + object.gvk().apiVersion(),
                            removed.removedIn(),
                            "to move it to " + removed.successor() + ", " + RemovedApi.HOW_TO_CONVERT));
        }
        for (ManifestField entry : bundle.source().at("/spec/nativeAPIs").items()) {
            var api = new Gvk(entry.text("/group"), entry.text("/version"), entry.text("/kind"));
            removedIn(api)
                    .ifPresent(release -> report(
                            entry,
                            "spec.nativeAPIs requires " + api,
                            release,
                            "move the operator to a current version of that API, and name that"));
        }
    }

    private static Optional<Version> removedIn(Gvk api) {
        return RemovedApi.of(api)
                .map(RemovedApi::release)
                .or(() -> NATIVE_KINDS.contains(api.toString()) ? Optional.of("1.22") : Optional.empty())
                .or(() -> NATIVE_APIS.entrySet().stream()
                        .filter(release -> release.getValue().contains(api.apiVersion()))
                        .map(Map.Entry::getKey)
                        .findFirst())
                .map(Version::parseTolerant);
    }

    private void report(ManifestField field, String use, Version release, String fix) {
        boolean gone = target.or(() -> minimum)
                .filter(version -> version.compareTo(release) >= 0)
                .isPresent();
        bundleFindings
                .as(gone ? FindingSeverity.ERROR : FindingSeverity.WARNING)
                .add(
                        target.isPresent() && !gone ? CheckRule.DEPRECATED_API : CheckRule.REMOVED_API,
                        field,
                        use + ", which Kubernetes " + release.major() + "." + release.minor() + " removed",
                        fix);
    }
}
