package dev.jolm.engine.resolve;

import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.engine.resolve.constraint.CandidateProperties;
import dev.jolm.engine.resolve.constraint.DependencyRequirement;
import java.util.ArrayList;
import java.util.List;

/** A catalog bundle or an installed release that can be part of a solution. Compared by identity. */
final class CandidateRelease {
    enum Origin {
        CATALOG,
        INSTALLED,
        /** Installed in another namespace, with this one among its target namespaces. */
        SERVING
    }

    /**
     * Why a release cannot be in any solution.
     *
     * @param text completes a sentence that starts with the release's name
     */
    record Disqualifier(UpgradeHeldBackNote.Reason reason, String text) {
        static Disqualifier invalid(InputException problem) {
            return new Disqualifier(UpgradeHeldBackNote.Reason.InvalidRelease, "is invalid: " + problem.getMessage());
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
    private final ObjectKey home;
    private final CandidateProperties candidateProperties;
    private final List<DependencyRequirement> requirements = new ArrayList<>();
    private final List<Disqualifier> disqualifiers;

    /** @param home the key of its catalog, or its own if it is installed */
    CandidateRelease(
            String name,
            Origin origin,
            ObjectKey home,
            CandidateProperties candidateProperties,
            List<Disqualifier> known) {
        this.name = name;
        this.origin = origin;
        this.home = home;
        this.candidateProperties = candidateProperties;
        this.disqualifiers = new ArrayList<>(known);
        if (origin == Origin.SERVING) {
            return;
        }
        if (candidateProperties.properties().stream()
                .anyMatch(property -> property.type().equals(BundleProperty.DEPRECATED))) {
            disqualifiers.add(new Disqualifier(
                    UpgradeHeldBackNote.Reason.DeprecatedRelease, "is withdrawn (property olm.deprecated)"));
        }
        try {
            requirements.addAll(DependencyRequirement.among(candidateProperties.properties()));
        } catch (InputException e) {
            disqualifiers.add(Disqualifier.invalid(e));
        }
    }

    String name() {
        return name;
    }

    boolean is(Origin wanted) {
        return origin == wanted;
    }

    ObjectKey home() {
        return home;
    }

    CandidateProperties properties() {
        return candidateProperties;
    }

    String packageName() {
        return candidateProperties.packageName();
    }

    List<DependencyRequirement> requirements() {
        return requirements;
    }

    List<Disqualifier> disqualifiers() {
        return disqualifiers;
    }

    /** The claims that no other release in the namespace may share. */
    List<Claim> claims() {
        List<Claim> claims = new ArrayList<>();
        if (!packageName().isEmpty()) {
            claims.add(new Claim.OnPackage(packageName()));
        }
        if (origin != Origin.SERVING) {
            claims.add(new Claim.OnName(name));
        }
        candidateProperties.apis().forEach(api -> claims.add(new Claim.OnApi(api)));
        return claims;
    }

    @Override
    public String toString() {
        return name;
    }
}
