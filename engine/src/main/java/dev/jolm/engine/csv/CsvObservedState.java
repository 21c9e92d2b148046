package dev.jolm.engine.csv;

import dev.jolm.engine.group.OperatorGroupMembership;
import java.util.Optional;

/**
 * The observed state of a CSV, which is the state machine's input.
 *
 * @param specFailure the failure caused by an invalid CSV spec
 * @param unmet the requirements that are not met
 * @param conflict describes an object that belongs to another owner
 * @param missingRbac the permissions that are still missing in its target namespaces
 * @param installFailure the resulting state if this reconcile's install attempt failed
 * @param installed whether this reconcile has applied all objects
 * @param timedOut whether the install has timed out
 */
public record CsvObservedState(
        OperatorGroupMembership membership,
        CsvReplacementState replacement,
        Optional<CsvState> specFailure,
        Optional<String> unmet,
        Optional<String> conflict,
        Optional<String> missingRbac,
        CsvComponentHealth health,
        Optional<CsvState> installFailure,
        boolean installed,
        boolean timedOut) {}
