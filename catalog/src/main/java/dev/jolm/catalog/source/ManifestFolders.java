package dev.jolm.catalog.source;

import dev.jolm.catalog.bundle.BundleManifests;
import dev.jolm.catalog.bundle.BundleRenderer;
import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.channels.PackageDocument;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.catalog.fbc.Remarks;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.NamedPath;
import dev.jolm.model.Location;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A package in the legacy package-manifest format: each CSV forms a bundle with the other objects in its directory. */
final class ManifestFolders implements PackageOnDisk {
    private final NamedPath root;
    private final PackageDocument document;
    private final boolean shared;
    private final BundleRenderer renderer;
    private final Findings findings = new Findings();

    /** @param shared whether the directory also has other package documents */
    ManifestFolders(NamedPath root, PackageDocument document, boolean shared, BundleRenderer renderer) {
        this.root = root;
        this.document = document;
        this.shared = shared;
        this.renderer = renderer;
    }

    @Override
    public List<Job> jobs() {
        return manifestDirectories().stream()
                .map(directory -> new Job(
                        directory,
                        () -> attempt(directory.location(), () -> render(directory))
                                .orElse(List.of())))
                .toList();
    }

    private List<Release> render(NamedPath directory) {
        List<Field> manifests = directory.visibleFiles().stream()
                .flatMap(file -> documents(file.confinedTo(root)).stream())
                .filter(BundleManifests::isManifest)
                .toList();
        List<Field> companions = manifests.stream()
                .filter(manifest -> !BundleManifests.isCsv(manifest))
                .toList();
        var warnings = new Remarks(document.name(), findings);
        return manifests.stream()
                .filter(BundleManifests::isCsv)
                .flatMap(csv -> attempt(csv.location(), () -> renderer.render(csv, companions, warnings)).stream())
                .toList();
    }

    /** An invalid CSV affects only its own bundle, but any other file may belong to every bundle in the directory. */
    private List<Field> documents(NamedPath file) {
        return BundleManifests.mentionsCsv(file)
                ? attempt(file.location(), () -> BundleManifests.inFile(file)).orElse(List.of())
                : BundleManifests.inFile(file);
    }

    private <T> Optional<T> attempt(Location location, Supplier<T> work) {
        return findings.attempt(location, document.name(), work);
    }

    @Override
    public List<Part> assemble(List<Release> releases) {
        List<Part> parts = new ArrayList<>(document.parts(releases, shared, findings));
        parts.addAll(findings.parts());
        return parts;
    }

    @Override
    public List<NamedPath> manifestDirectories() {
        return directoriesFrom(root).toList();
    }

    private static Stream<NamedPath> directoriesFrom(NamedPath directory) {
        return Stream.concat(
                Stream.of(directory),
                directory.children().stream()
                        .filter(child ->
                                child.isDirectory() && !child.isHidden() && !Files.isSymbolicLink(child.path()))
                        .flatMap(ManifestFolders::directoriesFrom));
    }

    @Override
    public boolean declaresProperties() {
        return false;
    }
}
