package dev.jolm.engine.check.rules;

import dev.jolm.api.Gvk;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Version;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.Optional;

/** Finds APIs that a bundle ships or requires and that Kubernetes has removed. */
final class RemovedApiRules {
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
            RemovedApi.releaseWithout(api)
                    .ifPresent(release -> report(
                            entry,
                            "spec.nativeAPIs requires " + api,
                            release,
                            "move the operator to a current version of that API, and name that"));
        }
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
