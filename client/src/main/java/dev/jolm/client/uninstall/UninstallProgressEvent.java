package dev.jolm.client.uninstall;

import java.util.List;

/** A step of an uninstall. */
public sealed interface UninstallProgressEvent {
    /** These objects are gone. */
    record Removed(List<UninstallPlanEntry> items) implements UninstallProgressEvent {}

    /** An object has been deleted but still exists. */
    record Waiting(UninstallPlanEntry item, List<String> finalizers) implements UninstallProgressEvent {}
}
