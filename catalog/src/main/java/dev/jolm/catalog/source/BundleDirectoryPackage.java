package dev.jolm.catalog.source;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.bundle.BundleMetadataDirectory;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.bundle.CatalogBundleBuilder;
import dev.jolm.catalog.channels.PackageFromBundlesBuilder;
import dev.jolm.catalog.channels.UpgradeGraphMode;
import dev.jolm.catalog.edit.PackageEditor;
import dev.jolm.catalog.edit.ReleaseAdder;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The registry+v1 bundles of one package, wherever they were found. */
final class BundleDirectoryPackage implements UnparsedPackage {
    private static final String SETTINGS_FILE = "ci.yaml";
    private static final int SETTINGS_LEVELS = 2;

    /** @param image empty unless the catalog is to refer to an image */
    record Found(PathWithDisplayName root, LocalCatalogInput source, String image, String packageName) {
        static Found at(PathWithDisplayName root, LocalCatalogInput source, String image) {
            String parentDirectory =
                    PathWithDisplayName.of(root.path().resolve("..")).fileName();
            return new Found(
                    root,
                    source,
                    image,
                    BundleMetadataDirectory.peekPackageName(root).orElse(parentDirectory));
        }

        /** Whether it is a source itself, and not one of the bundles below a source. */
        boolean isNamed() {
            return root.path().equals(source.path());
        }

        /** The {@code ci.yaml} of its package. */
        Optional<PathWithDisplayName> settings() {
            int levels = isNamed() ? 1 : SETTINGS_LEVELS;
            return IntStream.rangeClosed(1, source.image().isEmpty() ? levels : 0)
                    .mapToObj(up -> PathWithDisplayName.of(root.path()
                            .resolve("../".repeat(up) + SETTINGS_FILE)
                            .normalize()))
                    .filter(PathWithDisplayName::isFile)
                    .findFirst();
        }

        boolean declaresProperties() {
            try {
                return !BundleMetadataDirectory.read(root).list("properties").isEmpty();
            } catch (InputException brokenBundlesProvideNothing) {
                return false;
            }
        }
    }

    private final List<Found> bundles;
    private final boolean besideCatalog;
    private final UpgradeGraphMode fallbackMode;
    private final CatalogBundleBuilder renderer;
    private final CatalogProblemCollector problemCollector = new CatalogProblemCollector();
    private final PackageProblemReporter warnings;

    /** @param besideCatalog whether some source is a catalog, to which these bundles are added */
    BundleDirectoryPackage(
            String name,
            List<Found> bundles,
            boolean besideCatalog,
            UpgradeGraphMode fallbackMode,
            CatalogBundleBuilder renderer) {
        this.besideCatalog = besideCatalog;
        this.bundles = bundles;
        this.fallbackMode = fallbackMode;
        this.renderer = renderer;
        this.warnings = new PackageProblemReporter(name, problemCollector);
    }

    @Override
    public List<Job> jobs() {
        return bundles.stream()
                .map(found -> new Job(found.root, () -> render(found)))
                .toList();
    }

    private List<BundleWithChannels> render(Found found) {
        try {
            return List.of(renderer.render(found.root, found.image, problemCollector));
        } catch (InputException e) {
            warnings.about(
                            besideCatalog && found.isNamed()
                                    ? CatalogProblem.Topic.NOT_ADDED
                                    : CatalogProblem.Topic.OTHER)
                    .error(found.root.location(), e);
            return List.of();
        }
    }

    @Override
    public List<CatalogFragment> assemble(List<BundleWithChannels> releases, List<CatalogFragment> existing) {
        SourceLocation newest = releases.stream()
                .max(BundleWithChannels.ORDER)
                .map(BundleWithChannels::location)
                .orElse(bundles.get(0).root.location());
        List<CatalogFragment> catalogFragments = new ArrayList<>();
        if (existing.stream().anyMatch(BundleDirectoryPackage::definesPackage)) {
            catalogFragments.addAll(addTo(existing, releases, newest));
        } else {
            catalogFragments.addAll(existing);
            catalogFragments.addAll(PackageFromBundlesBuilder.parts(newest, releases, mode(), warnings));
        }
        catalogFragments.addAll(problemCollector.parts());
        return catalogFragments;
    }

    private static boolean definesPackage(CatalogFragment fragment) {
        return fragment instanceof CatalogFragment.OfPackage
                || (fragment instanceof CatalogFragment.Reported reported && reported.fatal());
    }

    private List<CatalogFragment> addTo(
            List<CatalogFragment> existing, List<BundleWithChannels> releases, SourceLocation location) {
        Optional<PackageEditor> editor = PackageEditor.of(existing);
        if (editor.isEmpty()) {
            warnings.about(CatalogProblem.Topic.NOT_ADDED)
                    .error(
                            location,
                            new InputException(
                                    "it cannot be added because the catalog's package " + warnings.packageName()
                                            + " is invalid",
                                    "fix what jolm catalog validate reports for that package"));
            return existing;
        }
        new ReleaseAdder(editor.get(), mode()).add(releases);
        return editor.get().fragments();
    }

    private UpgradeGraphMode mode() {
        return bundles.stream()
                .flatMap(found -> found.settings().stream())
                .findFirst()
                .flatMap(this::modeIn)
                .orElse(fallbackMode);
    }

    private Optional<UpgradeGraphMode> modeIn(PathWithDisplayName settings) {
        try {
            for (YamlDocument document : settings.documents()) {
                DocumentField root = DocumentField.of(document);
                if (root.has("updateGraph")) {
                    return Optional.of(root.get("updateGraph").parse(UpgradeGraphMode::parse));
                }
                // Such a package defines its edges in templates, by image, and no longer maintains those in its
                // CSVs.
                if (fallbackMode == UpgradeGraphMode.AUTO
                        && root.get("fbc").get("enabled").flag()) {
                    return Optional.of(UpgradeGraphMode.SEMVER);
                }
            }
        } catch (InputException e) {
            warnings.warn(
                    e.location().orElse(settings.location()),
                    e.problem().withAdvice("this file is ignored until it is fixed"));
        }
        return Optional.empty();
    }

    @Override
    public List<PathWithDisplayName> manifestDirectories() {
        return bundles.stream()
                .map(found -> found.root.resolve("manifests"))
                .filter(PathWithDisplayName::isDirectory)
                .toList();
    }

    @Override
    public boolean declaresProperties() {
        return bundles.stream().anyMatch(Found::declaresProperties);
    }
}
