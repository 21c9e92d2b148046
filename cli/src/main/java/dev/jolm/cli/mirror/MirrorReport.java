package dev.jolm.cli.mirror;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.jolm.client.mirror.CatalogImageMirror;
import dev.jolm.client.mirror.MirrorClusterSettings;
import dev.jolm.client.mirror.MirroredImage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a mirror run, as {@code -o json} prints it.
 *
 * @param rebuilt whether the catalog is a new image
 * @param signedWith the key that this run signs the catalog with; empty if there is none
 * @param bytes what was copied, or in a dry run would be
 * @param replaced what the destination's catalog loses, or what changes in it
 * @param settings null for an archive, and after a failure
 */
record MirrorReport(
        boolean dryRun,
        String destination,
        MirroredImage catalog,
        boolean rebuilt,
        String signedWith,
        List<MirroredImage> images,
        long bytes,
        List<CatalogImageMirror.Undeclared> undeclared,
        List<String> replaced,
        List<String> warnings,
        @JsonUnwrapped @Nullable MirrorClusterSettings settings) {

    boolean failed() {
        return catalog.status() == MirroredImage.Status.failed;
    }

    List<MirroredImage> withStatus(MirroredImage.Status status) {
        return images.stream().filter(image -> image.status() == status).toList();
    }
}
