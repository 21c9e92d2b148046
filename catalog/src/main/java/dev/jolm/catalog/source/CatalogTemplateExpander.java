package dev.jolm.catalog.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.bundle.CatalogBundleBuilder;
import dev.jolm.catalog.channels.SemverTemplate;
import dev.jolm.catalog.edit.BundleSubstituter;
import dev.jolm.catalog.edit.PackageEditor;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.FbcObjectParser;
import dev.jolm.catalog.fbc.FbcSchemaNames;
import dev.jolm.catalog.fbc.ImageReferenceValidator;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Expands basic, semver and substitutes templates, by rendering the bundle images that they name. */
final class CatalogTemplateExpander {
    private static final String BASIC = "olm.template.basic";
    private static final String SUBSTITUTES = "olm.template.substitutes";

    private final FbcObjectParser blobs;
    private final CatalogBundleBuilder renderer;
    private final LocalCatalogLoader.Options options;
    private final Consumer<String> progress;

    CatalogTemplateExpander(
            FbcObjectParser blobs,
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
        String schema = FbcObjectParser.schemaOf(document);
        List<CatalogFragment> catalogFragments = new ArrayList<>();
        if (schema.equals(BASIC)) {
            catalogFragments.addAll(basic(document.get("entries").items(), problemCollector));
        } else if (schema.equals(SemverTemplate.SCHEMA)) {
            var template = new SemverTemplate(document);
            catalogFragments.addAll(template.parts(render(template.images(), problemCollector)));
        } else if (schema.equals(SUBSTITUTES)) {
            catalogFragments.addAll(substitutes(document, problemCollector));
        } else if (schema.startsWith("olm.template.")) {
            throw document.get("schema")
                    .error(
                            "is " + schema + ", which is not supported",
                            "use " + BASIC + ", " + SUBSTITUTES + " or " + SemverTemplate.SCHEMA);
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

    /** Its entries are those of a catalog or of a basic template. */
    private List<CatalogFragment> substitutes(DocumentField template, CatalogProblemCollector problemCollector) {
        template.allowOnly(List.of("schema", "entries", "substitutions"));
        List<DocumentField> substitutions = template.get("substitutions").items();
        Set<String> bases = new HashSet<>();
        for (DocumentField substitution : substitutions) {
            substitution.allowOnly(List.of("name", "base"));
            if (!bases.add(substitution.get("base").requiredText())) {
                throw substitution.get("base").error("already has a substitute", "name that substitute as the base");
            }
        }
        List<CatalogFragment> fragments = new ArrayList<>();
        List<DocumentField> byImage = new ArrayList<>();
        for (DocumentField entry : template.get("entries").items()) {
            if (isBundle(entry) && entry.get("properties").items().isEmpty()) {
                byImage.add(entry);
            } else {
                fragments.addAll(blobs.read(entry));
            }
        }
        fragments.addAll(basic(byImage, problemCollector));
        Function<String, BundleWithChannels> rendered =
                render(substitutions.stream().map(each -> each.get("name")).toList(), problemCollector);
        for (DocumentField substitution : substitutions) {
            substitute(
                    substitution,
                    rendered.apply(substitution.get("name").text()).bundle(),
                    fragments);
        }
        return fragments;
    }

    /** An invalid package is left as it is, to be reported. */
    private static void substitute(DocumentField substitution, Bundle bundle, List<CatalogFragment> fragments) {
        Predicate<CatalogFragment> own = fragment -> fragment.packageName().equals(bundle.packageName());
        if (fragments.stream().noneMatch(own)) {
            throw substitution
                    .get("name")
                    .error(
                            "is a bundle of the package " + bundle.packageName() + ", which is not in the entries",
                            "use a bundle of the same package as the base");
        }
        PackageEditor.of(fragments.stream().filter(own).toList()).ifPresent(editor -> {
            new BundleSubstituter(editor).substitute(substitution.get("base").text(), bundle, substitution.location());
            fragments.removeIf(own);
            fragments.addAll(editor.fragments());
        });
    }

    private static boolean isBundle(DocumentField entry) {
        return FbcObjectParser.schemaOf(entry).equals(FbcSchemaNames.BUNDLE);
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
