package dev.jolm.client.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.client.PreviewClient;
import dev.jolm.engine.plan.PlanSteps;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.PlanPreview;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** InstallPlans that wait for a person. */
final class InstallPlanApprovals {
    private static final String REPLACED = "another InstallPlan has taken its place";

    private InstallPlanApprovals() {}

    /**
     * Approves a plan if its fingerprint is the one that was shown. Nothing else in jolm's clients approves a plan.
     *
     * @return what has changed, if it was not approved
     */
    public static Optional<String> approve(KubeClient kube, InstallPlan plan, PlanPreview shown) {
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
            ObjectNode patch = Json.object();
            patch.putObject("metadata").put("resourceVersion", live.get().resourceVersion());
            patch.putObject("spec").put("approved", true);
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

    /** How a plan's bundles differ from those of all the steps that were shown; none if one step has just these. */
    static Optional<String> difference(InstallPlan plan, List<PlanPreview> shown) {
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
                changes.add(release + " has the digest " + digest + ", and the preview showed " + known.get(release));
            }
        });
        return Optional.of(
                changes.isEmpty()
                        ? "the preview showed these releases in other combinations"
                        : String.join("; ", changes));
    }

    static Map<String, String> digests(InstallPlan plan) {
        return PlanPreview.digestsOf(PlanSteps.releases(plan.status()));
    }

    /** The manager computes the fingerprint afresh, as the OperatorGroup may have changed since the plan was made. */
    private static Optional<String> difference(KubeClient kube, InstallPlan plan, PlanPreview shown) {
        Optional<String> bundles = difference(plan, List.of(shown));
        if (bundles.isPresent() || plan.spec().approved()) {
            return bundles;
        }
        // The manager lets an approved plan drop what it lists.
        Optional<RemovedFields> unseen = RemovedFields.listedOn(plan)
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
            // With no problem either, someone else has approved it and it has run.
            return preview.problems().stream()
                    .findFirst()
                    .map(problem -> "it cannot be previewed: " + problem.message());
        }
        PlanPreview now = preview.plans().get(0);
        if (now.fingerprint().equals(shown.fingerprint())) {
            return Optional.empty();
        }
        return Optional.of(
                now.targets().equals(shown.targets())
                        ? "its fingerprint is " + now.fingerprint() + ", and the preview showed " + shown.fingerprint()
                        : "its operators would serve " + now.targets() + ", and the preview showed " + shown.targets());
    }
}
