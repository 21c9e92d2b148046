package dev.jolm.check.bundle;

import static java.util.stream.Collectors.toSet;

import dev.jolm.catalog.fbc.ImageNames;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.Json;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.group.LabelSelector;
import dev.jolm.planner.render.CertificateMounts;
import dev.jolm.planner.render.DeploymentRenderer;
import dev.jolm.planner.render.DeploymentShape;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks a CSV's Deployments against the requirements of the API server and the kubelet. */
final class DeploymentRules {
    private static final String ARCH = "kubernetes.io/arch";
    private static final String ARCH_LABEL = "operatorframework.io/arch.";

    private DeploymentRules() {}

    static void check(Subject bundle, Notes notes) {
        List<CsvSpec.Deployment> deployments = bundle.spec().deployments();
        for (int i = 0; i < deployments.size(); i++) {
            // A malformed Deployment is reported with the install strategy.
            if (DeploymentShape.problem(deployments.get(i)).isEmpty()) {
                check(bundle, deployments.get(i), bundle.deployment(i).get("spec"), notes);
            }
        }
    }

    private static void check(Subject bundle, CsvSpec.Deployment deployment, Spot spec, Notes notes) {
        new BuiltInSchemas(Rule.OBJECT_INVALID, notes).check(spec, DeploymentSpec.class, Set.of());
        Metadata.labelsAndAnnotations(spec.at("/template/metadata"), Rule.OBJECT_INVALID, notes);
        Spot selector = spec.get("selector");
        if (selector.isPresent()
                && !LabelSelector.of(selector.json()).matches(DeploymentRenderer.podLabels(deployment))) {
            notes.add(
                    Rule.OBJECT_INVALID,
                    selector,
                    "the selector of Deployment " + deployment.name() + " does not match the labels of its pods",
                    "repeat them in template.metadata.labels");
        }
        Spot pod = spec.at("/template/spec");
        Set<String> names = new HashSet<>();
        for (Spot container : Subject.containers(pod)) {
            Names.LABEL.check(container.get("name"), Rule.OBJECT_INVALID, notes);
            if (!names.add(container.text("/name"))) {
                notes.add(
                        Rule.OBJECT_INVALID,
                        container,
                        "two containers are named " + container.text("/name"),
                        "give each its own name");
            }
            container(container, notes);
            mounts(container, pod, serves(bundle, deployment), notes);
        }
        platforms(bundle, pod, notes);
    }

    private static boolean serves(Subject bundle, CsvSpec.Deployment deployment) {
        return Stream.concat(
                        bundle.spec().webhookdefinitions().stream().map(CsvSpec.Webhook::deploymentName),
                        bundle.spec().ownedApiServices().stream().map(CsvSpec.ApiServiceDescription::deploymentName))
                .anyMatch(deployment.name()::equals);
    }

    private static void container(Spot container, Notes notes) {
        Spot image = container.get("image");
        if (!ImageNames.isWellFormed(image.text())) {
            notes.quote(Rule.IMAGE_INVALID, image.location(), ImageNames.errorMessage(image.text()));
        }
        for (Spot port : container.get("ports").items()) {
            if (!port.text("/name").isEmpty()) {
                Names.PORT.check(port.get("name"), Rule.OBJECT_INVALID, notes);
            }
        }
        if (container.at("/resources/requests").json().isEmpty()) {
            notes.add(
                    Rule.RESOURCE_REQUESTS,
                    container,
                    "container " + container.text("/name") + " requests no resources, so a ResourceQuota may reject it",
                    "set resources.requests for cpu and memory");
        }
    }

    private static void mounts(Spot container, Spot pod, boolean serves, Notes notes) {
        Set<String> volumes = pod.get("volumes").items().stream()
                .map(volume -> volume.text("/name"))
                .collect(toSet());
        for (Spot mount : container.get("volumeMounts").items()) {
            if (!volumes.contains(mount.text("/name")) && !(serves && CertificateMounts.supplies(mount.json()))) {
                notes.add(
                        Rule.OBJECT_INVALID,
                        mount,
                        "container " + container.text("/name") + " mounts the volume " + mount.text("/name")
                                + ", which its pod does not define",
                        "add the volume, or remove the mount");
            }
        }
    }

    private static void platforms(Subject bundle, Spot pod, Notes notes) {
        Set<String> claimed = new TreeSet<>();
        bundle.csv().labels().forEach((key, value) -> {
            if (key.startsWith(ARCH_LABEL) && value.equals("supported")) {
                claimed.add(key.substring(ARCH_LABEL.length()));
            }
        });
        Spot required = pod.at("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution");
        Set<String> allowed = new TreeSet<>();
        required.get("nodeSelectorTerms").items().stream()
                .flatMap(term -> term.get("matchExpressions").items().stream())
                .filter(term ->
                        term.text("/key").equals(ARCH) && term.text("/operator").equals("In"))
                .forEach(term -> allowed.addAll(Json.texts(term.get("values").json())));
        if (!claimed.isEmpty() && !allowed.isEmpty() && !claimed.equals(allowed)) {
            notes.add(
                    Rule.PLATFORMS,
                    required,
                    "the CSV's labels claim " + claimed + ", but this node affinity allows " + allowed,
                    "make both list the architectures that the images are built for");
        }
    }
}
