package dev.jolm.client.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.packages.PackageReleases;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.graph.UpgradeGraph;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One package, seen at one release. All text is a stranger's.
 *
 * @param channel the chosen one
 * @param release the chosen one, with its version, dependencies and deprecation; all that follows is about it
 * @param description in Markdown
 * @param links not checked: a URL may have any scheme
 * @param installModes the supported ones
 * @param examples objects of its APIs, from {@code alm-examples}
 * @param permissions null if its bundle could not be read; a note then says why
 * @param otherCatalogs those that offer a package of the same name
 * @param notes what is missing, and why
 */
public record PackageDetail(
        PackageSummary summary,
        List<ChannelDetail> channels,
        String channel,
        PackageReleases.Offer release,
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
        @Nullable Rights permissions,
        List<ObjectKey> otherCatalogs,
        List<String> notes) {

    /**
     * A channel with all its releases.
     *
     * @param head the name of the release to which its upgrades lead
     * @param version that release's
     * @param releases highest version first
     * @param graph its nodes are releases' names; without edges if the cluster's package API does not tell them
     */
    public record ChannelDetail(
            String name,
            boolean isDefault,
            String head,
            String version,
            String deprecation,
            List<PackageReleases.Offer> releases,
            UpgradeGraph graph) {}

    /**
     * An API that the operator provides.
     *
     * @param internal whether its author says that it is not for users
     */
    public record ProvidedApi(Gvk api, String displayName, String description, boolean internal) {}

    /**
     * The rules that its CSV declares, by service account.
     *
     * @param namespaced those that hold in each target namespace
     */
    public record Rights(List<CsvSpec.Permission> namespaced, List<CsvSpec.Permission> cluster) {}

    public ChannelDetail chosenChannel() {
        return channels.stream()
                .filter(one -> one.name.equals(channel))
                .findFirst()
                .orElseThrow();
    }

    /** The notices of the package, the chosen channel and the chosen release. */
    public List<String> deprecations() {
        return Stream.of(summary.deprecation(), chosenChannel().deprecation, release.deprecation())
                .filter(notice -> !notice.isEmpty())
                .toList();
    }
}
