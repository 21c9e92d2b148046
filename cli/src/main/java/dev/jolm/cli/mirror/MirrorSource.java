package dev.jolm.cli.mirror;

import dev.jolm.api.InputException;
import dev.jolm.cli.options.ImageSourceUnpacker;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.client.mirror.ImageSelection;
import dev.jolm.client.mirror.MirrorArchiveRecord;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.OciLayout;
import dev.jolm.registry.oci.RegistryMirror;
import dev.jolm.registry.oci.RegistrySettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What is mirrored: catalog sources, whose images are in registries, or an archive that holds everything. */
final class MirrorSource {
    /** In an archive, the name of a catalog that is a new image. */
    static final ImageReference REBUILT_CATALOG = ImageReference.parse("localhost/catalog:latest");

    private record Archive(OciLayout layout, MirrorArchiveRecord contents) {}

    private final List<String> arguments;
    private final RegistrySettings settings;
    private final Optional<Archive> archive;
    private final ImageClient client;

    private MirrorSource(List<String> arguments, RegistrySettings settings, Optional<Archive> archive) {
        this.arguments = arguments;
        this.settings = settings;
        this.archive = archive;
        this.client = archive.map(found -> ImageClient.forArchive(settings.withMirrors(List.of()), found.layout))
                .orElseGet(() -> RegistryOptions.images(settings));
    }

    static MirrorSource open(List<String> arguments, RegistrySettings settings) {
        for (String argument : arguments) {
            Path path = Path.of(argument);
            if (Files.isRegularFile(path) && argument.matches(".*\\.(tar(\\.\\w+)?|tgz|zip)")) {
                throw new InputException(argument + " is a packed file", "unpack it, and name the directory");
            }
            if (OciLayout.isLayout(path) || Files.exists(path.resolve(MirrorArchiveRecord.FILE))) {
                if (arguments.size() > 1) {
                    throw new InputException(argument + " is an archive", "mirror it without other sources");
                }
                return new MirrorSource(
                        arguments,
                        settings,
                        Optional.of(new Archive(OciLayout.toRead(path), MirrorArchiveRecord.read(path))));
            }
        }
        return new MirrorSource(arguments, settings, Optional.empty());
    }

    List<String> arguments() {
        return arguments;
    }

    RegistrySettings settings() {
        return settings;
    }

    ImageClient client() {
        return client;
    }

    boolean isArchive() {
        return archive.isPresent();
    }

    /** The image that the catalog is, or was cut from; empty if there is no single such image. */
    Optional<ImageReference> origin() {
        return archive.map(found -> Stream.of(found.contents.catalog()).filter(name -> !name.isEmpty()))
                .orElseGet(() -> arguments.stream()
                        .filter(argument -> arguments.size() == 1 && ImageSourceUnpacker.isImage(argument)))
                .map(RegistryOptions::reference)
                .findFirst();
    }

    /** Whether it is an archive whose catalog is a new image. */
    boolean holdsRebuiltCatalog() {
        return archive.filter(found -> found.contents.rebuilt()).isPresent();
    }

    /** Finds that catalog under another name, which is the one that the signature policy then judges. */
    ImageClient withRebuiltCatalogAs(ImageReference name) {
        return ImageClient.forArchive(
                settings.withMirrors(List.of(new RegistryMirror(name.name(), REBUILT_CATALOG.name()))),
                archive.orElseThrow().layout);
    }

    /** The choices that an archive was written with. */
    ImageSelection selection() {
        return archive.map(found -> found.contents.images()).orElse(new ImageSelection(List.of(), List.of(), false));
    }

    /** The original repository of a blob that an archive leaves to an earlier one. */
    Optional<ImageReference> deliveredEarlier(String blob) {
        return archive.flatMap(found -> found.contents.earlierRepositoryOf(blob));
    }
}
