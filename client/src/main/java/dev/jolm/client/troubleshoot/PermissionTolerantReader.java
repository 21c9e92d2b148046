package dev.jolm.client.troubleshoot;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.diagnosis.PodDiagnosisLookups;
import dev.jolm.engine.diagnosis.RbacDenial;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads the cluster with the caller's permissions, and records a note for each forbidden request. */
final class PermissionTolerantReader implements PodDiagnosisLookups {
    private final KubeClient kube;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> denied = new HashSet<>();

    PermissionTolerantReader(KubeClient kube) {
        this.kube = kube;
    }

    /** Distinguishes an object that does not exist from one that the caller cannot read. */
    record Lookup(boolean hidden, Optional<KubeObject> object) {}

    List<String> notes() {
        return List.copyOf(notes);
    }

    Set<String> denied() {
        return Set.copyOf(denied);
    }

    Lookup get(ApiType type, ObjectKey key) {
        boolean unplaced = type.namespaced() && key.namespace().isEmpty();
        if (key.name().isEmpty() || key.name().contains("/") || unplaced) {
            return new Lookup(false, Optional.empty());
        }
        Optional<Optional<KubeObject>> answer = attempt("read " + type.kind() + " " + key, () -> kube.get(type, key));
        return new Lookup(answer.isEmpty(), answer.flatMap(Function.identity()));
    }

    /** Empty if they cannot be listed. */
    Optional<List<KubeObject>> list(ApiType type, ListOptions listOptions) {
        String where =
                listOptions.namespace().isEmpty() ? " in all namespaces" : " in namespace " + listOptions.namespace();
        return attempt("list " + type.plural() + where, () -> kube.list(type, listOptions));
    }

    /** For hints only: returns an empty list on any error, and records no note. */
    List<KubeObject> listQuietly(ApiType type, ListOptions listOptions) {
        try {
            return kube.list(type, listOptions);
        } catch (ApiException e) {
            return List.of();
        }
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public List<KubeObject> events(Resource pod) {
        return list(BuiltInTypes.EVENT, ListOptions.about(pod)).orElse(List.of());
    }

    @Override
    public String log(Resource pod, String container, boolean previous) {
        try {
            return attempt("read the log of " + pod.describe(), () -> kube.log(pod.key(), container, previous))
                    .orElse("");
        } catch (ApiException e) {
            notes.add("the log of " + pod.describe() + " cannot be read: " + e.getMessage());
            return "";
        }
    }

    /** Trusts the log if the caller cannot create SubjectAccessReviews. */
    @Override
    public boolean confirms(RbacDenial denial) {
        for (ApiType review : denial.namespace().isEmpty()
                ? List.of(BuiltInTypes.ACCESS_REVIEW)
                : List.of(BuiltInTypes.ACCESS_REVIEW, RbacDenial.LOCAL_REVIEW)) {
            try {
                return denial.isStillDenied(review, kube::create);
            } catch (ApiException e) {
                requireForbidden(e);
            }
        }
        recordDenied("create SubjectAccessReviews, so the denials in the log are not confirmed");
        return true;
    }

    private <T> Optional<T> attempt(String action, Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (ApiException e) {
            requireForbidden(e);
            recordDenied(action);
            return Optional.empty();
        }
    }

    private void recordDenied(String action) {
        String note = "you do not have permission to " + action;
        notes.add(note);
        denied.add(note);
    }

    private static void requireForbidden(ApiException failure) {
        if (!failure.isForbidden()) {
            throw failure;
        }
    }
}
