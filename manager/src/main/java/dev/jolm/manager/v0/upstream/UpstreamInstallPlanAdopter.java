package dev.jolm.manager.v0.upstream;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.engine.upstream.PendingUpstreamInstallPlan;
import dev.jolm.engine.upstream.UpstreamInstallPlanBundle;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Converts upstream OLM's unfinished InstallPlans to jolm's format, so that they keep their name and approval. */
public final class UpstreamInstallPlanAdopter {
    static final String ADOPTED = Labels.JOLM_PREFIX + "adopted";

    private final OlmCaches olm;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final UpstreamBundleFinder bundles;
    private final UpstreamCsvAdoptionReconciler installed;

    public UpstreamInstallPlanAdopter(
            OlmCaches olm,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            UpstreamBundleFinder bundles,
            UpstreamCsvAdoptionReconciler installed) {
        this.installed = installed;
        this.olm = olm;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.clock = clock;
        this.bundles = bundles;
    }

    /**
     * Returns false while it is too early to plan in the namespace. An InstallPlan that cannot be adopted is replaced
     * later.
     */
    public boolean adopt(String namespace, List<Subscription> subscriptions, NonBlockingBundleReader reader) {
        return installed.isSettled(namespace)
                && olm.plans.in(namespace).stream()
                        .flatMap(plan -> PendingUpstreamInstallPlan.of(plan, subscriptions).stream())
                        .allMatch(waiting -> adopt(waiting, subscriptions, reader));
    }

    private boolean adopt(
            PendingUpstreamInstallPlan waiting, List<Subscription> subscriptions, NonBlockingBundleReader reader) {
        List<ResolvedRelease> releases = new ArrayList<>();
        try {
            for (UpstreamInstallPlanBundle planned : waiting.releases()) {
                Optional<BundleRef> bundle = bundles.find(planned, reader);
                if (bundle.isPresent()) {
                    releases.add(release(waiting, planned, bundle.get(), subscriptions));
                } else if (bundles.isBeingRead(planned.catalog())) {
                    return false;
                } else {
                    throw new InputException("neither upstream OLM's unpacked copy nor CatalogSource "
                            + planned.catalog() + " has " + planned.name());
                }
            }
            rewrite(waiting, releases, subscriptions, reader);
        } catch (InputException e) {
            eventRecorder.warning(
                    waiting.plan(),
                    "NotAdopted",
                    "this InstallPlan from upstream OLM is replaced because " + e.getMessage());
        }
        return true;
    }

    private static ResolvedRelease release(
            PendingUpstreamInstallPlan waiting,
            UpstreamInstallPlanBundle planned,
            BundleRef bundle,
            List<Subscription> subscriptions) {
        Optional<Subscription> subscription =
                subscriptions.stream().filter(planned::isFor).findFirst();
        return new ResolvedRelease(
                bundle.converting(Subscription.converts(subscriptions, planned.packageName())),
                subscription.map(found -> found.spec().channel()).orElseGet(() -> waiting.channelOf(planned)),
                planned.replaces(),
                planned.properties(),
                subscription.isEmpty());
    }

    /** The status is written last, because it marks the InstallPlan as jolm's. */
    private void rewrite(
            PendingUpstreamInstallPlan waiting,
            List<ResolvedRelease> releases,
            List<Subscription> subscriptions,
            NonBlockingBundleReader reader) {
        InstallPlan plan = waiting.plan();
        InstallPlan.Status status = status(waiting, releases, reader);
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", plan.resourceVersion())
                .putObject("annotations")
                .put(ADOPTED, "true");
        patch.putObject("spec")
                .set(
                        "clusterServiceVersionNames",
                        Json.tree(releases.stream()
                                .sorted(comparing(ResolvedRelease::dependency))
                                .map(ResolvedRelease::name)
                                .toList()));
        subscriptions.stream()
                .filter(subscription -> waiting.releases().stream().anyMatch(release -> release.isFor(subscription)))
                .forEach(owner -> OwnerReference.plain(owner).addTo(patch));
        UpstreamInstallPlanBundle.of(plan).stream()
                .filter(release -> !waiting.releases().contains(release))
                .forEach(moved -> patch.withObject("/metadata/labels")
                        .putNull(OperatorComponentLabel.of(moved.packageName(), plan.namespace())));
        writer.status(writer.patch(plan, patch), status);
        eventRecorder.normal(
                plan,
                "Adopted",
                "adopted this InstallPlan from upstream OLM, for " + String.join(", ", waiting.names()));
    }

    /**
     * An approved InstallPlan counts as started, because upstream OLM may have run any of its steps. All are
     * idempotent.
     */
    private InstallPlan.Status status(
            PendingUpstreamInstallPlan waiting, List<ResolvedRelease> releases, NonBlockingBundleReader reader) {
        InstallPlan plan = waiting.plan();
        InstallPlan.Status earlier = plan.status();
        boolean approved = plan.spec().approved();
        return new InstallPlan.Status(
                approved ? InstallPlanPhase.Installing.name() : InstallPlanPhase.RequiresApproval.name(),
                "",
                earlier.catalogSources(),
                releases.stream()
                        .flatMap(release ->
                                InstallPlanStepConverter.of(
                                        release, RenderedBundle.of(reader.read(release.bundle()), plan.namespace()))
                                        .stream())
                        .toList(),
                earlier.bundleLookups().stream()
                        .filter(lookup -> waiting.names().contains(lookup.identifier()))
                        .toList(),
                List.of(),
                earlier.attenuatedServiceAccountRef(),
                approved && earlier.startTime().isEmpty()
                        ? KubeTimeFormat.format(clock.instant())
                        : earlier.startTime());
    }
}
