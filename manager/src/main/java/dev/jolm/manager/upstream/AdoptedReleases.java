package dev.jolm.manager.upstream;

import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Resource;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.plan.BundleRef;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import dev.jolm.resolver.Choice;
import java.util.List;
import java.util.Optional;

/** What the unfinished plans that a namespace took over from upstream would install. */
public final class AdoptedReleases {
    private final OlmCaches olm;
    private final String namespace;
    private final List<Subscription> subscriptions;
    private final List<Release> releases;

    public AdoptedReleases(OlmCaches olm, List<Subscription> subscriptions) {
        this.olm = olm;
        this.namespace =
                subscriptions.stream().map(Resource::namespace).findFirst().orElse("");
        this.subscriptions = subscriptions;
        this.releases = olm.plans.in(namespace).stream()
                .filter(plan ->
                        plan.annotation(PlanAdoption.ADOPTED).isPresent() && !plan.isDeleting() && !plan.isComplete())
                .flatMap(plan -> Steps.releases(plan.status()).stream())
                .toList();
    }

    /** The release that stands for a resolver's choice, so that its plan is kept and nothing is pulled. */
    public Optional<Release> of(Choice choice) {
        return releases.stream()
                .filter(release -> isSameBundle(release.bundle(), choice) && isSameStep(release, choice))
                .findFirst();
    }

    private boolean isSameBundle(BundleRef bundle, Choice choice) {
        return bundle.catalogKey().equals(choice.catalog())
                && bundle.name().equals(choice.bundle().name())
                && bundle.image().equals(choice.bundle().image())
                && bundle.convert() == Subscription.converts(subscriptions, bundle.packageName());
    }

    private boolean isSameStep(Release release, Choice choice) {
        return !choice.rollback()
                && (release.dependency() || subscriptions.stream().anyMatch(release::isFor))
                && (release.replaces().equals(choice.replaces())
                        || olm.csvs.get(namespace, choice.replaces()).isEmpty());
    }
}
