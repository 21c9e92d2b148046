package dev.jolm.client.uninstall;

import dev.jolm.api.UntrustedTextFormatter;
import java.util.List;

/** A step of an uninstall. */
public sealed interface UninstallProgressEvent {
    /** These objects are gone. */
    record Removed(List<UninstallPlanEntry> items) implements UninstallProgressEvent {}

    /** An object has been deleted but still exists. */
    record Waiting(UninstallPlanEntry item, List<String> finalizers) implements UninstallProgressEvent {}

    /** Finalizers have held an object for some seconds. It is sent once for each object. */
    record Blocked(UninstallPlanEntry item, List<String> finalizers, String remedy) implements UninstallProgressEvent {
        public String message() {
            return item.describe() + " is held by finalizer " + UntrustedTextFormatter.list(finalizers, 5) + ". "
                    + remedy + ".";
        }
    }
}
