package dev.jolm.engine.resolve.constraint;

import dev.jolm.api.InputException;
import dev.jolm.catalog.Property;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a release asks of the others in its namespace: that one passes the constraint or, for a top-level {@code not},
 * that every other does.
 *
 * @param failureMessages its author's words for when it is not met, outermost first
 */
public record DependencyRequirement(Constraint constraint, List<String> failureMessages) {

    /**
     * The distinct requirements among these properties, in their order.
     *
     * @throws InputException if one is malformed
     */
    public static List<DependencyRequirement> among(List<Property> properties) {
        Set<DependencyRequirement> found = new LinkedHashSet<>();
        for (Property property : properties) {
            try {
                RequirementReader.read(property).ifPresent(found::add);
            } catch (InputException e) {
                throw new InputException("property " + property.type() + ": " + e.getMessage(), e);
            }
        }
        return List.copyOf(found);
    }

    public boolean forbids() {
        return constraint instanceof Constraint.Not;
    }
}
