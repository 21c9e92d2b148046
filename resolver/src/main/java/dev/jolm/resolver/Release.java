package dev.jolm.resolver;

import dev.jolm.catalog.Property;
import dev.jolm.model.Gvk;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.resolver.constraint.Requirement;
import dev.jolm.resolver.constraint.Traits;
import java.util.ArrayList;
import java.util.List;

/** Something that can be part of a solution: a bundle of a catalog, or an installed release. Compared by identity. */
final class Release {
    enum Origin {
        CATALOG,
        INSTALLED,
        /** Installed in another namespace, from where it serves this one. */
        SERVING
    }

    /**
     * Why a release cannot be in a solution, whatever else is.
     *
     * @param text completes a sentence that starts with the release's name
     */
    record Obstacle(Note.Reason reason, String text) {
        static Obstacle invalid(InputException problem) {
            return new Obstacle(Note.Reason.InvalidRelease, "is invalid: " + problem.getMessage());
        }
    }

    /** Something that only one release in a namespace can have. */
    sealed interface Claim {
        record OnPackage(String name) implements Claim {}

        record OnName(String name) implements Claim {}

        record OnApi(Gvk api) implements Claim {}
    }

    private final String name;
    private final Origin origin;
    private final Key home;
    private final Traits traits;
    private final List<Requirement> requirements = new ArrayList<>();
    private final List<Obstacle> obstacles;

    /** @param home the key of its catalog, or its own if it is installed */
    Release(String name, Origin origin, Key home, Traits traits, List<Obstacle> known) {
        this.name = name;
        this.origin = origin;
        this.home = home;
        this.traits = traits;
        this.obstacles = new ArrayList<>(known);
        if (origin == Origin.SERVING) {
            return;
        }
        if (traits.properties().stream().anyMatch(property -> property.type().equals(Property.DEPRECATED))) {
            obstacles.add(new Obstacle(Note.Reason.DeprecatedRelease, "is withdrawn (property olm.deprecated)"));
        }
        try {
            requirements.addAll(Requirement.among(traits.properties()));
        } catch (InputException e) {
            obstacles.add(Obstacle.invalid(e));
        }
    }

    String name() {
        return name;
    }

    boolean is(Origin wanted) {
        return origin == wanted;
    }

    Key home() {
        return home;
    }

    Traits traits() {
        return traits;
    }

    String packageName() {
        return traits.packageName();
    }

    List<Requirement> requirements() {
        return requirements;
    }

    List<Obstacle> obstacles() {
        return obstacles;
    }

    /** What no other release in the namespace may have too. */
    List<Claim> claims() {
        List<Claim> claims = new ArrayList<>();
        if (!packageName().isEmpty()) {
            claims.add(new Claim.OnPackage(packageName()));
        }
        if (origin != Origin.SERVING) {
            claims.add(new Claim.OnName(name));
        }
        traits.apis().forEach(api -> claims.add(new Claim.OnApi(api)));
        return claims;
    }

    @Override
    public String toString() {
        return name;
    }
}
