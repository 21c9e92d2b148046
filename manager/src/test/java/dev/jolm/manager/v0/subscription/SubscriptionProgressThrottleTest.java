package dev.jolm.manager.v0.subscription;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SubscriptionProgressThrottleTest {
    private static final Instant WRITTEN = Instant.parse("2027-01-01T12:00:00Z");
    private static final Subscription.Status EARLIER = status("", ready("Installing", "one"));

    @Test
    void progressIsHeldBack() {
        Condition queued = Condition.of("ReconcileDelayed", true, "Queued", "");

        assertThat(heldUntil(status("", ready("Installing", "two")))).contains(WRITTEN.plusSeconds(3));
        assertThat(heldUntil(status("", ready("Installing", "one"), queued))).isPresent();
    }

    @Test
    void anyOtherChangeIsWrittenAtOnce() {
        Condition approval = Condition.of("InstallPlanPending", true, "RequiresApproval", "");

        assertThat(heldUntil(status("a.v1", ready("Installing", "two")))).isEmpty();
        assertThat(heldUntil(status("", ready("Upgrading", "one")))).isEmpty();
        assertThat(heldUntil(status("", ready("Installing", "one"), approval))).isEmpty();
        assertThat(heldUntil(status("", ready("Installing", "one").observedAt(2))))
                .isEmpty();
        assertThat(SubscriptionProgressThrottle.heldUntil(
                        status("", ready("Failed", "one")), status("", ready("Failed", "two")), WRITTEN))
                .isEmpty();
    }

    private static Optional<Instant> heldUntil(Subscription.Status next) {
        return SubscriptionProgressThrottle.heldUntil(EARLIER, next, WRITTEN.plusSeconds(1));
    }

    private static Condition ready(String reason, String message) {
        return Condition.of("Ready", false, reason, message);
    }

    private static Subscription.Status status(String installed, Condition... conditions) {
        return new Subscription.Status(
                "a.v1", installed, "", "", null, null, null, List.of(), List.of(conditions), WRITTEN.toString());
    }
}
