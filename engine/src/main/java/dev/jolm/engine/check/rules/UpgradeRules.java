package dev.jolm.engine.check.rules;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.SourceLocation;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.graph.UpgradeStep;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.crd.CrdUpgradeForecast;
import dev.jolm.engine.crd.ReleaseCrds;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** Compares each release of a package with those that upgrade to it. It holds the CRDs of few releases at a time. */
public final class UpgradeRules {
    private static final int SHOWN = 3;

    /** What the check knows about the releases. */
    public interface Releases {
        SourceLocation location(Bundle bundle);

        SourceLocation locationOfCrd(Bundle bundle, String name);

        /** Empty if its manifests are not at hand. */
        Optional<ReleaseCrds> crds(Bundle bundle);
    }

    private final Releases releases;
    private final BiConsumer<Bundle, CheckFinding> sink;

    /**
     * Creates the comparison.
     *
     * @param sink receives each finding with the newer release, which it applies to
     */
    public UpgradeRules(Releases releases, BiConsumer<Bundle, CheckFinding> sink) {
        this.releases = releases;
        this.sink = sink;
    }

    /** @param steps in the order of {@link UpgradeStep#in} */
    public void run(List<UpgradeStep> steps) {
        Map<String, Optional<ReleaseCrds>> held = new HashMap<>();
        // A release with a skipRange has many predecessors. Each change is reported once, for the newest of them.
        Set<List<String>> reported = new HashSet<>();
        for (UpgradeStep step : steps) {
            if (step.replaces() && step.to().version().compareTo(step.from().version()) < 0) {
                report(
                        step,
                        CheckRule.UPGRADE_EDGE,
                        releases.location(step.to()),
                        step.to().name() + " replaces the higher version "
                                + step.from().version() + ", so the upgrade is a downgrade",
                        "fix its version or what it replaces");
            }
            held.keySet().retainAll(List.of(step.from().name(), step.to().name()));
            held.computeIfAbsent(step.to().name(), name -> releases.crds(step.to()))
                    .ifPresent(to -> held.computeIfAbsent(step.from().name(), name -> releases.crds(step.from()))
                            .ifPresent(from -> compare(step, from, to, reported)));
        }
    }

    private void compare(UpgradeStep step, ReleaseCrds from, ReleaseCrds to, Set<List<String>> reported) {
        for (CrdUpgradeForecast forecast : CrdUpgradeForecast.between(from, to)) {
            SourceLocation place = releases.locationOfCrd(step.to(), forecast.crd());
            String subject = "since " + step.from().name() + ", CRD " + forecast.crd();
            String stored = requireNonNull(from.crds().get(forecast.crd())).storageVersion();
            if (step.replaces()
                    && !stored.isEmpty()
                    && !requireNonNull(to.crds().get(forecast.crd())).has(stored)) {
                report(
                        step,
                        CheckRule.CRD_UPGRADE_REFUSED,
                        place,
                        subject + " drops " + stored + ", in which its objects are stored",
                        "keep that version, with storage: false, until a release has migrated them");
                continue;
            }
            // What is only a risk from one release can be a refusal from another.
            BiFunction<CheckRule, String, List<String>> key =
                    (rule, change) -> List.of(step.to().name(), forecast.crd(), rule.name(), change);
            List<String> refusals = forecast.refusals().stream()
                    .filter(change -> reported.add(key.apply(CheckRule.CRD_UPGRADE_REFUSED, change)))
                    .toList();
            if (!refusals.isEmpty()) {
                report(
                        step,
                        CheckRule.CRD_UPGRADE_REFUSED,
                        place,
                        subject + " changes in a way that a cluster in use refuses: "
                                + UntrustedTextFormatter.list(refusals, SHOWN),
                        CrdUpgradeForecast.REMEDY);
            }
            List<String> risks = forecast.risks().stream()
                    .filter(change -> !reported.contains(key.apply(CheckRule.CRD_UPGRADE_REFUSED, change))
                            && reported.add(key.apply(CheckRule.CRD_SCHEMA_NARROWED, change)))
                    .toList();
            if (!risks.isEmpty()) {
                report(
                        step,
                        CheckRule.CRD_SCHEMA_NARROWED,
                        place,
                        subject + " narrows: " + UntrustedTextFormatter.list(risks, SHOWN),
                        CrdUpgradeForecast.REMEDY);
            }
        }
    }

    private void report(UpgradeStep step, CheckRule rule, SourceLocation place, String cause, String fix) {
        sink.accept(step.to(), CheckFinding.of(rule, place, step.to().packageName(), cause, fix));
    }
}
