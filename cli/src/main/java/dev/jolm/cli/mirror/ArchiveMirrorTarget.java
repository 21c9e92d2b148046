package dev.jolm.cli.mirror;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.client.mirror.CatalogImageMirror;
import dev.jolm.client.mirror.ImageSelection;
import dev.jolm.client.mirror.MirrorArchiveRecord;
import dev.jolm.client.mirror.MirrorClusterSettings;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.OciLayout;
import dev.jolm.registry.oci.RegistrySettings;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** An archive, in which images keep their original names. */
final class ArchiveMirrorTarget implements MirrorTarget {
    private final OciLayout layout;
    private final ImageClient client;
    private final Map<String, String> delivered;
    private final ImageSelection selection;

    /** @param delivered by digest, a repository for each blob that earlier archives delivered */
    ArchiveMirrorTarget(
            Path directory,
            boolean dryRun,
            RegistrySettings settings,
            Map<String, String> delivered,
            ImageSelection selection) {
        this.layout = OciLayout.toWrite(directory, dryRun);
        this.client = ImageClient.forArchive(MirrorTarget.direct(settings), layout);
        this.delivered = delivered;
        this.selection = selection;
    }

    @Override
    public ImageClient client() {
        return client;
    }

    @Override
    public String name() {
        return layout.root().toString();
    }

    @Override
    public ImageReference locate(ImageReference image) {
        return image;
    }

    @Override
    public ImageReference catalogLocation(Optional<ImageReference> origin, boolean rebuilt) {
        return origin.filter(unused -> !rebuilt).map(MirrorTarget::tagged).orElse(MirrorSource.REBUILT_CATALOG);
    }

    /** An archive has one catalog, whatever its name. */
    @Override
    public ImageReference replacedCatalog(ImageReference location) {
        try {
            MirrorArchiveRecord earlier = MirrorArchiveRecord.read(layout.root());
            return earlier.rebuilt() ? MirrorSource.REBUILT_CATALOG : ImageReference.parse(earlier.catalog());
        } catch (InputException unfinishedOrDamaged) {
            return location;
        }
    }

    @Override
    public String describe(ImageReference catalog) {
        return name();
    }

    @Override
    public void complete(MirrorCatalog catalog, CatalogImageMirror images) {
        SortedMap<String, String> blobs = images.blobRepositories();
        blobs.keySet().removeAll(delivered.keySet());
        var contents = new MirrorArchiveRecord(
                MirrorArchiveRecord.VERSION,
                catalog.origin().map(MirrorTarget::tagged).map(Object::toString).orElse(""),
                catalog.rebuilt(),
                selection,
                blobs,
                new TreeMap<>(delivered));
        layout.commit(MirrorArchiveRecord.FILE, Json.tree(contents));
    }

    @Override
    public Optional<MirrorClusterSettings> clusterSettings(
            MirrorCatalog catalog, boolean signed, CatalogImageMirror images) {
        return Optional.empty();
    }

    @Override
    public void close() {
        layout.close();
    }
}
