package dev.jolm.manager.v0.install;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.kube.ApiException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Why the API server rejected a write of an operator's object, and how to fix it.
 *
 * @param cause the API server's message without the object's name, so that objects with the same cause can be grouped
 */
public record RejectedWriteExplanation(Kind kind, String cause, String remedy) {
    private static final int MAX_CAUSE_LENGTH = 900;
    private static final Pattern OBJECT_PREFIX = Pattern.compile("^\\S+ \"[^\"]*\" is (?:forbidden|invalid): ");

    public enum Kind {
        /** The same request can succeed later. */
        TRANSIENT,
        /** The namespace, or the role that a binding refers to, does not exist yet. */
        NOT_FOUND,
        /** The OperatorGroup's ServiceAccount lacks a permission. */
        PERMISSION_MISSING,
        /** A quota or an admission policy forbids the request. */
        FORBIDDEN,
        INVALID
    }

    /** @param ifInvalid the remedy if the object itself is invalid */
    public static RejectedWriteExplanation of(ApiException error, OperatorGroup group, String ifInvalid) {
        String message = UntrustedTextFormatter.oneLine(error.getMessage());
        String cause =
                UntrustedTextFormatter.shorten(OBJECT_PREFIX.matcher(message).replaceFirst(""), MAX_CAUSE_LENGTH);
        if (isTransient(error) || error.isNotFound()) {
            return new RejectedWriteExplanation(
                    error.isNotFound() ? Kind.NOT_FOUND : Kind.TRANSIENT, cause, "retrying");
        }
        var account = new ObjectKey(group.namespace(), group.spec().serviceAccountName());
        // Older API servers give no cause when a server-side apply may patch an object but not create it.
        boolean createDenied = error.isForbidden() && cause.isBlank();
        if (createDenied) {
            cause = "cannot create resource; applying a new object needs the verb create as well as patch";
        }
        if (error.isForbidden()
                && !account.name().isEmpty()
                && (createDenied
                        || message.contains("system:serviceaccount:" + account.namespace() + ":" + account.name())
                        || message.contains("must have cluster-admin privileges"))) {
            return new RejectedWriteExplanation(
                    Kind.PERMISSION_MISSING,
                    cause,
                    "grant that permission to ServiceAccount " + account + ", which " + group.describe()
                            + " uses; 'jolm installer-roles' prints all that a package needs");
        }
        return new RejectedWriteExplanation(
                error.isForbidden() ? Kind.FORBIDDEN : Kind.INVALID,
                cause,
                error.isForbidden() || error.isAdmissionDenial()
                        ? "change the policy, quota or permissions that forbid it"
                        : ifInvalid);
    }

    /** Converts the rejection of a release's object to the finding that its InstallPlan or Subscription reports. */
    public static InstallPlanProblem finding(ApiException error, Resource object, String release, OperatorGroup group) {
        RejectedWriteExplanation rejection = of(
                error,
                group,
                BuiltInTypes.DEPLOYMENT.matches(object.gvk())
                        ? "fix the Subscription's spec.config or patches, or ask the bundle's author to fix the bundle"
                        : "ask the bundle's author to fix the bundle");
        return InstallPlanProblem.about(
                rejection.kind == Kind.PERMISSION_MISSING
                        ? InstallPlanProblem.Reason.PermissionDenied
                        : InstallPlanProblem.Reason.ObjectRefused,
                "cannot write " + object.kind() + " ",
                object.key().toString(),
                " of " + release + ": " + rejection.explanation());
    }

    /**
     * The API server reports a value that it cannot decode, such as an invalid quantity or an unknown field, as an internal error. That is
     * not transient.
     */
    public static boolean isTransient(ApiException error) {
        return error.isTransient()
                && Stream.of("failed to convert", "failed to create typed patch object")
                        .noneMatch(error.getMessage()::contains);
    }

    public String explanation() {
        return cause + "; " + remedy;
    }
}
