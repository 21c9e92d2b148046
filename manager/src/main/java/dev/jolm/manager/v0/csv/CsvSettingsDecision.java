package dev.jolm.manager.v0.csv;

import dev.jolm.api.Problem;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.csv.CsvState;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.manager.v0.install.DeploymentSettingsChecker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings that one reconcile of a CSV uses: its Subscription's, or those in force if the Subscription's are
 * rejected.
 *
 * @param failure set if even the settings in force cannot be rendered, as after an edit of the CSV
 * @param settings those that are in force afterwards
 * @param annotations what the CSV records about its settings afterwards
 */
record CsvSettingsDecision(
        DeploymentSettings settings,
        DeploymentOverrides overrides,
        Optional<CsvState> failure,
        Map<String, String> annotations,
        boolean rejected) {

    static CsvSettingsDecision of(
            ClusterServiceVersion csv,
            List<Subscription> subscriptions,
            OperatorGroupMembership membership,
            DeploymentSettingsChecker checker) {
        DeploymentSettings inForce = DeploymentSettings.inForceOn(csv);
        DeploymentSettings wanted =
                DeploymentSettings.wantedFor(csv, subscriptions).orElse(inForce);
        if (!wanted.needsCheck()) {
            return using(wanted, checker, wanted.annotations(), false);
        }
        if (!(membership instanceof OperatorGroupMembership.Member member)
                || CsvValidator.of(csv).isPresent()) {
            // Nothing is rendered for such a CSV, so nothing can be checked.
            return new CsvSettingsDecision(
                    inForce, DeploymentOverrides.NONE, Optional.empty(), inForce.annotations(), false);
        }
        Map<String, String> annotations = new HashMap<>(inForce.annotations());
        boolean changed = !wanted.equals(inForce);
        if (changed) {
            Optional<Problem> problem = checker.problem(wanted, csv, member.group());
            if (problem.isEmpty()) {
                return using(wanted, checker, wanted.annotations(), false);
            }
            annotations.putAll(wanted.rejectedFor(problem.get()));
        }
        return inForce.problemWith(DeploymentSettingsChecker.release(csv, member.group()), checker.proxy())
                .map(problem -> new CsvSettingsDecision(
                        inForce,
                        DeploymentOverrides.NONE,
                        Optional.of(CsvState.failed(CsvReason.InvalidInstallStrategy, problem.message())),
                        annotations,
                        changed))
                .orElseGet(() -> using(inForce, checker, annotations, changed));
    }

    private static CsvSettingsDecision using(
            DeploymentSettings settings,
            DeploymentSettingsChecker checker,
            Map<String, String> annotations,
            boolean rejected) {
        return new CsvSettingsDecision(
                settings,
                settings.overrides(checker.proxy(), checker.clusterRewrites()),
                Optional.empty(),
                annotations,
                rejected);
    }
}
