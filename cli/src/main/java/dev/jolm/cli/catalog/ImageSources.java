package dev.jolm.cli.catalog;

import com.google.common.base.Suppliers;
import dev.jolm.catalog.source.Source;
import dev.jolm.cli.RegistryOptions;
import dev.jolm.model.Hashes;
import dev.jolm.registry.oci.Credentials;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.Images;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Unpacks the images that SOURCE arguments and templates name, for as long as they are being read. Thread-safe. */
final class ImageSources implements AutoCloseable {
    private final Supplier<Images> images;
    private final Credentials credentials = RegistryOptions.userCredentials();
    private final Consumer<String> progress;
    private final Map<String, Supplier<Source>> unpacked = new ConcurrentHashMap<>();
    private @Nullable ScratchFolder scratch;

    ImageSources(RegistryOptions registries, Consumer<String> progress) {
        this.images = Suppliers.memoize(registries::images);
        this.progress = progress;
    }

    /** An argument is an image if it starts with a registry's name, and no folder here has that name. */
    static boolean isImage(String argument) {
        return ImageReference.namesRegistry(argument)
                && !Files.exists(Path.of(argument).getName(0));
    }

    Source source(String argument) {
        if (!isImage(argument)) {
            return Source.of(Path.of(argument));
        }
        progress.accept("Pulling " + argument);
        return pullOnce(RegistryOptions.reference(argument).toString());
    }

    Path unpack(String image) {
        return pullOnce(image).path();
    }

    private Source pullOnce(String image) {
        return unpacked.computeIfAbsent(image, unused -> Suppliers.memoize(() -> pull(image)))
                .get();
    }

    private Source pull(String image) {
        Path folder = scratch().resolve(Hashes.fnv1a(image));
        return images.get().unpack(RegistryOptions.reference(image), credentials, folder);
    }

    private synchronized Path scratch() {
        if (scratch == null) {
            scratch = new ScratchFolder();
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
