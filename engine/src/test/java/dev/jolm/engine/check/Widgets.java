package dev.jolm.engine.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A sound package of two releases on disk. Edits go to the newer. */
record Widgets(Path root) {
    static final String CSV = "manifests/csv.yaml";
    static final String CRD = "manifests/crd.yaml";
    static final String ANNOTATIONS = "metadata/annotations.yaml";

    static Widgets in(Path root) {
        for (String file : List.of(CSV, CRD, ANNOTATIONS)) {
            String text = read(Path.of("src/test/resources/widget", file));
            write(root.resolve("1.1.0").resolve(file), text);
            write(
                    root.resolve("1.0.0").resolve(file),
                    text.replace("  replaces: widget.v1.0.0\n", "").replace("1.1.0", "1.0.0"));
        }
        return new Widgets(root);
    }

    Path newer() {
        return root.resolve("1.1.0");
    }

    Widgets change(String file, String from, String to) {
        String text = read(newer().resolve(file));
        assertThat(text).containsOnlyOnce(from);
        write(newer().resolve(file), text.replace(from, to));
        return this;
    }

    Widgets append(String file, String text) {
        Path path = newer().resolve(file);
        write(path, (Files.exists(path) ? read(path) : "") + text + "\n");
        return this;
    }

    /** With every level of finding. An empty version is none. */
    CheckReport check(String kubeVersion) {
        return check(root, kubeVersion);
    }

    static CheckReport check(Path source, String kubeVersion) {
        return check(
                source,
                new CatalogChecker.Settings(
                        Version.tolerant(kubeVersion).map(Version::core), Set.of(), FindingSeverity.NOTE));
    }

    static CheckReport check(Path source, CatalogChecker.Settings settings) {
        var check = new CatalogChecker(settings);
        try (DiskSpool spool = DiskSpool.temporary()) {
            return check.finish(
                    LocalCatalogLoader.inspect(
                            List.of(LocalCatalogInput.of(source)),
                            LocalCatalogLoader.Options.DEFAULT.withObserver(check),
                            spool,
                            step -> {}),
                    step -> {});
        }
    }

    static List<String> ids(CheckReport report) {
        return report.findings().stream()
                .map(finding -> finding.rule().id())
                .distinct()
                .toList();
    }

    static String lineAt(SourceLocation location) {
        return read(Path.of(location.file())).lines().toList().get(location.line() - 1);
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
