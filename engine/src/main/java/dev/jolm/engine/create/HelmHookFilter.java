package dev.jolm.engine.create;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.List;
import java.util.Set;

/** Sorts out a chart's hooks, which OLM does not run. */
final class HelmHookFilter {
    private static final String HOOK = "helm.sh/hook";

    private HelmHookFilter() {}

    static void apply(SourceObjects source) {
        List<KubeObject> hooks = source.where(object -> object.annotation(HOOK).isPresent());
        Set<String> needed = source.of(BuiltInTypes.DEPLOYMENT).stream()
                .flatMap(deployment -> ManifestTrees.strings(deployment.json().at(ManifestTrees.POD)).values().stream())
                .collect(toSet());
        Set<String> hookAccounts = hooks.stream()
                .filter(hook -> BuiltInTypes.SERVICE_ACCOUNT.matches(hook.gvk()) && !needed.contains(hook.name()))
                .map(KubeObject::name)
                .collect(toSet());
        for (KubeObject hook : hooks) {
            String events = hook.annotation(HOOK).orElseThrow();
            String described = "is a Helm hook (" + events + ")";
            if (!events.contains("install") && !events.contains("upgrade")) {
                source.take(hook);
                source.report(
                        events.contains("test") || !runs(hook) ? FindingSeverity.NOTE : FindingSeverity.WARNING,
                        ObjectPattern.of(hook),
                        described + ", which OLM does not run, and is left out",
                        "");
            } else if (runs(hook) && generatesCertificates(hook)) {
                source.drop(hook, described + " that sets up a webhook's certificate, which OLM does instead");
            } else if (runs(hook)) {
                source.reject(hook, described + ", which OLM does not run", "have the operator do its work");
            } else if (servesOnly(hookAccounts, hook, source)) {
                source.drop(hook, described + " that only other hooks need, and is left out");
            } else {
                source.note(hook, described + ", and is treated as an ordinary object");
            }
        }
    }

    private static boolean runs(KubeObject hook) {
        return List.of("Job", "Pod").contains(hook.kind());
    }

    private static boolean generatesCertificates(KubeObject job) {
        return ManifestTrees.containers(job).stream()
                .anyMatch(container -> container.path("image").asText().contains("certgen"));
    }

    /** Roles are judged by their bindings, which may already be gone. */
    private static boolean servesOnly(Set<String> hookAccounts, KubeObject hook, SourceObjects source) {
        return switch (hook.kind()) {
            case "ServiceAccount" -> hookAccounts.contains(hook.name());
            case "RoleBinding", "ClusterRoleBinding" ->
                hookAccounts.containsAll(hook.json().path("subjects").findValuesAsText("name"));
            case "Role", "ClusterRole" ->
                source.where(binding -> binding.text("/roleRef/name").equals(hook.name())).stream()
                        .allMatch(binding -> binding.kind().endsWith("Binding") && servesOnly(hookAccounts, binding, source));
            default -> false;
        };
    }
}
