package dev.jolm.manager.packages.cache;

import dev.jolm.api.InputException;
import dev.jolm.api.packages.CsvDescription;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.api.packages.PackageReleasesResponse.Contents;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.engine.resolve.constraint.BundleConstraint;
import dev.jolm.engine.resolve.constraint.DependencyRequirement;
import dev.jolm.manager.source.bundle.BundlePendingException;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@code releases} subresource. For a single release it pulls the bundle; a slow pull continues after the
 * request ends.
 */
public final class ReleasesSubresourceBuilder {
    private static final Duration PULL_TIMEOUT = Duration.ofSeconds(8);

    private final BundleStore store;

    public ReleasesSubresourceBuilder(BundleStore store) {
        this.store = store;
    }

    /** Empty if the package has no release with this name. */
    public Optional<Contents> read(CachedPackageManifest offered, String release) {
        return offered.content().bundle(release).map(bundle -> read(offered, bundle));
    }

    private Contents read(CachedPackageManifest offered, Bundle bundle) {
        Bundle.Details listed = offered.read(bundle.details());
        Function<Bundle.Details, CsvDescription> describe = details -> ReleaseDisplayMetadata.of(
                        bundle,
                        details,
                        () -> offered.read(offered.content().display()).description())
                .description();
        String problem;
        try (NonBlockingBundleReader bundles =
                store.readerForRequest(offered.key().namespace(), PULL_TIMEOUT)) {
            ClusterServiceVersion csv =
                    bundles.fetch(offered.source().key(), bundle).manifests().csv();
            CsvDescription own = describe.apply(new Bundle.Details(List.of(csv.json()), null, listed.relatedImages()));
            return new Contents(
                    bundle.name(), own, csv.spec().permissions(), csv.spec().clusterPermissions(), "");
        } catch (BundleUnavailableException e) {
            problem = Objects.toString(e.getMessage());
        } catch (BundlePendingException e) {
            problem =
                    "bundle " + bundle.name() + " is not available yet (" + e.getMessage() + "); try again in a moment";
        }
        return new Contents(bundle.name(), describe.apply(listed), List.of(), List.of(), problem);
    }

    /** All releases of a package, from memory. */
    public static PackageReleasesResponse releases(
            CachedPackageManifest offered, PackageReleasesResponse.@Nullable Contents contents) {
        CatalogPackage found = offered.content();
        return new PackageReleasesResponse(
                found.name(),
                offered.source().key().toString(),
                found.channels().values().stream()
                        .flatMap(channel ->
                                PackageManifestContent.head(found, channel).map(head -> graph(channel, head)).stream())
                        .toList(),
                found.bundles().values().stream()
                        .sorted(PackageManifestContent.HIGHEST_FIRST)
                        .map(ReleasesSubresourceBuilder::offer)
                        .toList(),
                contents);
    }

    private static PackageReleasesResponse.Graph graph(Channel channel, Bundle head) {
        return new PackageReleasesResponse.Graph(
                channel.name(),
                head.name(),
                channel.entries().stream()
                        .map(entry -> new PackageReleasesResponse.Node(
                                entry.name(), entry.replaces(), entry.skips(), entry.skipRange()))
                        .toList());
    }

    private static PackageReleasesResponse.Offer offer(Bundle bundle) {
        Optional<BundleClusterRequirements> needs = Optional.ofNullable(bundle.needs());
        boolean withdrawn = bundle.deprecation().isEmpty()
                && !bundle.properties(BundleProperty.DEPRECATED).isEmpty();
        return new PackageReleasesResponse.Offer(
                bundle.name(),
                bundle.version().toString(),
                bundle.image(),
                bundle.properties(BundleProperty.GVK).stream()
                        .map(BundleProperty::gvk)
                        .distinct()
                        .toList(),
                dependencies(bundle),
                needs.map(BundleClusterRequirements::minKubeVersion).orElse(""),
                needs.stream()
                        .flatMap(known -> known.installModes().stream())
                        .sorted()
                        .toList(),
                withdrawn
                        ? bundle.name() + " is marked " + BundleProperty.DEPRECATED + ", and is never installed"
                        : bundle.deprecation());
    }

    private static List<PackageReleasesResponse.Dependency> dependencies(Bundle bundle) {
        try {
            return DependencyRequirement.among(bundle.properties()).stream()
                    .map(DependencyRequirement::constraint)
                    .map(ReleasesSubresourceBuilder::dependency)
                    .toList();
        } catch (InputException e) {
            return List.of(new PackageReleasesResponse.Dependency(
                    "an invalid dependency (" + e.getMessage() + ")", "", "", null));
        }
    }

    private static PackageReleasesResponse.Dependency dependency(BundleConstraint constraint) {
        return constraint instanceof BundleConstraint.InPackage wanted
                ? new PackageReleasesResponse.Dependency(
                        wanted.toString(), wanted.name(), wanted.range().toString(), null)
                : new PackageReleasesResponse.Dependency(
                        constraint.toString(),
                        "",
                        "",
                        constraint instanceof BundleConstraint.Api wanted ? wanted.api() : null);
    }
}
