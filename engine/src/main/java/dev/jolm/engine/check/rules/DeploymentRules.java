package dev.jolm.engine.check.rules;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.Json;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.fbc.ImageReferenceValidator;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.render.DeploymentRenderer;
import dev.jolm.engine.render.DeploymentShapeValidator;
import dev.jolm.engine.render.ServingCertificateMounts;
import dev.jolm.engine.selector.LabelSelector;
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

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        List<CsvSpec.Deployment> deployments = bundle.spec().deployments();
        for (int i = 0; i < deployments.size(); i++) {
            // A malformed Deployment is reported with the install strategy.
            if (DeploymentShapeValidator.problem(deployments.get(i)).isEmpty()) {
                check(bundle, deployments.get(i), bundle.deployment(i).get("spec"), bundleFindings);
            }
        }
    }

    private static void check(
            BundleUnderCheck bundle,
            CsvSpec.Deployment deployment,
            ManifestField spec,
            BundleFindingReporter bundleFindings) {
        new BuiltInKindValidator(CheckRule.OBJECT_INVALID, bundleFindings).check(spec, DeploymentSpec.class, Set.of());
        ObjectMetaRules.labelsAndAnnotations(spec.at("/template/metadata"), CheckRule.OBJECT_INVALID, bundleFindings);
        ManifestField selector = spec.get("selector");
        if (selector.isPresent()
                && !LabelSelector.of(selector.json()).matches(DeploymentRenderer.podLabels(deployment))) {
            bundleFindings.add(
                    CheckRule.OBJECT_INVALID,
                    selector,
                    "the selector of Deployment " + deployment.name() + " does not match the labels of its pods",
                    "repeat them in template.metadata.labels");
        }
        ManifestField pod = spec.at("/template/spec");
        Set<String> names = new HashSet<>();
        for (ManifestField container : BundleUnderCheck.containers(pod)) {
            KubernetesNameFormat.LABEL.check(container.get("name"), CheckRule.OBJECT_INVALID, bundleFindings);
            if (!names.add(container.text("/name"))) {
                bundleFindings.add(
                        CheckRule.OBJECT_INVALID,
                        container,
                        "two containers are named " + container.text("/name"),
                        "give each its own name");
            }
            container(container, bundleFindings);
            mounts(container, pod, serves(bundle, deployment), bundleFindings);
        }
        platforms(bundle, pod, bundleFindings);
    }

    private static boolean serves(BundleUnderCheck bundle, CsvSpec.Deployment deployment) {
        return Stream.concat(
                        bundle.spec().webhookdefinitions().stream().map(CsvSpec.Webhook::deploymentName),
                        bundle.spec().ownedApiServices().stream().map(CsvSpec.ApiServiceDescription::deploymentName))
                .anyMatch(deployment.name()::equals);
    }

    private static void container(ManifestField container, BundleFindingReporter bundleFindings) {
        ManifestField image = container.get("image");
        if (!ImageReferenceValidator.isWellFormed(image.text())) {
            bundleFindings.add(
                    CheckRule.IMAGE_INVALID, image.location(), ImageReferenceValidator.errorMessage(image.text()));
        }
        for (ManifestField port : container.get("ports").items()) {
            if (!port.text("/name").isEmpty()) {
                KubernetesNameFormat.PORT.check(port.get("name"), CheckRule.OBJECT_INVALID, bundleFindings);
            }
        }
        if (container.at("/resources/requests").json().isEmpty()) {
            bundleFindings.add(
                    CheckRule.RESOURCE_REQUESTS,
                    container,
                    "container " + container.text("/name") + " requests no resources, so a ResourceQuota may reject it",
                    "set resources.requests for cpu and memory");
        }
    }

    private static void mounts(
            ManifestField container, ManifestField pod, boolean serves, BundleFindingReporter bundleFindings) {
        Set<String> volumes = pod.get("volumes").items().stream()
                .map(volume -> volume.text("/name"))
                .collect(toSet());
        for (ManifestField mount : container.get("volumeMounts").items()) {
            if (!volumes.contains(mount.text("/name"))
                    && !(serves && ServingCertificateMounts.supplies(mount.json()))) {
                bundleFindings.add(
                        CheckRule.OBJECT_INVALID,
                        mount,
                        "container " + container.text("/name") + " mounts the volume " + mount.text("/name")
                                + ", which its pod does not define",
                        "add the volume, or remove the mount");
            }
        }
    }

    private static void platforms(BundleUnderCheck bundle, ManifestField pod, BundleFindingReporter bundleFindings) {
        Set<String> claimed = new TreeSet<>();
        bundle.csv().labels().forEach((key, value) -> {
            if (key.startsWith(ARCH_LABEL) && value.equals("supported")) {
                claimed.add(key.substring(ARCH_LABEL.length()));
            }
        });
        ManifestField required = pod.at("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution");
        Set<String> allowed = new TreeSet<>();
        required.get("nodeSelectorTerms").items().stream()
                .flatMap(term -> term.get("matchExpressions").items().stream())
                .filter(term ->
                        term.text("/key").equals(ARCH) && term.text("/operator").equals("In"))
                .forEach(term -> allowed.addAll(Json.texts(term.get("values").json())));
        if (!claimed.isEmpty() && !allowed.isEmpty() && !claimed.equals(allowed)) {
            bundleFindings.add(
                    CheckRule.PLATFORMS,
                    required,
                    "the CSV's labels claim " + claimed + ", but this node affinity allows " + allowed,
                    "make both list the architectures that the images are built for");
        }
    }
}
