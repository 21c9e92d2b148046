package dev.jolm.engine.diagnosis;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import java.time.Instant;
import java.util.List;

/** What the rules ask the cluster, each only when the objects alone do not tell. */
public interface PodEvidence {
    Instant now();

    List<KubeObject> events(Resource pod);

    /** A bounded tail of the log of a container's current run, or of the one before; empty if it cannot be read. */
    String log(Resource pod, String container, boolean previous);

    /** Whether a SubjectAccessReview says that the request is denied now. */
    boolean confirms(RbacDenial denial);

    /** What earlier runs were denied. A crashing operator logs a different part of it each time. */
    default List<RbacDenial> earlierDenials() {
        return List.of();
    }
}
