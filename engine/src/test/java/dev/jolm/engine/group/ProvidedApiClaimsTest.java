package dev.jolm.engine.group;

import static dev.jolm.engine.group.Fixtures.NOW;
import static dev.jolm.engine.group.Fixtures.group;
import static dev.jolm.engine.group.Fixtures.listing;
import static dev.jolm.engine.group.Fixtures.owning;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProvidedApiClaimsTest {
    private static final String WIDGET = "Widget.v1.example.com";

    @ParameterizedTest
    @CsvSource(textBlock = """
            # static, listed, the rival lists, rival is older, refusal, listed afterwards
            false, true,  Gadget.v1, true,  '',                                          true
            false, false, Gadget.v1, true,  '',                                          true
            false, false, Widget.v1, false, InterOperatorGroupOwnerConflict,             false
            false, false, Widget.v2, false, InterOperatorGroupOwnerConflict,             false
            false, true,  Widget.v1, true,  InterOperatorGroupOwnerConflict,             false
            false, true,  Widget.v1, false, '',                                          true
            true,  true,  Gadget.v1, true,  '',                                          true
            true,  false, Gadget.v1, true,  CannotModifyStaticOperatorGroupProvidedAPIs, false
            true,  false, Widget.v1, true,  InterOperatorGroupOwnerConflict,             false
            true,  true,  Widget.v1, true,  '',                                          true
            """)
    void decidesWhoProvidesAnApi(
            boolean isStatic,
            boolean listed,
            String rivalApi,
            boolean rivalIsOlder,
            String refusal,
            boolean listedAfterwards) {
        ClusterServiceVersion csv = owning("a", "Widget.v1");
        ProvidedApiClaims own =
                claimant("a", isStatic, listed ? WIDGET : "", new ProvidedApiClaims.Install(csv, true, NOW));
        List<ProvidedApiClaims> rivals = List.of(claimant(
                "b",
                false,
                rivalApi + ".example.com",
                new ProvidedApiClaims.Install(owning("b", rivalApi), true, NOW.plusSeconds(rivalIsOlder ? -1 : 1))));

        assertThat(own.findConflict(csv, rivals)
                        .map(rejected -> rejected.reason().name())
                        .orElse(""))
                .isEqualTo(refusal);
        assertThat(ProvidedApisAnnotation.format(own.claim(rivals))).isEqualTo(listedAfterwards ? WIDGET : "");
    }

    @Test
    void aStaticGroupReservesItsApisWithNoMember() {
        ClusterServiceVersion csv = owning("a", "Widget.v1");
        List<ProvidedApiClaims> reserving = List.of(claimant("0", true, WIDGET));
        var install = new ProvidedApiClaims.Install(csv, true, NOW);

        assertThat(claimant("a", false, WIDGET, install)
                        .findConflict(csv, reserving)
                        .orElseThrow()
                        .message())
                .contains("OperatorGroup 0/group", "Widget.example.com", "olm.providedAPIs");
        assertThat(claimant("a", true, WIDGET, install)
                        .findConflict(csv, reserving)
                        .orElseThrow()
                        .reason())
                .isEqualTo(OperatorGroupFailureReason.CannotModifyStaticOperatorGroupProvidedAPIs);
    }

    @Test
    void aMisfitKeepsItsClaimButMakesNoneAndWinsNone() {
        ClusterServiceVersion running = owning("b", "Widget.v1");
        ProvidedApiClaims misfit = claimant(
                "a",
                false,
                WIDGET + ",Stale.v1.example.com",
                new ProvidedApiClaims.Install(owning("a", "Widget.v1", "Gadget.v1"), false, NOW));
        ProvidedApiClaims younger =
                claimant("b", false, WIDGET, new ProvidedApiClaims.Install(running, true, NOW.plusSeconds(9)));

        assertThat(ProvidedApisAnnotation.format(misfit.claim(List.of()))).isEqualTo(WIDGET);
        assertThat(younger.findConflict(running, List.of(misfit))).isEmpty();
    }

    @Test
    void aRefusedUpgradeLeavesTheRunningReleaseItsApis() {
        ProvidedApiClaims own = claimant(
                "a",
                false,
                WIDGET,
                new ProvidedApiClaims.Install(owning("a", "Widget.v1"), true, NOW),
                new ProvidedApiClaims.Install(owning("a", "Widget.v1", "Gadget.v1"), true, NOW));

        assertThat(ProvidedApisAnnotation.format(own.claim(List.of(claimant("b", true, "Gadget.v1.example.com")))))
                .isEqualTo(WIDGET);
    }

    @Test
    void ofGroupsThatAllListAnApiExactlyOneKeepsIt() {
        var random = new Random(1);
        for (int round = 0; round < 200; round++) {
            List<ProvidedApiClaims> all = IntStream.range(0, 2 + random.nextInt(4))
                    .mapToObj(n -> claimant(
                            "n" + n,
                            random.nextInt(4) == 0,
                            WIDGET,
                            new ProvidedApiClaims.Install(
                                    owning("n" + n, "Widget.v1"), true, NOW.plusSeconds(random.nextInt(3)))))
                    .toList();

            assertThat(all)
                    .filteredOn(one -> one.findConflict(
                                    one.installs().get(0).csv(),
                                    all.stream()
                                            .filter(other -> !other.equals(one))
                                            .toList())
                            .isEmpty())
                    .hasSize(1);
        }
    }

    @Test
    void readsTheAnnotationLeniently() {
        assertThat(ProvidedApisAnnotation.listed(listing(group("a"), " B.v1.x.io , junk,Pod.v1,, A.v2.y")))
                .containsExactlyInAnyOrder(new Gvk("x.io", "v1", "B"), new Gvk("y", "v2", "A"));
    }

    @Test
    void groupsOverlapInTheirOwnNamespacesToo() {
        OperatorGroup empty = Fixtures.settled(group("e", Yaml.object("selector: {matchLabels: {a: b}}")));

        assertThat(TargetNamespaceCalculator.overlap(group("a", "x"), group("b", "a")))
                .isTrue();
        assertThat(TargetNamespaceCalculator.overlap(group("a", "x"), group("b")))
                .isTrue();
        assertThat(TargetNamespaceCalculator.overlap(group("a", "x"), group("b", "y")))
                .isFalse();
        assertThat(TargetNamespaceCalculator.overlap(empty, group("b"))).isFalse();
    }

    private static ProvidedApiClaims claimant(
            String namespace, boolean isStatic, String listed, ProvidedApiClaims.Install... installs) {
        return new ProvidedApiClaims(
                listing(Fixtures.settled(group(namespace, Json.object().put("staticProvidedAPIs", isStatic))), listed),
                List.of(installs));
    }
}
