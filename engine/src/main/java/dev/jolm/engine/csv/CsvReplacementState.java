package dev.jolm.engine.csv;

import java.util.Optional;

/**
 * A CSV's position in its replacement chain.
 *
 * @param successor the progress of the most advanced later release
 * @param started whether it has ever rolled out
 * @param replaceableWhenUnhealthy whether it may be replaced while unhealthy
 * @param oldest whether no earlier release exists
 * @param notUpgradeable why an earlier release is not upgradeable
 * @param waitingForPredecessor a message about an earlier release that is not in the Replacing phase yet
 */
public record CsvReplacementState(
        Successor successor,
        String successorName,
        boolean started,
        boolean replaceableWhenUnhealthy,
        boolean oldest,
        Optional<String> notUpgradeable,
        Optional<String> waitingForPredecessor) {

    public enum Successor {
        NONE,
        WAITING,
        STARTED,
        SUCCEEDED
    }
}
