package dev.jolm.engine.plan;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.Hashes;
import dev.jolm.api.Labels;
import dev.jolm.api.upgrade.AnnotationTypoDetector;
import dev.jolm.api.upgrade.DuplicateSubscriptionPolicy;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The version pins, holds and reviews under which an InstallPlan was evaluated. An InstallPlan can run long after it
 * was created. If these settings have changed, or a new Subscription affects it, it must be evaluated again before it
 * starts.
 */
public final class InstallPlanStalenessCheck {
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "terms";

    private InstallPlanStalenessCheck() {}

    /** A hash of the terms; empty if no Subscription has a pin, a hold, a review or an unknown annotation. */
    public static Optional<String> of(List<Subscription> owners) {
        Stream<String> typos = owners.stream().flatMap(owner -> AnnotationTypoDetector.of(owner).stream());
        Stream<String> policies = owners.stream()
                .filter(owner -> VersionPin.textOf(owner).isPresent()
                        || UpgradeAnnotations.holdsNewPermissions(owner)
                        || ReviewedPlanFingerprints.of(owner).isPresent())
                .map(owner -> owner.name() + " " + UpgradeAnnotations.holdsNewPermissions(owner) + " "
                        + VersionPin.textOf(owner).orElse("")
                        + ReviewedPlanFingerprints.of(owner)
                                .map(review -> " " + review)
                                .orElse(""));
        List<String> terms = Stream.concat(policies, typos).sorted().toList();
        return terms.isEmpty()
                ? Optional.empty()
                : Optional.of(Hashes.sha256(String.join("\n", terms)).substring(0, 16));
    }

    /** @param subscriptions the Subscriptions in the InstallPlan's namespace */
    public static boolean areCurrent(InstallPlan plan, List<Subscription> subscriptions) {
        return !plan.status().startTime().isEmpty()
                || (plan.annotation(ANNOTATION).equals(of(owners(plan, subscriptions)))
                        && newSubscriptions(plan, subscriptions, List.of()).isEmpty());
    }

    /**
     * The Subscriptions that affect an InstallPlan but do not own it yet: those for a package that it installs or that
     * an owner subscribes to, and the given members of its dependency group. Subscriptions that it generates are
     * excluded.
     */
    public static List<Subscription> newSubscriptions(
            InstallPlan plan, List<Subscription> subscriptions, List<Subscription> members) {
        List<Subscription> owners = owners(plan, subscriptions);
        Set<String> packages = Stream.concat(
                        InstallPlanStepConverter.releases(plan.status()).stream()
                                .map(release -> release.bundle().packageName()),
                        Stream.concat(owners.stream(), members.stream())
                                .map(one -> one.spec().name()))
                .collect(toSet());
        return subscriptions.stream()
                .filter(one -> !one.isDeleting()
                        && packages.contains(one.spec().name())
                        && !owners.contains(one)
                        && !one.annotation(Labels.GENERATED_BY).equals(Optional.of(plan.name()))
                        && DuplicateSubscriptionPolicy.successor(one, subscriptions)
                                .isEmpty())
                .toList();
    }

    public static List<Subscription> owners(InstallPlan plan, List<Subscription> subscriptions) {
        return subscriptions.stream()
                .filter(one -> !one.isDeleting()
                        && plan.owners().stream().anyMatch(owner -> owner.uid().equals(one.uid())))
                .toList();
    }
}
