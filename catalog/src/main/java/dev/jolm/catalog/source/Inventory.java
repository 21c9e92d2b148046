package dev.jolm.catalog.source;

import static java.util.Objects.requireNonNull;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.bundle.BundleRenderer;
import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.channels.PackageDocument;
import dev.jolm.catalog.fbc.BlobReader;
import dev.jolm.catalog.fbc.FileBasedCatalog;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.NamedPath;
import dev.jolm.catalog.files.Parallel;
import dev.jolm.model.Gvk;
import dev.jolm.model.InputException;
import dev.jolm.model.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An index of the packages in some sources. Catalog files are read eagerly. Bundles are much slower, so are read
 * lazily.
 */
final class Inventory {
    private final Sources.Options options;
    private final Consumer<String> progress;
    private final BlobReader blobs;
    private final BundleRenderer renderer;
    private final Map<String, List<Part>> parsed = new TreeMap<>();
    private final Map<String, List<PackageOnDisk>> unparsed = new TreeMap<>();
    private final Set<Gvk> soughtApis = new HashSet<>();

    Inventory(List<Source> sources, Sources.Options options, Spool spool, Consumer<String> progress) {
        this.options = options;
        this.progress = progress;
        this.blobs = new BlobReader(spool);
        this.renderer = new BundleRenderer(spool, options.observer());
        Map<Path, BundleFolders.Found> bundles = new LinkedHashMap<>();
        for (Source source : sources.stream().distinct().toList()) {
            progress.accept("Reading " + source.name());
            open(source)
                    .forEach(found -> bundles.putIfAbsent(
                            found.root().path().toAbsolutePath().normalize(), found));
        }
        bundles.values().stream()
                .collect(Collectors.groupingBy(BundleFolders.Found::packageName))
                .forEach((name, found) -> add(name, new BundleFolders(name, found, options.mode(), renderer)));
    }

    /** Indexes a source. Its bundles are returned instead, because a package's bundles may span several sources. */
    private List<BundleFolders.Found> open(Source source) {
        NamedPath root = source.root();
        if (!Files.exists(root.path())) {
            throw new InputException(root.location(), "no such file or directory; check the path");
        }
        if (!root.isDirectory()) {
            openFile(root);
            return List.of();
        }
        if (source.isCatalog()) {
            openCatalog(root);
            return List.of();
        }
        var layout = new Layout(root);
        boolean hasIgnoreFile = root.resolve(".indexignore").isFile();
        boolean hasPackages =
                !layout.bundles().isEmpty() || !layout.legacyDirectories().isEmpty();
        if ((hasIgnoreFile || !hasPackages) && layout.hasCatalogFiles()) {
            openCatalog(root);
            return List.of();
        }
        if (!hasPackages) {
            throw new InputException(
                    root.location(),
                    "contains no bundle (a directory with manifests/ and metadata/), package manifest or file-based catalog; check the path");
        }
        layout.legacyDirectories().forEach(this::openLegacy);
        String image = options.inlineImages() || !layout.bundles().equals(List.of(root)) ? "" : source.image();
        return Parallel.map(layout.bundles(), bundle -> BundleFolders.Found.at(bundle, source, image));
    }

    private void openFile(NamedPath file) {
        var templates = new Templates(blobs, renderer, options, progress);
        var first = new AtomicBoolean(true);
        add(FileBasedCatalog.read(file, document -> {
            if (first.getAndSet(false)
                    && !document.has("schema")
                    && (document.has("kind") || document.has("packageName") || document.has("annotations"))) {
                throw new InputException(
                        file.location(),
                        "is not a catalog or template; for a bundle or a package, specify its directory");
            }
            return templates.read(document);
        }));
    }

    private void openCatalog(NamedPath root) {
        add(FileBasedCatalog.read(root, blobs, progress));
    }

    private void openLegacy(Layout.LegacyDirectory legacy) {
        var findings = new Findings();
        List<PackageDocument> documents = legacy.packageFiles().stream()
                .flatMap(file ->
                        findings
                                .attempt(file.location(), legacy.folder().fileName(), () -> packageDocuments(file))
                                .stream())
                .flatMap(List::stream)
                .toList();
        documents.forEach(document ->
                add(document.name(), new ManifestFolders(legacy.folder(), document, documents.size() > 1, renderer)));
        add(findings.parts());
    }

    private static List<PackageDocument> packageDocuments(NamedPath file) {
        return file.documents().stream()
                .map(Field::of)
                .filter(document -> document.has("packageName"))
                .map(PackageDocument::read)
                .toList();
    }

    private void add(List<Part> parts) {
        parts.forEach(part -> parsed.computeIfAbsent(part.packageName(), unused -> new ArrayList<>())
                .add(part));
    }

    private void add(String name, PackageOnDisk found) {
        unparsed.computeIfAbsent(name, unused -> new ArrayList<>()).add(found);
    }

    /** Includes the empty name, which holds the parts that belong to no package. */
    SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>(parsed.keySet());
        names.addAll(unparsed.keySet());
        return names;
    }

    /** The parts of these packages, parsed on first use. */
    List<Part> parts(Collection<String> names) {
        Map<PackageOnDisk, List<PackageOnDisk.Job>> jobs = new LinkedHashMap<>();
        names.stream()
                .filter(unparsed::containsKey)
                .flatMap(name -> requireNonNull(unparsed.remove(name)).stream())
                .forEach(found -> jobs.put(found, found.jobs()));
        List<PackageOnDisk.Job> all =
                jobs.values().stream().flatMap(List::stream).toList();
        var started = new AtomicInteger();
        Iterator<List<Release>> results = Parallel.map(all, job -> {
                    progress.accept("Reading bundle " + started.incrementAndGet() + " of " + all.size() + ": "
                            + job.folder().name());
                    return job.work().get();
                })
                .iterator();
        jobs.forEach((found, own) -> add(found.assemble(
                own.stream().flatMap(job -> results.next().stream()).toList())));
        return names.stream()
                .flatMap(name -> parsed.getOrDefault(name, List.of()).stream())
                .toList();
    }

    /**
     * The packages that may satisfy the requirements of {@code chosen}. Packages required by name are returned first,
     * without the others.
     */
    Set<String> providersFor(Set<String> chosen) {
        List<Bundle> bundles = bundles(parts(chosen));
        Requirements requirements = Requirements.of(bundles);
        Set<String> providers = new TreeSet<>(requirements.packages());
        providers.retainAll(names());
        providers.removeAll(chosen);
        if (!providers.isEmpty()) {
            return providers;
        }
        parsed.forEach((name, parts) -> {
            if (requirements.opaque()
                    || !Collections.disjoint(Requirements.providedBy(bundles(parts)), requirements.apis())) {
                providers.add(name);
            }
        });
        Set<Gvk> missing = Requirements.unmetAmong(bundles);
        missing.retainAll(missing.stream().filter(soughtApis::add).toList());
        providers.addAll(search(missing, requirements.opaque()));
        providers.removeAll(chosen);
        return providers;
    }

    private Set<String> search(Set<Gvk> apis, boolean opaque) {
        if (!apis.isEmpty()) {
            progress.accept("Looking for packages that provide " + Text.list(apis, 3));
        }
        Map<String, PackageOnDisk> candidates = new TreeMap<>();
        unparsed.forEach((name, found) -> candidates.put(name, found.get(0)));
        Set<String> providers = new TreeSet<>(ProviderSearch.find(candidates, apis));
        candidates.forEach((name, found) -> {
            if (opaque && found.declaresProperties()) {
                providers.add(name);
            }
        });
        return providers;
    }

    private static List<Bundle> bundles(List<Part> parts) {
        return parts.stream()
                .flatMap(part -> part instanceof Part.OfBundle own ? Stream.of(own.bundle()) : Stream.empty())
                .toList();
    }
}
