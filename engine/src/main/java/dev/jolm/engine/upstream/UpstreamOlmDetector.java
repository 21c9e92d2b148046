package dev.jolm.engine.upstream;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.DeploymentStatus;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.ApiServiceRenderer;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the components of upstream OLM. */
public final class UpstreamOlmDetector {
    /** Matches the Deployments of its two controllers, and possibly others. */
    public static final String CONTROLLER_SELECTOR = "app in (olm-operator,catalog-operator)";

    public static final String PACKAGE_API = "v1.packages.operators.coreos.com";

    /** The field manager of olm-operator, which reconciles CSVs. */
    public static final String CSV_CONTROLLER = "olm";

    /** The field manager of catalog-operator, which serves catalogs and runs InstallPlans. */
    public static final String PLAN_CONTROLLER = SharedOwnershipMetadata.UPSTREAM_FIELD_MANAGER;

    private static final String OUR_PACKAGE_SERVICE = "jolm-packages";

    private UpstreamOlmDetector() {}

    /** Other software uses these labels too, so the container's command is checked. */
    public static boolean isController(Resource deployment) {
        return runs(deployment, CSV_CONTROLLER) || runs(deployment, PLAN_CONTROLLER);
    }

    /**
     * Any tenant can create a Deployment that looks like a controller. It counts only in the manager's namespace, or if
     * its ServiceAccount may update CSVs in all namespaces.
     *
     * @param review creates a SubjectAccessReview
     */
    public static boolean hasAuthority(
            Resource controller, String managerNamespace, Function<ObjectNode, Resource> review) {
        if (controller.namespace().equals(managerNamespace)) {
            return true;
        }
        String account =
                controller.json().at("/spec/template/spec/serviceAccountName").asText("default");
        ObjectNode request = BuiltInTypes.ACCESS_REVIEW.newObject("", "");
        ObjectNode spec = request.putObject("spec")
                .put("user", "system:serviceaccount:" + controller.namespace() + ":" + account);
        spec.putArray("groups").add("system:serviceaccounts:" + controller.namespace());
        spec.putObject("resourceAttributes")
                .put("verb", "update")
                .put("group", ClusterServiceVersion.TYPE.gvk().group())
                .put("resource", ClusterServiceVersion.TYPE.plural());
        return review.apply(request).json().at("/status/allowed").asBoolean();
    }

    public static boolean runs(Resource deployment, String program) {
        return containers(deployment)
                .anyMatch(container -> container.at("/command/0").asText().equals("/bin/" + program));
    }

    public static boolean isRunning(Resource deployment) {
        return isController(deployment)
                && (deployment.json().at("/spec/replicas").asInt(1) > 0
                        || DeploymentStatus.of(deployment).replicas() > 0);
    }

    /** The value of a controller's flag, written with one or two dashes and with a space or an equals sign. */
    public static Optional<String> flag(Resource deployment, String name) {
        String words = containers(deployment)
                .flatMap(container ->
                        Stream.of("command", "args").flatMap(field -> Json.texts(container.path(field)).stream()))
                .collect(joining("\n"));
        Matcher flag = Pattern.compile("(?m)^--?" + name + "[=\n](.*)$").matcher(words);
        return flag.find() ? Optional.of(expand(deployment, flag.group(1))) : Optional.empty();
    }

    /** The global catalog namespace that catalog-operator is configured with. */
    public static String globalNamespace(Resource deployment) {
        return variable(deployment, "GLOBAL_CATALOG_NAMESPACE")
                .or(() -> flag(deployment, "namespace"))
                .orElse("olm");
    }

    public static boolean isPackageServer(ClusterServiceVersion csv) {
        return !csv.isCopy() && ApiServiceRenderer.owned(csv).contains(PACKAGE_API);
    }

    /** Whether an APIService is jolm's package API, regardless of the labels that upstream OLM left on it. */
    public static boolean isServedByJolm(Resource apiService) {
        return apiService.name().equals(PACKAGE_API)
                && apiService.text("/spec/service/name").equals(OUR_PACKAGE_SERVICE);
    }

    private static String expand(Resource deployment, String value) {
        return value.startsWith("$(") && value.endsWith(")")
                ? variable(deployment, value.substring(2, value.length() - 1)).orElse(value)
                : value;
    }

    private static Optional<String> variable(Resource deployment, String name) {
        return containers(deployment)
                .flatMap(container -> Json.items(container.path("env")))
                .filter(variable -> variable.path("name").asText().equals(name))
                .map(variable ->
                        variable.at("/valueFrom/fieldRef/fieldPath").asText().equals("metadata.namespace")
                                ? deployment.namespace()
                                : variable.path("value").asText())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    private static Stream<JsonNode> containers(Resource deployment) {
        return Json.items(deployment.json().at("/spec/template/spec/containers"));
    }
}
