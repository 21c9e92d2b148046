package dev.jolm.engine.create;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Which namespaces an operator can watch, judged by its variables and permissions. */
final class WatchScope {
    private static final String TARGETS = "metadata.annotations['" + Labels.TARGET_NAMESPACES + "']";
    private static final Pattern WATCH_VARIABLE = Pattern.compile("WATCH(ED)?_NAMESPACES?");

    private static final Pattern WATCH_FLAG =
            Pattern.compile("--?watch(ed)?-?namespaces?=.+", Pattern.CASE_INSENSITIVE);

    private final boolean writtenForOlm;
    private final boolean clusterWide;
    private boolean followsTargets;
    private boolean watchesOnlyItsOwn;

    /**
     * Also makes a {@code WATCH_NAMESPACE} follow the OperatorGroup.
     *
     * @param admitsEverywhere whether its webhooks cover other APIs, which OLM would limit to the target namespaces
     */
    WatchScope(
            SourceObjects source,
            List<KubeObject> deployments,
            List<RoleGrant> grants,
            String namespace,
            boolean admitsEverywhere) {
        List<Crd> all = source.of(BuiltInTypes.CRD).stream().map(Crd::of).toList();
        List<Crd> namespaced =
                all.stream().filter(crd -> crd.scope().equals("Namespaced")).toList();
        List<Crd> crds = namespaced.isEmpty() ? all : namespaced;
        boolean watchesCrds = grants.stream().anyMatch(grant -> grant.watchesAny(crds));
        clusterWide = admitsEverywhere
                || grants.stream()
                        .filter(RoleGrant::clusterWide)
                        .anyMatch(grant -> watchesCrds
                                ? grant.watchesAny(crds)
                                : grant.rules().stream().anyMatch(WatchScope::watches));
        writtenForOlm = deployments.stream()
                .anyMatch(deployment ->
                        deployment.json().findValuesAsText("fieldPath").contains(TARGETS));
        followsTargets = writtenForOlm;
        if (!writtenForOlm) {
            deployments.forEach(deployment -> ManifestTrees.variables(deployment)
                    .filter(variable -> WATCH_VARIABLE
                            .matcher(variable.path("name").asText())
                            .matches())
                    .forEach(variable -> follow(variable, deployment, namespace, source)));
        }
    }

    /** Names the flags that keep an operator from watching all that its install modes promise. */
    void checkFlags(SourceObjects source, List<KubeObject> deployments, Set<InstallMode> modes) {
        if (followsTargets || modes.equals(Set.of(InstallMode.OwnNamespace))) {
            return;
        }
        deployments.forEach(deployment -> ManifestTrees.containers(deployment).stream()
                .flatMap(container -> Json.texts(container.path("args")).stream())
                .filter(WATCH_FLAG.asMatchPredicate())
                .forEach(flag -> source.warn(
                        deployment,
                        "has the argument " + flag + ", so it ignores its OperatorGroup",
                        "remove it, or pass --install-mode OwnNamespace")));
    }

    private static boolean watches(CsvSpec.PolicyRule rule) {
        return (rule.verbs().contains("watch") || rule.verbs().contains("*"))
                && rule.resourceNames().isEmpty();
    }

    private void follow(ObjectNode variable, KubeObject deployment, String namespace, SourceObjects source) {
        String name = variable.path("name").asText();
        String value = Json.text(variable.path("value"));
        boolean own = variable.at("/valueFrom/fieldRef/fieldPath").asText().equals("metadata.namespace")
                || (!value.isEmpty() && value.equals(namespace));
        if (own || (value.isEmpty() && !variable.has("valueFrom"))) {
            variable.retain("name").withObject("/valueFrom/fieldRef").put("fieldPath", TARGETS);
            source.note(deployment, "now takes " + name + " from its OperatorGroup");
            followsTargets = true;
            watchesOnlyItsOwn |= own;
        } else {
            source.warn(
                    deployment,
                    "sets " + name + " itself, so it ignores its OperatorGroup",
                    "leave the variable empty");
        }
    }

    /**
     * AllNamespaces is derived only if the source watches them all, because it extends Roles to the cluster.
     * MultiNamespace never is, because nothing shows whether an operator understands a list.
     */
    Set<InstallMode> installModes() {
        if (!followsTargets) {
            return EnumSet.of(clusterWide ? InstallMode.AllNamespaces : InstallMode.OwnNamespace);
        }
        Set<InstallMode> modes = EnumSet.of(InstallMode.OwnNamespace, InstallMode.SingleNamespace);
        if (!writtenForOlm && !watchesOnlyItsOwn) {
            modes.add(InstallMode.AllNamespaces);
        }
        return modes;
    }

    /** A cluster-wide operator's Roles are for its own namespace, as for leader election or its credentials. */
    boolean keepsRolesLocal(Set<InstallMode> modes) {
        return clusterWide && !writtenForOlm && !watchesOnlyItsOwn && !modes.equals(Set.of(InstallMode.OwnNamespace));
    }
}
