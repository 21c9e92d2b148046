package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.admin.uninstall.Removal;
import dev.jolm.admin.uninstall.Uninstall;
import dev.jolm.cli.Cli;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Operator;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.yaml.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedPlayground.class)
class UninstallCommandIT {
    private final Playground box;

    UninstallCommandIT(Playground box) {
        this.box = box;
    }

    @Test
    void itRefusesWhileAnotherNamespaceDependsOnIt() {
        box.ok("install db -A");
        box.ok("install app -n shop --target-namespaces shop");

        assertThat(Playground.expect(1, box.run("uninstall db -n db --yes")).err())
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
    void whatAnotherInstallationServesIsNotTouched() {
        ApiType things = Bundles.things("shared");
        box.ok("install shared -n left --target-namespaces left");
        box.kube.create(things, things.newObject("left", "of-left"));
        Uninstall stale = Uninstall.prepare(box.kube, new Removal("left", List.of("shared"), true, true, false));
        box.ok("install shared -n right --target-namespaces right");
        box.kube.create(things, things.newObject("right", "of-right"));
        assertThatThrownBy(() -> stale.carryOut(Duration.ofMinutes(1), event -> {}))
                .hasMessageContaining("nothing was changed");
        box.annotate("left", "shared", "argocd.argoproj.io/tracking-id: left");
        assertThat(box.ok("upgrade shared -n left --to 1.x --dry-run").err()).contains("Argo CD applies");

        Cli uninstall = box.ok("uninstall shared -n left --delete-crds --yes");

        assertThat(uninstall.out()).contains("things.shared.example.com (shared in namespace right uses it)");
        assertThat(uninstall.err()).contains("Argo CD applies");
        assertThat(box.names(things, "")).containsExactly("of-right");
        assertThat(box.names(Types.CLUSTER_ROLE, "")).contains("things.shared.example.com-v1-edit");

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
        assertThat(box.names(Types.CRD, "")).doesNotContain("things.shared.example.com");
    }

    @Test
    void aStuckFinalizerKeepsTheOperator() {
        ApiType things = Bundles.things("sticky");
        box.ok("install sticky");
        ObjectNode thing = things.newObject("sticky", "held");
        thing.withArray("/metadata/finalizers").add("example.com/clean-up");
        Key held = box.kube.create(things, thing).key();
        String uninstall = "uninstall sticky -n sticky --delete-operands";

        Playground.expect(2, box.run(uninstall));
        assertThat(box.ok(uninstall + " --dry-run -o json")
                        .json()
                        .at("/goes/0/name")
                        .asText())
                .isEqualTo("held");
        assertThat(box.kube.get(things, held).orElseThrow().isDeleting()).isFalse();

        assertThat(Playground.expect(1, box.run(uninstall + " --yes --timeout 1s"))
                        .err())
                .contains("Thing sticky/held (finalizer example.com/clean-up)", "The operator was kept");
        assertThat(box.subscription("sticky", "sticky").isTrue("Ready")).isTrue();

        box.kube.patch(things, held, Yaml.object("metadata: {finalizers: null}"));
        box.ok(uninstall + " --yes");
        assertThat(box.names(Types.DEPLOYMENT, "sticky")).isEmpty();
        assertThat(box.names(Types.CRD, "")).contains("things.sticky.example.com");
    }

    @Test
    void itFinishesWhatWasInterruptedAndLeavesAGroupThatItDidNotMake() {
        box.ok("install halted -n operators");
        box.awaitThat(() -> box.names(Operator.TYPE, "").contains("halted.operators"));
        box.kube.delete(Subscription.TYPE, new Key("operators", "halted"));
        box.run("uninstall halte -n operators").assertRefused("did you mean");

        box.ok("uninstall halted -n operators --yes");

        assertThat(box.names(ClusterServiceVersion.TYPE, "operators")).isEmpty();
        assertThat(box.names(Operator.TYPE, "")).doesNotContain("halted.operators");
        assertThat(box.names(OperatorGroup.TYPE, "operators")).hasSize(1);
    }

    @Test
    void itRemovesUsersRolesThatWereMadeAfterTheListWasShown() throws InterruptedException {
        box.ok("install late");
        Uninstall prepared = Uninstall.prepare(box.kube, new Removal("late", List.of("late"), false, false, false));
        ObjectNode role = Labels.managed(Types.CLUSTER_ROLE.newObject("", "things.late.example.com-v2-view"));
        box.kube.create(
                Types.CLUSTER_ROLE,
                OwnerReference.plain(box.kube
                                .get(Types.CRD, Key.cluster("things.late.example.com"))
                                .orElseThrow())
                        .addTo(role));

        prepared.carryOut(Duration.ofMinutes(1), event -> {});

        assertThat(box.names(Types.CLUSTER_ROLE, "")).doesNotContain("things.late.example.com-v2-view");
    }

    @Test
    void aSubscriptionOwnsItsCsvOnlyWhileItAsksTo() {
        var csv = new Key("declared", "declared.v1.0.0");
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

        box.kube.delete(Subscription.TYPE, new Key("declared", "declared"));

        box.awaitThat(() -> !box.names(Operator.TYPE, "").contains("declared.declared"));
        assertThat(box.names(ClusterServiceVersion.TYPE, "declared")).isEmpty();
        assertThat(box.names(Types.DEPLOYMENT, "declared")).isEmpty();
    }
}
