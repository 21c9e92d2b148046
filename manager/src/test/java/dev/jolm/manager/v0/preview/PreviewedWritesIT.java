package dev.jolm.manager.v0.preview;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.ObjectChangePreview;
import dev.jolm.engine.preview.ObjectChangePreview.Action;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.manager.v0.webhook.OperatorWebhookServer;
import dev.jolm.sandbox.ManagerAuditLog;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares previews with the API server's audit log of what the manager then writes. */
@ExtendWith(ManagerExtension.class)
@ManagerExtension.WithPackageApi
class PreviewedWritesIT {
    private static final String WEBHOOKS = """
            [{type: ValidatingAdmissionWebhook, generateName: %s.example.com, deploymentName: $NS-app, containerPort: 443,
              sideEffects: None, admissionReviewVersions: [v1],
              rules: [{operations: [CREATE], apiGroups: [$NS.example.com], apiVersions: [v1], resources: [things]}]}]""";

    /** The objects that the test's previews have listed. Later upgrades record their new user on them. */
    private final Set<String> listed = new HashSet<>();

    /** The cluster's first OperatorCondition brings an admission policy, which is part of no install. */
    @BeforeEach
    void createAnOperatorCondition(Tenant earlier) {
        earlier.apply(
                OperatorCondition.TYPE.newObject(earlier.namespace(), "first").set("spec", Json.object()));
        earlier.get(ConditionOverrideAdmissionPolicy.BINDING, ConditionOverrideAdmissionPolicy.NAME);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInstallAndAnUpgradeWriteWhatWasPreviewed(boolean global, Tenant tenant, Tenant target) throws Throwable {
        TestBundle db = tenant.bundle("db", "1.0.0")
                .set(
                        "/spec/install/spec/clusterPermissions",
                        "[{serviceAccountName: $NS-db, rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]}]");
        TestBundle v1 = tenant.bundle("app", "1.0.0")
                .owns("Thing")
                .requiresPackage(db, ">=1.0.0")
                .set("/spec/webhookdefinitions", WEBHOOKS.formatted("first"));
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .owns("Thing")
                .owns("Passing")
                // Users get roles only for an API that is owned for a while.
                .set(
                        "/spec/customresourcedefinitions/owned",
                        "[{name: things.$NS.example.com, version: v1, kind: Thing}]")
                .set("/spec/webhookdefinitions", WEBHOOKS.formatted("first"))
                .ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: passing}}");
        TestBundle v3 = tenant.bundle("app", "3.0.0")
                .replaces(v2)
                .owns("Thing")
                .set("/spec/webhookdefinitions", WEBHOOKS.formatted("second"));
        TestCatalog.of(global ? tenant.group() : tenant.group(target.namespace()), db, v1, v2, v3);

        assertWritesWhatItPreviews(tenant, v1);
        assertWritesWhatItPreviews(tenant, v3);
    }

    @Test
    void soDoesAnOperatorWithAnAggregatedApi(Tenant tenant) throws Throwable {
        var server = new OperatorWebhookServer(tenant.ownNamespaceGroup(), "$NS-app");
        tenant.patch(BuiltInTypes.SERVICE, "$NS-app-service", "metadata: {labels: {olm.managed: 'true'}}");
        TestBundle app = tenant.bundle("app", "1.0.0")
                .set(
                        "/spec/apiservicedefinitions/owned",
                        "[{name: gadgets, group: api.$NS.example.com, version: v1, kind: Gadget, deploymentName: $NS-app, containerPort: %d}]"
                                .formatted(server.port()));
        TestCatalog.of(tenant, app);

        assertWritesWhatItPreviews(tenant, app, server::start);
    }

    private void assertWritesWhatItPreviews(Tenant tenant, TestBundle release) throws Throwable {
        assertWritesWhatItPreviews(tenant, release, () -> {});
    }

    private void assertWritesWhatItPreviews(Tenant tenant, TestBundle release, ThrowingRunnable startOperator)
            throws Throwable {
        ObjectNode subscription =
                PreviewIT.subscription(new ObjectKey(tenant.namespace(), "catalog"), release, release.version());
        ManagerExtension.settle();
        ChangePreview preview = PreviewIT.ask(tenant, subscription);
        assertThat(preview.problems()).isEmpty();
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();

        tenant.apply(subscription);
        startOperator.run();
        awaitReady(tenant, release);

        await().untilAsserted(() -> assertThat(written(audit, tenant, write -> write.code() == 201))
                .containsExactlyInAnyOrderElementsOf(previewed(preview, Action.Create)));
        ManagerExtension.settle();
        assertThat(written(audit, tenant, write -> write.code() == 201)).isEqualTo(previewed(preview, Action.Create));
        assertThat(written(audit, tenant, write -> write.verb().equals("delete")))
                .isSubsetOf(previewed(preview, Action.Delete));
        assertThat(written(audit, tenant, write -> true)).containsAll(previewed(preview, Action.Update));
        Stream.of(Action.values()).forEach(action -> listed.addAll(previewed(preview, action)));
        assertThat(written(
                        audit,
                        tenant,
                        write -> !write.resource().matches("(.*/status|namespaces|operatorgroups|subscriptions)")))
                .isSubsetOf(listed);
        preview.objects().stream()
                .filter(object ->
                        object.action() == Action.Delete && !object.namespace().equals("*"))
                .forEach(object -> await(object.toString()).until(() -> isGone(object)));
    }

    private static boolean isGone(ObjectChangePreview object) {
        ApiType type = Stream.of(
                        BuiltInTypes.CONFIG_MAP,
                        BuiltInTypes.ROLE,
                        BuiltInTypes.ROLE_BINDING,
                        BuiltInTypes.CLUSTER_ROLE,
                        BuiltInTypes.CLUSTER_ROLE_BINDING,
                        BuiltInTypes.VALIDATING_WEBHOOKS,
                        OperatorCondition.TYPE,
                        ClusterServiceVersion.TYPE)
                .filter(known -> known.kind().equals(object.kind()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("nothing of this kind is to go: " + object));
        return ManagerExtension.kube()
                .get(type, new ObjectKey(object.namespace(), object.name()))
                .isEmpty();
    }

    /** InstallPlans and the operators' own CSVs have their own parts of a preview. */
    private static Set<String> written(
            ManagerAuditLog audit, Tenant tenant, Predicate<ManagerAuditLog.Request> counts) {
        String own = tenant.namespace();
        boolean global =
                OperatorGroup.of(tenant.get(OperatorGroup.TYPE, "group").json()).isGlobal();
        Set<String> written = new TreeSet<>();
        for (ManagerAuditLog.Request write : audit.writes()) {
            boolean csv = write.resource().equals(ClusterServiceVersion.TYPE.plural());
            // The objects of earlier tests are still being removed.
            boolean ours = !write.verb().equals("delete")
                    || write.namespace().equals(own)
                    || write.name().startsWith(own + "-");
            if (ours
                    && counts.test(write)
                    && write.code() / 100 == 2
                    && !List.of("events", InstallPlan.TYPE.plural()).contains(write.resource())
                    && !(csv && write.namespace().equals(own))) {
                written.add(
                        write.resource() + " " + new ObjectKey(csv && global ? "*" : write.namespace(), write.name()));
            }
        }
        return written;
    }

    private static Set<String> previewed(ChangePreview preview, Action action) {
        return Stream.concat(
                        preview.crds().stream()
                                .filter(crd -> crd.action() == action)
                                .map(crd -> BuiltInTypes.CRD.plural() + " " + crd.name()),
                        preview.objects().stream()
                                .filter(object -> object.action() == action)
                                .map(object -> object.kind().toLowerCase(Locale.ROOT) + "s "
                                        + new ObjectKey(object.namespace(), object.name())))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
