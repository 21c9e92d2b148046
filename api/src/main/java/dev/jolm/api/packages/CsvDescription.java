package dev.jolm.api.packages;

import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.Gvk;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a ClusterServiceVersion that help users choose an operator. */
public record CsvDescription(
        @CrdFieldDescription("Human-readable name.") String displayName,
        String version,
        CsvSpec.@Nullable Link provider,

        @CrdFieldDescription(
                "Annotations of the ClusterServiceVersion, such as categories, capabilities and alm-examples.")
        Map<String, String> annotations,

        List<String> keywords,
        List<CsvSpec.Link> links,
        List<CsvSpec.Maintainer> maintainers,
        String maturity,
        @CrdFieldDescription("Description, in Markdown.") String description,

        @CrdFieldDescription("The install modes that the operator supports.")
        List<InstallMode.Support> installModes,

        @CrdFieldDescription("CRDs that the operator owns or requires.") @Nullable
        Apis customresourcedefinitions,

        @CrdFieldDescription("Aggregated APIs that the operator owns or requires.") @Nullable
        Apis apiservicedefinitions,

        @CrdFieldDescription("Other APIs that the cluster must serve.")
        List<Gvk> nativeApis,

        @CrdFieldDescription("The minimum Kubernetes version that the operator supports.")
        String minKubeVersion,

        @CrdFieldDescription("Images that the operator may run.")
        List<String> relatedImages) {

    public record Apis(List<Api> owned, List<Api> required) {}

    public record Api(
            @CrdFieldDescription("A CRD's name, or the plural of an aggregated API.")
            String name,

            String group,
            String version,
            String kind,
            String displayName,
            String description) {

        public Gvk gvk() {
            return new Gvk(group.isEmpty() ? name.substring(name.indexOf('.') + 1) : group, version, kind);
        }
    }

    public List<Api> ownedApis() {
        return Stream.concat(Stream.ofNullable(customresourcedefinitions), Stream.ofNullable(apiservicedefinitions))
                .flatMap(apis -> apis.owned.stream())
                .toList();
    }

    public String annotation(String key) {
        return annotations.getOrDefault(key, "").strip();
    }
}
