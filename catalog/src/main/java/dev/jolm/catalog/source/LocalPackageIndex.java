package dev.jolm.catalog.source;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.bundle.CatalogBundleBuilder;
import dev.jolm.catalog.channels.LegacyPackageManifest;
import dev.jolm.catalog.edit.PackageEditor;
import dev.jolm.catalog.edit.VersionRangeFilter;
import dev.jolm.catalog.fbc.CatalogBuilder;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.FbcObjectParser;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.files.PathWithDisplayName;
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
import java.util.Objects;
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
final class LocalPackageIndex {
    private final LocalCatalogLoader.Options options;
    private final Consumer<String> progress;
    private final FbcObjectParser blobs;
    private final VersionRangeReadListener listener;
    private final CatalogBundleBuilder renderer;
    private final PackageFolderDeprecations deprecations;
    private final Map<String, List<CatalogFragment>> parsed = new TreeMap<>();
    private final Map<String, List<UnparsedPackage>> unparsed = new TreeMap<>();
    private final Set<Gvk> soughtApis = new HashSet<>();
    private final Set<String> finished = new HashSet<>();
    private final List<Bundle> outOfRange = new ArrayList<>();

    LocalPackageIndex(
            List<LocalCatalogInput> sources,
            LocalCatalogLoader.Options options,
            DiskSpool spool,
            Consumer<String> progress) {
        this.options = options;
        this.progress = progress;
        this.blobs = new FbcObjectParser(spool);
        this.deprecations = new PackageFolderDeprecations(blobs);
        this.listener = new VersionRangeReadListener(options.selection().ranges(), options.observer());
        this.renderer = new CatalogBundleBuilder(spool, listener);
        Map<Path, BundleDirectoryPackage.Found> bundles = new LinkedHashMap<>();
        for (LocalCatalogInput source : sources.stream().distinct().toList()) {
            progress.accept("Reading " + source.name());
            open(source)
                    .forEach(found -> bundles.putIfAbsent(
                            found.root().path().toAbsolutePath().normalize(), found));
        }
        boolean hasCatalog =
                parsed.values().stream().flatMap(List::stream).anyMatch(CatalogFragment.OfPackage.class::isInstance);
        bundles.values().stream()
                .collect(Collectors.groupingBy(BundleDirectoryPackage.Found::packageName))
                .forEach((name, found) ->
                        add(name, new BundleDirectoryPackage(name, found, hasCatalog, options.mode(), renderer)));
    }

    /** Indexes a source. Its bundles are returned instead, because a package's bundles may span several sources. */
    private List<BundleDirectoryPackage.Found> open(LocalCatalogInput source) {
        PathWithDisplayName root = source.root();
        if (!Files.exists(root.path())) {
            throw new InputException(root.location(), "no such file or directory", "check the path");
        }
        if (!root.isDirectory()) {
            openFile(root);
            return List.of();
        }
        if (source.isCatalog()) {
            openCatalog(root);
            return List.of();
        }
        var directoryScan = new BundleDirectoryScanner(root);
        boolean hasIgnoreFile = root.resolve(".indexignore").isFile();
        boolean hasPackages = !directoryScan.bundles().isEmpty()
                || !directoryScan.legacyDirectories().isEmpty();
        if ((hasIgnoreFile || !hasPackages) && directoryScan.hasCatalogFiles()) {
            openCatalog(root);
            return List.of();
        }
        if (!hasPackages) {
            throw new InputException(
                    root.location(),
                    "contains no bundle (a directory with manifests/ and metadata/), package manifest or file-based catalog",
                    "check the path");
        }
        directoryScan.legacyDirectories().forEach(this::openLegacy);
        String image = options.inlineImages() || !directoryScan.bundles().equals(List.of(root)) ? "" : source.image();
        List<BundleDirectoryPackage.Found> bundles = ParallelParser.map(
                directoryScan.bundles(), bundle -> BundleDirectoryPackage.Found.at(bundle, source, image));
        bundles.forEach(found -> deprecations.searchAbove(found.root(), root, found.packageName()));
        return bundles;
    }

    private void openFile(PathWithDisplayName file) {
        var templateExpander = new CatalogTemplateExpander(blobs, renderer, options, progress);
        var first = new AtomicBoolean(true);
        add(FileBasedCatalogReader.read(file, document -> {
            if (first.getAndSet(false)
                    && !document.has("schema")
                    && (document.has("kind") || document.has("packageName") || document.has("annotations"))) {
                throw new InputException(
                        file.location(),
                        "is not a catalog or template",
                        "for a bundle or a package, specify its directory");
            }
            return templateExpander.read(document);
        }));
    }

    private void openCatalog(PathWithDisplayName root) {
        add(FileBasedCatalogReader.read(root, blobs, progress));
    }

    private void openLegacy(BundleDirectoryScanner.LegacyDirectory legacy) {
        var problemCollector = new CatalogProblemCollector();
        List<LegacyPackageManifest> documents = legacy.packageFiles().stream()
                .flatMap(file ->
                        problemCollector
                                .attempt(file.location(), legacy.folder().fileName(), () -> packageDocuments(file))
                                .stream())
                .flatMap(List::stream)
                .toList();
        documents.forEach(document -> add(
                document.name(),
                new PackageManifestDirectory(legacy.folder(), document, documents.size() > 1, renderer)));
        documents.forEach(document -> deprecations.search(legacy.folder(), document.name()));
        add(problemCollector.parts());
    }

    private static List<LegacyPackageManifest> packageDocuments(PathWithDisplayName file) {
        return file.documents().stream()
                .map(DocumentField::of)
                .filter(document -> document.has("packageName"))
                .map(LegacyPackageManifest::read)
                .toList();
    }

    private void add(List<CatalogFragment> catalogFragments) {
        catalogFragments.forEach(
                catalogFragment -> parsed.computeIfAbsent(catalogFragment.packageName(), unused -> new ArrayList<>())
                        .add(catalogFragment));
    }

    private void add(String name, UnparsedPackage found) {
        unparsed.computeIfAbsent(name, unused -> new ArrayList<>()).add(found);
    }

    /** Includes the empty name, which holds the parts that belong to no package. */
    SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>(parsed.keySet());
        names.addAll(unparsed.keySet());
        names.addAll(deprecations.packageNames());
        return names;
    }

    /** The parts of these packages, parsed on first use. */
    List<CatalogFragment> parts(Collection<String> names) {
        record Pending(String name, UnparsedPackage found, List<UnparsedPackage.Job> jobs) {}
        List<Pending> pending = names.stream()
                .filter(unparsed::containsKey)
                .flatMap(name -> requireNonNull(unparsed.remove(name)).stream()
                        .map(found -> new Pending(name, found, found.jobs())))
                .toList();
        List<UnparsedPackage.Job> all =
                pending.stream().flatMap(each -> each.jobs.stream()).toList();
        var started = new AtomicInteger();
        Iterator<List<BundleWithChannels>> results = ParallelParser.map(all, job -> {
                    progress.accept("Reading bundle " + started.incrementAndGet() + " of " + all.size() + ": "
                            + job.folder().name());
                    return job.work().get();
                })
                .iterator();
        for (Pending each : pending) {
            add(each.found.assemble(
                    each.jobs.stream().flatMap(job -> results.next().stream()).toList(),
                    Objects.requireNonNullElse(parsed.remove(each.name), List.of())));
        }
        // Notices come first, so that a range drops them together with their releases.
        names.stream().filter(finished::add).forEach(name -> {
            List<CatalogFragment> noted = deprecations.addTo(name, parsed.getOrDefault(name, List.of()));
            if (!noted.isEmpty()) {
                parsed.put(name, new ArrayList<>(noted));
            }
            cut(name);
        });
        return names.stream()
                .flatMap(name -> parsed.getOrDefault(name, List.of()).stream())
                .toList();
    }

    /** Applies a package's range. An unusable package is left as it is, to be reported. */
    private void cut(String name) {
        VersionPin range = options.selection().ranges().get(name);
        if (range != null) {
            PackageEditor.of(parsed.getOrDefault(name, List.of())).ifPresent(editor -> {
                var filter = new VersionRangeFilter(editor, range);
                if (options.selection().optional() && filter.keepsNothing()) {
                    parsed.remove(name);
                } else {
                    outOfRange.addAll(filter.apply());
                    parsed.put(
                            name,
                            editor.fragments().stream()
                                    .filter(part -> !listener.excludes(part))
                                    .toList());
                }
            });
        }
    }

    /** A warning for each requirement of these parts that only releases outside the ranges meet. */
    List<CatalogFragment> lostDependencies(List<CatalogFragment> parts) {
        if (outOfRange.isEmpty()) {
            return List.of();
        }
        var problems = new CatalogProblemCollector();
        List<Bundle> kept = bundles(parts);
        for (CatalogFragment.OfBundle part : CatalogBuilder.select(parts, CatalogFragment.OfBundle.class)) {
            PackageDependencies.onlyProviders(part.bundle(), outOfRange, kept)
                    .forEach(provider -> new PackageProblemReporter(part.packageName(), problems)
                            .warn(
                                    part.location(),
                                    part.bundle().name() + " needs a release such as " + provider.name()
                                            + ", which is outside the range, so it cannot be installed from this catalog",
                                    "widen the range of " + provider.packageName()));
        }
        return problems.parts();
    }

    /**
     * The packages that may satisfy the requirements of {@code chosen}. Packages required by name are returned first,
     * without the others.
     */
    Set<String> providersFor(Set<String> chosen) {
        List<Bundle> bundles = bundles(parts(chosen));
        PackageDependencies packageDependencies = PackageDependencies.of(bundles);
        Set<String> providers = new TreeSet<>(packageDependencies.packages());
        providers.retainAll(names());
        providers.removeAll(chosen);
        if (!providers.isEmpty()) {
            return providers;
        }
        parsed.forEach((name, catalogFragments) -> {
            if (packageDependencies.opaque()
                    || !Collections.disjoint(
                            PackageDependencies.providedBy(bundles(catalogFragments)), packageDependencies.apis())) {
                providers.add(name);
            }
        });
        Set<Gvk> missing = PackageDependencies.unmetAmong(bundles);
        missing.retainAll(missing.stream().filter(soughtApis::add).toList());
        providers.addAll(search(missing, packageDependencies.opaque()));
        providers.removeAll(chosen);
        return providers;
    }

    private Set<String> search(Set<Gvk> apis, boolean opaque) {
        if (!apis.isEmpty()) {
            progress.accept("Looking for packages that provide " + UntrustedTextFormatter.list(apis, 3));
        }
        Map<String, UnparsedPackage> candidates = new TreeMap<>();
        unparsed.forEach((name, found) -> candidates.put(name, found.get(0)));
        Set<String> providers = new TreeSet<>(ApiProviderScanner.find(candidates, apis));
        candidates.forEach((name, found) -> {
            if (opaque && found.declaresProperties()) {
                providers.add(name);
            }
        });
        return providers;
    }

    private static List<Bundle> bundles(List<CatalogFragment> catalogFragments) {
        return catalogFragments.stream()
                .flatMap(catalogFragment -> catalogFragment instanceof CatalogFragment.OfBundle own
                        ? Stream.of(own.bundle())
                        : Stream.empty())
                .toList();
    }
}
