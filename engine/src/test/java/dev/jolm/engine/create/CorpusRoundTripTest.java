package dev.jolm.engine.create;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.engine.render.WebhookDeploymentObjectRenderer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Flattens published bundles to the manifests that their install writes, and creates bundles from those again, without
 * the original CSV. Both must then install the same.
 */
@Tag("reference")
class CorpusRoundTripTest {
    private static final String SAME = "same";
    private static final String NAMESPACE = "flattened";

    @Test
    void theFirstAndLastBundleOfEveryPackageInstallTheSame() {
        Map<String, List<String>> outcomes = new TreeMap<>();
        for (PathWithDisplayName folder : PathWithDisplayName.of(
                        Path.of(requireNonNull(System.getenv("JOLM_CORPUS"), "JOLM_CORPUS is not set"), "operators"))
                .children()) {
            List<PathWithDisplayName> bundles = folder.children().stream()
                    .filter(bundle -> bundle.resolve("manifests").isDirectory())
                    .sorted(Comparator.comparing(
                            bundle -> Version.tolerant(bundle.fileName()).orElse(Version.ZERO)))
                    .toList();
            IntStream.of(0, bundles.size() - 1)
                    .distinct()
                    .filter(i -> !bundles.isEmpty())
                    .mapToObj(bundles::get)
                    .forEach(bundle -> outcomes.computeIfAbsent(roundTrip(bundle), unused -> new ArrayList<>())
                            .add(folder.fileName() + "/" + bundle.fileName()));
        }
        outcomes.forEach((outcome, bundles) ->
                System.out.println(bundles.size() + " " + outcome + ": " + UntrustedTextFormatter.list(bundles, 8)));

        assertThat(outcomes.keySet()).noneMatch(outcome -> outcome.startsWith("differs"));
        assertThat(outcomes.get(SAME)).hasSizeGreaterThan(300);
    }

    private static String roundTrip(PathWithDisplayName directory) {
        BundleManifests original;
        try {
            original = ConvertedBundle.of(BundleManifestReader.read(directory.path(), directory.name()))
                    .manifests();
        } catch (InputException e) {
            return "the original is invalid";
        }
        if (CsvValidator.of(original.csv()).isPresent()
                || original.csv().spec().deployments().isEmpty()) {
            return "the original is invalid or runs nothing";
        }
        Map<String, String> apis = new TreeMap<>();
        original.csv()
                .spec()
                .ownedApiServices()
                .forEach(api -> apis.put(api.name() + "." + api.version() + "." + api.group(), api.kind()));
        var request = new BundleRequest(
                "again",
                Version.parse("1.0.0"),
                "",
                Optional.empty(),
                List.of(),
                "",
                Set.of(),
                apis,
                List.of(),
                List.of(ObjectPattern.parse("Secret")));
        List<KubeObject> flat = flatten(original);
        GeneratedBundle created = BundleGenerator.generate(flat, request, Optional.empty(), List.of());
        if (created.hasErrors()) {
            return "stops at "
                    + created.findings().stream()
                            .filter(finding -> finding.level() == FindingSeverity.ERROR)
                            .map(finding -> finding.object().split("/", 2)[0] + " that " + finding.message())
                            .findFirst()
                            .orElseThrow();
        }
        BundleManifests again = BundleManifests.of(
                created.objects().stream().map(KubeObject::json).toList(), "again");
        assertThat(CsvValidator.of(again.csv())).as(directory.name()).isEmpty();
        assertThat(BundleGenerator.generate(flat, request, Optional.empty(), List.of(again))
                        .objects())
                .as("regenerated " + directory.name())
                .isEqualTo(created.objects());

        Map<String, Object> before = essence(original);
        Map<String, Object> after = essence(again);
        List<String> differing = before.keySet().stream()
                .filter(part -> !before.get(part).equals(after.get(part)))
                .toList();
        if (differing.isEmpty()) {
            return SAME;
        }
        if (original.others().stream()
                .anyMatch(crd -> Crd.of(crd).hasWebhook()
                        && !ConversionWebhookRenderer.crds(original.csv()).contains(crd.name())
                        && ConversionWebhookRenderer.crds(again.csv()).contains(crd.name()))) {
            return "defines a conversion webhook that the original names only in its CRD";
        }
        return differing.stream().map(part -> explain(part, created)).collect(joining(", "));
    }

    /** A difference is acceptable only if a finding names it. */
    private static String explain(String part, GeneratedBundle created) {
        Map<String, List<String>> causes = Map.of(
                "objects", List.of("is replaced by the certificate"),
                "deployments", List.of("from its OperatorGroup", "gets the namespace that it runs in"),
                "permissions", List.of("binds Kubernetes' own role", "is aggregated"));
        return causes.getOrDefault(part, List.of()).stream()
                .filter(cause -> created.findings().toString().contains(cause))
                .findFirst()
                .map(cause -> "named change in " + part + " (" + cause + ")")
                .orElse("differs in " + part);
    }

    /** As an author would write them: without OLM's own additions, and with a Service for each webhook server. */
    private static List<KubeObject> flatten(BundleManifests bundle) {
        RenderedBundle rendered = RenderedBundle.of(bundle, NAMESPACE);
        Map<String, KubeObject> objects = new LinkedHashMap<>();
        Consumer<ObjectNode> add =
                json -> objects.put(new KubeObject(json).describe(), new KubeObject(json.deepCopy()));
        rendered.bundleObjects().forEach(object -> add.accept(object.json()));
        rendered.unsupported().forEach(object -> add.accept(object.json()));
        bundle.csv()
                .spec()
                .deployments()
                .forEach(entry -> add.accept(BuiltInTypes.DEPLOYMENT
                        .newObject(NAMESPACE, entry.name())
                        .set("spec", entry.spec())));
        for (WebhookDeploymentObjectRenderer server : rendered.servers()) {
            add.accept(server.service());
            server.apiServices().forEach(add);
            server.webhookConfigurations().forEach(add);
            server.conversions()
                    .forEach((name, conversion) -> objects.values().stream()
                            .filter(object -> BuiltInTypes.CRD.matches(object.gvk())
                                    && object.name().equals(name))
                            .forEach(crd -> crd.json().withObject("/spec").set("conversion", conversion)));
        }
        return List.copyOf(objects.values());
    }

    /** What an install in one namespace amounts to, without the names that OLM generates. */
    private static Map<String, Object> essence(BundleManifests bundle) {
        RenderedBundle rendered = RenderedBundle.of(bundle, NAMESPACE);
        List<BundleObject> objects = rendered.bundleObjects();
        Map<String, Object> parts = new TreeMap<>();
        parts.put(
                "deployments",
                rendered.deployments().stream()
                        .map(CorpusRoundTripTest::withoutCertificates)
                        .collect(toSet()));
        parts.put(
                "permissions",
                objects.stream().flatMap(binding -> grants(binding, objects)).collect(toSet()));
        parts.put(
                "accounts",
                objects.stream()
                        .filter(object -> object.bundleKind() == BundleObjectKind.SERVICE_ACCOUNT)
                        .map(BundleObject::name)
                        .collect(toSet()));
        parts.put(
                "objects",
                objects.stream()
                        .filter(object -> !object.bundleKind().isRbac()
                                && !List.of("ServiceAccount", "Service").contains(object.kind()))
                        .map(object -> List.of(
                                object.describe(),
                                Json.shallowCopy(object.json()).without("metadata")))
                        .collect(toSet()));
        parts.put(
                "webhooks",
                rendered.servers().stream()
                        .flatMap(server -> server.webhookConfigurations().stream())
                        .map(found -> List.of(found.path("kind"), found.path("webhooks")))
                        .collect(toSet()));
        parts.put(
                "conversions",
                rendered.servers().stream()
                        .flatMap(server -> server.conversions().entrySet().stream())
                        .collect(toSet()));
        parts.put(
                "APIServices",
                rendered.servers().stream()
                        .flatMap(server -> server.apiServices().stream())
                        .map(found -> found.path("spec"))
                        .collect(toSet()));
        return parts;
    }

    private static Stream<String> grants(BundleObject binding, List<BundleObject> objects) {
        List<String> rules = objects.stream()
                .filter(role -> role.kind().equals(binding.text("/roleRef/kind"))
                        && role.name().equals(binding.text("/roleRef/name")))
                .findFirst()
                .map(role -> RbacObjectHelpers.rules(role).stream()
                        .filter(rule -> binding.namespace().isEmpty()
                                || rule.nonResourceURLs().isEmpty())
                        .map(Object::toString)
                        .toList())
                .orElse(List.of(binding.text("/roleRef/name")));
        return Json.items(binding.json().path("subjects"))
                .flatMap(subject -> rules.stream()
                        .map(rule -> binding.kind()
                                + subject.path("namespace").asText(NAMESPACE)
                                + subject.path("name")
                                + rule));
    }

    /** The original's volumes may still name the Secrets of cert-manager, which the new bundle replaces. */
    private static JsonNode withoutCertificates(ObjectNode deployment) {
        JsonNode spec = deployment.path("spec");
        boolean serves = spec.findValue("olmcahash") != null;
        spec.findParents("env")
                .forEach(container -> ((ObjectNode) container)
                        .withArrayProperty("env")
                        .removeIf(variable -> variable.path("name").asText().equals("OPERATOR_CONDITION_NAME")));
        if (serves) {
            spec.findParents("secret").forEach(volume -> ((ObjectNode) volume).remove("secret"));
            for (String field : List.of("volumes", "volumeMounts")) {
                spec.findParents(field)
                        .forEach(parent -> ((ObjectNode) parent)
                                .withArrayProperty(field)
                                .removeIf(item -> item.path("name").asText().matches(".*(webhook|apiservice)-cert")));
            }
        }
        return spec;
    }
}
