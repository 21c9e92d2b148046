package dev.jolm.client.install;

import dev.jolm.engine.health.OperatorHealth.Readiness;
import java.util.List;

/** A step of an install. Each is reported once, when it is first seen. */
public sealed interface InstallEvent {
    /** One of {@link PreparedChange#edits()} has been applied. */
    record Edited(String description) implements InstallEvent {}

    /** A Subscription's {@code Ready} condition has a new reason or message. */
    record SubscriptionChanged(String name, Readiness readiness, String reason, String message)
            implements InstallEvent {}

    record PlanChanged(String name, String phase, List<String> releases) implements InstallEvent {}

    record ReleaseChanged(String name, String phase) implements InstallEvent {}
}
