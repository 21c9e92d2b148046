package dev.jolm.catalog.source;

import static java.util.stream.Collectors.toSet;

import dev.jolm.catalog.fbc.CatalogBuilder;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.FbcObjectParser;
import dev.jolm.catalog.fbc.FbcSchemaNames;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The {@code olm.deprecations} files that lie beside bundle directories, or above them. */
final class PackageFolderDeprecations {
    private static final Pattern DATA_FILE = Pattern.compile("(?i).*\\.(ya?ml|json)");
    private static final Pattern USUAL_NAME = Pattern.compile("(?i)deprecations?\\..*");
    private static final int PEEKED_BYTES = 64 << 10;

    private final FbcObjectParser blobs;
    private final Set<Path> searched = new HashSet<>();
    private final List<CatalogFragment> fragments = new ArrayList<>();

    PackageFolderDeprecations(FbcObjectParser blobs) {
        this.blobs = blobs;
    }

    /** Reads the files of each directory from {@code root} down to the one that holds a bundle. */
    void searchAbove(PathWithDisplayName bundle, PathWithDisplayName root, String packageName) {
        PathWithDisplayName folder = root;
        for (Path step : root.path().relativize(bundle.path())) {
            if (!step.toString().isEmpty()) {
                search(folder, packageName);
                folder = folder.resolve(step.toString());
            }
        }
    }

    /** @param packageName the package that an unreadable file is reported for */
    void search(PathWithDisplayName folder, String packageName) {
        if (!searched.add(folder.path().toAbsolutePath().normalize())) {
            return;
        }
        var problems = new CatalogProblemCollector();
        folder.visibleFiles().stream()
                .filter(file -> DATA_FILE.matcher(file.fileName()).matches())
                .forEach(file -> problems.attempt(file.location(), packageName, () -> read(file))
                        .ifPresent(fragments::addAll));
        fragments.addAll(problems.parts());
    }

    private List<CatalogFragment> read(PathWithDisplayName file) {
        boolean named = USUAL_NAME.matcher(file.fileName()).matches();
        if (!named && !file.peek(PEEKED_BYTES).contains(FbcSchemaNames.DEPRECATIONS)) {
            return List.of();
        }
        List<DocumentField> documents =
                file.documents().stream().map(DocumentField::of).toList();
        for (DocumentField document : documents) {
            if (!FbcObjectParser.schemaOf(document).equals(FbcSchemaNames.DEPRECATIONS)) {
                if (named) {
                    throw document.get("schema")
                            .error("is not " + FbcSchemaNames.DEPRECATIONS, "set it, or rename the file");
                }
                // A catalog or a template, which is a source of its own.
                return List.of();
            }
            document.get("package").requiredText();
            document.allowOnly(List.of("schema", "package", "entries", "name"));
        }
        return documents.stream()
                .flatMap(document -> blobs.read(document).stream())
                .toList();
    }

    Set<String> packageNames() {
        return fragments.stream().map(CatalogFragment::packageName).collect(toSet());
    }

    /** A catalog that was built from the same folder has its notices already, so those of the folder replace them. */
    List<CatalogFragment> addTo(String packageName, List<CatalogFragment> parts) {
        List<CatalogFragment> own = fragments.stream()
                .filter(part -> part.packageName().equals(packageName))
                .toList();
        List<CatalogFragment.OfDeprecations> files = CatalogBuilder.select(own, CatalogFragment.OfDeprecations.class);
        List<CatalogFragment> all = new ArrayList<>(parts);
        all.addAll(own);
        if (!files.isEmpty()) {
            List<CatalogFragment.Notice> notices = new ArrayList<>();
            files.forEach(file -> notices.addAll(file.notices()));
            CatalogBuilder.select(parts, CatalogFragment.OfDeprecations.class).stream()
                    .flatMap(published -> published.notices().stream())
                    .filter(old -> notices.stream()
                            .noneMatch(notice -> notice.schema().equals(old.schema())
                                    && notice.name().equals(old.name())))
                    .forEachOrdered(notices::add);
            all.removeIf(CatalogFragment.OfDeprecations.class::isInstance);
            all.add(new CatalogFragment.OfDeprecations(files.get(0).location(), packageName, notices));
        }
        return all;
    }
}
