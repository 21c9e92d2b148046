package dev.jolm.admin.install;

import dev.jolm.admin.install.InstallResult.Ending;
import dev.jolm.admin.install.InstallResult.Installed;
import dev.jolm.model.Gvk;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.ReleaseHistory;
import java.util.List;
import java.util.Optional;

/**
 * An install at one moment.
 *
 * @param subscriptions the one that was asked for, then those of its dependencies
 */
record Snapshot(List<Subscription> subscriptions, List<ClusterServiceVersion> releases) {
    /** How the install ends if nothing more changes: one that is still working then runs out of time. */
    InstallResult result() {
        return firstThatIs(Readiness.FAILED, Ending.Failed)
                .or(() -> firstThatIs(Readiness.TROUBLED, Ending.Failed))
                .or(() -> firstThatIs(Readiness.NEEDS_APPROVAL, Ending.RequiresApproval))
                .or(() -> firstThatIs(Readiness.WORKING, Ending.TimedOut))
                .or(this::unfinishedRelease)
                .orElseGet(() -> result(Ending.Succeeded, subscriptions.get(0)));
    }

    /** Whether all that is wrong may yet pass by itself. */
    boolean isOnlyTroubled() {
        return firstThatIs(Readiness.FAILED, Ending.Failed).isEmpty()
                && firstThatIs(Readiness.TROUBLED, Ending.Failed).isPresent();
    }

    boolean hasUnfinishedRelease() {
        return unfinishedRelease().isPresent();
    }

    /** Whether the manager has rolled an upgrade back, and will not try it again. */
    boolean hasAbandoned() {
        return !ReleaseHistory.abandoned(subscriptions.get(0)).isEmpty();
    }

    private Optional<InstallResult> firstThatIs(Readiness readiness, Ending ending) {
        return subscriptions.stream()
                .filter(subscription -> Readiness.of(Readiness.conditionOf(subscription)) == readiness)
                .findFirst()
                .map(subscription -> result(ending, subscription));
    }

    private Optional<InstallResult> unfinishedRelease() {
        return releases.stream()
                .filter(csv -> !csv.isIn(CsvPhase.Succeeded))
                .findFirst()
                .map(csv -> new InstallResult(
                        csv.isIn(CsvPhase.Failed) ? Ending.Failed : Ending.TimedOut,
                        csv.status().reason(),
                        csv.name() + " is " + csv.status().phase() + ": "
                                + csv.status().message(),
                        operators()));
    }

    private InstallResult result(Ending ending, Subscription decisive) {
        Condition ready = Readiness.conditionOf(decisive);
        String subject =
                isDependency(decisive) ? "dependency " + decisive.spec().name() + ": " : "";
        return new InstallResult(ending, ready.reason(), subject + ready.message(), operators());
    }

    private List<Installed> operators() {
        return subscriptions.stream().map(this::installed).toList();
    }

    private Installed installed(Subscription subscription) {
        Optional<ClusterServiceVersion> release = release(subscription.status().currentCSV())
                .or(() -> release(subscription.status().installedCSV()));
        return new Installed(
                subscription.spec().name(),
                subscription.spec().channel(),
                release.map(Resource::name).orElse(""),
                release.map(csv -> csv.spec().version()).orElse(""),
                release.map(csv -> csv.status().phase()).orElse(""),
                isDependency(subscription),
                release.stream()
                        .flatMap(csv -> csv.providedApis().stream())
                        .map(Gvk::kind)
                        .distinct()
                        .toList(),
                Condition.find(subscription.status().conditions(), "UpgradeHeldBack")
                        .map(Condition::message)
                        .orElse(""));
    }

    private boolean isDependency(Subscription subscription) {
        return !subscription.name().equals(subscriptions.get(0).name());
    }

    private Optional<ClusterServiceVersion> release(String name) {
        return releases.stream().filter(csv -> csv.name().equals(name)).findFirst();
    }
}
