package dev.jolm.engine.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * The body of a request to the package API's {@code preview} subresource: a Subscription, or the name of a plan.
 *
 * @param subscription a new one, or an existing one as it would be after an edit
 * @param operatorGroup the group that would be made; it counts only in a namespace that has none
 * @param installPlan the name of a plan that has not run
 */
public record PreviewRequest(
        @Nullable ObjectNode subscription, @Nullable ObjectNode operatorGroup, String installPlan) {
    public static final String SUBRESOURCE = "preview";
}
