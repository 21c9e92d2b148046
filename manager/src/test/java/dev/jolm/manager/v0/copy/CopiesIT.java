package dev.jolm.manager.v0.copy;

import static dev.jolm.api.v0.ClusterServiceVersion.TYPE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.ManagerAuditLog;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class CopiesIT {
    @Test
    void aCopyCostsTwoWritesAndARestartNone(Tenant home, Tenant other) {
        TestBundle bundle = home.bundle("a", "1.0.0").owns("Widget").set("/spec/description", "Long");
        ManagerAuditLog install = ManagerExtension.sandbox().audit();
        home.group().applyByHand(bundle);

        assertThat(awaitCopy(other, bundle).spec().description()).isEmpty();
        awaitCopy(ManagerExtension.newTenant(), bundle);
        ManagerExtension.settle();
        assertThat(install.writesIn(other.namespace()))
                .extracting(ManagerAuditLog.Request::resource)
                .containsExactly("clusterserviceversions", "clusterserviceversions/status");

        ManagerAuditLog restart = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        ManagerExtension.settle();
        assertThat(restart.writes()).isEmpty();
        assertThat(restart.requests())
                .noneMatch(request ->
                        request.verb().equals("get") && request.resource().equals("clusterserviceversions"));
    }

    @Test
    void aLargeFanOutWritesEachCopyTwice(Tenant home) {
        List<Tenant> targets =
                Stream.generate(ManagerExtension::newTenant).limit(20).toList();
        TestBundle bundle = home.bundle("a", "1.0.0");
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();

        home.group().applyByHand(bundle);

        targets.forEach(target -> awaitCopy(target, bundle));
        ManagerExtension.settle();
        assertThat(targets)
                .allSatisfy(
                        target -> assertThat(audit.writesIn(target.namespace())).hasSize(2));
    }

    @Test
    void editsAreUndoneAndAdditionsKept(Tenant home, Tenant target) {
        TestBundle bundle = install(home, target);
        ClusterServiceVersion copy = awaitCopy(target, bundle);

        target.patch(
                TYPE,
                bundle.name(),
                "{metadata: {labels: {mine: kept}}, spec: {displayName: Edited, maturity: alpha}}");
        assertThat(target.eventually(
                                TYPE,
                                bundle.name(),
                                found -> assertThat(found.json().get("spec"))
                                        .isEqualTo(copy.json().get("spec")))
                        .labels())
                .containsKey("mine");

        ManagerExtension.kube().editStatus(TYPE, copy.key(), any -> Yaml.object("{phase: Failed, reason: Edited}"));
        awaitCopy(target, bundle);

        target.patch(TYPE, bundle.name(), "metadata: {labels: {olm.copiedFrom: null}}");
        target.eventually(
                TYPE,
                bundle.name(),
                found -> assertThat(found.label(Labels.COPIED_FROM)).contains(home.namespace()));

        target.delete(TYPE, bundle.name());
        assertThat(awaitCopy(target, bundle).uid()).isNotEqualTo(copy.uid());
        assertThat(target.list(OperatorCondition.TYPE)).isEmpty();
    }

    @Test
    void whatHappenedWhileTheManagerWasDownIsMadeGood(Tenant home, Tenant target) {
        TestBundle edited = install(home, target);
        ManagerExtension.kube()
                .editStatus(
                        TYPE,
                        awaitCopy(target, edited).key(),
                        any -> Yaml.object("{phase: Succeeded, reason: Copied}"));
        ManagerExtension.stop();
        ManagerExtension.kube()
                .replaceStatus(TYPE, target.get(TYPE, edited.name()), Yaml.object("{phase: Failed, reason: Copied}"));
        TestBundle orphan = home.bundle("gone", "1.0.0").set("/metadata/labels", "{olm.copiedFrom: $NS}");
        target.apply(orphan.manifests().csv().json());

        ManagerExtension.restart();

        awaitCopy(target, edited);
        target.awaitGone(TYPE, orphan.name());
    }

    @Test
    void copiesFollowTheOriginalIntoAGroupFailure(Tenant home, Tenant target) {
        TestBundle bundle = install(home, target);
        awaitCopy(target, bundle);

        home.patch(TYPE, bundle.name(), "spec: {displayName: Renamed}");
        home.delete(OperatorGroup.TYPE, "group");

        assertThat(target.awaitCsv(bundle.name(), CsvPhase.Failed, "Copied")
                        .spec()
                        .displayName())
                .isEqualTo("Renamed");
        home.delete(TYPE, bundle.name());
        target.awaitGone(TYPE, bundle.name());
    }

    @Test
    void anOriginalOfTheSameNameIsLeftAlone(Tenant home, Tenant target) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        target.ownNamespaceGroup().applyByHand(bundle);
        target.awaitCsv(bundle.name(), CsvPhase.Succeeded);

        install(home, target);
        ManagerExtension.settle();
        assertThat(target.awaitCsv(bundle.name(), CsvPhase.Succeeded).isCopy()).isFalse();

        target.delete(TYPE, bundle.name());
        awaitCopy(target, bundle);
    }

    @Test
    void fullCopiesRepeatTheWholeSpec(Tenant home, Tenant target) {
        TestBundle bundle = install(home, target);
        awaitCopy(target, bundle);

        ManagerExtension.restart(settings(true, Set.of()));

        JsonNode spec = home.get(TYPE, bundle.name()).json().get("spec");
        target.eventually(
                TYPE, bundle.name(), copy -> assertThat(copy.json().get("spec")).isEqualTo(spec));
    }

    @Test
    void anOlmConfigTurnsOffTheCopiesOfGlobalOperatorsOnly(Tenant global, Tenant scoped, Tenant target, Tenant spared) {
        ManagerExtension.restart(settings(false, Set.of(spared.namespace())));
        TestBundle everywhere = global.bundle("a", "1.0.0");
        global.group().applyByHand(everywhere);
        TestBundle narrow = install(scoped, target);
        awaitCopy(target, everywhere);
        global.afterwards(() -> global.delete(OlmConfig.TYPE, "cluster"));

        configure(
                global,
                true,
                "True CopiedCSVsDisabled: Copied CSVs are disabled and no unexpected copied CSVs were found for operators installed in AllNamespace mode");
        assertThat(target.find(TYPE, everywhere.name())).isEmpty();
        awaitCopy(spared, everywhere);
        awaitCopy(target, narrow);
        await().untilAsserted(
                        () -> assertThat(global.eventReasons(everywhere.name())).contains("DisabledCopiedCSVs"));

        ManagerExtension.restart(settings(false, Set.of(spared.namespace())));
        ManagerExtension.settle();
        assertThat(global.eventReasons(everywhere.name())).containsOnlyOnce("DisabledCopiedCSVs");

        configure(global, false, "False CopiedCSVsEnabled: Copied CSVs are enabled and present across the cluster");
        assertThat(target.find(TYPE, everywhere.name())).isPresent();
        assertThat(global.eventReasons(everywhere.name())).doesNotContain("DisabledCopiedCSVs");
    }

    private static void configure(Tenant admin, boolean disabled, String expected) {
        admin.apply(
                "{apiVersion: operators.coreos.com/v1, kind: OLMConfig, metadata: {name: cluster}, spec: {features: {disableCopiedCSVs: "
                        + disabled + "}}}");
        admin.eventually(
                OlmConfig.TYPE,
                "cluster",
                config -> assertThat(OlmConfig.of(config.json()).status().conditions())
                        .extracting(found -> found.status() + " " + found.reason() + ": " + found.message())
                        .containsExactly(expected));
    }

    private static ManagerSettings settings(boolean full, Set<String> spared) {
        return new ManagerSettings(
                ManagerExtension.GLOBAL_NAMESPACE,
                null,
                full,
                spared,
                ManagerExtension.settings().registries(),
                Clock.systemUTC());
    }

    private static TestBundle install(Tenant home, Tenant target) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        home.group(target.namespace()).applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        return bundle;
    }

    private static ClusterServiceVersion awaitCopy(Tenant target, TestBundle bundle) {
        return target.awaitCsv(bundle.name(), CsvPhase.Succeeded, "Copied");
    }
}
