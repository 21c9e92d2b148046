package dev.jolm.manager.install;

import dev.jolm.kube.ApiException;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Types;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.plan.Finding;
import java.util.regex.Pattern;

/**
 * Why the API server did not write one of an operator's objects, and what to do about it.
 *
 * @param cause the server's words, without the object's name, so that it is the same for objects that share it
 */
public record Rejection(Kind kind, String cause, String remedy) {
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
    public static Rejection of(ApiException error, OperatorGroup group, String ifInvalid) {
        String message = Text.oneLine(error.getMessage());
        String cause = Text.shorten(OBJECT_PREFIX.matcher(message).replaceFirst(""), MAX_CAUSE_LENGTH);
        if (isTransient(error) || error.isNotFound()) {
            return new Rejection(error.isNotFound() ? Kind.NOT_FOUND : Kind.TRANSIENT, cause, "trying again");
        }
        var account = new Key(group.namespace(), group.spec().serviceAccountName());
        if (error.isForbidden()
                && !account.name().isEmpty()
                && message.contains("system:serviceaccount:" + account.namespace() + ":" + account.name())) {
            return new Rejection(
                    Kind.PERMISSION_MISSING,
                    cause,
                    "grant that to ServiceAccount " + account + ", which " + group.describe() + " names");
        }
        return error.isForbidden()
                ? new Rejection(Kind.FORBIDDEN, cause, "change the policy, quota or permissions that forbid it")
                : new Rejection(Kind.INVALID, cause, ifInvalid);
    }

    /** The rejection of one of a release's objects, as its InstallPlan or Subscription reports it. */
    public static Finding finding(ApiException error, Resource object, String release, OperatorGroup group) {
        Rejection rejection = of(
                error,
                group,
                Types.DEPLOYMENT.matches(object.gvk())
                        ? "correct the Subscription's spec.config, or else the bundle's author must correct it"
                        : "the bundle's author must correct it");
        return Finding.about(
                rejection.kind == Kind.PERMISSION_MISSING
                        ? Finding.Reason.PermissionDenied
                        : Finding.Reason.ObjectRefused,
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
