package dev.jolm.engine.csv;

import dev.jolm.engine.group.OperatorGroupMembership;
import java.util.Optional;

/**
 * What was observed of a CSV.
 *
 * @param defect a mistake in the CSV itself
 * @param unmet the requirements that are not met
 * @param conflict what another owner holds
 * @param missingRbac what it still lacks in its target namespaces
 * @param setback where this run's attempt to install has left it, if that failed
 * @param installed whether this run has written all that was due
 * @param overdue whether it has been installing for too long
 */
public record CsvObservation(
        OperatorGroupMembership membership,
        ReplacementState succession,
        Optional<CsvState> defect,
        Optional<String> unmet,
        Optional<String> conflict,
        Optional<String> missingRbac,
        ComponentHealth health,
        Optional<CsvState> setback,
        boolean installed,
        boolean overdue) {}
