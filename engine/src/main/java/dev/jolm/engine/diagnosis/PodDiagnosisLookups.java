package dev.jolm.engine.diagnosis;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import java.time.Instant;
import java.util.List;

/** Additional cluster data for diagnosis, fetched only when the pods' status is not enough. */
public interface PodDiagnosisLookups {
    Instant now();

    List<KubeObject> events(Resource pod);

    /** A bounded tail of a container's current or previous log; empty if it cannot be read. */
    String log(Resource pod, String container, boolean previous);

    /** Whether a SubjectAccessReview confirms that the request is still denied. */
    boolean confirms(RbacDenial denial);

    /** Denials from earlier runs. A crashing operator may log a different subset each time. */
    default List<RbacDenial> earlierDenials() {
        return List.of();
    }
}
