package dev.jolm.engine.resolve.constraint;

import dev.jolm.api.InputException;
import dev.jolm.catalog.BundleProperty;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A release's requirement on the other releases in its namespace: one of them must satisfy the constraint or, for a
 * top-level {@code not}, all of them.
 *
 * @param failureMessages the author's messages for when it is not met, outermost first
 */
public record DependencyRequirement(BundleConstraint constraint, List<String> failureMessages) {

    /**
     * The distinct requirements among these properties, in their order.
     *
     * @throws InputException if one is malformed
     */
    public static List<DependencyRequirement> among(List<BundleProperty> properties) {
        Set<DependencyRequirement> found = new LinkedHashSet<>();
        for (BundleProperty property : properties) {
            try {
                DependencyRequirementReader.read(property).ifPresent(found::add);
            } catch (InputException e) {
                throw new InputException(e.message().withPrefix("property " + property.type() + ": "), e);
            }
        }
        return List.copyOf(found);
    }

    public boolean forbids() {
        return constraint instanceof BundleConstraint.Not;
    }
}
