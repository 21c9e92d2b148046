package dev.jolm.client.install;

import dev.jolm.engine.health.OperatorHealth.Readiness;
import java.util.List;

/** A step of an install. Each is reported once, when it is first seen. */
public sealed interface InstallProgressEvent {
    /** One of {@link PreparedOperatorChange#edits()} has been applied. */
    record Edited(String description) implements InstallProgressEvent {}

    /** A Subscription's {@code Ready} condition has a new reason or message. */
    record SubscriptionChanged(String name, Readiness readiness, String reason, String message)
            implements InstallProgressEvent {}

    record PlanChanged(String name, String phase, List<String> releases) implements InstallProgressEvent {}

    record ReleaseChanged(String name, String phase) implements InstallProgressEvent {}
}
