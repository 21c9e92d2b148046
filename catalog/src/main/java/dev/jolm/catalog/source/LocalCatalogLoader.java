package dev.jolm.catalog.source;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.channels.UpgradeGraphMode;
import dev.jolm.catalog.fbc.CatalogBuilder;
import dev.jolm.catalog.fbc.CatalogFragment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reads one catalog from any mix of bundles, package directories, trees of packages, file-based catalogs and templates.
 */
public final class LocalCatalogLoader {
    private LocalCatalogLoader() {}

    /**
     * What to read, and how.
     *
     * @param mode the mode for packages whose {@code ci.yaml} sets none
     * @param selection the packages and versions to read
     * @param dependencies whether to add the packages that may provide what those require
     * @param images unpacks a bundle image that a template names; called from several threads
     * @param inlineImages whether to inline the manifests of a bundle read from an image, instead of referencing the
     *     image
     */
    public record Options(
            UpgradeGraphMode mode,
            PackageSelection selection,
            boolean dependencies,
            Function<String, Path> images,
            boolean inlineImages,
            BundleReadListener observer) {
        public static final Options DEFAULT = new Options(
                UpgradeGraphMode.AUTO,
                PackageSelection.ALL,
                false,
                image -> {
                    throw new InputException(
                            "the image " + image + " cannot be pulled here",
                            "render the template with jolm catalog build first");
                },
                false,
                BundleReadListener.NONE);

        /** The names of the packages to read; all if empty. */
        public Set<String> packages() {
            return selection.names();
        }

        public Options withMode(UpgradeGraphMode fallback) {
            return new Options(fallback, selection, dependencies, images, inlineImages, observer);
        }

        /** Only these packages, each as {@code NAME} or {@code NAME@RANGE}; all if there are none. */
        public Options only(Collection<String> names) {
            return new Options(mode, PackageSelection.parse(names), false, images, inlineImages, observer);
        }

        /** Only these packages and their possible dependencies; all packages if the list is empty. */
        public Options withDependenciesOf(Collection<String> names) {
            return new Options(mode, PackageSelection.parse(names), true, images, inlineImages, observer);
        }

        /** Accepts sources that lack the chosen packages or versions. */
        public Options ifPresent() {
            var optional = new PackageSelection(
                    selection.names(),
                    selection.ranges(),
                    !selection.mentioned().isEmpty());
            return new Options(mode, optional, dependencies, images, inlineImages, observer);
        }

        public Options withImages(Function<String, Path> unpack, boolean inline) {
            return new Options(mode, selection, dependencies, unpack, inline, observer);
        }

        public Options withObserver(BundleReadListener other) {
            return new Options(mode, selection, dependencies, images, inlineImages, other);
        }
    }

    /**
     * Reads what is usable and reports the rest.
     *
     * @param progress receives progress messages, from any thread
     * @throws InputException if a path contains nothing to read, no package is usable, or a requested package is not
     */
    public static CatalogLoadResult read(
            List<Path> paths, Options options, DiskSpool spool, Consumer<String> progress) {
        return usable(inspect(paths.stream().map(LocalCatalogInput::of).toList(), options, spool, progress), options);
    }

    /** Like {@link #read}, but does not fail if every package is invalid. */
    public static CatalogLoadResult inspect(
            List<LocalCatalogInput> sources, Options options, DiskSpool spool, Consumer<String> progress) {
        var packageScanner = new LocalPackageIndex(sources, options, spool, progress);
        SortedSet<String> known = packageScanner.names();
        Set<String> chosen = new TreeSet<>(options.packages().isEmpty() ? known : options.packages());
        chosen.addAll(options.selection().mentioned());
        if (options.selection().optional()) {
            chosen.retainAll(known);
        }
        chosen.stream().filter(name -> !known.contains(name)).findFirst().ifPresent(name -> {
            throw unknown(name, known, sources);
        });
        chosen.add("");
        boolean growing = options.dependencies() && !options.packages().isEmpty();
        while (growing) {
            growing = chosen.addAll(packageScanner.providersFor(chosen));
        }
        var builder = new CatalogBuilder();
        List<CatalogFragment> catalogFragments = packageScanner.parts(chosen);
        for (CatalogFragment catalogFragment : catalogFragments) {
            if (catalogFragment instanceof CatalogFragment.OfBundle listed) {
                options.observer().listed(listed.location(), listed.bundle());
            }
        }
        builder.add(catalogFragments);
        builder.add(packageScanner.lostDependencies(catalogFragments));
        CatalogLoadResult loaded = builder.build();
        if (loaded.catalog().packages().isEmpty()
                && loaded.errors().isEmpty()
                && !options.selection().optional()) {
            throw new InputException(
                    names(sources) + " contains no package", "check the path, or for a template specify its file");
        }
        return loaded;
    }

    /** The packages in a source, found without reading bundle manifests. */
    public static SortedSet<String> packageNames(LocalCatalogInput source, DiskSpool spool) {
        SortedSet<String> names = new LocalPackageIndex(List.of(source), Options.DEFAULT, spool, step -> {}).names();
        names.remove("");
        return names;
    }

    /**
     * Returns the catalog if it has the requested packages.
     *
     * @throws InputException with the first error, if no package is usable, a requested package is not, or a bundle could not be added to a catalog
     */
    public static CatalogLoadResult usable(CatalogLoadResult loaded, Options options) {
        Set<String> usable = loaded.catalog().packages().keySet();
        List<CatalogProblem> fatal = loaded.errors().stream()
                .filter(error -> usable.isEmpty()
                        || error.topic() == CatalogProblem.Topic.NOT_ADDED
                        || (options.selection().mentioned().contains(error.packageName())
                                && !usable.contains(error.packageName())))
                .toList();
        if (fatal.isEmpty()) {
            return loaded;
        }
        String more = fatal.size() == 1 ? "" : " (jolm catalog validate shows " + (fatal.size() - 1) + " more)";
        throw new InputException(fatal.get(0).location(), fatal.get(0).message() + more);
    }

    private static InputException unknown(String name, SortedSet<String> known, List<LocalCatalogInput> sources) {
        List<String> closestFirst = known.stream()
                .filter(other -> !other.isEmpty())
                .sorted(Comparator.comparingInt(
                        other -> other.contains(name) ? -name.length() : -sharedStart(name, other)))
                .toList();
        return new InputException(
                "there is no package " + name + " in " + names(sources),
                "choose from " + UntrustedTextFormatter.list(closestFirst, 5));
    }

    private static int sharedStart(String left, String right) {
        return Arrays.mismatch(left.toCharArray(), right.toCharArray());
    }

    private static String names(List<LocalCatalogInput> sources) {
        return UntrustedTextFormatter.list(
                sources.stream().map(LocalCatalogInput::name).toList(), 3);
    }
}
