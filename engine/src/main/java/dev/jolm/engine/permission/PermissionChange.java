package dev.jolm.engine.permission;

import java.util.List;

/** What an install, an upgrade or a rollback does to permissions. In each list the dangerous ones come first. */
public record PermissionChange(List<Permission> gained, List<Permission> lost) {
    public static PermissionChange between(EffectivePermissions before, EffectivePermissions after) {
        return new PermissionChange(after.beyond(before), before.beyond(after));
    }

    public boolean widens() {
        return !gained.isEmpty();
    }
}
