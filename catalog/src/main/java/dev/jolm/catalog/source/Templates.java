package dev.jolm.catalog.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.catalog.bundle.BundleRenderer;
import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.channels.SemverTemplate;
import dev.jolm.catalog.fbc.BlobReader;
import dev.jolm.catalog.fbc.ImageNames;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.catalog.fbc.Schemas;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.NamedPath;
import dev.jolm.catalog.files.Parallel;
import dev.jolm.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Expands basic and semver templates, by rendering the bundle images that they name. */
final class Templates {
    private static final String BASIC = "olm.template.basic";

    private final BlobReader blobs;
    private final BundleRenderer renderer;
    private final Sources.Options options;
    private final Consumer<String> progress;

    Templates(BlobReader blobs, BundleRenderer renderer, Sources.Options options, Consumer<String> progress) {
        this.blobs = blobs;
        this.renderer = renderer;
        this.options = options;
        this.progress = progress;
    }

    /** Expands a template. Any other document is read as a file-based catalog object. */
    List<Part> read(Field document) {
        var findings = new Findings();
        String schema = BlobReader.schemaOf(document);
        List<Part> parts = new ArrayList<>();
        if (schema.equals(BASIC)) {
            parts.addAll(basic(document.get("entries").items(), findings));
        } else if (schema.equals(SemverTemplate.SCHEMA)) {
            var template = new SemverTemplate(document);
            parts.addAll(template.parts(render(template.images(), findings)));
        } else if (schema.startsWith("olm.template.")) {
            throw document.get("schema")
                    .error("is " + schema + ", which is not supported; use " + BASIC + " or " + SemverTemplate.SCHEMA);
        } else {
            parts.addAll(blobs.read(document));
        }
        parts.addAll(findings.parts());
        return parts;
    }

    private List<Part> basic(List<Field> entries, Findings findings) {
        List<Field> bundles = entries.stream().filter(Templates::isBundle).toList();
        for (Field bundle : bundles) {
            for (String derived : List.of("package", "properties", "relatedImages")) {
                JsonNode value = bundle.get(derived).json();
                if (!value.isEmpty() || !Json.text(value).isEmpty()) {
                    throw bundle.get(derived).error("must not be set because it comes from the image; remove it");
                }
            }
        }
        Function<String, Release> rendered =
                render(bundles.stream().map(bundle -> bundle.get("image")).toList(), findings);
        return entries.stream()
                .flatMap(entry -> isBundle(entry)
                        ? Stream.of(new Part.OfBundle(
                                entry.location(),
                                rendered.apply(entry.get("image").text()).bundle()))
                        : blobs.read(entry).stream())
                .toList();
    }

    private static boolean isBundle(Field entry) {
        return BlobReader.schemaOf(entry).equals(Schemas.BUNDLE);
    }

    private Function<String, Release> render(List<Field> fields, Findings findings) {
        for (Field field : fields) {
            if (!ImageNames.isWellFormed(field.requiredText())) {
                throw field.error(ImageNames.errorMessage(field.text()));
            }
        }
        List<String> images = fields.stream().map(Field::text).distinct().toList();
        var started = new AtomicInteger();
        List<Release> releases = Parallel.map(images, image -> {
            progress.accept("Reading image " + started.incrementAndGet() + " of " + images.size() + ": " + image);
            var root = new NamedPath(options.images().apply(image), image);
            return renderer.render(root, options.inlineImages() ? "" : image, findings);
        });
        return image -> releases.get(images.indexOf(image));
    }
}
