package dev.jolm.api.packages;

import dev.jolm.api.Gvk;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reply of the subresource {@code releases}.
 *
 * @param releases highest version first
 * @param contents those of the release that the query parameter {@link #RELEASE} names
 */
public record PackageReleases(
        String packageName,
        String catalog,
        List<Graph> channels,
        List<Offer> releases,
        @Nullable Contents contents) {
    public static final String SUBRESOURCE = "releases";
    public static final String RELEASE = "release";

    /** A channel's upgrade graph. */
    public record Graph(String name, String head, List<Node> entries) {}

    /** A release, with the edges that lead to it. */
    public record Node(String name, String replaces, List<String> skips, String skipRange) {}

    /**
     * A release as its catalog lists it.
     *
     * @param installModes the supported ones; empty also if the catalog does not tell
     */
    public record Offer(
            String name,
            String version,
            String image,
            List<Gvk> providedApis,
            List<Dependency> dependencies,
            String minKubeVersion,
            List<InstallMode> installModes,
            String deprecation) {}

    /**
     * What a release needs of other operators.
     *
     * @param description completes the phrase "it requires"
     * @param packageName empty unless it asks for one package
     * @param api null unless it asks for one API
     */
    public record Dependency(
            String description,
            String packageName,
            String versionRange,
            @Nullable Gvk api) {}

    /**
     * What a release's ClusterServiceVersion declares.
     *
     * @param problem why the bundle could not be read; then only the description is there, as far as the catalog has it
     */
    public record Contents(
            String name,
            ReleaseDescription description,
            List<CsvSpec.Permission> permissions,
            List<CsvSpec.Permission> clusterPermissions,
            String problem) {}
}
