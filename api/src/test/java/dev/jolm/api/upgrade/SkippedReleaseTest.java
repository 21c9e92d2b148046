package dev.jolm.api.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.Subscription;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class SkippedReleaseTest {
    @Test
    void aLongListIsReadBackWhole() {
        List<SkippedRelease> releases =
                Collections.nCopies(20, new SkippedRelease("a.v1", "sha256:0", "x".repeat(500)));
        ObjectNode subscription = Subscription.TYPE.newObject("a", "a");
        subscription
                .withArray("/status/conditions")
                .add(Json.tree(SkippedRelease.condition(releases).orElseThrow()));

        assertThat(SkippedRelease.of(Subscription.of(subscription))).isEqualTo(releases);
    }
}
