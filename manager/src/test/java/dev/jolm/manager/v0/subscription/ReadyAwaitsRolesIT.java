package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.ManagerExtension.kube;
import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.engine.health.OperatorHealthStatus;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
@SuppressWarnings("try")
class ReadyAwaitsRolesIT {
    private volatile Duration clockOffset = Duration.ZERO;

    @Test
    void usersHaveTheirRolesAtTheFirstReadyOfAnInstallAndOfAnUpgrade(Tenant home) {
        TestBundle first = home.bundle("a", "1.0.0").owns("Widget");
        TestBundle second =
                home.bundle("a", "2.0.0").replaces(first).owns("Widget").owns("Gadget");
        Map<String, String> kinds = Map.of(first.name(), "Widget", second.name(), "Gadget");
        Stream.of("admin", "edit", "view").forEach(role -> bind(home, role, role));
        bind(home, "group", "olm.og.group.edit-" + Hashes.sha224Base62(home.namespace() + "/group/edit"));
        TestCatalog catalog = TestCatalog.of(home.ownNamespaceGroup(), first);
        Map<String, List<Boolean>> allowed = new ConcurrentHashMap<>();

        try (ListWatcher watch = kube().watch(Subscription.TYPE, ListOptions.in(home.namespace()), found -> {
            if (found.isTrue("Ready")) {
                allowed.computeIfAbsent(found.text("/status/installedCSV"), csv -> {
                    String plural = second.api(kinds.get(csv)).plural();
                    return List.of(
                            may(home, "admin", "deletecollection", plural),
                            may(home, "edit", "create", plural),
                            may(home, "view", "list", plural),
                            may(home, "group", "create", plural),
                            may(home, "view", "create", plural));
                });
            }
        })) {
            await().until(watch.listed()::isDone);
            catalog.subscribe(first);
            await().until(() -> allowed.containsKey(first.name()));
            catalog.publish(first, second);
            await().until(() -> allowed.containsKey(second.name()));
        }

        assertThat(allowed.values()).containsOnly(List.of(true, true, true, true, false));
    }

    @Test
    void readySaysWhichRoleItAwaitsAndGivesUpAfterAMinute(Tenant home) {
        restartWithMovableClock();
        TestBundle bundle = home.bundle("a", "1.0.0").owns("Widget");
        String role = bundle.crdName("Widget") + "-v1-edit";
        blockRole(home, role);
        TestCatalog.of(home.ownNamespaceGroup(), bundle).subscribe(bundle);

        Subscription waiting = awaitCondition(
                home, bundle, "Ready", "False/Installing", "ClusterRole " + role + " has not been written yet");
        ClusterServiceVersion csv = home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        assertThat(OperatorHealth.of(Optional.of(waiting), Optional.of(List.of(csv)))
                        .status())
                .isEqualTo(OperatorHealthStatus.Installing);

        clockOffset = Duration.ofMinutes(1);
        annotate(home, bundle, "example.com/wake", "1");
        awaitReady(home, bundle);
        awaitCondition(home, bundle, "UserRolesMissing", "True/TimedOut", role);

        releaseRole(home, role);
        awaitNoCondition(home, bundle, "UserRolesMissing");
    }

    @Test
    void aReadyOperatorStaysReadyThroughARestartAndAnotherInstallInItsGroup(Tenant home) {
        TestBundle running = home.bundle("a", "1.0.0").owns("Widget");
        TestBundle added = home.bundle("b", "1.0.0").owns("Gadget");
        TestCatalog catalog = TestCatalog.of(home.ownNamespaceGroup(), running, added);
        catalog.subscribe(running);
        awaitReady(home, running);
        List<KubeObject> seen = new CopyOnWriteArrayList<>();

        try (ListWatcher watch = kube().watch(Subscription.TYPE, ListOptions.in(home.namespace()), seen::add)) {
            await().until(watch.listed()::isDone);
            blockRole(home, running.crdName("Widget") + "-v1-edit");
            ManagerExtension.restart();
            catalog.subscribe(added);
            awaitReady(home, added);
            await().until(() ->
                    seen.stream().anyMatch(one -> one.name().equals(added.packageName()) && one.isTrue("Ready")));
        }

        assertThat(seen)
                .filteredOn(one -> one.name().equals(running.packageName()))
                .isNotEmpty()
                .allSatisfy(one -> assertThat(one.isTrue("Ready"))
                        .as("%s", one.rawCondition("Ready"))
                        .isTrue());
    }

    /** Leaves a role of this name terminating. */
    private static void blockRole(Tenant home, String role) {
        home.apply(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s, finalizers: [example.com/hold]}}"
                        .formatted(role));
        home.delete(BuiltInTypes.CLUSTER_ROLE, role);
        home.afterwards(() -> releaseRole(home, role));
    }

    private static void releaseRole(Tenant home, String role) {
        home.find(BuiltInTypes.CLUSTER_ROLE, role)
                .filter(KubeObject::isDeleting)
                .ifPresent(found -> home.patch(BuiltInTypes.CLUSTER_ROLE, role, "metadata: {finalizers: null}"));
    }

    private static void bind(Tenant home, String user, String role) {
        home.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: %s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}
                subjects: [{kind: User, name: %1$s}]
                """.formatted(user, role));
    }

    private static boolean may(Tenant home, String user, String verb, String plural) {
        return kube().create(
                        BuiltInTypes.ACCESS_REVIEW, Yaml.object("""
                        apiVersion: authorization.k8s.io/v1
                        kind: SubjectAccessReview
                        spec: {user: %s, resourceAttributes: {verb: %s, resource: %s, namespace: %s, group: %4$s.example.com}}
                        """.formatted(user, verb, plural, home.namespace())))
                .json()
                .at("/status/allowed")
                .asBoolean();
    }

    private void restartWithMovableClock() {
        ManagerSettings usual = ManagerExtension.settings();
        var clock = new Clock() {
            @Override
            public Instant instant() {
                return Instant.now().plus(clockOffset);
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                throw new UnsupportedOperationException();
            }
        };
        ManagerExtension.restart(new ManagerSettings(
                usual.namespace(),
                usual.healthAddress(),
                false,
                usual.protectedCopyNamespaces(),
                usual.registries(),
                clock));
    }
}
