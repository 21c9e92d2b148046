package dev.jolm.client.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Collects changes to a Subscription's spec and annotations into one patch. */
final class SubscriptionPatchBuilder {
    private final Subscription before;
    private final ObjectNode after;
    private final ObjectNode patch = Json.object();
    private final List<String> changes = new ArrayList<>();

    public SubscriptionPatchBuilder(Subscription before) {
        this.before = before;
        this.after = before.json().deepCopy();
    }

    /** An empty value removes the annotation. */
    public SubscriptionPatchBuilder annotate(String key, String value) {
        return set("/metadata/annotations", key, value);
    }

    /** An empty value removes the field. */
    public SubscriptionPatchBuilder specify(String field, String value) {
        return set("/spec", field, value);
    }

    public Subscription result() {
        return Subscription.of(after.deepCopy());
    }

    public boolean isEmpty() {
        return changes.isEmpty();
    }

    /**
     * The patch, which also records the reviewed fingerprints; empty if there is nothing to write. It fails with a
     * conflict if someone has edited the Subscription since it was read.
     */
    public List<PlannedClusterWrite> edits(SubscriptionChangeGoal desiredRelease) {
        String review = desiredRelease.reviewFor(result());
        List<String> bound = desiredRelease.bound().fingerprints();
        List<String> earlier = ReviewedPlanFingerprints.of(before)
                .map(ReviewedPlanFingerprints::fingerprints)
                .orElse(List.of());
        // Without an edit, the manager has already created the first InstallPlan. Fingerprints are then written only
        // for later plans, or to replace outdated ones.
        boolean binds = !review.isEmpty() && !bound.equals(earlier) && (bound.size() > 1 || !earlier.isEmpty());
        if (isEmpty() && !binds) {
            return List.of();
        }
        String description = isEmpty()
                ? "record the fingerprint on " + before.describe()
                : "edit " + before.describe() + ": " + String.join(", ", changes);
        ObjectNode whole = patch.deepCopy();
        whole.withObject("/metadata/annotations")
                .put(ReviewedPlanFingerprints.ANNOTATION, review.isEmpty() ? null : review);
        return List.of(new PlannedClusterWrite(description, Optional.empty(), !isEmpty(), kube -> write(kube, whole)));
    }

    /** Creates a Subscription that installs the reviewed releases before any others. */
    static PlannedClusterWrite create(Subscription subscription, SubscriptionChangeGoal desiredRelease, String remark) {
        Subscription bound = new SubscriptionPatchBuilder(subscription)
                .annotate(ReviewedPlanFingerprints.ANNOTATION, desiredRelease.reviewFor(subscription))
                .result();
        return PlannedClusterWrite.create(Subscription.TYPE, bound.json(), remark);
    }

    private SubscriptionPatchBuilder set(String parent, String key, String value) {
        String old = Json.text(after.at(parent).path(key));
        if (old.equals(value)) {
            return this;
        }
        if (value.isEmpty()) {
            after.withObject(parent).remove(key);
            patch.withObject(parent).putNull(key);
        } else {
            after.withObject(parent).put(key, value);
            patch.withObject(parent).put(key, value);
        }
        changes.add((value.isEmpty() ? "remove " + key : key + " = " + describe(value))
                + (old.isEmpty() ? "" : " (was " + describe(old) + ")"));
        return this;
    }

    /** A value as it fits in a one-line description. */
    static String describe(String value) {
        long lines = value.lines().count();
        return lines > 1 ? lines + " lines" : value.strip();
    }

    /** The manager updates status constantly, so a new resourceVersion alone is not a conflict. */
    private void write(KubeClient kube, ObjectNode whole) {
        while (true) {
            KubeObject live = kube.get(Subscription.TYPE, before.key())
                    .filter(now -> now.uid().equals(before.uid())
                            && now.generation() == before.generation()
                            && settings(now).equals(settings(before)))
                    .orElseThrow(() -> ApiException.conflict(
                            before.describe() + " has changed since the preview, so it was not updated; try again"));
            whole.withObject("/metadata").put("resourceVersion", live.resourceVersion());
            try {
                kube.patch(Subscription.TYPE, before.key(), whole);
                return;
            } catch (ApiException e) {
                if (!e.isConflict()) {
                    throw e;
                }
            }
        }
    }

    /** Ignores the reviewed fingerprints, which the manager removes when it is done with them. */
    private static Map<String, String> settings(Resource subscription) {
        Map<String, String> annotations = new HashMap<>(subscription.annotations());
        annotations.remove(ReviewedPlanFingerprints.ANNOTATION);
        return annotations;
    }
}
