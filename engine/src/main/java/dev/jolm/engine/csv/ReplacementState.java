package dev.jolm.engine.csv;

import java.util.Optional;

/**
 * Where a CSV stands in its chain of replacements.
 *
 * @param successor the furthest that any later release has come
 * @param started whether it has ever rolled out
 * @param expendable whether it may be replaced while it is not healthy
 * @param oldest whether no earlier release exists
 * @param hold why an earlier release does not let itself be upgraded
 * @param incumbent names an earlier release that has not given way yet
 */
public record ReplacementState(
        Successor successor,
        String successorName,
        boolean started,
        boolean expendable,
        boolean oldest,
        Optional<String> hold,
        Optional<String> incumbent) {

    public enum Successor {
        NONE,
        WAITING,
        STARTED,
        SUCCEEDED
    }
}
