package dev.jolm.manager.v0.install;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.DisplayText;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.kube.ApiException;
import java.util.regex.Pattern;

/**
 * Why the API server did not write one of an operator's objects, and what to do about it.
 *
 * @param cause the server's words, without the object's name, so that it is the same for objects that share it
 */
public record ApiRejection(Kind kind, String cause, String remedy) {
    private static final int MAX_CAUSE_LENGTH = 900;
    private static final Pattern OBJECT_PREFIX = Pattern.compile("^\\S+ \"[^\"]*\" is (?:forbidden|invalid): ");

    public enum Kind {
        /** The same request may succeed later. */
        TRANSIENT,
        /** The namespace, or the role of a binding, does not exist yet. */
        NOT_FOUND,
        /** The OperatorGroup's ServiceAccount lacks a permission. */
        PERMISSION_MISSING,
        /** A quota or an admission policy forbids it. */
        FORBIDDEN,
        INVALID
    }

    /** @param ifInvalid the remedy if the object itself is at fault */
    public static ApiRejection of(ApiException error, OperatorGroup group, String ifInvalid) {
        String message = DisplayText.oneLine(error.getMessage());
        String cause = DisplayText.shorten(OBJECT_PREFIX.matcher(message).replaceFirst(""), MAX_CAUSE_LENGTH);
        if (isTransient(error) || error.isNotFound()) {
            return new ApiRejection(error.isNotFound() ? Kind.NOT_FOUND : Kind.TRANSIENT, cause, "trying again");
        }
        var account = new ObjectKey(group.namespace(), group.spec().serviceAccountName());
        if (error.isForbidden()
                && !account.name().isEmpty()
                && message.contains("system:serviceaccount:" + account.namespace() + ":" + account.name())) {
            return new ApiRejection(
                    Kind.PERMISSION_MISSING,
                    cause,
                    "grant that to ServiceAccount " + account + ", which " + group.describe() + " names");
        }
        return error.isForbidden()
                ? new ApiRejection(Kind.FORBIDDEN, cause, "change the policy, quota or permissions that forbid it")
                : new ApiRejection(Kind.INVALID, cause, ifInvalid);
    }

    /** The rejection of one of a release's objects, as its InstallPlan or Subscription reports it. */
    public static PlanFinding finding(ApiException error, Resource object, String release, OperatorGroup group) {
        ApiRejection rejection = of(
                error,
                group,
                BuiltInTypes.DEPLOYMENT.matches(object.gvk())
                        ? "correct the Subscription's spec.config, or else the bundle's author must correct it"
                        : "the bundle's author must correct it");
        return PlanFinding.about(
                rejection.kind == Kind.PERMISSION_MISSING
                        ? PlanFinding.Reason.PermissionDenied
                        : PlanFinding.Reason.ObjectRefused,
                "cannot write " + object.kind() + " ",
                object.key().toString(),
                " of " + release + ": " + rejection.explanation());
    }

    /** The server reports a value that it cannot decode, such as a bad quantity, as an error of its own. */
    public static boolean isTransient(ApiException error) {
        return error.isTransient() && !error.getMessage().contains("failed to convert");
    }

    public String explanation() {
        return cause + "; " + remedy;
    }
}
