package dev.jolm.client.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.upgrade.InstallPlanApproval;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.PreviewClient;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Approves InstallPlans after checking them against their preview. */
final class InstallPlanApprover {
    private static final String REPLACED = "another InstallPlan has replaced it";

    private InstallPlanApprover() {}

    /**
     * Approves an InstallPlan if its fingerprint matches the preview. This is the only place where jolm's clients
     * approve one.
     *
     * @return what has changed, if it was not approved
     */
    public static Optional<String> approve(KubeClient kube, InstallPlan plan, InstallPlanPreview shown) {
        while (true) {
            Optional<InstallPlan> live = kube.get(InstallPlan.TYPE, plan.key())
                    .map(found -> InstallPlan.of(found.json()))
                    .filter(found -> found.uid().equals(plan.uid()));
            if (live.isEmpty()) {
                return Optional.of(REPLACED);
            }
            Optional<String> difference = difference(kube, live.get(), shown);
            if (difference.isPresent() || live.get().spec().approved()) {
                return difference;
            }
            ObjectNode patch = InstallPlanApproval.set(Json.object(), true);
            patch.withObject("/metadata").put("resourceVersion", live.get().resourceVersion());
            new AccessReviewer(kube)
                    .user()
                    .ifPresent(user -> patch.withObject("/metadata/annotations").put(InstallPlanApproval.USER, user));
            try {
                kube.patch(InstallPlan.TYPE, plan.key(), patch);
                return Optional.empty();
            } catch (ApiException e) {
                if (!e.isConflict() && !e.isNotFound()) {
                    throw e;
                }
            }
        }
    }

    /** How an InstallPlan's bundles differ from the previewed steps; empty if one step has exactly these bundles. */
    static Optional<String> difference(InstallPlan plan, List<InstallPlanPreview> shown) {
        Map<String, String> digests = digests(plan);
        if (shown.stream().anyMatch(step -> step.digests().equals(digests))) {
            return Optional.empty();
        }
        Map<String, String> known = new HashMap<>();
        shown.forEach(step -> known.putAll(step.digests()));
        List<String> changes = new ArrayList<>();
        digests.forEach((release, digest) -> {
            if (!known.containsKey(release)) {
                changes.add(release + " was not in the preview");
            } else if (!digest.equals(known.get(release))) {
                changes.add(release + " has the digest " + digest + ", but the preview showed " + known.get(release));
            }
        });
        return Optional.of(
                changes.isEmpty() ? "the preview grouped these releases differently" : String.join("; ", changes));
    }

    static Map<String, String> digests(InstallPlan plan) {
        return InstallPlanPreview.digestsOf(InstallPlanStepConverter.releases(plan.status()));
    }

    /**
     * Has the manager recompute the fingerprint, because the OperatorGroup may have changed since the InstallPlan was
     * created.
     */
    private static Optional<String> difference(KubeClient kube, InstallPlan plan, InstallPlanPreview shown) {
        Optional<String> bundles = difference(plan, List.of(shown));
        if (bundles.isPresent() || plan.spec().approved()) {
            return bundles;
        }
        // Approving an InstallPlan lets the manager drop the values listed on it.
        Optional<RemovedCrdFields> unseen = RemovedCrdFields.listedOn(plan)
                .filter(listed -> !shown.removedFields().containsAll(listed.fields()));
        if (unseen.isPresent()) {
            return Optional.of("it drops values that the preview did not show");
        }
        ChangePreview preview;
        try {
            preview = new PreviewClient(kube).of(plan);
        } catch (ApiException e) {
            if (kube.get(InstallPlan.TYPE, plan.key()).isEmpty()) {
                return Optional.of(REPLACED);
            }
            throw e;
        }
        if (preview.plans().isEmpty()) {
            // If there is no problem either, someone else approved it and it has already run.
            return preview.problems().stream()
                    .findFirst()
                    .map(problem -> "it cannot be previewed: " + problem.message());
        }
        InstallPlanPreview now = preview.plans().get(0);
        if (now.fingerprint().equals(shown.fingerprint())) {
            return Optional.empty();
        }
        return Optional.of(
                now.targets().equals(shown.targets())
                        ? "its fingerprint is " + now.fingerprint() + ", but the preview showed " + shown.fingerprint()
                        : "its operators would target " + now.targets() + ", but the preview showed "
                                + shown.targets());
    }
}
