package dev.jolm.engine.subscription;

import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.Subscription;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds the operators that shared an InstallPlan with one that is rolled back, and the releases that they ran before. */
public final class JointRollback {
    private JointRollback() {}

    /**
     * @param all the Subscriptions of the namespace
     * @return the release that each other Subscription would return to, by its name
     */
    public static Map<String, ReleaseHistoryEntry> companions(Subscription subject, List<Subscription> all) {
        Set<String> undone = new HashSet<>();
        target(subject).ifPresent(target -> undone.addAll(plansAfter(subject, target)));
        Map<String, ReleaseHistoryEntry> companions = new TreeMap<>();
        int known = 0;
        while (undone.size() > known) {
            known = undone.size();
            for (Subscription other : all) {
                if (!other.spec().name().equals(subject.spec().name())) {
                    before(other, undone).ifPresent(target -> {
                        companions.put(other.name(), target);
                        undone.addAll(plansAfter(other, target));
                    });
                }
            }
        }
        return companions;
    }

    /** An abandoned upgrade is rolled back regardless of the pin. */
    private static Optional<ReleaseHistoryEntry> target(Subscription subject) {
        ReleaseHistory history = ReleaseHistory.of(subject);
        boolean abandoned = history.current()
                .filter(ReleaseHistory.abandoned(subject)::contains)
                .isPresent();
        return history.earlier()
                .filter(entry -> abandoned || !VersionPin.excludes(subject, entry.parsedVersion()))
                .findFirst();
    }

    private static List<String> plansAfter(Subscription subscription, ReleaseHistoryEntry target) {
        return ReleaseHistory.of(subscription).releases().stream()
                .takeWhile(entry -> !entry.equals(target))
                .map(ReleaseHistoryEntry::installPlan)
                .filter(plan -> !plan.isEmpty())
                .toList();
    }

    /** What ran before the first of these InstallPlans upgraded the operator; empty if none did. */
    private static Optional<ReleaseHistoryEntry> before(Subscription subscription, Set<String> plans) {
        ReleaseHistory history = ReleaseHistory.of(subscription);
        List<String> own = history.releases().stream()
                .map(ReleaseHistoryEntry::installPlan)
                .toList();
        int first = plans.stream().mapToInt(own::lastIndexOf).max().orElse(-1);
        return first < 0
                ? Optional.empty()
                : history.earlier()
                        .filter(entry -> history.releases().indexOf(entry) > first)
                        .findFirst();
    }
}
