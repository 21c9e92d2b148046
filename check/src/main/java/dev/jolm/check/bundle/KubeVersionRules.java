package dev.jolm.check.bundle;

import dev.jolm.check.finding.Rule;
import dev.jolm.model.Version;
import java.util.Optional;

/** Which versions of Kubernetes a bundle runs on. */
final class KubeVersionRules {
    private KubeVersionRules() {}

    static void check(Subject bundle, Optional<Version> target, Notes notes) {
        new RemovalRules(target, minimum(bundle, target, notes), notes).check(bundle);
    }

    private static Optional<Version> minimum(Subject bundle, Optional<Version> target, Notes notes) {
        Spot field = bundle.source().at("/spec/minKubeVersion");
        String text = bundle.spec().minKubeVersion();
        if (text.isEmpty()) {
            notes.add(
                    Rule.MIN_KUBE_VERSION_ABSENT,
                    field,
                    "the CSV has no spec.minKubeVersion, so it is offered to every cluster",
                    "set it to the oldest Kubernetes that you test with");
            return Optional.empty();
        }
        Optional<Version> least = Version.tolerant(text).map(Version::core);
        if (least.isEmpty()) {
            notes.add(
                    Rule.MIN_KUBE_VERSION_INVALID,
                    field,
                    "spec.minKubeVersion \"" + text + "\" is not a version",
                    "use three numbers, such as 1.30.0");
            return least;
        }
        if (Version.strict(text).isEmpty()) {
            notes.add(
                    Rule.UPSTREAM_MIN_KUBE_VERSION,
                    field,
                    "jolm reads spec.minKubeVersion \"" + text + "\" as " + least.get()
                            + ", but upstream OLM needs three parts and no v",
                    "use " + least.get());
        }
        target.filter(version -> version.compareTo(least.get()) < 0)
                .ifPresent(version -> notes.add(
                        Rule.MIN_KUBE_VERSION_TOO_HIGH,
                        field,
                        "spec.minKubeVersion is " + least.get() + ", and the target is " + version,
                        "upgrade the cluster, choose an older release, or lower the field"));
        return least;
    }
}
