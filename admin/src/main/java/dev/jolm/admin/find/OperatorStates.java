package dev.jolm.admin.find;

import dev.jolm.admin.install.InstalledOperator;
import dev.jolm.catalog.PropertiesAnnotation;
import dev.jolm.catalog.Property;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionConditionType;
import dev.jolm.model.upgrade.Pin;
import dev.jolm.model.upgrade.PinStatus;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells an operator's state from OLM's objects. */
final class OperatorStates {
    private static final Pattern VERSION_IN_NAME = Pattern.compile("[.-]v?(\\d+\\.\\d+.*)$");

    private OperatorStates() {}

    static OperatorState of(InstalledOperator operator, List<InstallPlan> plans, boolean seesCsvs) {
        Optional<Subscription> subscription = operator.subscription();
        Optional<ClusterServiceVersion> csv = operator.newest();
        Optional<OperatorState.Waiting> waiting = subscription.flatMap(found -> waiting(found, plans));
        Verdict verdict = Verdict.of(operator, waiting.isPresent(), seesCsvs);
        String csvName = csv.map(Resource::name)
                .orElse(
                        seesCsvs
                                ? ""
                                : subscription
                                        .map(found -> found.status().installedCSV())
                                        .orElse(""));
        return new OperatorState(
                operator.namespace(),
                operator.name(),
                operator.packageName(),
                csv.map(found -> found.spec().displayName())
                        .filter(name -> !name.isBlank())
                        .orElse(operator.packageName()),
                subscription.map(Resource::name).orElse(""),
                csvName,
                csv.map(found -> found.spec().version()).orElseGet(() -> versionIn(csvName)),
                verdict.health(),
                verdict.reason(),
                verdict.message(),
                subscription.map(found -> found.catalog().toString()).orElse(""),
                subscription.map(found -> found.spec().channel()).orElse(""),
                subscription
                        .map(found -> found.needsApproval() ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC)
                        .orElse(""),
                csv.flatMap(found -> found.annotation(Labels.TARGET_NAMESPACES))
                        .map(targets -> targets.isEmpty() ? List.of("*") : List.of(targets.split(",")))
                        .orElse(List.of()),
                operator.isDependency(),
                subscription.flatMap(Pin::textOf).orElse(""),
                subscription.flatMap(PinStatus::of).map(PinStatus::newer).orElse(""),
                message(subscription, SubscriptionConditionType.UpgradeHeldBack),
                waiting.orElse(null),
                message(subscription, SubscriptionConditionType.Deprecated),
                subscription
                        .<Resource>map(found -> found)
                        .or(() -> csv)
                        .map(found -> found.text("/metadata/creationTimestamp"))
                        .orElse(""),
                subscription.map(OperatorStates::history).orElse(List.of()));
    }

    private static List<OperatorState.PastRelease> history(Subscription subscription) {
        return ReleaseHistory.of(subscription).releases().stream()
                .map(past -> new OperatorState.PastRelease(
                        past.name(), past.version(), past.outcome(), past.started(), past.ended()))
                .toList();
    }

    private static String message(Optional<Subscription> subscription, SubscriptionConditionType type) {
        return subscription
                .flatMap(found -> Condition.find(found.status().conditions(), type))
                .filter(Condition::holds)
                .map(Condition::message)
                .orElse("");
    }

    /** The Subscription's own status is enough; the plan, where it can be seen, tells more. */
    private static Optional<OperatorState.Waiting> waiting(Subscription subscription, List<InstallPlan> plans) {
        Subscription.Status status = subscription.status();
        if (status.installPlanRef() == null || status.currentCSV().equals(status.installedCSV())) {
            return Optional.empty();
        }
        var key = new Key(subscription.namespace(), status.installPlanRef().name());
        Optional<InstallPlan> plan =
                plans.stream().filter(one -> one.key().equals(key)).findFirst();
        boolean waits = plan.map(found -> !found.spec().approved() && found.isIn(InstallPlanPhase.RequiresApproval))
                .orElseGet(() -> Condition.find(status.conditions(), "InstallPlanPending")
                        .filter(pending -> pending.reason().equals(InstallPlanPhase.RequiresApproval.name()))
                        .isPresent());
        if (!waits) {
            return Optional.empty();
        }
        String release = status.currentCSV();
        return Optional.of(new OperatorState.Waiting(
                key.name(),
                release,
                plan.flatMap(found -> version(found, release)).orElseGet(() -> versionIn(release)),
                plan.flatMap(PlanHold::of).map(PlanHold::permissions).orElse(""),
                plan.flatMap(PlanHold::of).map(PlanHold::removedValues).orElse("")));
    }

    private static Optional<String> version(InstallPlan plan, String release) {
        try {
            return Steps.releases(plan.status()).stream()
                    .filter(one -> one.name().equals(release))
                    .map(Release::properties)
                    .flatMap(text -> PropertiesAnnotation.read(text).stream())
                    .filter(property -> property.type().equals(Property.PACKAGE))
                    .map(property -> property.text("version"))
                    .findFirst();
        } catch (InputException edited) {
            return Optional.empty();
        }
    }

    /** Names end in the version by convention only. */
    private static String versionIn(String release) {
        Matcher version = VERSION_IN_NAME.matcher(release);
        return version.find() ? version.group(1) : release;
    }
}
