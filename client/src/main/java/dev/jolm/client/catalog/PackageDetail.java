package dev.jolm.client.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.graph.UpgradeGraph;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The details of a package at one release. All text is untrusted.
 *
 * @param channel the selected channel
 * @param release the selected release, which the remaining components describe
 * @param description in Markdown
 * @param links not validated: a URL may have any scheme
 * @param installModes the supported install modes
 * @param examples custom resources from {@code alm-examples}
 * @param permissions null if the bundle could not be read; a note then says why
 * @param otherCatalogs other catalogs that have a package of the same name
 * @param notes what is missing, and why
 */
public record PackageDetail(
        PackageSummary summary,
        List<ChannelDetail> channels,
        String channel,
        PackageReleasesResponse.Offer release,
        String description,
        String maturity,
        List<CsvSpec.Link> links,
        List<CsvSpec.Maintainer> maintainers,
        List<ProvidedApi> apis,
        List<InstallMode> installModes,
        String minKubeVersion,
        String suggestedNamespace,
        List<String> images,
        List<ObjectNode> examples,
        @Nullable Permissions permissions,
        List<ObjectKey> otherCatalogs,
        List<String> notes) {

    /**
     * A channel with all its releases.
     *
     * @param head the name of the channel head
     * @param version the version of the head
     * @param releases highest version first
     * @param graph nodes are release names; it has no edges if the cluster's package API does not provide them
     */
    public record ChannelDetail(
            String name,
            boolean isDefault,
            String head,
            String version,
            String deprecation,
            List<PackageReleasesResponse.Offer> releases,
            UpgradeGraph graph) {}

    /**
     * An API that the operator provides.
     *
     * @param internal whether the author marked it as not meant for users
     */
    public record ProvidedApi(Gvk api, String displayName, String description, boolean internal) {}

    /**
     * The RBAC rules that the CSV declares, by ServiceAccount.
     *
     * @param namespaced the rules that apply in each target namespace
     */
    public record Permissions(List<CsvSpec.Permission> namespaced, List<CsvSpec.Permission> cluster) {}

    public ChannelDetail chosenChannel() {
        return channels.stream()
                .filter(one -> one.name.equals(channel))
                .findFirst()
                .orElseThrow();
    }

    /** The deprecation messages of the package, the selected channel and the selected release. */
    public List<String> deprecations() {
        return Stream.of(summary.deprecation(), chosenChannel().deprecation, release.deprecation())
                .filter(notice -> !notice.isEmpty())
                .toList();
    }
}
