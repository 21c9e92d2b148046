package dev.jolm.catalog.bundle;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.ClusterNeeds;
import dev.jolm.catalog.Manifests;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.Property;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.fbc.CsvMetadata;
import dev.jolm.catalog.fbc.PropertyReader;
import dev.jolm.catalog.fbc.Remarks;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.NamedPath;
import dev.jolm.model.InputException;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.api.Icon;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Builds the catalog entry for a bundle. Thread-safe. */
public final class BundleRenderer {
    private final Spool spool;
    private final BundleObserver observer;

    public BundleRenderer(Spool spool) {
        this(spool, BundleObserver.NONE);
    }

    public BundleRenderer(Spool spool, BundleObserver observer) {
        this.spool = spool;
        this.observer = observer;
    }

    /**
     * Renders a registry+v1 bundle.
     *
     * @param image the bundle image; if empty, the manifests are inlined in the catalog
     * @throws InputException if the bundle is invalid
     */
    public Release render(NamedPath root, String image, Consumer<Problem> warnings) {
        BundleMetadata metadata = BundleMetadata.read(root);
        var remarks = new Remarks(metadata.packageName(), warnings);
        String directory = metadata.manifestsDirectoryIn(root);
        List<Field> documents = BundleManifests.read(root, directory);
        observer.parsed(
                remarks.packageName(),
                documents,
                Optional.of(new BundleObserver.BundleDirectory(root, root.resolve(directory), metadata)));
        List<Property> declared = Stream.concat(
                        metadata.list("dependencies").stream().map(item -> PropertyReader.dependency(item, remarks)),
                        metadata.list("properties").stream().map(item -> PropertyReader.read(item, remarks)))
                .toList();
        Release release = render(documents, root.name(), declared, image, remarks);
        return new Release(
                release.bundle(),
                release.location(),
                release.entry(),
                metadata.channels(),
                metadata.defaultChannel(),
                release.display());
    }

    /** Renders a CSV and its accompanying manifests from a legacy format, which has no bundle metadata. */
    public Release render(Field csv, List<Field> companions, Remarks remarks) {
        List<Field> documents =
                Stream.concat(Stream.of(csv), companions.stream()).toList();
        observer.parsed(remarks.packageName(), documents, Optional.empty());
        return render(documents, csv.location().file(), List.of(), "", remarks);
    }

    private Release render(List<Field> documents, String name, List<Property> declared, String image, Remarks remarks) {
        Manifests manifests = BundleManifests.manifests(documents, name);
        Field csv =
                documents.stream().filter(BundleManifests::isCsv).findFirst().orElseThrow();
        String csvName = csv.get("metadata").get("name").requiredText();
        List<Property> properties = BundleProperties.derive(manifests, csv, declared, remarks);
        List<CsvSpec.RelatedImage> related = RelatedImages.of(
                manifests.csv().spec(),
                image,
                complaint -> remarks.about(Problem.Topic.IMAGE).warn(csv.location(), complaint));
        Bundle.Details details = image.isEmpty()
                ? new Bundle.Details(manifests.objects(), null, related)
                : new Bundle.Details(List.of(), CsvMetadata.of(manifests.csv().json()), related);
        var bundle = new Bundle(
                csvName,
                remarks.packageName(),
                BundleProperties.version(properties),
                image,
                properties,
                ClusterNeeds.of(manifests.csv().spec()),
                "",
                spool.put(details));
        return new Release(
                bundle,
                csv.location(),
                entry(manifests.csv(), csv, remarks),
                List.of(),
                "",
                spool.put(display(manifests.csv().spec())));
    }

    private static Channel.Entry entry(ClusterServiceVersion csv, Field source, Remarks remarks) {
        List<String> skips = csv.spec().skips().stream()
                .filter(skip -> !skip.isBlank())
                .distinct()
                .toList();
        return new Channel.Entry(csv.name(), csv.spec().replaces(), skips, skipRange(source, remarks));
    }

    private static String skipRange(Field csv, Remarks remarks) {
        Field range = csv.get("metadata").get("annotations").get("olm.skipRange");
        try {
            if (!range.rawText().isEmpty()) {
                remarks.checkRange(range);
            }
            return range.rawText();
        } catch (InputException e) {
            remarks.about(Problem.Topic.VERSION_RANGE)
                    .warn(range.location(), e.problem() + "; it is ignored until it is fixed");
            return "";
        }
    }

    private static CatalogPackage.Display display(CsvSpec csv) {
        return new CatalogPackage.Display(
                csv.description(),
                csv.icon().stream()
                        .flatMap(BundleRenderer::ifUsable)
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
