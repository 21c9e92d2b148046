package dev.jolm.admin.preview;

import dev.jolm.admin.rights.Rights;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.Poller;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.packages.PackageManifest;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.preview.ChangePreview;
import dev.jolm.planner.preview.PreviewRequest;
import java.time.Duration;
import java.util.Optional;

/**
 * The manager answers, with the code that would make the change, and writes nothing. Each call throws
 * {@link PreviewUnavailable} if it cannot be asked.
 */
public final class Previewer {

    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(300);

    private final Kube kube;

    public Previewer(Kube kube) {
        this.kube = kube;
    }

    /**
     * What would happen, plan after plan, if the Subscription were made or edited so.
     *
     * @param wouldBeGroup the OperatorGroup that would be made with it; its namespace need not exist yet
     */
    public ChangePreview of(Subscription wouldBe, Optional<OperatorGroup> wouldBeGroup) {
        return ask(
                new Key(wouldBe.namespace(), wouldBe.spec().name()),
                new PreviewRequest(
                        wouldBe.json(), wouldBeGroup.map(Resource::json).orElse(null), ""));
    }

    /** What approving a plan would do. */
    public ChangePreview of(InstallPlan waiting) {
        String packageName = Steps.releases(waiting.status()).stream()
                .map(release -> release.bundle().packageName())
                .reduce((dependency, dependent) -> dependent)
                .orElse(waiting.name());
        return ask(new Key(waiting.namespace(), packageName), new PreviewRequest(null, null, waiting.name()));
    }

    private ChangePreview ask(Key subject, PreviewRequest request) {
        return new Poller(TIMEOUT, POLL_INTERVAL)
                .poll(
                        () -> requireFingerprint(askOnce(subject, request)),
                        preview -> preview.problems().stream()
                                .noneMatch(problem -> problem.reason().equals(ChangePreview.IN_PROGRESS)));
    }

    private static ChangePreview requireFingerprint(ChangePreview preview) {
        if (!preview.changesNothing() && preview.plans().isEmpty()) {
            throw new InputException(
                    "the cluster's jolm is older than this command, and its previews have no fingerprint; upgrade it with 'jolm setup' or Helm");
        }
        return preview;
    }

    private ChangePreview askOnce(Key subject, PreviewRequest request) {
        try {
            return Json.bind(
                    kube.post(PackageManifest.TYPE, subject, PreviewRequest.SUBRESOURCE, Json.tree(request)),
                    ChangePreview.class,
                    "preview");
        } catch (ApiException e) {
            if (e.isForbidden()
                    && request.operatorGroup() != null
                    && !new Rights(kube).may("create", OperatorGroup.TYPE, subject.namespace())) {
                throw new PreviewUnavailable(
                        "namespace " + subject.namespace() + " has no OperatorGroup, and you may not create one;"
                                + " ask an administrator to, or choose another namespace",
                        e);
            }
            if (e.isForbidden()) {
                throw new PreviewUnavailable(
                        "you may not preview changes in namespace " + subject.namespace()
                                + "; ask for the role edit there, or for the right to create packagemanifests/preview",
                        e);
            }
            if (e.code() == 503
                    || e.code() == 405
                    || (e.isNotFound() && request.installPlan().isEmpty())) {
                throw new PreviewUnavailable(
                        "previews come from jolm's package API, which does not answer on this cluster ("
                                + Text.oneLine(e.getMessage()) + "); run 'jolm setup', or see to jolm's pods",
                        e);
            }
            throw e;
        }
    }
}
