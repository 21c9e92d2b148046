package dev.jolm.manager.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.model.Resource;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.Sharing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One object of a bundle, what the cluster has in its place, and what may be done about it.
 *
 * @param users the other installs that use the live object
 */
public record Placement(
        Part part, Install install, @Nullable Resource live, List<Install> users, Sharing.Verdict verdict) {
    public boolean writes() {
        return verdict == Sharing.Action.WRITE;
    }

    public Optional<Finding> conflict() {
        return verdict instanceof Sharing.Conflict conflict ? Optional.of(conflict.finding()) : Optional.empty();
    }

    public ObjectNode desired() {
        return Ownership.claim(part, install, live);
    }

    /** Whether the server refused to change a field that only a new object can have, and that loses nothing. */
    public boolean needsRecreating(ApiException refusal) {
        return live != null
                && !part.bundleKind().holdsData()
                && refusal.isInvalid()
                && Stream.of(
                                "cannot change roleRef",
                                "field is immutable",
                                "may not change once set",
                                "may not be changed in an update")
                        .anyMatch(refusal.getMessage()::contains);
    }
}
