package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import dev.jolm.engine.resolve.VisibleCatalog;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a failure says, and that it stays with the Subscription concerned. */
class FailureTest {
    private static final ObjectKey OTHER = new ObjectKey("olm", "other");

    private final Spec etcd1 = release("etcd1").provides("G");
    private final Scene scene =
            new Scene().offer(etcd1, release("etcd2").in("fast"), release("b1")).subscribe("b");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spec/name            | ectd    | catalog olm/main has no package ectd. Did you mean etcd? Fix spec.name
            spec/name            | kafka   | catalog olm/main has no package kafka. Fix spec.name
            spec/channel         | Stabel  | package etcd in catalog olm/main has no channel Stabel. Did you mean stable? Set spec.channel to one of: stable (the default), fast.
            spec/source          | mian    | CatalogSource olm/mian does not exist, or is not visible from namespace team. Did you mean olm/main?
            spec/sourceNamespace | market  | CatalogSource market/main does not exist, or is not visible from namespace team. Did you mean olm/main?
            spec/source          | central | CatalogSource olm/central does not exist, or is not visible from namespace team. Package etcd is in catalog olm/main.
            spec/startingCSV     | etcd.1  | startingCSV etcd.1 is not in channel stable of package etcd in catalog olm/main. Did you mean etcd1?
            spec/startingCSV     | v1.0.0  | startingCSV v1.0.0 is not in channel stable of package etcd in catalog olm/main. Did you mean etcd1?
            spec/startingCSV     | etcd2   | startingCSV etcd2 is not in channel stable of package etcd in catalog olm/main. It is in channel fast.
            """)
    void aWrongNameGetsTheLikeliestCorrection(String field, String value, String message) {
        assertThat(scene.subscribe("etcd", field, value).unsatisfiable("etcd")).startsWith(message);
        assertThat(scene.installs("b")).containsExactly("b1");
    }

    @Test
    void anEmptyCatalogIsToldFromAMissingPackage() {
        assertThat(scene.offer(OTHER, 0)
                        .subscribe("etcd", "spec/source", "other")
                        .unsatisfiable("etcd"))
                .contains("catalog olm/other is empty", "Package etcd is in catalog olm/main");
    }

    @Test
    void aRemovedCatalogLeavesTheOperatorAndItsFailureClears() {
        scene.running(etcd1, "spec/source", "other").offer(release("b1").requiresApi("G"));
        assertThat(scene.unsatisfiable("etcd")).contains("olm/other does not exist");
        assertThat(scene.installedCsv("etcd")).isEqualTo("etcd1");
        assertThat(scene.installs("b")).containsExactly("b1");
        assertThat(scene.offer(OTHER, 0, etcd1).outcome("etcd")).isInstanceOf(GroupResolutionOutcome.Solved.class);
    }

    @Test
    void aNewcomerThatConflictsFailsAlone() {
        scene.offer(
                        release("a1").provides("G"),
                        etcd1,
                        release("etcd2").replaces("etcd1").provides("G"))
                .running(etcd1)
                .subscribe("a");
        assertThat(scene.unsatisfiable("a"))
                .isEqualTo("Subscription etcd is at etcd1 and can upgrade only to etcd2."
                        + " API G.v1.example.com can have only one provider, but is provided by a1, etcd2."
                        + " Change this Subscription or Subscription etcd so that they are compatible, or remove one.");
        assertThat(scene.installs("etcd")).containsExactly("etcd2");
    }

    @Test
    void ofTwoNewcomersTheEarlierStands() {
        scene.offer(release("a1").provides("G"), etcd1)
                .subscribe("a", "metadata/creationTimestamp", "2026-01-02T00:00:00Z")
                .subscribe("etcd", "metadata/creationTimestamp", "2026-01-01T00:00:00Z");
        assertThat(scene.installs("etcd")).containsExactly("etcd1");
        assertThat(scene.unsatisfiable("a")).contains("Subscription etcd requests etcd1");
    }

    @Test
    void aMistypedSecondSubscriptionDoesNotPinTheOperator() {
        scene.offer(etcd1, release("etcd2").replaces("etcd1"))
                .running(etcd1)
                .subscribe("again", "spec/name", "etcd", "spec/channel", "typo");
        assertThat(scene.installs("etcd")).containsExactly("etcd2");
    }

    @Test
    void aCsvWithNoSubscriptionIsNamedWithTheWayOut() {
        scene.offer(
                        release("b1").requires("etcd", ">=2.0.0"),
                        etcd1,
                        release("etcd2").replaces("etcd1"))
                .csv(etcd1);
        assertThat(scene.unsatisfiable("b"))
                .contains(
                        "etcd1 is installed without a Subscription",
                        "Only one release of package etcd",
                        "Subscribe to the package of etcd1");
    }

    @Test
    void everyUnmetRequirementIsNamedAtOnce() {
        assertThat(scene.offer(release("b1").requiresApi("H").requires("etcd", ">=3.0.0"), etcd1)
                        .unsatisfiable("b"))
                .startsWith(
                        "b1 requires API H.v1.example.com, which no catalog provides."
                                + " b1 requires package etcd >=3.0.0, which no catalog provides (available: 1.0.0). Add a catalog");
    }

    @Test
    void aProviderThatIsSkippedIsToldFromOneThatIsAbsent() {
        assertThat(scene.offer(
                                release("b1").requiresApi("G"),
                                etcd1,
                                release("etcd2").skips("etcd1"))
                        .unsatisfiable("b"))
                .contains("which no catalog provides (etcd1 matches, but is skipped");
    }

    @Test
    void aLongStoryIsCutWhereItRepeatsItself() {
        List<Spec> releases = new ArrayList<>(List.of(release("etcd99").replaces("etcd30")));
        for (int i = 1; i <= 30; i++) {
            releases.add(release("etcd" + i).replaces("etcd" + (i - 1)));
            releases.add(release("c" + i).replaces("c" + (i - 1)).requires("etcd", i + ".0.0"));
        }
        releases.add(release("b1").requires("c", ">=1.0.0"));
        assertThat(scene.offer(releases.toArray(Spec[]::new))
                        .csv(release("etcd99"))
                        .unsatisfiable("b"))
                .contains(
                        "b1 requires package c",
                        "c30 requires package etcd 30.0.0",
                        "etcd99 is installed",
                        "Only one release of package etcd",
                        "omitted: 28.")
                .hasSizeLessThan(500);
    }

    @Test
    void aPackageWhoseSubscriptionIsBrokenIsNotInstalledBehindItsBack() {
        scene.offer(release("b1").requiresApi("G"), etcd1).subscribe("etcd", "spec/channel", "typo");
        assertThat(scene.unsatisfiable("b"))
                .contains("Subscription etcd, which controls package etcd, cannot be resolved");
    }

    @Test
    void aMalformedChannelCostsOnlyThoseThatNeedIt() {
        scene.offer(
                        etcd1,
                        release("etcd2").provides("G"),
                        release("b1"),
                        release("c1").requiresApi("G"))
                .subscribe("c");
        assertThat(scene.unsatisfiable("c")).contains("in package etcd, channel stable has 2 heads");
        assertThat(scene.subscribe("etcd").prevented("etcd").message()).contains("package etcd", "has 2 heads");
        assertThat(scene.installs("b")).containsExactly("b1");
    }

    @Test
    void aMalformedAnnotationCostsOnlyItsSubscriptionAndANewReleaseMendsIt() {
        scene.running(etcd1).csv(etcd1, "metadata/annotations/operatorframework.io~1properties", "{oops");
        assertThat(scene.prevented("etcd").message()).contains("etcd1", Labels.PROPERTIES, "not valid JSON");
        assertThat(scene.installs("b")).containsExactly("b1");
        assertThat(scene.offer(etcd1, release("etcd2").replaces("etcd1")).installs("etcd"))
                .containsExactly("etcd2");
    }

    @Test
    void troubleAmongCsvsWithNoSubscriptionStopsNobody() {
        scene.csv(release("x1").provides("H").requiresApi("Missing").requiresApi("G"))
                .csv(release("y1").provides("H"));
        assertThat(scene.installs("b")).containsExactly("b1");
        assertThat(scene.groups()).containsExactly(List.of("b"));
    }

    @Test
    void aDependencyWaitsForAnUnreadableCatalogOfHigherPriority() {
        var trusted = new ObjectKey("olm", "trusted");
        scene.offer(
                        release("a1").requiresApi("G"),
                        release("b1").requiresApi("H"),
                        release("h1").provides("H"))
                .offer(OTHER, 0, release("g1").provides("G"))
                .subscribe("a")
                .subscribe("b");
        scene.catalogs.put(trusted, VisibleCatalog.unavailable(trusted, 10, "connection refused"));

        assertThat(scene.prevented("a").awaited()).containsExactly(trusted);
        assertThat(scene.installs("b")).containsExactly("h1", "b1");
        assertThat(scene.unreadable(trusted).installs("a")).containsExactly("g1", "a1");
    }

    @Test
    void anUnreadableCatalogStopsOnlyWhatCouldDependOnIt() {
        Spec d1 = release("d1");
        scene.offer(
                        etcd1,
                        release("b1").requiresApi("G"),
                        release("c1"),
                        release("c2").replaces("c1").requiresApi("H"),
                        d1,
                        release("d2").replaces("d1").requiresApi("H"))
                .unreadable(OTHER)
                .subscribe("a", "spec/source", "other")
                .subscribe("c")
                .running(d1);
        assertThat(scene.installs("b")).containsExactly("etcd1", "b1");
        for (String waiting : List.of("a", "c")) {
            assertThat(scene.prevented(waiting).message())
                    .contains("Catalog olm/other cannot be read: connection refused.");
            assertThat(scene.prevented(waiting).awaited()).containsExactly(OTHER);
        }
        assertThat(scene.installs("d")).isEmpty();
        assertThat(scene.note("d", UpgradeHeldBackNote.Reason.RequirementNotMet))
                .contains("olm/other cannot be read");
    }

    /** Twelve pigeons in eleven holes, which takes a SAT solver exponential time to refute. */
    @Test
    void aProblemTooHardToSolveFailsAlone() {
        Spec a1 = release("a1");
        List<Spec> releases = new ArrayList<>(List.of(a1, release("b1")));
        for (char pigeon = 'a'; pigeon < 'a' + 12; pigeon++) {
            a1.requires("p" + pigeon, ">0.0.0");
            for (int hole = 1; hole <= 11; hole++) {
                releases.add(release("p" + pigeon + hole)
                        .replaces("p" + pigeon + (hole - 1))
                        .provides("Hole" + hole));
            }
        }
        List<ResolvedSubscriptionGroup> resolution =
                scene.offer(releases.toArray(Spec[]::new)).subscribe("a").resolve();
        assertThat(((GroupResolutionOutcome.Failed)
                                Scene.groupOf(resolution, "a").outcome())
                        .message())
                .contains("too complex");
        assertThat(Scene.groupOf(resolution, "b").outcome()).isInstanceOf(GroupResolutionOutcome.Solved.class);
    }
}
