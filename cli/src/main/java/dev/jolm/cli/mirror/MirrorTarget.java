package dev.jolm.cli.mirror;

import dev.jolm.client.mirror.CatalogImageMirror;
import dev.jolm.client.mirror.MirrorClusterSettings;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.registry.oci.SignaturePolicy;
import java.util.List;
import java.util.Optional;

/** Where a mirror run writes. */
sealed interface MirrorTarget extends AutoCloseable permits RegistryMirrorTarget, ArchiveMirrorTarget {

    /** The source's mirrors and signature policy are not about the destination. */
    static RegistrySettings direct(RegistrySettings settings) {
        return settings.withMirrors(List.of()).withSignatures(SignaturePolicy.NONE);
    }

    /** A catalog is followed by its tag, so one that was named by digest alone becomes {@code latest}. */
    static ImageReference tagged(ImageReference image) {
        return new ImageReference(
                image.registry(), image.repository(), image.tag().isEmpty() ? "latest" : image.tag(), "");
    }

    ImageClient client();

    /** As the user named it. */
    String name();

    ImageReference locate(ImageReference image);

    /** The tag that the catalog is published under. */
    ImageReference catalogLocation(Optional<ImageReference> origin, boolean rebuilt);

    /** The tag of the catalog that this one replaces, if the destination has it. */
    default ImageReference replacedCatalog(ImageReference location) {
        return location;
    }

    /** Names that catalog for the user. */
    default String describe(ImageReference catalog) {
        return catalog.toString();
    }

    /** Called once the catalog is published. */
    default void complete(MirrorCatalog catalog, CatalogImageMirror images) {}

    /** Empty for an archive, which no cluster can use. */
    Optional<MirrorClusterSettings> clusterSettings(MirrorCatalog catalog, boolean signed, CatalogImageMirror images);

    @Override
    default void close() {}
}
