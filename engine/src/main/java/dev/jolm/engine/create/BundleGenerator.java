package dev.jolm.engine.create;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Derives a bundle from manifests. The same input gives the same bundle, in whatever order its objects come. */
public final class BundleGenerator {
    private static final String EXAMPLES = "alm-examples";
    private static final String SKIP_RANGE = "olm.skipRange";

    private final BundleRequest request;
    private final Optional<ChartDetails> chart;
    private final List<BundleManifests> earlier;
    private final List<BundleManifests> bases;
    private final SourceObjects source;
    private final HandWrittenCsv handWritten;
    private final ObjectNode csv;
    private final ObjectNode spec;
    private final ObjectNode annotations;
    /** The CSV's fields that already hold the user's choice. */
    private final Set<String> settled = new HashSet<>();

    private BundleGenerator(
            List<KubeObject> objects,
            BundleRequest request,
            Optional<ChartDetails> chart,
            List<BundleManifests> earlier) {
        this.request = request;
        this.chart = chart;
        Predicate<KubeObject> isCsv = object -> object.kind().equals(ClusterServiceVersion.TYPE.kind());
        source = new SourceObjects(objects.stream().filter(isCsv.negate()).toList(), request);
        this.earlier = earlier;
        bases = objects.stream()
                .filter(isCsv)
                .map(base -> BundleManifests.of(List.of(base.json()), "the source"))
                .toList();
        bases.stream()
                .map(BundleManifests::csv)
                .filter(base -> Stream.of(
                                base.spec().deployments(),
                                base.spec().permissions(),
                                base.spec().clusterPermissions(),
                                base.spec().webhookdefinitions())
                        .anyMatch(part -> !part.isEmpty()))
                .forEach(base -> source.warn(
                        base,
                        "supplies only metadata, so its Deployments, permissions and webhooks are not used",
                        "define them as manifests"));
        handWritten = new HandWrittenCsv(earlier, bases, request.version(), source);
        csv = chart.map(ChartDetails::listing).orElseGet(Json::object);
        spec = csv.withObjectProperty("spec");
        annotations = csv.withObject(HandWrittenCsv.ANNOTATIONS);
    }

    /**
     * Derives the bundle.
     *
     * @param objects the source; a CSV among them supplies hand-written metadata
     * @param earlier the bundles whose hand-written metadata and upgrade edge carry over; later ones take precedence
     */
    public static GeneratedBundle generate(
            List<KubeObject> objects,
            BundleRequest request,
            Optional<ChartDetails> chart,
            List<BundleManifests> earlier) {
        return new BundleGenerator(objects, request, chart, earlier).generate();
    }

    private GeneratedBundle generate() {
        SourceNormalizer.convert(source);
        HelmHookFilter.apply(source);
        UnusedRbacFilter.apply(source);
        HelmHookFilter.noteRemaining(source);
        source.all().forEach(SourceNormalizer::strip);
        String namespace = request.namespace().isEmpty()
                ? Optional.of(NamespaceReferenceRewriter.namespaceOf(source.of(BuiltInTypes.DEPLOYMENT), source))
                        .filter(found -> !found.isEmpty())
                        .or(() -> chart.map(ChartDetails::namespace))
                        .orElse("")
                : request.namespace();
        source.of(BuiltInTypes.DEPLOYMENT).forEach(deployment -> confine(deployment, namespace));
        List<KubeObject> deployments = source.of(BuiltInTypes.DEPLOYMENT);

        var served = new WebhookDefinitionBuilder(source, deployments, aggregatedApis());
        ServingCertificateReplacer.apply(source, deployments, served.backends());
        var permissions = new CsvPermissionBuilder(source, deployments, namespace);
        var scope = new WatchScope(source, deployments, permissions.grants(), namespace, served.interceptsOtherApis());
        Set<InstallMode> modes = installModes(scope, served);
        scope.checkFlags(source, deployments, modes);
        ObjectNode install =
                spec.putObject("install").put("strategy", "deployment").putObject("spec");
        permissions.moveTo(install, scope.keepsRolesLocal(modes));
        if (install.has("permissions")
                && modes.contains(InstallMode.AllNamespaces)
                && !settled.contains(HandWrittenCsv.INSTALL_MODES)) {
            source.report(
                    FindingSeverity.WARNING,
                    "",
                    "with the install mode AllNamespaces, what the source's RoleBindings grant applies in every namespace",
                    "name the modes that the operator supports with --install-mode");
        }
        SecretScreen.apply(source);
        deployments.forEach(source::take);
        apis(served);

        source.all().forEach(object -> screen(object, namespace));
        boolean chosenHere = request.namespace().isEmpty()
                && chart.filter(details -> details.namespace().equals(namespace))
                        .isPresent();
        var references = new NamespaceReferenceRewriter(source, namespace, chosenHere);
        references.apply(deployments);
        if (references.isHardCoded()) {
            annotations.put("operatorframework.io/suggested-namespace", namespace);
        }
        deployments(deployments, install);
        release();
        handWritten.mergeInto(csv, settled);
        earlier.forEach(before -> reportRemovals(before.csv()));
        if (chart.filter(details -> details.metadata().has("icon")).isPresent()
                && !csv.path("spec").has("icon")) {
            source.report(
                    FindingSeverity.NOTE,
                    "",
                    "the chart's icon is a URL, and a CSV needs the image itself",
                    "add it to the CSV as spec.icon");
        }
        return new GeneratedBundle(
                sorted(new KubeObject(csv)),
                source.all().stream().map(BundleGenerator::sorted).toList(),
                source.findings());
    }

    /** A chart's values are not remembered, so a forgotten one would remove parts of the operator unnoticed. */
    private void reportRemovals(ClusterServiceVersion before) {
        List<String> removed = parts(before.json())
                .filter(part -> parts(csv).noneMatch(part::equals))
                .distinct()
                .toList();
        if (!removed.isEmpty()) {
            source.report(
                    FindingSeverity.WARNING,
                    "",
                    "the source no longer has what " + before.name() + " had: "
                            + UntrustedTextFormatter.list(removed, 10),
                    "if that is a mistake, use the same values and flags as before");
        }
    }

    private static Stream<String> parts(JsonNode release) {
        return Stream.of(
                        Json.items(release.at("/spec/install/spec/deployments"))
                                .map(entry -> "Deployment/" + entry.path("name").asText()),
                        Json.items(release.at("/spec/webhookdefinitions"))
                                .map(entry ->
                                        "Webhook/" + entry.path("generateName").asText()),
                        Json.items(release.at(HandWrittenCsv.OWNED_CRDS))
                                .map(entry -> "CustomResourceDefinition/"
                                        + entry.path("name").asText()))
                .flatMap(names -> names);
    }

    private static KubeObject sorted(KubeObject object) {
        return new KubeObject((ObjectNode) ManifestTrees.sorted(object.json()));
    }

    private List<ObjectNode> aggregatedApis() {
        Map<String, ObjectNode> apis = new TreeMap<>();
        handWritten
                .aggregatedApis()
                .forEach(api -> apis.put(
                        api.path("name").asText() + "." + api.path("version").asText() + "."
                                + api.path("group").asText(),
                        api.deepCopy()));
        request.aggregatedApis().forEach((resource, kind) -> {
            String[] parts = resource.split("\\.", 3);
            if (parts.length < 3 || kind.isEmpty()) {
                throw new InputException(
                        "--api-resource " + resource + "=" + kind + " is not PLURAL.VERSION.GROUP=KIND",
                        "write it as in pods.v1beta1.metrics.k8s.io=PodMetrics");
            }
            apis.computeIfAbsent(resource, unused -> Json.object())
                    .put("name", parts[0])
                    .put("version", parts[1])
                    .put("group", parts[2])
                    .put("kind", kind);
        });
        return List.copyOf(apis.values());
    }

    private Set<InstallMode> installModes(WatchScope scope, WebhookDefinitionBuilder served) {
        Set<InstallMode> chosen =
                request.installModes().isEmpty() ? handWritten.installModes() : request.installModes();
        Set<InstallMode> global = Set.of(InstallMode.AllNamespaces);
        Set<InstallMode> modes = chosen.isEmpty() ? (served.converts() ? global : scope.installModes()) : chosen;
        if (!chosen.isEmpty()) {
            settled.add(HandWrittenCsv.INSTALL_MODES);
        }
        if (chosen.isEmpty() && served.interceptsOtherApis() && !modes.equals(global)) {
            source.report(
                    FindingSeverity.WARNING,
                    "",
                    "the source's webhooks admit other APIs' objects in the whole cluster, but under OLM they see only the watched namespaces",
                    "if they must see all, pass --install-mode AllNamespaces");
        }
        if (served.converts() && !modes.equals(global)) {
            source.report(
                    FindingSeverity.ERROR,
                    "",
                    "the install modes are " + modes
                            + ", but an operator with a conversion webhook can support only AllNamespaces",
                    "pass --install-mode AllNamespaces");
        }
        spec.set(
                "installModes",
                Json.tree(Stream.of(InstallMode.values())
                        .map(mode -> new InstallMode.Support(mode.name(), modes.contains(mode)))
                        .toList()));
        return modes;
    }

    private void apis(WebhookDefinitionBuilder served) {
        List<Crd> crds = source.of(BuiltInTypes.CRD).stream().map(Crd::of).toList();
        crds.forEach(crd -> crd.servedVersions().forEach(version -> {
            ObjectNode entry = csv.withArray(HandWrittenCsv.OWNED_CRDS)
                    .addObject()
                    .put("name", crd.name())
                    .put("version", version)
                    .put("kind", crd.objectKind())
                    .put("displayName", crd.objectKind());
            String description =
                    Json.text(crd.schema(version).path("description")).strip();
            if (!description.isEmpty()) {
                entry.put("description", description.split("\n\n", 2)[0].replace('\n', ' '));
            }
        }));
        served.apis().forEach(api -> csv.withArray(HandWrittenCsv.OWNED_APIS).add(api));
        served.webhooks()
                .forEach(webhook -> spec.withArrayProperty("webhookdefinitions").add(webhook));
        if (crds.isEmpty() && served.apis().isEmpty()) {
            source.report(
                    FindingSeverity.WARNING,
                    "",
                    "the source has no CRD",
                    chart.isPresent()
                            ? "if the chart has a value that adds them, set it with --set"
                            : "if the operator has some, add them as another SOURCE");
        }
        examples(api -> crds.stream().anyMatch(crd -> crd.defines(api))
                || served.apis().stream()
                        .anyMatch(entry -> entry.path("group").asText().equals(api.group())));
    }

    private void examples(Predicate<Gvk> isOwned) {
        List<KubeObject> derived = ExampleCollector.take(source, isOwned, chart);
        if (!derived.isEmpty()) {
            annotations.put(EXAMPLES, ExampleCollector.annotation(derived));
        }
        List<KubeObject> written = handWritten.examples();
        derived.stream()
                .filter(example -> !written.isEmpty() && !written.contains(example))
                .forEach(example -> source.warn(
                        example,
                        "is not among the CSV's hand-written " + EXAMPLES + ", which are kept",
                        "add it there, or delete that annotation to take all examples from the source"));
    }

    /** Decides on an object that no step has taken. */
    private void screen(KubeObject object, String namespace) {
        if (BuiltInTypes.NAMESPACE.matches(object.gvk())) {
            List<String> labels = object.labels().keySet().stream()
                    .filter(label -> label.startsWith("pod-security.kubernetes.io/enforce")
                            && !object.label(label).orElse("").equals("restricted"))
                    .toList();
            source.drop(object, "is left out, because the administrator chooses the namespace");
            if (!labels.isEmpty()) {
                source.warn(
                        object,
                        "relaxes Pod Security with " + labels.get(0) + ", which a bundle cannot",
                        "tell users to label the operator's namespace");
            }
        } else if (object.gvk().group().equals("scorecard.operatorframework.io")) {
            source.drop(object, "configures operator-sdk's tests, and is left out");
        } else if (BundleObjectKind.of(object.gvk()).isEmpty()) {
            source.reject(
                    object,
                    "is of a kind that a bundle cannot contain (" + object.gvk().apiVersion() + ")",
                    switch (object.kind()) {
                        case "StatefulSet" -> "make it a Deployment, have the operator create it";
                        case "Certificate", "Issuer" -> "turn cert-manager off in the source";
                        default -> "have the operator or its users create it";
                    });
        } else {
            confine(
                    object,
                    BundleObjectKind.of(object.gvk()).orElseThrow().type().namespaced()
                            ? namespace
                            : object.namespace());
        }
    }

    /** OLM puts every namespaced object in the operator's namespace. */
    private void confine(KubeObject object, String namespace) {
        if (!object.namespace().isEmpty()
                && !namespace.isEmpty()
                && !object.namespace().equals(namespace)) {
            source.confirm(
                    object,
                    "is in the namespace " + object.namespace() + ", but a bundle installs everything in one",
                    "move it to " + CsvPermissionBuilder.describe(namespace),
                    "install it there");
        }
        if (object.metadata() instanceof ObjectNode metadata) {
            metadata.remove("namespace");
        }
    }

    private void deployments(List<KubeObject> deployments, ObjectNode install) {
        if (deployments.isEmpty()) {
            source.report(
                    FindingSeverity.ERROR,
                    "",
                    "the source has no Deployment, and OLM runs operators only as Deployments",
                    "add the operator's Deployment");
        }
        for (KubeObject deployment : deployments) {
            ObjectNode entry =
                    install.withArrayProperty("deployments").addObject().put("name", deployment.name());
            entry.set("spec", Json.shallowCopy(deployment.json().path("spec")));
            if (!deployment.labels().isEmpty()) {
                entry.set("label", Json.tree(deployment.labels()));
            }
            if (!deployment.annotations().isEmpty()) {
                source.warn(
                        deployment,
                        "loses its annotations ("
                                + UntrustedTextFormatter.list(
                                        deployment.annotations().keySet(), 3)
                                + "), because a CSV has no place for them",
                        "move those that matter to its pod template");
            }
            PodDependencyCheck.apply(source, deployment);
        }
        deployments.stream()
                .flatMap(deployment -> ManifestTrees.containers(deployment).stream())
                .min(Comparator.comparing(
                        container -> !container.path("name").asText().matches(".*(manager|operator|controller).*")))
                .ifPresent(container -> annotations.put(
                        "containerImage", container.path("image").asText()));
        Map<String, String> images = new TreeMap<>(handWritten.relatedImages());
        RelatedImageFinder.find(deployments, source.all())
                .forEach((image, name) -> images.putIfAbsent(
                        image,
                        handWritten.relatedImages().containsValue(name) ? name + "-" + Hashes.fnv1a(image) : name));
        images.forEach((image, name) -> spec.withArrayProperty("relatedImages")
                .addObject()
                .put("name", name)
                .put("image", image));
    }

    private void release() {
        var identity = new ReleaseIdentity(request, earlier, bases);
        csv.put("apiVersion", ClusterServiceVersion.TYPE.gvk().apiVersion())
                .put("kind", ClusterServiceVersion.TYPE.kind());
        csv.withObjectProperty("metadata").put("name", identity.name());
        spec.put("version", request.version().toString()).put("displayName", request.packageName());
        identity.replaces(source).ifPresent(name -> spec.put("replaces", name));
        if (!request.skips().isEmpty()) {
            spec.set("skips", Json.tree(request.skips()));
            settled.add("/spec/skips");
        }
        if (!request.skipRange().isEmpty()) {
            annotations.put(SKIP_RANGE, request.skipRange());
            settled.add(HandWrittenCsv.ANNOTATIONS + "/" + SKIP_RANGE);
        }
    }
}
