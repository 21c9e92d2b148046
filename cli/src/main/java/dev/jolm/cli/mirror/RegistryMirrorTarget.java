package dev.jolm.cli.mirror;

import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.client.mirror.CatalogImageMirror;
import dev.jolm.client.mirror.MirrorClusterSettings;
import dev.jolm.client.mirror.MirrorRegistry;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistrySettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A registry that a cluster pulls from. */
final class RegistryMirrorTarget implements MirrorTarget {
    private final MirrorRegistry registry;
    private final Optional<ImageReference> chosenCatalog;
    private final ImageClient client;
    private final String namespace;
    private final @Nullable String catalogName;

    RegistryMirrorTarget(
            MirrorRegistry registry,
            Optional<ImageReference> chosenCatalog,
            RegistrySettings settings,
            String namespace,
            @Nullable String catalogName) {
        this.registry = registry;
        this.chosenCatalog = chosenCatalog;
        this.client = RegistryOptions.images(MirrorTarget.direct(settings));
        this.namespace = namespace;
        this.catalogName = catalogName;
    }

    @Override
    public ImageClient client() {
        return client;
    }

    @Override
    public String name() {
        return registry.prefix();
    }

    @Override
    public ImageReference locate(ImageReference image) {
        return registry.locate(image);
    }

    @Override
    public ImageReference catalogLocation(Optional<ImageReference> origin, boolean rebuilt) {
        return chosenCatalog
                .or(() -> origin.map(MirrorTarget::tagged).map(registry::locate))
                .orElseGet(registry::defaultCatalog);
    }

    /** Under its original name, a signed catalog stays subject to the signature policy for its publisher. */
    @Override
    public Optional<MirrorClusterSettings> clusterSettings(
            MirrorCatalog catalog, boolean signed, CatalogImageMirror images) {
        ImageReference location = catalogLocation(catalog.origin(), catalog.rebuilt());
        ImageReference name = catalog.origin()
                .filter(origin -> signed && !catalog.rebuilt() && chosenCatalog.isEmpty())
                .map(MirrorTarget::tagged)
                .orElse(location);
        return Optional.of(new MirrorClusterSettings(
                MirrorClusterSettings.catalogSource(
                        namespace, catalogName == null ? MirrorClusterSettings.nameFor(location) : catalogName, name),
                registry.mirrorRules(images.bundleImages(), name, location),
                registry.rewriteRules(images.nodeImages())));
    }
}
