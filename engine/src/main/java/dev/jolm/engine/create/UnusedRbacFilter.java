package dev.jolm.engine.create;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.engine.render.DeploymentRenderer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Drops the ServiceAccounts, bindings and roles that only objects which were left out needed. */
final class UnusedRbacFilter {
    private UnusedRbacFilter() {}

    static void apply(SourceObjects source) {
        Set<String> accounts = accounts(source.removed());
        accounts.removeAll(accounts(source.all()));
        accounts.remove("default");
        source.of(BuiltInTypes.SERVICE_ACCOUNT).stream()
                .filter(account -> accounts.contains(account.name()))
                .forEach(account -> drop(source, account));
        source.where(binding -> !binding.json().path("subjects").isEmpty()
                        && Json.items(binding.json().path("subjects"))
                                .allMatch(subject ->
                                        subject.path("kind").asText().equals(BuiltInTypes.SERVICE_ACCOUNT.kind())
                                                && accounts.contains(
                                                        subject.path("name").asText())))
                .forEach(binding -> drop(source, binding));
        source.where(role -> isBound(role, source.removed()) && !isBound(role, source.all()))
                .forEach(role -> drop(source, role));
    }

    private static Set<String> accounts(List<KubeObject> workloads) {
        return workloads.stream()
                .filter(workload -> !BuiltInTypes.CRD.matches(workload.gvk()))
                .flatMap(workload -> workload.json().findParents("containers").stream())
                .map(DeploymentRenderer::serviceAccountName)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static boolean isBound(KubeObject role, List<KubeObject> bindings) {
        return bindings.stream()
                .anyMatch(binding -> binding.text("/roleRef/kind").equals(role.kind())
                        && binding.text("/roleRef/name").equals(role.name())
                        && (binding.namespace().isEmpty()
                                || role.namespace().isEmpty()
                                || binding.namespace().equals(role.namespace())));
    }

    private static void drop(SourceObjects source, KubeObject object) {
        source.drop(object, "is left out with the objects that needed it");
    }
}
