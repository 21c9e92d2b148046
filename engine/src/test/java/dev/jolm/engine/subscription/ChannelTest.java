package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.engine.resolve.BundleId;
import dev.jolm.engine.resolve.DeprecationNotice;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import dev.jolm.engine.resolve.VisibleCatalog;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Which release of its channel a Subscription takes. */
class ChannelTest {
    private final Spec a1 = release("a1");
    private final Spec a2 = release("a2").replaces("a1");
    private final Spec a3 = release("a3").replaces("a2");
    private final Scene scene = new Scene();

    @Test
    void aNewSubscriptionTakesTheHead() {
        assertThat(scene.offer(a1, a2, a3).subscribe("a").choices("a"))
                .singleElement()
                .satisfies(choice -> {
                    assertThat(choice.id()).isEqualTo(new BundleId(Scene.MAIN, "a", "a3"));
                    assertThat(choice.channel()).isEqualTo("stable");
                    assertThat(choice.replaces()).isEqualTo("a2");
                    assertThat(choice.requirements()).containsExactly("a");
                });
        assertThat(scene.notes("a")).isEmpty();
    }

    @Test
    void fromStartingCsvItClimbsOneHopAtATime() {
        scene.offer(a1, a2, a3).subscribe("a", "spec/startingCSV", "a1");
        for (Spec next : List.of(a1, a2, a3)) {
            assertThat(scene.installs("a")).containsExactly(next.name);
            scene.csvs.clear();
            scene.running(next, "spec/startingCSV", "a1");
        }
        assertThat(scene.installs("a")).isEmpty();
        assertThat(scene.notes("a")).isEmpty();
    }

    @Test
    void aSkipRangeJumpsAndTheJumpIsWrittenAsReplaces() {
        scene.offer(a1, a2, a3.skipRange("<3.0.0")).running(a1);
        assertThat(scene.installs("a")).containsExactly("a3");
        assertThat(scene.choices("a").get(0).replaces()).isEqualTo("a1");
    }

    @Test
    void aSkippedReleaseIsTakenOnlyByStartingCsv() {
        Spec[] channel = {a1, a2, release("a3").replaces("a1").skips("a2")};
        assertThat(new Scene().offer(channel).running(a1).installs("a")).containsExactly("a3");
        assertThat(new Scene().offer(channel).running(a2).installs("a")).containsExactly("a3");
        assertThat(new Scene()
                        .offer(channel)
                        .subscribe("a", "spec/startingCSV", "a2")
                        .installs("a"))
                .containsExactly("a2");
        channel[2].requiresApi("Missing");
        assertThat(new Scene().offer(channel).subscribe("a").installs("a")).containsExactly("a1");
    }

    @Test
    void orderComesFromEdgesNotFromVersions() {
        assertThat(scene.offer(release("a9"), release("a2").replaces("a9"))
                        .subscribe("a")
                        .installs("a"))
                .containsExactly("a2");
    }

    @Test
    void anOpenSkipRangeDoesNotLeadBackwards() {
        assertThat(scene.offer(a1, a2.skipRange(">=1.0.0"), a3.skipRange(">=1.0.0"))
                        .running(a3)
                        .installs("a"))
                .isEmpty();
    }

    @Test
    void aHeadBehindASkippedReleaseIsReportedAsUnreachable() {
        scene.offer(a1, release("a2").skips("a1"), release("a3").skips("a2")).running(a1);
        assertThat(scene.installs("a")).isEmpty();
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.HeadUnreachable))
                .startsWith(
                        "a3, the head of channel stable, cannot be reached from a1: a2 could replace it, but is skipped by a3.");
    }

    @Test
    void afterAChangeOfChannelWithNoEdgeItStays() {
        scene.offer(a1, release("a5").in("fast").skipRange("~1")).running(a1, "spec/channel", "fast");
        assertThat(scene.installs("a")).isEmpty();
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.HeadUnreachable))
                .contains("no entry replaces or skips it", "skipRange is ignored");
    }

    @Test
    void withNoChannelItKeepsToTheDefault() {
        Spec[] releases = {a1.in("stable", "alpha"), a2.in("alpha")};
        assertThat(new Scene()
                        .offer(releases)
                        .subscribe("a", "spec/channel", "")
                        .installs("a"))
                .containsExactly("a1");
        assertThat(new Scene().offer(releases).running(a1, "spec/channel", "").installs("a"))
                .isEmpty();
    }

    @Test
    void withNoChannelAReleaseOutsideTheDefaultFollowsItsOwn() {
        scene.offer(a1.in("old"), a2.in("old"), release("a7"));
        assertThat(scene.subscribe("a", "spec/channel", "", "spec/startingCSV", "a1")
                        .choices("a")
                        .get(0)
                        .channel())
                .isEqualTo("old");
        assertThat(scene.running(a1, "spec/channel", "").installs("a")).containsExactly("a2");
    }

    @Test
    void anEdgeMayComeFromARenamedPackage() {
        scene.offer(release("b2").replaces("a1")).running(a1, "spec/name", "b");
        assertThat(scene.choices("a")).extracting(SelectedBundle::replaces).containsExactly("a1");
    }

    @Test
    void aWithdrawnReleaseIsNeitherTakenNorKept() {
        a2.with(BundleProperty.DEPRECATED, "{}");
        assertThat(scene.offer(a1, a2).subscribe("a").installs("a")).containsExactly("a1");
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.DeprecatedRelease))
                .contains("a2 is withdrawn");
        assertThat(scene.running(a2).unsatisfiable("a")).contains("The installed a2 is withdrawn");
        assertThat(scene.offer(a1, a2, a3).installs("a")).containsExactly("a3");
    }

    @Test
    void deprecationNoticesConcernWhatIsInstalledAndDoNotAffectTheChoice() {
        Bundle plain = a1.bundle();
        Bundle bundle =
                new Bundle("a1", "a", plain.version(), "", plain.properties(), null, "has a bug", plain.details());
        Channel channel = new Channel("stable", List.of(new Channel.Entry("a1", "", List.of(), "")), "use fast");
        CatalogPackage found = new CatalogPackage(
                "a",
                "stable",
                new TreeMap<>(Map.of("stable", channel)),
                Map.of("a1", bundle),
                "use b",
                () -> CatalogPackage.Display.NONE);
        scene.catalogs.put(Scene.MAIN, VisibleCatalog.of(Scene.MAIN, 0, Catalog.of(List.of(found))));

        assertThat(scene.subscribe("a").installs("a")).containsExactly("a1");
        assertThat(scene.resolved("a").deprecations()).isEmpty();
        assertThat(scene.running(a1).resolved("a").deprecations())
                .containsExactly(
                        new DeprecationNotice(DeprecationNotice.Type.PackageDeprecated, "olm.package/a: use b"),
                        new DeprecationNotice(DeprecationNotice.Type.ChannelDeprecated, "olm.channel/stable: use fast"),
                        new DeprecationNotice(DeprecationNotice.Type.BundleDeprecated, "olm.bundle/a1: has a bug"));
        assertThat(scene.running(a1, "spec/channel", "").resolved("a").deprecations())
                .extracting(DeprecationNotice::type)
                .containsExactly(DeprecationNotice.Type.PackageDeprecated, DeprecationNotice.Type.BundleDeprecated);
    }
}
