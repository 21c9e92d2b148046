package dev.jolm.engine.group;

import static dev.jolm.engine.group.Fixtures.csv;
import static dev.jolm.engine.group.Fixtures.group;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorGroupMembershipChecksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''      | AllNamespaces               | ''
            home    | OwnNamespace                | home
            a       | SingleNamespace             | a
            b a     | MultiNamespace              | a,b
            home a  | OwnNamespace MultiNamespace | a,home
            """)
    void targetsNeedExactlyTheirModes(String targets, String modes, String annotation) {
        OperatorGroup group = group("home", targets.isEmpty() ? new String[0] : targets.split(" "));
        Map<String, String> annotations = Map.of(
                "olm.operatorGroup", "group", "olm.operatorNamespace", "home", "olm.targetNamespaces", annotation);

        assertThat(OperatorGroupMembershipChecks.of(supporting(modes.split(" ")), List.of(group)))
                .isEqualTo(new OperatorGroupMembership.Member(group, annotations));
        for (String needed : modes.split(" ", -1)) {
            String[] others = Stream.of(InstallMode.values())
                    .map(InstallMode::name)
                    .filter(mode -> !mode.equals(needed))
                    .toArray(String[]::new);
            OperatorGroupMembership.Rejected rejected = refusal(supporting(others), group);
            assertThat(rejected)
                    .isEqualTo(new OperatorGroupMembership.Rejected(
                            OperatorGroupFailureReason.UnsupportedOperatorGroup,
                            rejected.message(),
                            false,
                            annotations));
            assertThat(rejected.message())
                    .startsWith(needed + " InstallModeType not supported")
                    .contains(others);
        }
    }

    @Test
    void needsExactlyOneGroup() {
        ClusterServiceVersion csv = supporting("AllNamespaces");

        assertThat(refusal(csv).reason()).isEqualTo(OperatorGroupFailureReason.NoOperatorGroup);
        assertThat(refusal(csv, group("home"), group("home")).reason())
                .isEqualTo(OperatorGroupFailureReason.TooManyOperatorGroups);
    }

    @Test
    void aModeListedTwiceIsInvalid() {
        assertThat(refusal(supporting("AllNamespaces", "AllNamespaces"), group("home"))
                        .reason())
                .isEqualTo(OperatorGroupFailureReason.InvalidInstallModes);
    }

    @Test
    void waitsWhileTheStatusLagsBehindTheSpec() {
        OperatorGroup fresh = group("home", Json.object());
        OperatorGroup narrowed =
                OperatorGroup.of(group("home").json().set("spec", Yaml.object("selector: {matchLabels: {a: b}}")));

        assertThat(Stream.of(fresh, narrowed)
                        .map(group -> OperatorGroupMembershipChecks.of(supporting("AllNamespaces"), List.of(group))))
                .allMatch(OperatorGroupMembership.Waiting.class::isInstance);
    }

    @ParameterizedTest
    @CsvSource({"'', true", "a, false"})
    void withNoTargetsOnlyAnOperatorThatWatchesEverythingIsStopped(String watched, boolean stopped) {
        OperatorGroup group = Fixtures.settled(group("home", Yaml.object("selector: {matchLabels: {a: b}}")));

        OperatorGroupMembership.Rejected rejected =
                refusal(csv("home", "metadata: {annotations: {olm.targetNamespaces: '" + watched + "'}}"), group);

        assertThat(rejected.reason()).isEqualTo(OperatorGroupFailureReason.NoTargetNamespaces);
        assertThat(rejected.deleteDeployments()).isEqualTo(stopped);
        assertThat(rejected.annotations()).doesNotContainKey("olm.targetNamespaces");
    }

    private static OperatorGroupMembership.Rejected refusal(ClusterServiceVersion csv, OperatorGroup... groups) {
        return (OperatorGroupMembership.Rejected) OperatorGroupMembershipChecks.of(csv, List.of(groups));
    }

    private static ClusterServiceVersion supporting(String... modes) {
        return csv(
                "home",
                "spec: {installModes: ["
                        + Stream.of(modes)
                                .map(mode -> "{type: " + mode + ", supported: true}")
                                .collect(joining(", ")) + "]}");
    }
}
