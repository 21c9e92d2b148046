package dev.jolm.engine;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.group.CopiedCsvTemplate;
import dev.jolm.engine.group.OperatorConditionRenderer;
import dev.jolm.engine.group.OperatorGroupRoleRenderer;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.DependencySubscriptionRenderer;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pins everything that an install writes. A changed name or hash restarts or rewrites operators in every cluster that
 * upgrades jolm. After an intended change, run with {@code -Djolm.golden.update=true} and review the diff.
 */
class GoldenRenderingTest {
    private static final Path RENDERINGS = Path.of("src/test/resources/renderings");
    private static final String CA = "the CA";
    private static final String CA_HASH = "hash-of-the-ca";
    private static final Map<String, String> CERTIFICATE = Map.of("tls.crt", "Y2VydA==");

    static List<String> installs() throws IOException {
        try (Stream<Path> files = Files.list(RENDERINGS.resolve("installs"))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("installs")
    void anInstallWritesWhatItAlwaysDid(String file) throws IOException {
        JsonNode install =
                Yaml.object(Files.readString(RENDERINGS.resolve("installs").resolve(file)));
        String name = install.path("bundle").asText();

        String rendered = render(name, RENDERINGS.resolve("bundles").resolve(name), install).stream()
                .map(document -> YamlWriter.write(Json.parse(Json.canonical(document))))
                .collect(joining("---\n"));

        assertGolden(file, rendered);
    }

    /** Each line of the file names a bundle and holds the digest of its renderings in four install modes. */
    @Test
    @Tag("reference")
    void publishedBundlesRenderAsTheyAlwaysDid() throws IOException {
        Path corpus = Path.of(requireNonNull(System.getenv("JOLM_CORPUS"), "set JOLM_CORPUS"), "operators");
        var digests = new StringBuilder();
        for (String line : Files.readAllLines(RENDERINGS.resolve("expected/corpus.txt"))) {
            String bundle = line.split(" ", 2)[0];
            String rendered = Stream.of(
                            "{spec: {}, status: {namespaces: ['']}}",
                            "{spec: {targetNamespaces: [team]}, status: {namespaces: [team]}}",
                            "{spec: {targetNamespaces: [prod]}, status: {namespaces: [prod]}}",
                            "{spec: {targetNamespaces: [prod, staging]}, status: {namespaces: [prod, staging]}}")
                    .map(group ->
                            Yaml.object("{convert: true, config: {env: [{name: A, value: b}]}, group: " + group + "}"))
                    .flatMap(install -> render(bundle.split("/", 2)[0], corpus.resolve(bundle), install).stream())
                    .map(document -> Json.canonical(document) + "\n")
                    .collect(joining());
            // A digest cannot show what changed, but these files from two checkouts can.
            Path dump = Path.of("target/renderings", bundle + ".jsonl");
            Files.createDirectories(dump.getParent());
            Files.writeString(dump, rendered);
            digests.append(bundle + " " + Hashes.sha256(rendered) + "\n");
        }

        assertGolden("corpus.txt", digests.toString());
    }

    private static void assertGolden(String file, String actual) throws IOException {
        Path expected = RENDERINGS.resolve("expected").resolve(file);
        if (Boolean.getBoolean("jolm.golden.update")) {
            Files.writeString(expected, actual);
        }
        assertThat(expected).usingCharset("UTF-8").hasContent(actual);
    }

    /** The InstallPlan's fingerprint and steps, then every object, sorted by kind, namespace and name. */
    private static List<JsonNode> render(String packageName, Path bundle, JsonNode install) {
        boolean convert = install.path("convert").asBoolean();
        BundleManifests published = BundleManifestReader.read(bundle, packageName);
        BundleManifests manifests = convert ? ConvertedBundle.of(published).manifests() : published;
        ObjectNode groupJson = OperatorGroup.TYPE.newObject("team", "group");
        install.path("group").forEachEntry(groupJson::set);
        OperatorGroup group = OperatorGroup.of(stored(groupJson));
        var release = new ResolvedRelease(
                new BundleRef(
                        "olm/hub", packageName, manifests.csv().name(), "example.invalid/bundle", "sha256:1", convert),
                "stable",
                install.path("replaces").asText(),
                "{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"" + packageName + "\"}}]}",
                install.path("dependency").asBoolean(),
                install.path("rollback").asBoolean());

        ClusterServiceVersion csv = ClusterServiceVersion.of(stored(release.csv(manifests, group)));
        assertThat(CsvValidator.of(csv)).as(csv.name()).isEmpty();
        List<ObjectNode> objects = new ArrayList<>(List.of(csv.json()));
        RenderedBundle rendered =
                RenderedBundle.of(manifests, TargetNamespaceCalculator.forCsv(csv, group), config(csv, install));
        rendered.all()
                .forEach(object -> objects.add(
                        object instanceof BundleObject bundleObject
                                ? SharedOwnershipMetadata.claim(bundleObject, OwningRelease.of(csv), null)
                                : object.json()));
        if (release.dependency()) {
            objects.add(DependencySubscriptionRenderer.render(release, new ObjectKey(group.namespace(), "install-1")));
        }
        objects.addAll(copies(csv, group));
        objects.addAll(OperatorGroupRoleRenderer.of(group, List.of(csv)));
        ObjectNode condition = stored(OperatorConditionRenderer.condition(csv));
        objects.add(condition);
        objects.addAll(OperatorConditionRenderer.rbac(OperatorCondition.of(condition)));

        ObjectNode plan =
                Json.object().put("fingerprint", InstallPlanFingerprint.of(List.of(release), any -> manifests, group));
        plan.set("steps", Json.tree(InstallPlanStepConverter.of(release, rendered)));
        rendered.servers().forEach(server -> server.conversions().forEach(plan.withObjectProperty("conversions")::set));
        return Stream.<JsonNode>concat(
                        Stream.of(plan),
                        objects.stream()
                                .sorted(comparing(GoldenRenderingTest::identity).thenComparing(Json::canonical)))
                .toList();
    }

    /** Only the CRDs and APIServices exist, whose UIDs the users' roles refer to. */
    private static RenderConfig config(ClusterServiceVersion csv, JsonNode install) {
        var certificate = new RenderConfig.TlsData(CERTIFICATE, CA, CA_HASH);
        return new RenderConfig(
                new DeploymentOverrides(install.path("config"), install.path("proxy")),
                csv.spec().deployments().stream()
                        .collect(Collectors.toMap(CsvSpec.Deployment::name, entry -> certificate)),
                (kind, key) -> Stream.of(BuiltInTypes.CRD, BuiltInTypes.API_SERVICE)
                        .filter(type -> type.matches(kind))
                        .findFirst()
                        .map(type -> new KubeObject(stored(type.newObject("", key.name()))
                                .setAll(Yaml.object("spec: {groupPriorityMinimum: 2000, versionPriority: 15}")))),
                List.of());
    }

    /** The CSV's copies in the other target namespaces. */
    private static List<ObjectNode> copies(ClusterServiceVersion csv, OperatorGroup group) {
        List<ObjectNode> objects = new ArrayList<>();
        for (String target : group.status().namespaces()) {
            if (!target.equals(csv.namespace())) {

                // One full copy, and slim ones elsewhere.
                CopiedCsvTemplate copy = CopiedCsvTemplate.of(csv, target.equals("staging"));
                ObjectNode object = copy.in(target.isEmpty() ? "any" : target);
                object.putObject("status")
                        .put("specHash", copy.specHash())
                        .put("reason", copy.status().path("reason").asText());
                objects.add(object);
            }
        }
        return objects;
    }

    /** Adds the UID that the API server would, for owner references. */
    private static ObjectNode stored(ObjectNode object) {
        object.withObject("/metadata")
                .put("uid", "uid-of-" + object.path("kind").asText());
        return object;
    }

    private static String identity(ObjectNode object) {
        return object.path("kind").asText() + " " + new KubeObject(object).key();
    }
}
