package dev.jolm.client.mirror;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InputException;
import dev.jolm.api.InterruptChecks;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.bundle.RelatedImageCollector;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageCopier;
import dev.jolm.registry.oci.ImageCopyPlan;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Mirrors the images that a catalog needs: its bundles, and what those declare. An image that fails does not stop the
 * others, so that the next run has little left to do.
 */
public final class CatalogImageMirror {
    private static final long PROGRESS_MILLIS = 100;

    /**
     * @param locate the name of an image at the destination
     * @param delivered the digests of blobs to leave out, because an earlier archive has them
     */
    public record Route(
            ImageClient source,
            RegistryCredentials credentials,
            ImageCopier copier,
            UnaryOperator<ImageReference> locate,
            Set<String> delivered,
            int parallel) {}

    /** An image that releases mention but do not declare. */
    public record Undeclared(String image, String place, List<String> bundles) {}

    private final Route route;
    private final ImageSelection selection;
    private final Consumer<String> progress;
    private final Consumer<String> warnings;

    /** By full name, like {@link #plans}. */
    private final Map<String, MirroredImage> results = new ConcurrentSkipListMap<>();

    private final Map<String, ImageCopyPlan> plans = new ConcurrentSkipListMap<>();

    /** As they are written, like {@link #nodeImages}. */
    private final Set<String> bundleImages = new TreeSet<>();

    private final Set<String> nodeImages = new ConcurrentSkipListSet<>();
    private final Set<String> bundleNames = new HashSet<>();
    private final Map<String, Undeclared> undeclared = new ConcurrentSkipListMap<>();

    public CatalogImageMirror(
            Route route, ImageSelection selection, Consumer<String> progress, Consumer<String> warnings) {
        this.route = route;
        this.selection = selection;
        this.progress = progress;
        this.warnings = warnings;
    }

    /** Finds the images, verifies them and compares them with the destination. Writes nothing there. */
    public void plan(Catalog catalog) {
        List<Bundle> bundles = catalog.packages().values().stream()
                .flatMap(found -> found.bundles().values().stream())
                .toList();
        bundles.stream().map(Bundle::image).filter(image -> !image.isEmpty()).forEach(bundleImages::add);
        bundleImages.forEach(image -> bundleNames.add(fullName(image)));
        // An archive always has its bundles, because mirroring from it reads them.
        planAll(bundleImages, "Finding bundles", blob -> false);
        inParallel(bundles, this::readImagesIfValid, count -> "Reading bundles: " + count);
        nodeImages.addAll(selection.added());
        if (selection.undeclared()) {
            nodeImages.addAll(undeclared.keySet());
        }
        planAll(nodeImages, "Finding images", route.delivered()::contains);
        Set<String> wanted = Sets.union(bundleImages, nodeImages);
        undeclared.keySet().removeIf(image -> results.containsKey(fullName(image)) || selection.skips(image));
        selection.skipped().stream()
                .filter(pattern -> wanted.stream().noneMatch(image -> ImageSelection.matches(pattern, image)))
                .forEach(pattern -> warnings.accept("--skip-image " + pattern + " matches no image to copy"));
    }

    /** @param describe words the progress, given the number of images so far, as in {@code 3 of 8} */
    public void copy(UnaryOperator<String> describe) {
        inParallel(
                withStatus(MirroredImage.Status.pending),
                image -> attempt(image.image(), () -> {
                    ImageCopyPlan plan = requireNonNull(plans.get(image.image()));
                    route.copier().copyContent(plan);
                    route.copier().tag(plan);
                    results.put(image.image(), image.with(MirroredImage.Status.copied, ""));
                }),
                describe);
    }

    /**
     * Applies the signature policy without the cache, because only a signature that the source has gets copied.
     *
     * @return the key that signed the image; empty if it needs no signature
     */
    public static String verify(ImageClient source, ImageReference pinned, RegistryCredentials credentials) {
        return source.allowsUnsigned(pinned)
                ? ""
                : source.verifyInRegistry(pinned, credentials)
                        .map(signature -> signature.key().toString())
                        .orElse("");
    }

    /** Sorted by name. */
    public List<MirroredImage> results() {
        return List.copyOf(results.values());
    }

    public List<MirroredImage> withStatus(MirroredImage.Status status) {
        return results.values().stream()
                .filter(image -> image.status() == status)
                .toList();
    }

    public List<ImageCopyPlan> plans() {
        return List.copyOf(plans.values());
    }

    /** Those that are not copied. */
    public List<Undeclared> undeclared() {
        return List.copyOf(undeclared.values());
    }

    /** The mirrored images that the manager pulls, as they are written. */
    public List<String> bundleImages() {
        return mirrored(bundleImages);
    }

    /** The mirrored images that nodes pull, as they are written. */
    public List<String> nodeImages() {
        return mirrored(nodeImages);
    }

    /** By digest, the first repository that has each blob. */
    public SortedMap<String, String> blobRepositories() {
        SortedMap<String, String> repositories = new TreeMap<>();
        plans.forEach((image, plan) -> {
            String repository = ImageReference.parse(image).name();
            plan.blobs().forEach(blob -> repositories.putIfAbsent(blob, repository));
        });
        return repositories;
    }

    private List<String> mirrored(Set<String> images) {
        return images.stream()
                .filter(image -> plans.containsKey(fullName(image)))
                .toList();
    }

    private void planAll(Set<String> written, String activity, Predicate<String> leftOut) {
        written.stream()
                .filter(selection::skips)
                .map(CatalogImageMirror::fullName)
                .forEach(image ->
                        results.putIfAbsent(image, MirroredImage.unplanned(image, MirroredImage.Status.skipped, "")));
        List<String> images = written.stream()
                .map(CatalogImageMirror::fullName)
                .filter(image -> !results.containsKey(image))
                .distinct()
                .toList();
        inParallel(images, image -> attempt(image, () -> plan(image, leftOut)), count -> activity + ": " + count);
    }

    private void plan(String name, Predicate<String> leftOut) {
        ImageReference image = ImageReference.parse(name);
        ImageReference destination = route.locate().apply(image);
        ImageCopyPlan plan = route.copier().plan(route.source(), image, destination, leftOut);
        String verified = bundleNames.contains(name)
                ? verify(route.source(), image.pinned(plan.digest()), route.credentials())
                : "";
        plan.warnings().forEach(warning -> warnings.accept(name + ": " + warning));
        plans.put(name, plan);
        results.put(name, MirroredImage.planned(image, destination, plan, verified));
    }

    private void readImagesIfValid(Bundle bundle) {
        try {
            readImagesOf(bundle);
        } catch (InputException e) {
            warnings.accept(bundle.name() + " cannot be installed, so its images are not copied: " + e.getMessage());
        }
    }

    /** A catalog need not list a bundle's images, and may list fewer than the bundle does. */
    private void readImagesOf(Bundle bundle) {
        Set<String> declared = new HashSet<>(RelatedImageCollector.of(bundle));
        Consumer<BundleManifests> read = manifests -> {
            RelatedImageCollector.of(
                            manifests.csv().spec(), "", complaint -> warnings.accept(bundle.name() + ": " + complaint))
                    .forEach(related -> declared.add(related.image()));
            UndeclaredImageFinder.find(manifests, declared)
                    .forEach((image, place) -> undeclared.merge(
                            image, new Undeclared(image, place, List.of(bundle.name())), CatalogImageMirror::merge));
        };
        String name = fullName(bundle.image());
        ImageCopyPlan plan = plans.get(name);
        if (bundle.image().isEmpty()) {
            read.accept(BundleManifests.of(bundle.details().get().objects(), bundle.name()));
        } else if (plan != null) {
            ImageReference copied = ImageReference.parse(name).pinned(plan.digest());
            attempt(name, () -> {
                BundleManifests manifests =
                        route.source().bundle(copied, route.credentials()).manifests();
                if (!manifests.csv().name().equals(bundle.name())) {
                    throw new RegistryException("it holds " + manifests.csv().name() + ", but the catalog lists it as "
                            + bundle.name() + "; ask its publisher to restore the image");
                }
                read.accept(manifests);
            });
        }
        declared.remove(bundle.image());
        nodeImages.addAll(declared);
    }

    private static Undeclared merge(Undeclared one, Undeclared other) {
        return new Undeclared(
                one.image,
                Comparators.min(one.place, other.place),
                Stream.concat(one.bundles.stream(), other.bundles.stream())
                        .sorted()
                        .toList());
    }

    private void attempt(String image, Runnable work) {
        try {
            work.run();
        } catch (RegistryException e) {
            String cause = String.valueOf(e.getMessage());
            plans.remove(image);
            results.merge(
                    image,
                    MirroredImage.unplanned(image, MirroredImage.Status.failed, cause),
                    (planned, unused) -> planned.with(MirroredImage.Status.failed, cause));
        }
    }

    /** A tag beside a digest means nothing. A malformed name stays, and fails when it is planned. */
    private static String fullName(String written) {
        try {
            ImageReference image = ImageReference.parse(written);
            return (image.isPinned() ? image.pinned(image.digest()) : image).toString();
        } catch (RegistryException malformed) {
            return written;
        }
    }

    private <T> void inParallel(List<T> items, Consumer<T> work, UnaryOperator<String> describe) {
        ExecutorService pool = Executors.newFixedThreadPool(route.parallel(), DaemonThreads.named("mirror"));
        try {
            var finished = new ExecutorCompletionService<T>(pool);
            items.forEach(item -> {
                var unused = finished.submit(() -> work.accept(item), item);
            });
            for (int done = 0; done < items.size(); ) {
                progress.accept(describe.apply(done + " of " + items.size()));
                Future<T> next = finished.poll(PROGRESS_MILLIS, TimeUnit.MILLISECONDS);
                if (next != null) {
                    next.get();
                    done++;
                }
            }
        } catch (ExecutionException e) {
            throw DaemonThreads.failureOf(e);
        } catch (InterruptedException e) {
            throw InterruptChecks.cancellation(e);
        } finally {
            pool.shutdownNow();
        }
    }
}
