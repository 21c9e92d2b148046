package dev.jolm.engine.check.rules;

import dev.jolm.api.Version;
import dev.jolm.engine.check.finding.CheckRule;
import java.util.Optional;

/** Which versions of Kubernetes a bundle runs on. */
final class KubeVersionRules {
    private KubeVersionRules() {}

    static void check(BundleUnderCheck bundle, Optional<Version> target, BundleFindingReporter bundleFindings) {
        new RemovedApiRules(target, minimum(bundle, target, bundleFindings), bundleFindings).check(bundle);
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
        target.filter(version -> version.compareTo(least.get()) < 0)
                .ifPresent(version -> bundleFindings.add(
                        CheckRule.MIN_KUBE_VERSION_TOO_HIGH,
                        field,
                        "spec.minKubeVersion is " + least.get() + ", and the target is " + version,
                        "upgrade the cluster, choose an older release, or lower the field"));
        return least;
    }
}
