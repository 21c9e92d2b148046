package dev.jolm.catalog.bundle;

import dev.jolm.api.InputException;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.Icon;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.BundlePropertyValidator;
import dev.jolm.catalog.fbc.CsvMetadata;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Builds the catalog entry for a bundle. Thread-safe. */
public final class CatalogBundleBuilder {
    private final DiskSpool spool;
    private final BundleReadListener observer;

    public CatalogBundleBuilder(DiskSpool spool) {
        this(spool, BundleReadListener.NONE);
    }

    public CatalogBundleBuilder(DiskSpool spool, BundleReadListener observer) {
        this.spool = spool;
        this.observer = observer;
    }

    /**
     * Renders a registry+v1 bundle.
     *
     * @param image the bundle image; if empty, the manifests are inlined in the catalog
     * @throws InputException if the bundle is invalid
     */
    public BundleWithChannels render(PathWithDisplayName root, String image, Consumer<CatalogProblem> warnings) {
        BundleMetadataDirectory metadata = BundleMetadataDirectory.read(root);
        var packageProblems = new PackageProblemReporter(metadata.packageName(), warnings);
        String directory = metadata.manifestsDirectoryIn(root);
        List<DocumentField> documents = BundleManifestReader.read(root, directory);
        observer.parsed(
                packageProblems.packageName(),
                documents,
                Optional.of(new BundleReadListener.BundleDirectory(root, root.resolve(directory), metadata)));
        List<BundleProperty> declared = Stream.concat(
                        metadata.list("dependencies").stream()
                                .map(item -> BundlePropertyValidator.dependency(item, packageProblems)),
                        metadata.list("properties").stream()
                                .map(item -> BundlePropertyValidator.read(item, packageProblems)))
                .toList();
        BundleWithChannels bundleEntry = render(documents, root.name(), declared, image, packageProblems);
        return new BundleWithChannels(
                bundleEntry.bundle(),
                bundleEntry.location(),
                bundleEntry.entry(),
                metadata.channels(),
                metadata.defaultChannel(),
                bundleEntry.display());
    }

    /** Renders a CSV and its accompanying manifests from a legacy format, which has no bundle metadata. */
    public BundleWithChannels render(
            DocumentField csv, List<DocumentField> companions, PackageProblemReporter packageProblems) {
        List<DocumentField> documents =
                Stream.concat(Stream.of(csv), companions.stream()).toList();
        observer.parsed(packageProblems.packageName(), documents, Optional.empty());
        return render(documents, csv.location().file(), List.of(), "", packageProblems);
    }

    private BundleWithChannels render(
            List<DocumentField> documents,
            String name,
            List<BundleProperty> declared,
            String image,
            PackageProblemReporter packageProblems) {
        BundleManifests manifests = BundleManifestReader.manifests(documents, name);
        DocumentField csv = documents.stream()
                .filter(BundleManifestReader::isCsv)
                .findFirst()
                .orElseThrow();
        String csvName = csv.get("metadata").get("name").requiredText();
        List<BundleProperty> properties = BundlePropertyExtractor.derive(manifests, csv, declared, packageProblems);
        List<CsvSpec.RelatedImage> related = RelatedImageCollector.of(
                manifests.csv().spec(),
                image,
                complaint -> packageProblems.about(CatalogProblem.Topic.IMAGE).warn(csv.location(), complaint));
        Bundle.Details details = image.isEmpty()
                ? new Bundle.Details(manifests.objects(), null, related)
                : new Bundle.Details(List.of(), CsvMetadata.of(manifests.csv().json()), related);
        var bundle = new Bundle(
                csvName,
                packageProblems.packageName(),
                BundlePropertyExtractor.version(properties),
                image,
                properties,
                BundleClusterRequirements.of(manifests.csv().spec()),
                "",
                spool.put(details));
        return new BundleWithChannels(
                bundle,
                csv.location(),
                entry(manifests.csv(), csv, packageProblems),
                List.of(),
                "",
                spool.put(display(manifests.csv().spec())));
    }

    private static Channel.Entry entry(
            ClusterServiceVersion csv, DocumentField source, PackageProblemReporter packageProblems) {
        List<String> skips = csv.spec().skips().stream()
                .filter(skip -> !skip.isBlank())
                .distinct()
                .toList();
        return new Channel.Entry(csv.name(), csv.spec().replaces(), skips, skipRange(source, packageProblems));
    }

    private static String skipRange(DocumentField csv, PackageProblemReporter packageProblems) {
        DocumentField range = csv.get("metadata").get("annotations").get("olm.skipRange");
        try {
            if (!range.rawText().isEmpty()) {
                packageProblems.checkRange(range);
            }
            return range.rawText();
        } catch (InputException e) {
            packageProblems
                    .about(CatalogProblem.Topic.VERSION_RANGE)
                    .warn(range.location(), e.problem().withAdvice("it is ignored until it is fixed"));
            return "";
        }
    }

    private static CatalogPackage.Display display(CsvSpec csv) {
        return new CatalogPackage.Display(
                csv.description(),
                csv.icon().stream()
                        .flatMap(CatalogBundleBuilder::ifUsable)
                        .findFirst()
                        .orElse(null));
    }

    private static Stream<Icon> ifUsable(Icon icon) {
        String data = icon.base64data().replaceAll("\\s", "");
        try {
            byte[] image = Base64.getDecoder().decode(data);
            return image.length == 0
                    ? Stream.empty()
                    : Stream.of(new Icon(Base64.getEncoder().encodeToString(image), icon.mediatype()));
        } catch (IllegalArgumentException notBase64) {
            return Stream.empty();
        }
    }
}
