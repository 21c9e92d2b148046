package dev.jolm.manager.bundle;

import dev.jolm.kube.ApiException;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Types;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.plan.Finding;

/** Puts the API server's refusal of an object into a finding. */
public final class Refusals {
    private static final int MAX_CAUSE_LENGTH = 900;

    private Refusals() {}

    public static Finding of(ApiException refusal, Resource object, String release, OperatorGroup group) {
        String cause = Text.shorten(Text.oneLine(refusal.getMessage()), MAX_CAUSE_LENGTH);
        if (refusal.isTransient()) {
            return new Finding(
                    Finding.Reason.ObjectRefused, object.describe() + " cannot be written at present: " + cause);
        }
        String account = group.spec().serviceAccountName();
        if (refusal.isForbidden() && !account.isEmpty()) {
            return new Finding(
                    Finding.Reason.PermissionDenied,
                    object.describe() + " of " + release + " cannot be written: " + cause
                            + "; grant that to ServiceAccount " + new Key(group.namespace(), account) + ", which "
                            + group.describe() + " names");
        }
        String author = Types.DEPLOYMENT.matches(object.gvk())
                ? "correct the Subscription's spec.config, or else the bundle's author must correct it"
                : "the bundle's author must correct it";
        String remedy = refusal.isInvalid() ? author : "change the policy, quota or rights that stand in the way";
        return new Finding(
                Finding.Reason.ObjectRefused,
                "the API server refuses " + object.describe() + " of " + release + ": " + cause + "; " + remedy);
    }
}
