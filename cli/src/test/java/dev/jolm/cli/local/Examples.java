package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The example catalog, and copies of it to spoil. */
final class Examples {
    static final Path CATALOG = JolmProcess.ROOT.resolve("examples/catalog");

    private Examples() {}

    static Path copyTo(Path target) throws IOException {
        try (Stream<Path> files = Files.walk(CATALOG)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, target.resolve(CATALOG.relativize(file)));
            }
        }
        return target;
    }

    /** Changes the CSV of a bundle such as {@code guestbook/1.1.0}. */
    static Path edit(Path catalog, String bundle, String text, String replacement) throws IOException {
        Path csv =
                catalog.resolve(bundle + "/manifests/" + Path.of(bundle).getParent() + ".clusterserviceversion.yaml");
        String content = Files.readString(csv);
        assertThat(content).contains(text);
        return Files.writeString(csv, content.replace(text, replacement));
    }
}
