package dev.jolm.catalog.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.bundle.CatalogBundleBuilder;
import dev.jolm.catalog.channels.SemverTemplate;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.FbcBlobReader;
import dev.jolm.catalog.fbc.FbcSchemaNames;
import dev.jolm.catalog.fbc.ImageReferenceValidator;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Expands basic and semver templates, by rendering the bundle images that they name. */
final class CatalogTemplateExpander {
    private static final String BASIC = "olm.template.basic";

    private final FbcBlobReader blobs;
    private final CatalogBundleBuilder renderer;
    private final LocalCatalogLoader.Options options;
    private final Consumer<String> progress;

    CatalogTemplateExpander(
            FbcBlobReader blobs,
            CatalogBundleBuilder renderer,
            LocalCatalogLoader.Options options,
            Consumer<String> progress) {
        this.blobs = blobs;
        this.renderer = renderer;
        this.options = options;
        this.progress = progress;
    }

    /** Expands a template. Any other document is read as a file-based catalog object. */
    List<CatalogFragment> read(DocumentField document) {
        var problemCollector = new CatalogProblemCollector();
        String schema = FbcBlobReader.schemaOf(document);
        List<CatalogFragment> catalogFragments = new ArrayList<>();
        if (schema.equals(BASIC)) {
            catalogFragments.addAll(basic(document.get("entries").items(), problemCollector));
        } else if (schema.equals(SemverTemplate.SCHEMA)) {
            var template = new SemverTemplate(document);
            catalogFragments.addAll(template.parts(render(template.images(), problemCollector)));
        } else if (schema.startsWith("olm.template.")) {
            throw document.get("schema")
                    .error(
                            "is " + schema + ", which is not supported",
                            "use " + BASIC + " or " + SemverTemplate.SCHEMA);
        } else {
            catalogFragments.addAll(blobs.read(document));
        }
        catalogFragments.addAll(problemCollector.parts());
        return catalogFragments;
    }

    private List<CatalogFragment> basic(List<DocumentField> entries, CatalogProblemCollector problemCollector) {
        List<DocumentField> bundles =
                entries.stream().filter(CatalogTemplateExpander::isBundle).toList();
        for (DocumentField bundle : bundles) {
            for (String derived : List.of("package", "properties", "relatedImages")) {
                JsonNode value = bundle.get(derived).json();
                if (!value.isEmpty() || !Json.text(value).isEmpty()) {
                    throw bundle.get(derived).error("must not be set because it comes from the image", "remove it");
                }
            }
        }
        Function<String, BundleWithChannels> rendered =
                render(bundles.stream().map(bundle -> bundle.get("image")).toList(), problemCollector);
        return entries.stream()
                .flatMap(entry -> isBundle(entry)
                        ? Stream.of(new CatalogFragment.OfBundle(
                                entry.location(),
                                rendered.apply(entry.get("image").text()).bundle()))
                        : blobs.read(entry).stream())
                .toList();
    }

    private static boolean isBundle(DocumentField entry) {
        return FbcBlobReader.schemaOf(entry).equals(FbcSchemaNames.BUNDLE);
    }

    private Function<String, BundleWithChannels> render(
            List<DocumentField> fields, CatalogProblemCollector problemCollector) {
        for (DocumentField field : fields) {
            if (!ImageReferenceValidator.isWellFormed(field.requiredText())) {
                throw field.error(ImageReferenceValidator.errorMessage(field.text()));
            }
        }
        List<String> images =
                fields.stream().map(DocumentField::text).distinct().toList();
        var started = new AtomicInteger();
        List<BundleWithChannels> releases = ParallelParser.map(images, image -> {
            progress.accept("Reading image " + started.incrementAndGet() + " of " + images.size() + ": " + image);
            var root = new PathWithDisplayName(options.images().apply(image), image);
            return renderer.render(root, options.inlineImages() ? "" : image, problemCollector);
        });
        return image -> releases.get(images.indexOf(image));
    }
}
