package dev.jolm.client.mirror;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.OciLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The file that makes an OCI layout a mirror archive. It is written last, so it also shows that the archive is whole.
 * It does not list the images: those are read from the catalog again, so that none can be left out unnoticed.
 *
 * @param catalog the image that the catalog is, or was cut from; empty if there is none
 * @param rebuilt whether the catalog is a new image
 * @param blobs by digest, a repository for each blob that this archive is the first to deliver
 * @param earlierBlobs the same for the archives before it
 */
public record MirrorArchiveRecord(
        int version,
        String catalog,
        boolean rebuilt,
        ImageSelection images,
        Map<String, String> blobs,
        Map<String, String> earlierBlobs) {
    public static final String FILE = "jolm-mirror.json";
    public static final int VERSION = 1;

    /**
     * Reads the record of an archive, or a copy of that file.
     *
     * @throws InputException if it is missing or damaged
     */
    public static MirrorArchiveRecord read(Path path) {
        Path file = Files.isDirectory(path) ? path.resolve(FILE) : path;
        if (Files.isDirectory(path) && !Files.exists(file)) {
            throw new InputException(
                    path + " has no " + FILE + ", so jolm mirror did not finish writing it",
                    "run the command that wrote it again");
        }
        JsonNode json = OciLayout.readDocument(file);
        if (json.path("version").asInt() != VERSION) {
            throw new InputException(
                    file + " is not of version " + VERSION,
                    "use the " + FILE + " of an archive, with the release of jolm that wrote it");
        }
        try {
            var found = Json.bind(json, MirrorArchiveRecord.class, "");
            if (!json.path("images").isObject()) {
                throw new InputException(".images must be an object");
            }
            if (!found.rebuilt || !found.catalog.isEmpty()) {
                ImageReference.parse(found.catalog);
            }
            if (Stream.of(
                            found.images.added(),
                            found.images.skipped(),
                            found.delivered().values())
                    .flatMap(Collection::stream)
                    .anyMatch(name -> name == null || name.isBlank())) {
                throw new InputException("it lists an image without a name");
            }
            return found;
        } catch (InputException | RegistryException e) {
            throw new InputException(file + " is damaged: " + e.getMessage() + "; copy the archive again", e);
        }
    }

    /** What the destination has once this archive and those before it are mirrored. */
    public Map<String, String> delivered() {
        Map<String, String> all = new HashMap<>(blobs);
        all.putAll(earlierBlobs);
        return all;
    }

    public Optional<ImageReference> earlierRepositoryOf(String blob) {
        return Optional.ofNullable(earlierBlobs.get(blob)).map(ImageReference::parse);
    }
}
