package dev.jolm.cli.local;

import com.google.common.collect.Lists;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.options.ImageSourceUnpacker;
import dev.jolm.client.install.SubscriptionRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The arguments {@code SOURCE... [PACKAGE]} of {@code try}.
 *
 * @param packageName empty if none is given
 */
record TryArguments(List<String> sources, String packageName) {
    /** Finding the package that no other depends on requires reading them all, which is too slow above this number. */
    private static final int MAX_PACKAGES_TO_CHOOSE_FROM = 25;

    record Release(String packageName, String name) {}

    /** A plain word at the end is a package, unless it names a bundle directory. */
    static TryArguments of(List<String> arguments) {
        String last = arguments.get(arguments.size() - 1);
        boolean isSource = arguments.size() == 1
                || last.contains("/")
                || last.matches("\\.\\.?|.*\\.(ya?ml|json)")
                || isBundleDirectory(last);
        return isSource
                ? new TryArguments(arguments, "")
                : new TryArguments(arguments.subList(0, arguments.size() - 1), last);
    }

    /**
     * The release of the bundle that is added to the other sources, unless PACKAGE names another package.
     *
     * @param reader reads one source
     */
    Optional<Release> addedRelease(BiConsumer<String, LocalCatalogLoader.Options> reader) {
        var found = new AtomicReference<Release>();
        var listener = new BundleReadListener() {
            @Override
            public void parsed(String owner, List<DocumentField> manifests, Optional<BundleDirectory> directory) {
                manifests.stream()
                        .filter(BundleManifestReader::isCsv)
                        .forEach(csv -> found.set(
                                new Release(owner, Json.text(csv.json().at("/metadata/name")))));
            }
        };
        for (Iterator<String> next = candidates().iterator(); found.get() == null && next.hasNext(); ) {
            reader.accept(next.next(), LocalCatalogLoader.Options.DEFAULT.withObserver(listener));
        }
        return Optional.ofNullable(found.get())
                .filter(release -> packageName.isEmpty() || packageName.equals(release.packageName));
    }

    /** @throws InputException if no PACKAGE is given, and a source has too many to choose from */
    void requireFewPackages(DiskSpool spool) {
        for (String source : sources) {
            if (packageName.isEmpty() && Files.isDirectory(Path.of(source))) {
                Set<String> names = LocalCatalogLoader.packageNames(LocalCatalogInput.of(Path.of(source)), spool);
                if (names.size() > MAX_PACKAGES_TO_CHOOSE_FROM) {
                    throw SubscriptionRequest.ambiguous(source, names);
                }
            }
        }
    }

    /** The sources that may be a bundle: directories before images, and the last first. */
    private List<String> candidates() {
        List<String> lastFirst = sources.size() == 1 ? List.of() : Lists.reverse(sources);
        return Stream.concat(
                        lastFirst.stream().filter(TryArguments::isBundleDirectory),
                        lastFirst.stream().filter(ImageSourceUnpacker::isImage))
                .toList();
    }

    /** The sources, as messages name them. */
    String describe() {
        return UntrustedTextFormatter.list(sources, 3);
    }

    private static boolean isBundleDirectory(String argument) {
        return Files.isDirectory(Path.of(argument, "manifests")) && Files.isDirectory(Path.of(argument, "metadata"));
    }
}
