package dev.jolm.engine.resolve;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.engine.resolve.constraint.CandidateProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The newest release of an installed operator.
 *
 * @param key its namespace and name
 * @param assumedPackage its package if its properties name none; empty if that is not known either
 * @param ownVersion its declared version, which a {@code skipRange} is tested against; null if it declares none
 * @param defect why its declared properties could not be read; empty if they could
 */
public record InstalledRelease(
        ObjectKey key,
        String assumedPackage,
        @Nullable Version ownVersion,
        List<BundleProperty> properties,
        String defect,
        Progress progress) {
    /**
     * The progress of its install or upgrade.
     *
     * @param replacing the names of the operator's other releases that still exist
     * @param terminating the releases, possibly including this one, whose deletion must finish before a reinstall
     * @param fallback the release that ran before it, until it has succeeded itself
     */
    public record Progress(State state, List<String> replacing, Set<String> terminating, Optional<Fallback> fallback) {
        public static final Progress DONE = new Progress(State.REPLACEABLE, List.of(), Set.of(), Optional.empty());
    }

    /** Whether a successor may replace it now and, if not, why. */
    public enum State {
        REPLACEABLE,
        IN_PROGRESS,
        FAILED
    }

    /** @param rollingBack whether it is being replaced by an older release instead of an upgrade */
    public record Fallback(String name, Version version, boolean rollingBack) {}

    public String name() {
        return key.name();
    }

    /** The package that its properties name. */
    public Optional<String> declaredPackage() {
        return packageProperty().map(property -> property.text("packageName"));
    }

    public Version version() {
        return packageProperty()
                .flatMap(property -> Version.tolerant(property.text("version")))
                .or(() -> Optional.ofNullable(ownVersion))
                .orElse(Version.ZERO);
    }

    boolean includes(String release) {
        return name().equals(release) || progress.replacing.contains(release);
    }

    String describeReplaced() {
        return UntrustedTextFormatter.list(progress.replacing, 3);
    }

    boolean canReturnTo(String release) {
        return !progress.terminating.contains(name()) && !progress.terminating.contains(release);
    }

    CandidateRelease toRelease(CandidateRelease.Origin origin) {
        List<BundleProperty> all = new ArrayList<>(properties);
        if (packageProperty().isEmpty() && !assumedPackage.isEmpty()) {
            all.add(BundleProperty.ofPackage(assumedPackage, version().toString()));
        }
        return new CandidateRelease(
                name(),
                origin,
                key,
                CandidateProperties.of(declaredPackage().orElse(assumedPackage), version(), all),
                defect.isEmpty()
                        ? List.of()
                        : List.of(CandidateRelease.Disqualifier.invalid(new InputException(defect))));
    }

    private Optional<BundleProperty> packageProperty() {
        return properties.stream()
                .filter(property -> property.type().equals(BundleProperty.PACKAGE))
                .findFirst();
    }
}
