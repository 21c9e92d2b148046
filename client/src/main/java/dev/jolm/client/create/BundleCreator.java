package dev.jolm.client.create;

import dev.jolm.api.InputException;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.engine.create.BundleGenerator;
import dev.jolm.engine.create.BundleRequest;
import dev.jolm.engine.create.GeneratedBundle;
import dev.jolm.engine.create.GeneratedValueDetector;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Creates or regenerates a bundle directory.
 *
 * @param previous the bundle of the release that the new one replaces
 */
public record BundleCreator(
        BundleRequest request, BundleChannels channels, HelmSettings helm, Path out, Optional<Path> previous) {

    /**
     * Reads the sources and writes the bundle, unless a finding is an error.
     *
     * @throws InputException if a source, the directory or the previous bundle cannot be used
     */
    public GeneratedBundle create(List<String> sources, InputStream stdin) {
        Optional<EarlierBundle> current = current(sources);
        Optional<EarlierBundle> before =
                previous.map(directory -> EarlierBundle.read(directory, request.packageName()));
        before.ifPresent(bundle -> requireOlder(bundle, false));
        current.ifPresent(bundle -> requireOlder(bundle, true));
        List<EarlierBundle> earlier =
                Stream.concat(before.stream(), current.stream()).toList();

        var source = new ManifestSourceReader(sources, stdin, helm);
        List<BundleManifests> manifests =
                earlier.stream().map(EarlierBundle::manifests).toList();
        GeneratedBundle bundle = GeneratedValueDetector.derive(
                        source.objects(),
                        source.renderedAgain(),
                        objects -> BundleGenerator.generate(objects, request, source.chart(), manifests))
                .with(source.findings());
        if (bundle.hasErrors()) {
            return bundle;
        }
        var writer = new BundleDirectoryWriter(out, bundle);
        current.ifPresent(writer::update);
        before.ifPresent(writer::inherit);
        Map<String, String> annotations = new HashMap<>();
        earlier.forEach(found -> annotations.putAll(found.metadata().annotations()));
        return bundle.with(
                writer.write(request.packageName(), channels.annotationsFile(request.packageName(), annotations)));
    }

    private Optional<EarlierBundle> current(List<String> sources) {
        var root = PathWithDisplayName.of(out);
        if (Files.exists(out) && !root.isDirectory()) {
            throw new InputException(root.location(), "is not a directory", "choose another --out");
        }
        Path manifests = out.resolve("manifests").toAbsolutePath().normalize();
        for (String source : sources) {
            Path path = Path.of(source).toAbsolutePath().normalize();
            if (!source.equals("-") && (path.startsWith(manifests) || path.equals(manifests.getParent()))) {
                throw new InputException(
                        root.location(), "would mix the bundle with its source " + source, "choose another --out");
            }
        }
        if (Stream.of("manifests", "metadata")
                .map(root::resolve)
                .allMatch(part -> !part.isDirectory() || part.visibleFiles().isEmpty())) {
            return Optional.empty();
        }
        try {
            return Optional.of(EarlierBundle.read(out, request.packageName()));
        } catch (InputException e) {
            throw e.withAdvice(
                    "--out must be a new directory or a readable bundle, because its hand-written parts are kept");
        }
    }

    private void requireOlder(EarlierBundle bundle, boolean orSame) {
        bundle.manifests().csv().version().ifPresent(version -> {
            int order = BundleRequest.RELEASE_ORDER.compare(version, request.version());
            if (order > 0 || (order == 0 && !orSame)) {
                throw new InputException(
                        bundle.root().location(),
                        "holds version " + version + ", which is not older than " + request.version(),
                        "fix --version, or name another directory");
            }
        });
    }
}
