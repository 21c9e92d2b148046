package dev.jolm.engine.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The request body for the package API's {@code preview} subresource: a Subscription, or the name of an InstallPlan.
 *
 * @param subscription a new Subscription, or an existing one with the proposed edit
 * @param operatorGroup the OperatorGroup that would be created; used only if the namespace has none
 * @param installPlan the name of an InstallPlan that has not run
 * @param otherSubscriptions existing Subscriptions of the namespace that would be edited in the same change
 * @param scope {@link #SETTINGS}, {@link #INSTALLER_RULES}, or empty for the whole change
 */
public record PreviewRequest(
        @Nullable ObjectNode subscription,
        @Nullable ObjectNode operatorGroup,
        String installPlan,
        List<ObjectNode> otherSubscriptions,
        String scope) {
    public static final String SUBRESOURCE = "preview";

    /** Asks only for what the Subscription's settings do to the running release. */
    public static final String SETTINGS = "Settings";

    /** Asks for an {@link InstallerRulesPreview} in place of a {@link ChangePreview}. */
    public static final String INSTALLER_RULES = "InstallerRules";

    public PreviewRequest(@Nullable ObjectNode subscription, @Nullable ObjectNode operatorGroup, String installPlan) {
        this(subscription, operatorGroup, installPlan, List.of(), "");
    }
}
