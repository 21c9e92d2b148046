package dev.jolm.engine.create;

import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import java.util.List;
import java.util.Optional;

/**
 * What one binding lets the operator's ServiceAccounts do.
 *
 * @param role the source's role that it binds, if there is one
 * @param accounts those of its subjects that are in the operator's namespace
 * @param clusterWide whether the rules apply in every namespace
 */
record RoleGrant(
        KubeObject binding,
        Optional<KubeObject> role,
        List<String> accounts,
        List<PolicyRule> rules,
        boolean clusterWide) {

    /** Whether it lets the operator watch one of these CRDs' resources. */
    boolean watchesAny(List<Crd> crds) {
        return crds.stream()
                .anyMatch(crd -> PolicyRuleCoverage.covers(
                        rules, RbacObjectHelpers.rule(List.of("watch"), crd.group(), crd.text("/spec/names/plural"))));
    }
}
