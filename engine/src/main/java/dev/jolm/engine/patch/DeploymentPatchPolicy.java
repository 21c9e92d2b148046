package dev.jolm.engine.patch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a patch may change. Writing a Subscription needs no trust, so a patch can neither give the pods another identity
 * or a wider security context, nor replace the images of the release that was approved. Unlisted fields are refused, which
 * includes those that Kubernetes adds later.
 */
final class DeploymentPatchPolicy {
    private static final String POD = "spec.template.spec.";

    private static final Set<String> DEPLOYMENT_FIELDS = Set.of(
            "spec.replicas",
            "spec.strategy",
            "spec.minReadySeconds",
            "spec.progressDeadlineSeconds",
            "spec.revisionHistoryLimit");
    private static final Set<String> POD_FIELDS = Set.of(
            "affinity",
            "dnsConfig",
            "dnsPolicy",
            "enableServiceLinks",
            "hostAliases",
            "imagePullSecrets",
            "nodeSelector",
            "priorityClassName",
            "terminationGracePeriodSeconds",
            "tolerations",
            "topologySpreadConstraints",
            "volumes");

    /** {@code spec.config} does not reach init containers, which are often the privileged ones. */
    private static final Set<String> INIT_CONTAINER_FIELDS =
            Set.of("imagePullPolicy", "resources", "terminationMessagePolicy");

    private static final Set<String> CONTAINER_FIELDS = Set.of(
            "args",
            "command",
            "env",
            "envFrom",
            "lifecycle",
            "livenessProbe",
            "ports",
            "readinessProbe",
            "startupProbe",
            "volumeMounts");

    /** In ports, probes and hooks, these reach the node or make it connect elsewhere. */
    private static final List<String> HOST_FIELDS = List.of("host", "hostPort", "hostIP");

    private static final List<String> RESERVED_KEYS =
            List.of("olm.", "olmcahash", "operatorframework.io/", Labels.COMPONENT_PREFIX, Labels.JOLM_PREFIX);

    private final boolean mountsHost;

    private DeploymentPatchPolicy(JsonNode after) {
        this.mountsHost = after.at("/spec/template/spec/volumes").findValue("hostPath") != null;
    }

    /** @throws InputException for the first change that is not allowed */
    static void check(JsonNode before, JsonNode after) {
        var policy = new DeploymentPatchPolicy(after);
        compare("", "", before, after, policy::allowsInDeployment);
    }

    private interface Rule {
        /** If not, the fields of an object are judged one by one. */
        boolean allows(String path, JsonNode before, JsonNode after);
    }

    private static void compare(String parent, String path, JsonNode before, JsonNode after, Rule rule) {
        if (before.equals(after) || rule.allows(path, before, after)) {
            return;
        }
        if (!Stream.of(before, after).allMatch(side -> side.isObject() || side.isMissingNode())) {
            throw refused(parent + path);
        }
        Set<String> fields = new TreeSet<>();
        before.fieldNames().forEachRemaining(fields::add);
        after.fieldNames().forEachRemaining(fields::add);
        for (String field : fields) {
            compare(parent, path.isEmpty() ? field : path + "." + field, before.path(field), after.path(field), rule);
        }
    }

    private boolean allowsInDeployment(String path, JsonNode before, JsonNode after) {
        if (!path.startsWith(POD)) {
            return DEPLOYMENT_FIELDS.contains(path)
                    || Stream.of("metadata.labels.", "metadata.annotations.", "spec.template.metadata.annotations.")
                            .anyMatch(map -> isUnreservedKey(path, map))
                    // Selectors and Services depend on the labels that the pods already have.
                    || (isUnreservedKey(path, "spec.template.metadata.labels.") && before.isMissingNode());
        }
        String field = path.substring(POD.length());
        if (StrategicMergePatch.CONTAINER_LISTS.contains(field) && (after.isArray() || after.isMissingNode())) {
            after.forEach(container -> checkContainer(field, before, container));
            return true;
        }
        return POD_FIELDS.contains(field) || dropsPrivileges(field, before, after);
    }

    private void checkContainer(String list, JsonNode earlier, JsonNode container) {
        String name = Json.text(container.path("name"));
        List<String> names =
                Json.items(earlier).map(one -> Json.text(one.path("name"))).toList();
        if (!names.contains(name)) {
            throw new InputException(
                    list + " has no container \"" + name + "\", and a patch cannot add one",
                    names.isEmpty()
                            ? "remove it from the patch"
                            : "name one of " + UntrustedTextFormatter.list(names, 10));
        }
        compare(
                POD + list + "[" + name + "].",
                "",
                earlier.path(names.indexOf(name)),
                container,
                (field, before, after) -> INIT_CONTAINER_FIELDS.contains(field)
                        || dropsPrivileges(field, before, after)
                        || (list.equals("containers")
                                && CONTAINER_FIELDS.contains(field)
                                && HOST_FIELDS.stream()
                                        .allMatch(
                                                host -> before.findValues(host).containsAll(after.findValues(host)))));
    }

    private boolean dropsPrivileges(String field, JsonNode before, JsonNode after) {
        return switch (field) {
            case "securityContext.runAsNonRoot", "securityContext.readOnlyRootFilesystem" -> after.booleanValue();
            case "securityContext.allowPrivilegeEscalation", "securityContext.privileged" ->
                after.isBoolean() && !after.booleanValue();
            // With a directory of the node, another ID opens other files.
            case "securityContext.runAsUser", "securityContext.runAsGroup", "securityContext.fsGroup" ->
                after.isInt() && after.intValue() > 0 && !mountsHost;
            case "securityContext.seccompProfile" -> after.equals(Json.object().put("type", "RuntimeDefault"));
            case "securityContext.capabilities.add" -> Json.texts(before).containsAll(Json.texts(after));
            case "securityContext.capabilities.drop" ->
                Json.texts(after).contains("ALL") || Json.texts(after).containsAll(Json.texts(before));
            default -> false;
        };
    }

    private static boolean isUnreservedKey(String path, String map) {
        return path.startsWith(map) && RESERVED_KEYS.stream().noneMatch(key -> path.startsWith(map + key));
    }

    private static InputException refused(String path) {
        return new InputException(
                "a patch may not make this change to " + path,
                path.endsWith("].image")
                        ? "the release decides the image; to pull it from elsewhere, use "
                                + UpgradeAnnotations.IMAGE_REWRITES
                        : "check its spelling, and see docs/reference/patches.md for what a patch may change");
    }
}
