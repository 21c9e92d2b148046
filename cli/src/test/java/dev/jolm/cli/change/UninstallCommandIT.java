package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.client.uninstall.UninstallPlan;
import dev.jolm.client.uninstall.UninstallRequest;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxProcessExtension.class)
class UninstallCommandIT {
    private final SandboxProcess box;

    UninstallCommandIT(SandboxProcess box) {
        this.box = box;
    }

    @Test
    void itRefusesWhileAnotherNamespaceDependsOnIt() {
        box.ok("install db -A");
        box.ok("install app -n shop --target-namespaces shop");

        assertThat(SandboxProcess.expect(1, box.run("uninstall db -n db --yes")).err())
                .contains("app in namespace shop needs db");

        box.ok("uninstall app -n shop --prune --delete-crds --yes");
        assertThat(box.names(ClusterServiceVersion.TYPE, "db")).containsExactly("db.v1.0.0");
        box.ok("uninstall db.v1.0.0 -n db --delete-crds --yes");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(box.inventory())
                        // Operators that other tests leave running have copies of their CSVs in every namespace.
                        .filteredOn(object -> !object.matches("ClusterServiceVersion (db|shop)/(?!(db|app)\\.).*"))
                        .filteredOn(object -> object.matches(".*\\b(db|app|shop)\\b.*"))
                        .as("what outlived the uninstalls")
                        .containsExactly("Namespace db", "Namespace shop"));
    }

    @Test
    void itNamesADependencyThatAnotherOperatorStillNeeds() {
        box.ok("install first -n pair --target-namespaces pair");
        box.ok("install second -n pair --target-namespaces pair");

        assertThat(box.ok("uninstall first -n pair --prune --yes").out()).contains("second in namespace pair uses it");
        assertThat(box.names(ClusterServiceVersion.TYPE, "pair")).contains("base.v1.0.0");
    }

    @Test
    void whatAnotherInstallationServesIsNotTouched() {
        ApiType things = Bundles.things("shared");
        box.ok("install shared -n left --target-namespaces left");
        box.kube.create(things, things.newObject("left", "of-left"));
        UninstallPlan stale =
                UninstallPlan.prepare(box.kube, new UninstallRequest("left", List.of("shared"), true, true, false));
        box.ok("install shared -n right --target-namespaces right");
        box.kube.create(things, things.newObject("right", "of-right"));
        assertThatThrownBy(() -> stale.execute(Duration.ofMinutes(1), event -> {}))
                .hasMessageContaining("nothing was changed");
        box.annotate("left", "shared", "argocd.argoproj.io/tracking-id: left");
        assertThat(box.ok("upgrade shared -n left --to 1.x --dry-run").err()).contains("Argo CD manages");

        CommandResult uninstall = box.ok("uninstall shared -n left --delete-crds --yes");

        assertThat(uninstall.out()).contains("things.shared.example.com (shared in namespace right uses it)");
        assertThat(uninstall.err()).contains("Argo CD manages");
        assertThat(box.names(things, "")).containsExactly("of-right");
        assertThat(box.names(BuiltInTypes.CLUSTER_ROLE, "")).contains("things.shared.example.com-v1-edit");

        box.ok("uninstall shared -n right --yes");
        assertThat(box.names(things, "")).containsExactly("of-right");
        assertThat(box.ok("uninstall shared -n right -o json")
                        .json()
                        .path("result")
                        .asText())
                .isEqualTo("Unchanged");
        box.kube.create(things, things.newObject("left", "of-another"));
        box.ok("uninstall shared -n right --delete-operands --yes");
        assertThat(box.names(things, "")).containsExactly("of-another");
        box.ok("uninstall shared -n right --delete-crds --yes");
        assertThat(box.names(BuiltInTypes.CRD, "")).doesNotContain("things.shared.example.com");
    }

    @Test
    void aCopyThatAnotherNamespaceHoldsKeepsNothingElse() {
        box.kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", "holder"));
        box.ok("install copied -A");
        var copy = new ObjectKey("holder", "copied.v1.0.0");
        box.awaitThat(() -> box.kube.get(ClusterServiceVersion.TYPE, copy).isPresent());
        box.kube.patch(ClusterServiceVersion.TYPE, copy, Yaml.object("metadata: {finalizers: [example.com/hold]}"));

        assertThat(SandboxProcess.expect(1, box.run("uninstall copied -n copied --yes --timeout 8s"))
                        .err())
                .contains("ClusterServiceVersion holder/copied.v1.0.0", "Everything else is uninstalled");

        assertThat(box.names(OperatorGroup.TYPE, "copied")).isEmpty();
        box.kube.patch(ClusterServiceVersion.TYPE, copy, Yaml.object("metadata: {finalizers: null}"));
    }

    @Test
    void aStuckFinalizerKeepsTheOperator() {
        ApiType things = Bundles.things("sticky");
        box.ok("install sticky");
        ObjectNode thing = things.newObject("sticky", "held");
        thing.withArray("/metadata/finalizers").add("example.com/clean-up");
        ObjectKey held = box.kube.create(things, thing).key();
        String uninstall = "uninstall sticky -n sticky --delete-operands";

        SandboxProcess.expect(2, box.run(uninstall));
        assertThat(box.ok(uninstall + " --dry-run -o json")
                        .json()
                        .at("/goes/0/name")
                        .asText())
                .isEqualTo("held");
        assertThat(box.kube.get(things, held).orElseThrow().isDeleting()).isFalse();

        assertThat(SandboxProcess.expect(1, box.run(uninstall + " --yes --timeout 1s"))
                        .err())
                .contains("Thing sticky/held (finalizer example.com/clean-up)", "The operator was kept");
        assertThat(box.subscription("sticky", "sticky").isTrue("Ready")).isTrue();

        box.kube.patch(things, held, Yaml.object("metadata: {finalizers: null}"));
        box.ok(uninstall + " --yes");
        assertThat(box.names(BuiltInTypes.DEPLOYMENT, "sticky")).isEmpty();
        assertThat(box.names(BuiltInTypes.CRD, "")).contains("things.sticky.example.com");
    }

    @Test
    void itFinishesWhatWasInterruptedAndLeavesAGroupThatItDidNotMake() {
        box.ok("install halted -n operators");
        box.awaitThat(() -> box.names(Operator.TYPE, "").contains("halted.operators"));
        box.kube.delete(Subscription.TYPE, new ObjectKey("operators", "halted"));
        box.run("uninstall halte -n operators").assertRefused("did you mean");

        box.ok("uninstall halted -n operators --yes");

        assertThat(box.names(ClusterServiceVersion.TYPE, "operators")).isEmpty();
        assertThat(box.names(Operator.TYPE, "")).doesNotContain("halted.operators");
        assertThat(box.names(OperatorGroup.TYPE, "operators")).hasSize(1);
    }

    @Test
    void itRemovesUsersRolesThatWereMadeAfterTheListWasShown() throws InterruptedException {
        box.ok("install late");
        UninstallPlan prepared =
                UninstallPlan.prepare(box.kube, new UninstallRequest("late", List.of("late"), false, false, false));
        ObjectNode role = Labels.managed(BuiltInTypes.CLUSTER_ROLE.newObject("", "things.late.example.com-v2-view"));
        box.kube.create(
                BuiltInTypes.CLUSTER_ROLE,
                OwnerReference.plain(box.kube
                                .get(BuiltInTypes.CRD, ObjectKey.cluster("things.late.example.com"))
                                .orElseThrow())
                        .addTo(role));

        prepared.execute(Duration.ofMinutes(1), event -> {});

        assertThat(box.names(BuiltInTypes.CLUSTER_ROLE, "")).doesNotContain("things.late.example.com-v2-view");
    }

    @Test
    void aSubscriptionOwnsItsCsvOnlyWhileItAsksTo() {
        var csv = new ObjectKey("declared", "declared.v1.0.0");
        BooleanSupplier owned = () -> !box.kube
                .get(ClusterServiceVersion.TYPE, csv)
                .orElseThrow()
                .owners()
                .isEmpty();
        box.ok("install declared --uninstall-on-delete");
        box.awaitThat(owned::getAsBoolean);
        box.annotate("declared", "declared", "jolm.dev/on-delete: null");
        box.awaitThat(() -> !owned.getAsBoolean());
        box.annotate("declared", "declared", "jolm.dev/on-delete: uninstall");
        box.awaitThat(() -> owned.getAsBoolean() && box.names(Operator.TYPE, "").contains("declared.declared"));
        assertThat(box.subscription("declared", "declared").finalizers()).isEmpty();

        box.kube.delete(Subscription.TYPE, new ObjectKey("declared", "declared"));

        box.awaitThat(() -> !box.names(Operator.TYPE, "").contains("declared.declared"));
        assertThat(box.names(ClusterServiceVersion.TYPE, "declared")).isEmpty();
        assertThat(box.names(BuiltInTypes.DEPLOYMENT, "declared")).isEmpty();
    }
}
