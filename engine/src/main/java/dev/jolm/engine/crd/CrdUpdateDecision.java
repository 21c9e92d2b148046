package dev.jolm.engine.crd;

import dev.jolm.api.Crd;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.engine.plan.InstallPlanProblem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a release may do to a CRD. */
public sealed interface CrdUpdateDecision {
    /** The live CRD is left unchanged, because it already works for the release. */
    record Keep() implements CrdUpdateDecision {}

    record Reject(List<InstallPlanProblem> findings) implements CrdUpdateDecision {}

    /**
     * The CRD is written.
     *
     * @param migration the CRD to write first, while its objects are migrated; null if no migration is needed
     * @param removed the fields whose values the write drops, which requires approval
     * @param objections why that approval is not sufficient: other operators watch some of the affected objects
     * @param warnings problems with existing objects that the release's conversion webhook may fix
     */
    record Write(
            Crd next,
            @Nullable Crd migration,
            Optional<RemovedCrdFields> removed,
            List<InstallPlanProblem> objections,
            List<String> warnings)
            implements CrdUpdateDecision {
        /** The expected CRD, including its status, once the release is running. */
        public Crd outcome(@Nullable Crd live) {
            Set<String> stored =
                    new LinkedHashSet<>(live == null || migration != null ? List.of() : live.storedVersions());
            stored.add(migration == null ? next.storageVersion() : migration.storageVersion());
            stored.add(next.storageVersion());
            Crd moved = CrdConversionWebhookEditor.withStorageMoved(next.withStoredVersions(stored), false);
            stored.add(moved.storageVersion());
            return moved.withStoredVersions(stored);
        }
    }
}
