package dev.jolm.client.uninstall;

/**
 * How an uninstall ended.
 *
 * @param message unless it succeeded, the cause and the remedy
 */
public record UninstallResult(Ending ending, String message) {
    public enum Ending {
        Succeeded,
        /** Nothing was changed. */
        Refused,
        /** Something is still there. Another run goes on from here. */
        TimedOut
    }
}
