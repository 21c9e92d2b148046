package dev.jolm.api.packages;

import dev.jolm.api.Gvk;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The response of the {@code releases} subresource.
 *
 * @param releases highest version first
 * @param contents the contents of the release named by the query parameter {@link #RELEASE}
 */
public record PackageReleasesResponse(
        String packageName,
        String catalog,
        List<Graph> channels,
        List<Offer> releases,
        @Nullable Contents contents) {
    public static final String SUBRESOURCE = "releases";
    public static final String RELEASE = "release";

    /** A channel's upgrade graph. */
    public record Graph(String name, String head, List<Node> entries) {}

    /** A release and its incoming upgrade edges. */
    public record Node(String name, String replaces, List<String> skips, String skipRange) {}

    /**
     * A release as its catalog lists it.
     *
     * @param installModes the supported modes; also empty if the catalog does not list them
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
     * A release's dependency on other operators.
     *
     * @param description completes the phrase "it requires"
     * @param packageName empty unless it requires a single package
     * @param api null unless it requires a single API
     */
    public record Dependency(
            String description,
            String packageName,
            String versionRange,
            @Nullable Gvk api) {}

    /**
     * What a release's ClusterServiceVersion declares.
     *
     * @param problem why the bundle could not be read; in that case only the description from the catalog is set
     */
    public record Contents(
            String name,
            CsvDescription description,
            List<CsvSpec.Permission> permissions,
            List<CsvSpec.Permission> clusterPermissions,
            String problem) {}
}
