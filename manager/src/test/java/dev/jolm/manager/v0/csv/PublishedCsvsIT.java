package dev.jolm.manager.v0.csv;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.engine.render.BundleManifestPreparer;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each published release that upstream OLM installs must be sound, and a real API server must accept what it renders to. */
@Tag("reference")
@Tag("long")
@ExtendWith(ManagerExtension.class)
class PublishedCsvsIT {
    @Test
    void theApiServerAcceptsTheirObjects(Tenant tenant) throws IOException {
        OperatorGroup group = OperatorGroup.of(
                tenant.ownNamespaceGroup().get(OperatorGroup.TYPE, "group").json());
        List<Path> bundles = bundles();
        List<String> problems = new ArrayList<>();
        KubeClient kube = ManagerExtension.kube();
        try (var caches = new CacheRegistry(kube, Clock.systemUTC(), manager -> false, KubernetesKindCaches.MANAGED)) {
            var writer = new ObjectWriter(
                    kube,
                    caches,
                    new EventRecorder(kube, Clock.systemUTC(), "test"),
                    Clock.systemUTC(),
                    TrustedInstallerAdmissionPolicies.VIA_MANAGER);
            for (Path bundle : bundles) {
                ClusterServiceVersion csv = ClusterServiceVersion.of(BundleManifestPreparer.placeCsv(
                        BundleManifestReader.read(bundle, bundle.toString()).csv(), tenant.namespace()));
                csv.json().withObjectProperty("metadata").put("uid", "any");
                try {
                    CsvValidator.of(csv)
                            .ifPresentOrElse(
                                    defect -> problems.add(csv.name() + ": " + defect.message()),
                                    () -> objects(csv, group).forEach(writer::dryRunApply));
                } catch (ApiException e) {
                    problems.add(csv.name() + ": " + e.getMessage());
                }
            }
        }
        assertThat(problems).isEmpty();
        assertThat(bundles).hasSize(207);
    }

    private static Stream<ObjectNode> objects(ClusterServiceVersion csv, OperatorGroup group) {
        RenderedBundle bundle = RenderedBundle.of(
                new BundleManifests(csv, List.of()),
                TargetNamespaceCalculator.forCsv(csv, group),
                RenderConfig.DEFAULT);
        return Stream.concat(
                bundle.deployments().stream(),
                bundle.servers().stream()
                        .flatMap(server ->
                                Stream.concat(Stream.of(server.service()), server.webhookConfigurations().stream())));
    }

    private static List<Path> bundles() throws IOException {
        Path operators = Path.of(requireNonNull(System.getenv("JOLM_CORPUS"), "set JOLM_CORPUS"), "operators");
        List<Path> bundles = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of(
                requireNonNull(System.getenv("JOLM_REFERENCE_DATA"), "set JOLM_REFERENCE_DATA"),
                "reference",
                "upstream-sweep.jsonl"))) {
            JsonNode result = Json.parse(line);
            if (result.path("installed").asBoolean()) {
                // The folder named for the version that was installed, or else the last.
                Comparator<Path> order = Comparator.<Path, Boolean>comparing(folder -> result.path("csv")
                                .asText()
                                .endsWith(folder.getFileName().toString()))
                        .thenComparing(Comparator.naturalOrder());
                try (Stream<Path> folders =
                        Files.list(operators.resolve(result.path("package").asText()))) {
                    bundles.add(folders.filter(folder -> Files.isDirectory(folder.resolve("manifests")))
                            .max(order)
                            .orElseThrow());
                }
            }
        }
        return bundles;
    }
}
