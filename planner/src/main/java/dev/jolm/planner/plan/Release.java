package dev.jolm.planner.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.catalog.PropertiesAnnotation;
import dev.jolm.catalog.Property;
import dev.jolm.model.Gvk;
import dev.jolm.model.InputException;
import dev.jolm.model.api.Subscription;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One bundle of a plan, with all that the resolution decided about it.
 *
 * @param replaces the value for the CSV's {@code spec.replaces}
 * @param properties the text of the CSV's properties annotation
 * @param dependency whether it needs a Subscription made for it
 * @param rollback whether it goes back from the release that it replaces
 */
public record Release(
        BundleRef bundle,
        String channel,
        String replaces,
        String properties,
        boolean dependency,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean rollback) {

    /** One that is installed for the first time, or as an upgrade. */
    public Release(BundleRef bundle, String channel, String replaces, String properties, boolean dependency) {
        this(bundle, channel, replaces, properties, dependency, false);
    }

    public String name() {
        return bundle.name();
    }

    /** None if its properties cannot be read. */
    public Set<Gvk> providedApis() {
        try {
            return PropertiesAnnotation.read(properties).stream()
                    .filter(property -> property.type().equals(Property.GVK))
                    .map(Property::gvk)
                    .collect(Collectors.toSet());
        } catch (InputException malformed) {
            return Set.of();
        }
    }

    public boolean isFor(Subscription subscription) {
        Subscription.Spec spec = subscription.spec();
        return !subscription.isDeleting()
                && spec.name().equals(bundle.packageName())
                && subscription.catalog().equals(bundle.catalogKey())
                && (spec.channel().isEmpty() || spec.channel().equals(channel));
    }
}
