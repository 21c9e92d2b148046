package dev.jolm.engine.resolve;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.engine.resolve.constraint.CandidateProperties;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The visible catalogs, with one {@link CandidateRelease} for each bundle that the request reaches. */
final class VisibleCatalogs {
    private final ResolutionRequest.Target target;
    private final List<VisibleCatalog> catalogs;
    private final Map<BundleId, CandidateRelease> releases = new HashMap<>();

    record Offer(CandidateRelease release, BundleConstraintIndex.Listing listing) {
        Version version() {
            return listing.bundle().version();
        }
    }

    VisibleCatalogs(ResolutionRequest request) {
        this.target = request.target();
        this.catalogs = request.catalogs().stream()
                .sorted(Comparator.comparingLong(VisibleCatalog::priority)
                        .reversed()
                        .thenComparing(catalog -> !catalog.key().namespace().equals(target.namespace()))
                        .thenComparing(catalog -> catalog.key().name())
                        .thenComparing(VisibleCatalog::key))
                .toList();
    }

    String namespace() {
        return target.namespace();
    }

    /** Best first. */
    List<VisibleCatalog> all() {
        return catalogs;
    }

    List<VisibleCatalog> unavailable() {
        return catalogs.stream().filter(catalog -> catalog.content() == null).toList();
    }

    Optional<VisibleCatalog> catalog(ObjectKey key) {
        return catalogs.stream().filter(catalog -> catalog.key().equals(key)).findFirst();
    }

    Optional<CatalogPackage> find(ObjectKey catalog, String packageName) {
        return catalog(catalog).flatMap(visible -> visible.find(packageName));
    }

    Offer offer(ObjectKey catalog, BundleConstraintIndex.Listing listing) {
        Bundle bundle = listing.bundle();
        CandidateRelease release = releases.computeIfAbsent(
                new BundleId(catalog, bundle.packageName(), bundle.name()),
                id -> new CandidateRelease(
                        bundle.name(),
                        CandidateRelease.Origin.CATALOG,
                        catalog,
                        CandidateProperties.of(bundle),
                        disqualifiers(id, bundle)));
        return new Offer(release, listing);
    }

    private List<CandidateRelease.Disqualifier> disqualifiers(BundleId id, Bundle bundle) {
        BundleClusterRequirements needs = target.pulled().getOrDefault(id, bundle.needs());
        if (needs == null) {
            return List.of();
        }
        boolean converted = needs.installModes().isEmpty() && target.converted().test(bundle.packageName());
        Set<InstallMode> modes = (converted ? needs.converted() : needs).installModes();
        return Stream.concat(kubeVersion(needs.minKubeVersion()).stream(), installMode(modes).stream())
                .toList();
    }

    private Optional<CandidateRelease.Disqualifier> kubeVersion(String minimum) {
        if (minimum.isBlank()) {
            return Optional.empty();
        }
        Version needed;
        try {
            needed = Version.parseTolerant(minimum).core();
        } catch (InputException e) {
            return Optional.of(
                    CandidateRelease.Disqualifier.invalid(new InputException("spec.minKubeVersion " + e.getMessage())));
        }
        Version actual = target.kubeVersion();
        if (actual == null || actual.core().compareTo(needed) >= 0) {
            return Optional.empty();
        }
        return Optional.of(new CandidateRelease.Disqualifier(
                UpgradeHeldBackNote.Reason.KubernetesTooOld,
                "needs Kubernetes " + needed + " or newer (minKubeVersion), and the cluster runs " + actual.core()));
    }

    private Optional<CandidateRelease.Disqualifier> installMode(Set<InstallMode> supported) {
        if (supported.containsAll(target.installModes())) {
            return Optional.empty();
        }
        if (supported.isEmpty()) {
            return Optional.of(new CandidateRelease.Disqualifier(
                    UpgradeHeldBackNote.Reason.NoInstallModes, "declares no install mode (spec.installModes)"));
        }
        String has = "supports only install mode " + modes(supported, " or ");
        return Optional.of(new CandidateRelease.Disqualifier(
                UpgradeHeldBackNote.Reason.UnsupportedInstallMode,
                has + ", and the OperatorGroup needs " + modes(target.installModes(), " and ")));
    }

    private static String modes(Set<InstallMode> modes, String separator) {
        return modes.stream().sorted().map(InstallMode::name).collect(joining(separator));
    }
}
