package dev.jolm.client.uninstall;

import java.util.List;

/** A step of an uninstall. */
public sealed interface UninstallEvent {
    /** These objects are gone. */
    record Removed(List<UninstallItem> items) implements UninstallEvent {}

    /** An object has been deleted, and is still there. */
    record Waiting(UninstallItem item, List<String> finalizers) implements UninstallEvent {}
}
