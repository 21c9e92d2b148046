package dev.jolm.engine.csv;

import java.util.Optional;

/**
 * A CSV's position in its replacement chain.
 *
 * @param successor the progress of the most advanced later release
 * @param started whether it has ever rolled out
 * @param expendable whether it may be replaced while unhealthy
 * @param oldest whether no earlier release exists
 * @param hold why an earlier release is not upgradeable
 * @param incumbent a message about an earlier release that is not in the Replacing phase yet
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
