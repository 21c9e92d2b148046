package dev.jolm.manager.v0.rbac;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.ManagerAuditLog;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(ManagerExtension.class)
class TargetRbacIT {
    @ParameterizedTest
    @CsvSource({"OwnNamespace, 0", "SingleNamespace, 1", "MultiNamespace, 1 2", "AllNamespaces, ''"})
    void anOperatorHasItsRightsAndACopyInExactlyItsTargets(InstallMode mode, String positions) {
        List<Tenant> tenants =
                Stream.generate(ManagerExtension::newTenant).limit(4).toList();
        Tenant home = tenants.get(0);
        List<Tenant> listed = positions.isEmpty()
                ? List.of()
                : Stream.of(positions.split(" "))
                        .map(position -> tenants.get(Integer.parseInt(position)))
                        .toList();
        TestBundle bundle = home.bundle("a", "1.0.0").modes(mode);
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();

        home.group(listed.stream().map(Tenant::namespace).toArray(String[]::new))
                .applyByHand(bundle);

        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        ManagerExtension.settle();
        assertThat(home.get(BuiltInTypes.DEPLOYMENT, bundle.packageName())
                        .text("/spec/template/metadata/annotations/olm.targetNamespaces"))
                .isEqualTo(listed.stream().map(Tenant::namespace).sorted().collect(joining(",")));
        for (Tenant other : tenants.subList(1, 4)) {
            boolean served = listed.isEmpty() || listed.contains(other);
            await().until(() -> mayRead(home, bundle, other) == served);
            assertThat(other.find(ClusterServiceVersion.TYPE, bundle.name()).isPresent())
                    .isEqualTo(served);
        }
        List<String> beforeRollout = audit.writes().stream()
                .takeWhile(write -> !write.resource().equals("deployments"))
                .filter(write -> write.name().equals(roleName(bundle)))
                .map(ManagerAuditLog.Request::resource)
                .toList();
        assertThat(beforeRollout)
                .filteredOn(resource -> resource.endsWith("bindings"))
                .hasSize(
                        listed.isEmpty()
                                ? 1
                                : (int) listed.stream()
                                        .filter(tenant -> tenant != home)
                                        .count());
    }

    @Test
    void rightsFollowTheGroupAsItNarrows(Tenant home, Tenant first, Tenant second) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        String role = roleName(bundle);
        home.group().applyByHand(bundle);
        assertThat(home.get(BuiltInTypes.CLUSTER_ROLE, role).text("/rules/1/resources/0"))
                .isEqualTo("namespaces");

        home.group(first.namespace(), second.namespace());
        home.awaitGone(BuiltInTypes.CLUSTER_ROLE, role);
        home.awaitGone(BuiltInTypes.CLUSTER_ROLE_BINDING, role);
        OwnerReference copy = OwnerReference.plain(first.get(ClusterServiceVersion.TYPE, bundle.name()));
        first.eventually(
                BuiltInTypes.ROLE_BINDING,
                role,
                binding -> assertThat(binding.owners()).containsExactly(copy));

        home.group(first.namespace());
        second.awaitGone(BuiltInTypes.ROLE, role);
        second.awaitGone(BuiltInTypes.ROLE_BINDING, role);

        home.delete(ClusterServiceVersion.TYPE, bundle.name());
        first.awaitGone(BuiltInTypes.ROLE, role);
    }

    @Test
    void promotedRbacFollowsItsSourceAndComesBack(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        String role = roleName(bundle);
        home.group().applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);

        String wider = "rules: [{apiGroups: [''], resources: [configmaps], verbs: [get, list]}]";
        home.patch(BuiltInTypes.ROLE, role, wider);
        ManagerExtension.settle();
        assertThat(home.get(BuiltInTypes.CLUSTER_ROLE, role).json().at("/rules/0/verbs"))
                .hasSize(1);

        home.patch(
                ClusterServiceVersion.TYPE,
                bundle.name(),
                "spec: {install: {spec: {permissions: [{serviceAccountName: $NS-a, " + wider + "}]}}}");
        home.eventually(
                BuiltInTypes.CLUSTER_ROLE,
                role,
                found -> assertThat(found.text("/rules/0/verbs/1")).isEqualTo("list"));

        home.patch(BuiltInTypes.CLUSTER_ROLE, role, "{metadata: {labels: {mine: kept}}, rules: []}");
        home.delete(BuiltInTypes.CLUSTER_ROLE_BINDING, role);
        assertThat(home.eventually(
                                BuiltInTypes.CLUSTER_ROLE,
                                role,
                                found -> assertThat(found.json().path("rules")).hasSize(2))
                        .labels())
                .containsKey("mine");
        home.get(BuiltInTypes.CLUSTER_ROLE_BINDING, role);
    }

    @Test
    void aTargetThatDoesNotExistHoldsNothingUpAndIsServedOnceItDoes(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        String later = home.namespace() + "-later";
        home.group(later).applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);

        home.apply(BuiltInTypes.NAMESPACE.newObject("", later));
        home.afterwards(() -> home.delete(BuiltInTypes.NAMESPACE, later));

        await().until(() -> ManagerExtension.kube()
                        .get(BuiltInTypes.ROLE_BINDING, new ObjectKey(later, roleName(bundle)))
                        .isPresent()
                && ManagerExtension.kube()
                        .get(ClusterServiceVersion.TYPE, new ObjectKey(later, bundle.name()))
                        .isPresent());
    }

    @Test
    void someoneElsesRoleOfTheSameNameIsLeftAlone(Tenant home, Tenant target) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        KubeObject theirs = target.apply(BuiltInTypes.ROLE.newObject(target.namespace(), roleName(bundle)));

        home.group(target.namespace()).applyByHand(bundle);

        await().until(() -> mayRead(home, bundle, target));
        assertThat(target.get(BuiltInTypes.ROLE, theirs.name()).resourceVersion())
                .isEqualTo(theirs.resourceVersion());
    }

    @Test
    void nothingIsMadeWhileTheAccountHoldsItsRightsAnyway(Tenant home, Tenant target) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        target.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: all}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: all}, roleRef: {kind: Role, name: all}, subjects: [{kind: ServiceAccount, namespace: %s, name: %s}]}
                """.formatted(home.namespace(), bundle.packageName()));
        home.group(target.namespace()).applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        assertThat(target.find(BuiltInTypes.ROLE, roleName(bundle))).isEmpty();

        target.delete(BuiltInTypes.ROLE, "all");

        target.get(BuiltInTypes.ROLE_BINDING, roleName(bundle));
    }

    @Test
    void aRefusalInATargetIsQuotedOnTheCsvUntilItEnds(Tenant home, Tenant target) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        target.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: $NS}
                spec:
                  matchConstraints: {resourceRules: [{apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], operations: [CREATE], resources: [roles]}]}
                  validations: [{expression: "request.namespace != '$NS'", message: no roles here}]
                ---
                {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny]}}
                """);
        await().untilAsserted(() -> assertThatThrownBy(() -> ManagerExtension.kube()
                        .dryRun()
                        .create(BuiltInTypes.ROLE, BuiltInTypes.ROLE.newObject(target.namespace(), "probe")))
                .hasMessageContaining("no roles here"));

        home.group(target.namespace()).applyByHand(bundle);

        home.eventually(
                ClusterServiceVersion.TYPE,
                bundle.name(),
                csv -> assertThat(csv.text("/status/message")).contains("no roles here"));
        assertThat(home.find(BuiltInTypes.DEPLOYMENT, bundle.packageName())).isEmpty();
        target.delete(ConditionOverrideAdmissionPolicy.BINDING, "$NS");
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        await().untilAsserted(() -> assertThat(home.eventReasons(bundle.name())).contains("TargetRBACFailed"));
    }

    private static String roleName(TestBundle bundle) {
        return RenderedBundle.of(bundle.manifests(), "any").bundleObjects().stream()
                .filter(object -> object.kind().equals("Role"))
                .findFirst()
                .orElseThrow()
                .name();
    }

    private static boolean mayRead(Tenant home, TestBundle bundle, Tenant target) {
        try {
            return ManagerExtension.kube()
                    .as(new ObjectKey(home.namespace(), bundle.packageName()))
                    .get(BuiltInTypes.CONFIG_MAP, new ObjectKey(target.namespace(), "absent"))
                    .isEmpty();
        } catch (ApiException e) {
            assertThat(e.isForbidden()).isTrue();
            return false;
        }
    }
}
