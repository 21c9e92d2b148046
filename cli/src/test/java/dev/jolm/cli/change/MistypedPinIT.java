package dev.jolm.cli.change;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxProcessExtension.class)
class MistypedPinIT {
    @Test
    void listAndWhyNameTheKeyThatWasMeant(SandboxProcess box) {
        box.ok("install mistyped --target-namespaces mistyped --version 1.0.0");

        box.annotate("mistyped", "mistyped", "jolm.dev/version: null, jolm.dev/verison: 1.0.0");

        box.awaitThat(() -> !box.subscription("mistyped", "mistyped").isTrue("Ready"));
        assertThat(box.ok("list -n mistyped").out()).contains("1.0.0", "Degraded (UnknownAnnotation)");
        assertThat(SandboxProcess.expect(1, box.run("why mistyped -n mistyped")).out())
                .contains("UnknownAnnotation", "jolm.dev/verison", "did you mean jolm.dev/version?");
    }
}
