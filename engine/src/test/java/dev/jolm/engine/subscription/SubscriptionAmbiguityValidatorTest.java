package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Labels;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubscriptionAmbiguityValidatorTest {
    private final Spec a1 = release("a1").in("stable", "fast");
    private final Scene scene = new Scene().offer(a1, release("a2").replaces("a1"), release("b1"));

    @ParameterizedTest
    @CsvSource({
        "jolm.dev/verison, did you mean jolm.dev/version?",
        "jolm.dev/Version, did you mean jolm.dev/version?",
        "jolm.dev/hold-permissions, jolm.dev/hold-new-permissions",
        "jolm.dev/deadline, did you mean jolm.dev/upgrade-deadline?",
        "jolm.dev/pin, the known ones are jolm.dev/version",
        "jolm.io/version, did you mean jolm.dev/version?",
        "jolm/verison, did you mean jolm.dev/version?",
        "jlom.dev/on-failure, did you mean jolm.dev/on-failure?",
        "jolm.dev.version, did you mean jolm.dev/version?",
        "jolm.on-failure, did you mean jolm.dev/on-failure?"
    })
    void anUnknownKeyHoldsItsOwnSubscriptionOnly(String key, String hint) {
        scene.running(a1).annotate("a", key, "1.x").subscribe("b");

        assertThat(scene.prevented("a").cause()).isEqualTo("UnknownAnnotation");
        assertThat(scene.prevented("a").message()).contains(key, hint);
        assertThat(scene.installedCsv("a")).isEqualTo("a1");
        assertThat(scene.installs("b")).containsExactly("b1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "version",
                "app.kubernetes.io/version",
                "helm.dev/version",
                "jolm.example.com/version",
                "jolm.io/owner",
                "jolm.dev/migrate-storage",
                "jolm.dev/convert-removed-apis"
            })
    void othersKeysAndKnownOnesHoldNothing(String key) {
        assertThat(scene.running(a1).annotate("a", key, "1.x").installs("a")).containsExactly("a2");
    }

    @Test
    void aPinThatIsALabelHoldsAFirstInstallUnlessItIsAnAnnotationToo() {
        scene.subscribe("a", "metadata/labels/jolm.dev~1version", "1.x");
        assertThat(scene.prevented("a").message()).contains("jolm.dev/version is set as a label");

        assertThat(scene.pin("a", "1.x").installs("a")).containsExactly("a1");
    }

    @Test
    void aMistakeAlsoHoldsTheOtherSubscriptionsOfItsPackage() {
        scene.running(a1).subscribe("again", "spec/name", "a").annotate("again", "jolm.dev/verison", "1.x");

        assertThat(scene.prevented("a").message()).contains("Subscription again", "jolm.dev/verison");
    }

    @ParameterizedTest
    @CsvSource({
        "spec/channel, fast, spec.channel",
        "spec/installPlanApproval, Manual, spec.installPlanApproval",
        "spec/config/nodeSelector/disk, ssd, spec.config",
        "metadata/annotations/jolm.dev~1version, 1.x, jolm.dev/version"
    })
    void twoThatDifferBothFail(String path, String value, String named) {
        scene.running(a1).subscribe("again", "spec/name", "a", path, value);

        assertThat(scene.unsatisfiable("a")).contains("a, again", named).isEqualTo(scene.unsatisfiable("again"));
    }

    @Test
    void aGeneratedOneGivesWayUnlessSomeoneHasPinnedIt() {
        scene.running(a1)
                .annotate("a", Labels.GENERATED_BY, "install-1")
                .subscribe("own", "spec/name", "a", "spec/installPlanApproval", "Manual");
        assertThat(scene.choices("own"))
                .singleElement()
                .satisfies(choice -> assertThat(choice.requirements()).containsExactly("own"));
        assertThat(scene.prevented("a").cause()).isEqualTo("Superseded");

        assertThat(scene.pin("a", "1.x").unsatisfiable("own")).contains(UpgradeAnnotations.VERSION);
    }
}
