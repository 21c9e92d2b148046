package dev.jolm.catalog.fbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Writes a file-based catalog, one file for each package. Equal catalogs give equal bytes. */
public final class CatalogWriter {
    private static final DefaultIndenter INDENT = new DefaultIndenter("  ", "\n");
    private static final ObjectWriter JSON =
            Json.MAPPER.writer(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                            .withArrayEmptySeparator("")
                            .withObjectEmptySeparator(""))
                    .withArrayIndenter(INDENT)
                    .withObjectIndenter(INDENT));

    public enum Format {
        json,
        yaml
    }

    /**
     * What happened to the directory's other files, by relative path.
     *
     * @param removed files from an earlier build that this build no longer produces
     * @param foreign files that jolm did not write, which were kept and so are part of the catalog
     */
    public record Outcome(List<String> removed, List<String> foreign) {}

    private final Format format;
    private final BundleImageTemplate images;

    public CatalogWriter(Format format, BundleImageTemplate images) {
        this.format = format;
        this.images = images;
    }

    /** Omits packages that are usable but invalid because they have a malformed requirement or a tolerated problem. */
    public static CatalogLoadResult validPart(CatalogLoadResult read) {
        CatalogLoadResult loaded = read.strict();
        Set<String> suspects =
                loaded.errors().stream().map(CatalogProblem::packageName).collect(Collectors.toSet());
        List<CatalogPackage> valid = loaded.catalog().packages().values().stream()
                .filter(found -> !suspects.contains(found.name())
                        || found.bundles().values().stream()
                                .flatMap(bundle -> bundle.properties().stream())
                                .allMatch(BundlePropertyValidator::isWellFormed))
                .toList();
        return new CatalogLoadResult(Catalog.of(valid), loaded.problems(), loaded.customBlobs());
    }

    /**
     * Replaces what an earlier build wrote to {@code directory}, and changes nothing else in it.
     *
     * @throws InputException if another file conflicts; the existing catalog is then unchanged
     */
    public Outcome write(CatalogLoadResult loaded, Path directory, Consumer<String> progress) {
        return write(loaded, directory, progress, superseded -> {});
    }

    /** The catalog as {@link #write} stores it. */
    public CatalogLoadResult asWritten(CatalogLoadResult loaded) {
        return new CatalogLoadResult(images.applyTo(loaded.catalog()), loaded.problems(), loaded.customBlobs());
    }

    /** @param review is shown the files that are about to be changed or removed, and may throw to keep them */
    public Outcome write(
            CatalogLoadResult loaded,
            Path directory,
            Consumer<String> progress,
            Consumer<List<PathWithDisplayName>> review) {
        images.check(loaded.catalog());
        Map<String, CatalogOutputDirectory.Content> files = new TreeMap<>();
        Map<String, List<CatalogLoadResult.CustomBlob>> custom = loaded.customBlobs().stream()
                .collect(Collectors.groupingBy(blob -> loaded.catalog()
                        .find(blob.packageName())
                        .map(CatalogPackage::name)
                        .orElse("")));
        var started = new AtomicInteger();
        for (CatalogPackage found : loaded.catalog().packages().values()) {
            files.put(found.name() + "/catalog." + format, out -> {
                progress.accept("Writing package " + started.incrementAndGet() + " of "
                        + loaded.catalog().packages().size() + ": " + found.name());
                new PackageToFbcConverter(images).forEach(found, blob -> write(blob, out));
                write(custom.getOrDefault(found.name(), List.of()), out);
            });
        }
        if (custom.containsKey("")) {
            files.put("custom." + format, out -> write(custom.getOrDefault("", List.of()), out));
        }
        return new CatalogOutputDirectory(directory)
                .replace(files, kept -> requireNoRival(kept, loaded.catalog()), review);
    }

    /** A package that is defined twice is unusable, so the user's own files must not define what is written. */
    private static void requireNoRival(PathWithDisplayName kept, Catalog catalog) {
        List<DocumentField> rivals = new ArrayList<>();
        try {
            Yaml.forEach(kept.path(), kept.name(), document -> {
                DocumentField blob = DocumentField.of(document);
                if (catalog.find(FbcObjectParser.packageOf(blob))
                                .filter(found -> has(found, blob))
                                .isPresent()
                        && rivals.isEmpty()) {
                    rivals.add(blob);
                }
            });
        } catch (InputException reportedAsForeign) {
            return;
        }
        if (!rivals.isEmpty()) {
            throw new InputException(
                    rivals.get(0).location(),
                    "jolm did not write this file, and would define its " + FbcObjectParser.schemaOf(rivals.get(0))
                            + " a second time",
                    "build into another directory, and then use that one");
        }
    }

    private static boolean has(CatalogPackage found, DocumentField blob) {
        return switch (FbcObjectParser.schemaOf(blob)) {
            case FbcSchemaNames.PACKAGE -> true;
            case FbcSchemaNames.CHANNEL ->
                found.channel(blob.get("name").text()).isPresent();
            case FbcSchemaNames.BUNDLE -> found.bundle(blob.get("name").text()).isPresent();
            case FbcSchemaNames.DEPRECATIONS ->
                PackageToFbcConverter.deprecations(found).isPresent();
            default -> false;
        };
    }

    /** An object as a document of a file in this format. */
    static String text(ObjectNode blob, Format format) throws IOException {
        return format == Format.json ? JSON.writeValueAsString(blob) + "\n" : "---\n" + YamlWriter.write(blob);
    }

    private void write(List<CatalogLoadResult.CustomBlob> blobs, OutputStream out) {
        blobs.forEach(blob -> write(blob.content().get(), out));
    }

    private void write(ObjectNode blob, OutputStream out) {
        try {
            out.write(text(blob, format).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
