package dev.jolm.client.uninstall;

/**
 * The result of an uninstall.
 *
 * @param message unless it succeeded, the cause and the remedy
 */
public record UninstallResult(Ending ending, String message) {
    public enum Ending {
        Succeeded,
        /** Nothing was changed. */
        Refused,
        /** Some objects still exist. Running the uninstall again continues it. */
        TimedOut
    }
}
