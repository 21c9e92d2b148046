package dev.jolm.registry.source;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;

/** Where a CatalogSource's content comes from. If the origin changes, the catalog is reloaded. */
public sealed interface CatalogOrigin {
    record Address(String address) implements CatalogOrigin {}

    record Image(String image, String catalogDir, boolean asPod) implements CatalogOrigin {}

    record ConfigMap(ObjectKey key) implements CatalogOrigin {}

    record Invalid(String problem) implements CatalogOrigin {}

    static CatalogOrigin of(CatalogSource source) {
        CatalogSource.Spec spec = source.spec();
        return switch (spec.sourceType()) {
            case "grpc" -> grpc(source);
            case "configmap", "internal" ->
                spec.configMap().isEmpty()
                        ? new Invalid("spec.configMap is empty; name the ConfigMap that holds the catalog")
                        : new ConfigMap(new ObjectKey(source.namespace(), spec.configMap()));
            default -> new Invalid("spec.sourceType \"" + spec.sourceType() + "\" is unknown; use grpc or configmap");
        };
    }

    private static CatalogOrigin grpc(CatalogSource source) {
        if (!source.spec().address().isEmpty()) {
            return new Address(source.spec().address());
        }
        return source.spec().image().isEmpty()
                ? new Invalid("spec.image and spec.address are both empty; a grpc source needs one of them")
                : new Image(
                        source.spec().image(),
                        source.text("/spec/grpcPodConfig/extractContent/catalogDir"),
                        source.runsAsPod());
    }
}
