package dev.jolm.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.PodFailureReason;
import dev.jolm.api.v0.Subscription;
import dev.jolm.cli.CommandResult;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.engine.csv.DeploymentProblemAnnotation;
import dev.jolm.kube.ApiException;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SandboxExtension.class)
class WhyIT {
    private static final String SUCCEEDED = "phase: Succeeded, reason: InstallSucceeded";
    private static final String WAITING =
            "phase: Installing, reason: InstallWaiting, message: 'installing: waiting for deployment operator to become ready'";
    private static final String UNRESOLVED =
            "conditions: [{type: ResolutionFailed, status: 'True', reason: ConstraintsNotSatisfiable, message: 'constraints not satisfiable: %s'}]";
    private static final ApiType PACKAGE =
            ApiType.namespaced("packages.operators.coreos.com/v1", "PackageManifest", "packagemanifests");

    private final Place place = Place.prepared();

    @ParameterizedTest
    @ValueSource(strings = {"db", "etcd", "etcd.v1"})
    void aHealthyOperatorIsFoundByEachOfItsNames(String name) {
        place.install(SUCCEEDED);

        CommandResult result = place.why(name, "-o", "json");

        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        assertThat(Json.items(result.json().at("/operators/0/chain"))
                        .map(link -> link.path("kind").asText() + " "
                                + link.path("state").asText()))
                .containsExactly(
                        "Subscription OK",
                        "CatalogSource OK",
                        "OperatorGroup OK",
                        "InstallPlan OK",
                        "ClusterServiceVersion OK",
                        "Deployment OK");
    }

    @Test
    void anUnknownNameGetsTheNearest() {
        place.install(SUCCEEDED);
        place.subscribe("only-here", "", "");

        place.why("etdc").assertRefused("no Subscription, package or CSV etdc", "did you mean etcd?");
        new Place().why("only-here").assertRefused("add -n " + place.namespace);
        assertThat(new Place().why("only-here", "-A").out()).contains(place.namespace + "/only-here is not healthy");
        assertThat(new Place().why().err()).contains("No operators found");
    }

    @Test
    void aCsvWithoutASubscriptionIsFoundByItsPackage() {
        place.install(SUCCEEDED);
        place.kube.delete(Subscription.TYPE, new ObjectKey(place.namespace, "db"));
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations")
                .put(
                        Labels.PROPERTIES,
                        "{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"etcd\",\"version\":\"1.0.0\"}}]}");
        place.kube.patch(ClusterServiceVersion.TYPE, new ObjectKey(place.namespace, "etcd.v1"), patch);

        assertThat(place.why("etcd").out()).contains("etcd.v1");
    }

    @Test
    void aCatalogThatTheManagerIsLoadingIsNoFault() {
        var loading = new Place();
        loading.group("group");
        loading.put(
                CatalogSource.TYPE,
                "community",
                "{spec: {sourceType: grpc}, status: {connectionState: {lastObservedState: CONNECTING}}}");
        loading.subscribe(
                "db", "", "conditions: [{type: Ready, status: 'False', reason: WaitingForCatalog, message: loading}]");

        assertThat(loading.why("db").out()).contains("WaitingForCatalog").doesNotContain("CatalogNotReady");
    }

    @Test
    void saysWhyWorkIsDelayed() {
        var delayed = new Place();
        delayed.group("group");
        delayed.put(
                CatalogSource.TYPE,
                "community",
                "{spec: {sourceType: grpc}, status: {connectionState: {lastObservedState: CONNECTING}, conditions: [{type: ReconcileDelayed, status: 'True', reason: Queued, message: behind other catalogs, lastTransitionTime: '2030-01-01T00:00:00Z'}]}}");
        delayed.subscribe(
                "db",
                "",
                "conditions: [{type: Ready, status: 'False', reason: WaitingForCatalog, message: loading}, {type: ReconcileDelayed, status: 'True', reason: Slow, message: check the webhooks}]");

        assertThat(delayed.why("db").out()).contains("behind other catalogs", "check the webhooks");
    }

    @Test
    void aRunningOperatorsContestedObjectsAreNoted() {
        place.install(
                SUCCEEDED + ", message: 'install strategy completed with no errors; the Deployment is contested'");
        place.subscribe(
                "db",
                "",
                "currentCSV: etcd.v1, conditions: [{type: Ready, status: 'True', reason: Succeeded, message: runs}, {type: SelfHealingBlocked, status: 'True', reason: Blocked, message: the Service is contested}]");

        place.assertFails("db", "the Deployment is contested", "SelfHealingBlocked", "the Service is contested");
    }

    @Test
    void aDenialIsQuotedAndItsRoleEndsIt() {
        place.install(WAITING);
        place.crash("\u001b[2J" + denial());
        place.assertFails(
                "db",
                "Cause: MissingPermission: ServiceAccount $NS/default is not allowed to watch pods in namespace $NS",
                "  | \\u001b[2Jpods is forbidden",
                "kind: RoleBinding");

        JsonNode manifests = place.why("-o", "json").json().at("/operators/0/cause/manifests");
        place.kube.apply(BuiltInTypes.ROLE, (ObjectNode) manifests.get(0));
        place.kube.apply(BuiltInTypes.ROLE_BINDING, (ObjectNode) manifests.get(1));

        await().untilAsserted(() -> place.assertFails("db", "a permission that has since been granted"));
    }

    @Test
    void aCallerIsToldWhatTheyMayNotReadAndGetsTheRest() {
        place.install(WAITING);
        place.crash(denial());
        assertThatThrownBy(this::asViewer)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("you do not have permission to list subscriptions");

        allow("subscriptions, clusterserviceversions, deployments, replicasets, pods");
        await().ignoreException(InputException.class)
                .untilAsserted(() -> assertThat(asViewer())
                        .contains(
                                "Cause: MissingPermission",
                                "do not have permission to read CatalogSource",
                                "do not have permission to list operatorgroups",
                                "do not have permission to read the log of Pod",
                                "are not confirmed"));

        allow("subscriptions, clusterserviceversions, deployments");
        place.install("phase: Installing, message: in any words");
        var key = new ObjectKey(place.namespace, "etcd.v1");
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations")
                .put(
                        DeploymentProblemAnnotation.ANNOTATION,
                        new DeploymentProblemAnnotation(
                                        "operator",
                                        new Problem(
                                                PodFailureReason.OutOfMemory,
                                                "container manager was killed",
                                                "raise its limit"))
                                .annotationFor(
                                        ClusterServiceVersion.of(place.kube
                                                .get(ClusterServiceVersion.TYPE, key)
                                                .orElseThrow()
                                                .json()),
                                        "in any words")
                                .orElseThrow());
        place.kube.patch(ClusterServiceVersion.TYPE, key, patch);
        await().untilAsserted(() -> assertThat(asViewer())
                .contains(
                        "Cause: OutOfMemory: container manager was killed",
                        "Remedy: raise its limit",
                        "do not have permission to list pods")
                .doesNotContain("forbidden"));
    }

    @Test
    void anOlderManagerGivesThePodProblemOnTheSubscription() {
        place.install("phase: Installing, reason: InstallWaiting");
        place.subscribe(
                "db",
                "",
                "installedCSV: etcd.v1, conditions: [{type: Ready, status: 'False', reason: OutOfMemory, message: raise its limit}]");

        place.assertFails("db", "Cause: OutOfMemory: raise its limit");
    }

    @Test
    void aCatalogThatTheSubscriptionDoesNotListIsNotVisible() {
        Place other = Place.prepared();
        place.subscribe(
                "db",
                "sourceNamespace: " + other.namespace,
                "conditions: [{type: CatalogSourcesUnhealthy, status: 'True', message: in any words}]");

        place.assertFails("db", "Cause: CatalogNotVisible");
    }

    @Test
    void aMissingOrDoubledGroupIsTheCause() {
        place.plan(
                "phase: Installing, conditions: [{type: Installed, status: 'False', reason: InstallCheckFailed, message: no operator group found}]");
        place.group("second");
        place.assertFails("db", "Cause: TooManyOperatorGroups", "(group, second)");

        Stream.of("group", "second")
                .forEach(name -> place.kube.delete(OperatorGroup.TYPE, new ObjectKey(place.namespace, name)));
        place.assertFails("db", "Cause: NoOperatorGroup: namespace $NS has no OperatorGroup");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            source: comunity | CatalogNotFound: CatalogSource $NS/comunity does not exist; did you mean $NS/community?
            name: ectd | PackageNotFound: catalog $NS/community has no package ectd; did you mean etcd?
            channel: stabel | ChannelNotFound: package etcd has no channel stabel; did you mean stable?
            """)
    void aMisspellingGetsTheNearestMatch(String spec, String cause) {
        offerEtcd();
        place.subscribe("db", spec, UNRESOLVED.formatted("no operators found, subscription db exists"));

        place.assertFails("db", "Cause: " + cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bundle etcd.v1 requires an operator with package: x and with version in range: 5.1.0, subscription db exists | Remedy: add a catalog
            no operators found in package x, subscription other exists | jolm why other -n $NS
            subscription db exists, clusterserviceversion etcd.v0 exists and is not referenced by a subscription | delete csv etcd.v0
            """)
    void upstreamsResolutionFailuresGetRemedies(String message, String remedy) {
        place.subscribe("db", "", UNRESOLVED.formatted(message));

        place.assertFails("db", message, remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            phase: RequiresApproval | patch installplan install-1
            phase: Installing, message: 'error installing ServiceMonitor m: GroupVersionKind monitoring.coreos.com/v1, Kind=ServiceMonitor not found on the cluster' | Remedy: install the CRD of ServiceMonitor (monitoring.coreos.com/v1)
            phase: Failed, conditions: [{type: Installed, status: 'False', reason: InstallComponentFailed, message: 'Service is invalid'}] | delete installplan install-1
            phase: Complete | Cause: CsvMissing
            """)
    void upstreamsPlansGetRemedies(String status, String expected) {
        place.plan(status);

        place.assertFails("db", expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            phase: Pending, reason: RequirementsNotMet, requirementStatus: [{group: '', version: v1, kind: ServiceAccount, name: a, status: NotPresent, message: it does not exist}] | needs ServiceAccount a (it does not exist)
            phase: Failed, reason: UnsupportedOperatorGroup, message: OwnNamespace InstallModeType not supported | match the CSV's spec.installModes
            phase: '' | CSV etcd.v1 has no status yet
            """)
    void upstreamsCsvsGetRemedies(String status, String expected) {
        place.install(status);

        place.assertFails("etcd.v1", expected);
    }

    @Test
    void aCsvWithNoSubscriptionIsFollowedFromItsCopy() {
        place.install(SUCCEEDED);
        place.kube.delete(Subscription.TYPE, new ObjectKey(place.namespace, "db"));
        var served = new Place();
        served.put(
                ClusterServiceVersion.TYPE,
                "etcd.v1",
                "{metadata: {labels: {olm.copiedFrom: %s}}, spec: {displayName: etcd, install: {strategy: deployment}}}"
                        .formatted(place.namespace));

        assertThat(served.why("etcd.v1").out()).startsWith(place.namespace + "/etcd.v1 is healthy");
    }

    @Test
    void aPinAHoldAndARollbackAreToldOfAHealthyOperator() {
        place.install(SUCCEEDED);
        place.subscribe("db", "", """
                installedCSV: etcd.v1, conditions: [
                  {type: Ready, status: 'True'},
                  {type: Pinned, status: 'True', message: the pin includes etcd.v1},
                  {type: RolledBack, status: 'True', message: rolled back from etcd.v2},
                  {type: UpgradeHeldBack, status: 'True', message: etcd.v3 adds permissions},
                  {type: ReleaseHistory, status: 'True', message: raw data}]""");

        CommandResult result = place.why("db");

        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        assertThat(result.out())
                .contains(
                        "Note: the pin includes etcd.v1",
                        "Note: rolled back from etcd.v2",
                        "Note: etcd.v3 adds permissions")
                .doesNotContain("raw data");
    }

    @Test
    void jolmsOwnMessageStands() {
        place.subscribe(
                "db", "", "conditions: [{type: Ready, status: 'False', reason: KubernetesTooOld, message: needs 9.9}]");

        place.assertFails("db", "Cause: KubernetesTooOld: needs 9.9");
    }

    private String denial() {
        return "pods is forbidden: User \"system:serviceaccount:%s:default\" cannot watch resource \"pods\" in API group \"\" in the namespace \"%1$s\""
                .formatted(place.namespace);
    }

    private String asViewer() {
        return TroubleshootingPrinter.of(
                new OperatorTroubleshooter(place.kube.as(new ObjectKey(place.namespace, "viewer")))
                        .explain(place.namespace, "db")
                        .get(0));
    }

    private void allow(String resources) {
        place.put(
                BuiltInTypes.ROLE,
                "viewer",
                "rules: [{apiGroups: ['*'], resources: [%s], verbs: [get, list]}]".formatted(resources));
        place.put(
                BuiltInTypes.ROLE_BINDING,
                "viewer",
                "{roleRef: {kind: Role, name: viewer}, subjects: [{kind: ServiceAccount, name: viewer, namespace: $NS}]}");
    }

    /** A CRD stands in for upstream's package server. */
    private void offerEtcd() {
        place.put(BuiltInTypes.CRD, "packagemanifests.packages.operators.coreos.com", """
                spec:
                  group: packages.operators.coreos.com
                  scope: Namespaced
                  names: {kind: PackageManifest, plural: packagemanifests}
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
                """);
        await().ignoreException(ApiException.class)
                .untilAsserted(
                        () -> place.put(
                                PACKAGE,
                                "etcd",
                                "status: {catalogSource: community, catalogSourceNamespace: $NS, channels: [{name: alpha}, {name: stable}]}"));
    }
}
