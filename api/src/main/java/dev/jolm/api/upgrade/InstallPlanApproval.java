package dev.jolm.api.upgrade;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.List;
import java.util.Optional;

/**
 * Who approved an InstallPlan, and when. The API server does not keep the user behind a write, so only a client that
 * states its user can be recorded as one. A prefix tells such a name from a field manager, which a client chooses freely.
 */
public record InstallPlanApproval(String by, String at) {
    public static final InstallPlanApproval NONE = new InstallPlanApproval("", "");

    /** On an InstallPlan: the user who set {@code spec.approved}. An admission policy rejects any other name. */
    public static final String USER = Labels.JOLM_PREFIX + "approved-by";

    /** On an InstallPlan that {@link ApprovalAnnotation} approved: the field managers of that annotation. */
    public static final String COMMITTED_BY = Labels.JOLM_PREFIX + "approval-applied-by";

    private static final int MAX_LENGTH = 200;

    /** @param plan an approved InstallPlan, read with its managed fields */
    public static InstallPlanApproval of(Resource plan) {
        List<JsonNode> owners = owners(plan, "/f:spec/f:approved");
        String by = plan.annotation(USER)
                .map(user -> "user " + user)
                .or(() -> plan.annotation(COMMITTED_BY).map(client -> ApprovalAnnotation.KEY + " from " + client))
                .orElseGet(() -> "field manager " + names(owners));
        return new InstallPlanApproval(
                UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(by), MAX_LENGTH),
                owners.stream()
                        .map(entry -> Json.text(entry.path("time")))
                        .sorted()
                        .findFirst()
                        .orElse(""));
    }

    /** The value for {@link #COMMITTED_BY}. The Subscription must have been read with its managed fields. */
    public static String committer(Optional<? extends Resource> subscription) {
        String field = "/f:metadata/f:annotations/f:" + ApprovalAnnotation.KEY.replace("/", "~1");
        return names(subscription.map(found -> owners(found, field)).orElse(List.of()));
    }

    /** Sets {@code spec.approved} in a merge patch, and drops what was recorded of an earlier approval. */
    public static ObjectNode set(ObjectNode patch, boolean approved) {
        patch.withObject("/metadata/annotations").putNull(USER).putNull(COMMITTED_BY);
        patch.withObject("/spec").put("approved", approved);
        return patch;
    }

    private static List<JsonNode> owners(Resource object, String field) {
        return Json.items(object.metadata().path("managedFields"))
                .filter(entry -> !entry.path("fieldsV1").at(field).isMissingNode())
                .toList();
    }

    private static String names(List<JsonNode> owners) {
        return owners.isEmpty()
                ? "unknown"
                : owners.stream()
                        .map(entry -> Json.text(entry.path("manager")))
                        .distinct()
                        .collect(joining(", "));
    }
}
