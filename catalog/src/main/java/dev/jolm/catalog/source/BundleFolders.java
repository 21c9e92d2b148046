package dev.jolm.catalog.source;

import dev.jolm.catalog.bundle.BundleMetadata;
import dev.jolm.catalog.bundle.BundleRenderer;
import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.channels.BundlePackage;
import dev.jolm.catalog.channels.ChannelMode;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.catalog.fbc.Remarks;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.NamedPath;
import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import dev.jolm.model.yaml.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The registry+v1 bundles of one package, wherever they were found. */
final class BundleFolders implements PackageOnDisk {
    private static final String SETTINGS_FILE = "ci.yaml";
    private static final int SETTINGS_LEVELS = 2;

    /** @param image empty unless the catalog is to refer to an image */
    record Found(NamedPath root, Source source, String image, String packageName) {
        static Found at(NamedPath root, Source source, String image) {
            String parentDirectory = NamedPath.of(root.path().resolve("..")).fileName();
            return new Found(
                    root, source, image, BundleMetadata.peekPackageName(root).orElse(parentDirectory));
        }

        /** The {@code ci.yaml} of its package. */
        Optional<NamedPath> settings() {
            int levels = root.path().equals(source.path()) ? 1 : SETTINGS_LEVELS;
            return IntStream.rangeClosed(1, source.image().isEmpty() ? levels : 0)
                    .mapToObj(up -> NamedPath.of(root.path()
                            .resolve("../".repeat(up) + SETTINGS_FILE)
                            .normalize()))
                    .filter(NamedPath::isFile)
                    .findFirst();
        }

        boolean declaresProperties() {
            try {
                return !BundleMetadata.read(root).list("properties").isEmpty();
            } catch (InputException brokenBundlesProvideNothing) {
                return false;
            }
        }
    }

    private final List<Found> bundles;
    private final ChannelMode fallbackMode;
    private final BundleRenderer renderer;
    private final Findings findings = new Findings();
    private final Remarks warnings;

    BundleFolders(String name, List<Found> bundles, ChannelMode fallbackMode, BundleRenderer renderer) {
        this.bundles = bundles;
        this.fallbackMode = fallbackMode;
        this.renderer = renderer;
        this.warnings = new Remarks(name, findings);
    }

    @Override
    public List<Job> jobs() {
        return bundles.stream()
                .map(found -> new Job(found.root, () -> render(found)))
                .toList();
    }

    private List<Release> render(Found found) {
        return findings
                .attempt(
                        found.root.location(),
                        warnings.packageName(),
                        () -> renderer.render(found.root, found.image, findings))
                .stream()
                .toList();
    }

    @Override
    public List<Part> assemble(List<Release> releases) {
        Location newest = releases.stream()
                .max(Release.ORDER)
                .map(Release::location)
                .orElse(bundles.get(0).root.location());
        List<Part> parts = new ArrayList<>(BundlePackage.parts(newest, releases, mode(), warnings));
        parts.addAll(findings.parts());
        return parts;
    }

    private ChannelMode mode() {
        return bundles.stream()
                .flatMap(found -> found.settings().stream())
                .findFirst()
                .flatMap(this::modeIn)
                .orElse(fallbackMode);
    }

    private Optional<ChannelMode> modeIn(NamedPath settings) {
        try {
            for (Document document : settings.documents()) {
                Field root = Field.of(document);
                if (root.has("updateGraph")) {
                    return Optional.of(root.get("updateGraph").parse(ChannelMode::parse));
                }
                // Such a package defines its edges in templates, by image, and no longer maintains those in its
                // CSVs.
                if (fallbackMode == ChannelMode.AUTO
                        && root.get("fbc").get("enabled").flag()) {
                    return Optional.of(ChannelMode.SEMVER);
                }
            }
        } catch (InputException e) {
            warnings.warn(
                    e.location().orElse(settings.location()), e.problem() + "; this file is ignored until it is fixed");
        }
        return Optional.empty();
    }

    @Override
    public List<NamedPath> manifestDirectories() {
        return bundles.stream()
                .map(found -> found.root.resolve("manifests"))
                .filter(NamedPath::isDirectory)
                .toList();
    }

    @Override
    public boolean declaresProperties() {
        return bundles.stream().anyMatch(Found::declaresProperties);
    }
}
