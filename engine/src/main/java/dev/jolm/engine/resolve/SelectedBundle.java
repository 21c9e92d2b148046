package dev.jolm.engine.resolve;

import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Channel;
import java.util.List;

/**
 * A bundle to install.
 *
 * @param replaces the name of the release that it replaces
 * @param requirements the names of the requirements that it satisfies: usually one, several if a package is required
 *     more than once, and none for a new dependency
 * @param rollback whether it rolls back the installed release, to a release whose CSV may still exist
 */
public record SelectedBundle(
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
