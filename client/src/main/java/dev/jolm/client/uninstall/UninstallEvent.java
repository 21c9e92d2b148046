package dev.jolm.client.uninstall;

import java.util.List;

/** A step of an uninstall. */
public sealed interface UninstallEvent {
    /** These objects are gone. */
    record Removed(List<UninstallItem> items) implements UninstallEvent {}

    /** An object has been deleted but still exists. */
    record Waiting(UninstallItem item, List<String> finalizers) implements UninstallEvent {}
}
