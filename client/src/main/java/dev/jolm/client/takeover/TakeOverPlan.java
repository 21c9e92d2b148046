package dev.jolm.client.takeover;

import dev.jolm.api.ObjectKey;
import java.util.List;

/**
 * What a take-over would change.
 *
 * @param stopped upstream's controllers
 * @param removed the other upstream objects that are deleted
 * @param adopted the operators that keep running
 * @param warnings side effects, each a sentence
 * @param obstacles what blocks the take-over, each with its remedy
 */
public record TakeOverPlan(
        List<String> stopped,
        List<String> removed,
        List<CatalogState> catalogs,
        List<ObjectKey> adopted,
        List<Change> changes,
        List<String> warnings,
        List<String> obstacles) {

    public enum Access {
        READ,
        IN_CLUSTER_ONLY,
        UNREADABLE
    }

    /** A catalog that a Subscription refers to. */
    public record CatalogState(ObjectKey catalog, Access access, String detail) {}

    /** What happens to a pending install or upgrade. */
    public enum Effect {
        /** Its InstallPlan is kept, and still needs approval. */
        KEEPS_WAITING,
        /** It gets a new InstallPlan, which needs approval. */
        NEEDS_NEW_APPROVAL,
        /** Its Subscription is Automatic, and only a Manual one in the same namespace was holding it back. */
        RELEASED,
        STARTS
    }

    /** @param plan upstream's InstallPlan for it; empty if there is none */
    public record Change(ObjectKey release, Effect fate, String plan) {}
}
