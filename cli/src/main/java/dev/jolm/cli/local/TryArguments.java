package dev.jolm.cli.local;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.options.ImageSourceUnpacker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The arguments {@code SOURCE... [PACKAGE]} of {@code try}.
 *
 * @param packageName empty if none is given
 */
record TryArguments(List<String> sources, String packageName) {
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

    /** The source that may be a bundle which is added to the others: the last bundle directory, or a final image. */
    Optional<String> addedSource() {
        return IntStream.range(0, sources.size() == 1 ? 0 : sources.size())
                .filter(i -> isBundleDirectory(sources.get(i))
                        || (i == sources.size() - 1 && ImageSourceUnpacker.isImage(sources.get(i))))
                .mapToObj(sources::get)
                .reduce((earlier, later) -> later);
    }

    /** The sources, as messages name them. */
    String describe() {
        return UntrustedTextFormatter.list(sources, 3);
    }

    private static boolean isBundleDirectory(String argument) {
        return Files.isDirectory(Path.of(argument, "manifests")) && Files.isDirectory(Path.of(argument, "metadata"));
    }
}
