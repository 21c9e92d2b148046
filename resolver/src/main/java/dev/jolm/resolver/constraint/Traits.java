package dev.jolm.resolver.constraint;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Property;
import dev.jolm.model.Gvk;
import dev.jolm.model.Version;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a release is and provides.
 *
 * @param packageName empty if it is not known
 */
public record Traits(String packageName, Version version, Set<Gvk> apis, List<Property> properties) {
    public static Traits of(String packageName, Version version, List<Property> properties) {
        Set<Gvk> apis = new LinkedHashSet<>();
        for (Property property : properties) {
            if (property.type().equals(Property.GVK)) {
                apis.add(property.gvk());
            }
        }
        return new Traits(packageName, version, apis, properties);
    }

    public static Traits of(Bundle bundle) {
        return of(bundle.packageName(), bundle.version(), bundle.properties());
    }
}
