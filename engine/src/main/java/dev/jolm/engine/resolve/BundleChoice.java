package dev.jolm.engine.resolve;

import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Channel;
import java.util.List;

/**
 * A bundle to install.
 *
 * @param replaces the name of the release that it takes over from
 * @param requirements the names of those it is for, which is one unless a package is required twice; none for a
 *     new dependency
 * @param rollback whether it goes back from what is installed, to a release that may still exist
 */
public record BundleChoice(
        ObjectKey catalog,
        String channel,
        Channel.Entry entry,
        Bundle bundle,
        String replaces,
        List<String> requirements,
        boolean rollback) {

    public BundleId id() {
        return new BundleId(catalog, bundle.packageName(), bundle.name());
    }
}
