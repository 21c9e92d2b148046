package dev.jolm.manager.v0.upstream;

import dev.jolm.api.Resource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;
import java.util.Optional;

/** The releases in a namespace's unfinished InstallPlans that were adopted from upstream OLM. */
public final class AdoptedReleaseFinder {
    private final OlmCaches olm;
    private final String namespace;
    private final List<Subscription> subscriptions;
    private final List<ResolvedRelease> releases;

    public AdoptedReleaseFinder(OlmCaches olm, List<Subscription> subscriptions) {
        this.olm = olm;
        this.namespace =
                subscriptions.stream().map(Resource::namespace).findFirst().orElse("");
        this.subscriptions = subscriptions;
        this.releases = olm.plans.in(namespace).stream()
                .filter(plan ->
                        plan.annotation(UpstreamInstallPlanAdopter.ADOPTED).isPresent()
                                && !plan.isDeleting()
                                && !plan.isComplete())
                .flatMap(plan -> InstallPlanStepConverter.releases(plan.status()).stream())
                .toList();
    }

    /** The adopted release that matches a resolver's choice, so that its InstallPlan is kept and nothing is pulled. */
    public Optional<ResolvedRelease> of(SelectedBundle choice) {
        return releases.stream()
                .filter(release -> isSameBundle(release.bundle(), choice) && isSameStep(release, choice))
                .findFirst();
    }

    private boolean isSameBundle(BundleRef bundle, SelectedBundle choice) {
        return bundle.catalogKey().equals(choice.catalog())
                && bundle.name().equals(choice.bundle().name())
                && bundle.image().equals(choice.bundle().image())
                && bundle.convert() == Subscription.converts(subscriptions, bundle.packageName());
    }

    private boolean isSameStep(ResolvedRelease release, SelectedBundle choice) {
        return !choice.rollback()
                && (release.dependency() || subscriptions.stream().anyMatch(release::isFor))
                && (release.replaces().equals(choice.replaces())
                        || olm.csvs.get(namespace, choice.replaces()).isEmpty());
    }
}
