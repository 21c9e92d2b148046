package dev.jolm.cli.mirror;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.BundleImageTemplate;
import dev.jolm.catalog.fbc.CatalogWriter;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.mirror.CatalogImageMirror;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageBuildInput;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.OciLayout;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.oci.SignatureRejectedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads the catalog to mirror. A whole catalog image stays as it is, and anything else becomes a new image. */
record MirrorCatalogReader(Terminal terminal, CatalogInputOptions options, MirrorSource source, DiskSpool spool) {

    MirrorCatalog read(LocalCatalogLoader.Options selection, MirrorTarget target, Path scratch) {
        RegistryCredentials credentials = RegistryOptions.userCredentials();
        Optional<ImageReference> origin = source.origin();
        if (origin.isEmpty() && !source.isArchive()) {
            return rebuild(options.load(terminal, source.arguments(), selection, spool), origin, "", scratch);
        }
        ImageClient client = source.client();
        ImageReference pinned;
        if (source.holdsRebuiltCatalog()) {
            // It is verified as a cluster will verify it, because its origin's publisher never signed it.
            ImageReference name = target.catalogLocation(origin, true);
            pinned = name.pinned(client.digest(MirrorSource.REBUILT_CATALOG, credentials));
            client = source.withRebuiltCatalogAs(name);
        } else {
            ImageReference image = origin.orElseThrow();
            pinned = image.pinned(client.digest(image, credentials));
        }
        String verified = verify(client, pinned, credentials);
        options.registries().use(client);
        CatalogLoadResult loaded = options.load(terminal, List.of("docker://" + pinned), selection, spool);
        if (!client.isCatalog(pinned, credentials)) {
            return rebuild(loaded, Optional.empty(), verified, scratch);
        }
        return selection.packages().isEmpty()
                ? new MirrorCatalog(loaded, client, pinned, origin, source.holdsRebuiltCatalog(), verified)
                : rebuild(loaded, origin, verified, scratch);
    }

    private String verify(ImageClient client, ImageReference pinned, RegistryCredentials credentials) {
        try {
            return CatalogImageMirror.verify(client, pinned, credentials);
        } catch (RegistryException e) {
            if (source.holdsRebuiltCatalog() && SignatureRejectedException.isCauseOf(e)) {
                throw new RegistryException(
                        "the archive's catalog is a new image, and has no signature that the policy accepts for "
                                + pinned.name()
                                + "; write the archive again with --sign-key, and list that key for this name",
                        e);
            }
            throw e;
        }
    }

    private MirrorCatalog rebuild(
            CatalogLoadResult loaded, Optional<ImageReference> origin, String verified, Path scratch) {
        try (ProgressIndicator progress = terminal.progress("Writing the catalog");
                OciLayout layout = OciLayout.toWrite(scratch.resolve("image"), false)) {
            Path files = scratch.resolve("catalog");
            new CatalogWriter(CatalogWriter.Format.json, BundleImageTemplate.NONE)
                    .write(loaded, files, progress::update);
            ImageClient holder = ImageClient.forArchive(MirrorTarget.direct(source.settings()), layout);
            ImageReference image = holder.push(
                    MirrorSource.REBUILT_CATALOG, RegistryCredentials.NONE, ImageBuildInput.ofCatalog(files));
            return new MirrorCatalog(loaded, holder, image, origin, true, verified);
        }
    }
}
