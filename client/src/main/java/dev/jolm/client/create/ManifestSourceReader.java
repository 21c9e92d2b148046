package dev.jolm.client.create;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.create.ChartDetails;
import dev.jolm.engine.create.CreationFinding;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the objects of files, folders, standard input, Kustomize folders and at most one Helm chart. */
final class ManifestSourceReader {
    private static final List<String> KUSTOMIZATIONS =
            List.of("kustomization.yaml", "kustomization.yml", "Kustomization");
    private static final Pattern MANIFEST_FILE = Pattern.compile("(?i).*\\.(ya?ml|json)");
    private static final int MAX_DEPTH = 32;
    private static final int MAX_INPUT = 64 << 20;

    private final HelmSettings helm;
    private final ParseMemoryLimiter budget = new ParseMemoryLimiter("the source of a bundle");
    private final List<KubeObject> objects = new ArrayList<>();
    private final List<KubeObject> renderedAgain = new ArrayList<>();
    private final List<CreationFinding> findings = new ArrayList<>();
    private Optional<ChartDetails> chart = Optional.empty();

    ManifestSourceReader(List<String> sources, InputStream stdin, HelmSettings helm) {
        this.helm = helm;
        sources.forEach(source -> read(source, stdin));
        if (chart.isEmpty() && !helm.flags().isEmpty()) {
            throw new InputException(
                    helm.flags().get(0).split("=", 2)[0] + " is for Helm charts, and no source is one",
                    "remove it, or name a folder with a Chart.yaml or a .tgz");
        }
    }

    List<KubeObject> objects() {
        return objects;
    }

    /** The same objects, with those of the chart from a second rendering. */
    List<KubeObject> renderedAgain() {
        return renderedAgain;
    }

    Optional<ChartDetails> chart() {
        return chart;
    }

    List<CreationFinding> findings() {
        return findings;
    }

    private void read(String source, InputStream stdin) {
        int before = objects.size();
        var path = PathWithDisplayName.of(Path.of(source));
        if (source.equals("-")) {
            add(parse(readAll(stdin), "standard input", budget));
        } else if (!Files.exists(path.path())) {
            throw new InputException(
                    path.location(),
                    "no such file or directory",
                    source.contains("://") ? "download it first, for a chart with helm pull" : "check the path");
        } else if (isChart(path) || source.matches(".*\\.(tgz|tar\\.gz)")) {
            chart(path);
        } else if (isKustomization(path)) {
            kustomization(path);
        } else if (path.isDirectory()) {
            folder(path, 0);
        } else if (path.fileName().equals("Chart.yaml") || KUSTOMIZATIONS.contains(path.fileName())) {
            throw new InputException(path.location(), "is not a manifest", "name its folder instead");
        } else {
            // Read once, because it may be a pipe.
            add(parse(path.bytes(MAX_INPUT), path.name(), budget));
        }
        if (objects.size() == before) {
            throw new InputException(
                    (source.equals("-") ? "standard input" : source) + " contains no Kubernetes object",
                    "each needs an apiVersion and a kind");
        }
    }

    private void folder(PathWithDisplayName folder, int depth) {
        if (depth > MAX_DEPTH) {
            throw new InputException(
                    folder.location(),
                    "is more than " + MAX_DEPTH + " directories deep",
                    "remove the symlink that forms a loop");
        }
        for (PathWithDisplayName entry : folder.children()) {
            if (entry.isHidden()) {
                continue;
            }
            if (isChart(entry) || isKustomization(entry)) {
                throw new InputException(
                        entry.location(),
                        "must be rendered, but is inside a folder of plain manifests",
                        "name it as a SOURCE of its own, in place of " + folder.name());
            } else if (entry.resolve("metadata/annotations.yaml").isFile()) {
                findings.add(new CreationFinding(
                        FindingSeverity.NOTE, entry.name(), "is a bundle, and is not read as a source", ""));
            } else if (entry.isDirectory()) {
                folder(entry, depth + 1);
            } else if (MANIFEST_FILE.matcher(entry.fileName()).matches()) {
                add(manifests(Yaml.read(entry.path(), entry.name(), budget)));
            } else {
                findings.add(new CreationFinding(
                        FindingSeverity.NOTE,
                        entry.name(),
                        "is not read, because it is no .yaml, .yml or .json file",
                        ""));
            }
        }
    }

    private void kustomization(PathWithDisplayName folder) {
        String path = folder.path().toAbsolutePath().toString();
        RendererProgram program = RendererProgram.start(List.of("kustomize", "build", path))
                .or(() -> RendererProgram.start(List.of("kubectl", "kustomize", path)))
                .orElseThrow(() -> new InputException(
                        folder.location(),
                        "is a Kustomize folder, but neither kustomize nor kubectl is on PATH",
                        "install one of them"));
        add(parse(output(program, folder), "the rendering of " + folder.name(), budget));
    }

    private void chart(PathWithDisplayName source) {
        if (chart.isPresent()) {
            throw new InputException(
                    source.location(),
                    "is a second chart",
                    "render it with helm template, and name the result as a SOURCE");
        }
        String path = source.path().toAbsolutePath().toString();
        List<String> template = new ArrayList<>(List.of(
                "helm", "template", helm.releaseName(), path, "--include-crds", "--namespace=" + helm.namespace()));
        template.addAll(helm.flags());
        // Rendered twice, to find the values that the chart generates.
        List<RendererProgram> programs = Stream.of(template, template, List.of("helm", "show", "chart", path))
                .map(command -> RendererProgram.start(command)
                        .orElseThrow(() -> new InputException(
                                source.location(), "is a Helm chart, but helm is not on PATH", "install it")))
                .toList();
        String name = "the rendering of " + source.name();
        objects.addAll(parse(output(programs.get(0), source), name, budget));
        renderedAgain.addAll(parse(output(programs.get(1), source), name, new ParseMemoryLimiter("a chart")));
        chart = Yaml.read(output(programs.get(2), source), "the Chart.yaml of " + source.name(), budget).stream()
                .findFirst()
                .map(metadata -> new ChartDetails(metadata.json(), helm.namespace()));
    }

    private byte[] output(RendererProgram program, PathWithDisplayName source) {
        return program.finish(
                source.name(),
                message -> findings.add(new CreationFinding(
                        FindingSeverity.WARNING, source.name(), "was rendered with this message: " + message, "")));
    }

    private void add(List<KubeObject> found) {
        objects.addAll(found);
        renderedAgain.addAll(found);
    }

    private List<KubeObject> parse(byte[] content, String name, ParseMemoryLimiter limits) {
        return manifests(Yaml.read(content, name, limits));
    }

    private List<KubeObject> manifests(List<YamlDocument> documents) {
        List<KubeObject> found = new ArrayList<>();
        for (DocumentField document : documents.stream()
                .map(DocumentField::of)
                .flatMap(BundleManifestReader::flatten)
                .toList()) {
            if (BundleManifestReader.isCsv(document)) {
                found.add(new KubeObject(BundleManifestReader.manifests(
                                List.of(document), document.location().file())
                        .csv()
                        .json()));
            } else if (BundleManifestReader.isManifest(document)) {
                document.get("apiVersion").requiredText();
                DocumentField metadata = document.get("metadata");
                if (!metadata.has("generateName")) {
                    metadata.get("name").requiredText();
                }
                found.add(new KubeObject((ObjectNode) document.json()));
            } else {
                findings.add(new CreationFinding(
                        FindingSeverity.WARNING,
                        document.location().toString(),
                        "is not a Kubernetes object, and is left out",
                        "add its kind if it should be one"));
            }
        }
        return found;
    }

    private static boolean isChart(PathWithDisplayName path) {
        return path.resolve("Chart.yaml").isFile();
    }

    private static boolean isKustomization(PathWithDisplayName path) {
        return KUSTOMIZATIONS.stream().anyMatch(name -> path.resolve(name).isFile());
    }

    private static byte[] readAll(InputStream stdin) {
        try {
            return stdin.readNBytes(MAX_INPUT);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read standard input: " + e.getMessage(), e);
        }
    }
}
