package dev.jolm.engine.crd;

import dev.jolm.api.Crd;
import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.engine.plan.PlanFinding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a release may do to a CRD. */
public sealed interface CrdDecision {
    /** The live CRD stays, as it serves the release. */
    record Keep() implements CrdDecision {}

    record Refuse(List<PlanFinding> findings) implements CrdDecision {}

    /**
     * The CRD is written.
     *
     * @param migration the live CRD as it must be while its objects are migrated first; null if they need not be
     * @param removed the values that the write drops, which someone has to approve
     * @param objections why that approval is not enough yet: other operators serve some of those objects
     * @param warnings what is wrong with existing objects, but may be fixed by the release's conversion webhook
     */
    record Write(
            Crd next,
            @Nullable Crd migration,
            Optional<RemovedFields> removed,
            List<PlanFinding> objections,
            List<String> warnings)
            implements CrdDecision {
        /** The CRD once the release runs, with its status. */
        public Crd outcome(@Nullable Crd live) {
            Set<String> stored =
                    new LinkedHashSet<>(live == null || migration != null ? List.of() : live.storedVersions());
            stored.add(migration == null ? next.storageVersion() : migration.storageVersion());
            stored.add(next.storageVersion());
            Crd moved = CrdConversionWebhook.withStorageMoved(next.withStoredVersions(stored), false);
            stored.add(moved.storageVersion());
            return moved.withStoredVersions(stored);
        }
    }
}
