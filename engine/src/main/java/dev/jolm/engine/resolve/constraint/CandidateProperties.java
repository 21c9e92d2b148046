package dev.jolm.engine.resolve.constraint;

import dev.jolm.api.Gvk;
import dev.jolm.api.Version;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a release is and provides.
 *
 * @param packageName empty if it is not known
 */
public record CandidateProperties(String packageName, Version version, Set<Gvk> apis, List<BundleProperty> properties) {
    public static CandidateProperties of(String packageName, Version version, List<BundleProperty> properties) {
        Set<Gvk> apis = new LinkedHashSet<>();
        for (BundleProperty property : properties) {
            if (property.type().equals(BundleProperty.GVK)) {
                apis.add(property.gvk());
            }
        }
        return new CandidateProperties(packageName, version, apis, properties);
    }

    public static CandidateProperties of(Bundle bundle) {
        return of(bundle.packageName(), bundle.version(), bundle.properties());
    }
}
