package dev.jolm.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Poller;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.InstallerRulesPreview;
import dev.jolm.engine.preview.PreviewRequest;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Requests previews from the manager, which runs the real install code without writing anything. Every method throws
 * {@link PreviewUnavailableException} if previews are unavailable.
 */
public final class PreviewClient {

    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(300);

    private final KubeClient kube;

    public PreviewClient(KubeClient kube) {
        this.kube = kube;
    }

    /**
     * Previews the InstallPlans that would follow from creating or updating the Subscription.
     *
     * @param wouldBeGroup the OperatorGroup that would be created with it; its namespace need not exist yet
     */
    public ChangePreview of(Subscription wouldBe, Optional<OperatorGroup> wouldBeGroup) {
        return ask(
                new ObjectKey(wouldBe.namespace(), wouldBe.spec().name()),
                new PreviewRequest(
                        wouldBe.json(), wouldBeGroup.map(Resource::json).orElse(null), ""));
    }

    /** Previews the InstallPlans of the first Subscription, after all of these existing ones are updated. */
    public ChangePreview of(List<Subscription> edited) {
        Subscription first = edited.get(0);
        return ask(
                new ObjectKey(first.namespace(), first.spec().name()),
                new PreviewRequest(
                        first.json(),
                        null,
                        "",
                        edited.stream().skip(1).map(Resource::json).toList(),
                        ""));
    }

    /** Previews the approval of an InstallPlan. */
    public ChangePreview of(InstallPlan waiting) {
        String packageName = InstallPlanStepConverter.releases(waiting.status()).stream()
                .map(release -> release.bundle().packageName())
                .reduce((dependency, dependent) -> dependent)
                .orElse(waiting.name());
        return ask(new ObjectKey(waiting.namespace(), packageName), new PreviewRequest(null, null, waiting.name()));
    }

    /** Previews what an edit does to the running release, whatever becomes of its upgrades. */
    public ChangePreview ofSettings(Subscription edited) {
        return ask(
                new ObjectKey(edited.namespace(), edited.spec().name()),
                new PreviewRequest(edited.json(), null, "", List.of(), PreviewRequest.SETTINGS));
    }

    /** The permissions that the OperatorGroup's ServiceAccount would need for the Subscription. */
    public InstallerRulesPreview installerRules(Subscription wouldBe) {
        JsonNode answer = await(
                new ObjectKey(wouldBe.namespace(), wouldBe.spec().name()),
                new PreviewRequest(wouldBe.json(), null, "", List.of(), PreviewRequest.INSTALLER_RULES));
        if (!answer.has("rules")
                && (answer.path("problems").isEmpty()
                        || !answer.path("operators").isEmpty())) {
            throw new InputException(
                    "the jolm version in the cluster is older than this command; upgrade it with 'jolm setup' or Helm");
        }
        return Json.bind(answer, InstallerRulesPreview.class, "preview");
    }

    private ChangePreview ask(ObjectKey subject, PreviewRequest request) {
        return requireFingerprint(Json.bind(await(subject, request), ChangePreview.class, "preview"));
    }

    private JsonNode await(ObjectKey subject, PreviewRequest request) {
        return new Poller(TIMEOUT, POLL_INTERVAL)
                .poll(
                        () -> askOnce(subject, request),
                        answer -> !answer.path("problems")
                                .findValuesAsText("reason")
                                .contains(ChangePreview.IN_PROGRESS));
    }

    private static ChangePreview requireFingerprint(ChangePreview preview) {
        if (!preview.changesNothing() && preview.plans().isEmpty()) {
            throw new InputException(
                    "the jolm version in the cluster is older than this command, and its previews have no fingerprint; upgrade it with 'jolm setup' or Helm");
        }
        return preview;
    }

    private JsonNode askOnce(ObjectKey subject, PreviewRequest request) {
        try {
            return kube.post(PackageManifest.TYPE, subject, PreviewRequest.SUBRESOURCE, Json.tree(request));
        } catch (ApiException e) {
            if (e.isForbidden()
                    && request.operatorGroup() != null
                    && !new AccessReviewer(kube).isAllowed("create", OperatorGroup.TYPE, subject.namespace())) {
                throw new PreviewUnavailableException(
                        "namespace " + subject.namespace()
                                + " has no OperatorGroup, and you do not have permission to create one;"
                                + " ask an administrator to create it, or choose another namespace",
                        e);
            }
            if (e.isForbidden()) {
                throw new PreviewUnavailableException(
                        "you do not have permission to preview changes in namespace " + subject.namespace()
                                + "; ask for the edit role there, or for permission to create packagemanifests/preview",
                        e);
            }
            if (e.code() == 503
                    || e.code() == 405
                    || (e.isNotFound() && request.installPlan().isEmpty())) {
                throw new PreviewUnavailableException(
                        "previews need jolm's package API, which is not responding on this cluster ("
                                + UntrustedTextFormatter.oneLine(e.getMessage())
                                + "); run 'jolm setup', or check jolm's pods",
                        e);
            }
            throw e;
        }
    }
}
