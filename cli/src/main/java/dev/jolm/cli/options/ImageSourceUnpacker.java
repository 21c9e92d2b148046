package dev.jolm.cli.options;

import com.google.common.base.Suppliers;
import dev.jolm.api.Hashes;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.oci.VerifiedSignature;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Unpacks the images that SOURCE arguments and templates refer to, and keeps them until closed. Thread-safe. */
public final class ImageSourceUnpacker implements AutoCloseable {
    private static final int SIGNATURES_SHOWN = 3;

    private final RegistryOptions registries;
    private final Supplier<ImageClient> images;
    private final RegistryCredentials credentials = RegistryOptions.userCredentials();
    private final Consumer<String> progress;
    private final Map<String, Supplier<LocalCatalogInput>> unpacked = new ConcurrentHashMap<>();
    private final Set<VerifiedSignature> verified = ConcurrentHashMap.newKeySet();
    private @Nullable TempDirectory scratch;

    ImageSourceUnpacker(RegistryOptions registries, Consumer<String> progress) {
        // A broken signature policy is an error even if no image is read.
        registries.signaturePolicy();
        this.registries = registries;
        this.images = Suppliers.memoize(registries::images);
        this.progress = progress;
    }

    /** An argument is an image if it starts with a registry host and no local directory has that name. */
    public static boolean isImage(String argument) {
        return ImageReference.namesRegistry(argument)
                && !Files.exists(Path.of(argument).getName(0));
    }

    LocalCatalogInput source(String argument) {
        if (!isImage(argument)) {
            return LocalCatalogInput.of(Path.of(argument));
        }
        progress.accept("Pulling " + argument);
        return pullOnce(RegistryOptions.reference(argument).toString());
    }

    /** Says which of the images so far had their signatures verified, if any. */
    void reportSignatures(Terminal terminal) {
        if (verified.size() <= SIGNATURES_SHOWN) {
            verified.stream()
                    .map(VerifiedSignature::describe)
                    .sorted()
                    .forEach(line -> terminal.note("Verified: " + line));
        } else {
            terminal.note("Verified the signatures of " + verified.size() + " of " + unpacked.size() + " images");
        }
    }

    Path unpack(String image) {
        return pullOnce(image).path();
    }

    private LocalCatalogInput pullOnce(String image) {
        return unpacked.computeIfAbsent(image, unused -> Suppliers.memoize(() -> pull(image)))
                .get();
    }

    private LocalCatalogInput pull(String image) {
        Path directory = scratch().resolve(Hashes.fnv1a(image));
        ImageReference reference = RegistryOptions.reference(image);
        return registries
                .imagesToSignAgain(reference)
                .orElseGet(images)
                .unpack(reference, credentials, directory, verified::add);
    }

    private synchronized Path scratch() {
        if (scratch == null) {
            scratch = new TempDirectory();
        }
        return scratch.path();
    }

    @Override
    public synchronized void close() {
        if (scratch != null) {
            scratch.close();
        }
    }
}
